:- module(uptime, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module(library(tickprof)).
:- use_module(library(tickprof/http), [prof_server/1]).
:- use_module(catalogue, [program_file/2]).

/** <module> What a long run costs its readers: scrapes of a large log, and a log in many pieces
*/

:- public scrapes/0, pieces/0.

:- meta_predicate seconds(0, -).

seconds(Goal, Seconds) :-
    get_time(Start),
    once(Goal),
    get_time(End),
    Seconds is End - Start.

% The program runs in a thread of its own until the process ends.
start_program(Name) :-
    once(program_file(Name, File)),
    load_files(user:File, []),
    Main = user:main,
    thread_create(forall(repeat, Main), _, [alias(program), detached(true)]).

% Sleeping threads at a high rate fill the log in seconds. The scrapes are at the default rate.
scrapes :-
    start_program(parsing),
    prof_server(Port),
    forall(between(1, 200, _), thread_create(thread_get_message(_), _, [detached(true)])),
    profinit([time(wall)]),
    profon,
    scrape(Port),                       % loads the code of the export
    forall(member(Megabytes, [0, 5, 25]), print_scrape(Port, Megabytes)).

print_scrape(Port, Megabytes) :-
    prof_log(Log),
    profon(100),
    once(( repeat, size_file(Log, Size), ( Size >= Megabytes * 1000000 -> true ; sleep(0.05), fail ) )),
    profon(4000),
    seconds(scrape(Port), Seconds),
    peak_megabytes(Peak),
    format("A scrape of 1 s, with ~1f MB of log: ~2f s late, peak ~D MB~n",
           [Size / 1.0e6, Seconds - 1, Peak]),
    flush_output.

scrape(Port) :-
    format(atom(Address), "http://127.0.0.1:~d/debug/pprof/profile?seconds=1", [Port]),
    setup_call_cleanup(http_open(Address, In, []), read_string(In, _, _), close(In)).

peak_megabytes(Megabytes) :-
    read_file_to_string('/proc/self/status', Status, []),
    split_string(Status, "\n\t ", "", Fields),
    once(( append(_, ["VmHWM:"|After], Fields), member(Field, After), number_string(Size, Field) )),
    Megabytes is Size // 1024.

task(flat, prof_report, []).
task(line, prof_report, [by(line)]).
task(View, prof_report, [view(View)]) :- member(View, [tree, graph, source]).
task(Format, export(Format), []) :- member(Format, [pprof, html]).

% Two runs of one program for the same time. Short pieces are the worst case, being mostly names.
pieces :-
    once(program_file(parsing, File)),
    load_files(user:File, []),
    maplist(record, [[file(whole)], [file(piece), rotate(0.1)]]),
    prof_log(Newest),
    file_directory_name(Newest, Directory),
    working_directory(_, Directory),
    expand_file_name('piece*', Pieces),
    length(Pieces, Count),
    maplist(prof_summary, [whole, Pieces], [One, Many]),
    format("Seconds for one log of ~D ticks, and for ~D pieces of ~D:~n", [One.ticks, Count, Many.ticks]),
    forall(task(Name, Task, Options), print_times(Name, Task, Options, Pieces)).

record(Options) :-
    profinit([time(wall), threads([main]), sample_rate(2000)|Options]),
    profon,
    Main = user:main,
    catch(call_with_time_limit(12, forall(repeat, Main)), time_limit_exceeded, true),
    profend.

% The first reading loads the code.
print_times(Name, Task, Options, Pieces) :-
    maplist(task_seconds(Task, Options), [whole, whole, Pieces], [_, One, Many]),
    format("  ~w~t~10|~t~2f~7+~t~2f~7+~t~1f times~12+~n", [Name, One, Many, Many / One]),
    flush_output.

task_seconds(prof_report, Options, Logs, Seconds) =>
    seconds(with_output_to(string(_), prof_report(Logs, Options)), Seconds).
task_seconds(export(Format), Options, Logs, Seconds) =>
    seconds(prof_export(Logs, Format, '/dev/null', Options), Seconds).
