:- module(tickprof_source_syntax,
          [ terms_at_lines/5,           % +Path, +Lines, +Numbers, -Terms, :Then
            file_directive/3            % +Lines, +Module, -Directive
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(file, [file_lines/2, file_text/2]).
:- use_module(terms, [quiet_read/4, set_syntax_flag/3, terms_at/4]).

/** <module> Read terms from a source file without loading it

Only the wanted clauses are parsed, each with the operators and flags that the directives
before it declare or import. Nothing is expanded or run.
*/

:- meta_predicate terms_at_lines(+, +, +, -, 1).

%!  terms_at_lines(+Path:atom, +Lines:compound, +Numbers:ordset, -Terms:list, :Then) is det.
%
%   Terms has, for each line number, the terms that start on that line, as terms_at/4
%   gives them. call(Then, Module) may read more, with the syntax of the file's end.

terms_at_lines(Path, Lines, Numbers, Terms, Then) :-
    (   in_temporary_module(Module, true,
                            tickprof_source_syntax:read_alone(Path, Lines, Module, Numbers, Terms,
                                                              Then))
    ->  true
    ;   in_temporary_module(Module, true,
                            tickprof_source_syntax:read_as_loaded(Path, Lines, Module, Numbers,
                                                                  Terms, Then))
    ).

:- public read_alone/6, read_as_loaded/6.

% Fails if a term does not parse, and the syntax of the file's loader may help.
read_alone(Path, Lines, Module, Numbers, Terms, Then) :-
    read_in_order(Path, Lines, Module, Numbers, Terms),
    (   memberchk([], Terms)
    ->  once(file_directive(Lines, Module, module(_, _)))
    ;   true
    ),
    call(Then, Module).

read_as_loaded(Path, Lines, Module, Numbers, Terms, Then) :-
    forall(loader(Path, Module, Loader, Text), declare_until(Path, Loader, Text, Module)),
    read_in_order(Path, Lines, Module, Numbers, Terms),
    call(Then, Module).

% Prolog's own files do not see the operators of `user`. A term that does not parse in its
% place is tried again at the end, in case an operator was declared in a way not seen here.
read_in_order(Path, Lines, Module, Numbers, Terms) :-
    current_prolog_flag(home, Home),
    (   sub_atom(Path, 0, _, _, Home)
    ->  set_module(Module:base(system))
    ;   true
    ),
    findall(Number, ( arg(Number, Lines, Line), is_directive(Line) ), Directives),
    ord_union(Numbers, Directives, All),
    read_lines(All, Numbers, Path, Lines, Module, First),
    maplist(read_again(Lines, Module), Numbers, First, Terms).

read_lines([], _, _, _, _, []).
read_lines([Number|Numbers], Wanted0, Path, Lines, Module, Found0) :-
    terms_at(Lines, Module, Number, Terms),
    forall(term_directive(Terms, Directive), declare([Path], Path, Module, Directive)),
    (   Wanted0 = [Number|Wanted]
    ->  Found0 = [Terms|Found]
    ;   Wanted-Found = Wanted0-Found0
    ),
    read_lines(Numbers, Wanted, Path, Lines, Module, Found).

read_again(Lines, Module, Number, First, Terms) :-
    (   First == []
    ->  terms_at(Lines, Module, Number, Terms)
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

% Declare the loader's syntax as it is where it loads Path.
declare_until(Path, Loader, Lines, Module) :-
    ignore(( file_directive(Lines, Module, Directive),
             (   loaded_file(Directive, Loader, File)
             *-> (   File == Path
                 ->  true
                 ;   declare_loaded([Loader], Directive, File, Module),
                     fail
                 )
             ;   declare([Loader], Loader, Module, Directive),
                 fail
             )
           )).

% Open are the files that are being read, the innermost first.
declare(Open, Path, Module, Directive) :-
    forall(directive_operator(Directive, op(Priority, Type, Names)),
           declare_operators(Priority, Type, Names, Module)),
    forall(Directive = set_prolog_flag(Flag, Value), set_syntax_flag(Module, Flag, Value)),
    forall(( loaded_file(Directive, Path, File), \+ memberchk(File, Open) ),
           declare_loaded(Open, Directive, File, Module)).

% The flags that a file sets end with it, unless it is included.
declare_loaded(Open, Loading, File, Module) :-
    (   module_exports(File, Exports)
    ->  forall(listed_operator(Exports, op(Priority, Type, Names)),
               declare_operators(Priority, Type, Names, Module))
    ;   length(Open, Depth),
        Depth < 3                       % files that all load each other would take too long
    ->  file_lines(File, Lines),
        forall(( file_directive(Lines, Module, Directive),
                 ( Directive = set_prolog_flag(_, _) -> Loading = include(_) ; true )
               ),
               declare([File|Open], File, Module, Directive))
    ;   true
    ).

%!  file_directive(+Lines:compound, +Module:atom, -Directive:callable) is nondet.
%
%   Directive is a goal of one of the text's directives, in their order.

file_directive(Lines, Module, Directive) :-
    arg(Number, Lines, Line),
    is_directive(Line),
    terms_at(Lines, Module, Number, Terms),
    term_directive(Terms, Directive).

term_directive(Terms, Directive) :-
    member(term(Term, _, _), Terms),
    subsumes_term((:- _), Term),
    arg(1, Term, Goals),
    conjunct(Goals, Directive).

conjunct(Goal, _), var(Goal) => fail.
conjunct((First, Second), Goal) => ( conjunct(First, Goal) ; conjunct(Second, Goal) ).
conjunct(Goal0, Goal) => Goal = Goal0.

is_directive(Line) :-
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
