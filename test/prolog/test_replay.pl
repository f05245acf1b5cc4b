:- module(test_replay, []).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(thread), [concurrent/3]).
:- use_module('../../prolog/tickprof', [prof_export/4]).
:- use_module('../../prolog/tickprof/base/foreign').
:- use_module(support/log_writer).

%   Site 2 is in main/0, 3 in a source clause of p/1, 4 in an asserted one, and 5 selects a clause.

program([ thread(1, main), file(1, '/a.pl', hash(7)),
          predicate(1, user:main/0), predicate(2, m:p/1),
          register(100, 10, source(1, 1, 1, 3)), site(2, 105),
          register(200, 10, source(2, 2, 1, 9)), site(3, 200),
          register(300, 10, asserted(2)), site(4, 309),
          register(400, 1, predicate(2)), site(5, 400, [phase(select)])
        ]).

with_file(File, Goal) :-
    setup_call_cleanup(( tmp_file_stream(binary, File, Out), close(Out) ),
                       once(Goal),
                       delete_file(File)).

events_replay(Events, Replay) :-
    with_file(File, ( write_log(File, Events), '$tickprof_replay'(File, Replay) )).

program_replay(Events, Replay) :-
    program(Program),
    append(Program, Events, All),
    events_replay(All, Replay).

events_table(Events, Name, Table) :-
    events_replay(Events, Replay),
    '$tickprof_table'(Replay, Name, Table).

events_run(Events, Run) :-
    with_file(File, ( write_log(File, Events),
                      '$tickprof_replay'([part(File, 0, 0)], all, with(false, false, none), _, [Pairs])
                    )),
    dict_pairs(Run, run, Pairs).

program_run(Events, Run) :-
    program(Program),
    append(Program, Events, All),
    events_run(All, Run).

bytes_replay(Bytes) :-
    with_file(File,
              ( setup_call_cleanup(open(File, write, Out, [type(binary)]),
                                   maplist(put_byte(Out), Bytes),
                                   close(Out)),
                '$tickprof_replay'(File, _)
              )).

%   The nodes of the latest replay in key order, as Key-node(Predicate, Code, Ticks).

nodes(Node) -->
    { '$profnode'(Node, Key, Pred, Ticks, Left, Right) },
    !,
    { '$get_pred_pinfo'(Pred, Module, Name, Arity),
      '$tickprof_node'(Node, Code)
    },
    nodes(Left), [Key-node(Module:Name/Arity, Code, Ticks)], nodes(Right).
nodes(_) --> [].

% The stacks of a log, as lines of the folded format.
program_stacks(Events, Lines) :-
    program(Program),
    append(Program, Events, All),
    with_file(Log, with_file(File, ( write_log(Log, All),
                                     prof_export(Log, folded, File, [hide(none)]),
                                     read_file_to_string(File, Text, [])
                                   ))),
    string_lines(Text, Unsorted),
    msort(Unsorted, Lines).

copies(Count, Item, List) :-
    length(List, Count),
    maplist(=(Item), List).

:- begin_tests(replay_run).

test(all_keys, Known == run{ start_time:17, process:42, user:0, group:0, prolog_version:90209,
                            clock:wall, flags:[debug, optimise], script:'a.pl', settings:[],
                            periods:[4000, 100], duration:9000, earliest:1000, events:10,
                            end_offset:103, run_follows:false, ticks:4, weight:1500, lost_ticks:3,
                            lost_weight:500, unknown_weight:1000, host_ticks:0, queued:0,
                            waiting_ticks:0, waiting_weight:0, waiting_accounted:0, waiting_unknown_weight:0,
                            complete:true, ended:true, damaged:0, notes:["one", "two"], allocated:0, brief:0,
                            has_allocation:false, has_timeline:false, elapsed:7000,
                            loading:0, has_loaded:true, has_loading:false, goal_thread:0,
                            goal_waited:0, foreign:0, children:0, is_attached:false, inferences:0
                          }) :-
    events_run([ header([ start_time(17), process(42), prolog_version(90209), clock(wall),
                          flags([optimise, last_call]), script('a.pl') ]),
                 resume(0, 4000), sample([]), pause(2000), resume(3000, 100, [debug]),
                 resume(3500, 4000), lost(4000, 3, 500), note(5000, one), note(6000, two),
                 end(9000) ], Run),
    del_dict(owner, Run, _, Known).
test(without_an_end) :-
    events_run([sample([], [time(70)]), sample([], [time(50)])], Run),
    _{complete:false, ended:false, duration:70, flags:[last_call]} :< Run.
test(with_damage) :-
    program_run([sample([2]), damaged([sample([2])]), sample([2]), end(3000)], Run),
    _{complete:false, ended:true, damaged:1, ticks:2} :< Run.
test(unknown_kinds_and_trailing_bytes_are_skipped) :-
    events_run([raw(200, [1, 2, 3]), raw(15, [5, 255, 255])], Run),
    _{complete:true, duration:5} :< Run.
test(sums_saturate) :-
    Max is 2**64 - 1,
    events_run([times(2, sample([], [weight(Max), time(0)])), lost(0, Max, 1)], Run),
    _{ticks:Max, weight:Max} :< Run.
test(prints_short) :-
    events_replay([], Replay),
    format(string(Text), "~p", [Replay]),
    assertion(sub_string(Text, 0, _, _, "<tickprof_replay>(")).
test(not_a_replay, error(type_error(tickprof_replay, nonsense))) :-
    '$tickprof_table'(nonsense, threads, _).
test(outlives_later_replays_in_other_threads) :-
    program_replay([sample([2])], First),
    copies(4, forall(between(1, 20, _),
                     ( program_replay([times(2, sample([2]))], _),
                       '$profglobs'(2, _, _, _, _, _, _),
                       garbage_collect_atoms
                     )), Goals),
    concurrent(4, Goals, []),
    '$tickprof_table'(First, threads, threads(main)).

:- end_tests(replay_run).

:- begin_tests(replay_tables).

test(empty, Table == files()) :-
    events_table([], files, Table).
test(threads_are_interned_by_name, Table == threads(main, worker)) :-
    events_table([thread(1, main), thread(2, worker), thread(3, worker)], threads, Table).
test(files, Table == files(file(a, hash(Hash)), file(b, unreadable), file(c, changed))) :-
    Hash is 2**64 - 2,
    events_table([file(1, a, hash(Hash)), file(900, b, unreadable), file(2, c, changed)],
                 files, Table).
test(predicates, Table == predicates(predicate(m, p, 2, library, [dynamic, grammar], 1, 4, "p//0"),
                                     predicate(m, q, 0, goal, [foreign], 0, 0, none))) :-
    events_table([ file(8, a, changed),
                   predicate(5, m:p/2,
                             [class(library), flags([dynamic, grammar]), file(8), line(4)]),
                   predicate(6, m:q/0, [class(goal), flags([foreign]), file(9)]),
                   display_name(5, "p//0")
                 ], predicates, Table).
test(any_name, [ forall(member(Name, [[], '[]', '', 'a b', '\n', 'a\0\b', '\xE9\', '\x65E5\',
                                      '\x1F600\'])),
                 Read == Name ]) :-
    events_table([predicate(1, m:Name/0)], predicates, predicates(Row)),
    arg(2, Row, Read).
test(malformed_utf8, Table == threads('a?b?????')) :-
    events_table([thread(1, bytes([0'a, 0xff, 0'b, 0xed, 0xa0, 0x80, 0xe6, 0x97]))],
                 threads, Table).
test(points, Table == points(unknown, gap, elided, point(1, 1, call, i_call, 1, 2, 3, 0),
                             point(1, 0, body, none, 0, 0, 0, 0),
                             point(1, 1, replaced, none, 1, 1, 1, 0))) :-
    events_table([ predicate(4, m:p/0), instruction(7, i_call),
                   register(10, 5, source(4, 1, 0, 0)),
                   site(2, 10, [phase(call), instruction(7), goal(4), ordinal(2), occurrences(3)]),
                   register(20, 5, asserted(4)), site(3, 20), site(4, 21), site(5, 25),
                   site(6, 11, [phase(replaced), goal(4), ordinal(1), occurrences(1)]),
                   site(7, 10, [phase(elided)])
                 ], points, Table).
test(many_rows, Count == 3000) :-
    findall(predicate(Id, m:'\x65E5\'/Id), between(1, 3000, Id), Events),
    events_table(Events, predicates, Table),
    compound_name_arity(Table, predicates, Count).
test(no_such_table, error(domain_error(tickprof_table, chairs))) :-
    events_table([], chairs, _).

:- end_tests(replay_tables).

:- begin_tests(replay_calls).

test(no_samples, Lines == []) :-
    program_stacks([], Lines).
test(stacks, Lines == [ "<atom collection> 1000", "<unknown>;<unknown> 1000", "main/0 5",
                        "main/0;<frames left out>;m:p/1 1000", "main/0;m:p/1 2000",
                        "main/0;m:p/1;<stack shift> 1000" ]) :-
    program_stacks([ times(2, sample([2, 3])), block, sample(borrowed, [state(shift)]),
                     sample([2, gap, 4], [depth(111)]), sample([2], [state(waiting), weight(5)]),
                     sample([99]), sample([], [state(atom_gc)])
                   ], Lines).
test(deepest_stack, Depth == 4096) :-
    copies(4096, 2, Sites),
    program_stacks([sample(Sites)], [Line]),
    split_string(Line, ";", "", Frames),
    length(Frames, Depth).

:- end_tests(replay_calls).

:- begin_tests(replay_nodes).

test(empty_tree, fail) :-
    events_replay([], _),
    '$profnode'(0, _, _, _, _, _).
test(in_key_order, Nodes == [ 100-node(user:main/0, code(1, 1, 1, 3), 0),
                              200-node(m:p/1, code(2, 2, 1, 9), 3),
                              300-node(m:p/1, asserted, 2),
                              400-node(m:p/1, predicate, 1) ]) :-
    program_replay([times(3, sample([2, 3])), times(2, sample([2, 4])), sample([5])], _),
    phrase(nodes(0), Nodes).
test(removed_code_keeps_its_ticks, Nodes == [node(m:p/1, code(2, 2, 1, 9), 1),
                                             node(m:p/1, erased, 2)]) :-
    program_replay([sample([3]), sample([4]), remove(200), remove(300), sample([4])], _),
    phrase(nodes(0), [100-_, 400-_|Retired]),
    pairs_keys_values(Retired, Keys, Nodes),
    assertion(maplist(=<(2**56), Keys)).
test(globals, Counts == [19, 6, 0, 4, 0, 2, 1]) :-
    program_replay([ sample([2], [state(gc)]), times(2, sample([], [state(clause_gc)])),
                     times(3, sample([], [state(atom_gc)])),
                     times(4, sample(borrowed, [state(shift)])),
                     times(2, sample([5])), sample([5], [state(profiler)]), lost(0, 6, 0)
                   ], _),
    Counts = [Ticks, GC, CodeSpace, Shift, Malloc, Indexing, Overhead],
    '$profglobs'(Ticks, GC, CodeSpace, Shift, Malloc, Indexing, Overhead).
test(stale_node, error(existence_error(profile_node, _))) :-
    program_replay([], _),
    '$profnode'(0, _, _, _, Left, _),
    program_replay([], _),
    '$profnode'(Left, _, _, _, _, _).
test(stale_predicate, error(existence_error(profile_predicate, _))) :-
    program_replay([], _),
    '$profnode'(0, _, Pred, _, _, _),
    program_replay([], _),
    '$get_pred_pinfo'(Pred, _, _, _).
test(invented_number, [ forall(member(Number, [-1, 0, 5, 0x100000001])),
                        error(existence_error(profile_node, _)) ]) :-
    program_replay([], _),
    '$profnode'(0, _, _, _, profile_node(Serial, _), _),
    '$tickprof_node'(profile_node(Serial, Number), _).
test(invented_node, [ forall(member(Node, [1, 0.0, root, profile_node(a, b)])),
                      error(type_error(profile_node, _)) ]) :-
    '$profnode'(Node, _, _, _, _, _).
test(invented_predicate, error(type_error(profile_predicate, 4096))) :-
    '$get_pred_pinfo'(4096, _, _, _).
test(unbound_node, error(instantiation_error)) :-
    '$profnode'(_, _, _, _, _, _).

:- end_tests(replay_nodes).

:- begin_tests(replay_refusals).

test(missing, error(existence_error(source_sink, '/no/such/log'))) :-
    '$tickprof_replay'('/no/such/log', _).
test(directory, error(tickprof_log('/', directory))) :-
    '$tickprof_replay'('/', _).
test(system_error, error(tickprof_log(_, system(_)))) :-
    copies(300, a, Chars),
    atom_chars(TooLong, Chars),
    '$tickprof_replay'(TooLong, _).
test(empty, error(tickprof_log(_, empty))) :-
    bytes_replay([]).
test(not_a_log, error(tickprof_log(_, not_a_log))) :-
    bytes_replay(`main :- true.\n`).
test(no_header, error(tickprof_log(_, no_header))) :-
    bytes_replay(`\x89\TICKPRF\1\\0\\0\\0\`).
test(newer_version, error(tickprof_log(_, newer_version(4)))) :-
    bytes_replay(`\x89\TICKPRF\4\\0\\0\\0\`).
test(text_limit, error(tickprof_log(_, limit(text)))) :-
    copies(16385, 0'a, Bytes),
    events_replay([note(0, bytes(Bytes))], _).
test(stack_limit, error(tickprof_log(_, limit(stack)))) :-
    copies(4097, 2, Sites),
    events_replay([sample(Sites)], _).
test(thread_limit, error(tickprof_log(_, limit(thread)))) :-
    events_replay([thread(65536, main)], _).
test(leaves_the_latest_replay, Ticks == 1) :-
    program_replay([sample([2])], _),
    catch(bytes_replay([]), error(tickprof_log(_, empty), _), true),
    '$profglobs'(Ticks, _, _, _, _, _, _).

:- end_tests(replay_refusals).
