% A program that starts others in each way, and never loads tickprof.
:- use_module(library(process)).
:- use_module(library(unix)).
:- initialization(main, main).

main([alone|Arguments]) :-
    in_program,
    print(Arguments), nl,
    halt(7).
main([all]) :-
    in_program,
    fork(Fork),
    (   Fork == child
    ->  in_fork,
        halt(3)
    ;   wait(Fork, Forked),
        format("fork ~w~n", [Forked])
    ),
    current_prolog_flag(executable, Prolog),
    process_create(Prolog, ['family.pl', child], [process(Child)]),
    process_wait(Child, Created),
    format("child ~w~n", [Created]).
main([child]) :-
    in_child,
    shell('"$SWIPL" family.pl grandchild'),
    halt(4).
main([grandchild]) :-
    in_grandchild.
main([leaves]) :-
    current_prolog_flag(executable, Prolog),
    process_create(Prolog, ['-g', 'writeln(ready), flush_output, sleep(3)', '-t', halt],
                   [stdout(pipe(Out)), stderr(null), detached(true), process(_)]),
    read_line_to_string(Out, _),
    sleep(1).
main([endless]) :-
    in_program,
    writeln(ready), flush_output,
    sleep(100).

in_program :- work(Done), Done == true.
in_fork :- work(Done), Done == true.
in_child :- work(Done), Done == true.
in_grandchild :- work(Done), Done == true.

work(true) :-
    Start is cputime,
    repeat,
    forall(between(1, 10000, N), N > 0),
    cputime - Start > 0.4,
    !.
