:- module(tickprof_placement,
          [ unplaced_rows/2,            % +Nodes, -Pairs
            untold_weight/3,            % +Hide, +Unhidden, -Weight
            collecting_line/3           % +Profile, +Options, -Row
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../stacks/frame', [frame_key/2, frame_placed/2, frame_routine/2]).
:- use_module('../stacks/nodes', [profile_nodes/6]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module('../stacks/selection', [visible_classes/2]).
:- use_module('../stacks/sums', [sums_by_frame/3]).
:- use_module(flat, [unit_rows/3]).

/** <module> How well a view's weight is placed, for the remarks under it
*/

%!  unplaced_rows(+Nodes:list, -Pairs:list(pair)) is det.
%
%   Pairs are Placed-Row, for the code that is placed at only a `clause` or a `predicate`.

unplaced_rows(Nodes, Pairs) :-
    sums_by_frame(placed_key, Nodes, All),
    findall(Placed-Row, ( member(Placed, [clause, predicate]), memberchk(Placed-Row, All) ), Pairs).

placed_key(Frame, Key, row{}) :-
    frame_routine(Frame, Routine),
    (   get_dict(class, Routine, marker)
    ->  Key = marker
    ;   frame_placed(Frame, Key)
    ).

%!  untold_weight(+Hide:atom, +Unhidden:list, -Weight:nonneg) is det.
%
%   The weight that hide(Hide) charges to a caller across `<last calls>`.

untold_weight(Hide, Unhidden, Weight) :-
    visible_classes(Hide, Classes),
    foldl(add_untold(Classes, false), Unhidden, 0, Weight).

add_untold(Classes, Across0, node(Frame, Samples, Children), Weight0, Weight) :-
    frame_routine(Frame, Routine),
    get_dict(class, Routine, Class),
    (   frame_key(Frame, untold)
    ->  Across = true
    ;   memberchk(Class, Classes)
    ->  Across = false
    ;   Across = Across0
    ),
    (   Across == true
    ->  samples_sum(Samples, _, Own),
        Weight1 is Weight0 + Own
    ;   Weight1 = Weight0
    ),
    foldl(add_untold(Classes, Across), Children, Weight1, Weight).

%!  collecting_line(+Profile, +Options:list, -Row:dict) is semidet.
%
%   Row is the row of by(line), in weights, that set off the most collection.

collecting_line(Profile, Options, Row) :-
    profile_nodes(Profile, line, libraries, Options, Nodes, _),
    unit_rows(line, Nodes, Pairs),
    findall(Found, ( member(_-Found, Pairs), get_dict(gc, Found, Weight), Weight > 0 ), Rows),
    sort(gc, @>=, Rows, [Row|_]).
