:- module(tickprof_excerpt,
          [ with_excerpt/3              % :Wait, -Profile, :Use
          ]).
:- use_module(library(lists), [append/3]).
:- use_module(foreign, ['$tickprof_flush'/1, '$tickprof_state'/1]).
:- use_module(profile, [profile_of/3]).
:- use_module(recording).

/** <module> The profile of the next few seconds, without disturbing the program's own run
*/

:- meta_predicate with_excerpt(0, -, 0).

%!  with_excerpt(:Wait, -Profile, :Use) is semidet.
%
%   Profile covers the time that Wait takes, and can be read while Use runs. It is
%   a window on the open run. Without one, a run is opened and removed again.
%
%   @error tickprof_excerpt(paused) or tickprof_excerpt(replaced).

with_excerpt(Wait, Profile, Use) :-
    setup_call_cleanup(
        ( open_guest_run(Guest) -> true ; Guest = none ),
        ( excerpt(Wait, Profile), once(Use) ),
        close_guest_run(Guest)).

excerpt(Wait, Profile) :-
    (   '$tickprof_state'(sampling),
        latest_run(Run),
        latest_log(First),
        '$tickprof_flush'(From)
    ->  true
    ;   throw(error(tickprof_excerpt(paused), _))
    ),
    once(Wait),
    (   '$tickprof_flush'(To)
    ->  Window = [from(From), to(To)]
    ;   Window = [from(From)]           % the run has ended
    ),
    (   latest_run(Run),
        latest_pieces(Pieces)
    ->  pieces_since(First, Pieces, Wanted)
    ;   throw(error(tickprof_excerpt(replaced), _))
    ),
    profile_of(Wanted, Window, Profile).

pieces_since(First, Pieces, Wanted) :-
    (   append(_, [First|Later], Pieces)
    ->  Wanted = [First|Later]
    ;   Wanted = Pieces
    ).
