:- module(tickprof_page_document,
          [ write_page/3                % +Out, +Page, +Trees
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../base/json_text', [inert_json/2]).
:- use_module('../../rows/stacks', [write_stacks/3]).

/** <module> Put the page's markup, style, scripts and data into one file

Users' text is only ever in the data, never in markup. page.js describes the data of the page,
and tree.js that of a tree.
*/

% The parts become clauses, so that a saved state needs no files.
term_expansion(part(Name), part(Name, Text)) :-
    prolog_load_context(directory, Here),
    atomic_list_concat([Here, Name], /, File),
    read_file_to_string(File, Text, [encoding(utf8)]).

part('head.html').
part('body.html').
part('page.css').
part('elements.js').
part('address.js').
part('tree.js').
part('weights.js').
part('choices.js').
part('boxes.js').
part('flame.js').
part('comparison.js').
part('rows.js').
part('table.js').
part('listings.js').
part('calls.js').
part('source.js').
part('axis.js').
part('timeline.js').
part('heading.js').
part('controls.js').
part('chosen.js').
part('page.js').

%!  write_page(+Out:stream, +Page:dict, +Trees:list(dict)) is det.
%
%   Trees are as page_tree/4 gives them. The page opens with the first, and parses another only
%   when it is chosen.

write_page(Out, Page, Trees) :-
    maplist(part, ['head.html', 'page.css', 'body.html'], Parts),
    format(Out, "<!DOCTYPE html>~n<html lang=\"en\">~n<head>~n~s<style>~n~s</style>~n</head>~n\c
                 <body>~n~s", Parts),
    maplist(get_dict(choice), Trees, Choices),
    inert_json(Page.put(trees, Choices), Json),
    format(Out, "<script type=\"application/json\" id=\"data\">~s</script>~n", [Json]),
    forall(member(Tree, Trees), write_tree(Out, Tree)),
    forall(( part(Name, Script), file_name_extension(_, js, Name) ),
           format(Out, "<script>~n~s</script>~n", [Script])),
    format(Out, "</body>~n</html>~n", []).

write_tree(Out, Tree) :-
    inert_json(Tree.texts, Texts),
    format(Out, "<script type=\"application/json\" class=\"tree\">{\"texts\":~s,~n", [Texts]),
    write_stacks(Tree.format, Tree.stacks, Out),
    format(Out, "}</script>~n", []).
