:- module(test_html, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/awkward_log).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/known_stacks).

/** <module> The HTML page, used in Chromium by test/node/drive_page.js
*/

drive(Scenario, Profile, Directory, Lines) :-
    directory_file_path(Directory, 'the page.html', Page),
    prof_export(Profile, html, Page),
    node_lines(['drive_page.js', Scenario, Page], Directory, Lines).

:- begin_tests(html).

test(click_search_and_keys, Lines == []) :-
    with_awkward_log(Directory, Log, drive(awkward, Log, Directory, Lines)).

test(no_samples, Lines == []) :-
    events_profile([end(0)], Profile),
    with_directory(Directory, drive(empty, Profile, Directory, Lines)).

test(many_stacks, true(Lines = [_])) :-
    Names = [a, b, c, d, e, f, g, h, i, j],
    findall(1-Stack, ( length(Stack, 4), maplist([Name]>>member(Name, Names), Stack) ), Stacks),
    stacks_profile(Stacks, Profile),
    with_directory(Directory, drive(large, Profile, Directory, Lines)).

:- end_tests(html).
