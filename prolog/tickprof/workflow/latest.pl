:- module(tickprof_latest,
          [ resolved_source/2,          % +Given, -Source
            previous_source/1,          % -Source
            print_own_report/2,         % +Given, +Options
            describe_latest/0
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(lists), [append/3, last/2]).
:- use_module('../record/log_files', [own_log/2]).
:- use_module('../record/recording', [latest_pieces/2, log_failures/1, previous_pieces/2]).
:- autoload('../profile/profile', [describe_log/1]).
:- autoload('../report/report', [print_report/2]).

/** <module> Hand the reader, as data, what only the recorder knows about this process's logs

That is which files `latest` means, why a log could not be finished, and which logs are
temporary.
*/

%!  resolved_source(+Given, -Source) is det.
%
%   Source is what the user gave, in the terms of profile_of/2.

resolved_source(Given, Source) :-
    (   ( var(Given) ; Given == [] ; Given = profile(_) )
    ->  Source = Given
    ;   (   is_list(Given)
        ->  maplist(resolved_name, Given, Names)
        ;   maplist(resolved_name, [Given], Names)
        ),
        log_failures(Failures),
        maplist(failure_note, Failures, Notes),
        append(Names, Notes, Source)
    ).

resolved_name(Given, Name) :-
    (   Given \== latest
    ->  Name = Given
    ;   latest_files(Files)
    ->  Name = pieces(Files)
    ;   existence_error(profile_log, latest)
    ).

failure_note(File-Text, note(File, Text)).

latest_files(Present) :-
    latest_pieces(Present, Gone),
    must_have_some(latest, Present, Gone).

%!  previous_source(-Source) is semidet.
%
%   Source is the run before the latest.

previous_source(pieces(Present)) :-
    previous_pieces(Present, Gone),
    must_have_some(previous, Present, Gone).

must_have_some(Run, Present, Gone) :-
    (   Gone == []
    ->  true
    ;   Present == []
    ->  last(Gone, File),
        format(atom(Why), 'the log of the ~w run has been deleted or replaced', [Run]),
        throw(error(existence_error(source_sink, File), context(_, Why)))
    ;   print_message(warning, tickprof(pieces_gone(Gone)))
    ).

%!  print_own_report(+Given, +Options:list) is det.
%
%   As prof_report/2, with checked Options.

print_own_report(Given, Options) :-
    resolved_source(Given, Source),
    findall(temporary(File), own_log(File, temporary), Temporary),
    append(Options, Temporary, All),
    print_report(Source, All).

%!  describe_latest is semidet.
%
%   Make the latest log the one that '$profnode'/6 describes.

describe_latest :-
    latest_files(Files),
    last(Files, File),
    describe_log(File).
