:- module(bench_modes,
          [ mode/3                      % ?Name, -Setup, -Goal
          ]).

/** <module> The ways in which the benchmark runs a program
*/

%!  mode(?Name:atom, -Setup:callable, -Goal:callable) is nondet.
%
%   In a fresh process, Setup runs, the program loads, and Goal is timed. Both run in
%   `user`, where the program defines main/0. Every mode is compared with `plain`, so
%   the ratios of `plain` itself show the machine's noise.

mode(plain,    true,                          main).
mode(loaded,   use_module(library(tickprof)), main).
mode(profile,  profile(true),                 profile(main)).
mode(tickprof, use_module(library(tickprof)), (profinit, profon, main, profoff, profend)).

% The report of profile/1 is no part of the cost of recording.
:- multifile prolog:show_profile_hook/1.
prolog:show_profile_hook(_).
