% Only the latest state can be restored, but each one links to all before it.
% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
edit(0, State) :- !, undo(State, _).                            % cause: stacks
edit(N, State) :- functor(Text, text, 500), M is N - 1, edit(M, state(Text, State)).
undo(state(_, state(Text, _)), Text).
main :- forall(between(1, 4, _), catch(edit(30_000, state(empty, none)), error(resource_error(_), _), true)).
