:- module(rotation_soak,
          [ rotation_soak/1             % +Minutes
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(filesex), [delete_directory_and_contents/1]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(http/thread_httpd), [http_server/2]).
:- use_module(library(lists), [last/2, member/2, nth1/3, numlist/3, sum_list/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(tickprof)).

/** <module> A server under load, profiled at 1,000 Hz into a log that rotates
*/

:- dynamic visit/1.

rotate_seconds(10).
kept_pieces(4).

%!  rotation_soak(+Minutes:positive_integer) is semidet.
%
%   Fails if memory grows by over 2 MB after the first third, if a descriptor leaks,
%   or if the pieces are too many, incomplete or have lost ticks.

rotation_soak(Minutes) :-
    tmp_file(soak, Directory),
    setup_call_cleanup(make_directory(Directory),
                       soak_in(Directory, Minutes),
                       delete_directory_and_contents(Directory)).

soak_in(Directory, Minutes) :-
    http_server(reply, [port('127.0.0.1':Port), workers(4), silent(true)]),
    rotate_seconds(Seconds),
    kept_pieces(Keep),
    profinit([dir(Directory), sample_rate(1000), rotate(Seconds), keep(Keep)]),
    profon,
    findall(Usage, ( between(1, Minutes, Minute), minute(Minute, Port, Usage) ), Usages),
    profend,
    Third is (Minutes + 2) // 3,
    nth1(Third, Usages, usage(EarlyMemory, EarlyDescriptors)),
    last(Usages, usage(Memory, Descriptors)),
    prof_summary(latest, Summary),
    entry_count(Directory, Pieces),
    Growth is Memory - EarlyMemory,
    format("Memory grew by ~D kB; descriptors: ~d, then ~d; ~d pieces with ~D ticks, ~D lost~n",
           [Growth, EarlyDescriptors, Descriptors, Pieces, Summary.ticks, Summary.lost]),
    Growth =< 2048,
    Descriptors =< EarlyDescriptors,
    Pieces =< Keep,
    _{complete:true, lost:0} :< Summary.

minute(Minute, Port, usage(Memory, Descriptors)) :-
    get_time(Start),
    once(( repeat, request(Port), get_time(Now), Now - Start >= 60 )),
    sleep(0.2),
    resident_kilobytes(Memory),
    entry_count('/proc/self/fd', Descriptors),
    format("Minute ~d: ~D kB resident, ~d descriptors~n", [Minute, Memory, Descriptors]),
    flush_output.

request(Port) :-
    setup_call_cleanup(http_open([host('127.0.0.1'), port(Port), path(/)], In, [timeout(30)]),
                       read_string(In, _, _),
                       close(In)),
    sleep(0.005).

% Clauses and threads come and go, as they do in a real server.
reply(_Request) :-
    forall(between(1, 200, N), assertz((visit(N) :- numlist(1, 20, List), sum_list(List, _)))),
    thread_create(forall(visit(_), true), Helper),
    thread_join(Helper),
    retractall(visit(_)),
    numlist(1, 2000, Numbers),
    maplist(integer, Numbers),
    format("Content-type: text/plain~n~nok~n").

resident_kilobytes(Kilobytes) :-
    read_file_to_string('/proc/self/status', Status, []),
    split_string(Status, "\n", "", Lines),
    member(Line, Lines),
    split_string(Line, ":", " \tkB", ["VmRSS", Number]),
    !,
    number_string(Kilobytes, Number).

entry_count(Directory, Count) :-
    directory_files(Directory, Entries),
    length(Entries, WithDots),
    Count is WithDots - 2.
