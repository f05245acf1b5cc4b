:- module(tickprof_source_file,
          [ source_lines/2,             % +Source, -Result
            terms_at_lines/4            % +Path, +Lines, +Numbers, -Terms
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../foreign', ['$tickprof_file_hash'/2]).

/** <module> Read terms from a source file without loading it

Only the wanted clauses are parsed, after the directives that declare or import
operators. Nothing is expanded or run.
*/

% A clause that does not parse within this many lines is given up.
max_clause_lines(2048).

%!  source_lines(+Source:compound, -Result:compound) is det.
%
%   Result is lines(Lines), with a string per line as the arguments of Lines, if
%   the file still has the text that ran. Otherwise it is unusable(Why), with
%   Why `changed` or `gone`.

source_lines(file(Path, Status), Result) :-
    (   '$tickprof_file_hash'(Path, Hash)
    ->  (   Status == hash(Hash)
        ->  file_lines(Path, Lines),
            Result = lines(Lines)
        ;   Result = unusable(changed)
        )
    ;   Result = unusable(gone)
    ).

file_lines(Path, Lines) :-
    file_encoding(Path, Encoding),
    read_file_to_string(Path, Text, [encoding(Encoding), bom(true)]),
    split_string(Text, "\n", "", Raw),
    maplist(without_return, Raw, List),
    compound_name_arguments(Lines, lines, List).

without_return(Raw, Line) :-
    split_string(Raw, "", "\r", [Line]).

file_encoding(Path, Encoding) :-
    read_file_to_string(Path, Bytes, [encoding(octet)]),
    (   sub_string(Bytes, Before, _, _, "encoding("),
        Start is max(0, Before - 4),
        sub_string(Bytes, Start, _, 0, Rest),
        sub_string(Rest, 0, 40, _, Near),
        split_string(Near, "()", " \t\r\n", [Directive, Name|_]),
        sub_string(Directive, _, _, _, ":-"),
        memberchk(Name, ["iso_latin_1", "octet", "ascii"])
    ->  Encoding = iso_latin_1
    ;   Encoding = utf8
    ).

%!  terms_at_lines(+Path:atom, +Lines:compound, +Numbers:list(integer), -Terms:list) is det.
%
%   Terms has, for each line number, the list of the terms that start on that
%   line. Each is term(Term, Positions, LineOfOffset), where LineOfOffset lists
%   Offset-Line from the term's last line back to its first.

terms_at_lines(Path, Lines, Numbers, Terms) :-
    in_temporary_module(Module,
                        tickprof_source_file:declare_syntax(Path, Lines, Module),
                        maplist(tickprof_source_file:terms_at(Lines, Module), Numbers, Terms)).

:- public declare_syntax/3, terms_at/4.

terms_at(Lines, Module, Number, Terms) :-
    terms_within(1, Lines, Module, Number, Terms).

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
        Last < Total, Count < Limit
    ->  More is 4 * Count,
        terms_within(More, Lines, Module, Number, Terms)
    ;   Terms = []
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

% Asking for the quasi quotations keeps their parsers from being called.
quiet_read(In, Module, Term, Options) :-
    catch(read_term(In, Term, [module(Module), quasi_quotations(_)|Options]), error(_, _), fail).

declare_syntax(Path, Lines, Module) :-
    forall(( arg(Number, Lines, Line),
             is_syntax_directive(Line),
             terms_at(Lines, Module, Number, Terms),
             member(term((:- Directive), _, _), Terms),
             directive_operator(Directive, Path, op(Priority, Type, Names))
           ),
           declare_operators(Priority, Type, Names, Module)).

is_syntax_directive(Line) :-
    sub_string(Line, Neck, _, _, ":-"),
    !,
    sub_string(Line, 0, Neck, _, Before),
    split_string(Before, "", " \t", [""]).

directive_operator(Directive, _, _), var(Directive) =>
    fail.
directive_operator((First, Second), Path, Operator) =>
    (   directive_operator(First, Path, Operator)
    ;   directive_operator(Second, Path, Operator)
    ).
directive_operator(op(Priority, Type, Names), _, Operator) =>
    Operator = op(Priority, Type, Names).
directive_operator(module(_, Exports), _, Operator) =>
    listed_operator(Exports, Operator).
directive_operator(Directive, Path, Operator), imported_files(Directive, Specs) =>
    (   is_list(Specs)
    ->  member(Spec, Specs)
    ;   Spec = Specs
    ),
    module_exports(Spec, Path, Exports),
    listed_operator(Exports, Operator).
directive_operator(_, _, _) =>
    fail.

imported_files(use_module(Specs), Specs).
imported_files(use_module(Specs, _), Specs).
imported_files(reexport(Specs), Specs).
imported_files(reexport(Specs, _), Specs).
imported_files(ensure_loaded(Specs), Specs).

listed_operator(Exports, Operator) :-
    is_list(Exports),
    member(Operator, Exports),
    subsumes_term(op(_, _, _), Operator).

module_exports(Spec, Path, Exports) :-
    catch(absolute_file_name(Spec, File, [ relative_to(Path), extensions([pl, prolog, '']),
                                           access(read), file_errors(fail)
                                         ]),
          error(_, _), fail),
    exists_file(File),
    file_encoding(File, Encoding),
    setup_call_cleanup(open(File, read, In, [encoding(Encoding), bom(true)]),
                       header_exports(In, Exports),
                       close(In)).

header_exports(In, Exports) :-
    quiet_read(In, user, Term, []),
    (   subsumes_term((:- encoding(_)), Term)
    ->  header_exports(In, Exports)
    ;   subsumes_term((:- module(_, _)), Term),
        Term = (:- module(_, Exports))
    ).

% A qualified name would declare the operator in a real module.
declare_operators(Priority, Type, Names, Module) :-
    (   is_list(Names)
    ->  forall(member(Name, Names), declare_operators(Priority, Type, Name, Module))
    ;   nonvar(Names),
        Names = _:Plain
    ->  declare_operators(Priority, Type, Plain, Module)
    ;   catch(op(Priority, Type, Module:Names), error(_, _), true)
    ).
