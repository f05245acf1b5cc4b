:- module(tickprof_goal,
          [ profile_goal/2,             % :Goal, +Options
            print_latest_report/1,      % +Options
            report_to/3,                % +Stream, +Source, +Options
            '$tickprof_goal'/2          % :Goal, -Outcome
          ]).
:- use_module('../base/isolation', [isolated/1]).
:- use_module('../record/inferences', [aside/1, set_aside/1]).
:- use_module('../record/log_files', [own_piece/2, remember_log/2]).
:- use_module('../record/recording',
              [close_run/0, delete_temporary_logs/0, latest_log/1, latest_run/1, start_run/2]).
:- autoload(latest, [print_own_report/2]).

/** <module> Profile one goal, and report however it ends
*/

:- meta_predicate
    profile_goal(0, +),
    report_on(0, +),
    '$tickprof_goal'(0, -).

% The report that is owed, should the goal halt the program.
:- dynamic report_due/4.                % Process, Run-File, Stream, Options
:- volatile report_due/4.

%!  profile_goal(:Goal, +Options:list) is semidet.
%
%   As tickprof/2, with checked Options.

profile_goal(Goal, Options) :-
    aside(report_on(Goal, Options)).

report_on(Goal, Options) :-
    begin(Options, Log),
    (   catch('$tickprof_goal'(Goal, Outcome), Ball, end_and_throw(Log, Ball))
    ->  end(Log, Outcome)
    ;   end(Log, failed),
        fail
    ).

begin(Options, Log) :-
    (   ( memberchk(dir(_), Options) ; memberchk(file(_), Options) )
    ->  Lifetime = kept
    ;   Lifetime = temporary
    ),
    (   start_run(Options, Lifetime)
    ->  latest_run(Run),
        latest_log(File),
        Log = Run-File
    ;   latest_log(Open),
        throw(error(permission_error(start, profile_run, Open),
                    context(tickprof/2, 'a run is already open; end it with profend')))
    ),
    current_output(Out),
    current_prolog_flag(pid, Process),
    assertz(report_due(Process, Log, Out, Options)).

%!  '$tickprof_goal'(:Goal, -Outcome:oneof([succeeded,choice_point])) is nondet.
%
%   The log knows this name: what runs under it is the user's work, not the profiler's. The caller's
%   inferences must be set aside.

'$tickprof_goal'(Goal, Outcome) :-
    set_aside(false),
    prolog_current_choice(Before),
    % A conjunction's code names Goal, should that make a last call.
    call((Goal, true)),
    prolog_current_choice(After),
    set_aside(true),
    (   Before == After
    ->  Outcome = succeeded
    ;   Outcome = choice_point
    ).

end_and_throw(Log, Ball) :-
    (   subsumes_term(unwind(halt(_)), Ball)
    ->  end(Log, halted)
    ;   end(Log, threw)
    ),
    throw(Ball).

end(Log, Outcome) :-
    current_prolog_flag(pid, Process),
    (   retract(report_due(Process, Log, Out, Options))
    ->  Log = Run-File,
        (   latest_run(Run),
            latest_log(_)
        ->  ignore(close_run),
            Source = latest
        ;   Source = File
        ),
        % A report that cannot be made must not change how the goal ended.
        catch(report_to(Out, Source, Options), error(Formal, Context),
              no_report(error(Formal, Context), File)),
        tell_outcome(Outcome)
    ;   true
    ).

% The log stays, since it is all that is left of the run.
no_report(Error, File) :-
    forall(own_piece(Piece, temporary), remember_log(Piece, kept)),
    print_message(error, tickprof(no_report(Error, File))).

%!  print_latest_report(+Options:list) is det.
%
%   An error that keeps the report from being made names the log.

print_latest_report(Options) :-
    catch(isolated(print_own_report(latest, Options)), error(Formal, Context),
          ( with_log_name(Context, Named), throw(error(Formal, Named)) )).

with_log_name(Context, Named) :-
    (   latest_log(File),
        Context = context(Culprit, Advice)
    ->  (   var(Advice)
        ->  format(atom(Text), 'the log is ~w', [File])
        ;   format(atom(Text), '~w; the log is ~w', [Advice, File])
        ),
        Named = context(Culprit, Text)
    ;   Named = Context
    ).

%!  report_to(+Stream:stream, +Source, +Options:list) is det.
%
%   Print a report to Stream or, if that has been closed, to standard error.

report_to(Wanted, Log, Options) :-
    (   is_stream(Wanted)
    ->  Out = Wanted
    ;   Out = user_error
    ),
    current_output(Usual),
    setup_call_cleanup(set_output(Out), isolated(print_own_report(Log, Options)),
                       set_output(Usual)).

% No warning, since that could change the exit status, and nothing that -q would hide.
tell_outcome(succeeded) :-
    !.
tell_outcome(Outcome) :-
    phrase(prolog:message(tickprof(goal(Outcome))), Lines),
    print_message_lines(user_error, '% ', Lines).

finish_at_halt :-
    forall(report_due(_, Log, _, _), end(Log, halted)),
    ignore(close_run),
    delete_temporary_logs.

:- at_halt(finish_at_halt).
