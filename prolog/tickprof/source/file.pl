:- module(tickprof_source_file,
          [ source_lines/2,             % +Source, -Result
            source_state/2,             % +Source, -State
            terms_at_lines/4            % +Path, +Lines, +Numbers, -Terms
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(readutil), [read_stream_to_codes/2]).
:- use_module('../base/foreign', ['$tickprof_file_hash'/3]).

/** <module> Read terms from a source file without loading it

Only the wanted clauses are parsed, after the directives that declare or import
operators. Nothing is expanded or run.
*/

% A clause that does not parse within this many lines is given up.
max_clause_lines(2048).

%!  source_lines(+Source:compound, -Result:compound) is det.
%
%   Result is lines(Lines), with a string per line as the arguments of Lines, if
%   the file still has the text that ran. Otherwise it is unusable(State).

source_lines(Source, Result) :-
    source_state(Source, State),
    (   State == same
    ->  Source = file(Path, _),
        file_lines(Path, Lines),
        Result = lines(Lines)
    ;   Result = unusable(State)
    ).

%!  source_state(+Source:compound, -State:oneof([same,changed,gone,unchecked])) is det.
%
%   Whether the file has the text that ran. If it could not be opened in the run,
%   only its size and time are known, and a copy has another time.

source_state(file(Path, Status), State) :-
    (   '$tickprof_file_hash'(Path, Hash, Stamp)
    ->  (   memberchk(Status, [hash(Hash), stamp(Stamp)])
        ->  State = same
        ;   memberchk(Status, [hash(_), changed])
        ->  State = changed
        ;   State = unchecked
        )
    ;   State = gone
    ).

file_lines(Path, Lines) :-
    file_text(Path, Text),
    split_string(Text, "\n", "\r", List),
    compound_name_arguments(Lines, lines, List).

% string_bytes/3 takes a byte that is no UTF-8 as Latin-1, so it reads both.
file_text(Path, Text) :-
    setup_call_cleanup(open(Path, read, In, [bom(true)]),
                       (   stream_property(In, bom(true))
                       ->  read_string(In, _, Text)
                       ;   set_stream(In, encoding(octet)),
                           read_stream_to_codes(In, Bytes),
                           string_bytes(Text, Bytes, utf8)
                       ),
                       close(In)).

%!  terms_at_lines(+Path:atom, +Lines:compound, +Numbers:list(integer), -Terms:list) is det.
%
%   Terms has, for each line number, the list of the terms that start on that
%   line. Each is term(Term, Positions, LineOfOffset), where LineOfOffset lists
%   Offset-Line from the term's last line back to its first.

terms_at_lines(Path, Lines, Numbers, Terms) :-
    in_temporary_module(Module,
                        tickprof_source_file:prepare(Path, Lines, Module),
                        tickprof_source_file:all_terms(Path, Lines, Module, Numbers, Terms)).

:- public prepare/3, all_terms/5.

% Prolog's own files do not see the operators of `user`.
prepare(Path, Lines, Module) :-
    current_prolog_flag(home, Home),
    (   sub_atom(Path, 0, _, _, Home)
    ->  set_module(Module:base(system))
    ;   true
    ),
    declare_syntax(Path, Lines, Module).

all_terms(Path, Lines, Module, Numbers, Terms) :-
    maplist(terms_at(Lines, Module), Numbers, First),
    (   memberchk([], First),
        \+ file_directive(Lines, Module, module(_, _))
    ->  forall(loader(Path, Module, Loader, Text), declare_syntax(Loader, Text, Module)),
        maplist(terms_at(Lines, Module), Numbers, Terms)
    ;   Terms = First
    ).

% A file that is no module shares the operators of the one that loads it. The log does not
% say which that is, so it is looked for in the same directory and the one above.
loader(Path, Module, Loader, Lines) :-
    file_directory_name(Path, Own),
    file_directory_name(Own, Parent),
    file_base_name(Path, Base),
    file_name_extension(Stem, _, Base),
    member(Directory, [Own, Parent]),
    catch(directory_files(Directory, Names), error(_, _), fail),
    member(Name, Names),
    file_name_extension(_, pl, Name),
    prolog_file(Name, Directory, Loader),
    file_text(Loader, Text),
    once(sub_string(Text, _, _, _, Stem)),
    file_lines(Loader, Lines),
    once(( file_directive(Lines, Module, Directive), loaded_file(Directive, Loader, Path) )).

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

% Asking for the quasi quotations keeps their parsers from being called.
quiet_read(In, Module, Term, Options) :-
    catch(read_term(In, Term, [module(Module), quasi_quotations(_)|Options]), error(_, _), fail).

declare_syntax(Path, Lines, Module) :-
    declare_syntax([Path], Path, Lines, Module).

declare_syntax(Open, Path, Lines, Module) :-
    forall(file_directive(Lines, Module, Directive),
           ( forall(directive_operator(Directive, op(Priority, Type, Names)),
                    declare_operators(Priority, Type, Names, Module)),
             forall(( loaded_file(Directive, Path, File), \+ memberchk(File, Open) ),
                    declare_loaded_syntax(Open, File, Module))
           )).

declare_loaded_syntax(Open, File, Module) :-
    (   module_exports(File, Exports)
    ->  forall(listed_operator(Exports, op(Priority, Type, Names)),
               declare_operators(Priority, Type, Names, Module))
    ;   length(Open, Depth),
        Depth < 3                       % files that all load each other would take too long
    ->  file_lines(File, Lines),
        declare_syntax([File|Open], File, Lines, Module)
    ;   true
    ).

file_directive(Lines, Module, Directive) :-
    arg(Number, Lines, Line),
    is_syntax_directive(Line),
    terms_at(Lines, Module, Number, Terms),
    member(term((:- Goals), _, _), Terms),
    conjunct(Goals, Directive).

conjunct(Goal, _), var(Goal) => fail.
conjunct((First, Second), Goal) => ( conjunct(First, Goal) ; conjunct(Second, Goal) ).
conjunct(Goal0, Goal) => Goal = Goal0.

is_syntax_directive(Line) :-
    sub_string(Line, Neck, _, _, ":-"),
    !,
    sub_string(Line, 0, Neck, _, Before),
    split_string(Before, "", " \t", [""]).

directive_operator(op(Priority, Type, Names), op(Priority, Type, Names)).
directive_operator(module(_, Exports), Operator) :-
    listed_operator(Exports, Operator).

loaded_file(Directive, Path, File) :-
    imported_files(Directive, Specs),
    (   is_list(Specs)
    ->  member(Spec, Specs)
    ;   Spec = Specs
    ),
    file_directory_name(Path, Directory),
    prolog_file(Spec, Directory, File).

imported_files([Spec|Specs], [Spec|Specs]).
imported_files(consult(Specs), Specs).
imported_files(include(Spec), Spec).
imported_files(use_module(Specs), Specs).
imported_files(use_module(Specs, _), Specs).
imported_files(reexport(Specs), Specs).
imported_files(reexport(Specs, _), Specs).
imported_files(ensure_loaded(Specs), Specs).

listed_operator(Exports, Operator) :-
    is_list(Exports),
    member(Operator, Exports),
    subsumes_term(op(_, _, _), Operator).

prolog_file(Spec, Directory, File) :-
    catch(absolute_file_name(Spec, File, [ relative_to(Directory), extensions([pl, prolog, '']),
                                           access(read), file_errors(fail)
                                         ]),
          error(_, _), fail),
    exists_file(File).

module_exports(File, Exports) :-
    file_text(File, Text),
    setup_call_cleanup(open_string(Text, In), header_exports(In, Exports), close(In)).

header_exports(In, Exports) :-
    quiet_read(In, system, Term, []),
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
