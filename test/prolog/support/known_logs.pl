:- module(known_logs,
          [ events_profile/2,           % +Events, -Profile
            report_lines/3,             % +Profile, +Options, -Lines
            narrow_report_lines/4,      % +Columns, +Profile, +Options, -Lines
            row_figures/3,              % +Profile, +Options, -Figures
            has_line/2                  % +Lines, +Words
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../../prolog/tickprof').
:- use_module(log_writer).

/** <module> Profiles with known contents, and ways to look at them
*/

events_profile(Events, Profile) :-
    setup_call_cleanup(( tmp_file_stream(binary, File, Out), close(Out) ),
                       ( write_log(File, Events), prof_load(File, Profile) ),
                       delete_file(File)).

report_lines(Profile, Options, Lines) :-
    with_output_to(string(Text), prof_report(Profile, Options)),
    split_string(Text, "\n", "", Lines).

narrow_report_lines(Columns, Profile, Options, Lines) :-
    setup_call_cleanup(setenv('COLUMNS', Columns), report_lines(Profile, Options, Lines),
                       unsetenv('COLUMNS')).

%   Figures has Name-Ticks-Self-Total for each row, with times in milliseconds.
row_figures(Profile, Options, Figures) :-
    prof_rows(Profile, Options, Rows),
    maplist(figures, Rows, Figures).

figures(Row, Row.name-Row.ticks-Self-Total) :-
    Self is round(Row.self * 1000),
    Total is round(Row.total * 1000).

%   Some line holds Words, whatever the spaces between them.
has_line(Lines, Words) :-
    squeezed(Words, Wanted),
    member(Line, Lines),
    squeezed(Line, Found),
    sub_atom(Found, _, _, _, Wanted),
    !.

squeezed(Text, Squeezed) :-
    split_string(Text, " ", "", Parts),
    exclude(==(""), Parts, Words),
    atomic_list_concat(Words, ' ', Squeezed).
