:- module(tickprof,
          [ profinit/0,
            profinit/1,                 % +Options
            profon/0,
            profon/1,                   % +Microseconds
            profoff/0,
            profalt/0,
            profend/0,
            profclean/0,
            prof_log/1,                 % -File
            showprofres/0,
            showprofres/1,              % +TopNOrOptions
            tickprof/1,                 % :Goal
            tickprof/2,                 % :Goal, +Options
            prof_diff/0,
            prof_diff/2,                % +Old, +New
            prof_diff/3,                % +Old, +New, +Options
            prof_edit/0,
            prof_edit/1,                % +Rank
            prof_label/2,               % +Labels, :Goal
            prof_load/2,                % +FileOrFiles, -Profile
            prof_summary/2,             % +Profile, -Summary
            prof_rows/3,                % +Profile, +Options, -Rows
            prof_report/2,              % +Profile, +Options
            prof_export/3,              % +Profile, +Format, +File
            prof_export/4,              % +Profile, +Format, +File, +Options
            prof_open/0,
            prof_open/1,                % +Profile
            prof_open/2,                % +Profile, +Options
            prof_merge/2,               % +Logs, +File
            prof_slice/2,               % +Logs, -Rows
            prof_dice/3,                % +Passing, +Failing, -Rows
            prof_dice_tests/2,          % +Spec, -Rows
            prof_print_clauses/2,       % +Rows, +Options
            prof_instrument/2,          % +FileOrModule, +Level
            profile_data/3,             % :Indicator, ?Parameter, -Count
            profile_reset/0,
            '$offline_showprofres'/0,
            '$profnode'/6,              % +Node, -Key, -Pred, -Ticks, -Left, -Right
            '$get_pred_pinfo'/4,        % +Pred, -Module, -Name, -Arity
            '$profglobs'/7,
            '$profison'/0
          ]).
:- set_module(base(system)).
:- use_module(tickprof/base/build, []).
:- use_module(tickprof/base/loading, []).
:- use_module(library(error), [must_be/2, domain_error/2]).
:- use_module(tickprof/count/levels, [reload_at_level/2]).
:- use_module(tickprof/count/loaded, [loaded_count/3]).
:- use_module(tickprof/base/foreign, ['$tickprof_state'/1, '$tickprof_reset_counts'/0]).
:- use_module(tickprof/workflow/goal, [print_latest_report/1, profile_goal/2]).
:- use_module(tickprof/base/isolation, [isolated/1]).
:- use_module(tickprof/base/options, [checked_options/3]).
:- use_module(tickprof/base/option_declarations, []).
:- use_module(tickprof/record/inferences, [aside/1, set_aside/1]).
:- use_module(tickprof/record/labels, [prof_label/2]).
:- use_module(tickprof/record/recording,
              [ close_run/0, delete_closed_logs/0, latest_log/1, open_run/2, pause_run/0,
                resume_run/1, toggle_run/0
              ]).
:- use_module(tickprof/workflow/start_up, [start_from_environment/0]).
:- use_module(tickprof/record/toplevel, [watch_query/0]).
:- autoload('tickprof/base/packages', [package_call/1]).
:- autoload('tickprof/workflow/comparison', [print_comparison/3, print_latest_comparison/0]).
:- autoload('tickprof/workflow/hot_line', [hot_line/3]).
:- autoload('tickprof/export/export', [export_profile/4]).
:- autoload('tickprof/export/merge', [merge_logs/2]).
:- autoload('tickprof/profile/profile',
            [lasting_profile/2, profile_of/2, profile_summary/2]).
:- autoload('tickprof/profile/replays', [freeing_replays/1]).
:- autoload('tickprof/workflow/browser', [open_page/3]).
:- autoload('tickprof/workflow/latest',
            [describe_latest/0, print_own_report/2, resolved_source/2]).
:- autoload('tickprof/report/slice', [print_clause_rows/2]).
:- autoload('tickprof/workflow/saved_state', [load_for_state/0]).
:- autoload('tickprof/rows/slices', [dice_rows/3, slice_rows/2]).
:- autoload('tickprof/workflow/suite', [suite_dice/2]).
:- autoload('tickprof/analysis/views', [profile_rows/3, viewed_profile/3]).

/** <module> A sampling profiler that you can leave on

    ?- profinit, profon, Goal, profoff, showprofres.

or, for short, `?- tickprof(Goal).` All threads are sampled into a log named
``PROFILING_<pid>``, which survives the process and can be read anywhere:

    ?- prof_report('PROFILING_4711', [by(clause), top(10)]).

profinit/1 lists the options for recording, and prof_rows/3 those for reports.
*/

:- meta_predicate
    tickprof(0),
    tickprof(0, +),
    profile_data(:, ?, -),
    or_warn(0, +),
    reading(+, -, 0).

reading(Given, Source, Goal) :-
    aside(isolated(( resolved_source(Given, Source), Goal ))).

or_warn(Goal, Message) :-
    (   call(Goal)
    ->  true
    ;   print_message(warning, tickprof(Message)),
        fail
    ).

%!  profinit is semidet.
%!  profinit(+Options:list) is semidet.
%
%   Open a run and its log. Fails if a run is open, unless a toplevel query
%   abandoned it. Options:
%
%     - dir(+Directory)
%       Where the log goes. The default is the flag `profile_dir`, else the
%       variable `TICKPROF_DIR`, else the working directory.
%     - file(+File)
%       The log's name, by default ``PROFILING_<pid>``. If it is taken, the log
%       gets the suffix ``.1``, ``.2``, ... %p is the process id, %h the host
%       name and %t the time.
%     - overwrite(+Boolean)
%       If `true`, replace an earlier tickprof log of that name, and nothing else.
%     - time(+Clock)
%       `cpu` (the default), `user` or `wall`.
%     - sample_rate(+Hz)
%       From 1 to 10,000; 250 by default.
%     - threads(+Threads)
%       `all` (the default), or a list of running threads.
%     - max_size(+Bytes)
%       Stop recording when the log is this large; 1 GiB by default.
%     - rotate(+Seconds)
%     - keep(+Count)
%       Start a new piece of the log this often, and delete all but the newest
%       Count pieces.
%     - routes(+Boolean)
%       If `true`, give each HTTP request the label `route`, with its handler's
%       declared path.
%     - memory(+Boolean)
%       If `true`, also find who holds the stacks.
%     - last_call(+Boolean)
%       If `false`, turn last-call optimisation off in this thread and those
%       that it then creates. Stacks are then complete, but a long loop can
%       overflow them.

profinit :-
    profinit([]).

profinit(Given) :-
    checked_options([recording], Given, Options),
    or_warn(open_run(Options, kept), already_open),
    watch_query.

%!  profon is semidet.
%!  profon(+Microseconds:between(100,1000000)) is semidet.
%
%   Start or resume sampling, or change its period. Fails with no open run.
%
%   @error permission_error(handle, signal, prof) if profile/1 or another
%   SIGPROF handler is in use.

profon :-
    sample_every(same).

profon(Microseconds) :-
    must_be(integer, Microseconds),
    (   between(100, 1000000, Microseconds)
    ->  sample_every(Microseconds)
    ;   domain_error(between(100, 1000000), Microseconds)
    ).

sample_every(Period) :-
    or_warn(resume_run(Period), no_open_run(profon)),
    go_on.

% The caller may be a directive, which is the program from here on.
go_on :-
    set_aside(true),
    watch_query,
    set_aside(false).

%!  profoff is semidet.
%
%   Pause sampling. It may be repeated. Fails if the latest run was never
%   started.

profoff :-
    or_warn(pause_run, never_started).

%!  profalt is semidet.
%
%   Pause if sampling, else resume. Fails with no open run.

profalt :-
    or_warn(toggle_run, no_open_run(profalt)),
    go_on.

%!  profend is semidet.
%
%   Stop sampling and close the log. Fails with no open run.

profend :-
    or_warn(close_run, no_open_run(profend)).

%!  profclean is det.
%
%   Delete the closed logs that this process wrote, if they are still as it wrote them.

profclean :-
    delete_closed_logs.

%!  prof_log(-File:atom) is semidet.
%
%   File is the absolute name of the log of the open or latest run; under
%   rotation, of its newest piece.

prof_log(File) :-
    latest_log(File).

%!  showprofres is semidet.
%!  showprofres(+TopNOrOptions:(nonneg|list)) is semidet.
%
%   End the run if it is open, and print its report as prof_report/2 does.
%   Fails if there has been no run.

showprofres :-
    showprofres([]).

showprofres(TopN) :-
    number(TopN),
    !,
    showprofres([top(TopN)]).
showprofres(Given) :-
    checked_options([report], Given, Options),
    ignore(close_run),
    or_warn(latest_log(_), no_log),
    print_latest_report(Options).

%!  tickprof(:Goal) is semidet.
%!  tickprof(:Goal, +Options:list) is semidet.
%
%   Run once(Goal) under the profiler and print the report, also if Goal fails,
%   throws or halts. Options are those of profinit/1 and prof_report/2. Without
%   dir(Directory) or file(File), the log is kept for prof_diff/0 during the next run, and deleted at the
%   one after that or at halt.

tickprof(Goal) :-
    tickprof(Goal, []).

tickprof(Goal, Given) :-
    strip_module(Goal, _, Plain),
    must_be(callable, Plain),
    checked_options([recording, report], Given, Options),
    profile_goal(Goal, Options).

%!  prof_diff is semidet.
%
%   End the run if it is open, and compare the run before it with that one. Fails if there
%   have not been two.

prof_diff :-
    ignore(close_run),
    isolated(print_latest_comparison).

%!  prof_diff(+Old, +New) is det.
%!  prof_diff(+Old, +New, +Options:list) is semidet.
%
%   Print what became slower or faster. Old and New are each a profile, or a list with one for
%   each run. Options select samples as in prof_rows/3, and are also:
%
%     - compare(+What)
%       `self` (the default) or `total` time, counted `calls`, or the run's `inferences`.
%     - fail_above(+Percent)
%       Fail if something is slower by more than this, and than the noise.
%     - drift(+Percent)
%       How much the machine's speed can differ between runs.

prof_diff(Old, New) :-
    prof_diff(Old, New, []).

prof_diff(Old, New, Given) :-
    checked_options([report, comparison], Given, Options),
    aside(isolated(print_comparison(Old, New, Options))).

%!  prof_edit is semidet.
%!  prof_edit(+Rank:positive_integer) is semidet.
%
%   End the run if it is open, and call edit/1 on its hottest line, or on the one of that Rank.
%   Fails if there is none.

prof_edit :-
    prof_edit(1).

prof_edit(Rank) :-
    must_be(positive_integer, Rank),
    ignore(close_run),
    or_warn(latest_log(_), no_log),
    isolated(hot_line(Rank, File, Line)),
    package_call(edit(file(File, line(Line)))).

%!  prof_load(+FileOrFiles:(text|list(text)), -Profile) is det.
%
%   Replay one log, or merge several. `latest` names the latest run's log.
%   Wherever a profile is expected, FileOrFiles works too. Warns if the logs
%   come from different texts of a source file. A run that is given twice counts once.

prof_load(Files, Profile) :-
    reading(Files, Source, lasting_profile(Source, Profile)).

%!  prof_summary(+Profile, -Summary:dict) is det.
%
%   Summary has the keys `ticks`, `seconds`, `elapsed` (by the clock), `lost`, `accounted` (ticks
%   that are neither lost nor unknown), `time` (the clock), `sample_rate` (as
%   achieved) and `complete` (`false` if the run was cut off).

prof_summary(Source, Summary) :-
    reading(Source, Logs,
            freeing_replays(( profile_of(Logs, Profile), profile_summary(Profile, Summary) ))).

%!  prof_rows(+Profile, +Options:list, -Rows:list(dict)) is det.
%
%   Rows are those of a view, hottest first. Each has `name`, `kind`, `ticks`,
%   and `self` and `total` in seconds; where they apply also `predicate`,
%   `clause`, `file` and `line`. Options:
%
%     - view(+View)
%       `flat` (the default), `tree`, `graph`, `source`, `findings`, `search`, `lookups`,
%       `memory`, `loading`, `waits`, `tables`, `choices` or `coverage`.
%     - by(+Unit)
%       For the flat view: `predicate` (the default), `clause`, `line`,
%       `instruction`, `module`, `file`, `thread`, `depth` or label(Key).
%     - measure(+Measure)
%       `time` (the default); `cpu`, which leaves the waits out of wall time; or
%       `allocation`, under which `self` and `total` are bytes.
%     - top(+Count)
%       Keep only the first rows.
%     - sort(+Key)
%       `self` (the default), `total` or `calls`.
%     - thread(+Threads)
%       Only the samples of the thread with this alias or number, of those that
%       match a wildcard such as 'httpd@*', or of a list of these.
%     - pools(+Boolean)
%       Under by(thread), give threads whose names differ only in a final number
%       one row.
%     - label(+Label)
%       Only the samples that carry Key=Value; see prof_label/2.
%     - slower_than(+Seconds)
%       Only the samples whose innermost call of prof_label/2 took longer, by the clock.
%     - from(+Time)
%     - to(+Time)
%       Only the samples of this window. Time is seconds since the run's start, or a
%       time of day such as 14:05 or '2026-03-01 14:05:30 +01:00'.
%     - source_map(+Old=New)
%       Look for the sources that were under the directory Old under New.
%     - focus(+PredicateIndicator)
%     - ignore(+PredicateIndicator)
%       Keep only, or drop, the samples under this predicate.
%     - hide(+What)
%       Charge `builtins`, or `libraries` too, to their nearest visible caller;
%       or `none`. The default is `libraries` for lines and source, `builtins`
%       for the tree and the graph, and otherwise `none`.
%     - threshold(+Percent)
%       The tree sums up branches below this share; 1 by default.

prof_rows(Source, Given, Rows) :-
    checked_options([report], Given, Options),
    reading(Source, Logs,
            freeing_replays(( viewed_profile(Logs, Options, Profile),
                              profile_rows(Profile, Options, Rows)
                            ))).

%!  prof_report(+Profile, +Options:list) is det.
%
%   Print a view to the current output. Options are those of prof_rows/3,
%   with top(20) as the default, and split(true), which divides a flat view's
%   self times into selecting a clause, its head and its body.

prof_report(Source, Given) :-
    checked_options([report], Given, Options),
    aside(isolated(print_own_report(Source, Options))).

%!  prof_export(+Profile, +Format:atom, +File:(text|stream(stream))) is det.
%!  prof_export(+Profile, +Format:atom, +File:(text|stream(stream)), +Options:list) is det.
%
%   Write Profile as `pprof`, `speedscope`, `folded`, `callgrind`, `lcov` or
%   `html`, to a file or to stream(Stream). If that goes wrong, an existing regular
%   file stays as it was. Options select samples as in prof_rows/3.
%
%   @error permission_error(replace, profile_log, File) if File is a tickprof log.

prof_export(Source, Format, File) :-
    prof_export(Source, Format, File, []).

prof_export(Source, Format, File, Given) :-
    checked_options([report], Given, Options),
    reading(Source, Logs, export_profile(Logs, Format, File, Options)).

%!  prof_open is det.
%!  prof_open(+Profile) is det.
%!  prof_open(+Profile, +Options:list) is det.
%
%   Write the page of Profile, by default `latest`, beside its log, and show it with
%   www_open_url/1. A message names the file. Options are those of prof_export/4.

prof_open :-
    prof_open(latest).

prof_open(Source) :-
    prof_open(Source, []).

prof_open(Source, Given) :-
    checked_options([report], Given, Options),
    isolated(open_page(Source, Options, Outcome)),
    print_message(informational, tickprof(page(Outcome))).

%!  prof_merge(+Logs:list(text), +File:text) is det.
%
%   Write one log that holds the runs of all Logs, which must share their clock.
%   File may be a log only if all its runs are among these.

prof_merge(Logs, File) :-
    reading(Logs, Source, merge_logs(Source, File)).

%!  prof_slice(+Logs:(text|list(text)), -Rows:list(dict)) is det.
%
%   Rows has each counted clause, by file and line, with `name`, `predicate`,
%   `clause`, `file`, `line`, its counts, and the number of `runs` that entered
%   it. Each log is one run. Predicates that could not be counted come last, with
%   the reason as `uncounted`.

prof_slice(Logs, Rows) :-
    reading(Logs, Source, slice_rows(Source, Rows)).

%!  prof_dice(+Passing:(text|list(text)), +Failing:(text|list(text)), -Rows:list(dict)) is det.
%
%   As prof_slice/2, with the most suspect clause first. Rows also have the
%   `passing` and `failing` runs that entered the clause, and `suspicion`, which is
%   `failing` over `runs`. Ties go to more failing runs. Passing may be empty.

prof_dice(Passing, Failing, Rows) :-
    reading(Passing, Passed, reading(Failing, Failed, dice_rows(Passed, Failed, Rows))).

%!  prof_dice_tests(+Spec:(atom|compound|list), -Rows:list(dict)) is det.
%
%   Run loaded plunit tests, each as a run, and dice them as prof_dice/3 does. Spec
%   is `all`, a unit, Unit:Test or a list of these. No log is left behind.
%
%   @error permission_error(start, profile_run, Log) if a run is open.

prof_dice_tests(Spec, Rows) :-
    suite_dice(Spec, Rows).

%!  prof_print_clauses(+Rows:list(dict), +Options:list) is det.
%
%   Print the rows of a slice or a dice. With top(Count), only the first clauses.

prof_print_clauses(Rows, Given) :-
    checked_options([report], Given, Options),
    isolated(print_clause_rows(Rows, Options)).

%!  prof_instrument(+FileOrModule, +Level:oneof([off,calls,on,goals,allocation])) is det.
%
%   Reload a loaded file, or the file of a module, so that it counts at Level:
%   `calls` counts calls and clause entries, `on` all ports, `goals` each goal too, and
%   `allocation` bytes. That level then holds for the file, whatever the flag `profiling` says.

prof_instrument(FileOrModule, Level) :-
    reload_at_level(FileOrModule, Level).

%!  profile_data(:Indicator, ?Parameter:atom, -Count:nonneg) is nondet.
%
%   Count is how often the instrumented predicate Name/Arity has passed a port,
%   in all threads, since it was loaded or profile_reset/0 was called. Parameter
%   is `calls`, or at level `on` also `exits`, `retries`, `fails` or `exceptions`.

profile_data(Indicator, Parameter, Count) :-
    loaded_count(Indicator, Parameter, Count).

%!  profile_reset is det.
%
%   Zero the counts that profile_data/3 gives. Those of a run are not affected.

profile_reset :-
    '$tickprof_reset_counts'.

%!  '$offline_showprofres' is semidet.
%
%   End the run and replay its log into the tree that '$profnode'/6 walks.

'$offline_showprofres' :-
    ignore(close_run),
    or_warn(isolated(describe_latest), no_log).

% help/1 finds no text for a foreign predicate, so these three are not simply passed on.

%!  '$profnode'(+Node, -Key:integer, -Pred, -Ticks:nonneg, -Left, -Right) is semidet.
%
%   One node of the latest replay's tree. Node 0 is the root, and `[]` is no
%   child. Fails if the tree is empty; a stale or invented Node is an error.

'$profnode'(Node, Key, Pred, Ticks, Left, Right) :-
    tickprof_foreign:'$profnode'(Node, Key, Pred, Ticks, Left, Right).

%!  '$get_pred_pinfo'(+Pred, -Module:atom, -Name:atom, -Arity:nonneg) is det.
%
%   Name the predicate of a node.

'$get_pred_pinfo'(Pred, Module, Name, Arity) :-
    tickprof_foreign:'$get_pred_pinfo'(Pred, Module, Name, Arity).

%!  '$profglobs'(-Ticks:nonneg, -GC:nonneg, -CodeSpace:nonneg, -StackShift:nonneg,
%!               -Malloc:nonneg, -Indexing:nonneg, -Overhead:nonneg) is det.
%
%   The tick counts of the latest replay. CodeSpace and Malloc cannot be
%   observed, and are 0.

'$profglobs'(Ticks, GC, CodeSpace, StackShift, Malloc, Indexing, Overhead) :-
    tickprof_foreign:'$profglobs'(Ticks, GC, CodeSpace, StackShift, Malloc, Indexing, Overhead).

%!  '$profison' is semidet.
%
%   True while sampling.

'$profison' :-
    '$tickprof_state'(sampling).

:- initialization(load_for_state, prepare_state).
:- initialization(start_from_environment, now).
