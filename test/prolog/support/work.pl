:- module(work,
          [ for_cpu_seconds/2,          % +Seconds, :Goal
            steps_for/3,                % +Seconds, :Work, -Steps
            call_kernel/0
          ]).

/** <module> Work of a known length, and work that is the kernel's
*/

:- meta_predicate
    for_cpu_seconds(+, 0),
    steps_for(+, 1, -).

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

% call(Work, Steps) takes that much CPU time on this machine.
steps_for(Seconds, Work, Steps) :-
    statistics(cputime, Start),
    \+ \+ call(Work, 2000000),
    statistics(cputime, End),
    Steps is round(Seconds * 2000000 / (End - Start)).

% The kernel spends far longer on making these bytes than Prolog does on asking for them.
call_kernel :-
    open('/dev/urandom', read, In, [type(binary)]),
    set_stream(In, buffer_size(500000)),
    peek_byte(In, _),
    close(In).
