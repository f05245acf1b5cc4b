:- module(tickprof_selection,
          [ focused/3,                  % +Options, +Nodes0, -Nodes
            selects_samples/2,          % +Options, -Option
            is_selection/1,             % ?Option
            without_hidden/3,           % +Hide, +Nodes0, -Nodes
            visible_classes/2           % +Hide, -Classes
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module('../base/options', [indicator_pattern/2]).
:- use_module(frame, [frame_key/2, frame_routine/2]).
:- use_module(samples, [samples_in_body/2]).
:- use_module(untold, [untold_items//3]).

/** <module> The options that cut down a call tree: focus, ignore and hide
*/

%!  focused(+Options:list, +Nodes0:list, -Nodes:list) is det.
%
%   Apply each focus(What) and ignore(What), where What names a predicate or a marker.

focused(Options, Nodes0, Nodes) :-
    foldl(apply_option, Options, Nodes0, Nodes).

apply_option(focus(Indicator), Nodes0, Nodes) =>
    indicator_pattern(Indicator, Pattern),
    foldl(only_under(Pattern), Nodes0, Nodes, []).
apply_option(ignore(Indicator), Nodes0, Nodes) =>
    indicator_pattern(Indicator, Pattern),
    foldl(not_under(Pattern), Nodes0, Nodes, []).
apply_option(_, Nodes0, Nodes) =>
    Nodes = Nodes0.

matches(Pattern, Frame) :-
    frame_routine(Frame, Routine),
    (   get_dict(predicate, Routine, Predicate)
    ->  subsumes_term(Pattern, Predicate)
    ;   get_dict(name, Routine, Name),
        Pattern == marker(Name)
    ).

only_under(Pattern, node(Frame, Samples, Children)) -->
    (   { matches(Pattern, Frame) }
    ->  [node(Frame, Samples, Children)]
    ;   { foldl(only_under(Pattern), Children, Kept, []) },
        node(Frame, [], Kept)
    ).

not_under(Pattern, node(Frame, Samples, Children)) -->
    (   { matches(Pattern, Frame) }
    ->  []
    ;   { foldl(not_under(Pattern), Children, Kept, []) },
        node(Frame, Samples, Kept)
    ).

node(_, [], []) -->
    !.
node(Frame, Samples, Children) -->
    [node(Frame, Samples, Children)].

%!  selects_samples(+Options:list, -Option:compound) is semidet.
%
%   Option keeps only a part of the samples, for which there are no counts.

selects_samples(Options, Option) :-
    is_selection(Option),
    memberchk(Option, Options),
    !.

%!  is_selection(?Option:compound) is nondet.

is_selection(thread(_)).
is_selection(label(_)).
is_selection(focus(_)).
is_selection(ignore(_)).

%!  visible_classes(+Hide:atom, -Classes:list(atom)) is det.

visible_classes(none,      [user, marker, library, system]).
visible_classes(builtins,  [user, marker, library]).
visible_classes(libraries, [user, marker]).

%!  without_hidden(+Hide:atom, +Nodes0:list, -Nodes:list) is det.
%
%   Hidden code is charged to its nearest visible caller, as weight in that
%   caller's body. Without one, the outermost hidden frame stays to take it.
%   `<last calls>` takes none, and stays only above visible code.

without_hidden(none, Nodes, Nodes) :-
    !.
without_hidden(Hide, Nodes0, Nodes) :-
    visible_classes(Hide, Classes),
    foldl(root(Classes), Nodes0, Nodes, []).

root(Classes, node(Frame, _, Children), Nodes0, Nodes) :-
    frame_key(Frame, untold),
    !,
    foldl(root(Classes), Children, Visible, []),
    untold_items(hidden, Frame, Visible, Nodes0, Nodes).
root(Classes, Node, Nodes0, Nodes) :-
    Node = node(Frame, _, _),
    shown([Node], Classes, Samples, [], Nodes0, Nodes1),
    node(Frame, Samples, [], Nodes1, Nodes).

shown([], _, Samples, Samples, Nodes, Nodes).
shown([node(Frame, Own, Children)|Siblings], Classes, Samples0, Samples, Nodes0, Nodes) :-
    frame_routine(Frame, Routine),
    get_dict(class, Routine, Class),
    (   frame_key(Frame, untold)
    ->  shown(Children, Classes, Samples0, Samples1, Visible, []),
        untold_items(hidden, Frame, Visible, Nodes0, Nodes1)
    ;   memberchk(Class, Classes)
    ->  shown(Children, Classes, All, Own, Visible, []),
        Nodes0 = [node(Frame, All, Visible)|Nodes1],
        Samples0 = Samples1
    ;   in_body(Own, Samples0, Samples2),
        shown(Children, Classes, Samples2, Samples1, Nodes0, Nodes1)
    ),
    shown(Siblings, Classes, Samples1, Samples, Nodes1, Nodes).

in_body([], Samples, Samples).
in_body([Hidden|Others], [Charged|Samples0], Samples) :-
    samples_in_body(Hidden, Charged),
    in_body(Others, Samples0, Samples).
