:- module(transcripts,
          [ follow_page/1,              % +Page
            missing_lines/3             % +Shown, +Output, -Missing
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(filesex),
              [ chmod/2, copy_directory/2, directory_file_path/3, link_file/3,
                make_directory_path/1
              ]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(socket), [tcp_bind/2, tcp_close_socket/1, tcp_socket/1]).
:- use_module(child).
:- use_module(markdown).

/** <module> Type a page's commands into a shell, and compare what they print with what it shows
*/

%   The shell starts in a stand-in for a clone, which has only docs/examples. Throws at the first
%   command that does not do what the page shows.
follow_page(Page) :-
    checkout_path(Page, File),
    page_steps(File, Written),
    Written \== [],
    free_port(Port),
    maplist(with_port(Port), Written, Steps),
    with_directory(Clone,
                   with_shell(Clone, Shell,
                              forall(nth1(Number, Steps, Step),
                                     follow_step(Page, Shell, Number, Step)))).

free_port(Port) :-
    setup_call_cleanup(tcp_socket(Socket),
                       tcp_bind(Socket, localhost:Port),
                       tcp_close_socket(Socket)).

%   The pages' servers listen on 8080.
with_port(Port, Written, Step) :-
    maplist(text_with_port(Port), [Written.command|Written.shown], [Command|Shown]),
    Step = Written.put(_{command:Command, shown:Shown}).

text_with_port(Port, Written, Text) :-
    atomic_list_concat(Parts, '8080', Written),
    atomic_list_concat(Parts, Port, Text).

%   The shell ends its background jobs as it exits. If it hangs, `timeout` ends its process group.
with_shell(Clone, Shell, Goal) :-
    furnish(Clone, Commands),
    getenv('PATH', Path),
    atomic_list_concat([Commands, Path], :, Search),
    with_child(command([timeout, '200', bash]),
               [cwd(Clone), env(['PATH'=Search, 'COLUMNS'='']), timeout(210)], Shell,
               setup_call_cleanup(send_to_child(Shell, "trap 'kill $(jobs -p); wait' EXIT\n"),
                                  once(Goal),
                                  ( close(Shell.in), finish_child(Shell, _) ))).

%   Commands is a directory with `tickprof`, and a `swipl` that acts as if the pack were installed.
furnish(Clone, Commands) :-
    maplist(directory_file_path(Clone), ['docs/examples', bin, 'bin/tickprof', 'bin/swipl'],
            [Examples, Commands, Tickprof, Swipl]),
    maplist(checkout_path, ['docs/examples', 'scripts/tickprof', prolog],
            [Originals, Script, Library]),
    maplist(make_directory_path, [Examples, Commands]),
    copy_directory(Originals, Examples),
    link_file(Script, Tickprof, symbolic),
    current_prolog_flag(executable, Prolog),
    write_file(Swipl,
               "#!/bin/sh~nexec '~w' -f none --no-packs -p 'library=~w' \c
                -p \"foreign=$TICKPROF_FOREIGN\" \"$@\"~n",
               [Prolog, Library]),
    chmod(Swipl, +x).

write_file(File, Format, Arguments) :-
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]),
                       format(Out, Format, Arguments),
                       close(Out)).

follow_step(Page, Shell, Number, Step) :-
    format(atom(In), '~w/~d.in', [Shell.directory, Number]),
    format(atom(Out), '~w/~d.out', [Shell.directory, Number]),
    atomic_list_concat(Step.queries, '\n', Typed),
    write_file(In, "~w~n", [Typed]),
    format(string(Line), "{ ~w~n} <'~w' >'~w' 2>&1; echo \"~d $?.\"~n",
           [Step.command, In, Out, Number]),
    send_to_child(Shell, Line),
    await(Shell, step_status(Shell, Number, Status)),
    % A reader waits for a background job to print what the page shows.
    (   sub_atom(Step.command, _, _, 0, &)
    ->  await(Shell, output_lacks(Out, Step.shown, _, []))
    ;   true
    ),
    output_lacks(Out, Step.shown, Output, Missing),
    (   Status-Missing == Step.status-[]
    ->  true
    ;   atomic_list_concat(Missing, '\n', Lacking),
        throw(error(format("~w: $ ~w~nexited with ~d (the page has ~d), and did not print:~n~w~n\c
                            It printed:~n~s",
                           [Page, Step.command, Status, Step.status, Lacking, Output]), _))
    ).

step_status(Shell, Number, Status) :-
    child_output(Shell, Output),
    split_string(Output, "\n", "", Lines),
    member(Line, Lines),
    split_string(Line, " .", "", [NumberText, StatusText, ""]),
    number_string(Number, NumberText),
    number_string(Status, StatusText).

output_lacks(File, Shown, Output, Missing) :-
    read_file_to_string(File, Output, [encoding(utf8)]),
    missing_lines(Shown, Output, Missing).

%   Missing are the lines of Shown that Output lacks. What varies from run to run is let go:
%
%     - figures, but for those inside a word, as in `append/3` and `words.pl:26`
%     - the lines of Prolog's libraries, which move between versions
%     - the order of lines, since two rows can change places by chance
%     - spacing and line breaks, which follow from the widths of figures
%     - whatever stands in the place of "..."
missing_lines(Shown, Output, Missing) :-
    text_shape(Output, Printed),
    exclude(is_printed(Printed), Shown, Missing).

is_printed(Printed, Line) :-
    atomic_list_concat(Fragments, '...', Line),
    maplist(text_shape, Fragments, Shapes),
    foldl(skip_past, Shapes, Printed, _).

skip_past(Shape, Words, After) :-
    append(_, Rest, Words),
    append(Shape, After, Rest),
    !.

%   Shape has the words of Text, with the atom `figures` for each stretch of figures.
text_shape(Text, Shape) :-
    split_string(Text, " \t\n", " \t\n", Parts),
    exclude(==(""), Parts, Words),
    phrase(shape(Shape), Words),
    !.

shape([figures|Shape]) --> figure, !, figures, shape(Shape).
shape([File|Shape]) --> library_line(File), !, shape(Shape).
shape([Word|Shape]) --> [Word], !, shape(Shape).
shape([]) --> [].

library_line(File) -->
    [Word],
    { split_string(Word, ":", "", [File, _]),
      file_name_extension(Name, pl, File),
      exists_source(library(Name))
    }.

figures --> figure, !, figures.
figures --> [].

%   A number with its punctuation, a unit of size, or a bar of a histogram.
figure -->
    [Word],
    { split_string(Word, "", "(),.:;%+-[]", [Core]),
      (   memberchk(Core, ["B", "kB", "MB"])
      ->  true
      ;   Core \== "",
          split_string(Core, "", "0123456789,.:-#", [""])
      )
    }.
