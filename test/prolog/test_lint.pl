:- module(test_lint, []).
:- use_module(library(filesex), [directory_file_path/3, make_directory_path/1]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../scripts/lib/layers', [layer_fault/1]).
:- use_module(support/child).
:- use_module(support/programs, [write_lines/3]).

/** <module> The checks of the folders' rules find what breaks them
*/

write_tree(Directory, Files) :-
    forall(member(Name-Line, ['c/util/u.h'-"", 'prolog/tickprof.pl'-""|Files]),
           ( directory_file_path(Directory, Name, Path),
             file_directory_name(Path, Folder),
             make_directory_path(Folder),
             write_lines(Path, [Line], [])
           )).

tree_faults(Files, Faults) :-
    with_directory(Directory,
                   ( write_tree(Directory, Files),
                     setup_call_cleanup(working_directory(Old, Directory),
                                        findall(Fault, layer_fault(Fault), Found),
                                        working_directory(_, Old))
                   )),
    sort(Found, Faults).

tree(['c/replay/a.c'-"#include \"log/b.h\"", 'c/log/b.h'-"#include \"util/u.h\""], []).
tree(['c/log/a.c'-"#include \"replay/b.h\""], [forbidden('c/log/a', 'c/replay/b')]).
tree(['c/write/a.c'-"#include <SWI-Prolog.h>"], [forbidden('c/write/a', 'SWI-Prolog.h')]).
tree(['c/log/a.c'-"#include \"log/b.h\"", 'c/log/b.c'-"#include \"log/a.h\""],
     [circle('c/log/a', 'c/log/b'), circle('c/log/b', 'c/log/a')]).
tree(['c/loose.c'-""], [no_rule('c/loose')]).
tree(['prolog/tickprof/rows/a.pl'-":- autoload('../record/b', [])."],
     [forbidden('prolog/tickprof/rows/a', 'prolog/tickprof/record/b')]).
tree(['prolog/tickprof/rows/a.pl'-":- use_module(b)."], [no_list('prolog/tickprof/rows/a', b)]).
tree(['prolog/tickprof/rows/a.pl'-"p :- \\+ '$rule'(_, _, _)."],
     [forbidden('prolog/tickprof/rows/a', '$rule')]).

unsafe_calls(Handler, Out) :-
    checkout_path('scripts/lib/signal_safety.sh', Script),
    with_directory(Directory,
                   ( write_tree(Directory,
                                [ 'c/capture/a.c'-Handler,
                                  'c/util/b.c'-"void *malloc(unsigned long); int getpid(void); \c
                                                int safe(void) { return getpid(); } \c
                                                int grow(void) { return !malloc(1); }"
                                ]),
                     run_child(command([bash, '-euc',
                                        'for f in c/*/*.c; do cc -fPIC -ffunction-sections -c $f -o $f.o; \c
                                         done; source "$0"; unsafe_calls c/capture -- ./c/*/*.o', Script]),
                               [cwd(Directory)], Result)
                   )),
    assertion(Result.status == exit(0)),
    Out = Result.out.

:- begin_tests(lint).

test(folders, [forall(tree(Files, Expected)), Faults == Expected]) :-
    tree_faults(Files, Faults).

test(a_safe_function_beside_an_unsafe_one_is_allowed, Out == "") :-
    unsafe_calls("int safe(void); int handle(void) { return safe(); }", Out).

test(an_unsafe_call_is_found_through_another_folder, Out == "malloc\n") :-
    unsafe_calls("int grow(void); int handle(void) { return grow(); }", Out).

:- end_tests(lint).
