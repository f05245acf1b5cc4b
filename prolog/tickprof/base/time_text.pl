:- module(tickprof_time_text,
          [ time_parts/2                % +Given, -Time
          ]).

/** <module> Read a time of day, with or without a date and a zone
*/

%!  time_parts(+Given, -Time:compound) is semidet.
%
%   Given is Hour:Minute, Hour:Minute:Second, or a text such as '14:05', '14:05:30.5Z' or
%   '2026-03-01 14:05 +01:00'. Time is time(Date, SecondsSinceMidnight, Zone). Date is
%   date(Year, Month, Day) or `any`, and Zone is `local` or west(Seconds).

time_parts(Hour:Minute:Second, Time) =>
    day_seconds(Hour, Minute, Second, Seconds),
    Time = time(any, Seconds, local).
time_parts(Hour:Minute, Time) =>
    time_parts(Hour:Minute:0, Time).
time_parts(Text, Time), ( atom(Text) ; string(Text) ) =>
    atom_codes(Text, Codes),
    once(phrase(time(Time), Codes)).
time_parts(_, _) =>
    fail.

day_seconds(Hour, Minute, Second, Seconds) :-
    integer(Hour), between(0, 23, Hour),
    integer(Minute), between(0, 59, Minute),
    number(Second), Second >= 0, Second < 60,
    Seconds is 3600 * Hour + 60 * Minute + Second.

time(time(Date, Seconds, Zone)) -->
    date(Date),
    ( digits(2, Hour) ; digits(1, Hour) ), `:`, digits(2, Minute), second(Second),
    { day_seconds(Hour, Minute, Second, Seconds) },
    zone(Zone).

% Prolog takes 30 February for a day in March, so the date must come back as it was given.
date(date(Year, Month, Day)) -->
    digits(4, Year), `-`, digits(2, Month), `-`, digits(2, Day), ( `T` ; ` ` ),
    { date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp),
      stamp_date_time(Stamp, Back, 0),
      Back = date(Year, Month, Day, _, _, _, _, _, _)
    }.
date(any) -->
    [].

second(Second) -->
    `:`, digits(2, Whole),
    (   `.`, { between(1, 9, Count) }, digits(Count, Fraction),
        { Second is Whole + Fraction / 10.0 ** Count }
    ;   { Second = Whole }
    ).
second(0) -->
    [].

zone(local) -->
    [].
zone(west(Seconds)) -->
    ( ` ` ; [] ),
    (   ( `Z` ; `UTC` ), { Seconds = 0 }
    ;   ( `+`, { Sign = -1 } ; `-`, { Sign = 1 } ),
        digits(2, Hour), ( `:` ; [] ), digits(2, Minute),
        { day_seconds(Hour, Minute, 0, Distance), Seconds is Sign * Distance }
    ).

digits(Count, Number) -->
    digits(Count, 0, Number).

digits(0, Number, Number) -->
    !.
digits(Count, Number0, Number) -->
    [Code],
    { between(0'0, 0'9, Code),
      Number1 is 10 * Number0 + Code - 0'0,
      Left is Count - 1
    },
    digits(Left, Number1, Number).
