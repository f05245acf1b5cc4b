:- module(test_label_reports, []).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child, [with_directory/2]).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/log_writer).

/** <module> Labels in logs with known contents
*/

% Each sample takes a millisecond.
events([ thread(1, main), predicate(1, user:p/0), predicate(2, user:q/0),
         register(100, 10, predicate(1)), register(200, 10, predicate(2)),
         site(2, 100), site(3, 200),
         label(1, route, '/a'), label(2, route, '=b\e[31m'), label(3, user, 'zoë'),
         label(4, route, '/fast'), overflow(5, user), label(6, thread, mine),
         times(4, sample([2], [labels([1])])), entered(4000, 1, 2),
         block,
         sample([3], [labels([1, 3])]), sample(borrowed), entered(6000, 1, 1), entered(6000, 3, 1),
         times(3, sample([3], [labels([5, 2, 6])])), entered(9000, 2, 6), entered(9000, 5, 6),
         times(2, sample([2])), entered(11000, 4, 7),
         lost(11000, 1, 1000), end(12000)
       ]).

with_log(Events, Directory, Log, Goal) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, log, Log), write_log(Log, Events), Goal )).

figures(Source, Options, Figures) :-
    prof_rows(Source, Options, Rows),
    maplist(name_ticks_calls, Rows, Figures).

name_ticks_calls(Row, Row.name-Row.ticks-Row.get(calls, none)).

figures(Options, Figures) :-
    events(Events),
    with_log(Events, _, Log, figures(Log, Options, Figures)).

lines(Options, Lines) :-
    events(Events),
    events_profile(Events, Profile),
    report_lines(Profile, Options, Lines).

case([by(label(route))],
     ["/a"-6-3, "=b\e[31m"-3-6, "<no label>"-2-none, "<unknown>"-1-none, "/fast"-0-7]).
case([by(label(user))],
     ["<no label>"-6-none, "<other values>"-3-6, "zoë"-2-1, "<unknown>"-1-none]).
case([label(route='/a')], ["p/0"-4-none, "q/0"-2-none]).
case([label(route="/a"), label(user='zoë')], ["q/0"-2-none]).
case([label(user='<other values>')], ["q/0"-3-none]).
case([label(route=nowhere)], []).
case([by(label(route)), label(route='/a')], ["/a"-6-3]).
case([by(label(route)), label(user='zoë')], ["/a"-2-none]).
case([by(label(route)), focus(p/0)], ["/a"-4-none, "<no label>"-2-none]).
case([by(label(route)), to(0.0045)], ["/a"-4-2]).
case([by(label(route)), from(0.0055), to(0.0065)], ["/a"-1-1]).

:- begin_tests(label_reports).

test(rows, [forall(case(Options, Expected)), Figures == Expected]) :-
    figures(Options, Figures).

test(runs_merge_by_text, Figures == ["/a"-7-13]) :-
    events(Events),
    with_log(Events, Directory, Log,
             ( maplist(directory_file_path(Directory), [other, merged], [Other, Merged]),
               write_log(Other, [ header([start_time(5)]), label(2, route, '/a'),
                                  sample([], [labels([2])]), entered(1000, 2, 10)
                                ]),
               prof_merge([Log, Other], Merged),
               figures(Merged, [by(label(route)), top(1)], Figures)
             )).

test(undefined_and_redefined_ids, Figures == ["first"-1-0]) :-
    events_profile([ label(1, k, first), label(1, k, second), sample([], [labels([9, 0, 1])]),
                     entered(0, 9, 1)
                   ],
                   Profile),
    figures(Profile, [by(label(k))], Figures).

test(table_by_route) :-
    lines([by(label(route))], Lines),
    assertion(has_line(Lines, "total s requests per request ms route")),
    assertion(has_line(Lines, "6 0.006 3 2.000 /a")),
    assertion(\+ ( member(Line, Lines), sub_string(Line, _, _, _, "\e") )).

test(remarks,
     forall(member(Option-Text,
                   [ by(label(user))-"<other values> sums the values of user",
                     by(label(rule))-"The keys are: route, thread, user",
                     label(route=nowhere)-"No sample that is selected has route=nowhere",
                     label(route='/a')-"Only the time with route=/a is shown"
                   ]))) :-
    lines([Option], Lines),
    assertion(has_line(Lines, Text)).

test(wrong_options,
     [ forall(member(Option-Formal,
                     [ by(label(_))-instantiation_error, by(label(1))-type_error(atom, 1),
                       label(route)-type_error('Key=Value', route),
                       label(k=f(x))-type_error(label_value, f(x))
                     ])),
       error(Formal)
     ]) :-
    figures([Option], _).

test(pprof_reads_them) :-
    events(Events),
    with_log(Events, Directory, Log,
             ( directory_file_path(Directory, 'a.pb.gz', File),
               prof_export(Log, pprof, File),
               tool_lines([go, tool, pprof, '-tags', '-sample_index=samples', File], Directory, Lines)
             )),
    forall(member(Text, [ "route: Total 9", "): /a", "user: Total 5", "): zoë", "): <other values>",
                          "label_thread: Total 3", "thread: Total 12"
                        ]),
           assertion(has_line(Lines, Text))).

:- end_tests(label_reports).
