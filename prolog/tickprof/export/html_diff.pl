:- module(tickprof_html_diff,
          [ write_diff_html/5           % +Sides, +Measure, +Rows, +Options, +Out
          ]).
:- use_module(library(apply), [convlist/3, maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../analysis/views', [selected_tree/4]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../profile/profile', [joined_profile/2]).
:- use_module('../report/diff', [growth_text/2]).
:- use_module('../report/files', [row_location/2, with_file_names/3]).
:- use_module('../analysis/diff', [compared_name/2]).
:- use_module(page/document, [write_page/3]).
:- use_module(page/prose, [diff_paragraphs/4]).
:- use_module(page/tree, [page_tree/4]).

/** <module> The page of a comparison: a tree for each version, and the rows that colour them
*/

%!  write_diff_html(+Sides:pair, +Measure:dict, +Rows:list(dict), +Options:list, +Out:stream) is det.
%
%   Sides is Old-New, each a list with a profile for each run. Rows are those of diff_rows/4.

write_diff_html(Old-New, Measure, [Whole|Rows], Options, Out) :-
    option(hide(Hide), Options, libraries),
    maplist(side_tree([hide(Hide)|Options]), ["new", "old"], [New, Old], Trees),
    maplist(sampled_names, Trees, Names),
    convlist(get_dict(file), Rows, Paths),
    with_file_names(Paths, [Whole|Rows], Named),
    maplist(change(Names), Named, [Total|Changes]),
    ( option_value(compare(total), Options) -> Quantity = total ; Quantity = self ),
    diff_paragraphs(Old-New, Measure, [Whole|Rows], [Summary|Heading]),
    maplist(atom_string, [Measure.name, Measure.symbol], [Name, Symbol]),
    Diff = _{ summary:Summary, heading:Heading, whole:Total, changes:Changes, quantity:Quantity,
              measure:_{name:Name, symbol:Symbol, decimals:Measure.decimals}
            },
    write_page(Out, _{title:"diff", findings:[], listings:[], timeline:null, diff:Diff}, Trees).

% Amounts are those of a mean run, as in the rows.
side_tree(Options, Side, Runs, Tree) :-
    joined_profile(Runs, Profile),
    option(hide(Hide), Options),
    selected_tree(Profile, Hide, Options, Selected),
    page_tree(Selected, Options, 1, Summed),
    Summed.texts.measure = [Name, Symbol, Scale, Decimals],
    length(Runs, Count),
    PerRun is Scale * Count,
    Tree = Summed.put(choice/side, Side).put(texts/measure, [Name, Symbol, PerRun, Decimals]).

sampled_names(Tree, Names) :-
    findall(Key-(Line-Name),
            ( member([Name, _, _, _, Line], Tree.texts.functions), compared_name(Name, Key) ),
            Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, Names).

change(Sides, Row, _{ name:Name, names:_{new:NewNames, old:OldNames}, place:Place, old:Old, new:New,
                      change:Change, noise:Noise, verdict:Verdict, growth:Growth
                    }) :-
    _{name:Name, old:Old, new:New, change:Change, noise:Noise, verdict:Verdict} :< Row,
    growth_text(Row, Growth),
    ( row_location(Row, link(_, _, Place)) -> true ; Place = "" ),
    compared_name(Name, Key),
    maplist(key_names(Key), Sides, [NewNames, OldNames]).

key_names(Key, Sampled, Names) :-
    ( get_assoc(Key, Sampled, Pairs) -> pairs_values(Pairs, Names) ; Names = [] ).
