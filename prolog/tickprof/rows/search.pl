:- module(tickprof_search_rows,
          [ search_rows/2,              % +Tree, -Rows
            search_details/2            % +Tree, -Details
          ]).
:- use_module(library(apply), [convlist/3, include/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../stacks/frame', [frame_placed/2, visible_classes/2]).
:- use_module('../stacks/routines', [routine_fields/2]).
:- use_module('../tree/choice_points', [open_calls_tree/2, search_sums/2, user_line/3]).
:- use_module('../tree/sums', [key_sums/3, sum_of/3]).
:- use_module('../tree/tree', [tree_with_sources/3]).

/** <module> The rows of the search view

A line has a row if one of its calls has left a choice point, or was the user's nearest to one.
The callers of such a line would only repeat it. A row's total is all the time in which a choice
point was open under the line, whether its call was running or had returned.

A goal inside forall/2 or findall/3 has the line of that call. If that call is among
`<last calls>`, its nearest known caller has the row.
*/

%!  search_rows(+Tree:dict, -Rows:list(dict)) is det.

search_rows(Selected, Rows) :-
    visible_classes(libraries, Classes),
    tree_with_sources(Classes, Selected, Tree),
    search_sums(Tree, Searches),
    findall(Number, ( member(Search, Searches), member(Call, Search.calls), get_dict(number, Call, Number) ),
            All),
    sort(All, Numbers),
    convlist(line_call(Tree.frames), Numbers, Calls),
    sort(Calls, Sorted),
    group_pairs_by_key(Sorted, Lines),
    list_to_assoc(Lines, Listed),
    open_calls_tree(Tree, Open),
    key_sums(line_key, Open, Sums),
    sort(key, @<, Sums, ByLine),
    convlist(line_row(Listed), ByLine, Unsorted),
    sort(total, @>=, Unsorted, Rows).

line_key(Frame, line(Path, Line, Placed)) :-
    user_line(Frame, Path, Line),
    frame_placed(Frame, Placed).

line_call(Frames, Number, Key-(Callee-Fields)) :-
    arg(Number, Frames, Frame),
    line_key(Frame, Key),
    routine_fields(Frame.routine, Fields),
    ( arg(Frame.callee, Frames, Called) -> Callee = Called.routine.name ; Callee = none ).

line_row(Listed, Sum, Row) :-
    _{key:Key, total_ticks:Ticks, total:Weight} :< Sum,
    Key = line(Path, Line, Placed),
    get_assoc(Key, Listed, Calls),
    Calls = [_-Fields|_],
    findall(Name, ( member(Name-_, Calls), Name \== none ), All),
    sort(All, Names),
    atomic_list_concat(Names, ', ', Joined),
    atom_string(Joined, Goals),
    Row = Fields.put(_{ file:Path, line:Line, placed:Placed, goals:Goals, ticks:Ticks,
                        self:Weight, total:Weight
                      }).

%!  search_details(+Tree:dict, -Details:dict) is det.
%
%   Its `partial` is the weight of the samples that may lack some of their choice points.

search_details(Tree, _{partial:Weight}) :-
    search_sums(Tree, Searches),
    include(is_partial, Searches, Partial),
    sum_of(self, Partial, Weight).

is_partial(Search) :-
    get_dict(partial, Search, true).
