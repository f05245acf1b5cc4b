:- module(test_toplevel, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(support/child).
:- use_module(support/terminal).

:- meta_predicate at_toplevel(-, 0).

at_toplevel(Terminal, Body) :-
    with_toplevel([load([workload(mutual_tail)])], Terminal, Body).

main_query(Goal, Query) :-
    format(string(Query), "profinit, profon, ~s, profoff, showprofres.", [Goal]).

main_reply(Terminal, Goal, Reply) :-
    main_query(Goal, Query),
    query(Terminal, Query, Reply).

must_show(Reply, Part) :-
    assertion(contains(Reply, Part)).

must_not_show(Reply, Part) :-
    assertion(\+ contains(Reply, Part)).

must_show_report(Reply) :-
    must_show(Reply, "accounted for").

abandonment_notices(Reply, Count) :-
    aggregate_all(count, sub_string(Reply, _, _, _, "showprofres prints what was gathered"), Count).

must_be_abandoned(Terminal, Reply) :-
    assertion(abandonment_notices(Reply, 1)),
    must_reply(Terminal, "'$profison'.", "false").

must_reply(Terminal, Query, Part) :-
    query(Terminal, Query, Reply),
    must_show(Reply, Part),
    assertion(abandonment_notices(Reply, 0)).

interrupt(Terminal, Query, Key, Reply) :-
    query(Terminal, Query, "spinning", _),
    press(Terminal, "\x03\", "for help", _),
    press(Terminal, Key, "?- ", Reply).

endless("writeln(spinning), run(-1)").

% Leaves a run whose report has a row with a location.
located_run("repeat, profinit, profon, run(1000000), profend, prof_rows(latest, [], _Rows), \c
             member(_Row, _Rows), get_dict(predicate, _Row, user:ping/1), !").

:- begin_tests(toplevel).

test(the_main_query_prints_a_report) :-
    at_toplevel(T, main_reply(T, "run(1000)", Reply)),
    must_show_report(Reply),
    must_not_show(Reply, "Warning").

test(a_goal_that_gives_up_pauses_sampling_and_leaves_its_report,
     forall(member(Goal, ["fail", "throw(ball)", "abort"]))) :-
    at_toplevel(T, ( main_reply(T, Goal, Reply),
                     must_be_abandoned(T, Reply),
                     must_reply(T, "showprofres.", "accounted for")
                   )).

test(an_error_pauses_sampling) :-
    at_toplevel(T, ( main_reply(T, "atom_length(_, _)", Reply),
                     must_show(Reply, "not sufficiently instantiated"),
                     must_be_abandoned(T, Reply)
                   )).

test(leaving_the_debugger_that_an_error_started_pauses_sampling,
     forall(member(Key, ["a", "n"]))) :-
    main_query("p", Query),
    at_toplevel(T, ( query(T, "assertz((p :- undefined_here, p)).", _),
                     query(T, Query, " ? ", First),
                     press(T, Key, "?- ", Second),
                     string_concat(First, Second, Reply),
                     must_be_abandoned(T, Reply)
                   )).

test(ctrl_c_and_abort_pause_sampling) :-
    endless(Goal),
    main_query(Goal, Query),
    at_toplevel(T, ( interrupt(T, Query, "a", Reply),
                     must_be_abandoned(T, Reply),
                     must_reply(T, "showprofres.", "accounted for")
                   )).

test(a_failure_in_a_break_does_not_abandon_the_interrupted_query) :-
    endless(Goal),
    main_query(Goal, Query),
    at_toplevel(T, ( interrupt(T, Query, "b", _),
                     must_reply(T, "fail.", "false"),
                     must_reply(T, "'$profison'.", "true")
                   )).

test(the_query_typed_again_keeps_the_old_log_and_starts_from_zero) :-
    at_toplevel(T, ( query(T, "profinit, profon(200), run(3000000), fail.", _),
                     main_reply(T, "true", Reply),
                     directory_names(T.directory, [Old, New]),
                     format(string(Summary), "prof_summary(~q, _S), print(_S).", [Old]),
                     must_reply(T, Summary, "complete:true")
                   )),
    assertion(atom_concat(Old, '.1', New)),
    must_show(Reply, New),
    must_not_show(Reply, "ping/1"),
    must_not_show(Reply, "Warning").

test(profon_takes_up_an_abandoned_run) :-
    at_toplevel(T, ( main_reply(T, "fail", _),
                     must_reply(T, "profon.", "true"),
                     must_reply(T, "profinit.", "already open"),
                     must_reply(T, "'$profison'.", "true")
                   )).

test(a_semicolon_gives_the_next_answer) :-
    main_query("member(X, [1, 2]), Y is X * 111111", Query),
    at_toplevel(T, ( query(T, Query, "Y = 111111", First),
                     press(T, ";", "?- ", Second)
                   )),
    must_show_report(First),
    must_show(Second, "Y = 222222"),
    must_not_show(Second, "Warning").

test(running_out_of_answers_abandons_nothing) :-
    at_toplevel(T, ( query(T, "profinit, profon, (X = first ; fail).", "X = first", _),
                     press(T, ";", "?- ", Reply),
                     must_reply(T, "'$profison'.", "true")
                   )),
    must_show(Reply, "false"),
    assertion(abandonment_notices(Reply, 0)).

test(the_five_goals_work_as_five_queries) :-
    at_toplevel(T, ( forall(member(Query, ["profinit.", "profon.", "run(1000).", "profoff."]),
                            must_reply(T, Query, "true")),
                     must_reply(T, "showprofres.", "accounted for")
                   )).

test(a_later_query_that_gives_up_does_not_abandon_the_run) :-
    at_toplevel(T, ( must_reply(T, "profinit.", "true"),
                     must_reply(T, "profon.", "true"),
                     must_reply(T, "fail.", "false"),
                     must_reply(T, "throw(ball).", "ball"),
                     must_reply(T, "'$profison'.", "true"),
                     must_reply(T, "profinit.", "already open"),
                     must_reply(T, "profoff.", "true")
                   )).

test(a_query_that_ends_its_run_before_failing_abandons_nothing) :-
    at_toplevel(T, must_reply(T, "profinit, profon, profend, fail.", "false")).

test(a_hook_that_takes_every_answer_does_not_hide_a_failure) :-
    at_toplevel(T, ( query(T, "asserta(user:message_hook(query(_), _, _)).", _),
                     main_reply(T, "fail", Reply),
                     assertion(abandonment_notices(Reply, 1))
                   )).

test(an_error_that_is_caught_and_printed_abandons_nothing) :-
    at_toplevel(T, ( must_reply(T, "profinit, profon, \c
                                    catch(atom_length(_, _), _E, print_message(error, _E)).",
                                "instantiated"),
                     must_reply(T, "'$profison'.", "true")
                   )).

test(halting_abandons_nothing) :-
    at_toplevel(T, ( send_to_child(T, "profinit, profon, halt(3).\n"), finish_child(T, Result) )),
    assertion(Result.status == exit(3)),
    assertion(abandonment_notices(Result.out, 0)).

test(tickprof_says_how_its_goal_ended) :-
    at_toplevel(T, ( must_reply(T, "tickprof(fail).", "the goal failed"),
                     must_reply(T, "tickprof(throw(ball)).", "the goal threw"),
                     must_reply(T, "tickprof(member(_, [1, 2])).", "left a choice point")
                   )).

test(tickprof_reports_after_ctrl_c) :-
    endless(Goal),
    format(string(Query), "tickprof((~s)).", [Goal]),
    at_toplevel(T, ( interrupt(T, Query, "a", Reply),
                     must_reply(T, "profinit.", "true")
                   )),
    must_show_report(Reply).

test(debug_mode_is_named_by_profon_and_by_the_heading) :-
    at_toplevel(T, ( query(T, "debug.", _),
                     query(T, "profinit.", _),
                     must_reply(T, "profon.", "nodebug"),
                     must_reply(T, "showprofres.", "Debug mode was on")
                   )).

test(debug_mode_is_no_choice_point) :-
    at_toplevel(T, ( query(T, "debug.", _), query(T, "tickprof(run(10)).", Reply) )),
    must_show_report(Reply),
    must_not_show(Reply, "choice point").

test(a_terminal_gets_colour_and_links) :-
    located_run(Run),
    format(string(Query), "\\+ \\+ (~s), showprofres.", [Run]),
    at_toplevel(T, query(T, Query, Reply)),
    must_show(Reply, "\e[36mmutual_tail.pl:"),
    must_show(Reply, "\e]8;;file://").

test(a_pipe_gets_no_escapes) :-
    located_run(Run),
    format(string(Goal), "~s, open(pipe(cat), write, S), set_output(S), showprofres, close(S)",
           [Run]),
    run_child(Goal, [load([workload(mutual_tail)]), terminal(true), env(['TERM'=xterm])], Result),
    must_show(Result.out, "mutual_tail.pl:"),
    must_not_show(Result.out, "\e").

:- end_tests(toplevel).
