:- module(tickprof_run_bytes,
          [ preamble_size/1,            % -Bytes
            run_size/2,                 % +Piece, -Bytes
            with_run_stream/3           % +Piece, -In, :Goal
          ]).

/** <module> Where a piece's blocks are in its file
*/

:- meta_predicate with_run_stream(+, -, 0).

%!  preamble_size(-Bytes:positive_integer) is det.
%
%   A file has so many bytes before its first block.

preamble_size(12).

%!  run_size(+Piece:dict, -Bytes:nonneg) is det.
%
%   The size of Piece's whole blocks.

run_size(Piece, Size) :-
    run_start(Piece, Start),
    Size is Piece.end_offset - Start.

%!  with_run_stream(+Piece:dict, -In:stream, :Goal) is semidet.
%
%   Run Goal once, with In at the first block of Piece.

with_run_stream(Piece, In, Goal) :-
    run_start(Piece, Start),
    setup_call_cleanup(open(Piece.file, read, In, [type(binary)]),
                       ( seek(In, Start, bof, _), once(Goal) ),
                       close(In)).

run_start(Piece, Start) :-
    preamble_size(Preamble),
    Start is max(Preamble, Piece.offset).
