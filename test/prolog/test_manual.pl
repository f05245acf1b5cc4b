:- module(test_manual, []).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(thread), [concurrent_forall/3]).
:- use_module(support/child).
:- use_module(support/markdown).
:- use_module(support/transcripts).

%   Page is a path from the root of the checkout.
page('README.md').
page('c/schedule/README.md').
page(Page) :-
    checkout_path(docs, Directory),
    directory_names(Directory, Names),
    member(Name, Names),
    file_name_extension(_, md, Name),
    directory_file_path(docs, Name, Page).

:- begin_tests(manual_commands).

%   The pages that a newcomer follows. The slowest come first, to keep both threads busy.
task_page('docs/server.md').
task_page('docs/slow.md').
task_page('docs/out-of-stack.md').
task_page('docs/ci.md').
task_page('docs/stuck.md').
task_page('docs/saved-state.md').
task_page('docs/causes.md').
task_page('README.md').

test(each_command_prints_what_its_page_shows) :-
    concurrent_forall(task_page(Page), follow_page(Page), [threads(2)]).

report("  1  47.6  365  lists:append/3  lists.pl:131\n\c
        2  9.1  70  main/0  words.pl:2\nIt holds 2.5 kB, or\n3% of all.").

test(figures_order_and_line_breaks_may_vary, Missing == []) :-
    report(Report),
    missing_lines([ "1 60.0 1,200 main/0 ...", "...", "2 5.0 100 lists:append/3 lists.pl:140",
                    "It holds 14 MB, or 80% of all."
                  ],
                  Report, Missing).

test(names_lines_and_words_may_not,
     [ forall(member(Line, [ "1 47.6 365 lists:append/2", "main/0 words.pl:3",
                             "lists:append/3 47.6", "It keeps 2.5 kB", "main/0 ... lists:append/3"
                           ])),
       true(Missing == [Line])
     ]) :-
    report(Report),
    missing_lines([Line], Report, Missing).

:- end_tests(manual_commands).

:- begin_tests(manual_links).

resolves(_, Target) :-
    contains(Target, "://"),
    !.
resolves(From, Target) :-
    split_string(Target, "#", "", [Relative|Anchors]),
    (   Relative == ""
    ->  File = From
    ;   absolute_file_name(Relative, File, [relative_to(From)])
    ),
    access_file(File, exist),
    forall(member(Anchor, Anchors), ( page_anchors(File, Known), memberchk(Anchor, Known) )).

test(every_link_leads_somewhere, [forall(page(Page)), true(Broken == [])]) :-
    checkout_path(Page, File),
    page_links(File, Targets),
    exclude(resolves(File), Targets, Broken).

test(a_wrong_file_or_anchor_is_noticed,
     Broken == ["docs/fast.md", "#setup", "docs/ci.md#install"]) :-
    checkout_path('README.md', File),
    exclude(resolves(File), ["docs/fast.md", "#install", "#setup", "docs/ci.md#install"], Broken).

test(the_readme_leads_to_every_page, Unlinked == []) :-
    checkout_path('README.md', File),
    page_links(File, Targets),
    maplist(atom_string, Linked, Targets),
    findall(Page,
            ( page(Page), atom_concat('docs/', _, Page), \+ memberchk(Page, Linked) ),
            Unlinked).

:- end_tests(manual_links).
