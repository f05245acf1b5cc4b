:- module(tickprof_goal_lines,
          [ last_call_place/2,          % +Outline, -Place
            split_meta_calls/2          % +Nodes0, -Nodes
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../base/private', [is_autoloadable/2]).
:- use_module(frame,
              [ frame_activity/2, frame_at_line/3, frame_key/2, frame_nth/2, frame_place/2,
                frame_routine/2
              ]).

/** <module> Find the lines of last calls, and of the goals that a meta-call is passed
*/

%!  last_call_place(+Outline, -Place) is det.
%
%   A frame that has been replaced was at its clause's last call.

last_call_place(outline(_, _, _, Goals), Place) :-
    (   include(can_be_last_call, Goals, [goal(_, Line, _, Inner)])
    ->  Place = at(Line, Inner)
    ;   Place = none
    ).

can_be_last_call(goal(Indicator, _, last, _)) :-
    \+ memberchk(Indicator, [true/0, fail/0, !/0]).

%!  split_meta_calls(+Nodes0:list, -Nodes:list) is det.
%
%   Where a node calls a built-in or library meta-predicate, divide it into one
%   node for each line of the goals that it passes.

split_meta_calls(Nodes0, Nodes) :-
    foldl(split_node, Nodes0, Nodes, []).

split_node(node(Frame, Samples, Children0), Nodes0, Nodes) :-
    split_meta_calls(Children0, Children),
    (   frame_place(Frame, at(Line, Inner)),
        has_other_line(Inner, Line)
    ->  foldl(node_line_parts(Line, Inner, false), Children, Pairs, []),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        own_samples(Frame, Samples, Nodes0, Nodes1),
        foldl(line_node(Frame), Groups, Nodes1, Nodes)
    ;   Nodes0 = [node(Frame, Samples, Children)|Nodes]
    ).

has_other_line(Goals, Line) :-
    member(goal(_, Other, _, Inner), Goals),
    ( Other =\= Line ; has_other_line(Inner, Line) ),
    !.

own_samples(_, []) -->
    !.
own_samples(Frame, Samples) -->
    [node(Frame, Samples, [])].

line_node(Frame, Line-Children) -->
    { frame_at_line(Frame, at(Line, []), Placed) },
    [node(Placed, [], Children)].

%   node_line_parts(+Line, +Goals, +Passed, +Node)//
%
%   Line-Part for each part of Node's subtree. Goals are those written inside the
%   goal on Line. Passed is `true` if Node was meta-called, and so can be one of them;
%   `untold` if last calls led to it from a meta-call; and else `false`.

node_line_parts(Line0, Goals0, Passed, Node) -->
    { Node = node(Frame, Samples, Children),
      frame_routine(Frame, Routine),
      passed_goal(Passed, Frame, Line0-Goals0, Line-Goals)
    },
    (   { Goals \== [], passes_on(Frame, Routine, Passed, Passes) }
    ->  { goals_under(Routine, Goals, Under),
          foldl(node_line_parts(Line, Under, Passes), Children, Pairs, []),
          (   Samples == []
          ->  Parts = Pairs
          ;   Parts = [Line-own(Samples)|Pairs]
          ),
          keysort(Parts, Sorted),
          group_pairs_by_key(Sorted, Groups)
        },
        foldl(line_part(Frame), Groups)
    ;   [Line-Node]
    ).

line_part(Frame, Line-Parts) -->
    (   { Parts = [own(Samples)|Children] }
    ->  [Line-node(Frame, Samples, Children)]
    ;   [Line-node(Frame, [], Parts)]
    ).

% Frame may lead to a passed goal. Passes is the Passed of its children.
passes_on(Frame, _, Passed, Passes) :-
    frame_key(Frame, untold),
    !,
    (   Passed == false
    ->  Passes = false
    ;   Passes = untold
    ).
passes_on(Frame, Routine, _, Passes) :-
    Routine.class \== user,
    Routine.class \== marker,
    frame_activity(Frame, Phase-_),
    (   memberchk(Phase, [call, gone, replaced])
    ->  Passes = false
    ;   Passes = true
    ).

% Move to the line of the passed goal that Frame is, if only one can be. Else stay.
passed_goal(Passed, Frame, Line0-Goals0, Line-Goals) :-
    frame_routine(Frame, Routine),
    (   Passed \== false,
        get_dict(predicate, Routine, _:Name/Arity),
        phrase(passed_matches(Goals0, Name, Arity), Matches),
        Matches \== [],
        ( Passed == true ; no_other_leads_there(Goals0, Matches) )
    ->  (   running_match(Frame, Matches, goal(_, Line, _, Goals))
        ->  true
        ;   Line-Goals = Line0-[]
        )
    ;   Passed \== false,
        Routine.class == user,
        \+ get_dict(origin, Routine, expanded(_)),
        phrase(replaceable(Goals0), [Name/Arity]),
        phrase(passed_matches(Goals0, Name, Arity), Namesakes),
        exclude(is_early, Namesakes, [goal(_, Only, _, _)])
    ->  Line-Goals = Only-[]
    ;   Line-Goals = Line0-Goals0
    ).

% The frame's number counts only if the text has as many such goals as the code. A frame without
% one is a whole argument, or has replaced its control structure as that one's last call.
running_match(Frame, Matches, Goal) :-
    (   Matches = [Goal]
    ->  true
    ;   frame_nth(Frame, Ordinal/Occurrences)
    ->  length(Matches, Occurrences),
        nth1(Ordinal, Matches, Goal)
    ;   exclude(is_early, Matches, [Goal])
    ).

is_early(goal(_, _, early, _)).

% Under reset/3, and so under tabling, control structures are interpreted. Then no goal has a
% number, and any may have been called like a last one.
goals_under(Routine, Goals0, Goals) :-
    (   get_dict(predicate, Routine, _:'$meta_call'/_)
    ->  maplist(as_last, Goals0, Goals)
    ;   Goals = Goals0
    ).

as_last(goal(Indicator, Line, Place0, Inner), goal(Indicator, Line, Place, Inner)) :-
    (   Place0 == early
    ->  Place = last
    ;   Place = Place0
    ).

% No goal but those of Matches can have made the last calls.
no_other_leads_there(Goals, Matches) :-
    phrase(replaceable(Goals), Replaceable),
    phrase(replaceable(Matches), Replaceable).

% The goals that can have reached the user's code by a last call. A meta-called goal
% that makes one leaves no trace.
replaceable([]) -->
    [].
replaceable([goal(Name/Arity, _, Place, Inner)|Goals]) -->
    (   { Name/Arity \== call/1, is_provided(Name, Arity) }
    ->  replaceable(Inner)
    ;   { Place \== early }
    ->  [Name/Arity]
    ;   []
    ),
    replaceable(Goals).

is_provided(Name, Arity) :-
    (   current_predicate(system:Name/Arity)
    ->  true
    ;   is_autoloadable(Name, Arity)
    ).

% The goals, at any depth, that can be Name/Arity. A closure is written with fewer arguments.
passed_matches([], _, _) -->
    [].
passed_matches([Goal|Goals], Name, Arity) -->
    { Goal = goal(WrittenName/WrittenArity, _, Place, Inner) },
    (   { WrittenName == Name,
          ( Place == closure -> WrittenArity =< Arity ; WrittenArity =:= Arity )
        }
    ->  [Goal]
    ;   []
    ),
    passed_matches(Inner, Name, Arity),
    passed_matches(Goals, Name, Arity).
