% Days in a month, with a planted bug and the tests that find it.

:- dynamic holiday/2.
holiday(december, 25).

days(february, Year, Days) :- !, february(Year, Days).
days(Month, _, 30) :- short(Month), !.
days(_, _, 31).

february(Year, 29) :- Year mod 400 =:= 0, !.
february(Year, Days) :- Year mod 100 =:= 0, !, century(Days).
february(Year, 29) :- Year mod 4 =:= 0, !.
february(_, 28).

century(29).                            % the bug: 28 is right

short(april).
short(june).
short(september).
short(november).

weeks(Days, Weeks) :- Weeks is Days // 7.

:- begin_tests(calendar).

test(april, Days == 30) :- days(april, 2023, Days).
test(may, Days == 31) :- days(may, 2023, Days).
test(common, Days == 28) :- days(february, 2023, Days).
test(leap, Days == 29) :- days(february, 2024, Days).
test(year_2000, Days == 29) :- days(february, 2000, Days).
test(year_1900, Days == 28) :- days(february, 1900, Days).

:- end_tests(calendar).
