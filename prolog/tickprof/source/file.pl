:- module(tickprof_source_file,
          [ source_lines/2,             % +Source, -Result
            source_state/2,             % +Source, -State
            file_lines/2,               % +Path, -Lines
            file_text/2                 % +Path, -Text
          ]).
:- use_module('../base/foreign', ['$tickprof_file_hash'/3]).

/** <module> The text of a source file, if it is still the text that ran
*/

%!  source_lines(+Source:compound, -Result:compound) is det.
%
%   Result is lines(Lines), with a string per line as the arguments of Lines, if
%   the file still has the text that ran. Otherwise it is unusable(State).

source_lines(Source, Result) :-
    source_state(Source, State),
    (   State == same
    ->  Source = file(Path, _),
        file_lines(Path, Lines),
        Result = lines(Lines)
    ;   Result = unusable(State)
    ).

%!  source_state(+Source:compound, -State:oneof([same,changed,gone,unchecked])) is det.
%
%   Whether the file has the text that ran. If it could not be opened in the run,
%   only its size and time are known, and a copy has another time.

source_state(file(Path, Status), State) :-
    (   '$tickprof_file_hash'(Path, Hash, Stamp)
    ->  (   memberchk(Status, [hash(Hash), stamp(Stamp)])
        ->  State = same
        ;   memberchk(Status, [hash(_), changed])
        ->  State = changed
        ;   State = unchecked
        )
    ;   State = gone
    ).

%!  file_lines(+Path:atom, -Lines:compound) is det.

file_lines(Path, Lines) :-
    file_text(Path, Text),
    split_string(Text, "\n", "\r", List),
    compound_name_arguments(Lines, lines, List).

%!  file_text(+Path:atom, -Text:string) is det.
%
%   string_bytes/3 takes a byte that is no UTF-8 as Latin-1, so it reads both.

file_text(Path, Text) :-
    setup_call_cleanup(open(Path, read, In, [bom(true)]),
                       (   stream_property(In, bom(true))
                       ->  read_string(In, _, Text)
                       ;   set_stream(In, encoding(octet)),
                           read_string(In, _, Octets),
                           string_codes(Octets, Bytes),
                           string_bytes(Text, Bytes, utf8)
                       ),
                       close(In)).
