:- module(test_recording, []).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(filesex), [chmod/2, directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/foreign', ['$tickprof_state'/1]).
:- use_module(support/child).
:- use_module(support/invariants).
:- use_module(support/sampling).
:- use_module(support/work).

:- meta_predicate
    in_directory(-, 0),
    outcome(0, -),
    raises(0, +).

:- dynamic listening/0, warned/1.
:- multifile user:message_hook/3.

user:message_hook(tickprof(Warning), warning, [_|_]) :-
    listening,
    assertz(warned(Warning)).

% Outcome is true, false, or false(Warning).
outcome(Goal, Outcome) :-
    setup_call_cleanup(assertz(listening),
                       with_output_to(string(_), ( Goal -> Truth = true ; Truth = false )),
                       retractall(listening)),
    findall(Warning, retract(warned(Warning)), Warnings),
    Outcome =.. [Truth|Warnings].

raises(Goal, Expected) :-
    catch(( Goal, Formal = none ), error(Formal, _), true),
    assertion(subsumes_term(Expected, Formal)).

% Runs Goal with logs going to a new directory, and leaves no run and no log behind.
in_directory(Directory, Goal) :-
    with_directory(Directory,
                   setup_call_cleanup(set_prolog_flag(profile_dir, Directory),
                                      once(Goal),
                                      ( outcome(profend, _),
                                        profclean,
                                        set_prolog_flag(profile_dir, '')
                                      ))).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

log_name(Name) :-
    prof_log(File),
    file_base_name(File, Name).

history(opened,       [profinit]).
history(sampling,     [profinit, profon]).
history(paused,       [profinit, profon, profoff]).
history(ended,        [profinit, profon, profend]).
history(ended_unused, [profinit, profend]).

%   transition(From, Goal, Outcome, State)

transition(opened,       profinit,    false(already_open),         paused).
transition(opened,       profon,      true,                        sampling).
transition(opened,       profon(500), true,                        sampling).
transition(opened,       profoff,     false(never_started),        paused).
transition(opened,       profalt,     true,                        sampling).
transition(opened,       profend,     true,                        closed).
transition(opened,       showprofres, true,                        closed).
transition(opened,       profclean,   true,                        paused).
transition(sampling,     profinit,    false(already_open),         sampling).
transition(sampling,     profon,      true,                        sampling).
transition(sampling,     profon(500), true,                        sampling).
transition(sampling,     profoff,     true,                        paused).
transition(sampling,     profalt,     true,                        paused).
transition(sampling,     profend,     true,                        closed).
transition(sampling,     showprofres, true,                        closed).
transition(sampling,     profclean,   true,                        sampling).
transition(sampling,     '$offline_showprofres', true,             closed).
transition(paused,       profinit,    false(already_open),         paused).
transition(paused,       profon,      true,                        sampling).
transition(paused,       profoff,     true,                        paused).
transition(paused,       profalt,     true,                        sampling).
transition(paused,       profend,     true,                        closed).
transition(paused,       showprofres(3), true,                     closed).
transition(ended,        profinit,    true,                        paused).
transition(ended,        profon,      false(no_open_run(profon)),  closed).
transition(ended,        profon(500), false(no_open_run(profon)),  closed).
transition(ended,        profoff,     true,                        closed).
transition(ended,        profalt,     false(no_open_run(profalt)), closed).
transition(ended,        profend,     false(no_open_run(profend)), closed).
transition(ended,        showprofres([by(clause)]), true,          closed).
transition(ended_unused, profoff,     false(never_started),        closed).

:- begin_tests(transitions).

test(each_goal_in_each_state, [forall(transition(From, Goal, Outcome, State)),
                               Found == Outcome-State]) :-
    history(From, Steps),
    in_directory(_, ( maplist(call, Steps), outcome(Goal, Got), '$tickprof_state'(Now) )),
    Found = Got-Now.

test(before_any_run_each_goal_fails_and_names_the_remedy,
     forall(member(Goal, [profon, profoff, profalt, profend, showprofres]))) :-
    run_child(\+ Goal, [], Result),
    assertion(Result.status == exit(0)),
    assertion(contains(Result.err, "profinit")).

test(profison_is_true_only_while_sampling) :-
    in_directory(_, ( profinit, \+ '$profison', profon, '$profison', profoff, \+ '$profison' )).

test(nothing_is_sampled_during_a_pause, Rows == []) :-
    sampled(( profoff, spin(500000), profon, numlist(1, 300000, _) ), 50, [], Profile),
    prof_rows(Profile, [], All),
    findall(Row, ( member(Row, All), _{predicate:_:spin/1} :< Row ), Rows).

test(a_second_run_starts_from_zero, Ticks == 0) :-
    sampled(spin(500000), 50, [], _),
    in_directory(_, ( profinit, profend, prof_summary(latest, Summary) )),
    Ticks = Summary.ticks.

test(a_paused_run_shows_all_its_samples) :-
    in_directory(_, ( profinit([sample_rate(2000)]), profon, spin(3000000), profoff,
                      prof_summary(latest, Paused), profend, prof_summary(latest, Closed)
                    )),
    assertion(Paused.ticks == Closed.ticks).

% One tick would be due at the old rate, and 50 at the slowest kernel's.
test(a_period_given_to_profon_replaces_the_rate) :-
    in_directory(_, ( profinit([sample_rate(1)]), profon(500), for_cpu_seconds(0.5, spin(10000)),
                      profend, prof_summary(latest, Summary)
                    )),
    between_bounds(15, inf, Summary.ticks).

test(a_process_that_inherits_a_blocked_sigprof_is_sampled) :-
    run_child("repeat, profinit, profon, run(1000000), profend, \c
               prof_rows(latest, [], [Row|_]), profclean, get_dict(predicate, Row, user:_)",
              [load([workload(mutual_tail)]), signals(['--block-signal=PROF'])], Result),
    assertion(Result.status == exit(0)).

:- end_tests(transitions).

:- begin_tests(log_files).

test(the_option_beats_the_flag_which_beats_the_variable,
     forall(member(Options-Flag-Variable-Expected,
                   [ [dir(option)]-flag-variable-option, []-flag-variable-flag,
                     []-''-variable-variable, []-''-''-'.'
                   ]))) :-
    Goal = ( maplist(make_directory, [option, flag, variable]),
             set_prolog_flag(profile_dir, Flag),
             profinit(Options),
             prof_log(Log),
             exists_file(Log),
             file_directory_name(Log, Directory),
             same_file(Directory, Expected)
           ),
    run_child(Goal, [env(['TICKPROF_DIR'=Variable])], Result),
    assertion(Result.status == exit(0)).

test(the_flag_may_be_set_before_the_library_is_loaded) :-
    run_child("make_directory(d), create_prolog_flag(profile_dir, d, []), \c
               use_module(library(tickprof)), profinit, prof_log(F), write(F)",
              [library(false)], Result),
    assertion(contains(Result.out, "/d/PROFILING_")).

test(taken_names_get_suffixes, Names == [First, Second, Third]) :-
    current_prolog_flag(pid, Process),
    atom_concat('PROFILING_', Process, First),
    maplist(atom_concat(First), ['.1', '.2'], [Second, Third]),
    in_directory(_, findall(Name, ( between(1, 3, _), profinit, log_name(Name), profend ), Names)).

test(an_absolute_file_ignores_the_directory, Log == File) :-
    in_directory(Directory, ( directory_file_path(Directory, 'a b', File),
                              profinit([dir(missing), file(File)]),
                              prof_log(Log)
                            )).

test(profclean_deletes_only_closed_logs_of_this_process, Names == [open, taken]) :-
    in_directory(Directory, ( directory_file_path(Directory, taken, Taken),
                              open(Taken, write, Stream), close(Stream),
                              profinit([file(taken)]), profend,
                              profinit([file(open)]),
                              profclean,
                              directory_names(Directory, Names)
                            )).

test(after_profclean_there_is_nothing_to_show, Outcome == false(no_log)) :-
    in_directory(_, ( profinit, profend, profclean, outcome(showprofres, Outcome) )).

test(a_temporary_log_lasts_through_the_next_run, Names == [last, next]) :-
    in_directory(Directory, ( outcome(tickprof(true), true),
                              outcome(showprofres, true),
                              prof_log(Temporary),
                              profinit([file(next)]),
                              profend,
                              exists_file(Temporary),
                              profinit([file(last)]),
                              directory_names(Directory, Names)
                            )).

test(a_temporary_log_goes_at_halt) :-
    run_child(( tickprof(true), prof_log(Log), exists_file(Log), write(user_error, Log) ), [], R),
    assertion(R.status == exit(0)),
    assertion(R.files == []),
    assertion(\+ exists_file(R.err)).

test(a_named_log_is_kept, forall(member(Option, [dir('.'), file(log)]))) :-
    run_child(tickprof(true, [Option]), [], Result),
    assertion(Result.files = [_]).

test(halting_completes_an_open_log, Complete == true) :-
    with_directory(Directory,
                   ( run_child(( profinit([file(log)]), profon ), [cwd(Directory)], _),
                     directory_file_path(Directory, log, Log),
                     prof_summary(Log, Summary)
                   )),
    Complete = Summary.complete.

:- end_tests(log_files).

%   ending(Goal, ExitCode, Notice)

ending("tickprof(X = 1), X == 1", 0, "").
ending("\\+ tickprof(fail)", 0, "% tickprof: the goal failed.\n").
ending("catch(tickprof(throw(a)), B, true), B == a", 0,
       "% tickprof: the goal threw an exception.\n").
ending("findall(X, tickprof(member(X, [1, 2])), [1])", 0,
       "% tickprof: the goal left a choice point, which was cut.\n").
ending("tickprof(halt(3))", 3, "% tickprof: the goal halted the program.\n").
ending("tickprof(profend)", 0, "").
ending("tickprof((open_null_stream(S), set_output(S)))", 0, "").

:- begin_tests(one_goal).

test(one_report_however_the_goal_ends, forall(ending(Goal, Code, Notice))) :-
    run_child(Goal, [env(['TICKPROF_DIR'='.'])], Result),
    assertion(Result.status-Result.err-Result.files == exit(Code)-Notice-[]),
    Output = Result.out,
    findall(At, sub_string(Output, At, _, _, "accounted for"), Reports),
    assertion(Reports = [_]).

test(recording_and_report_options_mix) :-
    in_directory(_, with_output_to(string(Report), tickprof(true, [time(wall), thread(main)]))),
    assertion(contains(Report, "wall time")),
    assertion(contains(Report, "Only thread main")).

test(an_open_run_is_left_alone) :-
    in_directory(_, ( profinit, profon,
                      raises(tickprof(true), permission_error(start, profile_run, _)),
                      '$profison'
                    )).

test(a_report_that_cannot_be_made_does_not_hide_the_goals_exception) :-
    run_child("catch(tickprof((profend, profclean, throw(a))), B, true), B == a", [], Result),
    assertion(Result.status == exit(0)),
    assertion(contains(Result.err, "PROFILING_")).

:- end_tests(one_goal).

wrong(profinit(_),                     instantiation_error).
wrong(profinit(cpu),                   type_error(list, cpu)).
wrong(profinit([_]),                   instantiation_error).
wrong(profinit([colour(red)]),         domain_error(_, colour(red))).
wrong(profinit([top(3)]),              domain_error(_, top(3))).
wrong(profinit([time(lunar)]),         domain_error(_, lunar)).
wrong(profinit([time(_)]),             instantiation_error).
wrong(profinit([sample_rate(0)]),      domain_error(_, 0)).
wrong(profinit([sample_rate=10001]),   domain_error(_, 10001)).
wrong(profinit([sample_rate(fast)]),   type_error(integer, fast)).
wrong(profinit([dir(f(x))]),           type_error(_, f(x))).
wrong(profinit([file('')]),            domain_error(_, '')).
wrong(profinit([file('logs/')]),       domain_error(_, 'logs/')).
wrong(profinit([file('.')]),           domain_error(_, '.')).
wrong(profinit([file('a\0\b')]),       domain_error(_, 'a\0\b')).
wrong(profinit([threads([])]),         domain_error(_, [])).
wrong(profinit([threads([nobody])]),   existence_error(thread, nobody)).
wrong(profinit([max_size(1)]),         domain_error(_, 1)).
wrong(profon(_),                       instantiation_error).
wrong(profon(99),                      domain_error(_, 99)).
wrong(profon(often),                   type_error(integer, often)).
wrong(showprofres(-1),                 type_error(_, -1)).
wrong(showprofres(all),                type_error(_, all)).
wrong(showprofres([by(colour)]),       domain_error(_, colour)).
wrong(showprofres([thread(1.5)]),      type_error(_, 1.5)).
wrong(tickprof(_),                     instantiation_error).
wrong(tickprof(7),                     type_error(callable, 7)).
wrong(tickprof(true, [sort(name)]),    domain_error(_, name)).

:- begin_tests(bad_input).

test(a_wrong_argument_is_named_and_opens_nothing, [forall(wrong(Goal, Error)), Names == []]) :-
    in_directory(Directory, ( raises(Goal, Error),
                              '$tickprof_state'(closed),
                              directory_names(Directory, Names)
                            )).

test(a_missing_directory_is_named_and_leaves_no_run) :-
    in_directory(Directory, ( directory_file_path(Directory, missing, Missing),
                              raises(profinit([dir(Missing)]), existence_error(_, Missing)),
                              raises(tickprof(true, [dir(Missing)]), existence_error(_, Missing)),
                              profinit
                            )).

% Permissions do not bind root, so a child that is root becomes an ordinary user first.
test(an_unwritable_directory_is_named_and_leaves_no_run) :-
    with_directory(Directory,
                   ( chmod(Directory, 0o555),
                     run_child(( use_module(library(uid)),
                                 ( geteuid(0) -> seteuid(65534) ; true ),
                                 catch(profinit([dir(Directory)]), error(Error, _), true),
                                 Error == permission_error(write, directory, Directory),
                                 tickprof_foreign:'$tickprof_state'(closed)
                               ), [], Result)
                   )),
    assertion(Result.status-Result.err == exit(0)-"").

test(a_file_that_is_no_log_is_refused_by_name) :-
    module_property(test_recording, file(File)),
    raises(prof_load(File, _), tickprof_log(File, not_a_log)).

test(any_atom_can_name_a_predicate, forall(member(Locale, ['C.UTF-8', 'C']))) :-
    Goal = "forall(member(Name, [[], '[]', 'a b', '\\n', '\\x65e5\\']), \c
                   ( Head =.. [Name, N], Next =.. [Name, M], \c
                     assertz((Head :- N > 0 -> M is N - 1, Next ; true)), \c
                     assertz((main :- N = 300000, Head)), assertz(odd(Name)) )), \c
            repeat, profclean, profinit([file(log), sample_rate(2000)]), profon, \c
            forall(main, true), profend, prof_rows(latest, [], Rows), \c
            forall(odd(Name), (member(R, Rows), get_dict(predicate, R, _:Name/1))), \c
            !, showprofres",
    with_directory(Directory,
                   ( run_child(Goal, [cwd(Directory), env(['LC_ALL'=Locale, 'LANG'=Locale])], R),
                     directory_file_path(Directory, log, Log),
                     prof_load(Log, Profile)
                   )),
    assertion(R.status-R.err == exit(0)-""),
    must_be_consistent(Profile),
    forall(member(Name, [[], '[]', 'a b', '\n', '日']),
           ( share(Profile, [], _{predicate:user:Name/1}, total, Share),
             assertion(Share > 0)
           )),
    forall(member(Text, [" []/1", " '[]'/1", " 'a b'/1", " '\\n'/1"]),
           assertion(contains(R.out, Text))).

:- end_tests(bad_input).
