:- module(tickprof_profile,
          [ profile_of/2,               % +Source, -Profile
            profile_of/3,               % +Source, +Options, -Profile
            lasting_profile/2,          % +Source, -Profile
            log_table/3,                % +Log, +Name, -Table
            log_calls/2,                % +Log, -Root
            log_files/2,                % +Log, -Files
            profile_timeline/2,         % +Profile, -Timeline
            source_logs/3,              % +Source, +Others, -Logs
            file_logs/2,                % +File, -Logs
            profile_logs/2,             % +Profile, -Logs
            profile_summary/2,          % +Profile, -Summary
            profile_weight/3,           % +Profile, -Ticks, -Weight
            must_share_clock/1,         % +Logs
            describe_log/1              % +File
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(error), [must_be/2, existence_error/2, domain_error/2, type_error/2]).
:- use_module(library(lists), [append/2, append/3, member/2, subtract/3]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../base/foreign',
              [ '$profglobs'/7, '$profnode'/6, '$tickprof_calls'/2, '$tickprof_node'/2,
                '$tickprof_replay'/2, '$tickprof_replay'/5, '$tickprof_run'/2, '$tickprof_table'/3
              ]).
:- use_module(duplicates, [distinct_logs/2]).
:- use_module('../base/log_names', [warn_of_newer_logs/2]).
:- use_module(replays, [hold/1, keeping_replays/1]).
:- use_module(texts, [warn_of_conflicts/1]).
:- autoload('../source/moved', [moved_sources/3]).

/** <module> A profile: the replayed contents of one or more logs

A profile is profile(Handle). The handle is a trie, because that prints short,
holds any term and is garbage collected. It holds a dict per run, with the keys
of '$tickprof_run'/2 and:

  - file, offset: the log's absolute path, and where in it the run starts
  - window: `all`, or From-To in microseconds
  - moved: the table of files after source_map(Old=New), or `none`
  - measure: the name of the quantity that is its samples' weight; see measure.pl
  - replay: the handle from which C gives the log's tables and stacks
  - clauses: a table of clause(Number, File, Line), by the code ids of program points
  - accounted: the ticks that are neither unknown nor lost
*/

%!  profile_of(+Source, -Profile) is det.
%
%   Source is a profile, a file name, pieces(Files) for files that are known to be the
%   ones meant, or a list of names and pieces. In a list, note(File, Text) adds a note
%   to the runs of File. Call it under freeing_replays/1.

profile_of(Source, Profile) :-
    profile_of(Source, [], Profile).

%!  lasting_profile(+Source, -Profile) is det.
%
%   Likewise, for a profile that lives until it is garbage collected.

lasting_profile(Source, Profile) :-
    keeping_replays(profile_of(Source, Profile)).

%!  profile_of(+Source, +Options:list, -Profile) is det.
%
%   Likewise, seen through the options from, to and source_map. A window on a
%   profile reads its files again. With compared_to(Files), the caller reads Files too.

profile_of(Source, Options, Profile) :-
    option_window(Options, Window),
    (   is_profile(Source)
    ->  profile_logs(Source, Whole),
        maplist(log_in_window(Window), Whole, Logs)
    ;   option(compared_to(Others), Options, []),
        read_logs(Source, Others, Window, Logs),
        must_share_clock(Logs),
        warn_of_conflicts(Logs)
    ),
    maplist(with_moved_sources(Options), Logs, Mapped),
    (   Mapped == Whole
    ->  Profile = Source
    ;   logs_profile(Mapped, Profile)
    ).

option_window(Options, Window) :-
    (   ( memberchk(from(_), Options) ; memberchk(to(_), Options) )
    ->  option(from(From), Options, 0),
        option(to(To), Options, 1.0e12),
        Start is round(From * 1000000),
        End is round(To * 1000000),
        Window = Start-End
    ;   Window = all
    ).

log_in_window(Window, Log, Log) :-
    ( Window == all ; Window == Log.window ),
    !.
log_in_window(Window, Whole, Log) :-
    replayed_again(Whole, Window, false, Log).

% Replay Old's run again, with its notes. The file may have grown, but must hold the same run.
replayed_again(Old, Window, Timeline, Log) :-
    replayed_log(Old.file, Old.offset, Window, Timeline, New),
    (   New.start_time =:= Old.start_time
    ->  with_notes(Old.notes, New.put(_{moved:Old.moved, measure:Old.measure}), Log)
    ;   existence_error(profile_log, Old.file)
    ).

with_moved_sources(Options, Log0, Log) :-
    (   memberchk(source_map(_), Options)
    ->  '$tickprof_table'(Log0.replay, files, Files),
        moved_sources(Options, Files, Moved),
        Log = Log0.put(moved, Moved)
    ;   Log = Log0
    ).

%!  log_table(+Log:dict, +Name:atom, -Table:compound) is det.
%
%   Table has an argument for each of the log's `predicates`, `points`, `threads` or
%   `counts`. entries.pl reads their entries.

log_table(Log, Name, Table) :-
    '$tickprof_table'(Log.replay, Name, Table).

%!  log_calls(+Log:dict, -Root:compound) is det.
%
%   Root is the trie of the log's stacks, as c/foreign/reading/calls.c describes it.

log_calls(Log, Root) :-
    '$tickprof_calls'(Log.replay, Root).

%!  log_files(+Log:dict, -Files:compound) is det.
%
%   The log's table of source files, at the places where they are now.

log_files(Log, Files) :-
    (   Log.moved == none
    ->  '$tickprof_table'(Log.replay, files, Files)
    ;   Files = Log.moved
    ).

logs_profile(Logs, profile(Handle)) :-
    trie_new(Handle),
    hold(Handle),
    trie_insert(Handle, logs, Logs).

%!  profile_timeline(+Profile, -Timeline) is det.
%
%   Timeline is Profile read again from its files, with each sample apart. In its
%   call tree, the moment of a group of samples is their time.

profile_timeline(Profile, Timeline) :-
    profile_logs(Profile, Logs),
    maplist(timeline_log, Logs, Timed),
    logs_profile(Timed, Timeline).

timeline_log(Log, Timed) :-
    replayed_again(Log, Log.window, true, Timed).

is_profile(Source) :-
    must_be(nonvar, Source),
    Source = profile(Handle),
    is_trie(Handle).

%!  source_logs(+Source, +Others, -Logs:list(dict)) is det.
%
%   The logs of a Source as for profile_of/2, whether or not they fit together.
%   Others is a source that the caller reads too, or [].

source_logs(Source, Others, Logs) :-
    (   is_profile(Source)
    ->  profile_logs(Source, Logs)
    ;   read_logs(Source, Others, all, Logs)
    ).

read_logs(Source, Others, Window, Logs) :-
    source_files(Source, Files),
    foldl(file_logs(0, Window), Files, Plain, []),
    maplist(with_given_note(Source), Plain, All),
    given_files(Source, Given),
    given_files(Others, Also),
    append(Files, Also, Read),
    warn_of_newer_logs(Given, Read),
    distinct_logs(All, Logs).

with_given_note(Source, Log0, Log) :-
    (   is_list(Source),
        memberchk(note(Log0.file, Text), Source)
    ->  with_notes([Text], Log0, Log)
    ;   Log = Log0
    ).

with_notes(More, Log0, Log) :-
    subtract(More, Log0.notes, New),
    append(Log0.notes, New, Notes),
    Log = Log0.put(notes, Notes).

% The files that a user gave by name.
given_files(Source, Files) :-
    findall(File,
            ( ( is_list(Source) -> member(Name, Source) ; Name = Source ),
              is_file_name(Name),
              absolute_file_name(Name, File)
            ),
            Files).

is_file_name(Source) :-
    (   atom(Source)
    ->  true
    ;   string(Source)
    ).

source_files([], _) :-
    !,
    domain_error(non_empty_list, []).
source_files(Sources, Files) :-
    (   is_list(Sources)
    ->  maplist(named_files, Sources, Lists),
        append(Lists, Files)
    ;   named_files(Sources, Files)
    ).

named_files(Source, Files) :-
    must_be(nonvar, Source),
    (   Source = note(_, _)
    ->  Files = []
    ;   Source = pieces(Files)
    ->  true
    ;   is_file_name(Source)
    ->  absolute_file_name(Source, File),
        Files = [File]
    ;   type_error(profile, Source)
    ).

%!  must_share_clock(+Logs:list(dict)) is det.

must_share_clock([First|Logs]) :-
    (   member(Other, Logs),
        Other.clock \== First.clock
    ->  throw(error(tickprof_clocks(First.file, First.clock, Other.file, Other.clock), _))
    ;   true
    ).

%!  describe_log(+File:atom) is det.
%
%   Make File the log that '$profnode'/6 describes.

describe_log(File) :-
    with_mutex(tickprof_replay, '$tickprof_replay'(File, _)).

%!  file_logs(+File:atom, -Logs:list(dict)) is det.
%
%   The runs of one file. A merged log holds several.

file_logs(File, Logs) :-
    file_logs(0, all, File, Logs, []).

file_logs(Offset, Window, File, [Log|Logs], Tail) :-
    replayed_log(File, Offset, Window, false, Log),
    (   Log.run_follows == true
    ->  file_logs(Log.end_offset, Window, File, Logs, Tail)
    ;   Logs = Tail
    ).

replayed_log(File, Offset, Window, Timeline, Log) :-
    with_mutex(tickprof_replay,
               ( '$tickprof_replay'(File, Offset, Window, Timeline, Replay),
                 hold(Replay),
                 walk_tree(Clauses, Accounted)
               )),
    '$tickprof_run'(Replay, Pairs),
    dict_pairs(Run, log, Pairs),
    Log = Run.put(_{ file:File, offset:Offset, window:Window, replay:Replay, clauses:Clauses,
                     accounted:Accounted, moved:none, measure:time
                   }).

% Read the clauses and the accounted ticks off the latest replay's tree of code ranges.
walk_tree(Clauses, Accounted) :-
    phrase(tree_clauses(0, 0, InCode), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, List),
    compound_name_arguments(Clauses, clauses, List),
    '$profglobs'(_, Collecting, CodeSpace, Shifting, Malloc, _, Overhead),
    Accounted is InCode + Collecting + CodeSpace + Shifting + Malloc + Overhead.

tree_clauses(Node, Ticks0, Ticks) -->
    (   { Node \== [],
          '$profnode'(Node, _, _, Own, Left, Right)
        }
    ->  { Ticks1 is Ticks0 + Own },
        tree_clauses(Left, Ticks1, Ticks2),
        node_clause(Node),
        tree_clauses(Right, Ticks2, Ticks)
    ;   { Ticks = Ticks0 }
    ).

node_clause(Node) -->
    (   { '$tickprof_node'(Node, code(Id, Number, File, Line)) }
    ->  [ Id-clause(Number, File, Line) ]
    ;   []
    ).

%!  profile_logs(+Profile, -Logs:list(dict)) is det.

profile_logs(profile(Handle), Logs) :-
    trie_lookup(Handle, logs, Logs).

%!  profile_summary(+Profile, -Summary:dict) is det.
%
%   See prof_summary/2.

profile_summary(Profile, Summary) :-
    profile_logs(Profile, Logs),
    Logs = [First|_],
    maplist(key_sum(Logs), [ticks, weight, lost_ticks, accounted],
            [Ticks, Weight, Lost, Accounted]),
    Seconds is Weight / 1.0e6,
    (   Weight > 0
    ->  Rate is Ticks / Seconds
    ;   Rate = 0.0
    ),
    (   forall(member(Log, Logs), get_dict(complete, Log, true))
    ->  Complete = true
    ;   Complete = false
    ),
    Summary = summary{ticks:Ticks, seconds:Seconds, lost:Lost, accounted:Accounted,
                      time:First.clock, sample_rate:Rate, complete:Complete}.

%!  profile_weight(+Profile, -Ticks:nonneg, -Weight:nonneg) is det.
%
%   The sums of all samples, the lost ones included.

profile_weight(Profile, Ticks, Weight) :-
    profile_logs(Profile, Logs),
    maplist(key_sum(Logs), [ticks, weight], [Ticks, Weight]).

key_sum(Logs, Key, Sum) :-
    foldl(add_key(Key), Logs, 0, Sum).

add_key(Key, Log, Sum0, Sum) :-
    Sum is Sum0 + Log.Key.
