:- module(tickprof_inferences,
          [ aside/1,                    % :Goal
            set_aside/1,                % +Boolean
            set_loading_aside/0,
            count_after_loading/0,
            record_inferences/1         % +Options
          ]).
:- use_module('../base/foreign', ['$tickprof_log_inferences'/0, '$tickprof_set_aside'/2]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../base/private', [internal_goal/2, wrap_in_context/4]).
:- use_module('../count/loaded', [loaded_predicate/4]).

/** <module> Count the program's inferences, without those of loading and tickprof's own

C sums those of all threads while a run samples, but for the threads that are set aside. Setting one
aside takes a few inferences, and always the same number.
*/

:- meta_predicate aside(0).

:- dynamic wrapped/0.
:- volatile wrapped/0.

:- multifile user:message_hook/3.
:- dynamic user:message_hook/3.

%!  aside(:Goal) is semidet.
%
%   Run Goal once, and leave out its inferences.

aside(Goal) :-
    setup_call_cleanup('$tickprof_set_aside'(true, Was), once(Goal), '$tickprof_set_aside'(Was, _)).

%!  set_aside(+Boolean:boolean) is det.
%
%   Say whether this thread's inferences are left out from here on.

set_aside(Boolean) :-
    '$tickprof_set_aside'(Boolean, _).

%!  set_loading_aside is det.
%
%   The wrappers stay when the run ends, since a thread may be inside one. They call nothing of this
%   module, under which the loading would count as the profiler's work.

set_loading_aside :-
    (   wrapped
    ->  true
    ;   forall(internal_goal(load, Loading),
               wrap_in_context(Loading, _, Load,
                               setup_call_cleanup(tickprof_foreign:'$tickprof_set_aside'(true, Was), Load,
                                                  tickprof_foreign:'$tickprof_set_aside'(Was, _)))),
        assertz(wrapped)
    ).

%!  count_after_loading is det.
%
%   For a run that starts in a load, which no wrapper has seen begin.

count_after_loading :-
    (   prolog_load_context(source, _)
    ->  set_aside(true),
        asserta((user:message_hook(load_file(done(0, _, _, _, _, _)), _, _) :-
                     tickprof_inferences:end_loading))
    ;   true
    ).

:- public end_loading/0.

end_loading :-
    retract((user:message_hook(_, _, _) :- tickprof_inferences:end_loading)),
    set_aside(false),
    fail.

%!  record_inferences(+Options:list) is det.
%
%   Counters and snapshots make inferences of their own, so a run that has them gets no figure.

record_inferences(Options) :-
    (   ( loaded_predicate(_, _, _, _) ; option_value(memory(true), Options) )
    ->  true
    ;   '$tickprof_log_inferences'
    ).
