:- module(work,
          [ for_cpu_seconds/2,          % +Seconds, :Goal
            call_kernel/0
          ]).

/** <module> Work of a known length, and work that is the kernel's
*/

:- meta_predicate for_cpu_seconds(+, 0).

% Reading the CPU clock is a system call, which draws the ticker's samples away from the start of Goal.
% So it is read only when the wall clock says that the time may be up.
for_cpu_seconds(Seconds, Goal) :-
    statistics(cputime, Start),
    repeat,
    statistics(cputime, Now),
    get_time(Wall),
    Deadline is Wall + Seconds - (Now - Start),
    once(( repeat, call(Goal), get_time(Later), Later >= Deadline )),
    statistics(cputime, End),
    End - Start >= Seconds,
    !.

% The kernel spends far longer on making these bytes than Prolog does on asking for them.
call_kernel :-
    open('/dev/urandom', read, In, [type(binary)]),
    set_stream(In, buffer_size(500000)),
    peek_byte(In, _),
    close(In).
