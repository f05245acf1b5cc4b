:- module(tickprof_html,
          [ write_html/3                % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../profile/counts', [profile_counts/2]).
:- use_module('../base/json_text', [inert_json/2]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../profile/profile', [profile_logs/2]).
:- use_module('../report/heading', [heading//3]).
:- use_module('../report/text', [print_lines/1]).
:- use_module('../rows/source', [source_rows/3]).
:- use_module('../stacks/samples', [samples_phase_sum/4, samples_state/2, samples_thread/2]).
:- use_module(locations,
              [each_stack/3, export_nodes/4, indices/2, numbered_stacks/4, thread_text/2]).

/** <module> One page with a flame graph, a flat table and annotated source

The page's parts are in html/, and html/profile.js describes the data. Users' text
is only ever in that data, never in markup.
*/

% The parts become clauses, so that a saved state needs no files.
term_expansion(part(Name), part(Name, Text)) :-
    prolog_load_context(directory, Here),
    atomic_list_concat([Here, html, Name], /, File),
    read_file_to_string(File, Text, [encoding(utf8)]).

part('head.html').
part('body.html').
part('page.css').
part('profile.js').
part('elements.js').
part('flame.js').
part('table.js').
part('source.js').
part('page.js').

%!  write_html(+Profile, +Options:list, +Out:stream) is det.

write_html(Profile, Options, Out) :-
    export_nodes(Profile, line, Options, Nodes),
    findall(Rows, source_rows(Nodes, [], Rows), [SourceRows]),
    include(has_line, SourceRows, Clauses),
    numbered_stacks(line, Nodes, Locations, Stacks),
    findall(Thread, sampled_thread(Stacks, Thread), Found),
    sort(Found, Threads),
    texts(Profile, Options, Locations, Clauses, Threads, Texts),
    indices(Threads, ThreadIndices),
    stack_numbers(Stacks, ThreadIndices, -1, 0, _, Tree, [], Samples, []),
    maplist(part, ['head.html', 'page.css', 'body.html'], Parts),
    format(Out, "<!DOCTYPE html>~n<html lang=\"en\">~n<head>~n~s<style>~n~s</style>~n</head>~n\c
                 <body>~n~s", Parts),
    format(Out, "<script type=\"application/json\" id=\"data\">~n\c
                 {\"texts\":~w,~n\"tree\":~w,~n\"samples\":~w}~n</script>~n",
           [Texts, Tree, Samples]),
    forall(( part(Name, Script), file_name_extension(_, js, Name) ),
           format(Out, "<script>~n~s</script>~n", [Script])),
    format(Out, "</body>~n</html>~n", []).

has_line(Row) :-
    get_dict(line, Row, _).

sampled_thread(Stacks, Thread) :-
    each_stack(Stacks, _, Samples),
    member(Group, Samples),
    samples_thread(Group, Thread).

texts(Profile, Options, Locations, Clauses, Threads, Json) :-
    profile_logs(Profile, [Log|_]),
    file_base_name(Log.script, Script),
    atom_string(Script, Title),
    heading_text(Profile, Options, Heading),
    maplist(thread_text, Threads, ThreadNames),
    findall(Path, location_file(Locations, Path), Found),
    sort(Found, Paths),
    indices(Paths, Files),
    maplist(atom_string, Paths, FileNames),
    maplist(function_pair(Files), Locations, Pairs),
    sort(1, @<, Pairs, Numbered),
    pairs_values(Numbered, Functions),
    maplist(location_array(Files), Locations, LocationArrays),
    maplist(clause_array(Files), Clauses, ClauseArrays),
    profile_measure(Profile, Measure),
    maplist(atom_string, [Measure.name, Measure.symbol], [Name, Symbol]),
    inert_json(_{ title:Title, heading:Heading, threads:ThreadNames, files:FileNames,
                  functions:Functions, locations:LocationArrays, clauses:ClauseArrays,
                  measure:[Name, Symbol, Measure.scale, Measure.decimals]
                }, Json).

heading_text(Profile, Options, Text) :-
    profile_counts(Profile, Counts),
    with_output_to(string(Text),
                   ( phrase(heading(Profile, Counts, Options), Lines), print_lines(Lines) )).

location_file(Locations, Path) :-
    member(Location, Locations),
    ( get_dict(file, Location, Path) ; get_dict(file, Location.routine, Path) ).

function_pair(Files, Location, Function-[Name, Kind|Place]) :-
    _{function:Function, routine:Caption} :< Location,
    _{name:Name, kind:Kind} :< Caption,
    place(Files, Caption, Place).

location_array(Files, Location, [Function|Place]) :-
    Function is Location.function - 1,
    place(Files, Location, Place).

clause_array(Files, Row, [Texts|Place]) :-
    maplist(get_dict(text), Row.lines, Texts),
    place(Files, Row, Place).

place(Files, Dict, Place) :-
    (   _{file:Path, line:Line} :< Dict,
        get_assoc(Path, Files, File)
    ->  Place = [File, Line]
    ;   Place = [-1, 0]
    ).

%   stack_numbers(+Stacks, +Threads, +Parent, +Node0, -Node, -Tree, ?Tail, -Samples, ?Tail)

stack_numbers([], _, _, Node, Node, Tree, Tree, Samples, Samples).
stack_numbers([stack(Number, Own, Inner)|Stacks], Threads, Parent, Node0, Node,
              [Parent, Location|Tree0], Tree, Samples0, Samples) :-
    Location is Number - 1,
    Node1 is Node0 + 1,
    foldl(sample_numbers(Threads, Node0), Own, Samples0, Samples1),
    stack_numbers(Inner, Threads, Node0, Node1, Node2, Tree0, Tree1, Samples1, Samples2),
    stack_numbers(Stacks, Threads, Parent, Node2, Node, Tree1, Tree, Samples2, Samples).

sample_numbers(Threads, Node, Samples) -->
    { samples_thread(Samples, Thread),
      samples_phase_sum(Samples, _, Ticks, Weight),
      get_assoc(Thread, Threads, Index),
      ( samples_state(Samples, waiting) -> Waiting = 1 ; Waiting = 0 )
    },
    [Node, Index, Waiting, Ticks, Weight].
