:- module(tickprof_arguments,
          [ argv_command/2,             % +Argv, -Command
            usage_error/1               % +Problem
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(main), [argv_options/4]).
:- use_module('../base/options', [checked_options/3, is_option/1, text_term/2]).
:- use_module(verbs, [short_flag/2, verb/4, verb_flag/5]).

/** <module> From the words of a command line to a checked command
*/

%!  argv_command(+Argv:list(atom), -Command) is det.
%
%   Command is `version`, completion(Shell), `help`, help(Verb) or verb(Verb, Operands, Options).
%   Of a repeated flag, the last is the first in Options.
%
%   @error tickprof_usage(Problem)

argv_command([], _) =>
    usage_error(no_verb).
argv_command(['--version'|_], Command) =>
    Command = version.
argv_command([Word|_], Command), sub_atom(Word, 0, _, _, '--completion') =>
    (   member(Shell, [bash, zsh]), atom_concat('--completion=', Shell, Word)
    ->  Command = completion(Shell)
    ;   usage_error(missing('--completion=bash or --completion=zsh'))
    ).
argv_command([help, Verb|_], Command) =>
    argv_command([Verb, '--help'], Command).
argv_command([Word|_], Command), memberchk(Word, [help, '--help', '-h']) =>
    Command = help.
argv_command([Verb|Words], Command), verb(Verb, _, _, _) =>
    (   append(Own, [--|Passed], Words)
    ->  true
    ;   Own = Words, Passed = []
    ),
    (   ( memberchk('--help', Own) ; memberchk('-h', Own) )
    ->  Command = help(Verb)
    ;   with_sides(Own, none, Flagged),
        verb_options(Verb, Flagged, Operands, Options),
        verb_operands(Verb, Operands, Passed, All),
        Command = verb(Verb, All, Options)
    ).
argv_command([Word|_], _) =>
    usage_error(unknown_verb(Word)).

% `--old a b` and `--old=a b` are short for `--old=a --old=b`, so that a shell's wildcard can be used.
with_sides([], _, []).
with_sides([Word|Words], Side, Flagged) :-
    (   memberchk(Word, ['--old', '--new'])
    ->  Next = Word, Flagged = Rest
    ;   member(Next, ['--old', '--new']), atom_concat(Next, =, Start), sub_atom(Word, 0, _, _, Start)
    ->  Flagged = [Word|Rest]
    ;   Side \== none, \+ sub_atom(Word, 0, _, _, -)
    ->  atomic_list_concat([Side, =, Word], Flag),
        Next = Side, Flagged = [Flag|Rest]
    ;   Next = none, Flagged = [Word|Rest]
    ),
    with_sides(Words, Next, Rest).

%!  usage_error(+Problem:compound) is det.

usage_error(Problem) :-
    throw(error(tickprof_usage(Problem), _)).

verb_operands(run, [], _, _) =>
    usage_error(missing('a program')).
verb_operands(_, Operands, Passed, All) =>
    append(Operands, Passed, All).

verb_options(Verb, Words, Operands, Options) :-
    b_setval(tickprof_verb, Verb),
    catch(( argv_options(tickprof_arguments:Words, Operands, Parsed, []),
            reverse(Parsed, LastFirst),
            maplist(flag_option(Verb), LastFirst, Options),
            include(is_option, Options, OfLibrary),
            checked_options([recording, report], OfLibrary, _)
          ),
          error(Formal, Context),
          usage_error(flag(Verb, Formal, Context))).

:- public opt_type/3.

% library(main) asks for the flags here.
opt_type(Flag, Name, Type) :-
    b_getval(tickprof_verb, Verb),
    verb_flag(Verb, Name, Declared, _, _),
    ( Flag = Name ; short_flag(Name, Flag) ),
    parsed_type(Declared, Type).

% library(main) only parses the library's options. checked_options/3 checks their values.
parsed_type(integer(_, _), Type) => Type = integer.
parsed_type(nonneg, Type) => Type = integer.
parsed_type(seconds(_), Type) => Type = number.
parsed_type(unit(_), Type) => Type = atom.
parsed_type(label, Type) => Type = atom.
parsed_type(time, Type) => Type = atom.
parsed_type(percent, Type) => Type = number.
parsed_type(Declared, Type),
        memberchk(Declared, [one_of(_), path, file, threads, some(_), indicator, path_pair]) =>
    Type = atom.
parsed_type(Declared, Type) => Type = Declared.

flag_option(Verb, Parsed, Option) :-
    Parsed =.. [Name, Given],
    once(verb_flag(Verb, Name, Type, _, _)),
    (   conversion(Type, Given, Value)
    ->  Option =.. [Name, Value]
    ;   Option = Parsed
    ).

% What does not convert is left for checked_options/3 to refuse.
conversion(threads, Text, Threads) :-
    Text \== all,
    atomic_list_concat(Threads, ',', Text).
conversion(some(thread), Text, Threads) :-
    atomic_list_concat([First, Second|More], ',', Text),
    Threads = [First, Second|More].
conversion(time, Text, Seconds) :-
    atom_number(Text, Seconds).
conversion(indicator, Text, Indicator) :-
    catch(text_term(Text, Indicator), error(syntax_error(_), _), fail).
conversion(unit(_), Text, label(Key)) :-
    atom_concat('label:', Key, Text).
conversion(label, Text, Label) :-
    conversion(path_pair, Text, Label).
conversion(path_pair, Text, Old=New) :-
    sub_atom(Text, Before, 1, After, =),
    sub_atom(Text, 0, Before, _, Old),
    sub_atom(Text, _, After, 0, New).
