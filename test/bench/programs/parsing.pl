% Parse nested settings with library(dcg/basics) and library(dcg/high_order).
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

main :- parse(5, 20).

parse(Depth, Times) :-
    phrase(sample(Depth), Codes),
    forall(between(1, Times, _), phrase(value(_), Codes)).

value(table(Settings)) --> "{", !, sequence(setting, `,`, Settings), "}".
value(list(Values)) --> "[", !, sequence(padded_value, `,`, Values), "]".
value(text(Text)) --> "\"", !, string_without(`"`, Codes), "\"", { string_codes(Text, Codes) }.
value(number(Number)) --> number(Number).

padded_value(Value) --> blanks, value(Value), blanks.

setting(Key=Value) -->
    blanks, string_without(` =`, Codes), blanks, "=", padded_value(Value),
    { atom_codes(Key, Codes) }.

sample(0) --> !, "[1, -20, 3.5e10, \"a leaf of the tree\"]".
sample(Depth) -->
    { Below is Depth-1 },
    "{ name = \"node\", left = ", sample(Below), ", right = ", sample(Below),
    ",\n  others = [", sample(Below), ", ", sample(Below), "] }".
