:- module(page_figures,
          [ write_page_figures/3        % +Log, +Views, +File
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../../prolog/tickprof').
:- use_module('../../../prolog/tickprof/base/json_text', [write_json/2]).

/** <module> The terminal's rows, in percent, for test/node/page/figures.js to find in the page
*/

%   Each of Views is a list of options, among hide, thread, from and to.
write_page_figures(Log, Views, File) :-
    maplist(view_figures(Log), Views, Figures),
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]), write_json(Out, Figures), close(Out)).

view_figures(Log, Options, _{view:View, rows:Shares, predicates:Predicates}) :-
    dict_create(View, _, Options),
    maplist(rows(Log, Options), [view(flat), by(clause), view(source), view(graph)],
            [Rows, Clauses, Source, Graph]),
    aggregate_all(sum(Self), ( member(Row, Rows), get_dict(self, Row, Self) ), Whole),
    maplist(shares(Whole), Rows, Shares),
    findall(Figures,
            ( limit(6, ( member(Row, Rows), get_dict(line, Row, _) )),
              predicate_figures(Whole, Clauses, Source, Graph, Row, Figures)
            ),
            Predicates).

rows(Log, Options, Option, Rows) :-
    prof_rows(Log, [Option|Options], Rows).

predicate_figures(Whole, Clauses, Source, Graph, Row, Figures) :-
    once(( member(Entry, Graph), Entry.name == Row.name )),
    include(is_arc, Entry.parents, Parents),
    include(is_clause_of(Row), Clauses, Own),
    findall(Line,
            ( limit(10, ( member(Clause, Source), is_clause_of(Row, Clause) )),
              \+ has_generated_code(Clause, Clauses),
              get_dict(lines, Clause, Lines), member(Line, Lines)
            ),
            Texts),
    maplist(maplist(shares(Whole)), [Parents, Entry.children, Own, Texts],
            [Callers, Callees, Ranked, Annotated]),
    shares(Whole, Row, Shares),
    Figures = Shares.put(_{callers:Callers, callees:Callees, clauses:Ranked, lines:Annotated}).

% The source view adds that to the clause's lines. The page gives it a row of its own.
has_generated_code(Clause, Clauses) :-
    _{file:File, line:Line, predicate:Predicate} :< Clause,
    member(Other, Clauses),
    _{file:File, line:Line, predicate:Generated} :< Other,
    Generated \== Predicate.

is_arc(Parent) :-
    Parent.name \== "<spontaneous>".

is_clause_of(Row, Clause) :-
    _{predicate:Predicate, line:_, name:Name} :< Clause,
    Predicate == Row.predicate,
    ( get_dict(clause, Clause, _) -> true ; Name \== Row.name ).

shares(Whole, Row, Shares) :-
    findall(Key-Value,
            (   member(Key, [name, ticks, line, text]), get_dict(Key, Row, Value)
            ;   member(Key, [self, gc, total]), get_dict(Key, Row, Amount), Value is 100 * Amount / Whole
            ),
            Pairs),
    dict_pairs(Shares, _, Pairs).
