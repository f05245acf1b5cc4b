:- module(terminal,
          [ with_toplevel/3,            % +Options, -Terminal, :Body
            query/3,                    % +Terminal, +Query, -Reply
            query/4,                    % +Terminal, +Query, +Awaited, -Reply
            press/4                     % +Terminal, +Keys, +Awaited, -Reply
          ]).
:- use_module(library(lists), [append/3]).
:- use_module(child).

/** <module> Type at the toplevel of a child Prolog on a pseudo-terminal
*/

:- meta_predicate with_toplevel(+, -, 0).

%!  with_toplevel(+Options:list, -Terminal:dict, :Body) is semidet.
%
%   Run Body once the first prompt shows. Options are those of run_child/3.

with_toplevel(Options, Terminal, Body) :-
    end_of_echo(Mark),
    format(string(Hook), "assertz((user:expand_query(_, _, _, _) :- writeln(~q), fail))", [Mark]),
    append(Options, [terminal(true), env(['TERM'=xterm]), flags(['-g', Hook])], All),
    with_child(toplevel, All, Terminal, ( await_output(Terminal, "?- "), Body )).

% A line that is typed before the line editor is ready is echoed twice, the second time behind a
% prompt. So the child marks the moment at which it has read a query.
end_of_echo("<query read>").

%!  query(+Terminal:dict, +Query:string, -Reply:string) is det.
%!  query(+Terminal:dict, +Query:string, +Awaited:string, -Reply:string) is det.
%
%   Type a line. Reply is what follows its echo, once that holds Awaited, which
%   by default is the next prompt.

query(Terminal, Query, Reply) :-
    query(Terminal, Query, "?- ", Reply).

query(Terminal, Query, Awaited, Reply) :-
    string_concat(Query, "\n", Line),
    end_of_echo(Mark),
    exchange(Terminal, Line, Mark, Awaited, Reply).

%!  press(+Terminal:dict, +Keys:string, +Awaited:string, -Reply:string) is det.

press(Terminal, Keys, Awaited, Reply) :-
    exchange(Terminal, Keys, "", Awaited, Reply).

exchange(Terminal, Keys, EndOfEcho, Awaited, Reply) :-
    child_output(Terminal, Before),
    send_to_child(Terminal, Keys),
    await(Terminal, ( reply(Terminal, Before, EndOfEcho, Reply), contains(Reply, Awaited) )).

reply(Terminal, Before, EndOfEcho, Reply) :-
    child_output(Terminal, Output),
    string_concat(Before, New, Output),
    once(sub_string(New, _, _, Length, EndOfEcho)),
    sub_string(New, _, Length, 0, Reply).
