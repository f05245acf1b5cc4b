:- module(tickprof_shorten,
          [ name_forms/3,               % +Name, +Row, -Forms
            uncut_name/4,               % +Forms, +All, +Columns, -Text
            shortened/4                 % +Forms, +All, +Columns, -Text
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [last/2, member/2, reverse/2]).
:- use_module('../profile/names', [module_prefix/2]).
:- use_module(text, [text_end/3, text_start/3, text_width/2]).

/** <module> Shorten a name, but keep it apart from the others of its table

The forms of a name are forms(Whole, Bare), where Bare lacks the module. All is the set of the
forms in a table. A cut is the list of the parts that stay, to be shown with `...` between them.
It is used only if it could not have been made of another name.
*/

%!  name_forms(+Name:text, +Row:dict, -Forms:compound) is det.

name_forms(Name, Row, forms(Whole, Bare)) :-
    text_to_string(Name, Whole),
    (   get_dict(predicate, Row, Module:_),
        module_prefix(Module, Prefix),
        sub_string(Whole, Before, _, After, Prefix),
        sub_string(Whole, 0, Before, _, Start),
        ( Start == "" ; string_concat(_, " ", Start) )
    ->  sub_string(Whole, _, After, 0, End),
        string_concat(Start, End, Bare)
    ;   Bare = Whole
    ).

%!  uncut_name(+Forms:compound, +All:list(compound), +Columns:integer, -Text:string) is semidet.
%
%   Text is the whole name if that fits, or else the name without its module if that does.

uncut_name(Forms, All, Columns, Text) :-
    ( Forms = forms(Text, _) ; plain_form(Forms, All, Text) ),
    text_width(Text, Width),
    Width =< Columns,
    !.

% The module stays if only that tells the name from another.
plain_form(forms(Whole, Bare), All, Plain) :-
    (   member(forms(Other, Bare), All), Other \== Whole
    ->  Plain = Whole
    ;   Plain = Bare
    ).

%!  shortened(+Forms:compound, +All:list(compound), +Columns:integer, -Text:string) is det.
%
%   As uncut_name/4, or else a cut that keeps the arity. If no cut would tell the name apart,
%   Text is too wide.

shortened(Forms, All, Columns, Text) :-
    uncut_name(Forms, All, Columns, Uncut),
    !,
    Text = Uncut.
shortened(Forms, All, Columns, Text) :-
    plain_form(Forms, All, Plain),
    (   cut(Forms, Plain, All, Columns, Cut),
        \+ ( member(Other, All), Other \== Forms, could_be_of(Cut, Other) )
    ->  atomic_list_concat(Cut, '...', Joined),
        atom_string(Joined, Text)
    ;   Text = Plain
    ).

% A module that must stay is cut before the name is.
cut(forms(Whole, Bare), Whole, All, Columns, Cut) :-
    string_concat(":", Bare, Ending),
    string_concat(Module, Ending, Whole),
    stem_cut(Module, Ending, forms(Whole, Bare), All, Columns, Cut).
cut(Forms, Plain, All, Columns, Cut) :-
    stem_ending(Plain, Stem, Ending),
    stem_cut(Stem, Ending, Forms, All, Columns, Cut).

% The ending is the arity.
stem_ending(Text, Stem, Ending) :-
    (   member(Mark, ["//", "/"]),
        sub_string(Text, Before, _, After, Mark),
        After > 0,
        sub_string(Text, _, After, 0, Number),
        split_string(Number, "", "0123456789", [""])
    ->  sub_string(Text, 0, Before, _, Stem),
        string_concat(Mark, Number, Ending)
    ;   Stem = Text, Ending = ""
    ).

% Keep both ends. If another name has those too, keep the word where the two part ways.
stem_cut(Stem, Ending, Forms, All, Columns, Cut) :-
    text_width(Ending, Taken),
    Room is Columns - Taken - 3,
    Room >= 2,
    Half is (Room + 1) // 2,
    both_ends(Stem, Ending, Room, Half, Even),
    (   Cut = Even
    ;   include(could_be_of(Even), All, Rivals),
        findall(Start, parting(Stem, Forms, Rivals, Start), Found),
        sort(0, @>, Found, Starts),
        ( member(Start, Starts), word_start(Stem, Start, From) ; member(From, Starts) ),
        from_position(Stem, Ending, Room, From, Cut)
    ;   between(0, Room, Head),
        both_ends(Stem, Ending, Room, Head, Cut)
    ).

both_ends(Stem, Ending, Room, HeadWidth, [Head, End]) :-
    TailWidth is Room - HeadWidth,
    text_start(Stem, HeadWidth, Head),
    text_end(Stem, TailWidth, Tail),
    string_concat(Tail, Ending, End).

from_position(Stem, Ending, Room, From, Cut) :-
    sub_string(Stem, From, _, 0, Rest),
    text_width(Rest, Width),
    (   Width =< Room
    ->  HeadWidth is Room - Width,
        both_ends(Stem, Ending, Room, HeadWidth, Cut)
    ;   Room > 3,
        HeadWidth is min(From, (Room - 3) // 3),
        MiddleWidth is Room - 3 - HeadWidth,
        text_start(Stem, HeadWidth, Head),
        text_start(Rest, MiddleWidth, Middle),
        Cut = [Head, Middle, Ending]
    ).

% Stem and a rival have their first Length characters in common.
parting(Stem, Forms, Rivals, Length) :-
    string_codes(Stem, Codes),
    member(Rival, Rivals),
    Rival \== Forms,
    arg(_, Rival, Text),
    string_codes(Text, Others),
    common_length(Codes, Others, 0, Length),
    Length > 0.

common_length([Code|Codes], [Code|Others], Length0, Length) =>
    Length1 is Length0 + 1,
    common_length(Codes, Others, Length1, Length).
common_length(_, _, Length0, Length) =>
    Length = Length0.

word_start(Stem, Position, Start) :-
    sub_string(Stem, 0, Position, _, Before),
    split_string(Before, "_ :/(,", "", Words),
    last(Words, Begun),
    string_length(Begun, Length),
    Start is Position - Length.

could_be_of([Head|Parts], forms(Whole, Bare)) :-
    reverse(Parts, [End|Middle]),
    member(Text, [Whole, Bare]),
    string_concat(Head, Rest, Text),
    string_concat(Between, End, Rest),
    forall(member(Part, Middle), sub_string(Between, _, _, _, Part)),
    !.
