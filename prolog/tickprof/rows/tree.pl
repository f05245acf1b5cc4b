:- module(tickprof_tree_rows,
          [ tree_rows/3                 % +Nodes, +Options, -Rows
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(assoc), [assoc_to_values/2, empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../stacks/routines', [routine_caption/2]).
:- use_module('../stacks/frame', [frame_key/2, frame_routine/2]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module('../stacks/sums', [sums_row/5]).

/** <module> The rows of the call tree, with recursion folded

A call of a routine that is already on the way from the root is folded into that
earlier call. Only the user's routines are folded across the user's code: a
maplist/2 inside another is no recursion. While it is built, the tree is made of

    branch(Routine, Ticks, Self, Recursive, Branches)

whose arguments change in place. Branches is an assoc, by the routines' keys.
*/

%!  tree_rows(+Nodes:list, +Options:list, -Rows:list(dict)) is det.
%
%   Rows are in preorder, with the keys `depth` (0 at a root) and `recursive`.
%   Small siblings are summed into one row, which has `branches`, their number.

tree_rows(Nodes, Options, Rows) :-
    new_branch(none, Root),
    maplist(graft([root-Root]), Nodes),
    summed(Root, limb(Whole, _, _, _, _, Limbs)),
    option_value(threshold(Percent), Options),
    Least is Whole * Percent / 100,
    phrase(limb_rows(Limbs, 0, Least), Rows).

new_branch(Routine, branch(Routine, 0, 0, false, Branches)) :-
    empty_assoc(Branches).

% Path has Key-Branch from the caller up to the root.
graft(Path0, node(Frame, Samples, Children)) :-
    frame_key(Frame, Key),
    (   earlier_call(Frame, Key, Path0, Path)
    ->  Path = [_-Branch|_],
        setarg(4, Branch, true)
    ;   Path0 = [_-Parent|_],
        child_branch(Parent, Key, Frame, Branch),
        Path = [Key-Branch|Path0]
    ),
    add_self(Samples, Branch),
    maplist(graft(Path), Children).

% Path starts at the earlier call of Key that Frame folds into. Two gaps are no recursion.
earlier_call(Frame, Key, Path0, Path) :-
    Key \== gap,
    Key \== untold,
    frame_routine(Frame, Routine),
    get_dict(class, Routine, Class),
    path_from(Path0, Key, Class, Path).

path_from([Entry|Entries], Key, Class, Path) :-
    (   Entry = Key-_
    ->  Path = [Entry|Entries]
    ;   ( Class == user -> true ; \+ is_users(Entry) ),
        path_from(Entries, Key, Class, Path)
    ).

is_users(_-branch(Routine, _, _, _, _)) :-
    Routine \== none,
    get_dict(class, Routine, user).

child_branch(Parent, Key, Frame, Branch) :-
    arg(5, Parent, Branches),
    (   get_assoc(Key, Branches, Branch)
    ->  true
    ;   frame_routine(Frame, Routine),
        new_branch(Routine, Branch),
        put_assoc(Key, Branches, Branch, More),
        setarg(5, Parent, More)
    ).

add_self([], _) :-
    !.
add_self(Samples, Branch) :-
    samples_sum(Samples, MoreTicks, MoreWeight),
    Branch = branch(_, Ticks0, Self0, _, _),
    Ticks is Ticks0 + MoreTicks,
    Self is Self0 + MoreWeight,
    setarg(2, Branch, Ticks),
    setarg(3, Branch, Self).

% A limb is limb(Total, Ticks, Self, Routine, Recursive, Limbs), with the largest limbs first.
summed(branch(Routine, Ticks, Self, Recursive, Branches),
       limb(Total, Ticks, Self, Routine, Recursive, Limbs)) :-
    assoc_to_values(Branches, List),
    maplist(summed, List, Unsorted),
    sort(1, @>=, Unsorted, Limbs),
    foldl(add_total, Limbs, Self, Total).

add_total(limb(Total, _, _, _, _, _), Sum0, Sum) :-
    Sum is Sum0 + Total.

add_ticks(limb(_, Ticks, _, _, _, Limbs), Sum0, Sum) :-
    Sum1 is Sum0 + Ticks,
    foldl(add_ticks, Limbs, Sum1, Sum).

limb_rows(Limbs, Depth, Least) -->
    { partition(reaches(Least), Limbs, Large, Others),
      partition(reaches(1), Others, Small, _)
    },
    foldl(limb_row(Depth, Least), Large),
    small_row(Small, Depth).

reaches(Least, limb(Total, _, _, _, _, _)) :-
    Total >= max(1, Least).

limb_row(Depth, Least, limb(Total, Ticks, Self, Routine, Recursive, Limbs)) -->
    { routine_caption(Routine, Caption),
      sums_row(Caption.put(_{depth:Depth, recursive:Recursive}), Ticks, Self, Total, Row),
      Deeper is Depth + 1
    },
    [Row],
    limb_rows(Limbs, Deeper, Least).

small_row([], _) -->
    !.
small_row(Limbs, Depth) -->
    { length(Limbs, Count),
      foldl(add_total, Limbs, 0, Total),
      foldl(add_ticks, Limbs, 0, Ticks),
      format(string(Name), "<~D smaller>", [Count]),
      Caption = row{name:Name, kind:code, depth:Depth, recursive:false, branches:Count},
      sums_row(Caption, Ticks, Total, Total, Row)
    },
    [Row].
