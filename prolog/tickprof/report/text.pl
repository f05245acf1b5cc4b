:- module(tickprof_text,
          [ print_lines/1,              % +Lines
            paragraph//3,               % +Style, +Format, +Arguments
            page_width/1,               % -Columns
            text_width/2,               % +Text, -Columns
            fitted/3,                   % +Text, +Columns, -Fitted
            padded/3,                   % +Text, +Columns, -Padded
            tell_files_apart/1,         % +Paths
            location_text/3,            % +Path, +Line, -Text
            percent/3                   % +Part, +Whole, -Percent
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3]).
:- use_module('../base/packages', [package_call/1]).
:- autoload(library(ansi_term), [ansi_format/3]).

/** <module> Lines of a report, and how they reach the terminal

A report is a list of lines, and a line is a list of pieces. A piece is a text,
styled(Attributes, Text) or link(Path, Line, Text). Only print_lines/1 writes,
and it lets no control character of a piece through.
*/

%!  page_width(-Columns:positive_integer) is det.

page_width(100).

%!  print_lines(+Lines:list(list)) is det.

print_lines(Lines) :-
    current_output(Out),
    (   stream_property(Out, tty(true)),
        current_prolog_flag(color_term, true)
    ->  Medium = terminal
    ;   Medium = plain
    ),
    format("~N"),
    maplist(print_line(Medium), Lines),
    flush_output.

print_line(Medium, Pieces) :-
    maplist(print_piece(Medium), Pieces),
    nl.

print_piece(terminal, styled(Attributes, Text)) =>
    harmless(Text, Shown),
    ansi_format(Attributes, "~s", [Shown]).
print_piece(terminal, link(Path, Line, Text)), file_uri(Path, URI) =>
    harmless(URI, Target),
    format("\e]8;;~s#~d\e\\", [Target, Line]),
    print_piece(terminal, styled([fg(cyan)], Text)),
    format("\e]8;;\e\\").
print_piece(_, styled(_, Text)) =>
    print_piece(plain, Text).
print_piece(_, link(_, _, Text)) =>
    print_piece(plain, Text).
print_piece(_, Text) =>
    harmless(Text, Shown),
    format("~s", [Shown]).

% A report does without links rather than fail.
file_uri(Path, URI) :-
    catch(package_call(uri_file_name(URI, Path)), error(tickprof_package(_, _), _), fail).

harmless(Text, Shown) :-
    string_codes(Text, Codes),
    maplist(harmless_code, Codes, Shown).

harmless_code(Code, Shown) :-
    (   (   Code < 0x20
        ;   between(0x7f, 0x9f, Code)
        ;   between(0x202a, 0x202e, Code)       % these two change the direction of writing
        ;   between(0x2066, 0x2069, Code)
        )
    ->  Shown = 0'?
    ;   Shown = Code
    ).

%!  paragraph(+Style:list, +Format:text, +Arguments:list)// is det.
%
%   The formatted text, broken between words to fit the page.

paragraph(Style, Format, Arguments) -->
    { format(string(Text), Format, Arguments),
      split_string(Text, " ", "", [Word|Words])
    },
    filled(Words, Word, Style).

filled([], Line, Style) -->
    [[styled(Style, Line)]].
filled([Word|Words], Line, Style) -->
    { atomics_to_string([Line, " ", Word], Longer),
      text_width(Longer, Width),
      page_width(Limit)
    },
    (   { Width =< Limit }
    ->  filled(Words, Longer, Style)
    ;   [[styled(Style, Line)]],
        filled(Words, Word, Style)
    ).

%!  text_width(+Text:text, -Columns:nonneg) is det.
%
%   The columns that Text takes on the current output.

text_width(Text, Columns) :-
    string_codes(Text, Codes),
    foldl(add_width, Codes, 0, Columns).

add_width(Code, Width0, Width) :-
    code_width(Code, More),
    Width is Width0 + More.

code_width(Code, Width), Code < 0x80 => Width = 1.
code_width(Code, Width), output_escapes =>
    format(string(Escape), "\\x~16r\\", [Code]),
    string_length(Escape, Length),
    Width is max(Length, 6) + 2 * sign(Code >> 16).
code_width(Code, Width), wide(Low, High), between(Low, High, Code) => Width = 2.
code_width(_, Width) => Width = 1.

% Prolog writes an escape for what the locale cannot show.
output_escapes :-
    current_output(Out),
    stream_property(Out, encoding(Encoding)),
    memberchk(Encoding, [text, ascii, iso_latin_1]),
    \+ current_prolog_flag(encoding, utf8).

% East Asian scripts and emoji.
wide(0x1100, 0x115f).
wide(0x2e80, 0xa4cf).
wide(0xac00, 0xd7a3).
wide(0xf900, 0xfaff).
wide(0xff00, 0xff60).
wide(0x1f300, 0x3fffd).

%!  fitted(+Text:text, +Columns:nonneg, -Fitted:string) is det.
%
%   Text, with its middle left out if it is too wide. The ends of a name or a
%   location say the most.

fitted(Text, Columns, Fitted) :-
    text_width(Text, Width),
    (   Width =< Columns
    ->  text_to_string(Text, Fitted)
    ;   string_codes(Text, Codes),
        TailWidth is (Columns - 3) // 3,
        HeadWidth is Columns - 3 - TailWidth,
        codes_within(Codes, HeadWidth, Head),
        reverse(Codes, Backward),
        codes_within(Backward, TailWidth, BackwardTail),
        reverse(BackwardTail, Tail),
        append(Head, [0'., 0'., 0'.|Tail], Shown),
        string_codes(Fitted, Shown)
    ).

codes_within(Codes, Columns, Within) :-
    (   Codes = [Code|More],
        code_width(Code, Width),
        Left is Columns - Width,
        Left >= 0
    ->  Within = [Code|Rest],
        codes_within(More, Left, Rest)
    ;   Within = []
    ).

%!  padded(+Text:text, +Columns:nonneg, -Padded:string) is det.
%
%   Text, fitted or filled with spaces to take just Columns.

padded(Text, Columns, Padded) :-
    fitted(Text, Columns, Fitted),
    text_width(Fitted, Width),
    Spaces is max(0, Columns - Width),
    format(string(Padded), "~s~*c", [Fitted, Spaces, 0' ]).

%!  tell_files_apart(+Paths:list(atom)) is det.
%
%   Until backtracking or the next call, location_text/3 gives those of Paths that share a
%   name as many directories as tell them apart.

tell_files_apart(Paths) :-
    sort(Paths, Distinct),
    map_list_to_pairs(file_base_name, Distinct, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Path-Ending,
            ( member(_-Namesakes, Groups), Namesakes = [_, _|_], member(Path, Namesakes),
              own_ending(Path, Namesakes, Ending)
            ),
            Endings),
    b_setval(tickprof_file_endings, Endings).

own_ending(Path, Namesakes, Ending) :-
    atom_length(Path, Length),
    (   between(1, Length, Count),
        sub_atom(Path, _, Count, 0, Tail),
        atom_concat(/, Ending, Tail),
        \+ ( member(Other, Namesakes), Other \== Path, sub_atom(Other, _, _, 0, Tail) )
    ->  true
    ;   Ending = Path
    ).

%!  location_text(+Path:atom, +Line:nonneg, -Text:string) is det.

location_text(Path, Line, Text) :-
    (   nb_current(tickprof_file_endings, Endings),
        memberchk(Path-Name, Endings)
    ->  Columns = 40
    ;   file_base_name(Path, Name),
        Columns = 28
    ),
    format(string(Whole), "~w:~d", [Name, Line]),
    fitted(Whole, Columns, Text).

%!  percent(+Part:number, +Whole:number, -Percent:float) is det.

percent(Part, Whole, Percent) :-
    (   Whole > 0
    ->  Percent is 100.0 * Part / Whole
    ;   Percent = 0.0
    ).
