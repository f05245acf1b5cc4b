:- module(tickprof_excerpt,
          [ with_excerpt/3              % :Wait, -Profile, :Use
          ]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../base/foreign', ['$tickprof_flush'/2]).
:- use_module('../profile/profile', [profile_of/3]).
:- use_module('../record/recording',
              [close_guest_run/1, log_failure/2, open_guest_run/1, run_files/2, sampling_run/1]).
:- use_module('../profile/replays', [freeing_replays/1]).

/** <module> The profile of the next few seconds, without disturbing the program's own run
*/

:- meta_predicate with_excerpt(0, -, 0).

%!  with_excerpt(:Wait, -Profile, :Use) is semidet.
%
%   Profile covers the time that Wait takes, and can be read while Use runs. It is
%   a window on the open run. Without one, a run is opened and removed again.
%
%   @error tickprof_excerpt(Why), where Why is `paused`, `replaced` or `unwritten`.

with_excerpt(Wait, Profile, Use) :-
    setup_call_cleanup(
        ( open_guest_run(Guest) -> true ; Guest = none ),
        freeing_replays(( excerpt(Wait, Profile), Use )),
        close_guest_run(Guest)).

excerpt(Wait, Profile) :-
    (   sampling_run(Run),
        '$tickprof_flush'(From, WholeAtStart),
        run_files(Run, Before)
    ->  last(Before, First)
    ;   refuse(paused)
    ),
    must_be_whole(WholeAtStart, From),
    once(Wait),
    (   '$tickprof_flush'(To, WholeSince)
    ->  Window = [from(From), to(To)]
    ;   Window = [from(From)],          % the run has ended
        WholeSince = From
    ),
    (   run_files(Run, Pieces)
    ->  pieces_since(First, Pieces, Wanted)
    ;   refuse(replaced)
    ),
    must_be_whole(WholeSince, From),
    (   member(File, Wanted),
        ( log_failure(File, _) ; \+ exists_file(File) )
    ->  refuse(unwritten)
    ;   profile_of(pieces(Wanted), Window, Profile)
    ).

must_be_whole(WholeSince, From) :-
    (   WholeSince =< From
    ->  true
    ;   refuse(unwritten)
    ).

refuse(Why) :-
    throw(error(tickprof_excerpt(Why), _)).

pieces_since(First, Pieces, Wanted) :-
    (   append(_, [First|Later], Pieces)
    ->  Wanted = [First|Later]
    ;   Wanted = Pieces
    ).
