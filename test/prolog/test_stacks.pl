:- module(test_stacks, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/record/recording', [close_run/0]).
:- use_module(programs/callers, []).
:- use_module(support/child).
:- use_module(support/known_logs).
:- use_module(support/sampling).
:- use_module(support/terminal).

:- load_workload(deep_rec).

repeated(Goal) :-
    forall(between(1, 25, _), callers:Goal).

scenario(Goal, Options, Profile) :-
    sampled(repeated(Goal), 40, Options, Profile).

% Names are those of all that called the row Name.
parents(Profile, Options, Name, Names) :-
    prof_rows(Profile, [view(graph)|Options], Rows),
    findall(Parent,
            ( member(Row, Rows), _{name:Name, parents:Arcs} :< Row,
              member(Arc, Arcs), get_dict(name, Arc, Parent)
            ),
            Unsorted),
    sort(Unsorted, Names).

must_have_parents(Profile, Name, Expected) :-
    parents(Profile, [hide(libraries)], Name, Found),
    assertion(Name-Found == Name-Expected).

total(Profile, Options, Predicate, Total) :-
    share(Profile, Options, _{predicate:Predicate}, total, Total).

% Outer is on the stack in 95% of the time in which Inner is.
must_keep_caller(Profile, Outer, Inner) :-
    total(Profile, [], Inner, All),
    total(Profile, [focus(Outer)], Inner, Kept),
    between_bounds(0.95, 1.001, Kept / All).

launched_program(File) :-
    module_property(test_stacks, file(Here)),
    absolute_file_name('programs/launched.pl', File, [relative_to(Here)]).

launch(goal, File, switched, [load([File])]).
launch(tickprof, File, wrapped, [load([File])]).
launch(directive, File, true, [load([File])]).
launch(main, File, toplevel, [flags(['-s', File])]).

is_scaffolding(Name) :-
    member(Start, ["tickprof", "'$toplevel'", "system:'$", "system:catch", "<loading code>"]),
    string_concat(Start, _, Name).

last_call(Value) :-
    current_prolog_flag(last_call_optimisation, Value).

:- meta_predicate without_last_call(0).

without_last_call(Goal) :-
    with_directory(Directory,
                   setup_call_cleanup(profinit([dir(Directory), last_call(false)]),
                                      ( assertion(last_call(false)), Goal ),
                                      ignore(close_run))).

:- begin_tests(stacks).

test(through, forall(member(Way-Caller,
                            [ call-"callers:spin_on/1", library-"callers:spin_on/1",
                              table-"callers:tabled/1", control-Through, findall-Through,
                              catch-Through, forall-Through, mutex-Through, output-Through,
                              format-Through
                            ]))) :-
    Through = "callers:through/1",
    scenario(through(Way), [], Profile),
    must_have_parents(Profile, "callers:spin/0", [Caller]),
    must_keep_caller(Profile, callers:through/1, callers:spin/0).

test(resumed_work_is_marked) :-
    scenario(resumes, [], Profile),
    must_have_parents(Profile, "callers:spin/0", ["callers:reach/1"]),
    parents(Profile, [focus(spin/0)], "callers:reach/1", Parents),
    assertion(memberchk("<resumed>", Parents)),
    assertion(\+ memberchk("callers:reach/1", Parents)).

test(return_address_names_the_replaced_caller) :-
    scenario(outer, [], Profile),
    must_have_parents(Profile, "callers:first/0", ["callers:outer/0"]),
    must_keep_caller(Profile, callers:first/0, callers:spin/0).

test(stacks_are_complete_without_last_calls) :-
    scenario(outer, [last_call(false)], Profile),
    must_have_parents(Profile, "callers:third/0", ["callers:second/0"]),
    must_have_parents(Profile, "callers:second/0", ["callers:first/0"]),
    assertion(last_call(true)).

% Each depth ends a sample's own 256 frames at another of the callers.
test(no_gap_where_no_frame_is_left_out, forall(between(251, 255, Depth))) :-
    scenario(top_of(Depth), [], Profile),
    must_have_parents(Profile, "callers:middle_of/1", ["callers:top_of/1"]),
    must_have_parents(Profile, "callers:descend/1", ["callers:descend/1", "callers:middle_of/1"]).

test(another_thread_restores_last_calls) :-
    without_last_call(( thread_create(profend, Thread),
                        thread_join(Thread),
                        assertion(last_call(true))
                      )).

test(last_calls_that_were_off_stay_off,
     [ setup(set_prolog_flag(last_call_optimisation, false)),
       cleanup(set_prolog_flag(last_call_optimisation, true))
     ]) :-
    without_last_call(true),
    last_call(false).

test(last_calls_at_the_toplevel) :-
    Ask = "current_prolog_flag(last_call_optimisation, Flag).",
    with_toplevel([], Terminal,
                  forall(member(Query-Value,
                                [ "profinit([last_call(false)])."-"false", "profend."-"true",
                                  "profinit([last_call(false)])."-"false", "profend."-"true",
                                  "tickprof(fail, [last_call(false)])."-"true"
                                ]),
                         ( query(Terminal, Query, _),
                           query(Terminal, Ask, Reply),
                           assertion(contains(Reply, Value))
                         ))).

test(only_the_programs_frames, forall(launch(Launcher, _, _, _))) :-
    launched_program(File),
    launch(Launcher, File, Goal, Options),
    run_child(Goal, [env(['LAUNCHER'=Launcher])|Options], Result),
    split_string(Result.out, "\n", "\n", Names),
    assertion(memberchk("work/0", Names)),
    forall(member(Name, Names), assertion(\+ is_scaffolding(Name))).

test(woken_goals, forall(member(Goal, [wakes, wakes_in_builtin]))) :-
    scenario(Goal, [], Profile),
    forall(member(Hide, [none, builtins, libraries]),
           assertion(parents(Profile, [hide(Hide)], "callers:spin/0", ["<woken goals>"]))).

test(loading_code) :-
    scenario(loads, [], Profile),
    assertion(parents(Profile, [hide(builtins)], "<loading code>", ["callers:loads/0"])),
    report_lines(Profile, [], Lines),
    has_line(Lines, "a second run will differ").

test(autoloader_is_loading_code) :-
    sampled(repeated(autoloads), 40, [], Profile),
    parents(Profile, [hide(builtins)], "<loading code>", [_|_]),
    share(Profile, [hide(builtins), focus(autoloads/0)], _{name:"<loading code>"}, self, Loading),
    share(Profile, [hide(builtins)], _{predicate:(callers:autoloads/0)}, self, Own),
    assertion(Loading > Own).

test(deep_recursion_keeps_its_callers) :-
    sampled(deep_rec:main, 250, [], Profile),
    must_keep_caller(Profile, deep_rec:main/0, deep_rec:total/2),
    report_lines(Profile, [view(tree)], Lines),
    assertion(has_line(Lines, "has frames left out")),
    prof_rows(Profile, [], Rows),
    aggregate_all(count, ( member(Row, Rows), get_dict(predicate, Row, '$toplevel':_) ), 0).

test(deep_recursions_in_turn) :-
    sampled(callers:in_turn, 250, [], Profile),
    must_keep_caller(Profile, callers:in_turn/0, callers:down_left/1),
    must_keep_caller(Profile, callers:in_turn/0, callers:down_right/1),
    assertion(total(Profile, [focus(left/0)], callers:down_right/1, 0.0)),
    assertion(total(Profile, [focus(right/0)], callers:down_left/1, 0.0)).

test(deep_recursion_inside_another) :-
    sampled(callers:nested, 250, [], Profile),
    must_keep_caller(Profile, callers:nested/0, callers:down_left/1),
    must_keep_caller(Profile, callers:around/1, callers:down_left/1).

:- end_tests(stacks).
