:- module(test_waits, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_create/3, process_kill/2, process_wait/2, process_wait/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(socket)).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module(support/child).
:- use_module(support/sampling).

/* A busy machine makes any wait late, so lateness proves nothing. A wait that was started again
   is known by the kernel's count of the times that its thread went to sleep. */

:- meta_predicate with_silent_socket(-, 0).

with_silent_socket(In, Goal) :-
    setup_call_cleanup(
        ( tcp_socket(Listener), tcp_bind(Listener, '127.0.0.1':Port), tcp_listen(Listener, 1) ),
        setup_call_cleanup(tcp_connect('127.0.0.1':Port, Pair, [bypass_proxy(true)]),
                           ( stream_pair(Pair, In, _), once(Goal) ),
                           close(Pair, [force(true)])),
        tcp_close_socket(Listener)).

% wait(+Kind, +Silent, +Seconds) succeeds if the wait has the result that it should.
wait(sleep, _, Seconds) :-
    sleep(Seconds).
wait(wait_for_input, Silent, Seconds) :-
    wait_for_input([Silent], Ready, Seconds),
    Ready == [].
wait(thread_get_message, _, Seconds) :-
    thread_self(Me),
    \+ thread_get_message(Me, never, [timeout(Seconds)]).
wait(socket_timeout, Silent, Seconds) :-
    set_stream(Silent, timeout(Seconds)),
    catch(( get_byte(Silent, _), fail ), error(timeout_error(read, _), _), true).
wait(call_with_time_limit, _, Seconds) :-
    catch(( call_with_time_limit(Seconds, sleep(60)), fail ), Error, true),
    functor(Error, time_limit_exceeded, _).
wait(process_wait, _, Seconds) :-
    format(atom(Script), "sleep ~f; exit 7", [Seconds]),
    process_create(path(sh), ['-c', Script], [process(Process)]),
    process_wait(Process, Status),
    Status == exit(7).

kind(Kind) :-
    member(Kind, [ sleep, wait_for_input, thread_get_message, socket_timeout,
                   call_with_time_limit, process_wait
                 ]).

% The kernel's tick is at least 100 Hz, and `user` warns about more.
recording(cpu, 1000).
recording(cpu, 10000).
recording(wall, 1000).
recording(wall, 10000).
recording(user, 100).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

burst :-
    Steps is 1 << (6 + random(10)),
    spin(Steps).

timed_wait(Kind, Silent, Seconds, Elapsed) :-
    get_time(Start),
    wait(Kind, Silent, Seconds),
    get_time(End),
    Elapsed is End - Start.

% Time-outs are rounded down to whole milliseconds.
must_not_be_early(Seconds, Elapsed) :-
    between_bounds(Seconds - 0.001, inf, Elapsed).

mixed_waits(Kind, Silent) :-
    forall(member(Seconds, [0.002, 0.02, 0.003, 0.005, 0.002, 0.01, 0.004, 0.002]),
           ( burst,
             timed_wait(Kind, Silent, Seconds, Elapsed),
             must_not_be_early(Seconds, Elapsed)
           )).

times_asleep(Count) :-
    read_file_to_string('/proc/thread-self/status', Text, []),
    once(sub_string(Text, _, _, Left, "\nvoluntary_ctxt_switches:\t")),
    sub_string(Text, _, Left, 0, Rest),
    split_string(Rest, "\n", "", [Digits|_]),
    number_string(Count, Digits).

is_restarted(Kind, Silent, Seconds) :-
    times_asleep(Before),
    burst,
    (   timed_wait(Kind, Silent, Seconds, Elapsed)
    ->  times_asleep(After)
    ;   throw(error(goal_failed(Kind), _))
    ),
    After - Before > 1,
    Elapsed > 1.5 * Seconds.

count_restarts(Kind, Silent, Seconds, Waits) :-
    aggregate_all(count, ( between(1, Waits, _), is_restarted(Kind, Silent, Seconds) ), Count),
    flag(restarts, Sum, Sum + Count).

:- begin_tests(waits).

test(a_wait_has_its_usual_result_and_is_never_early,
     forall(( kind(Kind), recording(Clock, Rate) ))) :-
    with_silent_socket(Silent,
                       sampled(mixed_waits(Kind, Silent), 1, [time(Clock), sample_rate(Rate)], _)).

% These two start their time-out again after a signal, and a careless ticker would hit every wait.
% On a busy machine a few in a hundred are hit by a signal that was sent late, or sleep on the
% kernel's locks.
test(a_wait_is_not_started_again,
     forall(( member(Kind, [wait_for_input, socket_timeout]), recording(Clock, Rate) ))) :-
    flag(restarts, _, 0),
    with_silent_socket(Silent,
                       sampled(count_restarts(Kind, Silent, 0.002, 150), 1,
                               [time(Clock), sample_rate(Rate)], _)),
    flag(restarts, Restarts, 0),
    between_bounds(0, 15, Restarts).

test(input_ends_a_wait, forall(recording(Clock, Rate))) :-
    sampled(setup_call_cleanup(open(pipe('sleep 0.02; echo x'), read, In),
                               ( burst, wait_for_input([In], [In], 60), get_char(In, x) ),
                               close(In)),
            1, [time(Clock), sample_rate(Rate)], _).

test(a_running_process_is_not_reported_as_ended, forall(recording(Clock, Rate))) :-
    setup_call_cleanup(process_create(path(sleep), ['60'], [process(Process)]),
                       sampled(forall(between(1, 20, _),
                                      ( burst, process_wait(Process, timeout, [timeout(0)]) )),
                               1, [time(Clock), sample_rate(Rate)], _),
                       ( process_kill(Process, kill), process_wait(Process, _) )).

% A signal that is pending at exec/1 would reach the new program, which has no handler.
test(exec_does_not_kill_the_new_program,
     [ forall(( member(Clock, [cpu, wall]), between(1, 6, _) )), Ending == exit(0)-"alive\n" ]) :-
    run_child(( use_module(library(unix)),
                profinit([time(Clock), sample_rate(10000)]),
                profon,
                forall(between(1, 200000, _), true),
                exec(sh('-c', 'sleep 0.02; echo alive'))
              ),
              [], Result),
    Ending = Result.status-Result.out.

:- end_tests(waits).
