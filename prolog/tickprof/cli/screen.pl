:- module(tickprof_screen,
          [ has_screen/0,
            with_screen/1,              % :Goal
            screen_rows/1,              % -Rows
            show_screen/1,              % +Lines
            next_key/2                  % +Seconds, -Key
          ]).
:- use_module('../base/packages', [package_call/1]).
:- use_module('../report/text', [print_lines/1]).

/** <module> Take over the terminal, and give it back as it was
*/

:- meta_predicate with_screen(0).

%!  has_screen is semidet.

has_screen :-
    stream_property(user_input, tty(true)),
    stream_property(user_output, tty(true)),
    \+ getenv('TERM', dumb).

%!  with_screen(:Goal) is semidet.
%
%   Ctrl-Z unwinds Goal and gives the terminal back. After `fg`, Goal is called anew.

with_screen(Goal) :-
    set_prolog_flag(tty_control, true),
    set_stream(user_input, encoding(octet)),
    set_stream(user_output, buffer(full)),
    prompt(_, ''),
    flag(tickprof_suspending, _, 0),
    on_signal(tstp, _, note_suspension),
    catch(with_tty_raw(setup_call_cleanup(enter, once(Goal), leave)), suspended, Suspended = true),
    on_signal(tstp, _, default),
    (   Suspended == true
    ->  current_prolog_flag(pid, Self),
        package_call(process_kill(Self, tstp)),
        with_screen(Goal)
    ;   true
    ).

note_suspension(_Signal) :-
    flag(tickprof_suspending, _, 1).

% The alternate screen, with no cursor and no wrapping of long lines.
enter :-
    format("\e[?1049h\e[?25l\e[?7l"),
    flush_output.

% After a hangup there is no terminal to write to.
leave :-
    catch(( format("\e[?7h\e[?25h\e[?1049l"), flush_output ), error(io_error(_, _), _), true),
    set_stream(user_output, line_position(0)).

%!  screen_rows(-Rows:positive_integer) is det.

screen_rows(Rows) :-
    (   tty_size(Rows, _), Rows > 0
    ->  true
    ;   Rows = 24                       % a serial line has no size
    ).

%!  show_screen(+Lines:list(list)) is det.

show_screen(Lines) :-
    format("\e[H\e[J"),
    set_stream(user_output, line_position(0)),
    print_lines(Lines).

%!  next_key(+Seconds:number, -Key:atom) is semidet.
%
%   Key is a character or `end_of_file`. Fails if none comes in time.

next_key(Seconds, Key) :-
    wait_for_input([user_input], Ready, Seconds),
    (   flag(tickprof_suspending, 1, 1)
    ->  throw(suspended)
    ;   Ready \== [],
        get_char(user_input, Key)
    ).
