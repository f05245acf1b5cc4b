:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/sampling).

/** <module> Code that comes and goes during a run keeps its name and its ticks

Two pieces of code take turns, the first with three times the work of the second. Each calls a
static witness of its own, so the same samples tell what its time must be.
*/

:- dynamic major/1, minor/1, unsampled/1.
:- thread_local local_major/1, local_minor/1.

work(Count) :-
    between(1, Count, Number),
    Number < 0.
work(_).

% The last goals keep the frames on the stack.
major_witness(Count) :- work(Count), nonvar(Count).
minor_witness(Count) :- work(Count), nonvar(Count).

worker_clause(Name, (Head :- user:Body, nonvar(Count))) :-
    (   sub_atom(Name, _, _, 0, major)
    ->  Body = major_witness(Count)
    ;   Body = minor_witness(Count)
    ),
    Head =.. [Name, Count].

take_turns(Turn, Major, Minor) :-
    forall(between(1, 20, _), ( call(Turn, Major, 60000), call(Turn, Minor, 20000) )).

assert_run_erase(Name, Count) :-
    worker_clause(Name, Clause),
    assertz(Clause, Reference),
    call(Name, Count),
    erase(Reference),
    garbage_collect_clauses.

assert_run_abolish(Name, Count) :-
    worker_clause(Name, Clause),
    assertz(Clause),
    compile_predicates([Name/1]),
    call(Name, Count),
    abolish(Name/1),
    garbage_collect_clauses.

in_new_thread(Name, Count) :-
    worker_clause(Name, Clause),
    thread_create(( assertz(Clause), call(Name, Count) ), Thread),
    thread_join(Thread).

in_transaction(Name, Count) :-
    transaction(assert_run_erase(Name, Count)).

in_snapshot(Name, Count) :-
    worker_clause(Name, Clause),
    snapshot(( assertz(Clause), call(Name, Count) )),
    garbage_collect_clauses.

% The module's name is an atom that nothing else holds.
in_temporary(Name, Count) :-
    worker_clause(Name, Clause),
    flag(temporary, Serial, Serial + 1),
    atomic_list_concat([Name, Serial], '_', Module),
    in_temporary_module(Module, assertz(Module:Clause), call(Module:Name, Count)),
    garbage_collect_clauses,
    garbage_collect_atoms.

% Each name has a line of its own.
write_source(File, Name) :-
    worker_clause(Name, Clause),
    source_line(Name, Line),
    setup_call_cleanup(open(File, write, Out),
                       ( forall(between(2, Line, _), nl(Out)), portray_clause(Out, Clause) ),
                       close(Out)).

source_line(loaded_major, 3).
source_line(loaded_minor, 7).

load_run_unload(Directory, Name, Count) :-
    directory_file_path(Directory, Name, File),
    write_source(File, Name),
    load_files(File, []),
    call(Name, Count),
    unload_file(File),
    garbage_collect_clauses.

edit_make_run(File, Name, Count) :-
    write_source(File, Name),
    flag(edits, Edits, Edits + 1),
    get_time(Now),
    Later is Now + 10 * (Edits + 1),
    set_time_file(File, _, [modified(Later)]),
    make,
    call(Name, Count).

% Where it may, make/0 rewrites the index of the installed Prolog's library.
spare_library_index :-
    forall(( current_predicate('$autoload':'$update_library_index'/Arity),
             functor(Head, '$update_library_index', Arity)
           ),
           wrap_predicate('$autoload':Head, spare, _, true)).

must_keep_shares(Goal, Major, Minor, Profile) :-
    between(1, 5, Attempt),
    Ticks is 400 << Attempt,
    sampled(Goal, Ticks, [sample_rate(5000)], Profile),
    maplist(named_seconds(Profile), [Major, Minor, major_witness, minor_witness],
            [MajorSeconds, MinorSeconds, MajorTruth, MinorTruth]),
    prof_summary(Profile, Summary),
    min(MajorTruth, MinorTruth) * Summary.sample_rate >= 100,
    !,
    Slack is 0.05 * (MajorTruth + MinorTruth),
    between_bounds(MajorTruth - Slack, MajorTruth + Slack, MajorSeconds),
    between_bounds(MinorTruth - Slack, MinorTruth + Slack, MinorSeconds).

named_seconds(Profile, Name, Seconds) :-
    prof_rows(Profile, [], Rows),
    aggregate_all(sum(Total),
                  ( member(Row, Rows), _{predicate:_:Name/1, total:Total} :< Row ),
                  Seconds).

must_keep_places(Profile) :-
    prof_rows(Profile, [by(clause)], Rows),
    findall(Name-Line,
            ( member(Row, Rows), _{predicate:_:Name/1, line:Line} :< Row, source_line(Name, _) ),
            Found),
    sort(Found, Places),
    assertion(Places == [loaded_major-3, loaded_minor-7]).

churn(Count) :-
    forall(between(1, Count, Number), ( assertz(unsampled(Number)), retract(unsampled(Number)) )).

:- begin_tests(changing_code).

turns(assert_run_erase, major, minor).
turns(assert_run_abolish, static_major, static_minor).
turns(in_new_thread, local_major, local_minor).

test(the_newcomer_inherits_no_ticks, forall(turns(Turn, Major, Minor))) :-
    must_keep_shares(take_turns(Turn, Major, Minor), Major, Minor, _).

test(transactions_keep_their_ticks,
     forall(member(Turn, [in_transaction, in_snapshot]))) :-
    must_keep_shares(take_turns(Turn, major, minor), major, minor, _).

test(temporary_modules_keep_their_names, Strangers == []) :-
    must_keep_shares(take_turns(in_temporary, brief_major, brief_minor),
                     brief_major, brief_minor, Profile),
    prof_rows(Profile, [], Rows),
    findall(Module:Name,
            ( member(Row, Rows),
              get_dict(predicate, Row, Module:Name/1),
              memberchk(Name, [brief_major, brief_minor]),
              \+ sub_atom(Module, 0, _, _, Name)
            ),
            Strangers).

test(unloaded_files_keep_their_lines) :-
    with_directory(Directory,
                   must_keep_shares(take_turns(load_run_unload(Directory),
                                               loaded_major, loaded_minor),
                                    loaded_major, loaded_minor, Profile)),
    must_keep_places(Profile).

test(make_keeps_both_versions, setup(spare_library_index)) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'edited.pl', File),
                     write_source(File, loaded_minor),
                     load_files(user:File, []),
                     must_keep_shares(( edit_make_run(File, loaded_major, 4500000),
                                        edit_make_run(File, loaded_minor, 1500000)
                                      ),
                                      loaded_major, loaded_minor, Profile),
                     unload_file(File)
                   )),
    must_keep_places(Profile).

% One byte for each clause would be 300,000.
test(the_log_does_not_grow_with_unsampled_clauses) :-
    with_directory(Directory,
                   ( profinit([dir(Directory), sample_rate(100)]),
                     profon,
                     churn(300000),
                     profend,
                     prof_log(Log),
                     size_file(Log, Size),
                     prof_summary(Log, Summary)
                   )),
    between_bounds(0, 15000 + 200 * Summary.ticks, Size).

:- end_tests(changing_code).
