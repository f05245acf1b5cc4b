:- module(work,
          [ for_cpu_seconds/2,          % +Seconds, :Goal
            call_kernel/0
          ]).

/** <module> Work of a known length, and work that is the kernel's
*/

:- meta_predicate for_cpu_seconds(+, 0).

for_cpu_seconds(Seconds, Goal) :-
    statistics(cputime, Start),
    repeat,
    call(Goal),
    statistics(cputime, Now),
    Now - Start >= Seconds,
    !.

% The kernel spends far longer on making these bytes than Prolog does on asking for them.
call_kernel :-
    open('/dev/urandom', read, In, [type(binary)]),
    set_stream(In, buffer_size(500000)),
    peek_byte(In, _),
    close(In).
