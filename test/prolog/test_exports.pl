:- module(test_exports, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/awkward_log).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> Each export, read by its real consumer

The consumer must find the self and total times that prof_rows/3 gives, in a log
with awkward names and in a real one.
*/

:- meta_predicate with_export(+, +, -, -, 0).

with_export(awkward, Format, Directory, Log, Goal) :-
    with_awkward_log(Directory, Log, ( export_in(Directory, Log, Format), Goal )).
with_export(real, Format, Directory, Log, Goal) :-
    checkout_path('test/golden/version_1.log', Log),
    with_directory(Directory, ( export_in(Directory, Log, Format), Goal )).

export_in(Directory, Log, Format) :-
    directory_file_path(Directory, 'the export', File),
    prof_export(Log, Format, File).

expected_times(Log, Times) :-
    prof_rows(Log, [], Rows),
    findall(Self-Total,
            ( member(Row, Rows),
              Self is round(Row.self * 1.0e6),
              Total is round(Row.total * 1.0e6),
              Total > 0
            ),
            Unsorted),
    msort(Unsorted, Times).

must_have_times(Log, Found) :-
    expected_times(Log, Expected),
    msort(Found, Sorted),
    must_equal(Sorted, Expected).

words(Line, Words) :-
    split_string(Line, " ", " ", Parts),
    exclude(==(""), Parts, Words).

% Reads 1,234 and 1234us.
figure(Text, Number) :-
    split_string(Text, ",", "us", Groups),
    atomic_list_concat(Groups, Digits),
    atom_number(Digits, Number).

pprof(Arguments, Directory, Lines) :-
    append([[go, tool, pprof, '-unit=us', '-nodefraction=0'], Arguments, ['the export']], Words),
    tool_lines(Words, Directory, Lines).

:- begin_tests(pprof).

test(times, forall(member(Kind, [awkward, real]))) :-
    with_export(Kind, pprof, Directory, Log,
                ( pprof(['-top'], Directory, Lines),
                  findall(Self-Total,
                          ( member(Line, Lines),
                            words(Line, [Flat, _, _, Cumulative, _, _|_]),
                            figure(Flat, Self), figure(Cumulative, Total)
                          ),
                          Found),
                  must_have_times(Log, Found)
                )).

test(names_lines_and_threads) :-
    with_export(awkward, pprof, Directory, _,
                maplist([Arguments, Lines]>>pprof(Arguments, Directory, Lines),
                        [['-top'], ['-list=main/0'], ['-top', '-tagfocus=thread=main']],
                        [Top, Listing, Main])),
    forall(member(Name, ["user:(<)/2", "user:(->)/2", "user:日/1"]), assertion(has_line(Top, Name))),
    assertion(has_line(Listing, "40000us 2: walk(1),")),
    assertion(has_line(Listing, "25000us 3: sleep(1),")),
    assertion(has_line(Main, "accounting for 80000us")).

:- end_tests(pprof).

:- begin_tests(speedscope).

speedscope(Kind, Log, Json, Goal) :-
    with_export(Kind, speedscope, Directory, Log,
                ( node_lines(['check_speedscope.js', 'the export'], Directory, []),
                  directory_file_path(Directory, 'the export', File),
                  read_file_to_string(File, Text, [encoding(utf8)]),
                  json_text_dicts(Text, Json),
                  Goal
                )).

frame_times(Json, Self-Total) :-
    nth0(Frame, Json.shared.frames, _),
    aggregate_all(sum(Time), ( sample(Json, Stack, Time), last(Stack, Frame) ), Self),
    aggregate_all(sum(Time), ( sample(Json, Stack, Time), memberchk(Frame, Stack) ), Total).

sample(Json, Stack, Time) :-
    member(Thread, Json.profiles),
    pairs_keys_values(Samples, Thread.samples, Thread.weights),
    member(Stack-Time, Samples).

test(schema_and_times, forall(member(Kind, [awkward, real]))) :-
    speedscope(Kind, Log, Json,
               ( findall(Times, frame_times(Json, Times), Found), must_have_times(Log, Found) )).

test(threads_in_time_order,
     Leaves == ["walk/1"-30, "<garbage collection>"-10, "system:sleep/1"-25, "(;)/2"-1]) :-
    speedscope(awkward, _, Json, true),
    maplist(get_dict(name), Json.profiles, ["=<b>\e[31m", "main"]),
    [_, Main] = Json.profiles,
    findall(Name,
            ( member(Stack, Main.samples), last(Stack, Leaf),
              nth0(Leaf, Json.shared.frames, Frame), get_dict(name, Frame, Name)
            ),
            Names),
    clumped(Names, [A, B, C, D|_]),
    Leaves = [A, B, C, D].

:- end_tests(speedscope).

:- begin_tests(folded).

flame_graph(Directory, Lines) :-
    Script = '/usr/share/perl5/Devel/NYTProf/flamegraph.pl',
    tool_lines([perl, Script, '--minwidth=0', '--countname=us', 'the export'], Directory, Lines).

test(the_whole_time, forall(member(Kind, [awkward, real]))) :-
    with_export(Kind, folded, Directory, Log,
                ( flame_graph(Directory, Lines), prof_summary(Log, Summary) )),
    Time is round(Summary.seconds * 1.0e6),
    format(string(Title), "<title>all (~D us, 100%)", [Time]),
    assertion(has_line(Lines, Title)),
    assertion(\+ has_line(Lines, "Ignored")).

test(each_name_is_one_frame, Count == 15) :-
    with_export(awkward, folded, Directory, _, flame_graph(Directory, Lines)),
    assertion(has_line(Lines, "<title>main/0 (80,000 us")),
    aggregate_all(count, ( member(Line, Lines), contains(Line, "1.00%)</title>") ), Count).

:- end_tests(folded).

:- begin_tests(callgrind).

annotated(Inclusive, Directory, Times) :-
    tool_lines([callgrind_annotate, Inclusive, '--threshold=100', '--auto=no', 'the export'],
               Directory, Lines),
    assertion(\+ has_line(Lines, "WARNING")),
    findall(Name-Time,
            ( member(Line, Lines),
              words(Line, [Figure|_]),
              figure(Figure, Time),
              once(sub_string(Line, _, _, Length, ":")),
              sub_string(Line, _, Length, 0, Name),
              Name \== "<all>"
            ),
            Times).

% callgrind_annotate tells a caller's file from a callee's if it is under the working directory.
test(times, forall(member(Kind, [awkward, real]))) :-
    with_export(Kind, callgrind, Directory, Log,
                with_directory(Elsewhere,
                               ( directory_file_path(Directory, 'the export', File),
                                 copy_file(File, Elsewhere),
                                 annotated('--inclusive=no', Elsewhere, Selves),
                                 annotated('--inclusive=yes', Elsewhere, Totals),
                                 findall(Self-Total,
                                         ( member(Name-Total, Totals),
                                           ( memberchk(Name-Self, Selves) -> true ; Self = 0 )
                                         ),
                                         Found),
                                 must_have_times(Log, Found)
                               ))).

:- end_tests(callgrind).

:- begin_tests(every_format).

format_name(Format) :-
    member(Format, [pprof, speedscope, folded, callgrind, html]).

file_bytes(Directory, Name, Bytes) :-
    directory_file_path(Directory, Name, File),
    read_file_to_string(File, Bytes, [encoding(octet)]).

test(the_locale_changes_nothing, forall(format_name(Format))) :-
    checkout_path('test/golden/version_1.log', Log),
    with_directory(Directory,
                   ( export_in(Directory, Log, Format),
                     run_child(prof_export(Log, Format, plain), [cwd(Directory), env(['LC_ALL'='C'])],
                               Result),
                     maplist(file_bytes(Directory), ['the export', plain], [Bytes, Plain])
                   )),
    must_equal(Result.err, ""),
    assertion(Bytes == Plain).

test(awkward_names_under_the_c_locale) :-
    with_awkward_log(Directory, Log,
                     run_child(prof_export(Log, folded, stream(user_output)),
                               [cwd(Directory), env(['LC_ALL'='C'])], Result)),
    assertion(contains(Result.out, "main/0;日/1 1000\n")).

test(a_log_without_samples, forall(format_name(Format))) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, log, Log),
                     log_writer:write_log(Log, [end(0)]),
                     export_in(Directory, Log, Format),
                     directory_names(Directory, Names)
                   )),
    must_equal(Names, [log, 'the export']).

test(a_failure_keeps_the_file, [forall(format_name(Format)), Text == "old\n"]) :-
    with_awkward_log(Directory, Log,
                     ( directory_file_path(Directory, kept, File),
                       write_lines(File, ["old"], []),
                       catch(( prof_export(Log, Format, File, [thread(nobody)]), fail ),
                             error(existence_error(sampled_thread, _), _), true),
                       directory_names(Directory, [kept, log, _]),
                       file_bytes(Directory, kept, Text)
                     )).

:- end_tests(every_format).
