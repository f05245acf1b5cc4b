:- module(known_stacks,
          [ stacks_profile/2,           % +Stacks, -Profile
            stacks_events/2,            % +Stacks, -Events
            moved_to_line/3             % +Name-Line, +Events0, -Events
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/2, member/2, nth1/3, selectchk/4]).
:- use_module(known_logs, [events_profile/2]).

/** <module> Profiles of given stacks
*/

%!  stacks_profile(+Stacks:list(pair), -Profile) is det.
%
%   Each of Stacks is Ticks-Frames, with ticks of 1 ms and the outermost frame
%   first. Frames may also be `shift`: a stack shift that borrows the previous
%   stack. A frame is one of:
%
%     - Name: the user's Name/0
%     - user(Predicate), library(Name), system(Name), toplevel(Name), profiler(Name)
%     - goal: the frame through which tickprof/1 calls its goal
%     - calling(Frame, Callee): Frame, whose return address names Callee
%     - gap

stacks_profile(Stacks, Profile) :-
    stacks_events(Stacks, Events),
    events_profile(Events, Profile).

stacks_events(Stacks, Log) :-
    findall(Frame, stacks_frame(Stacks, Frame), Found),
    sort(Found, Frames),
    foldl(definitions(Frames), Frames, Pairs, 2, _),
    findall(Event, member(Event-_, Pairs), Predicates),
    findall(Event, ( member(_-Events, Pairs), member(Event, Events) ), Sites),
    maplist(samples(Frames), Stacks, Samples),
    append([[thread(1, main), file(1, '/known.pl', unreadable)], Predicates, Sites, Samples,
            [end(1000000000)]],
           Log).

moved_to_line(Name-Line, Events0, Events) :-
    selectchk(predicate(Id, user:Name/0, Options), Events0,
              predicate(Id, user:Name/0, [file(1), line(Line)|Options]), Events1),
    selectchk(register(Address, Size, source(Id, 1, 1, _)), Events1,
              register(Address, Size, source(Id, 1, 1, Line)), Events).

stacks_frame(Stacks, Frame) :-
    member(_-Frames, Stacks),
    member(Given, Frames),
    (   Frame = Given
    ;   Given = calling(_, Frame)
    ).

definitions(Frames, Frame, predicate(Id, Predicate, [class(Class)])-Events, Id, Next) :-
    frame_predicate(Frame, Class, Predicate),
    (   Class == system
    ->  Code = predicate(Id)
    ;   Code = source(Id, 1, 1, Id)
    ),
    (   Frame = calling(_, Callee)
    ->  frame_id(Frames, Callee, Goal),
        Options = [phase(call), goal(Goal)]
    ;   Options = []
    ),
    Address is 100 * Id,
    Events = [register(Address, 10, Code), site(Id, Address, Options)],
    Next is Id + 1.

frame_predicate(calling(Frame, _), Class, Predicate) => frame_predicate(Frame, Class, Predicate).
frame_predicate(user(Given), Class, Predicate) => Class = user, Predicate = Given.
frame_predicate(library(Name), Class, Predicate) => Class = library, Predicate = lib:Name/0.
frame_predicate(system(Name), Class, Predicate) => Class = system, Predicate = system:Name/0.
frame_predicate(toplevel(Name), Class, Predicate) => Class = system, Predicate = '$toplevel':Name/0.
frame_predicate(profiler(Name), Class, Predicate) => Class = profiler, Predicate = tickprof:Name/0.
frame_predicate(goal, Class, Predicate) => Class = goal, Predicate = tickprof:goal/0.
frame_predicate(Name, Class, Predicate) => Class = user, Predicate = user:Name/0.

samples(_, Ticks-shift, times(Ticks, sample(borrowed, [state(shift)]))) :-
    !.
samples(Frames, Ticks-Stack, times(Ticks, sample(Sites))) :-
    maplist(frame_id(Frames), Stack, Sites).

frame_id(_, gap, gap) :-
    !.
frame_id(Frames, Frame, Id) :-
    once(nth1(Index, Frames, Frame)),
    Id is Index + 1.
