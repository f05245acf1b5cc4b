:- module(tickprof_start_up,
          [ start_from_environment/0
          ]).
:- use_module('../base/options', [checked_options/3]).
:- use_module('../base/option_types', [text_term/2]).
:- use_module('../record/inferences', [count_after_loading/0]).
:- use_module('../record/recording', [start_run/2]).

/** <module> Start a run because the variable TICKPROF asks for one
*/

%!  start_from_environment is det.
%
%   The variable holds a list of recording options. Whatever is wrong with it, the
%   program must still run. The run ends at halt.

start_from_environment :-
    (   getenv('TICKPROF', Text),
        Text \== ''
    ->  catch(start(Text), Error, print_message(warning, tickprof(bad_variable(Text, Error))))
    ;   true
    ).

start(Text) :-
    text_term(Text, Given),
    checked_options([recording], Given, Options),
    ignore(( start_run(Options, kept), count_after_loading )).
