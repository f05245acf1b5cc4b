:- module(test_help, []).
:- use_module(library(filesex), [copy_directory/2, directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(support/child).

:- begin_tests(help).

test(every_export_has_help, forall(member(Module-Library, [ tickprof-tickprof,
                                                            tickprof_http-(tickprof/http)
                                                          ]))) :-
    run_child(( use_module(library(Library)),
                module_property(Module, exports(Exports)),
                forall(member(Export, Exports), help(Export))
              ),
              [], Result),
    assertion(contains(Result.out, " is det")),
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
