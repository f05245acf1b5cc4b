:- module(tickprof_source_terms,
          [ terms_at/4,                 % +Lines, +Module, +Number, -Terms
            term_start_lines/3,         % +Lines, +Module, -Numbers
            quiet_read/4,               % +In, +Module, -Term, +Options
            set_syntax_flag/3           % +Module, +Flag, +Value
          ]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> Parse the terms that start on one line of a text

The syntax is that of a temporary module: its operators, and the flags that are noted in it.
*/

% A clause that does not parse within this many lines is given up.
max_clause_lines(2048).

%!  set_syntax_flag(+Module:atom, +Flag, +Value) is det.
%
%   Does nothing unless the flag changes how terms are read, and Value is valid.

set_syntax_flag(Module, Flag, Value) :-
    (   ground(Flag-Value),
        syntax_flag(Flag, Values),
        memberchk(Value, Values)
    ->  retractall(Module:'$tickprof_flag'(Flag, _)),
        assertz(Module:'$tickprof_flag'(Flag, Value))
    ;   true
    ).

syntax_flag(double_quotes,     [codes, chars, atom, string]).
syntax_flag(back_quotes,       [codes, chars, string, symbol_char]).
syntax_flag(character_escapes, [true, false]).
syntax_flag(var_prefix,        [true, false]).

flag_option(Module, Option) :-
    current_predicate(Module:'$tickprof_flag'/2),
    Module:'$tickprof_flag'(Flag, Value),
    Option =.. [Flag, Value].

%!  terms_at(+Lines:compound, +Module:atom, +Number:integer, -Terms:list) is det.
%
%   Each is term(Term, Positions, Starts), as positions.pl describes them.

terms_at(Lines, Module, Number, Terms) :-
    (   terms_within(1, Lines, Module, Number, Found)
    ->  Terms = Found
    ;   after_other_text(Lines, Number, Trimmed),
        terms_within(1, Trimmed, Module, Number, Found)
    ->  Terms = Found
    ;   Terms = []
    ).

% The line may start with the end of a comment or of another clause.
after_other_text(Lines, Number, Trimmed) :-
    arg(Number, Lines, Line),
    member(Ending, ["*/", ". "]),
    once(sub_string(Line, _, _, After, Ending)),
    sub_string(Line, _, After, 0, Rest),
    duplicate_term(Lines, Trimmed),
    setarg(Number, Trimmed, Rest).

terms_within(Count, Lines, Module, Number, Terms) :-
    functor(Lines, _, Total),
    Last is min(Total, Number + Count - 1),
    lines_text(Number, Last, Lines, 0, Pieces, [], Starts),
    atomics_to_string(Pieces, Text),
    (   setup_call_cleanup(open_string(Text, In),
                           first_line_terms(In, Module, Starts, Found),
                           close(In))
    ->  Terms = Found
    ;   max_clause_lines(Limit),
        Last < Total, Count < Limit,
        More is 4 * Count,
        terms_within(More, Lines, Module, Number, Terms)
    ).

lines_text(Number, Last, Lines, Offset, Pieces, Starts0, Starts) :-
    (   Number =< Last,
        arg(Number, Lines, Line)
    ->  Pieces = [Line, "\n"|More],
        string_length(Line, Length),
        Next is Number + 1,
        NextOffset is Offset + Length + 1,
        lines_text(Next, Last, Lines, NextOffset, More, [Offset-Number|Starts0], Starts)
    ;   Pieces = [],
        Starts = Starts0
    ).

% Fails if a term that may start on the first line does not parse.
first_line_terms(In, Module, Starts, Terms) :-
    (   line_count(In, 1)
    ->  skip_blanks(In),
        (   peek_char(In, Char),
            memberchk(Char, ['\n', '%', end_of_file])
        ->  Terms = []
        ;   quiet_read(In, Module, Term, [subterm_positions(Positions), term_position(Start)]),
            (   stream_position_data(line_count, Start, 1),
                Term \== end_of_file
            ->  Terms = [term(Term, Positions, Starts)|More],
                first_line_terms(In, Module, Starts, More)
            ;   Terms = []
            )
        )
    ;   Terms = []
    ).

skip_blanks(In) :-
    (   peek_char(In, Char),
        memberchk(Char, [' ', '\t'])
    ->  get_char(In, _),
        skip_blanks(In)
    ;   true
    ).

%!  term_start_lines(+Lines:compound, +Module:atom, -Numbers:list(integer)) is semidet.
%
%   Numbers has the first line of every term of the text. Fails if one does not parse.

term_start_lines(Lines, Module, Numbers) :-
    functor(Lines, _, Last),
    ( arg(1, Lines, Line), sub_string(Line, 0, _, _, "#!") -> First = 2 ; First = 1 ),
    lines_text(First, Last, Lines, 0, Pieces, [], _),
    atomics_to_string(Pieces, Text),
    setup_call_cleanup(open_string(Text, In), start_lines(In, Module, First, Numbers), close(In)).

start_lines(In, Module, First, Numbers) :-
    quiet_read(In, Module, Term, [term_position(Start)]),
    (   Term == end_of_file
    ->  Numbers = []
    ;   stream_position_data(line_count, Start, Count),
        Number is First + Count - 1,
        Numbers = [Number|More],
        start_lines(In, Module, First, More)
    ).

%!  quiet_read(+In:stream, +Module:atom, -Term, +Options:list) is semidet.
%
%   Fails on a syntax error. Asking for the quasi quotations keeps their parsers from
%   being called.

quiet_read(In, Module, Term, Options) :-
    findall(Option, flag_option(Module, Option), Flags),
    append(Flags, Options, All),
    catch(read_term(In, Term, [module(Module), quasi_quotations(_)|All]), error(_, _), fail).
