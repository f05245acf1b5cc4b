:- module(tickprof_html,
          [ write_html/3                % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2]).
:- use_module(library(option), [option/3]).
:- use_module('../analysis/views', [selected_tree/4, work_tree/3]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../profile/profile', [profile_logs/2, profile_of/3]).
:- use_module(page/document, [write_page/3]).
:- use_module(page/listings, [page_listings/5]).
:- use_module(page/prose, [finding_texts/3]).
:- use_module(page/timeline, [stack_sizes/3, timeline_slice/2]).
:- use_module(page/tree, [page_tree/4]).

/** <module> The page of a profile: its findings, timeline and listings, and a tree for each choice

The page's parts are in page/.
*/

%!  write_html(+Profile, +Options:list, +Out:stream) is det.

write_html(Profile, Options, Out) :-
    exclude(is_chosen_in_page, Options, Selection),
    ( memberchk(measure(Asked), Options), Asked == cpu -> Timed = Profile ; profile_of(Profile, [], Timed) ),
    measured_profiles(Profile, Timed, Selection, Profiles),
    hidings(Options, Hidings),
    once(( member(Least, [none, builtins, libraries]), memberchk(Least, Hidings) )),
    maplist(measured_tree(Least, Selection), Profiles, Selected),
    once(( member(Sampled, Selected), get_dict(profile, Sampled, Timed) )),
    profile_logs(Timed, Logs),
    (   timeline_slice(Sampled, Slice)
    ->  stack_sizes(Timed, Slice, Sizes),
        length(Logs, Runs),
        Timeline = _{slice:Slice, runs:Runs, stacks:Sizes}
    ;   Slice = 1, Timeline = null
    ),
    maplist(choice_trees(Hidings, Selection, Slice), Selected, Lists),
    append(Lists, Trees),
    finding_texts(Sampled, Selection, Findings),
    ( memberchk(measure(cpu), Options) -> Listed = [loading] ; Listed = [waits, loading] ),
    page_listings(Listed, Timed, Least, Selection, Listings),
    Logs = [Log|_],
    file_base_name(Log.script, Script),
    atom_string(Script, Title),
    write_page(Out, _{title:Title, findings:Findings, listings:Listings, timeline:Timeline}, Trees).

measured_tree(Hide, Selection, Profile, Tree) :-
    selected_tree(Profile, Hide, Selection, Selected),
    work_tree(Selected, Selection, Tree).

choice_trees(Hidings, Selection, Slice, Selected, Trees) :-
    maplist(choice_tree(Selection, Slice, Selected), Hidings, Trees).

choice_tree(Selection, Slice, Selected, Hide, Tree) :-
    page_tree(Selected, [hide(Hide)|Selection], Slice, Tree).

is_chosen_in_page(Option) :-
    functor(Option, Name, _),
    memberchk(Name, [view, by, hide, measure, sort, top]).

% The measure that was asked for comes first. Allocation is left out where it was not counted,
% or the selection needs samples.
measured_profiles(Asked, Timed, Selection, Profiles) :-
    (   profile_measure(Asked, Measure), Measure.name == allocation
    ->  Profiles = [Asked, Timed]
    ;   catch(profile_of(Timed, [measure(allocation)|Selection], Allocation),
              error(Formal, Context), lacks_allocation(error(Formal, Context)))
    ->  Profiles = [Timed, Allocation]
    ;   Profiles = [Timed]
    ).

lacks_allocation(error(tickprof_no_allocation(_, _), _)) => fail.
lacks_allocation(error(tickprof_needs_samples(_), _)) => fail.
lacks_allocation(Error) => throw(Error).

% The page's switch goes between the user's own code and all that the option hide/1 leaves.
hidings(Options, Hidings) :-
    option(hide(First), Options, libraries),
    option(hide(Most), Options, none),
    list_to_set([First, libraries, Most], Hidings).
