:- module(scale, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3, nth1/4]).
:- use_module(library(readutil), [read_file_to_codes/3, read_file_to_string/3]).
:- use_module(library(tickprof)).
:- use_module('../prolog/support/commands', [node_lines/3]).
:- use_module('../prolog/support/log_writer', [write_log/2]).

/** <module> How reading grows with ten times the samples, distinct stacks or clauses
*/

:- public growth/1, page/1.

sizes(samples,  1000000, 10000000).
sizes(timeline, 20000,   200000).
sizes(stacks,   50000,   500000).
sizes(clauses,  10000,   100000).

task(flat,   report([])).
task(clause, report([by(clause)])).
task(line,   report([by(line)])).
task(View,   report([view(View)])) :- member(View, [tree, graph, source]).
task(Format, export(Format)) :- member(Format, [folded, pprof, callgrind, speedscope, html]).

% Only speedscope keeps each sample, so it needs logs in which no time repeats.
suits(samples, Name) => Name \== speedscope.
suits(timeline, Name) => Name == speedscope.
suits(_, _) => true.

growth(What) :-
    sizes(What, Small, Large),
    maplist(made_log(What), [Small, Large], Logs),
    format("Seconds for ~D and ~D ~w, replay included:~n", [Small, Large, What]),
    forall(( task(Name, Task), suits(What, Name) ), print_growth(Name, Task, Logs)),
    last(Logs, Largest),
    print_replay_rate(Largest).

% Short runs stand on both sides of the long one, so that a drift in speed cancels.
print_growth(Name, Task, [Small, Large]) :-
    maplist(task_cost(Task), [Small, Small, Small, Large, Small, Small, Small], Costs),
    nth1(4, Costs, Long-After, Others),
    Others = [_-Before|_],
    aggregate_all(sum(Seconds / 6), member(Seconds-_, Others), Short),
    Ratio is Long / Short,
    format("  ~w~t~14|~t~2f~7+~t~2f~8+~t~1f times~13+   peak ~D and ~D MB~n",
           [Name, Short, Long, Ratio, Before, After]),
    flush_output.

% The median of five fresh browsers, for each step of test/node/page/speed.js.
page(Shape) :-
    made_log(Shape, 50000, Log),
    atom_concat(Log, '.html', Page),
    prof_export(Log, html, Page),
    size_file(Page, Bytes),
    format("The page of 50,000 ~w has ~D bytes. Milliseconds:~n", [Shape, Bytes]),
    file_directory_name(Log, Directory),
    findall(Lines, ( between(1, 5, _), node_lines(['drive_page.js', speed, Page], Directory, Lines) ),
            [First|Others]),
    forall(nth1(Step, First, _),
           ( findall(Time-Action,
                     ( member(Lines, [First|Others]), nth1(Step, Lines, Line),
                       split_string(Line, " ", "", [Action, Text]), number_string(Time, Text)
                     ),
                     Times),
             msort(Times, [_, _, Median-Name, _, _]),
             format("  ~s~t~14|~t~d~6+~n", [Name, Median])
           )).

print_replay_rate(Log) :-
    findall(Seconds, ( between(1, 5, _), task_cost(replay, Log, Seconds-_) ), Times),
    msort(Times, [_, _, Median, _, _]),
    prof_summary(Log, Summary),
    Rate is Summary.ticks / Median / 1000000,
    format("  Replay of the larger: ~1f million samples a second~n", [Rate]).

% The peak is that of the process so far, so only the first task's is its own.
task_cost(Task, Log, Seconds-Megabytes) :-
    get_time(Start),
    thread_create(run(Task, Log), Thread, [stack_limit(8 000 000 000)]),
    thread_join(Thread),
    get_time(End),
    Seconds is End - Start,
    peak_megabytes(Megabytes).

run(replay, Log) :-
    prof_load(Log, _).
run(report(Options), Log) :-
    with_output_to(string(_), prof_report(Log, Options)).
run(export(Format), Log) :-
    prof_export(Log, Format, '/dev/null').

peak_megabytes(Megabytes) :-
    read_file_to_string('/proc/self/status', Status, []),
    split_string(Status, "\n\t ", "", Fields),
    once(( append(_, ["VmHWM:"|Rest], Fields), member(Field, Rest), number_string(Size, Field) )),
    Megabytes is Size // 1024.

made_log(What, Size, Log) :-
    getenv('TICKPROF_DIR', Directory),
    atom_concat(What, Size, Name),
    directory_file_path(Directory, Name, Log),
    write_sized(What, Size, Log).

% A block decodes alone, so copies of one make a long log quickly.
write_sized(samples, Count, Log) :-
    !,
    code(1000, Code),
    write_log(Log, Code),
    size_file(Log, Offset),
    samples(stacks, 1000, Samples),
    append(Code, Samples, Events),
    write_log(Log, Events),
    read_file_to_codes(Log, Bytes, [type(binary)]),
    string_codes(Whole, Bytes),
    sub_string(Whole, Offset, _, 0, Block),
    Copies is Count // 1000,
    setup_call_cleanup(open(Log, append, Out, [encoding(octet)]),
                       forall(between(2, Copies, _), write(Out, Block)),
                       close(Out)).
write_sized(Shape, Count, Log) :-
    (   Shape == clauses
    ->  code(Count, Code)
    ;   code(1000, Code)
    ),
    samples(Shape, Count, Samples),
    append(Code, Samples, Events),
    write_log(Log, Events).

code(Clauses, [thread(1, main), file(1, '/gone.pl', unreadable)|Events]) :-
    findall(Event, ( between(1, Clauses, Number), clause_event(Number, Event) ), Events).

% Ten clauses to a predicate.
clause_event(Number, Event) :-
    Predicate is (Number + 9) // 10,
    Clause is (Number - 1) mod 10 + 1,
    Address is 100 * Number,
    Site is Number + 1,
    (   Clause =:= 1,
        atom_concat(p, Predicate, Name),
        Event = predicate(Predicate, user:Name/0, [file(1), line(Number)])
    ;   Event = register(Address, 100, source(Predicate, Clause, 1, Number))
    ;   Event = site(Site, Address)
    ;   Number mod 1000 =:= 0, Event = block
    ).

samples(Shape, Count, Events) :-
    findall(Event,
            ( between(1, Count, Number),
              (   stack(Shape, Number, Sites), Event = sample(Sites)
              ;   Number mod 1000 =:= 0, Event = block
              )
            ),
            Events).

% The decimal digits of the number choose a predicate at each of six levels.
stack(stacks, Number, Sites) :-
    findall(Site,
            ( between(0, 5, Level),
              Site is 2 + 100 * Level + 10 * ((Number // 10 ^ (5 - Level)) mod 10)
            ),
            Sites).
% Sixty frames of a hundred predicates, with a fork at about every fourth.
stack(deep_stacks, Number, Sites) :-
    findall(Site,
            ( between(0, 59, Level),
              Branch is Number >> ((59 - Level) * 16 // 60),
              Site is 2 + (Branch * 7919 + Level * 104729) mod 997
            ),
            Sites).
stack(timeline, Number, Sites) :-
    Which is Number mod 1000,
    stack(stacks, Which, Sites).
stack(clauses, Number, [2, Site]) :-
    Site is Number + 1.
