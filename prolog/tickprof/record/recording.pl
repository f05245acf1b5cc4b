:- module(tickprof_recording,
          [ open_run/2,                 % +Options, +Lifetime
            start_run/2,                % +Options, +Lifetime
            resume_run/1,               % +Period
            resume_for_loading/0,
            pause_run/0,
            toggle_run/0,
            close_run/0,
            abandon_run/0,
            at_exec/1,                  % :Goal
            leave_forks_unrecorded/0,
            delete_closed_logs/0,
            delete_temporary_logs/0,
            latest_log/1,               % -File
            latest_run/1,               % ?Run
            latest_pieces/1,            % -Files
            latest_pieces/2,            % -Present, -Gone
            previous_pieces/2,          % -Present, -Gone
            sampling_run/1,             % -Run
            run_section/2,              % +Run, -Section
            files_since/3,              % +Run, +Section, -Files
            log_failures/1,             % -Pairs
            log_failure/2               % +File, -Text
          ]).
:- use_module(library(apply), [maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../count/loaded', [loaded_predicate/4, retire_unloaded/0]).
:- use_module('../base/foreign',
              [ '$tickprof_close'/2, '$tickprof_flush'/2, '$tickprof_kernel_tick'/1,
                '$tickprof_pieces'/1, '$tickprof_sections'/2, '$tickprof_state'/1
              ]).
:- use_module(display_names, [record_display_names/0]).
:- use_module(earlier_log, [replacing_log/3]).
:- use_module(exec, [around_exec/1]).
:- use_module(guest, [forget_guest_run/0, guest_user/1, remove_guest_run/0]).
:- use_module(indexes, [record_indexes/0]).
:- use_module(inferences, [record_inferences/1, set_loading_aside/0]).
:- use_module(last_call, [restore_last_call/0, suspend_last_call/0]).
:- use_module(log_files,
              [ delete_log/1, forget_log/1, is_present/1, log_place/3, own_piece/2, place_path/2,
                remember_log/2
              ]).
:- use_module(log_settings, [first_period/2]).
:- use_module('../base/probe', [must_know_vm/0]).
:- use_module(recorder,
              [create_log/4, new_run/1, sized_pieces/3, start_sampling/2, stop_sampling/0, transition/1]).
:- use_module(routes, [label_routes/1, prepare_routes/1]).
:- use_module(tables, [record_tables/0]).
:- use_module(threads, [system_threads/2]).

/** <module> The life of a run

A run is closed, paused or sampling. C keeps that state, since a fork or a
fatal signal changes it too; this module keeps the rest. Each transition
holds the mutex `tickprof`, and fails quietly where it is not allowed.
*/

:- dynamic
    latest/2,                           % Process, Pieces
    setting/1,                          % of the latest run
    is_loading/0,
    failure/2,                          % File, Text
    exec_hook/2.                        % Process, Goal
:- volatile latest/2, setting/1, is_loading/0, failure/2, exec_hook/2.

:- meta_predicate
    close_run(0),
    at_exec(0).

is_open :-
    \+ '$tickprof_state'(closed),
    \+ guest_user(_).

%!  open_run(+Options:list, +Lifetime:atom) is semidet.
%
%   Options are checked. Fails if a run is open that was not abandoned.

open_run(Options, Lifetime) :-
    must_know_vm,
    option_value(threads(Threads), Options),
    system_threads(Threads, Tids),
    log_place(Options, Lifetime, Place),
    prepare_routes(Options),
    ignore(close_run(setting(abandoned))),
    transition(( \+ is_open,
                 remove_guest_run,
                 set_loading_aside,
                 ( known_pieces(Previous) -> true ; Previous = [] ),
                 open_log(Place, Lifetime, Tids, Options),
                 keep_previous(Previous),
                 around_exec(close_for_exec),
                 apply_options(Options)
               )).

%!  start_run(+Options:list, +Lifetime:atom) is semidet.
%
%   Open a run and sample. If sampling is refused, no run stays open.

start_run(Options, Lifetime) :-
    log_place(Options, Lifetime, Place),
    place_path(Place, Path),
    replacing_log(Path, Options,
                  ( open_run(Options, Lifetime),
                    catch(resume_run(same), Error, ( close_run, throw(Error) ))
                  )).

keep_previous(Pieces) :-
    assertz(setting(previous(Pieces))),
    delete_closed_logs(temporary, Pieces).

apply_options(Options) :-
    option_value(routes(Routes), Options),
    label_routes(Routes),
    (   option_value(last_call(false), Options)
    ->  suspend_last_call
    ;   true
    ).

open_log(Place, Lifetime, Tids, Options) :-
    create_log(Place, Tids, Options, Piece),
    remember_run(Piece, Lifetime, Options),
    assertz(setting(opened(Place, Lifetime, Options))).

remember_pieces(Pieces, Lifetime) :-
    forall(member(Piece, Pieces), remember_log(Piece, Lifetime)),
    current_prolog_flag(pid, Process),
    retractall(latest(_, _)),
    assertz(latest(Process, Pieces)).

remember_run(Piece, Lifetime, Options) :-
    remember_pieces([Piece], Lifetime),
    Piece = piece(File, _, _),
    retractall(failure(File, _)),
    retractall(setting(_)),
    new_run(Run),
    assertz(setting(run(Run))),
    option_value(time(Clock), Options),
    first_period(Options, Period),
    assertz(setting(period(Period))),
    assertz(setting(clock(Clock))).

%!  resume_run(+Period) is semidet.
%
%   Sample every Period microseconds, or as before if Period is `same`.

resume_run(Period) :-
    transition(( retractall(is_loading), resume(Period) )).

%!  resume_for_loading is semidet.
%
%   Until the next resume_run/1, the log sets its samples aside as loading. So does that of a fork.

resume_for_loading :-
    transition(( assertz(is_loading), resume(same) )).

resume(Wanted) :-
    is_open,
    period(Wanted, Period),
    ( is_loading -> start_sampling(Period, true) ; start_sampling(Period, false) ),
    set(period(_), period(Period)),
    set(started, started),
    retractall(setting(abandoned)).

period(Wanted, Period) :-
    (   Wanted == same
    ->  once(setting(period(Asked)))
    ;   Asked = Wanted
    ),
    '$tickprof_kernel_tick'(Tick),
    (   setting(clock(user)),
        Asked < Tick
    ->  Period = Tick,
        Rate is round(1000000 / Tick),
        print_message(warning, tickprof(user_rate(Rate)))
    ;   Period = Asked
    ).

set(Old, New) :-
    (   setting(New)
    ->  true
    ;   retractall(setting(Old)),
        assertz(setting(New))
    ).

%!  pause_run is semidet.
%
%   Fails if the latest run was never started.

pause_run :-
    transition(( ( is_open -> stop_sampling ; true ), setting(started) )).

%!  toggle_run is semidet.

toggle_run :-
    transition((   is_open,
                   '$tickprof_state'(sampling)
               ->  stop_sampling
               ;   resume(same)
               )).

%!  close_run is semidet.

close_run :-
    close_run(true).

close_run(Condition) :-
    transition(( is_open, Condition, call_cleanup(close_log, restore_last_call) )).

close_log :-
    stop_sampling,
    label_routes(false),
    record_indexes,
    record_tables,
    record_display_names,
    once(setting(opened(_, Lifetime, Options))),
    record_inferences(Options),
    retire_unloaded,
    '$tickprof_close'(Sized, Failure),
    once(latest(_, [First])),
    forget_log(First),
    sized_pieces(First, Sized, Pieces),
    remember_pieces(Pieces, Lifetime),
    forall(member(File-_, Sized), retractall(failure(File, _))),
    (   Failure \== "",
        last(Sized, Last-_)
    ->  assertz(failure(Last, Failure))
    ;   true
    ).

:- public continue_in_child/1.

% C calls this in the child of fork/1. The run is not of the child's asking, so profinit replaces it.
continue_in_child(Sampling) :-
    catch(transition(reopen(Sampling)), Error, print_message(warning, Error)).

reopen(_) :-
    forget_guest_run,
    !.
reopen(_) :-
    setting(unrecorded_forks),
    !.
reopen(Sampling) :-
    once(setting(opened(Place, Lifetime, Options))),
    once(setting(period(Period))),
    open_log(Place, Lifetime, [], [overwrite(false)|Options]),
    set(period(_), period(Period)),
    (   Sampling == true
    ->  resume(same)
    ;   true
    ),
    set(abandoned, abandoned).

%!  at_exec(:Goal) is det.
%
%   Run Goal when this process calls exec/1, as at_halt/1 would at its end.

at_exec(Goal) :-
    current_prolog_flag(pid, Process),
    assertz(exec_hook(Process, Goal)).

% Counts reach the log only when it is closed. If Exec returns, it has failed.
close_for_exec(Exec) :-
    current_prolog_flag(pid, Process),
    '$tickprof_state'(State),
    (   once(( loaded_predicate(_, _, _, _) ; exec_hook(Process, _) )),
        close_run
    ->  call_cleanup(( forall(exec_hook(Process, Hook), Hook), Exec ),
                     catch(transition(go_on(State)), Error, print_message(warning, Error)))
    ;   call(Exec)
    ).

% The run goes on in another log, and is read together with the closed one.
go_on(State) :-
    once(setting(opened(Place, Lifetime, Options))),
    option_value(threads(Threads), Options),
    system_threads(Threads, Tids),
    forall(latest(_, Closed), assertz(setting(closed(Closed)))),
    create_log(Place, Tids, [overwrite(false)|Options], Piece),
    remember_pieces([Piece], Lifetime),
    apply_options(Options),
    (   State == sampling
    ->  resume(same)
    ;   true
    ).

%!  leave_forks_unrecorded is det.
%
%   A child that is forked during the open run opens no log of its own.

leave_forks_unrecorded :-
    set(unrecorded_forks, unrecorded_forks).

%!  abandon_run is semidet.
%
%   Pause the open run, and let the next one replace it.

abandon_run :-
    transition(( is_open, stop_sampling, set(abandoned, abandoned) )).

%!  delete_closed_logs is det.
%!  delete_temporary_logs is det.

delete_closed_logs :-
    transition(delete_closed_logs(_, [])).

delete_temporary_logs :-
    transition(delete_closed_logs(temporary, [])).

delete_closed_logs(Lifetime, Spared) :-
    forall(( own_piece(Piece, Lifetime),
             \+ memberchk(Piece, Spared),
             \+ ( is_open, latest(_, [Piece]) )
           ),
           ( delete_log(Piece),
             forall(( latest(_, Pieces), memberchk(Piece, Pieces) ), retractall(latest(_, Pieces)))
           )).

%!  latest_log(-File:atom) is semidet.
%
%   The newest piece of the open or latest run's log.

latest_log(File) :-
    latest_pieces(Files),
    last(Files, File).

%!  latest_run(?Run:integer) is semidet.
%
%   Run tells the open or latest run from all others.

latest_run(Run) :-
    setting(run(Run)),
    !.

%!  latest_pieces(-Files:list(atom)) is semidet.
%
%   The files that the open or latest run keeps, oldest first.

latest_pieces(Files) :-
    transition(known_pieces(Pieces)),
    maplist(arg(1), Pieces, Files).

known_pieces(Pieces) :-
    current_prolog_flag(pid, Process),
    once(latest(Process, Known)),
    (   is_open
    ->  Known = [First],
        '$tickprof_pieces'(Sized),
        sized_pieces(First, Sized, Own)
    ;   Own = Known
    ),
    findall(Closed, setting(closed(Closed)), Logs, [Own]),
    append(Logs, Pieces).

%!  latest_pieces(-Present:list(atom), -Gone:list(atom)) is semidet.
%
%   Likewise, apart from those that someone has deleted or replaced. An open run is
%   brought up to date first.

latest_pieces(Present, Gone) :-
    transition(( flush_open_run, known_pieces(Pieces) )),
    present_files(Pieces, Present, Gone).

%!  previous_pieces(-Present:list(atom), -Gone:list(atom)) is semidet.
%
%   Likewise for the run before that.

previous_pieces(Present, Gone) :-
    transition(setting(previous(Pieces))),
    Pieces \== [],
    present_files(Pieces, Present, Gone).

present_files(Pieces, Present, Gone) :-
    partition(is_present, Pieces, Found, Missing),
    maplist(arg(1), Found, Present),
    maplist(arg(1), Missing, Gone).

% The writer hands over what it holds, and writes its file again if that is gone.
flush_open_run :-
    (   is_open
    ->  ignore('$tickprof_flush'(_, _))
    ;   true
    ).

%!  sampling_run(-Run:integer) is semidet.
%
%   Run is sampling now. It is the program's or a guest.

sampling_run(Run) :-
    transition(( '$tickprof_state'(sampling),
                 ( guest_user(Run) -> true ; latest_run(Run) )
               )).

%!  run_section(+Run:integer, -Section:compound) is semidet.
%
%   Run is open, and writes the section(PieceNumber, File, Offset) of its log now.

run_section(Run, Section) :-
    transition(( is_open_run(Run), '$tickprof_sections'(0x7fffffffffffffff, [Section]) )).

is_open_run(Run) :-
    (   guest_user(Run)
    ->  true
    ;   latest_run(Run),
        is_open
    ).

%!  files_since(+Run:integer, +Section:compound, -Files:list(atom)) is semidet.
%
%   Files are the piece with Section and all later ones, or [] if Run no longer keeps
%   that piece. Fails unless Run is the latest run or a guest.

files_since(Run, section(Number, File, _), Files) :-
    transition((   is_open_run(Run)
               ->  '$tickprof_sections'(Number, Sections),
                   maplist(arg(2), Sections, Kept)
               ;   latest_run(Run),
                   latest_pieces(Kept)
               )),
    (   append(_, [File|Later], Kept)
    ->  Files = [File|Later]
    ;   Files = []
    ).

%!  log_failure(+File:atom, -Text:string) is semidet.
%
%   Why this process stopped writing File. A full disk may have left no room
%   to say so in the log.

log_failure(File, Text) :-
    failure(File, Text),
    !.

%!  log_failures(-Pairs:list(pair)) is det.
%
%   Pairs has File-Text for each failure that log_failure/2 knows.

log_failures(Pairs) :-
    findall(File-Text, failure(File, Text), Pairs).
