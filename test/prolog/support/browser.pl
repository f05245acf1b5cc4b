:- module(browser,
          [ drive/2,                    % +Scenario, +Profile
            drive/4,                    % +Scenario, +Profile, +Options, +Arguments
            drive_page/3                % +Scenario, +Page, +Arguments
          ]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module('../../../prolog/tickprof').
:- use_module(child, [with_directory/2]).
:- use_module(commands, [node_lines/3]).
:- use_module(programs, [must_equal/2]).

/** <module> Use a profile's page in Chromium, as a scenario of test/node/page/ says
*/

drive(Scenario, Profile) :-
    drive(Scenario, Profile, [], []).

drive(Scenario, Profile, Options, Arguments) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'the page.html', Page),
                     prof_export(Profile, html, Page, Options),
                     drive_page(Scenario, Page, Arguments)
                   )).

drive_page(Scenario, Page, Arguments) :-
    with_directory(Home, node_lines(['drive_page.js', Scenario, Page|Arguments], Home, Lines)),
    must_equal(Lines, []).
