:- module(tickprof_declarations,
          [ file_declarations/2,        % +File, -Declarations
            file_defines/3,             % +File, +Name, +Arity
            declares/4,                 % +Directive, +Module, ?Property, -Predicate
            has_property/3              % +Module:Head, +Declarations, +Property
          ]).
:- use_module('../base/private',
              [keeping_source_location/1, own_predicate/1, predicate_attribute/3, source_module/1]).

/** <module> The declarations of a file that is being loaded

How a predicate is instrumented is settled at its first clause, but a declaration
may follow the clauses. So the file is read ahead. No library is used here, since
the file may be one, half reloaded.
*/

:- dynamic defined/3.                   % Name, Arity, File

%!  file_declarations(+File:atom, -Declarations:list(compound)) is det.
%
%   Each is declared(Property, Name, Arity), from File or one that it includes.
%   What does not parse is passed over.

file_declarations(File, Declarations) :-
    retractall(defined(_, _, File)),
    (   exists_file(File),
        prolog_load_context(stream, Loading),
        stream_property(Loading, encoding(Encoding))
    ->  keeping_source_location(findall(Found, declaration(File, File, [], Encoding, Found), Declarations))
    ;   Declarations = []
    ).

% Open are the files that include File, which must not be read again.
declaration(Owner, File, Open, Encoding, Declaration) :-
    \+ memberchk(File, Open),
    setup_call_cleanup(open(File, read, In, [encoding(Encoding), bom(true)]),
                       findall(Directive, directive(In, Owner, Directive), Directives),
                       close(In)),
    element(Directives, user, _:Goal),
    (   Goal = include(Spec)
    ->  catch(absolute_file_name(Spec, Included,
                                 [file_type(prolog), access(read), relative_to(File)]),
              error(_, _), fail),
        declaration(Owner, Included, [File|Open], Encoding, Declaration)
    ;   declares(Goal, user, Property, _:Name/Arity),
        Declaration = declared(Property, Name, Arity)
    ).

directive(In, Owner, Directive) :-
    source_module(Module),
    repeat,
    (   at_end_of_stream(In)
    ->  !,
        fail
    ;   catch(read_term(In, Term, [module(Module), quasi_quotations(_)]), error(_, _), fail),
        note_definition(Term, 0, Owner),
        subsumes_term((:- _), Term),
        Term = (:- Directive)
    ).

note_definition((Head :- _), _, Owner) => note_definition(Head, 0, Owner).
note_definition((Head => _), _, Owner) => note_definition(Head, 0, Owner).
note_definition((Head --> _), _, Owner) => note_definition(Head, 2, Owner).
note_definition((Head, _), Extra, Owner) => note_definition(Head, Extra, Owner).
note_definition(_:Head, Extra, Owner) => note_definition(Head, Extra, Owner).
note_definition(Head, Extra, Owner), callable(Head) =>
    functor(Head, Name, Written, _),
    Arity is Written + Extra,
    ( defined(Name, Arity, Owner) -> true ; assertz(defined(Name, Arity, Owner)) ).
note_definition(_, _, _) => true.

%!  file_defines(+File:atom, +Name:atom, +Arity:nonneg) is semidet.
%
%   When file_declarations/2 read File, it saw a clause for Name/Arity.

file_defines(File, Name, Arity) :-
    defined(Name, Arity, File),
    !.

%!  declares(+Directive, +Module:atom, ?Property, -Predicate:compound) is nondet.
%
%   Directive, when run in Module, gives Property to the qualified Predicate.

declares(Directive, Module0, Property, Module:Name/Arity) :-
    element(Directive, Module0, Context:Goal),
    compound(Goal),
    compound_name_arguments(Goal, Keyword, [Specs|_]),
    keyword_property(Keyword, Property),
    element(Specs, Context, Module:Spec),
    spec_name_arity(Spec, Name, Arity).

keyword_property(dynamic, dynamic).
keyword_property(thread_local, dynamic).
keyword_property(multifile, multifile).
keyword_property(public, public).
keyword_property(det, det).
keyword_property(table, tabled).
keyword_property(meta_predicate, meta_predicate(_)).
keyword_property(module_transparent, transparent).

element(Term, _, _), \+ callable(Term) => fail.
element((First, Second), Module, Element) => element([First, Second], Module, Element).
element([First|Rest], Module, Element) =>
    ( element(First, Module, Element) ; element(Rest, Module, Element) ).
element(Module:Term, _, Element) => atom(Module), element(Term, Module, Element).
element(Term as _, Module, Element) => element(Term, Module, Element).
element(Term, Module, Element) => Element = Module:Term.

spec_name_arity(Qualified/Count, Name, Arity) =>
    strip_module(Qualified, _, Name),
    atom(Name), integer(Count), Count >= 0,
    Arity = Count.
spec_name_arity(Qualified//Count, Name, Arity) =>
    spec_name_arity(Qualified/Count, Name, Written),
    Arity is Written + 2.
spec_name_arity(Head, Name, Arity) =>
    functor(Head, Name, Arity, _).

%!  has_property(+Head:compound, +Declarations:list, +Property) is semidet.
%
%   The qualified Head has Property now, or will once its file is loaded.

has_property(Module:Head, Declarations, Property) :-
    functor(Head, Name, Arity, _),
    (   memberchk(declared(Property, Name, Arity), Declarations)
    ->  true
    ;   attribute(Property, Attribute, Value),
        own_predicate(Module:Head),
        predicate_attribute(Module:Head, Attribute, Value)
    ->  true
    ).

% predicate_property/2 would autoload a library predicate of the same name.
attribute(dynamic, dynamic, 1).
attribute(multifile, multifile, 1).
attribute(public, public, 1).
attribute(det, det, 1).
attribute(tabled, tabled, 1).
attribute(meta_predicate(Spec), meta_predicate, Spec).
attribute(transparent, transparent, 1).
