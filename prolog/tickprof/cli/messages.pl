:- module(tickprof_cli_messages,
          [ complain/1                  % +Message
          ]).
:- use_module('../export/plain_name', [one_line/2]).
:- use_module('../base/wording', [flag_text/2, option_text/2, worded/2]).
:- use_module('../base/messages', [error_cause//1, page_outcome//1, regression//2]).
:- use_module('../base/option_types', [type_property/3]).
:- use_module(verbs, [verb_flag/5]).
:- autoload(sudo, [sudo_command/1]).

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

complaint(error(Formal, _)) -->
    { file_problem(Formal, Format, File) },
    [ Format-[File] ].
complaint(error(Formal, Context)) -->
    { place_problem(Formal, Format, Path) },
    [ Format-[Path] ],
    (   { Context = context(_, Advice), atom(Advice) }
    ->  { worded(Advice, Worded) },
        [ ' (~w)'-[Worded] ]
    ;   []
    ).
complaint(error(io_error(write, _), context(_, Cause))) -->
    [ 'Cannot write the output: ~w'-[Cause] ].
complaint(error(tickprof_attach(Process, Why), _)) -->
    { memberchk(Why, [forbidden, no_sandbox]), sudo_command(Command) },
    error_cause(error(tickprof_attach(Process, Why), _)),
    [ ' Or run: ~w'-[Command] ].
complaint(error(tickprof_usage(Problem), _)) -->
    usage(Problem).
complaint(error(existence_error(sampled_thread, Threads), _)) -->
    { option_text(thread(Threads), Given), option_text(by(thread), By) },
    [ '~s matches no thread that was sampled; ~s lists them.'-[Given, By] ].
complaint(incomplete(Log)) -->
    [ '~q is incomplete: it is damaged, or its run was cut off or is still going on.'-[Log] ].
complaint(no_report(error(Formal, Context), Log)) -->
    [ 'no report could be made of the log ~q: '-[Log] ],
    error_cause(error(Formal, Context)).
complaint(name_taken(Wanted, Log)) -->
    [ '~q was there already, so this run is in ~q. Give --overwrite to replace it.'-[Wanted, Log] ].
complaint(allocation_beside_counts) -->
    [ 'a run counts either calls or allocation. Leave out --count to count allocation.' ].
complaint(not_started(File, Cause)) -->
    [ 'the saved state ~q cannot be started: ~w.'-[File, Cause] ].
complaint(not_restarted(Prolog, Cause)) -->
    [ '~q cannot be started again: ~w.'-[Prolog, Cause] ].
complaint(nothing_recorded) -->
    [ 'the program ended before any of it could be recorded.' ].
complaint(page(Outcome)) -->
    page_outcome(Outcome).
complaint(caution(Text)) -->
    [ '~s'-[Text] ].
complaint(regression(Rows, Limit)) -->
    regression(Rows, Limit).

file_problem(existence_error(source_sink, File), 'Cannot open ~q: there is no such file', File).
file_problem(permission_error(replace, profile_log, File),
             '~q is a tickprof log, and is not replaced. Choose another name, or delete it.', File).
file_problem(permission_error(open, source_sink, File), 'Cannot open ~q: permission denied', File).
file_problem(existence_error(profile_log, File), 'The log ~q has been deleted or replaced', File).
file_problem(domain_error(lcov_file_name, File), 'lcov\'s format cannot hold the file name ~q', File).

place_problem(existence_error(directory, Path), 'The directory ~q does not exist', Path).
place_problem(permission_error(write, directory, Path), 'No permission to write to ~q, a directory',
              Path).
place_problem(permission_error(write, file, Path), 'No permission to write the file ~q', Path).
place_problem(permission_error(create, file, Path), 'Cannot create the file ~q', Path).
place_problem(permission_error(follow, link, Path), 'No permission to follow a link in ~q', Path).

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
usage(swipl_value(Flag, Wanted)) --> [ '~w takes ~w.'-[Flag, Wanted] ].
usage(swipl_flag_with_state(Flag)) -->
    [ '~w does not work with a saved state, which has the flags that it was saved with.'-[Flag] ].
usage(bad_goal(Text)) --> [ '~q is no goal.'-[Text] ].
usage(binary_to_terminal(Format)) --> [ '~w is binary: name a file with --output.'-[Format] ].
usage(reversed_window(From, To)) --> [ '--to=~w is before --from=~w.'-[To, From] ].
usage(unknown_flag(Verb, Typed)) -->
    { flag_text(Typed, Flag) },
    [ '~w has no option ~w.'-[Verb, Flag] ].
usage(no_value(Verb, Name, Typed)) -->
    { flag_text(Typed, Flag) },
    [ '~w needs a value: '-[Flag] ], wanted(Verb, Name), [ '.' ].
usage(wrong_value(Verb, Name, Text)) -->
    { flag_text(Name, Flag) },
    [ '~w must be '-[Flag] ], wanted(Verb, Name),
    (   { Text == '' }
    ->  [ '.' ]
    ;   { ( atom_number(Text, Shown) -> true ; Shown = Text ) },
        [ ', not ~q.'-[Shown] ]
    ).

wanted(Verb, Name) -->
    { once(verb_flag(Verb, Name, Type, Placeholder, _)) },
    ( { type_property(Type, wanted, Wanted) } -> [ Wanted ] ; [ '~w'-[Placeholder] ] ).
