:- module(test_isolation, []).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(filesex), [copy_file/2, directory_file_path/3, link_file/3]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(plunit)).
:- use_module(library(random), [maybe/1]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> What a program sets does not reach tickprof, and a failed report names its log
*/

habit(":- op(500, xfx, =>).").
habit(":- op(400, fx, -).").
habit("term_expansion((If => Then), user:rule(If, Then)).").
habit("term_expansion(Term, _) :- prolog_load_context(source, File), \c
       sub_atom(File, _, _, _, 'prolog/tickprof/'), file_base_name(File, Base), \c
       \\+ memberchk(Base, ['build.pl', 'loading.pl', 'isolation.pl', 'packages.pl', \c
                            'private.pl']), \c
       assertz(user:rule(seen, Term)), fail.").
habit("system:term_expansion((paragraph(_, _, _) --> _), user:rule(grammar, stolen)).").
habit("system:term_expansion((protobuf_message(_, _) :- _), user:rule(library, stolen)).").
habit("goal_expansion(memberchk(_, _), fail).").
% When autoloading is turned off, stock 9.2.9 loads library(assoc) for the program.
habit("system:goal_expansion(keysort(_, _), fail) :- \\+ prolog_load_context(module, assoc).").
% Without library(debug), stock 9.2.9 fails to turn autoloading off after this.
habit(":- use_module(library(debug), []), use_module(library(apply_macros)).").
habit(":- op(200, xfy, [as, table, dynamic, :=, -->]).").
habit(":- style_check(+var_branches).").
habit("append(_, _, mine). member(mine, _). foldl(_, _, _, mine). sum_list(_, mine).").
habit(":- working_directory(_, '/usr').").
habit(":- open_null_stream(Null), set_output(Null).").
habit(":- assertz(message_hook(unknown_in_module_user, _, _)), set_prolog_flag(unknown, fail).").
habit(Line) :-
    member(Flag=Value,
           [ autoload=false, iso=true, double_quotes=codes, back_quotes=symbol_char, var_prefix=true,
             character_escapes=false, allow_variable_name_as_functor=true,
             occurs_check=error, prefer_rationals=true, optimise=true,
             float_rounding=to_zero, fileerrors=false, rational_syntax=natural
           ]),
    format(string(Line), ":- set_prolog_flag(~q, ~q).", [Flag, Value]).

% The clauses come first, since the flags change how they would be read.
seeded_habits(Seed, Habits) :-
    set_random(seed(Seed)),
    findall(Habit, ( habit(Habit), ( Seed == 0 -> true ; maybe(0.4) ) ), Habits).

% Reads a log in every way, and says what the program's own predicates hold.
reader("\c
    :- module(reader, [read_all/2]).
    :- set_module(base(system)).
    read_all(Log, Directory) :-
        atom_concat(Directory, '/text', Text),
        open(Text, write, Out), set_output(Out),
        forall(option(Option), tickprof:prof_report(Log, [Option])),
        tickprof:prof_slice(Log, Rows), tickprof:prof_print_clauses(Rows, []),
        forall(format(Format), tickprof:prof_export(Log, Format, stream(Out))),
        findall(A-B, user:rule(A, B), Rules), writeq(rules(Rules)),
        close(Out),
        atom_concat(Directory, '/pprof', Binary), tickprof:prof_export(Log, pprof, Binary).
    option(view(flat)). option(view(tree)). option(view(graph)). option(view(source)).
    option(view(choices)). option(view(coverage)). option(by(clause)). option(by(line)).
    option(by(instruction)). option(by(thread)). option(by(depth)).
    format(html). format(speedscope). format(folded). format(callgrind). format(lcov).
").

all_outputs(Log, Order, Habits, Text, Binary) :-
    reader(Reader),
    with_directory(Directory,
                   ( maplist(directory_file_path(Directory), ['reader.pl', 'habits.pl', text, pprof],
                             [ReaderFile, HabitsFile, TextFile, BinaryFile]),
                     write_lines(ReaderFile, [Reader], []),
                     write_lines(HabitsFile, [":- dynamic rule/2.",
                                              ":- discontiguous term_expansion/2."|Habits], []),
                     once(loads(Order, consult(HabitsFile), Loads)),
                     run_child(( use_module(ReaderFile), Loads, read_all(Log, Directory) ),
                               [library(false), flags(['-q'])], Result),
                     must_equal(Result.status-Result.err, exit(0)-""),
                     read_file_to_string(TextFile, Text, [encoding(octet)]),
                     read_file_to_string(BinaryFile, Binary, [encoding(octet)])
                   )).

loads(library_first, Program, ( use_module(library(tickprof)), Program )).
loads(program_first, Program, ( Program, use_module(library(tickprof)) )).
loads(uncompiled(Order), Program, ( create_prolog_flag(tickprof_use_build, false, []), Loads )) :-
    loads(Order, Program, Loads).

spinner(["spin(0) :- !.", "spin(N) :- M is N-1, spin(M).",
         "busy :- statistics(cputime, A), repeat, spin(10000), statistics(cputime, B), \c
          B > A + 0.3, !."]).

:- meta_predicate with_program(+, -, 0).

with_program(Lines, Directory, Goal) :-
    spinner(Spinner),
    append(Spinner, Lines, All),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'main.pl', File),
                     write_lines(File, All, []),
                     Goal
                   )).

run_limited(Lines, Flags, Result) :-
    command_line([run, '-g', main, '--file=log', 'main.pl'|Flags], command(Words)),
    with_program(Lines, Directory,
                 run_child(command([sh, '-c', 'ulimit -n 64; exec "$@"', sh|Words]),
                           [cwd(Directory)], Result)).

eater("eat(L) :- ( catch(open('/dev/null', read, S), _, fail) -> L = [S|T], eat(T) ; L = [] ).").

must_not_matter(Log, Seed, Order, PlainText, PlainBinary) :-
    seeded_habits(Seed, Habits),
    all_outputs(Log, Order, Habits, Text, Binary),
    maplist(text_lines, [Text, PlainText], [Lines, PlainLines]),
    maplist(must_equal, Lines, PlainLines),
    assertion(Binary == PlainBinary).

:- begin_tests(habits).

test(every_view_and_export_stays_the_same) :-
    with_program(["main :- busy, numlist(1, 300000, L), reverse(L, _), msort(L, _)."], Directory,
                 ( run_tickprof([run, '-g', main, '--count=on', '--file=log', 'main.pl'], Directory, _),
                   directory_file_path(Directory, log, Log),
                   all_outputs(Log, library_first, [], Text, Binary),
                   assertion(contains(Text, "rules([])")),
                   forall(( between(0, 4, Seed),
                            member(Order, [library_first, program_first]),
                            ( How = Order ; Seed == 0, How = uncompiled(Order) )
                          ),
                          must_not_matter(Log, Seed, How, Text, Binary))
                 )).

:- end_tests(habits).

:- begin_tests(command).

test(a_program_with_every_habit_gets_its_report) :-
    seeded_habits(0, Habits),
    append([["main :- busy.", ":- dynamic rule/2.", ":- discontiguous term_expansion/2."], Habits,
            [":- open_null_stream(_n), set_stream(_n, alias(user_error))."]], Lines),
    run_limited(Lines, ['--view=source'], Result),
    must_equal(Result.status, exit(0)),
    assertion(contains(Result.err, "spin(N) :- M is N-1")).

test(a_source_that_could_not_be_opened_in_the_run_is_shown) :-
    eater(Eater),
    run_limited([ ":- use_module(library(apply)).",     % autoloading needs a descriptor
                  Eater, "main :- eat(L), busy, sleep(0.3), maplist(close, L)."
                ],
                ['--view=source'], Result),
    must_equal(Result.status, exit(0)),
    assertion(\+ contains(Result.err, "changed")),
    assertion(contains(Result.err, "spin(N) :- M is N-1")).

test(a_report_that_fails_is_not_taken_for_a_signal) :-
    run_limited([ ":- use_module(library(assoc)), use_module(library(prolog_wrap)).",
                  "main :- busy, wrap_predicate(assoc:list_to_assoc(_, _), broken, _, fail)."
                ],
                ['--view=source'], Result),
    must_equal(Result.status, exit(1)),
    assertion(\+ contains(Result.err, "signal")),
    assertion(contains(Result.err, "no report could be made")).

test(a_failed_report_is_one_line_and_a_status,
     forall(member(Ending-Status, [true-1, 'halt(7)'-7]))) :-
    eater(Eater),
    format(string(Main), "main :- busy, eat(L), nb_setval(streams, L), ~w.", [Ending]),
    run_limited([Eater, Main], [], Result),
    must_equal(Result.status, exit(Status)),
    text_lines(Result.err, [Line]),
    assertion(contains(Line, "/log")),
    assertion(contains(Line, "open files")),
    assertion(memberchk(log, Result.files)).

test(a_terminated_program_names_its_log) :-
    command_line([run, '-g', main, '--file=log', 'main.pl'], Command),
    with_program(["main :- writeln(ready), flush_output, spin(-1)."], Directory,
                 with_child(Command, [cwd(Directory)], Child,
                            ( await_output(Child, "ready"),
                              signal_child(Child, term),
                              finish_child(Child, Result)
                            ))),
    must_equal(Result.status, killed(15)),
    assertion(contains(Result.err, "tickprof report, from /")).

test(a_taken_name_is_said_plainly) :-
    with_program(["main."], Directory,
                 findall(Err,
                         ( member(Flags, [[], [], ['--overwrite']]),
                           run_tickprof([run, '-g', main, '--file=after', 'main.pl'|Flags],
                                        Directory, Result),
                           get_dict(err, Result, Err)
                         ),
                         [First, Second, Third])),
    assertion(contains(Second, "--overwrite")),
    assertion(\+ ( member(Other, [First, Third]), contains(Other, "--overwrite") )).

last_call_program([ "say :- current_prolog_flag(last_call_optimisation, X), writeln(X).",
                    ":- say.", "main :- say, sum_list([], _), print_message(silent, x), say."
                  ]).

test(last_calls_stay_off_across_loading, Out == "false\nfalse\nfalse\n") :-
    last_call_program(Lines),
    run_limited(Lines, ['--last-call=false'], Result),
    Out = Result.out.

test(last_calls_stay_off_from_the_variable, Out == "false\nfalse\nfalse\n") :-
    last_call_program(Lines),
    with_program(Lines, Directory,
                 run_child("consult(main), main",
                           [cwd(Directory), env(['TICKPROF'='[last_call(false)]'])], Result)),
    Out = Result.out.

:- end_tests(command).

:- begin_tests(library).

test(a_report_works_once_descriptors_are_free_again) :-
    eater(Eater),
    getenv('SWIPL', Prolog),
    getenv('TICKPROF_FOREIGN', Binaries),
    checkout_path(prolog, Library),
    format(atom(Script), 'ulimit -n 64; exec "$0" -p foreign="$1" -p library="$2" -g main -t halt \c
                          main.pl', []),
    with_program([ ":- use_module(library(tickprof)).", Eater,
                   "main :- profinit, profon, busy, profend, eat([A,B|L]), close(A), close(B), \c
                    catch(showprofres, error(_, context(_, Why)), writeln(Why)), \c
                    maplist(close, L), showprofres."
                 ], Directory,
                 run_child(command([sh, '-c', Script, Prolog, Binaries, Library]), [cwd(Directory)],
                           Result)),
    must_equal(Result.status-Result.err, exit(0)-""),
    text_lines(Result.out, [First, Second|_]),
    assertion(contains(First, "PROFILING_")),
    assertion(contains(Second, "accounted for")).

% The hook stands in for a Prolog that lacks the package.
test(a_missing_package_is_named,
     forall(member(Format-Library-Package, [pprof-zlib-zlib, pprof-protobufs-protobufs]))) :-
    checkout_path('test/golden/version_1.log', Log),
    run_child(( assertz(( user:prolog_load_file(_:library(Library), _) :-
                              throw(error(existence_error(source_sink, library(Library)), _))
                        )),
                prof_report(Log, []),
                prof_export(Log, Format, '/dev/null')
              ), [], Result),
    format(string(Words), "package ~w, which is not installed", [Package]),
    assertion(contains(Result.out, "accounted for")),
    assertion(contains(Result.err, Words)).

test(a_saved_state_holds_only_the_packages_that_it_uses,
     forall(member(Body-Expected, ["showprofres"-"[]", "prof_export(latest, pprof, f)"-"[zlib]"]))) :-
    format(string(Use), "use :- ~s.", [Body]),
    with_program([ ":- use_module(library(tickprof)).", Use,
                   "main :- findall(M, ( member(M, [zlib, plunit]), \c
                                         module_property(M, file(_)) ), Loaded), print(Loaded)."
                 ], Directory,
                 ( run_child("consult(main), qsave_program(state, [goal(main), toplevel(halt)])",
                             [cwd(Directory), library(false)], _),
                   run_child(command(['./state']), [cwd(Directory)], Result)
                 )),
    must_equal(Result.out, Expected).

:- end_tests(library).
