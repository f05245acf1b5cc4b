:- module(tickprof_cli_messages,
          [ complain/1,                 % +Message
            flag_text/2                 % +Name, -Flag
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module('../export/plain_name', [one_line/2]).
:- use_module('../base/messages', [error_cause//1]).

/** <module> The command line's complaints, each on one line
*/

%!  complain(+Message) is det.
%
%   Unlike print_message/2, this adds no stack trace and never changes the exit status.

complain(Message) :-
    (   phrase(complaint(Message), Lines)
    ->  true
    ;   phrase(error_cause(Message), Lines)
    ),
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)),
    split_string(Text, "", "\n", [Trimmed]),
    one_line(Trimmed, Line),
    format(user_error, "~Ntickprof: ~s~n", [Line]).

%!  flag_text(+Name:atom, -Flag:atom) is det.

flag_text(Name, Flag) :-
    (   atom_length(Name, 1)
    ->  atom_concat(-, Name, Flag)
    ;   atomic_list_concat(Words, '_', Name),
        atomic_list_concat([-|Words], -, Flag)
    ).

complaint(error(Formal, _)) -->
    { file_problem(Formal, Format, File) },
    [ Format-[File] ].
complaint(error(io_error(write, _), context(_, Cause))) -->
    [ 'Cannot write the output: ~w'-[Cause] ].
complaint(error(tickprof_usage(Problem), _)) -->
    usage(Problem).
complaint(error(tickprof_no_counts(Log), _)) -->
    [ '~q holds no counts. Record it with tickprof run --count=on.'-[Log] ].
complaint(incomplete(Log)) -->
    [ '~q is incomplete: it is damaged, or its run was cut off or is still going on.'-[Log] ].
complaint(no_report(error(Formal, Context), Log)) -->
    [ 'no report could be made of the log ~q: '-[Log] ],
    error_cause(error(Formal, Context)).
complaint(name_taken(Wanted, Log)) -->
    [ '~q was there already, so this run is in ~q. Give --overwrite to replace it.'-[Wanted, Log] ].
complaint(allocation_beside_counts) -->
    [ 'a run counts either calls or allocation. Leave out --count to count allocation.' ].
complaint(halted_while_loading) -->
    [ 'the program halted while it was loading, before sampling began. Try --load.' ].
complaint(not_started(File, Cause)) -->
    [ 'the saved state ~q cannot be started: ~w.'-[File, Cause] ].
complaint(nothing_recorded) -->
    [ 'the program ended before any of it could be recorded.' ].
complaint(caution(Text)) -->
    [ '~s'-[Text] ].
complaint(regression(Rows, Limit)) -->
    { maplist(regression_text, Rows, Texts), atomic_list_concat(Texts, ', ', List) },
    [ 'slower by more than ~g%: ~w'-[Limit, List] ].

file_problem(existence_error(source_sink, File), 'Cannot open ~q: there is no such file', File).
file_problem(permission_error(replace, profile_log, File),
             '~q is a tickprof log, and is not replaced. Choose another name, or delete it.', File).
file_problem(permission_error(open, source_sink, File), 'Cannot open ~q: permission denied', File).

regression_text(Row, Text) :-
    format(string(Text), "~s (+~1f%)", [Row.name, Row.percent]).

usage(no_verb) --> [ 'a verb is missing.' ].
usage(unknown_verb(Word)) --> [ '~q is no verb.'-[Word] ].
usage(missing(What)) --> [ 'this needs ~w.'-[What] ].
usage(no_program(File)) --> [ 'the program ~q cannot be read.'-[File] ].
usage(no_goal(File)) -->
    [ '~q has no initialization(main, main). Name a goal with -g, or profile its loading \c
       with --load.'-[File]
    ].
usage(not_with(Name, What)) -->
    { flag_text(Name, Flag) },
    [ '~w does not work with ~w.'-[Flag, What] ].
usage(bad_goal(Text)) --> [ '~q is no goal.'-[Text] ].
usage(binary_to_terminal(Format)) --> [ '~w is binary: name a file with --output.'-[Format] ].
usage(flag(Verb, Formal, Context)) -->
    (   flag_problem(Formal, Context, Verb)
    ->  []
    ;   prolog:translate_message(error(Formal, _))
    ).

flag_problem(opt_error(unknown_option(_:Name)), _, Verb) -->
    { flag_text(Name, Flag) },
    [ '~w has no option ~w.'-[Verb, Flag] ].
flag_problem(domain_error(oneof(Units), Value), context(_, 'in the option by'), _) -->
    { atomic_list_concat(Units, ', ', List) },
    [ '--by must be one of ~w, label:KEY, not ~q.'-[List, Value] ].
flag_problem(Formal, context(_, Where), _) -->
    { atom(Where),
      atom_concat('in the option ', Name, Where),
      flag_text(Name, Flag)
    },
    [ '~w '-[Flag] ],
    wrong_value(Formal).

wrong_value(domain_error(oneof(Values), Value)) -->
    { atomic_list_concat(Values, ', ', List) },
    [ 'must be one of ~w, not ~q.'-[List, Value] ].
wrong_value(domain_error(between(Low, High), Value)) -->
    [ 'must be from ~w to ~w, not ~q.'-[Low, High, Value] ].
wrong_value(type_error(seconds_or_time_of_day, Value)) -->
    [ 'must be seconds, or a time such as 14:05 or 2026-03-01T14:05:30Z, not ~q.'-[Value] ].
wrong_value(Formal) -->
    { Formal =.. [_, Expected, Value] },
    [ 'must be a ~w, not ~q.'-[Expected, Value] ].
