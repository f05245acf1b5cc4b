:- module(test_labels, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(http/http_dispatch), [http_dispatch/1, http_handler/3]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(http/thread_httpd), [http_server/2, http_stop_server/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module('../../prolog/tickprof').
:- use_module(support/busy).
:- use_module(support/child).
:- use_module(support/sampling).

/** <module> prof_label/2 and routes(true), in real runs

The work that must have a label runs in inside/0, and the work that must not in outside/0.
*/

inside :- spin(0.01), kept.
outside :- spin(0.01), kept.
asleep :- sleep(0.05), kept.
kept.

deep(0, Goal) :- !, call(Goal).
deep(Depth, Goal) :- Rest is Depth - 1, deep(Rest, Goal), kept.

with_engine(Engine, Goal, Then) :-
    setup_call_cleanup(engine_create(x, Goal, Engine), Then, engine_destroy(Engine)).

:- table reach/1.
reach(0).
reach(Next) :- prof_label(k=w, ( reach(Last), Last < 3, Next is Last + 1 )).

scenario(exit, ( prof_label(k=v, inside), outside )).
scenario(failure, ( \+ prof_label(k=v, ( inside, fail )), outside )).
scenario(exception, ( catch(prof_label(k=v, ( inside, throw(ball) )), ball, outside), outside )).
scenario(redo, forall(prof_label(k=v, ( between(1, 3, _), inside )), outside)).
scenario(cut, ( once(prof_label(k=v, prof_label(k=w, repeat))), outside,
                prof_label(k=v, ( once(prof_label(k=w, prof_label(k=x, repeat))), inside )) )).
scenario(later_exception,
         ( prof_label(k=v, catch(( prof_label(k=w, repeat), throw(ball) ), ball, inside)), outside )).
scenario(nesting, prof_label(k=w, ( prof_label([j=1, k="v"], prof_label(j=2, inside)), outside ))).
scenario(depth, ( prof_label(k=v, deep(20000, inside)), deep(20000, outside) )).
scenario(in_engine,
         with_engine(Engine, prof_label(k=v, ( inside, engine_yield(1), inside, engine_yield(2) )),
                     forall(between(1, 2, _), ( engine_next(Engine, _), outside )))).
scenario(around_engine,
         with_engine(Engine, prof_label(j=1, ( inside ; outside )),
                     ( prof_label(k=v, engine_next(Engine, _)), engine_next(Engine, _) ))).
scenario(thread_exit,
         forall(member(Goal, [prof_label(k=v, ( inside, thread_exit(0) )), outside]),
                ( thread_create(Goal, Thread), thread_join(Thread, _) ))).
scenario(time_limit,
         ( catch(call_with_time_limit(0.03, prof_label(k=v, ( repeat, inside, fail ))),
                 time_limit_exceeded, true),
           outside
         )).
scenario(destroyed_engine,
         ( with_engine(First, prof_label(k=v, ( inside, engine_yield(1) )), engine_next(First, _)),
           with_engine(Second, outside, engine_next(Second, _))
         )).
scenario(tabling,
         ( abolish_all_tables,
           prof_label(k=v, ( aggregate_all(count, reach(_), 4), inside )),
           outside
         )).

ticks(Profile, Options, Ticks) :-
    prof_rows(Profile, Options, Rows),
    aggregate_all(sum(Own), ( member(Row, Rows), get_dict(ticks, Row, Own) ), Ticks).

% A sample without a stack borrows an earlier one with its labels, so these are exact.
all_labelled(Profile, Indicator, Label) :-
    ticks(Profile, [focus(Indicator)], All),
    ticks(Profile, [focus(Indicator), label(Label)], Labelled),
    assertion(All > 0),
    assertion(Labelled =:= All).

calls(Source, Key, Pairs) :-
    prof_rows(Source, [by(label(Key))], Rows),
    findall(Name-Calls, ( member(Row, Rows), _{name:Name, calls:Calls} :< Row ), Unsorted),
    msort(Unsorted, Pairs).

recorded(Options, Goal, Profile) :-
    with_directory(Directory,
                   ( setup_call_cleanup(profinit([dir(Directory)|Options]), ( profon, Goal ), profend),
                     directory_file_path(Directory, *, Pattern),
                     expand_file_name(Pattern, Logs),
                     prof_load(Logs, Profile)
                   )).

:- http_handler('/plain', reply, []).
:- http_handler('/files/', reply, [prefix]).
:- http_handler('/files/index', reply, []).
:- http_handler(root(users/_/posts), reply, []).
:- http_handler('/spawned', reply, [spawn([])]).

reply(_) :-
    inside,
    format("Content-type: text/plain~n~nok").

get(Port, Path) :-
    format(atom(Address), "http://127.0.0.1:~d~w", [Port, Path]),
    setup_call_cleanup(http_open(Address, In, [status_code(_), timeout(30)]),
                       read_string(In, _, _),
                       close(In)).

requests(Paths) :-
    setup_call_cleanup(http_server(http_dispatch, [port('127.0.0.1':Port), silent(true)]),
                       maplist(get(Port), Paths),
                       http_stop_server(Port, [])).

:- begin_tests(labels).

test(answers, all(X == [a, b])) :-
    prof_label(k=v, member(X, [a, b])).
test(last_answer_leaves_no_choice) :-
    prof_label([k=v, n=1.5], member(X, [a, b])),
    X == b.
test(deterministic_in_debug_mode, Ended == true) :-
    setup_call_cleanup(debug,
                       once(( call_cleanup(prof_label(k=v, catch(kept, _, true)), Cleaned = true),
                              copy_term(Cleaned, Ended)
                            )),
                       nodebug).
test(cut_is_local, all(X == [a, b])) :-
    member(X, [a, b]),
    prof_label([], !).
test(exception, throws(ball)) :-
    prof_label(k=v, throw(ball)).

test(wrong_labels,
     [ forall(member(Labels-Formal,
                     [ _-instantiation_error, (k=_)-instantiation_error,
                       [k=v|_]-instantiation_error, k-type_error('Key=Value', k),
                       [k=v, 1=v]-type_error(atom, 1), (''=v)-domain_error(label_key, ''),
                       (k=f(x))-type_error(label_value, f(x))
                     ])),
       error(Formal)
     ]) :-
    prof_label(Labels, throw(called)).

test(follows_control, forall(scenario(_, Goal))) :-
    sampled(Goal, 60, [], Profile),
    all_labelled(Profile, inside/0, k=v),
    ticks(Profile, [focus(outside/0)], Outside),
    ticks(Profile, [focus(outside/0), label(k=v)], Leaked),
    assertion(Outside > 0),
    assertion(Leaked =:= 0).

test(goal_stays_under_its_callers) :-
    sampled(deep(1, prof_label(k=v, inside)), 100, [], Profile),
    ticks(Profile, [focus(inside/0)], All),
    ticks(Profile, [focus(inside/0), focus(deep/2)], Under),
    assertion(All > 0),
    assertion(Under =:= All).

test(waiting_thread_that_entered_before_the_run) :-
    message_queue_create(Ready),
    setup_call_cleanup(
        thread_create(prof_label(k=early, ( thread_send_message(Ready, in), thread_get_message(_) )),
                      Thread, [alias(early)]),
        ( thread_get_message(Ready, in), sampled(asleep, 100, [time(wall)], Profile) ),
        ( thread_send_message(Thread, stop), thread_join(Thread) )),
    prof_rows(Profile, [by(label(k)), thread(early)], Rows),
    assertion(( Rows = [Row], get_dict(name, Row, "early") )).

test(entries_count_only_while_sampling, Calls == ["v"-3]) :-
    prof_label(k=v, true),
    recorded([],
             ( forall(prof_label(k=v, between(1, 5, _)), true),
               profoff, prof_label(k=v, true), profon,
               prof_label(k=v, prof_label(k=v, true))
             ),
             Profile),
    calls(Profile, k, Calls).

test(entries_count_only_in_sampled_threads, Calls == ["v"-1]) :-
    thread_self(Self),
    recorded([threads([Self])],
             ( prof_label(k=v, true), thread_create(prof_label(k=v, true), Other), thread_join(Other) ),
             Profile),
    calls(Profile, k, Calls).

test(values_are_text, Calls == ["1"-2, "1.5"-1, "zo\xeb\"-2, "\x65e5\"-1]) :-
    recorded([],
             forall(member(Value, [1, '1', 1.5, 'zo\xeb\', "zo\xeb\", '\x65e5\']),
                    prof_label(text=Value, true)),
             Profile),
    calls(Profile, text, Calls).

test(rotation, Calls == ["v"-40]) :-
    recorded([rotate(0.1), sample_rate(2000)], forall(between(1, 40, _), prof_label(k=v, inside)),
             Profile),
    all_labelled(Profile, inside/0, k=v),
    calls(Profile, k, Calls).

test(routes, Calls == [ "/files/"-2, "/files/index"-1, "/plain"-2, "/spawned"-1,
                        "/users/*/posts"-1, "<no handler>"-1
                      ]) :-
    recorded([routes(true), sample_rate(2000)],
             requests([ '/plain', '/plain?secret=1', '/files/secret', '/files/', '/files/index',
                        '/users/secret/posts', '/spawned', '/secret'
                      ]),
             Profile),
    calls(Profile, route, Calls),
    ticks(Profile, [focus(inside/0)], All),
    ticks(Profile, [focus(inside/0), label(route='<no label>')], Missed),
    assertion(All > 0),
    assertion(Missed =:= 0),
    recorded([], requests(['/plain']), Plain),
    assertion(calls(Plain, route, [])).

test(limits) :-
    with_directory(Directory,
                   ( run_child(( use_module(library(tickprof)),
                                 profinit([file(log)]), profon,
                                 format(atom(Long), "~`xt~257|", []),
                                 prof_label(id=Long, true),
                                 forall(between(1, 1200, N), prof_label(id=N, true)),
                                 forall(( between(1, 40, N), atom_concat(k, N, Key) ),
                                        prof_label(Key=1, true)),
                                 profend
                               ),
                               [cwd(Directory)], Result),
                     directory_file_path(Directory, log, Log),
                     prof_load(Log, Profile)
                   )),
    assertion(contains(Result.err, "over 1000 values")),
    assertion(contains(Result.err, "over 32 keys")),
    calls(Profile, id, Calls),
    assertion(length(Calls, 1001)),
    assertion(memberchk("<other values>"-201, Calls)),
    assertion(calls(Profile, k31, ["1"-1])),
    assertion(calls(Profile, k32, [])).

test(killed_run, Calls == ["v"-1]) :-
    checkout_path('test/prolog/support/busy', Busy),
    with_directory(Directory,
                   ( run_child(( use_module(library(tickprof)), use_module(Busy),
                                 profinit([file(log)]), profon,
                                 prof_label(k=v,
                                            ( spin_until(( prof_rows(log, [by(label(k))], Rows),
                                                           member(Row, Rows),
                                                           _{calls:1, ticks:Ticks} :< Row,
                                                           Ticks > 0
                                                         )),
                                              shell('kill -9 $PPID')
                                            ))
                               ),
                               [cwd(Directory)], _),
                     directory_file_path(Directory, log, Log),
                     prof_load(Log, Profile)
                   )),
    prof_summary(Profile, Summary),
    assertion(Summary.complete == false),
    calls(Profile, k, Calls).

:- end_tests(labels).
