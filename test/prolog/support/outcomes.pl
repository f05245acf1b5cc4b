:- module(outcomes,
          [ outcome/3                   % ?Template, :Goal, -Outcome
          ]).

/** <module> All that a caller can see of a goal
*/

:- meta_predicate outcome(?, 0, -).

%!  outcome(?Template, :Goal, -Outcome:list) is det.
%
%   Outcome has more(Template) or last(Template) for each answer, by whether it
%   left a choice point, and then threw(Ball) if Goal did.

outcome(Template, Goal, Outcome) :-
    findall(Event, catch(answer(Template, Goal, Event), Ball, Event = threw(Ball)), Outcome).

answer(Template, Goal, Event) :-
    call_cleanup(Goal, Done = true),
    (   Done == true
    ->  Event = last(Template)
    ;   Event = more(Template)
    ).
