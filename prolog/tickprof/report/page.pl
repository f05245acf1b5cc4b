:- module(tickprof_page,
          [ page_width/1,               % -Columns
            is_narrow_page/0,
            prose_width/1               % -Columns
          ]).

/** <module> How wide the current output is
*/

%!  page_width(-Columns:positive_integer) is det.
%
%   The variable COLUMNS, or else the width of the terminal. A pipe or a file takes any line.

page_width(Columns) :-
    current_output(Out),
    (   getenv('COLUMNS', Text), atom_number(Text, Given), integer(Given), Given > 0
    ->  Columns = Given
    ;   \+ stream_property(Out, tty(true))
    ->  Columns = 1_000_000_000
    ;   terminal_width(Out, Own), Own > 0
    ->  Columns = Own
    ;   Columns = 80                    % a serial line has no size
    ).

% tty_size/2 measures user_input, which may be a file or another terminal. The alias is this thread's.
terminal_width(Out, Columns) :-
    stream_property(In, alias(user_input)),
    setup_call_cleanup(set_stream(Out, alias(user_input)),
                       catch(tty_size(_, Columns), error(_, _), fail),
                       set_stream(In, alias(user_input))).

%!  is_narrow_page is semidet.

is_narrow_page :-
    page_width(Columns),
    Columns < 100.

%!  prose_width(-Columns:positive_integer) is det.
%
%   The width to which sentences are filled, since longer lines are hard to read.

prose_width(Columns) :-
    page_width(Page),
    Columns is min(Page, 100).
