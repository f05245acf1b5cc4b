:- module(tickprof_export,
          [ export_profile/4,           % +Source, +Format, +Target, +Options
            export_format/2             % ?Format, ?Type
          ]).
:- use_module(library(error), [domain_error/2, must_be/2]).
:- use_module('../base/output_file', [with_output_file/3]).
:- use_module('../rows/views', [viewed_profile/3]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- autoload(callgrind, [write_callgrind/3]).
:- autoload(folded, [write_folded/3]).
:- autoload(html, [write_html/3]).
:- autoload(lcov, [write_lcov/3]).
:- autoload(pprof, [write_pprof/3]).
:- autoload(speedscope, [write_speedscope/3]).

/** <module> Write a profile in another tool's format
*/

% A writer is called with the profile, the report options and a stream.
format_writer(pprof,      binary, write_pprof).
format_writer(speedscope, text,   write_speedscope).
format_writer(folded,     text,   write_folded).
format_writer(callgrind,  text,   write_callgrind).
format_writer(lcov,       text,   write_lcov).
format_writer(html,       text,   write_html).

%!  export_format(?Format:atom, ?Type:oneof([text,binary])) is nondet.

export_format(Format, Type) :-
    format_writer(Format, Type, _).

%!  export_profile(+Source, +Format:atom, +Target, +Options:list) is det.
%
%   As prof_export/4, with checked Options.

export_profile(Source, Format, Target, Options) :-
    must_be(atom, Format),
    (   format_writer(Format, Type, Writer)
    ->  true
    ;   findall(Known, export_format(Known, _), Formats),
        domain_error(oneof(Formats), Format)
    ),
    must_be(nonvar, Target),
    freeing_replays(write_export(Source, Type, Writer, Target, Options)).

write_export(Source, Type, Writer, Target, Options) :-
    viewed_profile(Source, Options, Profile),
    type_encoding(Type, Encoding),
    (   Target = stream(Out)
    ->  write_encoded(Out, Encoding, call(Writer, Profile, Options))
    ;   with_output_file(Target, [type(Type), encoding(Encoding)],
                         call(Writer, Profile, Options))
    ).

type_encoding(text, utf8).
type_encoding(binary, octet).

:- meta_predicate write_encoded(+, +, 1).

% A stream of characters, as in with_output_to/2, has no bytes to encode.
write_encoded(Out, Encoding, Write) :-
    must_be(nonvar, Out),
    stream_property(Out, encoding(Before)),
    (   Before == wchar_t
    ->  call(Write, Out)
    ;   setup_call_cleanup(set_stream(Out, encoding(Encoding)),
                           once(call(Write, Out)),
                           set_stream(Out, encoding(Before)))
    ),
    flush_output(Out).
