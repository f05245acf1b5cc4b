:- module(test_help, []).
:- use_module(library(filesex), [copy_directory/2, directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(support/child).

:- begin_tests(help).

is_help_for(Name, Help) :-
    split_string(Help, "\xA0\", "", Parts),     % version 10 pads with it
    atomic_list_concat(Parts, ' ', Spaced),
    normalize_space(string(Text), Spaced),
    contains(Text, Name),
    member(Determinism, [" is det", " is semidet", " is nondet"]),
    contains(Text, Determinism).

test(every_export_has_help,
     [ condition(exists_source(library(pldoc))),
       forall(member(Module-Library, [tickprof-tickprof, tickprof_http-(tickprof/http)]))
     ]) :-
    run_child(( use_module(library(Library)),
                module_property(Module, exports(Exports)),
                forall(member(Export, Exports),
                       ( with_output_to(string(Help), help(Export)),
                         format("~q.~n", [Export-Help])
                       ))
              ),
              [], Result),
    split_string(Result.out, "\n", "", Lines),
    findall(Pair, ( member(Line, Lines), Line \== "", term_string(Pair, Line) ), Helps),
    assertion(Helps \== []),
    forall(member((Name/_)-Text, Helps), assertion(is_help_for(Name, Text))),
    assertion(\+ contains(Result.out, "`")),
    assertion(Result.err == "").

test(a_missing_shared_object_is_named_with_its_remedy) :-
    checkout_path(prolog, Library),
    with_directory(Directory,
                   ( directory_file_path(Directory, prolog, Copy),
                     copy_directory(Library, Copy),
                     getenv('SWIPL', Prolog),
                     run_child(command([ Prolog, '-f', none, '--no-packs', '-g', halt,
                                         'prolog/tickprof.pl'
                                       ]),
                               [cwd(Directory)], Result)
                   )),
    assertion(contains(Result.err, "tickprof.so is missing")).

:- end_tests(help).
