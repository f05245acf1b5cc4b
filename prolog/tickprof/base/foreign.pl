:- module(tickprof_foreign,
          [ no_recorder/1,              % -Formal
            '$tickprof_kernel_tick'/1,
            '$tickprof_open'/6,
            '$tickprof_resume'/2,
            '$tickprof_pause'/0,
            '$tickprof_flush'/2,
            '$tickprof_display_name'/2,
            '$tickprof_looked_up'/1,
            '$tickprof_index'/5,
            '$tickprof_log_tables'/6,
            '$tickprof_log_settings'/1,
            '$tickprof_log_inferences'/0,
            '$tickprof_set_aside'/2,
            '$tickprof_watch_stacks'/1,
            '$tickprof_log_holders'/2,
            '$tickprof_pieces'/1,
            '$tickprof_sections'/2,
            '$tickprof_close'/2,
            '$tickprof_host'/1,
            '$tickprof_state'/1,
            '$tickprof_file_hash'/3,
            '$tickprof_open_tracee'/2,
            '$tickprof_close_tracee'/1,
            '$tickprof_has_our_library'/1,
            '$tickprof_is_root'/0,
            '$tickprof_private_directory'/2,
            '$tickprof_run_sandboxed'/5,
            '$tickprof_probe_signals'/0,
            '$tickprof_offsets'/2,
            '$tickprof_trace'/5,
            '$tickprof_tracer_has_ended'/2,
            '$tickprof_fork'/1,
            '$tickprof_exec'/2,
            '$tickprof_await'/1,
            '$tickprof_reap'/2,
            '$tickprof_family'/4,
            '$tickprof_may_trace'/1,
            '$tickprof_stop_forwarding'/0,
            '$tickprof_die_by'/1,
            '$tickprof_add_predicate'/6,
            '$tickprof_add_clause'/7,
            '$tickprof_add_goal'/8,
            '$tickprof_start_meter'/2,
            '$tickprof_call_by_entries'/1,
            '$tickprof_retire'/1,
            '$tickprof_counts'/2,
            '$tickprof_reset_counts'/0,
            '$tickprof_enter_labels'/3,
            '$tickprof_leave_labels'/1,
            '$tickprof_claim_labels'/1,
            '$tickprof_open_draft'/4,
            '$tickprof_close_draft'/3,
            '$tickprof_identify'/2,
            '$tickprof_release'/1,
            '$tickprof_replay'/2,
            '$tickprof_replay'/5,
            '$tickprof_table'/3,
            '$tickprof_show'/8,
            '$tickprof_filter'/4,
            '$tickprof_hide'/3,
            '$tickprof_split'/4,
            '$tickprof_merge'/5,
            '$tickprof_slice'/4,
            '$tickprof_open_calls'/3,
            '$tickprof_sum'/6,
            '$tickprof_sum_groups'/3,
            '$tickprof_sum_nodes'/3,
            '$tickprof_write_folded'/3,
            '$tickprof_write_pprof'/6,
            '$tickprof_write_speedscope'/5,
            '$tickprof_write_page'/4,
            '$tickprof_node'/2,
            '$profnode'/6,
            '$get_pred_pinfo'/4,
            '$profglobs'/7
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(shlib), [use_foreign_library/1]).
:- use_module(build, [build_fault/1]).
:- use_module(messages, []).

/** <module> Load the shared object

The C sources describe the foreign predicates. Reading logs needs no knowledge
of the VM, so it works even where recording is refused.
*/

% The shared object takes libswipl's functions from the global scope, where a host such as Java has
% not put them. The flag names the file that is already loaded.
share_libswipl :-
    (   current_prolog_flag(libswipl, Library),
        sub_atom(Library, _, _, _, 'libswipl.so')
    ->  open_shared_object(Library, _, [global])
    ;   true
    ).

:- if(\+ build_fault(_)).
:- initialization(share_libswipl, now).
:- use_foreign_library(tickprof_binary(tickprof)).
:- endif.

%!  no_recorder(-Formal:compound) is semidet.
%
%   The shared object is not loaded, or was built without the recorder. What it lacks raises Formal.

no_recorder(Formal) :-
    build_fault(Fault),
    ( Fault = built_for(_, _) -> Formal = tickprof_vm(Fault) ; Formal = tickprof_build(Fault) ).
:- if(current_predicate('$tickprof_reader_only'/1)).
no_recorder(tickprof_vm(reader_only(Cause))) :-
    '$tickprof_reader_only'(Cause).
:- endif.

:- if(no_recorder(_)).

% No run is ever open and nothing is counted, but a program that has labels still runs.
idle('$tickprof_state'(closed), true).
idle('$tickprof_pause', true).
idle('$tickprof_set_aside'(_, false), true).
idle('$tickprof_counts'(_, _), fail).
idle('$tickprof_reset_counts', true).
idle('$tickprof_enter_labels'(_, _, _), true).
idle('$tickprof_leave_labels'(_), true).

stub((Head :- Body)) :-
    once(no_recorder(Formal)),
    module_property(tickprof_foreign, exports(Exports)),
    member(Name/Arity, Exports),
    \+ current_predicate(Name/Arity),
    functor(Head, Name, Arity),
    (   idle(Head, Body)
    ->  true
    ;   Body = throw(error(Formal, _))
    ).

term_expansion(stubs, Clauses) :-
    findall(Clause, stub(Clause), Clauses).

stubs.

:- endif.
