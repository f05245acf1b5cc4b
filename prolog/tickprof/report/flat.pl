:- module(tickprof_flat,
          [ flat_view//4                % +Unit, +Options, +Rows, +Seconds
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(option), [option/3]).
:- use_module(table).

/** <module> The flat view: a ranked table
*/

%!  flat_view(+Unit:atom, +Options:list, +Rows:list(dict), +Seconds:float)// is det.

flat_view(Unit, Options, Rows, Seconds) -->
    { option(split(Split), Options, false),
      figures_text(Split, ["#", "self%", "cum%", "ticks", "self s", "total%"],
                   ["select", "head", "body"], Titles),
      foldl(entry(Split, Seconds), Rows, Entries, 1-0, _)
    },
    row_table(Titles-Unit, Entries).

figures_text(false, Figures, _, Text) :-
    format(string(Text), "~t~w~4|~t~w~7+~t~w~7+~t~w~9+~t~w~10+~t~w~8+  ", Figures).
figures_text(true, Figures, Phases, Text) :-
    figures_text(false, Figures, _, Usual),
    append([Usual], Phases, Arguments),
    format(string(Text), "~s~|~t~w~6+~t~w~6+~t~w~6+  ", Arguments).

entry(Split, Seconds, Row, entry(Figures, Name, Row), Rank-Before, Next-Cumulative) :-
    Next is Rank + 1,
    Cumulative is Before + Row.self,
    maplist(share_text(Seconds), [Row.self, Cumulative, Row.total], [Self, SoFar, Total]),
    format(string(Time), "~3f", [Row.self]),
    (   _{select:Select, head:Head, body:Body} :< Row
    ->  maplist(share_text(Seconds), [Select, Head, Body], Phases)
    ;   Phases = ["", "", ""]
    ),
    figures_text(Split, [Rank, Self, SoFar, Row.ticks, Time, Total], Phases, Figures),
    (   get_dict(clause, Row, Number)
    ->  format(string(Name), "~s #~d", [Row.name, Number])
    ;   Name = Row.name
    ).
