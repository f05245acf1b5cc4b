% Each scenario spends its time in spin/0. A final `done` keeps the caller on the stack.
:- module(callers, []).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(gensym), [gensym/2]).
:- use_module(library(lists), [member/2]).

done.

spin :- spin(20000), done.

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

spin_on(_) :- spin, done.

through(call) :- Goal = spin_on, call(Goal, 1), done.
through(control) :- Goal = (done, ( \+ done -> done ; spin ), done), call(Goal), done.
through(findall) :- findall(x, spin, _), done.
through(catch) :- catch(spin, _, done), done.
through(forall) :- forall(done, spin), done.
through(mutex) :- with_mutex(callers, spin), done.
through(output) :- with_output_to(string(_), spin), done.
through(format) :- format(atom(_), "~@", [spin]), done.
through(library) :- maplist(spin_on, [1]), done.
through(table) :- abolish_all_tables, tabled(_), done.

:- table tabled/1, reach/1.

tabled(1) :- spin, done.

% What follows the recursive call runs from a continuation.
reach(N) :- reach(M), M < 5, spin, N is M + 1.
reach(0).

resumes :- abolish_all_tables, forall(reach(_), done), done.

outer :- first, done.
first :- second.
second :- third.
third :- spin, done.

top_of(Depth) :- middle_of(Depth), done.
middle_of(Depth) :- descend(Depth), done.

descend(0) :- !, spin, done.
descend(Depth) :- Below is Depth - 1, descend(Below), done.

wakes :- freeze(X, spin), binds(X), done.
wakes_in_builtin :- freeze(X, spin), atom_length(abc, X), done.

binds(1).

loads :-
    findall(Line, ( between(1, 200, N), format(string(Line), "fact(~d).~n", [N]) ), Lines),
    atomics_to_string(Lines, Text),
    setup_call_cleanup(open_string(Text, In), load_files(loaded:facts, [stream(In)]), close(In)),
    done.

% A new module has yet to find what it calls.
autoloads :-
    gensym(autoloading_, Module),
    forall(member(Goal, [last([a], _), sum_list([], _), empty_assoc(_), pairs_keys([], _)]),
           Module:Goal),
    done.

in_turn :- left, right, done.
left :- down_left(1000000), done.
right :- down_right(1000000), done.

down_left(0) :- !.
down_left(N) :- M is N - 1, down_left(M), done.

down_right(0) :- !.
down_right(N) :- M is N - 1, down_right(M), done.

nested :- around(500000), done.

around(0) :- !, between_recursions, done.
around(N) :- M is N - 1, around(M), done.

between_recursions :- down_left(500000), done.
