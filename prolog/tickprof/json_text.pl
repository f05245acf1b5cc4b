:- module(tickprof_json_text,
          [ write_json/2                % +Out, +Value
          ]).
:- if(exists_source(library(json))).
:- use_module(library(json), [json_write_dict/3]).
:- else.
:- use_module(library(http/json), [json_write_dict/3]).
:- endif.

/** <module> JSON, from wherever this Prolog keeps it
*/

%!  write_json(+Out:stream, +Value) is det.
%
%   Write dicts, lists, numbers and texts, on one line.

write_json(Out, Value) :-
    json_write_dict(Out, Value, [width(0)]).
