:- module(tickprof_saved_state,
          [ load_for_state/0
          ]).
:- use_module(library(filesex), [directory_member/3]).

/** <module> Make a saved state that needs none of tickprof's source files
*/

%!  load_for_state is det.
%
%   Load the modules that are otherwise loaded on first use. The command line and
%   the HTTP server are programs of their own, and stay out.

load_for_state :-
    module_property(tickprof_saved_state, file(Here)),
    file_directory_name(Here, Directory),
    forall(( directory_member(Directory, File, [ recursive(true), extensions([pl]),
                                                 exclude_directory(cli)
                                               ]),
             file_base_name(File, Base),
             \+ memberchk(Base, ['cli.pl', 'http.pl', 'INDEX.pl'])
           ),
           use_module(File, [])),
    forall(lazy_import(Module, Head), ignore('$define_predicate'(Module:Head))).

% Resolving these later would look for the files that they were declared with.
lazy_import(Module, Head) :-
    current_module(Module),
    sub_atom(Module, 0, _, _, tickprof),
    '$c_current_predicate'(_, Module:Head),
    \+ '$get_predicate_attribute'(Module:Head, defined, 1).
