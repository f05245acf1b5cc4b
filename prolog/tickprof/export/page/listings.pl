:- module(tickprof_page_listings,
          [ page_listings/5             % +Names, +Profile, +Hide, +Options, -Listings
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../analysis/views',
              [profile_view/3, selected_tree/4, tree_view/3, viewed_profile/3, with_rows/2]).
:- use_module('../../report/columns', [amount_text/3]).
:- use_module('../../report/files', [row_file/2, row_location/2, with_file_names/3]).
:- use_module('../../report/report', [view_scale/2]).
:- use_module('../../report/text', [percent/3]).
:- use_module('../../rows/loading', [loading_phase/1]).
:- use_module('../../rows/order', [first_rows/3]).
:- use_module(prose, [link_place/3]).

/** <module> The views that the page lists beside its predicates, in the form that listings.js describes

Their samples are not those of the graph, so they are summed here, for the whole run.
*/

% The pane scrolls, but what comes after so many is never the place to start.
most_rows(40).
most_parts(3).

%!  page_listings(+Names:list(atom), +Profile, +Hide:atom, +Options:list, -Listings:list(dict)) is det.
%
%   A view with no rows is left out. So is one that needs a log that is gone. Hide is that
%   of a tree which has been made already, so that its frames serve again.

page_listings(Names, Profile, Hide, Options, Listings) :-
    convlist(listing(Profile, Hide, Options), Names, Listings).

listing(Profile, Hide, Options, Name,
        _{name:Title, titles:Titles, subject:Subject, rows:Entries, remark:Remark}) :-
    listed_view(Name, Profile, Hide, [view(Name)|Options], View),
    most_rows(Most),
    first_rows([top(Most)], View.rows, Unnamed),
    Unnamed \== [],
    convlist(get_dict(file), View.rows, Paths),
    with_file_names(Paths, Unnamed, Rows),
    view_scale(View, Scale),
    layout(Name, Title, Columns, Subject, Remark),
    maplist(column_title, Columns, Titles),
    phrase(foldl(entries(Name, table(Profile, Scale, Columns), Rows), Rows), Entries).

listed_view(waits, Profile, Hide, Options, View) =>
    selected_tree(Profile, Hide, [samples(waits)|Options], Waits),
    tree_view(Waits, Options, Rowless),
    with_rows(Rowless, View).
listed_view(loading, Source, _, Options, View) =>
    catch(viewed_profile(Source, [timeline(false)|Options], Profile), error(existence_error(_, _), _), fail),
    profile_view(Profile, Options, View).

layout(waits, "Waits", [share(self, wait), amount(self, waited)], "call",
       "Times are by the clock, and add up over threads. A wait for a mutex is behind its holder.").
layout(loading, "Loading", [amount(total, total), share(self, self)|Phases], "file",
       "Shares are of the run with its loading. The phases divide self. \c
        A total includes the files that are loaded from there.") :-
    findall(share(Phase, Phase), loading_phase(Phase), Phases).

column_title(share(_, Word), Title) => format(string(Title), "~w %", [Word]).
column_title(amount(_, Word), Title) => format(string(Title), "~w s", [Word]).

entries(Name, Table, Rows, Row) -->
    { row_text(Name, Row, Text),
      most_parts(Most),
      findall(Part, row_part(Name, Rows, Row, Part), All),
      first_rows([top(Most)], All, Parts)
    },
    entry(Table, false, Row.put(name, Text)),
    foldl(entry(Table, true), Parts).

row_text(waits, Row, Text) =>
    call_text(Row, Call),
    findall(Note, wait_note(Row, Note), Notes),
    atomic_list_concat(Notes, ', ', List),
    ( Notes == [] -> Text = Call ; format(string(Text), "~s (~w)", [Call, List]) ).
row_text(loading, Row, Text) =>
    ( row_file(Row, link(_, _, File)) -> Text = File ; Text = Row.name ).

call_text(Row, Text) :-
    ( Row.waits_in == Row.name -> Text = Row.name ; atomics_to_string([Row.waits_in, " in ", Row.name], Text) ).

wait_note(Row, Mutex) :- get_dict(mutex, Row, Mutex).
wait_note(Row, deadlock) :- get_dict(deadlock, Row, true).
wait_note(Row, idle) :- get_dict(purpose, Row, idle).

% The holders of a mutex follow its first row.
row_part(waits, Rows, Row, Part) :-
    _{mutex:Mutex, holders:Holders} :< Row,
    once(( member(First, Rows), get_dict(mutex, First, Mutex) )),
    First == Row,
    member(Holder, Holders),
    call_text(Holder, Call),
    format(string(Text), "~2f s behind ~s", [Holder.self, Call]),
    del_dict(self, Holder.put(name, Text), _, Part).
% Among many cheap terms, one with a tick or two has them by chance.
row_part(loading, _, Row, Line) :-
    member(Line, Row.lines),
    once(( Line.ticks >= 3 ; Line.total > Line.self, Line.total >= Row.total / 2 )).

entry(table(Profile, Scale, Columns), IsPart, Row) -->
    { maplist(figure(Scale, Row), Columns, Figures),
      Plain = _{figures:Figures, name:Row.name, isPart:IsPart},
      ( row_location(Row, Link) -> link_place(Profile, Link, Place) ; Place = _{} ),
      Entry = Plain.put(Place)
    },
    [Entry].

figure(Scale, Row, share(Key, _), Text), get_dict(Key, Row, Amount) =>
    percent(Amount, Scale.whole, Percent),
    format(string(Text), "~1f", [Percent]).
figure(Scale, Row, amount(Key, _), Text), get_dict(Key, Row, Amount) =>
    amount_text(Scale.measure, Amount, Text).
figure(_, _, _, Text) =>
    Text = "".
