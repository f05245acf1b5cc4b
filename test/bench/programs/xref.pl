% The cross-referencer reads and analyses some of SWI-Prolog's larger libraries.
:- use_module(library(lists)).
:- use_module(library(prolog_xref)).

main :-
    forall(member(Library, [prolog_xref, prolog_colour, prolog_pack, listing, optparse, rbtrees]),
           cross_reference(library(Library))).

cross_reference(Spec) :-
    absolute_file_name(Spec, File, [file_type(prolog), access(read)]),
    xref_source(File, [silent(true)]),
    once(xref_called(File, _, _)).
