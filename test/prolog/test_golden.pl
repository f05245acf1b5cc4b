:- use_module(library(plunit)).
:- use_module('../golden/contents').
:- use_module(support/invariants).

/** <module> A log that an earlier tickprof wrote reads as it did then
*/

golden_file(Name, File) :-
    source_file(golden_file(_, _), Here),
    atom_concat('../golden/', Name, Relative),
    absolute_file_name(Relative, File, [relative_to(Here)]).

expected_facts(Facts) :-
    golden_file('version_1.rows', Rows),
    read_file_to_terms(Rows, Facts, [encoding(utf8)]).

:- begin_tests(golden).

test(version_1, Found == Expected) :-
    golden_file('version_1.log', Log),
    must_be_consistent(Log),
    log_contents(Log, Found),
    expected_facts(Expected).

test(it_has_threads_collection_and_erased_clauses,
     forall(member(Unit-Name, [ thread-"main", thread-"churner", thread-"litterer",
                                predicate-"<garbage collection>", clause-"passing/1"
                              ]))) :-
    golden_file('version_1.log', Log),
    log_contents(Log, Facts),
    memberchk(row(Unit, Name, _, _, Ticks, _, _), Facts),
    Ticks > 0.

:- end_tests(golden).
