:- module(test_dump_top, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_kill/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(http/json), [atom_json_dict/3]).
:- use_module(support/attaching).
:- use_module(support/child).
:- use_module(support/terminal).

/** <module> tickprof dump and tickprof top
*/

:- meta_predicate with_stuck(-, 0), with_top(+, -, 0).

% The command's temporary directory is its working directory, so the result lists what it leaves.
command(Words, Result) :-
    checkout_path('scripts/tickprof', Script),
    run_child(command([Script|Words]), [env(['TMP'='.'])], Result),
    assertion(Result.status-Result.files == exit(0)-[]).

with_stuck(Target, Goal) :-
    with_target(stuck, Target, ( await(Target, process_state(Target.pid, "S")), Goal )).

frame_text(Frame, Name-Kind) :-
    _{name:Name, frame:Kind} :< Frame.

thread_named(Threads, Name, Thread) :-
    findall(Found, ( member(Found, Threads), get_dict(name, Found, Name) ), [Thread]).

% A shell with job control runs top. Whenever it gets the terminal back, it compares its modes.
with_top(Target, Terminal, Goal) :-
    checkout_path('scripts/tickprof', Script),
    Lines = 'set -m; modes=$(stty -g); \c
             check() { echo "status $1"; [ "$modes" = "$(stty -g)" ] && echo same modes; }; \c
             sh -c \'echo $$ > ../top; exec "$@"\' sh "$0" top "$1" --window=1; s=$?; check $s; \c
             if [ $s = 148 ]; then read line; fg; check $?; fi; echo finished',
    with_child(command([sh, '-c', Lines, Script, Target.pid]),
               [terminal(true), env(['TERM'=xterm, 'TMP'='.'])], Terminal,
               ( await_output(Terminal, "heavy/0"), Goal )).

must_be_restored(Terminal, Status) :-
    finish_child(Terminal, Result),
    atomic_list_concat(Parts, '\e[?1049h', Result.out),
    once(append(_, [Last], Parts)),
    assertion(contains(Last, "\e[?7h\e[?25h\e[?1049l")),
    format(string(Ending), "status ~d\r\nsame modes\r\nfinished", [Status]),
    assertion(contains(Last, Ending)),
    assertion(Result.files == []).

end_top(keys(Keys), _, Terminal) :-
    send_to_child(Terminal, Keys).
end_top(target, Target, _) :-
    signal_child(Target, kill).
end_top(term, _, Terminal) :-
    atom_concat(Terminal.directory, '/../top', File),
    read_file_to_string(File, Text, []),
    term_string(Process, Text),
    process_kill(Process, term).

:- begin_tests(dump_top).

test(a_dump_has_each_thread_once_with_lines_and_last_calls) :-
    with_stuck(Target, command([dump, Target.pid, '--format=json'], Result)),
    atom_json_dict(Result.out, Threads, []),
    maplist(thread_named(Threads), ["main", "busy"], [Main, Busy]),
    assertion(Main.state-Busy.state == "waiting"-"running"),
    maplist(frame_text, Main.frames, Frames),
    assertion(Frames = ["system:read/1"-"live", "listen/0"-"live", "hand_over/0"-"replaced"|_]),
    assertion(append(_, ["<frames left out>"-"marker", "descend/1"-"live"|_], Frames)),
    _{local:Local, global:Global, limit:Limit} :< Main,
    assertion(between(4 000 000, 20 000 000, Local)),       % 100,000 frames
    assertion(between(2 400 000, 10 000 000, Global)),      % and as many list cells
    assertion(Limit =:= 1 << 30),
    assertion(( get_dict(local, Busy, Small), Small < 100 000 )),
    Main.frames = [_, Listen|_],
    read_file_to_string(Listen.file, Source, []),
    split_string(Source, "\n", " ", Lines),
    assertion(nth1(Listen.line, Lines, "read(_),")).

test(a_dump_is_short_and_its_names_stay_text) :-
    with_stuck(Target, command([dump, Target.pid], Result)),
    split_string(Result.out, "\n", "", Lines),
    length(Lines, Count),
    assertion(Count < 60),
    assertion(contains(Result.out, "Thread ?]0;title?: waiting")),
    assertion(contains(Result.out, "descend/1 (repeated)")),
    assertion(\+ contains(Result.out, "\e")).

test(a_closed_pipe_ends_a_dump_quietly, Left == "141\n"-[]) :-
    checkout_path('scripts/tickprof', Script),
    with_stuck(Target,
               run_child(command([sh, '-c', '("$0" dump "$1"; echo $? >&2) | true', Script, Target.pid]),
                         [env(['TMP'='.'])], Result)),
    Left = Result.err-Result.files.

test(without_a_terminal_top_prints_tables_of_the_window_only) :-
    Goal = "ready, once((repeat, light, exists_file(switch))), repeat, heavy, fail",
    checkout_path('scripts/tickprof', Script),
    with_target(Goal, Target,
                with_child(command([Script, top, Target.pid, '--window=1']), [env(['TMP'='.'])], Top,
                           ( await_output(Top, "light/0"),
                             atom_concat(Target.directory, '/switch', Switch),
                             open(Switch, write, Out), close(Out),
                             await(Top, ( child_output(Top, Text),
                                          atomic_list_concat(Tables, 'Process', Text),
                                          append(_, [Table, _], Tables),
                                          contains(Table, "heavy/0"),
                                          \+ contains(Table, "light/0")
                                        )),
                             signal_child(Top, int),
                             finish_child(Top, Result)
                           ))),
    assertion(Result.status-Result.files == exit(0)-[]),
    assertion(\+ contains(Result.out, "\e")).

test(top_restores_the_terminal,
     forall(member(End-Status, [keys("\x3\")-0, term-143, target-0]))) :-
    with_target(quarters, Target,
                with_top(Target, Terminal,
                         ( end_top(End, Target, Terminal), must_be_restored(Terminal, Status) ))).

test(top_obeys_its_keys_also_after_ctrl_z) :-
    with_target(quarters, Target,
                with_top(Target, Terminal,
                         ( press(Terminal, "l", "ticks  line", _),
                           press(Terminal, "s", "sorted by total", _),
                           press(Terminal, "\x1a\", "status 148\r\nsame modes", Suspended),
                           assertion(contains(Suspended, "\e[?1049l")),
                           press(Terminal, "\n", "ticks  line", _),
                           press(Terminal, "h", "ticks  thread", _),
                           press(Terminal, "t", "s, thread ", _),
                           press(Terminal, "a", "s, all threads", _),
                           send_to_child(Terminal, "q"),
                           must_be_restored(Terminal, 0)
                         ))).

:- end_tests(dump_top).
