:- module(tickprof_choice_points,
          [ selected_entries/5,         % +Profile, +Options, +Table, -Log, -Entries
            unsupported_selection/2,    % +Options, -Option
            user_line/3                 % +Frame, -Path, -Line
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../profile/profile', [log_table/3, profile_logs/2]).
:- use_module(call_tree, [is_wanted_thread/2, wanted_label_sets/3, wanted_threads/3]).
:- use_module(frame, [frame_path_line/3, frame_routine/2]).

/** <module> The choice points of the selected samples

They are summed apart from the call tree, in two tables of a log. Each entry stands for a group
of samples, and names code by its program points.

  - searches: search(Thread, Labels, Ticks, Weight, IsPartial, Calls, Retried, Outer, Inner)
    Calls have left choice points, or are the user's nearest to one. Retried are those that the
    failure of their clause's running goal goes back into. Outer and Inner are the stack,
    outermost first, and the calls of Outer have a choice point under them.
  - piles: pile(Thread, Labels, Ticks, Weight, CollectingTicks, CollectingWeight, Owner, Caller,
    Count, Grew)
*/

%!  selected_entries(+Profile, +Options:list, +Table:atom, -Log:dict, -Entries:list) is nondet.
%
%   Entries are those of Log that the options thread and label keep, if there are any.

selected_entries(Profile, Options, Table, Log, Entries) :-
    profile_logs(Profile, Logs),
    wanted_threads(Options, Logs, Wanted),
    member(Log, Logs),
    log_table(Log, Table, Compound),
    compound_name_arguments(Compound, _, All),
    All \== [],
    log_table(Log, threads, Threads),
    wanted_label_sets(Options, Log, Sets),
    include(is_selected(Wanted, Threads, Sets), All, Entries),
    Entries \== [].

is_selected(Wanted, Threads, Sets, Entry) :-
    arg(2, Entry, Set),
    Position is Set + 1,
    \+ arg(Position, Sets, unwanted),
    arg(1, Entry, Number),
    arg(Number, Threads, Thread),
    is_wanted_thread(Wanted, Thread).

%!  unsupported_selection(+Options:list, -Option:compound) is semidet.
%
%   Option selects in the call tree, where the choice points are not.

unsupported_selection(Options, Option) :-
    member(Option, [focus(_), ignore(_)]),
    memberchk(Option, Options),
    !.

%!  user_line(+Frame, -Path:atom, -Line:integer) is semidet.
%
%   Frame is in the user's code, at a goal on that line or else in the clause that starts there.

user_line(Frame, Path, Line) :-
    frame_routine(Frame, Routine),
    get_dict(class, Routine, user),
    frame_path_line(Frame, Path, Line).
