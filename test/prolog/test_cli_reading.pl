:- module(test_cli_reading, []).
:- encoding(utf8).
:- use_module(library(csv), [csv//2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/wording', [speak_as_command/1]).
:- use_module('../../prolog/tickprof/cli/verbs', [verb/4, verb_flag/5]).
:- use_module(support/awkward_log).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/log_writer).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> The verbs that read logs
*/

awkward_output(Arguments, Out) :-
    with_awkward_log(Directory, _, run_tickprof(Arguments, Directory, Result)),
    must_equal(Result.status-Result.err, exit(0)-""),
    Out = Result.out.

csv_rows(Text, Rows) :-
    string_codes(Text, Codes),
    once(phrase(csv(Rows, [convert(false)]), Codes)).

has_control(Text) :-
    string_code(_, Text, Code),
    ( Code < 0x20, \+ memberchk(Code, `\r\n`) ; between(0x7f, 0x9f, Code) ),
    !.

write_log_in(Directory, Name, Events) :-
    directory_file_path(Directory, Name, File),
    write_log(File, Events).

report_in_words_of(Verb, Log, Options, Text) :-
    findall(Name, verb_flag(Verb, Name, _, _, _), Names),
    setup_call_cleanup(speak_as_command(Names),
                       with_output_to(string(Text), prof_report(Log, Options)),
                       retractall(tickprof_wording:verb_takes(_))).

:- begin_tests(views).

test(text_is_the_library_report,
     forall(member(Arguments-Options,
                   [ [report, '--by=line', '--top=9', '--top', '2']-[by(line), top(2)],
                     [report, '--thread=main,=*', '--from=0.01']-[thread([main, '=*']), from(0.01)],
                     [tree, '--focus=walk/1']-[view(tree), focus(walk/1)],
                     [graph, '--hide=none']-[view(graph), hide(none)],
                     [source, '--source-map=/a=/b']-[view(source)]
                   ]))) :-
    Arguments = [Verb|_],
    append(Arguments, [log], Words),
    with_awkward_log(Directory, Log,
                     ( run_tickprof(Words, Directory, Result),
                       report_in_words_of(Verb, Log, Options, Expected)
                     )),
    must_equal(Result.out, Expected).

test(json_has_the_rows_of_several_logs) :-
    with_awkward_log(Directory, Log,
                     ( write_log_in(Directory, other, [header([start_time(7)]), lost(0, 3, 3000)]),
                       run_tickprof([report, '--format=json', log, other], Directory, Result),
                       directory_file_path(Directory, other, Other),
                       prof_rows([Log, Other], [], Expected)
                     )),
    json_text_dicts(Result.out, Rows),
    forall(member(Key, [name, ticks, self, total]),
           ( maplist(get_dict(Key), Rows, Found),
             maplist(get_dict(Key), Expected, Wanted),
             must_equal(Found, Wanted)
           )).

test(csv_has_the_rows) :-
    awkward_output([report, '--format=csv', '--top=1', log], Out),
    csv_rows(Out, [Title, Row]),
    Title =.. [_, name, kind, ticks, self, total, predicate|_],
    Row =.. [_, 'walk/1', code, '50', '0.05', '0.06', 'user:walk/1'|_].

test(csv_has_no_formula,
     forall(member(Verb-Cell, [[report, '--by=thread']-'\'=<b> [31m', [source]-'\'= 1, walk(N), !.']))) :-
    append(Verb, ['--format=csv', log], Arguments),
    awkward_output(Arguments, Out),
    csv_rows(Out, Rows),
    assertion(( member(Row, Rows), arg(_, Row, Cell) )).

test(no_control_character_gets_through,
     forall(( member(Verb, [[report], [report, '--by=thread'], [graph], [source]]),
              member(Format, ['--format=text', '--format=json', '--format=csv'])
            ))) :-
    append(Verb, [Format, log], Arguments),
    awkward_output(Arguments, Out),
    assertion(contains(Out, "main")),
    assertion(\+ has_control(Out)).

counted_run(Entries, [ file(1, '/a.pl', unreadable), predicate(1, user:p/0), count(1, 0, 1, 1, calls, [calls(9)]),
                       count(1, 1, 1, 1, calls, [calls(1)]), count(1, 2, 1, 2, calls, [calls(Entries)]),
                       end(0)
                     ]).

test(counts, forall(member(Arguments-Words,
                           [ [coverage, good]-"2 1 50.0",
                             [slice, good, bad]-"5 1 p/0",
                             [dice, '--failing=bad', good]-"1.00 1 0 5 p/0",
                             [dice, '--failing=bad', '--passing=good', '--format=json']-"\"suspicion\":0.5",
                             [export, '--format=lcov', bad]-"DA:2,5"
                           ]))) :-
    maplist(counted_run, [0, 5], Runs),
    with_directory(Directory,
                   ( maplist(write_log_in(Directory), [good, bad], Runs),
                     run_tickprof(Arguments, Directory, Result)
                   )),
    text_lines(Result.out, Lines),
    assertion(has_line(Lines, Words)).

:- end_tests(views).

:- begin_tests(manners).

test(help_names_every_flag, forall(verb(Verb, _, _, _))) :-
    run_tickprof([Verb, '--help'], '.', Result),
    must_equal(Result.status-Result.err, exit(0)-""),
    atomic_list_concat(Parts, -, Result.out),
    atomic_list_concat(Parts, '_', Help),
    forall(verb_flag(Verb, Name, _, _, _), assertion(contains(Help, Name))).

test(usage_errors,
     forall(member(Arguments-Words,
                   [ []-"a verb is missing", [frob]-"frob is no verb", [report]-"needs a log",
                     [run]-"needs a program", [tree, '--by=line', log]-"tree has no option --by",
                     [report, '--by=x', log]-"--by must be one of", [report, '--top']-"top",
                     [report, '--focus=a(', log]-"--focus must be", [diff, log]-"needs two logs",
                     [export, log]-"needs --format", [merge, log]-"needs --output",
                     [dice, log]-"needs --failing"
                   ]))) :-
    run_tickprof(Arguments, '.', Result),
    must_equal(Result.status-Result.out, exit(2)-""),
    assertion(contains(Result.err, Words)).

test(an_unreadable_log_gets_one_line,
     forall(member(Name-Cause, [ missing-"no such file", text-"not a tickprof log", empty-"is empty",
                                 'my sources'-"a directory", latest-"no such file"
                               ]))) :-
    with_awkward_log(Directory, _,
                     ( maplist(directory_file_path(Directory), [text, empty], [Text, Empty]),
                       write_lines(Text, ["no log, but long enough for one"], []),
                       write_lines(Empty, [], []),
                       run_tickprof([report, log, Name], Directory, Result)
                     )),
    must_equal(Result.status, exit(1)),
    text_lines(Result.err, [Line]),
    assertion(( contains(Line, Name), contains(Line, Cause) )).

test(data_from_an_incomplete_log_comes_with_a_warning) :-
    with_directory(Directory,
                   ( write_log_in(Directory, log, [thread(1, main)]),
                     run_tickprof([report, '--format=json', log], Directory, Result)
                   )),
    json_text_dicts(Result.out, []),
    assertion(contains(Result.err, "is incomplete")).

% The command starts only when the reader has gone.
test(a_closed_pipe_is_quiet, forall(member(Signal, ['--default-signal=PIPE', '--ignore-signal=PIPE']))) :-
    command_line([export, '--format=html', log], command(Words)),
    Shell = [bash, '-c', 'exec 3> >(:); wait $!; exec "$@" >&3', bash|Words],
    with_awkward_log(Directory, _,
                     run_child(command(Shell), [cwd(Directory), signals([Signal])], Result)),
    must_equal(Result.status-Result.err, exit(141)-"").

% Opening a FIFO waits for a reader, and so takes as long as the test likes.
test(slow_work_shows_progress) :-
    command_line([export, '--format=folded', '--output=fifo', log], Command),
    with_awkward_log(Directory, _,
                     ( tool_lines([mkfifo, fifo], Directory, _),
                       with_child(Command, [cwd(Directory), terminal(true)], Child,
                                  ( await_output(Child, "tickprof: exporting ("),
                                    tool_lines([cat, fifo], Directory, Lines),
                                    finish_child(Child, Result)
                                  ))
                     )),
    must_equal(Result.status, exit(0)),
    assertion(memberchk("walk/1 20000", Lines)).

test(no_binary_on_a_terminal) :-
    command_line([export, '--format=pprof', log], Command),
    with_awkward_log(Directory, _, run_child(Command, [cwd(Directory), terminal(true)], Result)),
    must_equal(Result.status, exit(2)).

:- end_tests(manners).

% p/0 runs for Ticks of Weight microseconds.
run_events(Header, Address, Ticks, Weight,
           [ header(Header), thread(1, main), predicate(1, user:p/0), register(Address, 8, predicate(1)),
             site(2, Address), times(Ticks, sample([2], [weight(Weight)]))
           ]).

:- begin_tests(merge).

test(runs_keep_their_weights, Figures-Mode == ["p/0"-110-140-140]-["600"]) :-
    run_events([start_time(1), prolog_version(90004)], 100, 10, 4000, Slow),
    run_events([prolog_version(100002), process(2)], 900, 100, 1000, Fast),
    append(Fast, [end(100000)], Ended),
    with_directory(Directory,
                   ( maplist(write_log_in(Directory), [cut_off, whole], [Slow, Ended]),
                     run_tickprof([merge, '-o', both, cut_off, whole], Directory, _),
                     run_tickprof([merge, '-o', both, both, cut_off], Directory, Result),
                     directory_file_path(Directory, both, Merged),
                     row_figures(Merged, [], Figures),
                     tool_lines([stat, '--format=%a', both], Directory, Mode)
                   )),
    must_equal(Result.status, exit(0)).

test(clocks_do_not_mix, forall(member(Arguments, [[merge, '-o', both, a, b], [diff, a, b]]))) :-
    run_events([clock(cpu)], 100, 1, 1000, Cpu),
    run_events([clock(wall)], 100, 1, 1000, Wall),
    with_directory(Directory,
                   ( maplist(write_log_in(Directory), [a, b], [Cpu, Wall]),
                     run_tickprof(Arguments, Directory, Result)
                   )),
    must_equal(Result.status-Result.files, exit(1)-[a, b]),
    assertion(( contains(Result.err, "measures cpu time"), contains(Result.err, "wall time") )).

:- end_tests(merge).
