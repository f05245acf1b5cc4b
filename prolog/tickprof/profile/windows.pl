:- module(tickprof_windows,
          [ seconds_window/2,           % +Options, -Window
            runs_windows/3,             % +Runs, +Options, -Windows
            logs_span/3,                % +Logs, -Start, -End
            log_extent/2                % +Log, -Microseconds
          ]).
:- use_module(library(apply), [include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [max_list/2, member/2, min_list/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- autoload(times_of_day, [bounds_instants/3]).

/** <module> What the options from and to leave of each run

A window is `all`, or From-To in microseconds since the run's start.
*/

%!  seconds_window(+Options:list, -Window) is semidet.
%
%   Fails if Options have a time of day, whose meaning depends on the logs.

seconds_window(Options, Window) :-
    option_bounds(Options, Bounds),
    bounds_window(Bounds, no_start, Window).

%!  runs_windows(+Runs:list(list(dict)), +Options:list, -Windows:list) is det.
%
%   Each run is a list of pieces.

runs_windows(Runs, Options, Windows) :-
    option_bounds(Options, Given),
    (   bounds_window(Given, no_start, Window)
    ->  findall(Window, member(_, Runs), Windows)
    ;   maplist(run_span, Runs, Starts, Spans),
        bounds_instants(Given, Spans, Bounds),
        maplist(bounds_window(Bounds), Starts, Windows)
    ).

option_bounds(Options, From-To) :-
    ( memberchk(from(From), Options) -> true ; From = none ),
    ( memberchk(to(To), Options) -> true ; To = none ).

% The pieces tell of the time from First to Last, in microseconds since 1970.
run_span(Pieces, Start, First-Last) :-
    Pieces = [Piece|_],
    Start = Piece.start_time,
    maplist(get_dict(earliest), Pieces, Beginnings),
    maplist(get_dict(duration), Pieces, Ends),
    min_list(Beginnings, Earliest),
    max_list(Ends, Latest),
    First is Start + Earliest,
    Last is Start + Latest.

bounds_window(none-none, _, Window) =>
    Window = all.
bounds_window(From-To, Start, Window) =>
    run_time(From, Start, 0, Begin),
    run_time(To, Start, 1000000000000000000, End),
    Window = Begin-End.

run_time(none, _, Default, Time) => Time = Default.
run_time(Seconds, _, _, Time), number(Seconds) => Time is round(Seconds * 1000000).
run_time(instant(Instant), Start, _, Time) => Time is max(0, Instant - Start).
run_time(_, _, _, _) => fail.

%!  logs_span(+Logs:list(dict), -Start:integer, -End:integer) is det.
%
%   The time that the logs' windows cover, in microseconds since 1970.

logs_span(Logs, Start, End) :-
    maplist(log_span, Logs, All),
    include(has_length, All, Met),
    ( Met == [] -> All = [First|_], Spans = [First] ; Spans = Met ),
    pairs_keys_values(Spans, Starts, Ends),
    min_list(Starts, Start),
    max_list(Ends, End).

log_span(Log, Start-End) :-
    (   From-To = Log.window
    ->  true
    ;   From = 0, To = Log.duration
    ),
    Start is Log.start_time + From,
    End is Log.start_time + max(From, min(To, Log.duration)).

has_length(Start-End) :-
    End > Start.

%!  log_extent(+Log:dict, -Microseconds:nonneg) is det.
%
%   For how long a time Log tells of its run, within its window.

log_extent(Log, Microseconds) :-
    run_span(Log.pieces, _, First-_),
    log_span(Log, Start-End),
    Microseconds is max(0, End - max(First, Start)).
