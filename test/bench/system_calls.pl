:- module(system_calls, []).
:- use_module(library(lists), [member/2]).
:- use_module('../prolog/support/sampling', [sampled/4, share/5]).
:- use_module('../prolog/support/work', [for_cpu_seconds/2, steps_for/3]).

/** <module> How much time a system call takes from the code that follows it

A loop makes one system call, and then does a quarter of its work and the other three.
*/

:- public shares/1.

shares(Microseconds) :-
    steps_for(Microseconds / 4 / 1000000, spin, Steps),
    format("A system call every ~D us:~n", [Microseconds]),
    forall(member(Options, [[sample_rate(250)], [sample_rate(2000)], [time(wall), sample_rate(250)]]),
           print_shares(Steps, Options)).

print_shares(Steps, Options) :-
    sampled(for_cpu_seconds(10, ( exists_directory(/), quarter(Steps), rest(Steps) )), 1, Options,
            Profile),
    share(Profile, [], _{predicate:system:exists_directory/1}, total, Call),
    share(Profile, [], _{predicate:system_calls:quarter/1}, total, Quarter),
    share(Profile, [], _{predicate:system_calls:rest/1}, total, Rest),
    format("  ~w~t~34|the call ~1f%, the quarter ~1f%, the rest ~1f%~n",
           [Options, 100 * Call, 100 * Quarter, 100 * Rest]).

quarter(Steps) :- \+ \+ spin(Steps).

rest(Steps) :- More is 3 * Steps, \+ \+ spin(More).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).
