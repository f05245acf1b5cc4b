:- module(tickprof_reading,
          [ read_logs/4                 % +Verb, +Operands, +Options, -Status
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module('../profile/profile', [profile_logs/2]).
:- use_module('../report/text', [print_lines/1]).
:- use_module('../rows/views', [first_rows/3, profile_rows/3, viewed_profile/3]).
:- use_module(arguments, [usage_error/1]).
:- use_module(messages, [complain/1]).
:- use_module(progress, [with_progress/2]).
:- autoload('../rows/diff', [diff_cautions/3, diff_rows/4, is_regression/2]).
:- autoload('../export/export', [export_format/2, export_profile/4]).
:- autoload('../export/merge', [merge_logs/2]).
:- autoload('../report/report', [report_lines/3]).
:- autoload('../report/diff', [diff_lines/3]).
:- autoload('../report/slice', [print_clause_rows/2]).
:- autoload('../rows/slices', [dice_rows/3, slice_rows/2]).
:- autoload(row_formats, [write_rows/2]).

/** <module> The verbs that read logs
*/

:- meta_predicate print_rows(+, +, 0).

%!  read_logs(+Verb:atom, +Operands:list(atom), +Options:list, -Status:nonneg) is det.

read_logs(Verb, Operands, Options, Status) :-
    maplist(atom_string, Operands, Logs),
    (   Logs == [], Verb \== dice
    ->  usage_error(missing('a log'))
    ;   Verb == diff
    ->  diff(Logs, Options, Status)
    ;   carry_out(Verb, Logs, Options),
        Status = 0
    ).

carry_out(report, Logs, Options) =>
    view(Logs, Options).
carry_out(slice, Logs, Options) =>
    with_progress("reading the logs", slice_rows(Logs, Rows)),
    print_rows(Rows, Options, print_clause_rows(Rows, Options)).
carry_out(dice, Logs, Options) =>
    flag_logs(passing, Options, More),
    append(Logs, More, Passing),
    required(failing(_), Options, '--failing=LOG'),
    flag_logs(failing, Options, Failing),
    with_progress("reading the logs", dice_rows(Passing, Failing, Rows)),
    print_rows(Rows, Options, print_clause_rows(Rows, Options)).
carry_out(merge, Logs, Options) =>
    required(output(File), Options, '--output=FILE'),
    load(Logs, [], Profile),
    with_progress("merging", merge_logs(Profile, File)).
carry_out(export, Logs, Options) =>
    required(format(Format), Options, '--format=FORMAT'),
    option(output(Target), Options, stream(user_output)),
    (   Target == stream(user_output), stream_property(user_output, tty(true))
    ->  ( export_format(Format, binary) -> usage_error(binary_to_terminal(Format)) ; true ),
        Run = once
    ;   Run = with_progress("exporting")
    ),
    load(Logs, Options, Profile),
    warn_if_incomplete(Profile),
    call(Run, export_profile(Profile, Format, Target, Options)).
carry_out(View, Logs, Options) =>
    view(Logs, [view(View)|Options]).

required(Option, Options, Flag) :-
    (   option(Option, Options)
    ->  true
    ;   usage_error(missing(Flag))
    ).

flag_logs(Name, Options, Logs) :-
    Option =.. [Name, File],
    findall(Log, ( member(Option, Options), atom_string(File, Log) ), Logs).

load(Logs, Options, Profile) :-
    with_progress("reading the logs", viewed_profile(Logs, Options, Profile)).

view(Logs, Options) :-
    load(Logs, Options, Profile),
    (   option(format(text), Options, text)
    ->  with_progress("adding up", report_lines(Profile, Options, Lines)),
        print_lines(Lines)
    ;   warn_if_incomplete(Profile),
        with_progress("adding up", profile_rows(Profile, Options, Rows)),
        print_rows(Rows, Options, true)
    ).

% A report says this in its heading, which other formats lack.
warn_if_incomplete(Profile) :-
    profile_logs(Profile, Logs),
    forall(( member(Log, Logs), get_dict(complete, Log, false) ), complain(incomplete(Log.file))).

print_rows(Rows, Options, AsText) :-
    option(format(Format), Options, text),
    (   Format == text
    ->  call(AsText)
    ;   first_rows(Options, Rows, First),
        write_rows(Format, First)
    ).

diff([OldLog, NewLog], Options, Status) =>
    load(OldLog, [compared_to(NewLog)|Options], Old),
    load(NewLog, [compared_to(OldLog)|Options], New),
    with_progress("comparing", diff_rows(Old, New, Options, Rows)),
    diff_cautions(Old, New, Cautions),
    forall(member(Text, Cautions), complain(caution(Text))),
    warn_if_incomplete(Old),
    warn_if_incomplete(New),
    print_rows(Rows, Options, ( diff_lines(Rows, Options, Lines), print_lines(Lines) )),
    (   option(fail_above(Limit), Options),
        include(is_regression(Limit), Rows, Regressions),
        Regressions \== []
    ->  flush_output,
        complain(regression(Regressions, Limit)),
        Status = 1
    ;   Status = 0
    ).
diff(_, _, _) =>
    usage_error(missing('two logs')).
