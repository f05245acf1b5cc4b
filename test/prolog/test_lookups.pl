:- module(test_lookups, []).
:- use_module(library(lists), [append/2, member/2, nth1/3]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child, [run_child/3, with_directory/2]).
:- use_module(support/commands, [json_text_dicts/2, run_tickprof/3]).
:- use_module(support/log_writer, [write_log/2]).

/** <module> The view of lookups, on logs with known contents and on recorded ones
*/

% main/0 calls t/3, directly or by retract/1. Parts are Ticks-Options, one for each lookup.
known_log(File, Parts, End) :-
    findall([ lookup(Id, 2, [clauses(992)|Options]),
              site(Site, Address, [phase(Phase), lookup(Id)]),
              times(Ticks, sample([2, Site]))
            ],
            ( nth1(Id, Parts, Ticks-Options),
              Site is Id + 2,
              (   memberchk(flags([built_in|_]), Options)
              ->  Address = 300, Phase = body
              ;   Address = 200, Phase = select
              )
            ),
            Samples),
    append([ [ header([version(2)]), thread(1, main), file(1, '/a.pl', unreadable),
               predicate(1, user:main/0), predicate(2, user:t/3, [flags([dynamic])]),
               predicate(3, system:retract/1, [class(system), flags([foreign])]),
               register(100, 10, source(1, 1, 1, 7)), register(200, 10, predicate(2)),
               register(300, 10, predicate(3)), site(2, 100)
             ]
           | Samples
           ], Start),
    append([Start, End], Events),
    write_log(File, Events).

known_rows(Parts, End, View, Rows) :-
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', File),
                     known_log(File, Parts, End),
                     prof_rows(File, [view(View)], Rows)
                   )).

closed(Clauses, Mask, Speedup,
       [index(2, Clauses, 0, 0, 1), index(2, Clauses, Mask, 0, Speedup), end(1000000)]).

scan([75-[bound(3), differs(2), flags([crowded])], 25-[bound(2), differs(2), flags([crowded])]]).

verdict([100-[bound(2)]], 1000-1, false).
verdict([100-[bound(2), differs(2)]], 1000-1, false).
verdict([50-[bound(2), differs(2), flags([crowded])], 50-[bound(2)]], 1000-1, false).
verdict([3-[bound(2), differs(2), flags([crowded])]], 1000-1, unknown).
verdict([100-[bound(2), differs(2), flags([built_in])]], 1000-1, true).
verdict([100-[bound(2), differs(2), flags([built_in])]], 1000-1000, false).
verdict([100-[bound(2), differs(2), flags([built_in])]], 1000-4, unknown).
verdict([100-[bound(2), differs(2), flags([built_in])]], 0-1, unknown).

% Records a scan of t/2, and gives the rows of its merged pieces.
recorded_rows(Setup, Options, Window, Rows) :-
    with_directory(Directory,
                   ( format(string(Goal),
                            "~w, forall(between(1, 3000, I), assertz(t(I, [a,b,c,d,e,f,g,h,i,I]))), \c
                             profinit([file('~w/log'), sample_rate(2000)|~w]), profon, \c
                             statistics(cputime, T0), \c
                             once(( repeat, \\+ t(_, [a,b,c,d,e,f,g,h,i,0]), \c
                                    statistics(cputime, T), T - T0 > 0.5 )), \c
                             profend",
                            [Setup, Directory, Options]),
                     run_child(Goal, [], Result),
                     assertion(Result.status == exit(0)),
                     atom_concat(Directory, '/log*', Pattern),
                     expand_file_name(Pattern, Files),
                     atom_concat(Directory, '/merged', Merged),
                     prof_merge(Files, Merged),
                     prof_rows(Merged, [view(lookups)|Window], Rows)
                   )).

:- begin_tests(lookups).

test(what_the_head_has_bound_is_not_bound, Found == [1000, true, [2], 2, 7]) :-
    scan(Parts),
    closed(1000, 2, 1, End),
    known_rows(Parts, End, lookups, [Row]),
    [Line] = Row.lines,
    Found = [Row.clauses, Row.scans, Line.bound, Line.argument, Line.line].

test(json_has_lists_of_numbers_and_booleans, Found == [true, true, [2], [2]]) :-
    scan(Parts),
    closed(1000, 2, 1, End),
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', File),
                     known_log(File, Parts, End),
                     run_tickprof([lookups, '--format=json', log], Directory, Result)
                   )),
    assertion(Result.status == exit(0)),
    json_text_dicts(Result.out, [Row]),
    [Line] = Row.lines,
    [Index] = Row.indexes,
    Found = [Row.exact, Line.scans, Line.bound, Index.arguments].

test(a_killed_run_has_scans_but_no_indexes, Found == [true, false, unread]) :-
    scan(Parts),
    known_rows(Parts, [], lookups, [Row]),
    Found = [Row.scans, Row.exact, Row.get(indexes, unread)].

test(an_emptied_table_keeps_its_sampled_size,
     What == "t/3 is scanned: about 992 clauses, and no index tells them apart by argument 2.") :-
    scan(Parts),
    closed(0, 2, 1, End),
    known_rows(Parts, End, findings, [Finding]),
    What = Finding.what.

test(only_evidence_makes_a_scan, [forall(verdict(Parts, Clauses-Speedup, Scans)), Found == Scans]) :-
    closed(Clauses, 2, Speedup, End),
    known_rows(Parts, End, lookups, [Row]),
    Found = Row.get(scans, unknown).

test(building_needs_an_index_for_the_call,
     [forall(member(Mask-Building, [2-true, 1-false])), Found == Building]) :-
    closed(1000, Mask, 1000, End),
    known_rows([20-[bound(2), flags([unindexed])]], End, lookups, [Row]),
    [Line] = Row.lines,
    Found = Line.get(building, false).

test(a_scan_survives_the_cuts_in_a_log,
     [ forall(member(Setup-Options-Window,
                     [ true-[rotate(0.15)]-[],
                       "asserta(tickprof_log_settings:section_size(1000))"-[]-[from(0.2), to(0.35)]
                     ])),
       Found == [3000, true, true]
     ]) :-
    recorded_rows(Setup, Options, Window, [Row|_]),
    Found = [Row.clauses, Row.exact, Row.scans].

test(building_an_index_is_seen, Found == [true, [1]]) :-
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', Log),
                     format(string(Goal),
                            "forall(between(1, 200000, I), assertz(t(I, a))), \c
                             profinit([file(~q), sample_rate(2000)]), profon, t(7, _), profend",
                            [Log]),
                     run_child(Goal, [], _),
                     prof_rows(Log, [view(lookups)], [Row])
                   )),
    [Line|_] = Row.lines,
    [Index] = Row.indexes,
    Found = [Line.building, Index.arguments].

:- end_tests(lookups).
