:- module(test_measure, []).
:- use_module(library(plunit)).
:- use_module(library(http/json), [atom_json_dict/3]).
:- use_module(library(zlib), [gzopen/4]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/profile/profile', [profile_logs/2]).
:- use_module('../../prolog/tickprof/rows/diff', [diff_rows/4]).
:- use_module(support/child).
:- use_module(support/known_stacks).

/** <module> Rows and exports under a measure other than time

The weights of a log are taken for bytes, so an amount is the weight itself.
*/

:- multifile tickprof_measure:measure/2.

tickprof_measure:measure(space, measure{ name:space, unit:bytes, symbol:'B', decimals:0,
                                         weight_unit:bytes, scale:1, finest_unit:bytes,
                                         finest_scale:1
                                       }).

in_bytes(Timed, Profile) :-
    profile_logs(Timed, Logs0),
    maplist(log_in_bytes, Logs0, Logs),
    tickprof_profile:logs_profile(Logs, Profile).

log_in_bytes(Log, Log.put(measure, space)).

golden(Timed, Profile, Weight) :-
    checkout_path('test/golden/version_1.log', Log),
    prof_load(Log, Timed),
    in_bytes(Timed, Profile),
    prof_summary(Timed, Summary),
    Weight is round(Summary.seconds * 1.0e6).

% Bytes equals Seconds at any depth, but has the weight where that has a time.
same_weights(Seconds, Bytes), float(Seconds) =>
    integer(Bytes),
    Bytes =:= round(Seconds * 1.0e6).
same_weights(Seconds, Bytes), compound(Seconds) =>
    compound_name_arguments(Seconds, Name, Arguments),
    compound_name_arguments(Bytes, Name, Others),
    maplist(same_weights, Arguments, Others).
same_weights(Seconds, Bytes) =>
    Seconds == Bytes.

exported(Profile, Format, Text) :-
    with_output_to(string(Text),
                   ( current_output(Out), prof_export(Profile, Format, stream(Out)) )).

:- begin_tests(measure).

test(flat, Found == ["b"-3000-3000, "a"-2000-5000]) :-
    stacks_profile([2-[a], 3-[a, b]], Timed),
    in_bytes(Timed, Profile),
    prof_rows(Profile, [], Rows),
    findall(Name-Self-Total,
            ( member(Row, Rows),
              _{predicate:_:Atom/0, self:Self, total:Total} :< Row,
              atom_string(Atom, Name)
            ),
            Found).

test(every_view,
     forall(member(Option, [ by(predicate), by(clause), by(line), by(thread), by(instruction),
                             by(depth), view(tree), view(graph), view(source), from(0)
                           ]))) :-
    golden(Timed, Profile, _),
    prof_rows(Timed, [Option], Seconds),
    prof_rows(Profile, [Option], Bytes),
    Seconds \== [],
    same_weights(Seconds, Bytes).

test(cycles) :-
    stacks_profile([2-[a, b, a], 3-[a, b]], Timed),
    in_bytes(Timed, Profile),
    prof_rows(Timed, [view(graph)], Seconds),
    prof_rows(Profile, [view(graph)], Bytes),
    once(( member(Cycle, Bytes), get_dict(members, Cycle, [_, _]) )),
    same_weights(Seconds, Bytes).

test(diff, Change =:= 3000) :-
    maplist(stacks_profile, [[2-[a]], [5-[a]]], Timed),
    maplist(in_bytes, Timed, [Old, New]),
    diff_rows(Old, New, [], [Whole|_]),
    get_dict(change, Whole, Change).

test(folded, Bytes == Microseconds) :-
    golden(Timed, Profile, _),
    exported(Timed, folded, Microseconds),
    exported(Profile, folded, Bytes).

test(callgrind) :-
    golden(_, Profile, Weight),
    exported(Profile, callgrind, Text),
    format(string(Header), "events: Bytes~nsummary: ~d~n", [Weight]),
    once(sub_string(Text, _, _, _, Header)).

test(speedscope, Units-Sum == ["bytes"]-Weight) :-
    golden(_, Profile, Weight),
    exported(Profile, speedscope, Text),
    atom_json_dict(Text, Json, []),
    get_dict(profiles, Json, Threads),
    maplist(get_dict(unit), Threads, All),
    sort(All, Units),
    maplist(get_dict(endValue), Threads, Ends),
    sum_list(Ends, Sum).

test(html) :-
    golden(_, Profile, _),
    exported(Profile, html, Text),
    split_string(Text, " \n\t", "", Words),
    atomic_list_concat(Words, Dense),
    once(sub_string(Dense, _, _, _, "\"measure\":[\"space\",\"B\",1,0]")).

test(pprof, Texts == [space, bytes]) :-
    stacks_profile([2-[a]], Timed),
    in_bytes(Timed, Profile),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'bytes.pb.gz', File),
                     prof_export(Profile, pprof, File),
                     setup_call_cleanup(gzopen(File, read, In, [type(binary)]),
                                        read_stream_to_codes(In, Codes),
                                        close(In))
                   )),
    atom_codes(Message, Codes),
    include([Text]>>sub_atom(Message, _, _, _, Text), [space, bytes, cpu, seconds], Texts),
    atom_codes(Values, [0x10, 2, 0x10, 0xd0, 0x0f]),    % field 2 twice: 2 ticks, 2,000 bytes
    once(sub_atom(Message, _, _, _, Values)).

:- end_tests(measure).
