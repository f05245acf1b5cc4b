:- module(commands,
          [ command_line/2,             % +Arguments, -Command
            run_tickprof/3,             % +Arguments, +Directory, -Result
            tool_lines/3,               % +Words, +Directory, -Lines
            node_lines/3,               % +Arguments, +Directory, -Lines
            text_lines/2,               % +Text, -Lines
            json_text_dicts/2           % +Text, -Value
          ]).
:- use_module(library(lists), [append/3]).
:- if(exists_source(library(json))).
:- use_module(library(json), [atom_json_dict/3]).
:- else.
:- use_module(library(http/json), [atom_json_dict/3]).
:- endif.
:- use_module(child).

/** <module> Run the command line, and the tools that read its exports
*/

command_line(Arguments, command([Script|Arguments])) :-
    checkout_path('scripts/tickprof', Script).

run_tickprof(Arguments, Directory, Result) :-
    command_line(Arguments, Command),
    run_child(Command, [cwd(Directory)], Result).

%   Throws unless the tool succeeds. Lines are those of its output, then of its errors.
tool_lines(Words, Directory, Lines) :-
    run_child(command(Words), [cwd(Directory), env(['HOME'=Directory]), timeout(120)], Result),
    string_concat(Result.out, Result.err, Text),
    (   Result.status == exit(0)
    ->  text_lines(Text, Lines)
    ;   throw(error(format("~q: ~q~n~s", [Words, Result.status, Text]), _))
    ).

node_lines([Script|Arguments], Directory, Lines) :-
    atom_concat('test/node/', Script, Relative),
    checkout_path(Relative, Path),
    tool_lines([node, Path|Arguments], Directory, Lines).

text_lines(Text, Lines) :-
    split_string(Text, "\n", "", All),
    (   append(Whole, [""], All)
    ->  Lines = Whole
    ;   Lines = All
    ).

json_text_dicts(Text, Value) :-
    atom_json_dict(Text, Value, [default_tag(row)]).
