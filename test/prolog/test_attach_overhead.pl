:- module(test_attach_overhead, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(support/attaching).
:- use_module(support/child).
:- use_module(support/cores).

/** <module> The system calls that a tracer makes while a thread waits for it
*/

%   Each stop is a list of strace's lines. The writer reads too, but has a file of its own.
stops(Stops) :-
    checkout_path('scripts/tickprof', Script),
    with_target(quarters, Target,
                with_child(command([ strace, '-ff', '-o', calls, '-e', 'ptrace,waitid,process_vm_readv',
                                     Script, attach, Target.pid, '--seconds=1'
                                   ]),
                           [], Strace,
                           ( finish_child(Strace, _), findall(Stop, stop(Strace.directory, Stop), Stops) ))),
    assertion(Stops \== []).

stop(Directory, Stop) :-
    directory_names(Directory, Names),
    member(Name, Names),
    sub_atom(Name, 0, _, _, 'calls.'),
    directory_file_path(Directory, Name, File),
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "", Lines),
    append(_, [First|Rest], Lines),
    contains(First, "PTRACE_INTERRUPT"),
    once(( append(Stop, [Last|_], Rest), contains(Last, "PTRACE_DETACH") )).

calls(Text, Stop, Count) :-
    aggregate_all(count, ( member(Line, Stop), once(contains(Line, Text)) ), Count).

reads_once(Stop) :-
    calls("process_vm_readv", Stop, 1).

:- begin_tests(attach_overhead).

% The first few stops have nothing to go by, and meet new code.
test(most_stops_of_a_loop_read_once) :-
    stops(Stops),
    include(reads_once, Stops, Quick),
    length(Stops, All),
    length(Quick, Count),
    assertion(Count >= (All - 20) / 2).

test(a_tracer_on_the_same_core_does_not_poll, Polls == 0) :-
    on_one_core(stops(Stops)),
    aggregate_all(sum(Count), ( member(Stop, Stops), calls("WNOHANG", Stop, Count) ), Polls).

:- end_tests(attach_overhead).
