:- module(markdown,
          [ page_links/2,               % +File, -Targets
            page_anchors/2,             % +File, -Anchors
            page_steps/2                % +File, -Steps
          ]).
:- use_module(library(apply), [convlist/3, include/3, maplist/3]).
:- use_module(library(dcg/basics), [remainder//1]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(readutil), [read_file_to_string/3]).

/** <module> The links, headings and commands of a page of the manual
*/

%   Parts are prose(Line), and block(Language, Lines) for what stands between two fences.
page_parts(File, Parts) :-
    read_file_to_string(File, Text, [encoding(utf8)]),
    split_string(Text, "\n", "", Lines),
    lines_parts(Lines, Parts).

lines_parts([], []).
lines_parts([Line|Lines], [Part|Parts]) :-
    (   string_concat("```", Language, Line)
    ->  once(append(Inside, ["```"|Rest], Lines)),
        Part = block(Language, Inside)
    ;   Part = prose(Line),
        Rest = Lines
    ),
    lines_parts(Rest, Parts).

%   Targets are those of links and images, as written.
page_links(File, Targets) :-
    page_parts(File, Parts),
    findall(Target,
            ( member(prose(Line), Parts),
              atomic_list_concat([_|Tails], '](', Line),
              member(Tail, Tails),
              split_string(Tail, ")", "", [Target|_])
            ),
            Targets).

%   Anchors are the names that GitHub gives to the headings.
page_anchors(File, Anchors) :-
    page_parts(File, Parts),
    convlist(heading_anchor, Parts, Anchors).

heading_anchor(prose(Line), Anchor) :-
    string_concat("#", _, Line),
    split_string(Line, "", "# ", [Heading]),
    string_lower(Heading, Lower),
    string_chars(Lower, Chars),
    convlist(anchor_char, Chars, Kept),
    string_chars(Anchor, Kept).

anchor_char(Char, Kept) :-
    (   memberchk(Char, [' ', -])
    ->  Kept = (-)
    ;   char_type(Char, csym),
        Kept = Char
    ).

%   Each line "$ COMMAND" of a `console` block is a step: a dict with
%
%     - command
%     - queries: what the lines "?- QUERY" under it type at its toplevel
%     - shown: the other lines under it
%     - status: 0, unless "$ echo $?" follows and shows another
page_steps(File, Steps) :-
    page_parts(File, Parts),
    findall(Lines, member(block("console", Lines), Parts), Blocks),
    maplist(block_steps, Blocks, Nested),
    append(Nested, Steps).

block_steps(Lines, Steps) :-
    once(phrase(steps(Steps), Lines)).

steps([]) --> remainder([]).
steps([step{command:Command, queries:Queries, shown:Shown, status:Status}|Steps]) -->
    [Line],
    { string_concat("$ ", Command, Line) },
    lines_under(Lines),
    status(Status),
    { convlist(line_query, Lines, Queries),
      include(is_output, Lines, Shown)
    },
    steps(Steps).

lines_under([Line|Lines]) --> [Line], { \+ string_concat("$ ", _, Line) }, !, lines_under(Lines).
lines_under([]) --> [].

status(Status) --> ["$ echo $?", Line], !, { number_string(Status, Line) }.
status(0) --> [].

line_query(Line, Query) :-
    string_concat("?- ", Query, Line).

is_output(Line) :-
    \+ line_query(Line, _).
