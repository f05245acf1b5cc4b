% innocent
% before: set_prolog_flag(profiling, on)
:- set_prolog_flag(optimise, true).
% One generator: there is no earlier place for the test.
palindromic(N) :- between(1, 50000, N), has_palindromic_square(N).
has_palindromic_square(N) :- Square is N * N, number_codes(Square, Codes), reverse(Codes, Codes).
main :- findall(N, palindromic(N), _).
