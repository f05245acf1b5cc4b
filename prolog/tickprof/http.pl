:- module(tickprof_http,
          [ prof_server/1,              % +Address
            prof_server_stop/1          % +Address
          ]).
:- set_module(base(system)).
:- use_module('../tickprof', []).       % first, for base/loading.pl
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(memfile),
              [free_memory_file/1, memory_file_to_string/3, new_memory_file/1, open_memory_file/4]).
:- use_module(library(socket), [tcp_host_to_address/2]).
:- use_module(library(http/thread_httpd),
              [http_current_server/2, http_current_worker/2, http_server/2, http_stop_server/2]).
:- use_module(export/export, [export_profile/4]).
:- use_module(base/isolation, [isolated/1]).
:- use_module(workflow/excerpt, [with_excerpt/3]).

/** <module> Serve profiles to collectors that scrape pprof

    ?- prof_server(6060).

    $ go tool pprof 'http://127.0.0.1:6060/debug/pprof/profile?seconds=10'

The server is one of its own, and has only that route. It asks for no
password. It serves the names of predicates and threads, the paths and lines of
sources, and the keys and values of labels; never source text.
*/

:- meta_predicate expect(0, +, +).

default_seconds(30).                    % as go tool pprof asks for
most_seconds(600).                      % record/guest.pl keeps the samples of this long
most_scrapes(4).                        % each holds a thread, and then replays a log

%!  prof_server(?Address:(integer|compound)) is det.
%
%   Start the server. Address is a port on 127.0.0.1, or Host:Port. An unbound
%   port is bound to a free one.

prof_server(Address) :-
    host_and_port(Address, Listen),
    most_scrapes(Scrapes),
    Workers is Scrapes + 2,             % the others answer what is refused
    Listen = Host:_,
    ( is_loopback(Host) -> Audience = local(Host) ; Audience = anyone ),
    http_server(serve(Audience), [port(Listen), workers(Workers), silent(true), timeout(10)]).

%!  prof_server_stop(+Address:(integer|compound)) is det.

prof_server_stop(Address) :-
    host_and_port(Address, Host:Port),
    must_be(integer, Port),
    http_stop_server(Host:Port, []).

host_and_port(Address, Host:Port) :-
    (   nonvar(Address), Address = Host:Port
    ->  must_be(atom, Host)
    ;   Host = '127.0.0.1', Port = Address
    ),
    (   var(Port)
    ->  true
    ;   must_be(between(1, 65535), Port)
    ).

is_loopback(Host) :-
    (   is_loopback_name(Host)
    ->  true
    ;   catch(tcp_host_to_address(Host, Address), error(_, _), fail),
        Address = ip(127, _, _, _)
    ).

% Nothing is looked up: whoever owns a name can make it lead to loopback.
is_loopback_name(Name) :-
    (   memberchk(Name, [localhost, 'localhost.', '::1', '[::1]'])
    ->  true
    ;   atomic_list_concat(Parts, '.', Name),
        maplist(whole_number, Parts, [127, _, _, _])
    ).

% A web page can reach loopback under its own site's name, and may then read the reply. The port
% does not count, since a tunnel changes it.
is_addressed(anyone, _).
is_addressed(local(Own), Request) :-
    forall(member(host(Host), Request),
           (   downcase_atom(Host, Name),
               ( is_loopback_name(Name) ; downcase_atom(Own, Name) )
           )).

serve(Audience, Request) :-
    catch(isolated(answer(Audience, Request)), Ball, true),
    (   var(Ball)
    ->  true
    ;   refusal(Ball, Status, Reason)
    ->  refuse(Status, Reason)
    ;   throw(Ball)
    ).

answer(Audience, Request) :-
    expect(is_addressed(Audience, Request), 403, "ask for the host localhost or 127.0.0.1"),
    expect(memberchk(path('/debug/pprof/profile'), Request), 404,
           "the only route is /debug/pprof/profile?seconds=N"),
    expect(memberchk(method(get), Request), 405, "use GET"),
    seconds(Request, Seconds),
    memberchk(input(Client), Request),
    setup_call_cleanup(
        expect(take_place(Place), 429, "too many profiles are being taken"),
        with_excerpt(await(Client, Seconds), Profile, reply(Profile)),
        mutex_unlock(Place)).

take_place(Mutex) :-
    most_scrapes(Most),
    between(1, Most, Number),
    atom_concat(tickprof_http_, Number, Mutex),
    mutex_trylock(Mutex).

expect(Condition, Status, Reason) :-
    (   call(Condition)
    ->  true
    ;   throw(refused(Status, Reason))
    ).

seconds(Request, Seconds) :-
    (   memberchk(search(Parameters), Request),
        memberchk(seconds=Text, Parameters)
    ->  most_seconds(Most),
        format(string(Reason), "seconds must be a whole number from 1 to ~d", [Most]),
        expect(( whole_number(Text, Seconds), between(1, Most, Seconds) ), 400, Reason)
    ;   default_seconds(Seconds)
    ).

whole_number(Text, Number) :-
    atom_codes(Text, Codes),
    forall(member(Code, Codes), between(0'0, 0'9, Code)),
    atom_number(Text, Number).

% A client that has gone makes its connection readable, at its end.
await(Client, Seconds) :-
    get_time(Start),
    (   wait_for_input([Client], [_], Seconds)
    ->  expect(\+ catch(at_end_of_stream(Client), error(_, _), true), 408, "the client has gone"),
        get_time(Now),
        Left is Seconds - (Now - Start),
        sleep(Left)
    ;   true
    ).

% The profile is made before the headers are, so that a failure can still be answered.
reply(Profile) :-
    findall(Thread, own_thread(Thread), Own),
    setup_call_cleanup(
        new_memory_file(Memory),
        ( setup_call_cleanup(open_memory_file(Memory, write, Out, [encoding(octet)]),
                             export_profile(Profile, pprof, stream(Out), [without_threads(Own)]),
                             close(Out)),
          memory_file_to_string(Memory, Bytes, octet)
        ),
        free_memory_file(Memory)),
    format("Content-Type: application/octet-stream~n\c
            Content-Disposition: attachment; filename=\"profile\"~n\c
            X-Content-Type-Options: nosniff~n~n"),
    format("~s", [Bytes]).

% library(http/thread_httpd) names the thread that accepts after its port.
own_thread(Thread) :-
    http_current_server(serve(_), Port),
    ( atom_concat('http@', Port, Thread) ; http_current_worker(Port, Thread) ).

refusal(refused(Status, Reason), Status, Reason).
refusal(error(tickprof_excerpt(paused), _), 409, "the open run is not sampling").
refusal(error(tickprof_excerpt(replaced), _), 409, "the program has started another run").
refusal(error(tickprof_excerpt(unwritten), _), 503,
        "the log lacks a part of this time; see the server's messages, and the option keep").
refusal(error(permission_error(handle, signal, prof), _), 409, "another profiler is running").
refusal(error(Formal, Context), 500, "the profile could not be made; see the server's messages") :-
    print_message(warning, error(Formal, Context)).

% With X-Go-Pprof, `go tool pprof` shows the reason.
refuse(Status, Reason) :-
    format("Status: ~d~n", [Status]),
    (   Status =:= 405
    ->  format("Allow: GET~n")
    ;   true
    ),
    format("Content-Type: text/plain; charset=utf-8~n\c
            Connection: close~n\c
            X-Content-Type-Options: nosniff~n\c
            X-Go-Pprof: 1~n~n~s~n", [Reason]).
