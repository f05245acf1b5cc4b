:- module(tickprof_messages,
          [ error_cause//1,             % +Error
            page_outcome//1,            % +Outcome
            regression//2,              % +Rows, +Limit
            instant_text/2,             % +Instant, -Text
            version_text/2              % +Number, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(wording, [in_own_words/3, option_text/2, worded/2]).

/** <module> The text of tickprof's errors and warnings
*/

:- multifile
    prolog:message//1,
    prolog:error_message//1.

prolog:error_message(tickprof_log(File, Why)) -->
    [ 'Cannot read ~q: '-[File] ],
    log_problem(Why).
prolog:error_message(tickprof_clocks(File1, Clock1, File2, Clock2)) -->
    [ '~q measures ~w time and ~q measures ~w time, which cannot be added or compared'-
      [File1, Clock1, File2, Clock2]
    ].
prolog:error_message(tickprof_no_allocation(File, true)) -->
    [ '~q holds no allocation. '-[File] ],
    how_to_count_allocation.
prolog:error_message(tickprof_no_allocation(File, false)) -->
    [ '~q holds no allocation, which is written when a run ends. '-[File] ],
    how_to_count_allocation,
    [ ', and let the run end' ].
prolog:error_message(tickprof_needs_samples(Option)) -->
    { option_text(Option, Text) },
    [ 'Allocation is counted by line for the whole run, so ~s does not apply to it'-[Text] ].
prolog:error_message(tickprof_window(outside(First, Last))) -->
    { instant_text(First, From), instant_text(Last, To) },
    [ 'No run was recorded in that window. The logs reach from ~w to ~w'-[From, To] ].
prolog:error_message(tickprof_window(ambiguous(One, Other))) -->
    { instant_text(One, Early), instant_text(Other, Late) },
    [ 'That time comes more than once in the logs. Give it in full, as ~q or ~q'-[Early, Late] ].
prolog:error_message(tickprof_no_counts(File)) -->
    [ '~q holds no counts. '-[File] ],
    how_to_count.
prolog:error_message(tickprof_no_inferences(File, absent)) -->
    [ '~q holds no count of inferences. Record the program again from inside, without counting or \c
       memory, and let the run end'-[File]
    ].
prolog:error_message(tickprof_no_inferences(File, too_few)) -->
    [ '~q has next to no inferences outside loading, which is left out. Start the work from a goal, \c
       and not from a directive'-[File]
    ].
prolog:error_message(tickprof_not_instrumented) -->
    [ 'No loaded code is being counted. ' ],
    how_to_count.
prolog:error_message(tickprof_unparsed(Path)) -->
    [ '~q was never loaded, and cannot be parsed without loading it. '-[Path] ],
    { option_text(exclude(Path), Exclude) },
    [ 'Load it, or leave it out with ~s'-[Exclude] ].
prolog:error_message(tickprof_mixed_texts(Path)) -->
    [ 'The counts come from different texts of ~q, which lcov cannot keep apart'-[Path] ].

prolog:message(tickprof(Message)) -->
    [ 'tickprof: ' ],
    message(Message).

how_to_count -->
    either('Call set_prolog_flag(profiling, on) before loading the program, or \c
            prof_instrument(File, on) after.',
           'Record it with tickprof run --count=on.').

how_to_count_allocation -->
    either('Load the program while the flag profiling is allocation',
           'Record it with tickprof run --memory').

either(OfLibrary, OfCommand) -->
    { in_own_words(OfLibrary, OfCommand, Text) },
    [ '~w'-[Text] ].

advice(Format, Arguments) -->
    { worded(Format, Worded) },
    [ Worded-Arguments ].

%!  page_outcome(+Outcome:compound)// is det.

page_outcome(opened(Page)) -->
    [ 'opened the page ~w'-[Page] ].
page_outcome(no_browser(Page)) -->
    [ 'no browser could be started. The page is ~w'-[Page] ].

%!  regression(+Rows:list(dict), +Limit:number)// is det.

regression(Rows, Limit) -->
    { maplist(regression_text, Rows, Texts), atomic_list_concat(Texts, ', ', List) },
    [ 'slower by more than ~g%: ~w'-[Limit, List] ].

regression_text(Row, Text) :-
    format(string(Text), "~s (+~1f%)", [Row.name, Row.percent]).

%!  error_cause(+Error:compound)// is det.
%
%   The message for Error, without the predicate that raised it or a stack trace.

error_cause(error(Formal, Context)) -->
    (   { subsumes_term(context(_, _), Context), Context = context(_, Advice) }
    ->  { ( atom(Advice) -> worded(Advice, Worded) ; Worded = Advice ) },
        prolog:translate_message(error(Formal, context(_, Worded)))
    ;   { is_dict(Context, stack_overflow) }
    ->  [ 'the stack limit was reached' ]
    ;   prolog:translate_message(error(Formal, _))
    ).

%!  instant_text(+Instant:integer, -Text:atom) is det.
%
%   Text is the local time at so many microseconds since 1970, as the option `from` takes it.

instant_text(Instant, Text) :-
    % Cap the date, since a later one cannot be formatted. Only a forged log gets there.
    Seconds is min(Instant / 1.0e6, 2.0e11),
    format_time(atom(Text), '%F %T %z', Seconds).

%!  version_text(+Number:nonneg, -Text:atom) is det.

version_text(Number, Text) :-
    Major is Number // 10000, Minor is Number // 100 mod 100, Patch is Number mod 100,
    atomic_list_concat([Major, Minor, Patch], '.', Text).

log_problem(not_a_log) --> [ 'it is not a tickprof log' ].
log_problem(empty) --> [ 'the file is empty' ].
log_problem(directory) --> [ 'it is a directory' ].
log_problem(no_header) --> [ 'its header is cut off or damaged' ].
log_problem(newer_version(Version)) -->
    [ 'it has format version ~d, which needs a newer tickprof'-[Version] ].
log_problem(limit(What)) --> [ 'it passes the limit on the size of a ~w'-[What] ].
log_problem(system(Message)) --> [ '~w'-[Message] ].

message(already_open) -->
    [ 'a run is already open. End it with profend or showprofres.' ].
message(no_open_run(Predicate)) -->
    [ '~w needs an open run. Call profinit first.'-[Predicate] ].
message(never_started) -->
    [ 'sampling was never started. Call profinit and profon first.' ].
message(no_log) -->
    [ 'there is no run to show. Try profinit, profon, Goal, profoff, showprofres.' ].
message(no_previous) -->
    [ 'there are no two runs to compare. Profile a goal, change the program, and profile it again.' ].
message(no_line(Wanted, Count)) -->
    [ 'there is no line ~d to open: ~d had samples.'-[Wanted, Count] ].
message(caution(Text)) -->
    [ '~s'-[Text] ].
message(regression(Rows, Limit)) -->
    regression(Rows, Limit).
message(debug_mode) -->
    [ 'debug mode can make code 50 times slower, and distorts the profile. ',
      'Leave it with nodebug.'
    ].
message(user_rate(Rate)) -->
    advice('time(user) is limited to the kernel\'s tick rate, so it samples at ~d Hz.', [Rate]).
message(unknown_level(Level)) -->
    [ 'the flag profiling is ~q, not off, calls, on, goals or allocation, so nothing is \c
       counted.'-[Level]
    ].
message(no_meter) -->
    [ 'this Prolog keeps its collector\'s totals elsewhere, so allocation is not counted.' ].
message(different_texts(Path, Log1, Log2)) -->
    [ '~q has different texts in ~q and ~q, so its lines and clauses do not match.'-
      [Path, Log1, Log2]
    ].
message(pieces_gone([File])) -->
    !,
    [ 'the piece ~q has been deleted or replaced, so its samples are left out.'-[File] ].
message(pieces_gone([File|Files])) -->
    { length(Files, More) },
    [ 'the piece ~q and ~D more have been deleted or replaced, so their samples are left out.'-
      [File, More]
    ].
message(newer_log(File, Newer)) -->
    [ 'reading ~q, but a later run that found this name taken is in ~q. '-[File, Newer] ],
    advice('Name that log, or record with overwrite(true).', []).
message(same_run(File, File)) -->
    !,
    [ 'a run in ~q is given more than once, and counts once.'-[File] ].
message(same_run(File, Kept)) -->
    [ 'a run in ~q is also in ~q, and counts once.'-[File, Kept] ].
message(diced(Passed, Failed, Skipped)) -->
    [ 'tests: ~D passed, ~D failed, ~D skipped.'-[Passed, Failed, Skipped] ].
message(bad_variable(Text, Error)) -->
    [ 'TICKPROF=~q is not used, and the program runs unprofiled:'-[Text], nl ],
    prolog:translate_message(Error).
message(no_report(Error, File)) -->
    [ 'no report could be made of the log ~q: '-[File] ],
    error_cause(Error).
message(page(Outcome)) -->
    page_outcome(Outcome).
message(abandoned) -->
    [ 'sampling is paused. showprofres prints what was gathered.' ].
message(goal(failed)) -->
    [ 'the goal failed.' ].
message(goal(choice_point)) -->
    [ 'the goal left a choice point, which was cut.' ].
message(goal(halted)) -->
    [ 'the goal halted the program.' ].
message(goal(threw)) -->
    [ 'the goal threw an exception.' ].
