name(tickprof).
title('Sampling profiler for Linux: time by line and thread, flame graphs, coverage, live attach').
version('1.0.0').
pack_version(2).
keywords([profiler, profiling, performance, sampling, flamegraph, pprof, memory, coverage, lcov]).
author('The tickprof authors', '').
requires(prolog >= '9.0.4').
