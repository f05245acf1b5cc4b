:- module(tickprof_recorder,
          [ transition/1,               % :Goal
            new_run/1,                  % -Run
            create_log/4,               % +Place, +Tids, +Options, -Piece
            start_sampling/2,           % +Period, +IsLoading
            stop_sampling/0,
            record_settings/0,
            sized_pieces/3              % +First, +Sized, -Pieces
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/foreign',
              [ '$tickprof_log_settings'/1, '$tickprof_open'/6, '$tickprof_pause'/0,
                '$tickprof_resume'/2, '$tickprof_state'/1
              ]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module(earlier_log, [replacing_log/3]).
:- use_module(holders, [watch_stacks/1]).
:- use_module(inferences, [aside/1]).
:- use_module(log_files, [creation_error/3, place_path/2]).
:- use_module(log_settings, [clock_number/2, log_settings/3]).

/** <module> The process's one recorder, which serves the program's run or a guest run
*/

:- meta_predicate transition(0).

%!  transition(:Goal) is semidet.
%
%   Run Goal once, while no other thread uses the recorder. Signals wait, since Ctrl-C must not
%   leave C and Prolog with different ideas of the run.

transition(Goal) :-
    aside(with_mutex(tickprof, sig_atomic(Goal))).

%!  new_run(-Run:integer) is det.
%
%   Run tells a run from all others of this process.

new_run(Run) :-
    flag(tickprof_runs, Run, Run + 1).

%!  create_log(+Place:compound, +Tids:list(integer), +Options:list, -Piece:compound) is det.
%
%   Open the recorder, paused, on a new log whose first file is Piece.

create_log(Place, Tids, Options, Piece) :-
    place_path(Place, Path),
    replacing_log(Path, Options, open_recorder(Path, Tids, Options, Piece)).

open_recorder(Path, Tids, Options, piece(File, Start, 0)) :-
    log_settings(Path, Options, Log),
    option_value(time(Clock), Options),
    clock_number(Clock, ClockNumber),
    flag_bits(Flags),
    script(Script),
    watch_stacks(Options),
    '$tickprof_open'(Log, ClockNumber, Flags, Script, Tids, Result),
    (   Result = log(File, Start)
    ->  true
    ;   Result = error(Cause, Message),
        creation_error(Path, Cause, Message)
    ).

script(Script) :-
    (   current_prolog_flag(associated_file, Script)
    ->  true
    ;   Script = ''
    ).

%!  start_sampling(+Period:positive_integer, +IsLoading:boolean) is det.
%
%   Sample every Period microseconds.

start_sampling(Period, IsLoading) :-
    (   IsLoading == false, current_prolog_flag(debug, true)
    ->  print_message(warning, tickprof(debug_mode))
    ;   true
    ),
    flag_bits(Bits),
    ( IsLoading == true -> Flags is Bits + 8 ; Flags = Bits ),
    (   '$tickprof_resume'(Period, Flags)
    ->  true
    ;   throw(error(permission_error(handle, signal, prof),
                    context(profon/0, 'profile/1 or another SIGPROF handler is in use')))
    ).

%!  stop_sampling is det.

stop_sampling :-
    record_settings,
    '$tickprof_pause'.

%!  record_settings is det.
%
%   Log the flags that slow a program down, which it may have set since the sampling started. halt/1
%   leaves debug mode before its hooks run.

record_settings :-
    (   '$tickprof_state'(sampling),
        flag_bit(debug, 1, Debug),
        ( current_prolog_flag(occurs_check, false) -> Bits = Debug ; Bits is Debug + 2 ),
        Bits > 0
    ->  '$tickprof_log_settings'(Bits)
    ;   true
    ).

flag_bits(Bits) :-
    flag_bit(debug, 1, Debug),
    flag_bit(optimise, 2, Optimise),
    flag_bit(last_call_optimisation, 4, LastCall),
    Bits is Debug + Optimise + LastCall.

flag_bit(Flag, Bit, Value) :-
    (   current_prolog_flag(Flag, true)
    ->  Value = Bit
    ;   Value = 0
    ).

%!  sized_pieces(+First:compound, +Sized:list(pair), -Pieces:list(compound)) is det.
%
%   Sized is what C gives: File-Size for each piece of the run that began with First.

sized_pieces(piece(_, Start, _), Sized, Pieces) :-
    findall(piece(File, Start, Size), member(File-Size, Sized), Pieces).
