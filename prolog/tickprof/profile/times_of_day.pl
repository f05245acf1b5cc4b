:- module(tickprof_times_of_day,
          [ bounds_instants/3           % +Given, +Spans, -Bounds
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [max_list/2, member/2, min_list/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../base/time_text', [time_parts/2]).

/** <module> Find the moment that a time of day means in some logs

An instant is a number of microseconds since 1970. A time without a date recurs each
day, and a local time comes twice when the clocks go back. So each reading of the
bounds is tried, and exactly one must fit the logs.
*/

day(86400000000).

% A later date cannot be formatted. Only a forged log gets there.
last_instant(200000000000000000).

%!  bounds_instants(+Given:pair, +Spans:list(pair), -Bounds:pair) is det.
%
%   Given is From-To, each `none`, seconds or a time. In Bounds, each time is
%   instant(Instant). Spans has the first and last instant of each run.
%
%   @error tickprof_window(Why), where Why is outside(First, Last) or ambiguous(One, Other).

bounds_instants(From0-To0, Spans0, Bounds) :-
    maplist(parsed, [From0, To0], [From, To]),
    maplist(capped, Spans0, Spans),
    pairs_keys_values(Spans, Firsts, Lasts),
    min_list(Firsts, First),
    max_list(Lasts, Last),
    (   readings(From-To, Spans, within, Within),
        Within \== []
    ->  Readings = Within
    ;   readings(From-To, Spans, near(First-Last), Readings)
    ),
    (   Readings = [Bounds]
    ->  true
    ;   Readings = [One, Other|_]
    ->  differing(One, Other, Why),
        throw(error(tickprof_window(Why), _))
    ;   throw(error(tickprof_window(outside(First, Last)), _))
    ).

parsed(Given, Bound) :-
    (   time_parts(Given, Time)
    ->  Bound = Time
    ;   Bound = Given
    ).

capped(First0-Last0, First-Last) :-
    last_instant(Limit),
    First is min(First0, Limit),
    Last is min(Last0, Limit).

differing(instant(One)-_, instant(Other)-_, Why), One =\= Other => Why = ambiguous(One, Other).
differing(_-instant(One), _-instant(Other), Why) => Why = ambiguous(One, Other).

readings(Given, Spans, Reach, Readings) :-
    findall(Bounds, ( member(Span, Spans), reading(Given, Span, Reach, Bounds) ), All),
    sort(All, Readings).

% Two times mean a window that meets the span. One time means an instant within the span, or
% else one nearby that leaves all of it.
reading(From-To, First-Last, Reach, Bounds), is_time(From), is_time(To) =>
    Reach == within,
    window(From, To, First-Last, Begin, End),
    Begin =< End, Begin =< Last, End > First,
    Bounds = instant(Begin)-instant(End).
reading(From-To, Span, Reach, Bounds), is_time(From) =>
    instant(From, Span, Begin),
    is_reached(Reach, from, From, Span, Begin),
    Bounds = instant(Begin)-To.
reading(From-To, Span, Reach, Bounds) =>
    instant(To, Span, End),
    is_reached(Reach, to, To, Span, End),
    Bounds = From-instant(End).

is_time(time(_, _, _)).

is_dated(time(date(_, _, _), _, _)).

is_reached(within, _, _, First-Last, Instant) =>
    between(First, Last, Instant).
is_reached(near(First-Last), Side, Time, _, Instant) =>
    (   Side == from
    ->  Instant < Last, Distance is First - Instant
    ;   Instant > First, Distance is Instant - Last
    ),
    day(Day),
    % Without a date, it must be nearer than the same time on the other side of the logs.
    ( is_dated(Time) -> true ; 2 * Distance < Day - (Last - First) ).

% A time without a date is within a day of the other bound, so a window can pass midnight.
window(From, To, Span, Begin, End) :-
    (   is_dated(To)
    ->  instant(To, Span, End),
        (   is_dated(From)
        ->  instant(From, Span, Begin)
        ;   findall(Instant, ( instant(From, End-End, Instant), Instant =< End ), Before),
            max_list(Before, Begin)
        )
    ;   instant(From, Span, Begin),
        findall(Instant, ( instant(To, Begin-Begin, Instant), Instant >= Begin ), After),
        min_list(After, End)
    ).

% The instants around a span at which a clock shows this time. The first days of a long span
% are enough to find that there are several.
instant(time(Date, Seconds, Zone), First-Last, Instant) :-
    day(Day),
    (   Date = date(Year, Month, DayOfMonth)
    ->  date_time_stamp(date(Year, Month, DayOfMonth, 0, 0, 0, 0, -, -), Stamp),
        Midnight is round(Stamp)
    ;   Earliest is First // Day - 2,
        Latest is min(Last // Day + 2, Earliest + 8),
        between(Earliest, Latest, Number),
        Midnight is Number * 86400
    ),
    Shown is Midnight + Seconds,
    zone_offset(Zone, Shown, West),
    Instant is round((Shown + West) * 1000000).

% West is the seconds by which the zone is behind UTC when its clocks show this time. There are
% two when they go back, and none when they skip it.
zone_offset(west(Seconds), _, West) =>
    West = Seconds.
zone_offset(local, Shown, West) =>
    findall(Offset, ( member(Step, [-86400, 86400]), local_offset(Shown + Step, Offset) ), Found),
    sort(Found, Offsets),
    member(West, Offsets),
    local_offset(Shown + West, West).

local_offset(Expression, West) :-
    Stamp is Expression,
    stamp_date_time(Stamp, date(_, _, _, _, _, _, Offset, _, _), local),
    West = Offset.
