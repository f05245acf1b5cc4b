name(tickprof).
title('Sampling profiler that finds the hot predicates and clauses').
version('0.1.0').
pack_version(2).
keywords([profiler, profiling, performance, sampling]).
requires(prolog >= '9.0.4').
