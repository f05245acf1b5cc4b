% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
edit(0, State) :- !, undo(State, _).
edit(N, state(Old, _)) :- functor(Text, text, 500), M is N - 1, edit(M, state(Text, Old)).
undo(state(_, Text), Text).
main :- edit(30_000, state(empty, none)).
