:- module(tickprof_holders,
          [ watch_stacks/1              % +Options
          ]).
:- use_module('../base/foreign', ['$tickprof_log_holders'/2, '$tickprof_watch_stacks'/1]).
:- use_module('../base/option_table', [option_value/2]).

/** <module> Log who holds the stacks, whenever they have doubled
*/

%!  watch_stacks(+Options:list) is det.
%
%   The run that is about to open takes snapshots if Options have memory(true).

watch_stacks(Options) :-
    option_value(memory(Wanted), Options),
    '$tickprof_watch_stacks'(Wanted).

:- public record_holders/0.

% C calls this between two goals of the program. With no room left, there is no snapshot.
record_holders :-
    \+ \+ catch(sig_atomic(snapshot), error(resource_error(_), _), true).

% Only a collection tells which slots are still needed. Prolog skips it under the flag gc=false.
snapshot :-
    statistics(collections, Before),
    garbage_collect,
    statistics(collections, After),
    (   After > Before
    ->  IsCollected = true
    ;   IsCollected = false
    ),
    findall(Name-_, nb_current(Name, _), Globals),
    link_values(Globals),
    '$tickprof_log_holders'(Globals, IsCollected).

link_values([]).
link_values([Name-Value|Globals]) :-
    nb_getval(Name, Value),
    link_values(Globals).
