:- module(test_html, []).
:- use_module(library(plunit)).
:- use_module(support/awkward_log).
:- use_module(support/browser).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/known_stacks).
:- use_module(support/log_writer).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> The HTML page of logs with known contents
*/

%   One second, in ticks of 1 ms. Both threads run early/0 for the first half, main with a label.
%   Then both run late/0: the worker waits, and main's stacks are large and end in a collection.
timed_events(Events) :-
    findall(Event, ( between(0, 999, Tick), timed_event(Tick, Event) ), Timed),
    append([ [ thread(1, main), thread(2, worker), label(1, route, '/<b>'),
               predicate(1, user:early/0), predicate(2, user:late/0),
               register(100, 10, predicate(1)), register(200, 10, predicate(2)),
               site(2, 100), site(3, 200)
             ],
             Timed,
             [lost(999000, 7, 7000), end(1000000)]
           ],
           Events).

timed_event(Tick, Event) :-
    Time is Tick * 1000,
    (   Tick < 500
    ->  member(Event, [sample([2], [time(Time), labels([1])]), sample([2], [time(Time), thread(2)])])
    ;   ( Tick < 900 -> State = running ; State = gc ),
        member(Event, [ sample([3], [time(Time), state(State)]),
                        sample([3], [time(Time), thread(2), state(waiting)])
                      ])
    ).
timed_event(Tick, stacks(Time, 1, [global(Bytes)])) :-
    member(Tick-Bytes, [0-1000, 500-5000000, 999-1000]),
    Time is Tick * 1000.

with_place(predicate(Id, Predicate, Options), Event) =>
    Event = predicate(Id, Predicate, [file(1), line(Id)|Options]).
with_place(Other, Event) =>
    Event = Other.

diff_stacks(old, [1000-[main, grown], 2000-[main, shrunk], 1000-[main, gone]|Same]) :- same_stacks(Same).
diff_stacks(new, [3000-[main, grown], 1000-[main, shrunk]|Same]) :- same_stacks(Same).

same_stacks([1500-[main, a], 1500-[main, b], 1500-[main, c], 1500-[main, d]]).

:- begin_tests(known_logs).

test(clicks_search_keys_and_history) :-
    with_awkward_log(_, Log, drive(awkward, Log)).

test(an_edited_source) :-
    with_awkward_log(Directory, Log,
                     ( directory_file_path(Directory, 'my sources/caf\xe9\.pl', File),
                       write_lines(File, ["main."], []),
                       drive(changed, Log)
                     )).

test(no_samples) :-
    events_profile([end(0)], Profile),
    drive(empty, Profile).

test(a_deep_graph) :-
    findall(Step, ( between(1, 80, Number), atom_concat(step, Number, Step) ), Steps),
    findall(Ticks-Stack,
            ( ( Ticks-Leaf = 700-hot ; between(1, 300, Number), atom_concat(leaf, Number, Leaf), Ticks = 1 ),
              append(Steps, [Leaf], Stack)
            ),
            Stacks),
    stacks_events(Stacks, Unplaced),
    maplist(with_place, Unplaced, Events),
    events_profile(Events, Profile),
    drive(deep, Profile).

test(timeline_and_labels) :-
    timed_events(Events),
    with_directory(Directory,
                   ( directory_file_path(Directory, log, Log),
                     write_log(Log, [header([version(2), clock(wall)])|Events]),
                     drive(timeline, Log)
                   )).

test(a_comparison) :-
    with_directory(Directory,
                   ( forall(nth1(Start, [old-a, old-b, new-c, new-d], Side-Name),
                            ( diff_stacks(Side, Stacks),
                              stacks_events(Stacks, Events),
                              directory_file_path(Directory, Name, Log),
                              write_log(Log, [header([start_time(Start)])|Events])
                            )),
                     run_tickprof([diff, '--format=html', '-o', 'diff.html', '--old', a, b, '--new', c, d],
                                  Directory, Result),
                     must_equal(Result.status-Result.out, exit(0)-""),
                     directory_file_path(Directory, 'diff.html', Page),
                     drive_page(diff, Page, [])
                   )).

:- end_tests(known_logs).
