:- module(requests, []).
:- use_module(library(http/http_dispatch), [http_dispatch/1, http_handler/3]).
:- use_module(library(http/http_json), [reply_json_dict/1]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(http/thread_httpd), [http_server/2]).
:- use_module(library(lists), [member/2, numlist/3, sum_list/2]).
:- use_module(library(tickprof)).
:- use_module(estimate, [ratio_estimate/2]).
:- use_module(process, [run_prolog/3]).

/** <module> The cost of sampling a server that answers 300 requests a second, with routes
*/

:- public cost/1, send/1.

:- http_handler(/, reply, []).

reply(_Request) :-
    numlist(1, 5000, Numbers),
    sum_list(Numbers, Sum),
    reply_json_dict(_{sum:Sum}).

cost(Clock) :-
    http_server(http_dispatch, [port('127.0.0.1':Port), silent(true)]),
    findall(Plain-Sampled,
            ( between(1, 8, _),
              cpu_time(Port, Plain),
              profinit([routes(true), time(Clock), rotate(60)]),
              profon,
              cpu_time(Port, Sampled),
              profend
            ),
            Pairs),
    findall(Ratio, ( member(Plain-Sampled, Pairs), Ratio is Sampled / Plain ), Ratios),
    ratio_estimate([Ratios], ratio(Value, Low-High)),
    Pairs = [_, Seconds-_|_],
    format("300 requests a second of ~0f us each, in ~w time: ~3f [~3f, ~3f]~n",
           [Seconds / 900 * 1.0e6, Clock, Value, Low, High]).

cpu_time(Port, Seconds) :-
    module_property(requests, file(File)),
    format(atom(Goal), "requests:send(~d)", [Port]),
    statistics(process_cputime, Before),
    run_prolog('.', ['-g', Goal, File], []),
    statistics(process_cputime, After),
    Seconds is After - Before.

send(Port) :-
    get_time(Start),
    forall(between(1, 900, Number),
           ( setup_call_cleanup(http_open([host('127.0.0.1'), port(Port), path(/)], In, []),
                                read_string(In, _, _), close(In)),
             get_time(Now),
             Pause is Start + Number / 300 - Now,
             sleep(Pause)
           )).
