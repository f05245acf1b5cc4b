:- module(causes,
          [ planted/3,                  % ?Name, ?Cause, -Line
            innocent/1,                 % ?Name
            program_findings/2          % +Name, -Findings
          ]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../../prolog/tickprof').
:- use_module(child, [checkout_path/2, run_child/3, with_directory/2]).

/** <module> The programs of test/causes/

Each has main/0, which is repeated until it has used 0.2 s. Comments say what is expected:

  - `% cause: NAME` ends the line that the first finding must name. NAME_repaired.pl is its twin.
  - `% innocent` on a line of its own: the program must get no finding.
  - `% before: GOAL` is run before the program is loaded, and `% options: LIST` goes to profinit/1.
*/

program(Name, File, Lines) :-
    checkout_path('test/causes/*.pl', Pattern),
    expand_file_name(Pattern, Files),
    member(File, Files),
    file_base_name(File, Base),
    file_name_extension(Name, pl, Base),
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "", Lines).

remark(Lines, Key, Number, Value) :-
    nth1(Number, Lines, Line),
    atomic_list_concat([_, Value], Key, Line).

remark_or(Lines, Key, Default, Value) :-
    (   remark(Lines, Key, _, Value)
    ->  true
    ;   Value = Default
    ).

planted(Name, Cause, Line) :-
    program(Name, _, Lines),
    remark(Lines, '% cause: ', Line, Cause).

innocent(Name) :-
    program(Name, _, Lines),
    memberchk("% innocent", Lines).

program_findings(Name, Findings) :-
    once(program(Name, File, Lines)),
    remark_or(Lines, '% before: ', true, Before),
    remark_or(Lines, '% options: ', '[]', Options),
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', Log),
                     format(string(Goal),
                            "~w, consult(~q), profinit([file(~q), sample_rate(2000)|~w]), profon, \c
                             statistics(cputime, T0), \c
                             once(( repeat, ignore(catch(main, error(resource_error(_), _), true)), \c
                                    statistics(cputime, T), T - T0 > 0.2 )), \c
                             profend",
                            [Before, File, Log, Options]),
                     run_child(Goal, [], Result),
                     assertion(Result.status == exit(0)),
                     prof_rows(Log, [view(findings)], Findings)
                   )).
