:- module(test_pieces, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [append/2, member/2, numlist/3]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_create/3, process_wait/2]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/foreign', ['$tickprof_file_hash'/3]).
:- use_module(support/child, [checkout_path/2, contains/2, with_directory/2]).
:- use_module(support/known_logs).
:- use_module(support/log_writer).

/** <module> The pieces of a run read as one log, and times of day in them
*/

written(Directory, Name, Events, File) :-
    directory_file_path(Directory, Name, File),
    write_log(File, Events).

% Forty predicates in a source file, with a tick each. Each piece has other ids and addresses.
source(Directory, file(1, Path, hash(Hash))) :-
    directory_file_path(Directory, 'a.pl', Path),
    setup_call_cleanup(open(Path, write, Out),
                       forall(between(1, 40, N), format(Out, "p~d :- a, b, c.~n", [N])),
                       close(Out)),
    '$tickprof_file_hash'(Path, Hash, _).

piece(Directory, Source, Repeats, Number, File) :-
    findall([ predicate(Id, user:Name/0, [file(1), line(N)]),
              register(Address, 64, source(Id, 1, 1, N)), site(Site, Address),
              times(Repeats, sample([Site]))
            ],
            ( between(1, 40, N), atom_concat(p, N, Name),
              Id is (N + Number) mod 40 + 1, Site is Id + 1, Address is 100 * Id
            ),
            Lists),
    append([[header([start_time(5)]), thread(1, main), Source]|Lists], Events),
    append([Events, [end(1000000)]], Ended),
    atom_concat(log, Number, Base),
    written(Directory, Base, Ended, File).

inferences(Goal, Count) :-
    statistics(inferences, Before),
    once(Goal),
    statistics(inferences, After),
    Count is After - Before.

must_match(Whole, Pieces, Options) :-
    prof_rows(Whole, Options, Expected),
    inferences(prof_rows(Whole, Options, _), Once),
    inferences(prof_rows(Pieces, Options, Rows), Many),
    assertion(Rows =@= Expected),
    assertion(Many < 2 * Once).

:- begin_tests(pieces).

test(pieces_give_the_rows_of_one_log_for_about_its_work) :-
    with_directory(Directory,
                   ( source(Directory, Source),
                     piece(Directory, Source, 8, 0, Whole),
                     numlist(1, 8, Numbers),
                     maplist(piece(Directory, Source, 1), Numbers, Pieces),
                     directory_file_path(Directory, merged, Merged),
                     prof_merge(Pieces, Merged),
                     forall(( member(Options, [[], [by(line)], [view(graph)], [view(source)]]),
                              member(Logs, [Pieces, Merged])
                            ),
                            must_match(Whole, Logs, Options))
                   )).

test(each_piece_tells_of_its_own_faults) :-
    Header = header([start_time(5)]),
    with_directory(Directory,
                   ( written(Directory, one, [Header, note(1, "seen"), block, damaged([end(1)]), end(2)], One),
                     written(Directory, two, [Header, pause(3)], Two),
                     written(Directory, three, [Header, end(4)], Three),
                     report_lines([One, Two, Three], [], Lines),
                     prof_summary([One, Three], Summary)
                   )),
    assertion(Summary.complete == false),
    forall(member(Words, ["one is damaged", "two is incomplete", "Note: seen"]),
           assertion(has_line(Lines, Words))),
    assertion(\+ has_line(Lines, "three is")).

:- end_tests(pieces).

% A piece of a run that began at Began, with a tick at each of these hours into the run.
hours_log(Directory, Began-Hours, File) :-
    parse_time(Began, Stamp),
    Start is round(Stamp * 1.0e6),
    findall(sample([2], [time(Time)]), ( member(Hour, Hours), Time is round(Hour * 3600.0e6) ), Samples),
    written(Directory, Began,
            [ header([start_time(Start)]), thread(1, main), predicate(1, user:p/0),
              register(100, 64, predicate(1)), site(2, 100)
            | Samples
            ], File).

outcome(Runs, Options, Outcome) :-
    with_directory(Directory,
                   ( maplist(hours_log(Directory), Runs, Files),
                     catch(( prof_rows(Files, Options, Rows),
                             ( Rows = [Row] -> Outcome = Row.ticks ; Outcome = 0 )
                           ),
                           error(tickprof_window(Why), _),
                           functor(Why, Outcome, _))
                   )).

runs(night, ['2026-03-01T22:00:00Z'-[0.5, 1.5, 2.5, 3.5]]).
runs(days,  ['2026-03-01T22:00:00Z'-[0.5, 1.5, 24.5, 25.5, 26]]).
runs(kept,  ['2026-03-01T22:00:00Z'-[720.5, 721.5]]).
runs(two,   ['2026-03-01T22:00:00Z'-[0.5, 1.5], '2026-03-01T23:00:00Z'-[0.25, 0.75, 2]]).

% What the command prints in a zone whose clocks go back from 03:00 to 02:00 on 25 October 2026.
local_report(Flags, Text) :-
    checkout_path('scripts/tickprof', Command),
    with_directory(Directory,
                   ( hours_log(Directory, '2026-10-24T22:00:00Z'-[0.5, 1.5, 2.5, 3.5, 4.5], File),
                     process_create(Command, [report, File|Flags],
                                    [ environment(['TZ'='CET-1CEST,M3.5.0,M10.5.0/3']),
                                      stdout(pipe(In)), stderr(pipe(In)), process(Process)
                                    ]),
                     call_cleanup(read_string(In, _, Text), close(In)),
                     process_wait(Process, _)
                   )).

:- begin_tests(times_of_day).

test(windows,
     [ forall(member(Name-Options-Expected,
                     [ night-[from('23:00Z'), to('01:00Z')]-2,
                       night-[from('00:00Z')]-2,
                       night-[to("01:00:00.5 +01:00")]-2,
                       night-[from('21:00Z')]-4,
                       night-[to('03:00Z')]-4,
                       night-[from('21:00Z'), to('22:45Z')]-1,
                       night-[from(3600), to('01:00Z')]-2,
                       night-[from('23:00Z'), to('2026-03-02T01:00Z')]-2,
                       night-[from('03:00Z')]-outside,
                       night-[from('12:00Z'), to('13:00Z')]-outside,
                       night-[from('2026-03-02 01:00Z'), to('2026-03-01 23:00Z')]-outside,
                       days-[from('23:00Z'), to('23:45Z')]-ambiguous,
                       days-[from('2026-03-02 23:00Z'), to('23:45Z')]-1,
                       days-[from('12:00Z')]-3,
                       kept-[from('23:00Z')]-1,
                       two-[from('23:20Z'), to('23:50Z')]-2
                     ])),
       Outcome == Expected
     ]) :-
    runs(Name, Runs),
    outcome(Runs, Options, Outcome).

test(no_times, [ forall(member(Text, [noon, '24:00', '14:5', '2026-02-30 14:05', 14:60, '14:05 CET'])),
                 error(type_error(seconds_or_time_of_day, Text))
               ]) :-
    prof_rows(latest, [from(Text)], _).

test(local_time,
     [ forall(member(Flags-Words,
                     [ ['--from=1:00', '--to=03:00']-"3 ticks,",
                       ['--from=03:10']-"window from 2026-10-25 03:10:00 +0100",
                       ['--from=02:15']-"'2026-10-25 02:15:00 +0200' or '2026-10-25 02:15:00 +0100'",
                       ['--from=2026-10-25 02:15:00 +0100']-"2 ticks,",
                       ['--from=soon']-"--from must be seconds, or a time"
                     ]))
     ]) :-
    local_report(Flags, Text),
    assertion(contains(Text, Words)).

:- end_tests(times_of_day).
