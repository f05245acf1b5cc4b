:- module(log_writer,
          [ write_log/2                 % +File, +Events
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(error), [domain_error/2]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(option), [option/3]).
:- use_module(library(utf8), [utf8_codes//1]).

/** <module> Write logs with known contents

An implementation of docs/log-format.md that shares no code with c/log/. Events are these terms,
with the meanings of c/log/event.h. Ids start at 1 and site ids at 2; 0 is "none".

  - header(Options): start_time(0), process(1), prolog_version(90004), clock(cpu),
    flags([last_call]) and script(''), shown with their defaults. A log that does not start with
    one gets header([]). The first may have version(1), that of the format.
  - thread(Number, Name), goal_thread(Number, Name)
  - term(Id, OuterId, Path, Line), loading(TermId), elsewhere(Time, Threads, Children), brief(Time, Weight)
  - inferences(Count)
  - tables(PredicateId, Flags, Shape, Options): the options are the other fields of
    c/log/census_event.h. settings(Flags)
  - lock(Number, Kind, Name, HolderThread, IsDeadlocked); the sample of a holder has tick(holder)
  - evidence(LoopId, Trips, Size, RepeatedId, Flags)
  - file(Id, Path, Status): Status is hash(Integer), stamp(Integer), `unreadable` or `changed`.
  - predicate(Id, Module:Name/Arity), predicate(Id, Module:Name/Arity, Options): class(user),
    flags([]) out of `foreign`, `dynamic`, `grammar` and `single`, file(0) and line(0).
  - instruction(Id, Name), display_name(PredicateId, Text)
  - register(Address, Size, Code): Code is source(PredicateId, ClauseNumber, FileId, Line),
    asserted(PredicateId) or predicate(PredicateId).
  - remove(Address), hidden(PredicateId)
  - site(Id, Address), site(Id, Address, Options): phase(body), instruction(0), goal(0), ordinal(0)
    and occurrences(0), and lookup(Id) if it has one.
  - lookup(Id, PredicateId, Options): clauses(0), the masks bound(0), differs(0) and inside(0), and
    flags([]). index(PredicateId, Clauses, Mask, Depth, Speedup).
  - sample(Sites), sample(Sites, Options): Sites is a list of site ids, outermost first, in which
    `gap` may stand; or it is `borrowed`. Options: thread(1), weight(1000), state(running),
    tick(true), which is `wait` for a wait in CPU time, depth(the length of Sites) and time(that of the previous sample plus the weight).
  - label(Id, Key, Value), overflow(Id, Key), entered(Time, LabelId, Count); a sample takes the
    option labels(Ids).
  - durations(Time, LabelId, Longest, Counts), in_entry(Number, Age), entry_end(Number, Age)
  - search(Callers, Marks, SiteIds), pile(OwnerSite, CallerSite, Count, Height)
  - lost(Time, Ticks, Weight), resume(Time, Period), resume(Time, Period, Flags), pause(Time),
    note(Time, Text), end(Time)
  - stacks(Time, Thread, Options), totals(Time, Clauses, Atoms, Tables),
    clauses(Time, PredicateId, Count, Since, Before), holder(Time, Thread, Known, Kind, Options):
    the options are the other fields of c/log/memory_event.h.
  - gauge(Time, Kind, PredicateId, Count, Bytes)
  - count(PredicateId, ClauseNumber, FileId, Line, Level, Options): Level is `calls`, `on` or a
    reason such as `dynamic`. Options: calls(0), exits(0), redos(0), fails(0), exceptions(0) and
    choice_points(0).
  - goal(PredicateId, ClauseNumber, FileId, Line, Name/Arity, Ordinal/Occurrences, IsPassed, Bytes)

Any text may be bytes(Bytes). These terms shape the file:

  - times(Count, Event): that many of Event.
  - `block` ends a block. Each must stay below 1 MiB.
  - damaged(Events): a block of its own, with a wrong checksum.
  - raw(Kind, Bytes): an event with this payload.

For example, three ticks in the first clause of p/0:

    write_log(File, [ thread(1, main), file(1, '/a.pl', unreadable), predicate(1, user:p/0),
                      register(100, 10, source(1, 1, 1, 7)), site(2, 100),
                      times(3, sample([2])), end(3000) ])
*/

%!  write_log(+File, +Events) is det.

write_log(File, Events0) :-
    (   Events0 = [header(_)|_]
    ->  Events = Events0
    ;   Events = [header([])|Events0]
    ),
    phrase(log(Events), Bytes),
    setup_call_cleanup(open(File, write, Out, [type(binary)]),
                       forall(member(Byte, Bytes), put_byte(Out, Byte)),
                       close(Out)).

log(Events) -->
    { Events = [header(Options)|_],
      option(version(Version), Options, 1)
    },
    [0x89], `TICKPRF`, word(Version), blocks(Events, 0).

%   blocks(+Events, +Now)//: Now is the time of the latest sample.

blocks([], _) --> !.
blocks([block|Events], Now) --> !, blocks(Events, Now).
blocks([damaged(Lost)|Events], Now0) --> !,
    { phrase(events(Lost, [], history(Now0, 0, []), history(Now, _, _)), Bytes) },
    frame(Bytes, 1),
    blocks(Events, Now).
blocks(Events, Now0) -->
    { phrase(events(Events, Rest, history(Now0, 0, []), history(Now, _, _)), Bytes) },
    frame(Bytes, 0),
    blocks(Rest, Now).

frame(Bytes, Error) -->
    { length(Bytes, Length),
      bytes_crc(Bytes, Right),
      Stated is Right xor Error,
      phrase(([0xff], `TB`, [0xfe], word(Length), word(Stated)), Frame),
      bytes_crc(Frame, FrameCRC)
    },
    bytes(Frame), word(FrameCRC), bytes(Bytes).

%   events(+Events, -Rest, +History0, -History)//: the events up to the end of the block. In
%   history(Now, Base, Stacks), Base is the time that the next delta starts from, and Stacks
%   holds Thread-Sites pairs, newest first.

events([], [], History, History) --> !.
events([Event|Events], [Event|Events], History, History) -->
    { Event == block ; Event = damaged(_) },
    !.
events([times(0, _)|Events], Rest, History0, History) --> !,
    events(Events, Rest, History0, History).
events([times(Count, Event)|Events], Rest, History0, History) --> !,
    { Left is Count - 1 },
    events([Event, times(Left, Event)|Events], Rest, History0, History).
events([Event|Events], Rest, History0, History) -->
    (   { phrase(event(Event, Kind, History0, History1), Payload) }
    ->  { length(Payload, Length) },
        [Kind], varint(Length), bytes(Payload)
    ;   { domain_error(log_event, Event) }
    ),
    events(Events, Rest, History1, History).

event(sample(Sites), 10, History0, History) --> !, sample(Sites, [], History0, History).
event(sample(Sites, Options), 10, History0, History) --> !,
    sample(Sites, Options, History0, History).
event(Event, Kind, History, History) --> payload(Event, Kind).

payload(header(Options), 1) -->
    numbers([start_time-0, process-1, prolog_version-90004], Options),
    { option(clock(Clock), Options, cpu),
      option(flags(Flags), Options, [last_call]),
      option(script(Script), Options, '')
    },
    enum(Clock, [cpu, user, wall]), run_flags(Flags), text(Script).
payload(thread(Number, Name), 2) --> varint(Number), text(Name).
payload(goal_thread(Number, Name), 2) --> varint(Number), text(Name), varint(1).
payload(term(Id, Outer, Path, Line), 32) --> varints([Id, Outer]), text(Path), varint(Line).
payload(loading(Term), 33) --> varint(Term).
payload(elsewhere(Time, Threads, Children), 34) --> varints([Time, Threads, Children, 0]).
payload(inferences(Count), 43) --> varint(Count).
payload(brief(Time, Weight), 34) --> varints([Time, 0, 0, Weight]).
payload(tables(Predicate, Flags, Shape, Options), 36) -->
    varint(Predicate),
    bits(Flags, [estimated, least, large_calls]),
    numbers([tables-1, empty-0, answers-0, nodes-0, bytes-0, calls-0, reevaluated-0], Options),
    enum(Shape, [plain, transitive, accumulates, builds, hands_back, tests]),
    numbers([argument-0, spread-1], Options).
payload(settings(Flags), 37) --> bits(Flags, [debug, occurs_check]).
payload(lock(Number, Kind, Name, Thread, Deadlocked), 38) -->
    { nth0(Code, [mutex, internal], Kind), Holder is Thread + 1 },
    varints([Number, Code]), text(Name), varints([Holder, Deadlocked]).
payload(evidence(Loop, Trips, Size, Repeated, Flags), 35) -->
    varints([Loop, Trips, Size, Repeated]),
    bits(Flags, [list, text, least, frames, compiling, endless, shares_large, has_large]).
payload(file(Id, Path, Status), 3) --> varint(Id), text(Path), file_status(Status).
payload(predicate(Id, Indicator), Kind) --> payload(predicate(Id, Indicator, []), Kind).
payload(predicate(Id, Module:Name/Arity, Options), 4) -->
    { option(class(Class), Options, user),
      option(flags(Given), Options, []),
      (   Name == []
      ->  Text = '[]', Flags = [nil|Given]
      ;   Text = Name, Flags = Given
      )
    },
    varint(Id), text(Module), text(Text), varint(Arity),
    bits(Flags, [foreign, dynamic, grammar, nil, single]),
    enum(Class, [user, library, system, profiler, goal]),
    numbers([file-0, line-0], Options).
payload(instruction(Id, Name), 5) --> varint(Id), text(Name).
payload(display_name(Id, Text), 6) --> varint(Id), text(Text).
payload(register(Address, Size, Code), 7) --> varints([Address, Size]), code(Code).
payload(remove(Address), 8) --> varint(Address).
payload(site(Id, Address), Kind) --> payload(site(Id, Address, []), Kind).
payload(site(Id, Address, Options), 9) -->
    { option(phase(Phase), Options, body) },
    varints([Id, Address]),
    enum(Phase, [unknown, select, head, body, call, called, replaced, elided]),
    numbers([instruction-0, goal-0, ordinal-0, occurrences-0], Options),
    ( { option(lookup(Lookup), Options) } -> varint(Lookup) ; [] ).
payload(lookup(Id, Predicate, Options), 24) -->
    { option(flags(Flags), Options, []) },
    varints([Id, Predicate]),
    numbers([clauses-0, bound-0, differs-0, inside-0], Options),
    bits(Flags, [built_in, unindexed, crowded, churn]).
payload(index(Predicate, Clauses, Mask, Depth, Speedup), 25) -->
    varints([Predicate, Clauses, Mask, Depth, Speedup]).
payload(lost(Time, Ticks, Weight), 11) --> varints([Time, Ticks, Weight]).
payload(resume(Time, Period), Kind) --> payload(resume(Time, Period, [last_call]), Kind).
payload(resume(Time, Period, Flags), 12) --> varints([Time, Period]), run_flags(Flags).
payload(pause(Time), 13) --> varint(Time).
payload(note(Time, Text), 14) --> varint(Time), text(Text).
payload(end(Time), 15) --> varint(Time).
payload(count(Predicate, Clause, File, Line, Level, Options), 16) -->
    varints([Predicate, Clause, File, Line]),
    enum(Level, [calls, on, dynamic, multifile, public, generated, compiled]),
    numbers([calls-0, exits-0, redos-0, fails-0, exceptions-0, choice_points-0], Options).
payload(goal(Predicate, Clause, File, Line, Name/Arity, Ordinal/Occurrences, Passed, Bytes), 30) -->
    varints([Predicate, Clause, File, Line]), text(Name),
    varints([Arity, Ordinal, Occurrences, Passed, Bytes]).
payload(hidden(Predicate), 17) --> varint(Predicate).
payload(label(Id, Key, Value), 18) --> varint(Id), text(Key), text(Value), varint(0).
payload(overflow(Id, Key), 18) --> varint(Id), text(Key), text(''), varint(1).
payload(entered(Time, Label, Count), 19) --> varints([Time, Label, Count]).
payload(durations(Time, Label, Longest, Counts), 39) -->
    { length(Counts, Length) },
    varints([Time, Label, Longest, Length|Counts]).
payload(in_entry(Number, Age), 40) --> varints([Number, Age]).
payload(entry_end(Number, Age), 41) --> varints([Number, Age]).
payload(queued(Time, Amount), 21) --> varints([Time, Amount]).
payload(search(Callers, Marks, Calls), 22) -->
    { length(Calls, Count) },
    varints([Callers, Marks, Count|Calls]).
payload(pile(Owner, Caller, Count, Height), 23) --> varints([Owner, Caller, Count, Height]).
payload(stacks(Time, Thread, Options), 26) -->
    varints([Time, Thread]),
    numbers([local-0, global-0, trail-0, kept-0, limit-0x40000000, collections-0, tables-0], Options).
payload(totals(Time, Clauses, Atoms, Tables), 27) --> varints([Time, Clauses, Atoms, Tables]).
payload(gauge(Time, Kind, Predicate, Count, Bytes), 42) -->
    varints([Time]),
    enum(Kind, [resident, stacks, clauses, atoms, tables, messages, streams, descriptors, work,
                predicate, tabled]),
    varints([Predicate, Count, Bytes, 0]).
payload(clauses(Time, Predicate, Count, Since, Before), 28) -->
    varints([Time, Predicate, Count, Since, Before]).
payload(holder(Time, Thread, Known, Kind, Options), 29) -->
    varints([Time, Thread, Known]),
    enum(Kind, [argument, variable, global, frames, choices, trail, uncollected, others]),
    numbers([predicate-0, line-0, argument-0, bytes-0, count-0], Options),
    { option(name(Name), Options, '') },
    text(Name).
payload(raw(Kind, Bytes), Kind) --> bytes(Bytes).

file_status(hash(Hash)) --> varints([0, Hash]).
file_status(stamp(Stamp)) --> varints([1, Stamp]).
file_status(unreadable) --> varints([1, 0]).
file_status(changed) --> varints([2, 0]).

code(predicate(Predicate)) --> varints([0, Predicate, 0, 0, 0]).
code(source(Predicate, Clause, File, Line)) --> varints([1, Predicate, Clause, File, Line]).
code(asserted(Predicate)) --> varints([2, Predicate, 0, 0, 0]).

run_flags(Flags) --> bits(Flags, [debug, optimise, last_call, loading, attached]).

sample(Sites, Options, history(Now, Base, Stacks0), history(Time, Time, Stacks)) -->
    { option(thread(Thread), Options, 1),
      option(weight(Weight), Options, 1000),
      option(state(State), Options, running),
      option(tick(Tick), Options, true),
      Next is Now + Weight,
      option(time(Time), Options, Next),
      (   Time >= Base
      ->  Delta is 2*(Time - Base)
      ;   Delta is 2*(Base - Time) - 1
      ),
      nth0(Index, [running, waiting, gc, shift, clause_gc, atom_gc, profiler, unknown, host], State),
      nth0(NoTick, [true, false, -, wait, -, -, -, holder], Tick),
      (   Sites == borrowed
      ->  Status is Index + 16 + 32*NoTick
      ;   Status is Index + 32*NoTick
      )
    },
    varints([Thread, Delta, Weight, Status]),
    stack(Sites, Thread, Options, Stacks0, Stacks).

stack(borrowed, _, _, Stacks, Stacks) --> !.
stack(Sites, Thread, Options, Stacks, [Thread-Sites|Stacks]) -->
    { length(Sites, Count),
      option(depth(Depth), Options, Count),
      (   memberchk(Thread-Previous, Stacks)
      ->  true
      ;   Previous = []
      ),
      previous_sites_added(Previous, Sites, Added),
      length(Added, AddedCount),
      Kept is Count - AddedCount
    },
    varints([Depth, Kept, AddedCount]),
    site_ids(Added),
    (   { option(labels(Labels), Options) }
    ->  { length(Labels, LabelCount) },
        varints([LabelCount|Labels])
    ;   []
    ).

previous_sites_added([Site|Previous], [Site|Sites], Added) :-
    !,
    previous_sites_added(Previous, Sites, Added).
previous_sites_added(_, Sites, Sites).

site_ids([]) --> [].
site_ids([Site|Sites]) --> ( { Site == gap } -> [1, 0] ; varint(Site) ), site_ids(Sites).

numbers([], _) --> [].
numbers([Name-Default|Pairs], Options) -->
    { Option =.. [Name, Value],
      option(Option, Options, Default)
    },
    varint(Value),
    numbers(Pairs, Options).

enum(Value, Values) --> { nth0(Index, Values, Value) }, varint(Index).

bits(Flags, Names) --> { foldl(add_bit(Names), Flags, 0, Bits) }, varint(Bits).

add_bit(Names, Flag, Bits0, Bits) :-
    nth0(Index, Names, Flag),
    Bits is Bits0 \/ (1 << Index).

text(bytes(Bytes)) --> !, { length(Bytes, Length) }, varint(Length), bytes(Bytes).
text(Text) -->
    { atom_codes(Text, Codes),
      phrase(utf8_codes(Codes), Bytes)
    },
    text(bytes(Bytes)).

varints([]) --> [].
varints([Number|Numbers]) --> varint(Number), varints(Numbers).

varint(Number) --> { Number < 0x80 }, !, [Number].
varint(Number) -->
    { Byte is (Number /\ 0x7f) \/ 0x80,
      Rest is Number >> 7
    },
    [Byte],
    varint(Rest).

word(Number) -->
    { findall(Byte, (member(Shift, [0, 8, 16, 24]), Byte is (Number >> Shift) /\ 0xff), Bytes) },
    bytes(Bytes).

bytes(Bytes, Head, Tail) :-
    append(Bytes, Tail, Head).

bytes_crc(Bytes, CRC) :-
    foldl(crc_byte, Bytes, 0xffffffff, Sum),
    CRC is Sum xor 0xffffffff.

crc_byte(Byte, Sum0, Sum) :-
    Mixed is Sum0 xor Byte,
    crc_bits(8, Mixed, Sum).

crc_bits(0, Sum, Sum) :- !.
crc_bits(Count, Sum0, Sum) :-
    Sum1 is (Sum0 >> 1) xor ((Sum0 /\ 1) * 0xedb88320),
    Left is Count - 1,
    crc_bits(Left, Sum1, Sum).
