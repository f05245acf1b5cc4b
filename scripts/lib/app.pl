:- module(tickprof_app, []).
:- use_module(library(tickprof/cli), [tickprof_main/0]).

:- initialization(tickprof_main, main).
