% An HTTP daemon that is profiled from its start, for test_deployed.pl.
:- use_module(library(http/http_dispatch), [http_handler/3]).
:- use_module(library(http/http_unix_daemon)).
:- use_module(library(tickprof), []).
:- use_module('../support/busy', [spin/1]).

:- http_handler(/, work, []).

work(_Request) :-
    spin(0.3),
    format("Content-type: text/plain~n~ndone~n").
