:- use_module(library(plunit)).
:- use_module('../soak/suite').

/** <module> Some of SWI-Prolog's own tests give the same results at 10,000 Hz

scripts/soak runs all of them.
*/

:- begin_tests(prolog_suite).

part('GC/test_gc_1').
part('GC/test_ch_shift').
part('GC/test_cleanup_shift').
part('GC/test_clause_gc').
part('*/test_engines').
part('thread/test_threads').
part('thread/thread_create').
part('thread/thr_local_1').
part('tabling/test_reeval').
part('tabling/test_wfs').
part('core/test_continuation').
part('*/test_db').
part('core/test_exception').
part('core/test_gc').

test(same_results, forall(part(Name))) :-
    suite_files(Name, [File]),
    suite_result(File, plain, 0, Plain, _),
    assertion(Plain = _-_),
    between(1, 10, _),
    suite_result(File, cpu, 0, Profiled, Samples),
    assertion(Profiled == Plain),
    Samples > 0,                        % a short file on a busy machine may get none
    !.

test(same_results_while_threads_start_and_stop, [forall(member(Clock, [cpu, wall]))]) :-
    suite_files('tabling/test_wfs', [File]),
    suite_result(File, plain, 2, Plain, _),
    suite_result(File, Clock, 2, Profiled, _),
    assertion(( Plain = passed-_, Profiled == Plain )).

:- end_tests(prolog_suite).
