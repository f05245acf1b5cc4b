:- module(cores,
          [ on_one_core/1               % :Goal
          ]).
:- use_module(library(process), [process_create/3]).
:- use_module(library(readutil), [read_file_to_string/3]).

:- meta_predicate on_one_core(0).

% Threads inherit the cores of their creator, and so does the profiler's own.
on_one_core(Goal) :-
    read_file_to_string('/proc/thread-self/status', Text, []),
    once(sub_string(Text, _, _, Left, "Cpus_allowed_list:\t")),
    sub_string(Text, _, Left, 0, Rest),
    split_string(Rest, "\n", "", [Cores|_]),
    split_string(Cores, ",-", "", [First|_]),
    setup_call_cleanup(use_cores(First), once(Goal), use_cores(Cores)).

% The gc thread would keep its cores. It starts again when it is needed.
use_cores(Cores) :-
    set_prolog_gc_thread(stop),
    current_prolog_flag(pid, Main),
    process_create(path(taskset), ['-pc', Cores, Main], [stdout(null)]).
