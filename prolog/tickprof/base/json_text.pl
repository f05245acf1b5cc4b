:- module(tickprof_json_text,
          [ write_json/2,               % +Out, +Value
            inert_json/2                % +Value, -Json
          ]).
:- use_module(packages, [package_call/1]).

/** <module> JSON text
*/

%!  write_json(+Out:stream, +Value) is det.
%
%   Write dicts, lists, numbers and texts, on one line.

write_json(Out, Value) :-
    package_call(json_write_dict(Out, Value, [width(0)])).

%!  inert_json(+Value, -Json:string) is det.
%
%   Json can stand in an HTML script element, where `</script` and `<!--` may not
%   occur, and on a terminal, which obeys the C1 control characters.

inert_json(Value, Json) :-
    with_output_to(codes(Codes), write_json(current_output, Value)),
    with_output_to(string(Json), put_inert(Codes)).

put_inert([]).
put_inert([Code|Codes]) :-
    (   ( Code == 0'< ; Code >= 0x7f, Code =< 0x9f )
    ->  format("\\u00~16r", [Code])
    ;   put_code(Code)
    ),
    put_inert(Codes).
