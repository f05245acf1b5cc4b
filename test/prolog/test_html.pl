:- module(test_html, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/export/html_diff', [write_diff_html/5]).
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
             [queued(999000, 900000), lost(999000, 7, 7000), end(1000000)]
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
timed_event(Tick, stacks(Time, Thread, [global(Bytes)])) :-
    member(Tick-Thread-Bytes, [0-1-1000, 0-2-6000000, 100-2-1000, 500-1-5000000, 999-1-1000]),
    Time is Tick * 1000.

with_place(predicate(Id, Predicate, Options), Event) =>
    Event = predicate(Id, Predicate, [file(1), line(Id)|Options]).
with_place(Other, Event) =>
    Event = Other.

%   Each of 200 stacks has a rule of its own, so none is wide enough to be drawn.
scattered_stacks([100-[main, library(append)], 500-Steps|Stacks]) :-
    findall(Step, ( between(1, 60, Number), atom_concat(step, Number, Step) ), Below),
    Steps = [main|Below],
    findall(2-Stack,
            ( between(1, 200, Number), atom_concat(rule, Number, Rule),
              ( Number =< 150 -> Word = noun ; Word = verb ),
              append(Steps, [Rule, Word, token], Stack)
            ),
            Stacks).

%   The second lambda becomes slower, though the first stays the hotter. Both move down by a line.
diff_stacks(old, [1000-[main, grown], 2000-[main, shrunk], 1000-[main, gone]|Same]) :- same_stacks(500, Same).
diff_stacks(new, [3000-[main, grown], 1000-[main, shrunk]|Same]) :- same_stacks(2000, Same).

same_stacks(Second, [ 1500-[main, a], 1500-[main, b], 1500-[main, c], 1500-[main, d],
                      3000-[main, '__aux_yall_a'], Second-[main, '__aux_yall_b']
                    ]).

diff_events(Side, Events) :-
    diff_stacks(Side, Stacks),
    stacks_events(Stacks, Plain),
    memberchk(Side-First-Second, [old-31-41, new-32-42]),
    foldl(moved_to_line, ['__aux_yall_a'-First, '__aux_yall_b'-Second], Plain, Events).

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

test(scattered_time) :-
    scattered_stacks(Stacks),
    stacks_profile(Stacks, Profile),
    drive(scattered, Profile).

test(the_lanes_of_several_runs) :-
    with_directory(Directory,
                   ( findall(Log,
                             ( member(Ticks, [1000, 500]),
                               stacks_events([Ticks-[main]], Events),
                               format(atom(Log), '~w/~d', [Directory, Ticks]),
                               selectchk(end(_), Events, end(1000000), Short),
                               write_log(Log, [header([start_time(Ticks)])|Short])
                             ),
                             Logs),
                     drive(runs, Logs)
                   )).

test(idle_threads) :-
    Worker = user(thread_httpd:http_worker/1),
    stacks_events([900-[Worker, user(system:thread_get_message/1)], 100-[Worker, reply]], Events),
    events_profile([header([version(2), clock(wall)])|Events], Profile),
    drive(idle, Profile).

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
                            ( diff_events(Side, Events),
                              directory_file_path(Directory, Name, Log),
                              write_log(Log, [header([start_time(Start)])|Events])
                            )),
                     run_tickprof([diff, '--format=html', '-o', 'diff.html', '--old', a, b, '--new', c, d],
                                  Directory, Result),
                     must_equal(Result.status-Result.out, exit(0)-""),
                     directory_file_path(Directory, 'diff.html', Page),
                     drive_page(diff, Page, [])
                   )).

test(a_comparison_of_whole_runs) :-
    maplist(diff_events, [old, new], Events),
    maplist(events_profile, Events, [Old, New]),
    Whole = row{ name:"<whole run>", kind:whole, old:100, new:300, machine:0, change:200, noise:0,
                 verdict:slower, percent:200
               },
    with_directory(Directory,
                   ( directory_file_path(Directory, 'diff.html', Page),
                     setup_call_cleanup(open(Page, write, Out, [encoding(utf8)]),
                                        write_diff_html([Old]-[New], measure{name:"steps", symbol:steps, decimals:0},
                                                        [Whole], [], Out),
                                        close(Out)),
                     drive_page(whole, Page, [])
                   )).

:- end_tests(known_logs).
