:- module(test_windows, []).
:- use_module(library(filesex), [directory_file_path/3, make_directory_path/1]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/foreign', ['$tickprof_file_hash'/3]).
:- use_module(support/child, [contains/2, with_directory/2]).
:- use_module(support/known_logs).
:- use_module(support/log_writer).

/** <module> Time windows, choices of threads, and sources that have moved
*/

% early/0 runs for the first second and late/0 for the next two, in four threads.
events([ header([start_time(86400000000)]),
         thread(1, main), thread(2, 'httpd@80_1'), thread(3, 'httpd@80_2'), thread(4, '7'),
         predicate(1, user:early/0), predicate(2, user:late/0),
         register(100, 64, predicate(1)), site(2, 100),
         register(200, 64, predicate(2)), site(3, 200),
         sample([2], [time(500000)]), sample([2], [time(999999), thread(2)]),
         sample(borrowed, [time(1000000), thread(2)]),
         sample([3], [time(1500000), thread(3)]), sample([3], [time(2500000), thread(4)]),
         lost(2600000, 1, 1000), end(3000000)
       ]).

with_log(Events, Log, Goal) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, log, Log), write_log(Log, Events), Goal )).

figures(Options, Figures) :-
    events(Events),
    with_log(Events, Log, row_figures(Log, Options, Figures)).

:- begin_tests(windows).

test(a_window_includes_its_start_and_not_its_end,
     [ forall(member(Options-Expected,
                     [ [to(1)]-["early/0"-2-2-2],
                       [from(1), to(2)]-["early/0"-1-1-1, "late/0"-1-1-1],
                       [from(2)]-["<unknown>"-1-1-1, "late/0"-1-1-1],
                       [from(4)]-[],
                       [from(1.2), to(2), view(tree)]-["late/0"-1-1-1],
                       [from(1.2), to(2), view(graph)]-["late/0"-1-1-1]
                     ])),
       Figures == Expected
     ]) :-
    figures(Options, Figures).

test(a_loaded_profile_takes_a_window, Figures == ["early/0"-2-2-2]) :-
    events(Events),
    with_log(Events, Log, ( prof_load(Log, Profile), row_figures(Profile, [to(1)], Figures) )).

test(exports_take_a_window) :-
    events(Events),
    with_log(Events, Log,
             with_output_to(string(Text),
                            ( current_output(Out),
                              prof_export(Log, folded, stream(Out), [from(1.2), to(2)])
                            ))),
    assertion(contains(Text, "late/0")),
    assertion(\+ contains(Text, "early/0")).

test(the_heading_gives_the_start_and_the_window) :-
    events(Events),
    with_log(Events, Log, report_lines(Log, [from(1), to(2)], Lines)),
    format_time(string(Start), 'The run started at %F %T', 86400),
    has_line(Lines, Start),
    has_line(Lines, "2 ticks,"),
    has_line(Lines, "window from 1.000 s to 2.000 s, of 3.000 s").

test(bad_windows, [forall(member(Options, [[from(-1)], [from(2), to(1)]])),
                   error(domain_error(_, _))]) :-
    figures(Options, _).

:- end_tests(windows).

:- begin_tests(choices_of_threads).

test(lists_and_wildcards,
     [ forall(member(Choice-Expected,
                     [ 'httpd@*'-["httpd@80_1"-2-2-2, "httpd@80_2"-1-1-1],
                       [main, 7]-["7"-1-1-1, "main"-1-1-1],
                       [main, absent]-["main"-1-1-1]
                     ])),
       Figures == Expected
     ]) :-
    figures([by(thread), thread(Choice)], Figures).

test(nothing_matches, error(existence_error(sampled_thread, 'pool*'))) :-
    figures([thread('pool*')], _).

test(pools, Figures == ["httpd@80_*"-3-3-3, "<unknown>"-1-1-1, "[0-9]*"-1-1-1, "main"-1-1-1]) :-
    figures([by(thread), pools(true)], Figures).

:- end_tests(choices_of_threads).

write_text(File, Text) :-
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

% The log says that /app/src/a.pl spent a tick in the call of b/0.
moved_report(Now, Old, Row, Lines) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'my copy/src', Sources),
                     make_directory_path(Sources),
                     directory_file_path(Sources, 'a.pl', File),
                     write_text(File, "a :-\n    b,\n    c.\n"),
                     '$tickprof_file_hash'(File, Hash, _),
                     write_text(File, Now),
                     directory_file_path(Directory, 'my copy', New),
                     moved_profile(Hash, Profile),
                     Options = [by(line), source_map('/elsewhere'=Directory), source_map(Old=New)],
                     prof_rows(Profile, Options, [Row|_]),
                     report_lines(Profile, Options, Lines)
                   )).

moved_profile(Hash, Profile) :-
    events_profile([ thread(1, main), file(1, '/app/src/a.pl', hash(Hash)),
                     predicate(1, user:a/0, [file(1), line(1)]), predicate(2, user:b/0),
                     register(100, 64, source(1, 1, 1, 1)),
                     site(2, 110, [goal(2), ordinal(1), occurrences(1)]), sample([2]), end(0)
                   ], Profile).

:- begin_tests(moved_sources).

test(the_same_text_gives_its_lines, [forall(member(Old, ['/app', "/app/"])), Line == 2]) :-
    moved_report("a :-\n    b,\n    c.\n", Old, Row, _),
    assertion(sub_atom(Row.file, _, _, 0, '/my copy/src/a.pl')),
    Line = Row.line.

test(another_text_is_refused, Line == 1) :-
    moved_report("a :-\n\n    b, c.\n", '/app', Row, Lines),
    has_line(Lines, "has changed"),
    Line = Row.line.

test(only_whole_directory_names_match, File == '/app/src/a.pl') :-
    moved_report("a :-\n    b,\n    c.\n", '/ap', Row, _),
    File = Row.file.

test(a_map_is_a_pair, error(type_error(_, here))) :-
    figures([source_map(here)], _).

:- end_tests(moved_sources).
