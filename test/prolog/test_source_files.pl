:- module(test_source_files, []).
:- use_module(library(filesex), [directory_file_path/3, set_time_file/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/known_logs).
:- use_module(support/programs).

accented(Lines) :-
    Lines =
        [ "% D\u00e9j\u00e0 vu",
          "main :-",
          "    atom(\u00e9t\u00e9),",
          "    spin,  % hot",
          "    atom('\u00e0 la'),",
          "    spin,  % hot",
          "    atom(a)."
        ].

with_operator(["main :-", "    spin(a ===> b),  % hot", "    atom(a)."]).

operator(":- op(700, xfx, ===>).").

% form(Name, FirstLines, Options)
form(utf8, [], []).
form(crlf, [], [newline(dos)]).
form(byte_order_mark, [], [bom(true)]).
form(utf16, [], [encoding(utf16le), bom(true), newline(dos)]).
form(latin_1, [":- encoding(iso_latin_1)."], [encoding(iso_latin_1)]).
form(spaced_latin_1, [":-    encoding( 'iso_latin_1' )."], [encoding(iso_latin_1)]).
form(directive_in_a_comment, ["% :- encoding(iso_latin_1)."], []).
form(script, ["#!/usr/bin/env swipl"], []).

% Files are file(Name, Lines, Options). The first is loaded, and the last is checked.
layout(include, [file('a.pl', ["", ":- include(b)."], []), file('b.pl', Lines, [])]) :-
    accented(Lines).
layout(encoding_of_the_includer,
       [ file('a.pl', [":- encoding(iso_latin_1).", ":- include(b)."], []),
         file('b.pl', Lines, [encoding(iso_latin_1)])
       ]) :-
    accented(Lines).
layout(operator_of_the_includer,
       [file('a.pl', [Operator, ":- include(b)."], []), file('b.pl', Lines, [])]) :-
    operator(Operator),
    with_operator(Lines).
layout(operator_of_an_included_file,
       [ file('a.pl', [":- include(ops).", ":- consult(b)."], []),
         file('ops.pl', [Operator], []),
         file('b.pl', Lines, [])
       ]) :-
    operator(Operator),
    with_operator(Lines).
layout(spaces_and_accents, [file('mon \u00e9t\u00e9.pl', Lines, [])]) :-
    accented(Lines).

% The names of files need a locale that can spell them.
:- initialization(setlocale(ctype, _, 'C.UTF-8')).

must_be_annotated(Profile, Path, Lines) :-
    marked_lines(Lines, Marked),
    hot_lines(Profile, Path, Hot),
    must_equal(Hot, Marked),
    source_text(Profile, Path, Shown),
    once(append(_, ["main :-"|Body], Lines)),
    must_equal(Shown, ["main :-"|Body]).

source_text(Profile, Path, Texts) :-
    prof_rows(Profile, [view(source)], Rows),
    findall(Text,
            ( member(Row, Rows),
              _{file:Path, lines:Lines} :< Row,
              member(Line, Lines),
              get_dict(text, Line, Text)
            ),
            Texts).

check_files(Files) :-
    Files = [file(First, _, _)|_],
    once(append(_, [file(Last, Lines, _)], Files)),
    with_directory(Directory,
                   ( forall(member(file(Name, Text, Options), Files),
                            ( directory_file_path(Directory, Name, Path),
                              write_lines(Path, Text, Options)
                            )),
                     directory_file_path(Directory, First, Loaded),
                     directory_file_path(Directory, Last, Checked),
                     load_program(Loaded, Module),
                     program_profile(Module, Profile),
                     must_be_annotated(Profile, Checked, Lines)
                   )).

must_be_reported(Profile, Path, Words) :-
    hot_lines(Profile, Path, Hot),
    must_equal(Hot, [2]),
    source_text(Profile, Path, Shown),
    must_equal(Shown, []),
    forall(member(View, [by(line), by(clause), view(source)]),
           ( report_lines(Profile, [View], Report),
             atomic_list_concat(Report, ' ', Joined),
             has_line([Joined], Words)
           )).

standalone(Lines) :-
    accented(Main),
    append(["spin :- forall(between(1, 10000, _), true)."], Main, Lines).

has_ticks(Directory, Profile) :-
    directory_names(Directory, [Name]),
    directory_file_path(Directory, Name, Log),
    catch(prof_load(Log, Profile), error(_, _), fail),
    prof_summary(Profile, Summary),
    Summary.ticks >= 300.

:- begin_tests(source_files).

test(forms_of_text, [forall(form(_, First, Options))]) :-
    accented(Rest),
    append(First, Rest, Lines),
    check_files([file('a.pl', Lines, Options)]).

test(layouts_of_files, [forall(layout(_, Files))]) :-
    check_files(Files).

test(changed_after_the_run) :-
    accented(Lines),
    with_program(Lines, program{path:Path, module:_, profile:Profile},
                 ( write_lines(Path, [""|Lines], []),
                   must_be_reported(Profile, Path, "has changed")
                 )).

test(changed_before_the_run) :-
    accented(Lines),
    with_program(Lines, program{path:Path, module:Module, profile:_},
                 ( write_lines(Path, [""|Lines], []),
                   get_time(Now),
                   Later is Now + 2,
                   set_time_file(Path, _, [modified(Later)]),
                   program_profile(Module, Profile),
                   must_be_reported(Profile, Path, "has changed")
                 )).

test(deleted) :-
    accented(Lines),
    with_program(Lines, program{path:Path, module:_, profile:Profile},
                 ( delete_file(Path), must_be_reported(Profile, Path, "is gone") )).

test(quick_load_file) :-
    accented(Rest),
    Lines = [":- module(quick, []).", ":- import(programs:spin/0)."|Rest],
    with_directory(Directory,
                   ( directory_file_path(Directory, 'quick.pl', Path),
                     directory_file_path(Directory, 'quick.qlf', Compiled),
                     write_lines(Path, Lines, []),
                     run_child("export(programs:spin/0), assertz(programs:spin), qcompile(quick)",
                               [cwd(Directory), library(false)], _),
                     load_files(Compiled, []),
                     program_profile(quick, Profile),
                     must_be_annotated(Profile, Path, Lines)
                   )).

test(killed_run) :-
    standalone(Lines),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'a.pl', Path),
                     write_lines(Path, Lines, []),
                     with_child("profinit([sample_rate(2000)]), profon, repeat, main, fail",
                                [load([Path])], Child,
                                ( get_dict(directory, Child, Work),
                                  await(Child, has_ticks(Work, _)),
                                  signal_child(Child, kill),
                                  finish_child(Child, _),
                                  has_ticks(Work, Profile)
                                )),
                     hot_lines(Profile, Path, Hot)
                   )),
    must_equal(Hot, [1, 5, 7]).

:- end_tests(source_files).
