% innocent
% before: set_prolog_flag(profiling, on)
:- set_prolog_flag(optimise, true).
:- include(queens_repaired).
