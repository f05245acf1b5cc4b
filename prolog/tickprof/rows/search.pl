:- module(tickprof_search_rows,
          [ search_rows/3,              % +Profile, +Options, -Rows
            partial_weight/3            % +Profile, +Options, -Weight
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../stacks/choice_points',
              [selected_entries/5, unsupported_selection/2, user_line/3]).
:- use_module('../stacks/frame', [frame_callee/2, frame_placed/2, frame_routine/2]).
:- use_module('../stacks/resolve', [log_frames/4]).
:- use_module('../stacks/routines', [routine_caption/2]).

/** <module> The rows of the search view

A line has a row if one of its calls has left a choice point, or was the user's nearest to one.
The callers of such a line would only repeat it. A row's total is all the time in which a choice
point was open under the line, whether its call was running or had returned.
*/

%!  search_rows(+Profile, +Options:list, -Rows:list(dict)) is det.

search_rows(Profile, Options, Rows) :-
    (   unsupported_selection(Options, Option)
    ->  throw(error(tickprof_search_selection(Option), _))
    ;   true
    ),
    findall(Captions-Sums,
            ( selected_entries(Profile, Options, searches, Log, Entries),
              log_lines(Log, Entries, Captions, Sums)
            ),
            PerLog),
    findall(Pair, ( member(Captions-_, PerLog), member(Pair, Captions) ), AllCaptions),
    findall(Pair, ( member(_-Sums, PerLog), member(Pair, Sums) ), AllSums),
    sort(AllCaptions, Sorted),
    group_pairs_by_key(Sorted, Listed),
    summed(AllSums, Totals),
    list_to_assoc(Totals, ByLine),
    maplist(line_row(ByLine), Listed, Unsorted),
    sort(total, @>=, Unsorted, Rows).

% Captions are Line-Caption for the calls that get a row, and Sums are Line-(Ticks-Weight).
log_lines(Log, Entries, Captions, Sums) :-
    log_frames(Log, [user], Frames, _),
    compound_name_arguments(Frames, _, FrameList),
    maplist(frame_line_key, FrameList, KeyList),
    compound_name_arguments(Keys, keys, KeyList),
    maplist(arg(6), Entries, Lists),
    append(Lists, Calls),
    sort(Calls, Points),
    convlist(point_caption(Frames, Keys), Points, Captions),
    foldl(entry_lines(Keys), Entries, Pairs, []),
    summed(Pairs, Sums).

frame_line_key(Frame, Key) :-
    (   user_line(Frame, Path, Line)
    ->  frame_placed(Frame, Placed),
        Key = line(Path, Line, Placed)
    ;   Key = none
    ).

point_key(Keys, Point, Key) :-
    arg(Point, Keys, Key),
    Key \== none.

point_caption(Frames, Keys, Point, Key-(Callee-Caption)) :-
    point_key(Keys, Point, Key),
    arg(Point, Frames, Frame),
    frame_routine(Frame, Routine),
    routine_caption(Routine, Caption),
    frame_callee(Frame, Called),
    (   Called == none
    ->  Callee = none
    ;   frame_routine(Called, CalledRoutine),
        get_dict(name, CalledRoutine, Callee)
    ).

entry_lines(Keys, search(_, _, Ticks, Weight, _, Calls, _, Outer, _)) -->
    { append(Calls, Outer, Points),
      convlist(point_key(Keys), Points, All),
      sort(All, Lines)
    },
    foldl(pair_with(Ticks-Weight), Lines).

pair_with(Value, Key) -->
    [Key-Value].

summed(Pairs, Sums) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(group_sum, Groups, Sums).

group_sum(Key-Amounts, Key-Sum) :-
    foldl(add_amount, Amounts, 0-0, Sum).

add_amount(Ticks-Weight, Ticks0-Weight0, Ticks1-Weight1) :-
    Ticks1 is Ticks0 + Ticks,
    Weight1 is Weight0 + Weight.

line_row(ByLine, Key-Calls, Row) :-
    Key = line(Path, Line, Placed),
    get_assoc(Key, ByLine, Ticks-Weight),
    Calls = [_-Caption|_],
    findall(Name, ( member(Name-_, Calls), Name \== none ), All),
    sort(All, Names),
    atomic_list_concat(Names, ', ', Joined),
    atom_string(Joined, Goals),
    Row = Caption.put(_{ file:Path, line:Line, placed:Placed, goals:Goals, ticks:Ticks,
                         self:Weight, total:Weight
                       }).

%!  partial_weight(+Profile, +Options:list, -Weight:nonneg) is det.
%
%   The weight of the samples that may lack some of their choice points.

partial_weight(Profile, Options, Weight) :-
    aggregate_all(sum(Part),
                  ( selected_entries(Profile, Options, searches, _, Entries),
                    member(search(_, _, _, Part, true, _, _, _, _), Entries)
                  ),
                  Weight).
