:- module(tickprof_private,
          [ known_predicate/1,          % ?Head
            own_predicate/1,            % ?Head
            predicate_attribute/3,      % +Head, +Key, -Value
            set_dynamic/2,              % +Head, +Boolean
            is_wrapped/1,               % +Head
            resolve_import/1,           % +Head
            is_autoloadable/2,          % +Name, +Arity
            term_cells/2,               % +Term, -Cells
            variant_trie/1,             % -Trie
            tabled_head/2,              % -Head, -Variant
            table_status/2,             % +Trie, ?Status
            table_skeleton/3,           % +Trie, -Variant, -Skeleton
            trie_count/3,               % +Trie, +Key, -Count
            stored_rule/3,              % +Head, -Rule, -Reference
            store_rule/3,               % +Rule, +Owner, +Location
            source_module/1,            % -Module
            source_load_count/2,        % +File, -Count
            is_reloading/1,             % +File
            is_compiling_to_memory/0,
            as_only_loader/1,           % :Goal
            load_qlf/2,                 % +File, +In
            keeping_source_location/1,  % :Goal
            without_style_checks/1,     % :Goal
            startup_goal/3,             % ?When, -Goal, -Where
            run_startup_goal/2,         % +Goal, +Where
            run_first_after_load/2,     % +File, +Goal
            wrap_in_context/4,          % +Goal, -Context, -Original, +Body
            internal_goal/2             % ?Purpose, -Goal
          ]).
:- set_module(base(system)).

/** <module> All that tickprof uses of SWI-Prolog's private predicates

Check this list, and the option '$qlf' in scripts/lib/compile.pl, against a new version of
SWI-Prolog. Heads are qualified. No library is used here, since the caller may be reloading one.
*/

:- meta_predicate
    as_only_loader(0),
    keeping_source_location(0),
    without_style_checks(0).

%!  known_predicate(?Head:compound) is nondet.
%!  own_predicate(?Head:compound) is nondet.
%
%   The module of Head has an entry for it, defined or not; or one that is no import.
%   Unlike predicate_property/2, these and predicate_attribute/3 never autoload.

known_predicate(Head) :-
    '$c_current_predicate'(_, Head).

own_predicate(Head) :-
    known_predicate(Head),
    \+ predicate_attribute(Head, imported, _).

%!  predicate_attribute(+Head:compound, +Key:atom, -Value) is semidet.
%
%   A flag's Value is 0 or 1.

predicate_attribute(Head, Key, Value) :-
    '$get_predicate_attribute'(Head, Key, Value).

%!  set_dynamic(+Head:compound, +Value:boolean) is det.
%
%   Set the flag alone. This is done from another source module, since the predicate
%   would otherwise count as declared by the file being loaded.

set_dynamic(Head, Value) :-
    source_module(Source),
    setup_call_cleanup('$set_source_module'(tickprof_private),
                       '$set_predicate_attribute'(Head, dynamic, Value),
                       '$set_source_module'(Source)).

%!  is_wrapped(+Head:compound) is semidet.

is_wrapped(Head) :-
    known_predicate(Head),
    '$wrapped_predicate'(Head, _).

%!  resolve_import(+Head:compound) is semidet.
%
%   Autoload the predicate now.

resolve_import(Head) :-
    '$define_predicate'(Head).

%!  is_autoloadable(+Name:atom, +Arity:nonneg) is semidet.

is_autoloadable(Name, Arity) :-
    '$in_library'(Name, Arity, _),
    !.

%!  term_cells(+Term, -Cells:nonneg) is det.
%
%   As term_size/2.

term_cells(Term, Cells) :-
    '$term_size'(Term, _, Cells).

%!  variant_trie(-Trie:blob) is nondet.
%
%   Trie leads from calls to their tables: this thread's own, or the shared ones.

variant_trie(Trie) :-
    '$tbl_variant_table'(Trie).

%!  tabled_head(-Head:compound, -Variant:compound) is nondet.
%
%   Variant is the key of Head in such a trie. It lacks the arguments that have a mode.

tabled_head(Module:Head, Module:Variant) :-
    current_module(Module),
    own_predicate(Module:'$table_mode'(_, _, _)),
    predicate_attribute(Module:'$table_mode'(_, _, _), defined, 1),
    Module:'$table_mode'(Head, Variant, _).

%!  table_status(+Trie:blob, ?Status:atom) is semidet.

table_status(Trie, Status) :-
    '$tbl_table_status'(Trie, Status).

%!  table_skeleton(+Trie:blob, -Variant:compound, -Skeleton:compound) is det.
%
%   The keys of Trie are instances of Skeleton, which has the variables of Variant.

table_skeleton(Trie, Variant, Skeleton) :-
    '$tbl_table_status'(Trie, _, Variant, Skeleton).

%!  trie_count(+Trie:blob, +Key:atom, -Count:nonneg) is det.
%
%   As trie_property/2, but faster. Count is 0 if Trie has no such property.

trie_count(Trie, Key, Count) :-
    Property =.. [Key, Value],
    ( '$trie_property'(Trie, Property) -> Count = Value ; Count = 0 ).

%!  stored_rule(+Head:compound, -Rule:callable, -Reference:blob) is nondet.
%
%   As rule/3, but not intercepted, so a counting clause shows its counters.

stored_rule(Head, Rule, Reference) :-
    '$rule'(Head, Rule, Reference).

%!  store_rule(+Rule:compound, +Owner:atom, +Location:compound) is det.
%
%   Add a static clause, as if the file Owner had loaded it from File:Line.

store_rule(Rule, Owner, Location) :-
    '$record_clause'(Rule, Owner, Location).

%!  source_module(-Module:atom) is det.

source_module(Module) :-
    '$current_source_module'(Module).

%!  source_load_count(+File:atom, -Count:nonneg) is det.
%
%   Unlike source_file_property/2, this also counts loads from a stream.

source_load_count(File, Count) :-
    (   '$source_file_property'(File, load_count, Loads)
    ->  Count = Loads
    ;   Count = 0
    ).

%!  is_reloading(+File:atom) is semidet.
%
%   This too holds for a load from a stream.

is_reloading(File) :-
    '$source_file_property'(File, reloading, true).

%!  is_compiling_to_memory is semidet.
%
%   No .qlf file is being written.

is_compiling_to_memory :-
    '$compilation_mode'(database).

%!  as_only_loader(:Goal) is semidet.
%
%   Run Goal once, while no other thread can start to load a file. Fails if one has started.
%   Prolog itself does not keep threads apart that load from a stream.

as_only_loader(Goal) :-
    thread_self(Self),
    sig_atomic(with_mutex('$load_file',
                          ( forall(system:'$loading_file'(_, _, Thread), Thread == Self), Goal ))).

%!  load_qlf(+File:atom, +In:stream) is semidet.
%
%   Load the compiled form of File in half the time of load_files/2. It may set no flag but
%   `optimise`. Without a context, make/0 would import a changed File into `user`.

load_qlf(File, In) :-
    current_prolog_flag(optimise, Optimise),
    call_cleanup('$qlf_load'(In, _), set_prolog_flag(optimise, Optimise)),
    assertz(system:'$load_context_module'(File, tickprof_private, [imports([])])).

%!  keeping_source_location(:Goal) is semidet.
%
%   Run Goal once. It may read terms without moving the loader's position.

keeping_source_location(Goal) :-
    setup_call_cleanup('$push_input_context'(tickprof), once(Goal), '$pop_input_context').

%!  without_style_checks(:Goal) is semidet.

without_style_checks(Goal) :-
    setup_call_cleanup('$style_check'(Style, 0), once(Goal), '$style_check'(_, Style)).

%!  startup_goal(?When:atom, -Goal:compound, -Where) is nondet.
%
%   A file has declared initialization(Goal, When).

startup_goal(When, Goal, Where) :-
    system:'$init_goal'(when(When), Goal, Where).

%!  run_startup_goal(+Goal:compound, +Where) is det.
%
%   Run Goal as swipl runs its goals, with the same messages and exit statuses.

run_startup_goal(Goal, Where) :-
    '$toplevel':run_init_goal(Goal, Where).

%!  run_first_after_load(+File:atom, +Goal:compound) is det.
%
%   Run Goal when File is loaded, before its initialization/1 goals.

run_first_after_load(File, Goal) :-
    asserta(system:'$init_goal'(File, Goal, File:0)).

%!  wrap_in_context(+Goal:compound, -Context:atom, -Original:callable, +Body:callable) is det.
%
%   Calls of the qualified Goal run Body, in which Context is the caller's module
%   and Original the call itself. Each goal in Body needs a qualifier of its own,
%   since one on the whole loses the context. wrap_predicate/4 adds that on 9.2, and
%   so does version 10 unless it is called from the module of Goal.

wrap_in_context(Module:Goal, Context, Original, Body) :-
    Module:'$wrap_predicate'(Goal, tickprof, _, Original, ( context_module(Context), Body )).

%!  internal_goal(?Purpose:callable, -Goal:compound) is nondet.
%
%   The predicates that tickprof wraps, for want of a hook, and those that the wrappers call.

internal_goal(restore_debug_flag, '$toplevel':restore_debug).
internal_goal(write_answer, '$toplevel':write_bindings(_, _, _, _)).
internal_goal(read_query, '$toplevel':read_expanded_query(_, _, _)).
internal_goal(load, system:'$load_files'(_, _, _)).
internal_goal(load, '$autoload':'$autoload'(_)).
internal_goal(store_clause(Term, Layout, Owner, Location),
              system:'$store_clause'(Term, Layout, Owner, Location)).
internal_goal(set_attribute(Spec, Key, Value), system:'$set_predicate_attribute'(Spec, Key, Value)).
internal_goal(wrap(Head), '$syspreds':'$wrap_predicate'(Head, _, _, _, _)).
internal_goal(property(Property, Head), '$syspreds':'$predicate_property'(Property, Head)).
internal_goal(rule(Head, _), '$syspreds':rule(Head, _)).
internal_goal(rule(Head, Reference), '$syspreds':rule(Head, _, Reference)).
internal_goal(clause(Head, Reference), system:'$clause'(Head, _, Reference, _)).
internal_goal(clause_attribute(Reference, Key, Value),
              system:'$get_clause_attribute'(Reference, Key, Value)).
internal_goal(goal_position(Reference), system:'$clause_term_position'(Reference, _, _)).
internal_goal(list_predicates(Head), '$syspreds':source_file(Head, _)).
internal_goal(list_predicates(Head), '$syspreds':current_predicate(_, Head)).
internal_goal(wrap_tabled, '$tabling':'$wrap_tabled'(_, _)).
internal_goal(wrap_tabled, '$tabling':'$moded_wrap_tabled'(_, _, _, _, _)).
internal_goal(dispatch(Request), http_dispatch:http_dispatch(Request)).
internal_goal(run_handler(Request, Options), http_dispatch:time_limit_action(_, Request, Options)).
internal_goal(path_tree(Tree), http_dispatch:path_tree(Tree)).
internal_goal(match_segments(After, Path, Pattern),
              http_dispatch:match_segments(After, Path, Pattern)).
