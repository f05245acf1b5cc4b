:- module(tickprof_lcov_functions,
          [ lcov_functions/2,           % +Counts, -Functions
            function_ends/3             % +Functions, +Lines, -Ends
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3]).
:- use_module('../profile/counts', [is_clause_count/1]).

/** <module> The functions of an lcov record

To lcov, a function runs up to the next one, and must be hit exactly if one of its lines is.
So each stretch of a predicate's clauses is a function, and is hit if one of them was entered.
*/

%!  lcov_functions(+Counts:list(dict), -Functions:list(compound)) is det.
%
%   Counts are those of one file, by position. Each function is function(Name, Line, Hits).

lcov_functions(Counts, Functions) :-
    map_list_to_pairs(get_dict(predicate), Counts, Pairs),
    group_pairs_by_key(Pairs, Stretches),
    findall(Function, ( member(_-Stretch, Stretches), function(Stretch, Function) ), Functions).

function(Stretch, function(Name, Line, Hits)) :-
    Stretch = [First|_],
    Line = First.line,
    include(is_clause_count, Stretch, Clauses),
    foldl(add_entries, Clauses, 0, Entries),
    (   is_clause_count(First)
    ->  format(string(Text), "~s clause ~d", [First.name, First.clause]),
        Hits = Entries
    ;   Text = First.name,
        % A run that opens inside a predicate can enter its clauses without calling it.
        ( Entries > 0, First.calls > 0 -> Hits = First.calls ; Hits = Entries )
    ),
    string_chars(Text, Chars),
    maplist(name_part, Chars, Parts),
    atomic_list_concat(Parts, Name).

%!  function_ends(+Functions:list(compound), +Lines:ordset, -Ends:list(integer)) is det.
%
%   A function ends at the last of Lines before the next function that starts further down.

function_ends([], _, []).
function_ends([function(_, Start, _)|Functions], Lines0, [End|Ends]) :-
    ( member(function(_, Next, _), Functions), Next > Start -> true ; Next = inf ),
    last_before(Lines0, Next, Start, End, Rest),
    ( Functions = [function(_, Start, _)|_] -> Lines = Lines0 ; Lines = Rest ),
    function_ends(Functions, Lines, Ends).

last_before([Line|Lines], Limit, Last0, Last, Rest), Line < Limit =>
    Last1 is max(Last0, Line),
    last_before(Lines, Limit, Last1, Last, Rest).
last_before(Lines, _, Last0, Last, Rest) =>
    Last = Last0,
    Rest = Lines.

add_entries(Clause, Sum0, Sum) :-
    Sum is Sum0 + Clause.calls.

% lcov cuts a name at its first comma. The escape means the same in a quoted atom.
name_part(Char, Part) :-
    char_code(Char, Code),
    (   ( Char == ',' ; Code < 0x20 )
    ->  format(atom(Part), "\\x~16r\\", [Code])
    ;   Part = Char
    ).
