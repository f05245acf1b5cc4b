:- module(tickprof_inner,
          [ inner_indicator/2           % +Inner, -Outer
          ]).

/** <module> Recognise the inner predicates that hold instrumented clauses
*/

%!  inner_indicator(+Inner:compound, -Outer:compound) is semidet.
%
%   Both are Name/Arity. Inner holds the clauses that were written for Outer.

inner_indicator(InnerName/InnerArity, Name/Arity) :-
    atom(InnerName),
    (   atom_concat('$calls$', Name, InnerName)
    ->  Arity = InnerArity
    ;   atom_concat('$ports$', Name, InnerName),
        Arity is InnerArity - 1,
        Arity >= 0
    ).
