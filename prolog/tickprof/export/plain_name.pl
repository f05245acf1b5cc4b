:- module(tickprof_plain_name,
          [ one_line/2                  % +Text, -Line
          ]).
:- use_module(library(apply), [maplist/3]).

/** <module> Names for formats that have no way to escape
*/

%!  one_line(+Text:text, -Line:string) is det.
%
%   Line has a space for each control character of Text.

one_line(Text, Line) :-
    string_codes(Text, Codes),
    maplist(visible, Codes, Visible),
    string_codes(Line, Visible).

visible(Code, Visible) :-
    (   ( Code < 0x20 ; between(0x7f, 0x9f, Code) )
    ->  Visible = 0x20
    ;   Visible = Code
    ).
