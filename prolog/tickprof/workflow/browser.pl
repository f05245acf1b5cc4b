:- module(tickprof_browser,
          [ open_page/3                 % +Given, +Options, -Outcome
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/export_table', [export_options/3]).
:- use_module('../base/output_file', [with_output_file/3]).
:- use_module('../base/packages', [package_call/1]).
:- use_module('../base/wording', [shell_word/2]).
:- use_module('../export/export', [export_profile/4]).
:- use_module('../profile/profile', [profile_logs/2, profile_of/3]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module(latest, [resolved_source/2]).

/** <module> Write a profile's page beside its log, and show it in the browser
*/

%!  open_page(+Given, +Options:list, -Outcome:compound) is det.
%
%   Given is as the user names a profile. Outcome is opened(Page), or no_browser(Page).

open_page(Given, Options, Outcome) :-
    resolved_source(Given, Source),
    freeing_replays(write_page(Source, Options, Page)),
    page_url(Page, URL),
    ( show_url(URL) -> Outcome = opened(Page) ; Outcome = no_browser(Page) ).

% On a desktop, xdg-open may last as long as the browser, and www_open_url/1 would wait for it.
% Without one, the browser may need the terminal.
show_url(URL) :-
    (   \+ ( current_prolog_flag(browser, Browser), Browser \== default ),
        once(( member(Name, ['DISPLAY', 'WAYLAND_DISPLAY']), getenv(Name, Display), Display \== '' )),
        start_opener(URL, Status),
        Status \== 127                  % the shell's "not found"
    ->  Status == 0
    ;   catch(package_call(www_open_url(URL)), error(process_error(_, _), _), fail)
    ).

% An opener that has not failed within two seconds is taken to have a browser running.
start_opener(URL, Status) :-
    shell_word(URL, Word),
    format(atom(Command),
           "xdg-open ~w </dev/null >/dev/null 2>&1 & \c
            for fifth in 1 2 3 4 5 6 7 8 9 10; do \c
              kill -0 $! 2>/dev/null || { wait $!; exit; }; sleep 0.2; \c
            done",
           [Word]),
    shell(Command, Status).

% The name does not start as the log's does, so that a wildcard for logs does not match it.
% Only its owner can read the page: it holds source text, and may be in a shared directory.
write_page(Source, Options, Page) :-
    ( Source = profile(_) -> Wanted = Options ; export_options(html, Options, Wanted) ),
    profile_of(Source, Wanted, Profile),
    profile_logs(Profile, [Log|_]),
    file_directory_name(Log.file, Directory),
    file_base_name(Log.file, Name),
    atomic_list_concat([Directory, '/tickprof-', Name, '.html'], Page),
    with_output_file(Page, [private(true)], write_html(Profile, Options)).

write_html(Profile, Options, Out) :-
    export_profile(Profile, html, stream(Out), Options).

% www_open_url/1 may hand the address to a shell between double quotes, where `$` is the one
% special character that an address can have.
page_url(Page, URL) :-
    package_call(uri_file_name(Plain, Page)),
    atomic_list_concat(Parts, '$', Plain),
    atomic_list_concat(Parts, '%24', URL).
