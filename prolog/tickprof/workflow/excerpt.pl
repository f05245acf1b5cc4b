:- module(tickprof_excerpt,
          [ with_excerpt/3              % :Wait, -Profile, :Use
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/foreign', ['$tickprof_flush'/2]).
:- use_module('../profile/profile', [excerpt_profile/4]).
:- use_module('../record/guest', [close_guest_run/1, open_guest_run/1]).
:- use_module('../record/recording', [files_since/3, log_failure/2, run_section/2, sampling_run/1]).
:- use_module('../profile/replays', [freeing_replays/1]).

/** <module> The profile of the next few seconds, without disturbing the program's own run
*/

:- meta_predicate with_excerpt(0, -, 0).

%!  with_excerpt(:Wait, -Profile, :Use) is semidet.
%
%   Profile covers the time that Wait takes, and can be read while Use runs. It is
%   a window on the open run. Without one, a run is opened and removed again.
%
%   Several threads can wait at once. They then read in turn, so that together
%   they take one core from the program, and the memory of one profile.
%
%   @error tickprof_excerpt(Why), where Why is `paused`, `replaced` or `unwritten`.

with_excerpt(Wait, Profile, Use) :-
    setup_call_cleanup(
        ( open_guest_run(Guest) -> true ; Guest = none ),
        ( awaited(Wait, Files, Offset, Window),
          with_mutex(tickprof_excerpt,
                     freeing_replays(( read_excerpt(Files, Offset, Window, Profile), Use )))
        ),
        close_guest_run(Guest)).

% The section is asked for first, so that no earlier one has a sample of the window.
awaited(Wait, Files, Offset, Window) :-
    (   sampling_run(Run),
        run_section(Run, Section),
        '$tickprof_flush'(From, WholeAtStart)
    ->  Section = section(_, _, Offset)
    ;   refuse(paused)
    ),
    must_be_whole(WholeAtStart, From),
    once(Wait),
    (   '$tickprof_flush'(To, WholeSince)
    ->  Window = [from(From), to(To)]
    ;   Window = [from(From)],          % the run has ended
        WholeSince = From
    ),
    (   files_since(Run, Section, Files)
    ->  must_be_whole(WholeSince, From)
    ;   refuse(replaced)
    ).

read_excerpt(Files, Offset, Window, Profile) :-
    (   Files \== [],
        forall(member(File, Files), ( exists_file(File), \+ log_failure(File, _) ))
    ->  excerpt_profile(Files, Offset, Window, Profile)
    ;   refuse(unwritten)
    ).

must_be_whole(WholeSince, From) :-
    (   WholeSince =< From
    ->  true
    ;   refuse(unwritten)
    ).

refuse(Why) :-
    throw(error(tickprof_excerpt(Why), _)).
