:- module(tickprof_texts,
          [ text_conflicts/2,           % +Logs, -Conflicts
            warn_of_conflicts/1         % +Logs
          ]).
:- use_module(library(apply), [convlist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2, ord_subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../base/foreign', ['$tickprof_table'/3]).
:- use_module(entries, [count_file/2, predicate_class/2, predicate_file/2]).

/** <module> Notice logs that were recorded from different texts of one file
*/

%!  text_conflicts(+Logs:list(dict), -Conflicts:list(compound)) is det.
%
%   There is one different_texts(Path, LogFile1, LogFile2) for each such file.

text_conflicts([_], []) :-
    !.
text_conflicts(Logs, Conflicts) :-
    findall(Path-(Hash-File),
            ( member(Log, Logs), get_dict(file, Log, File), user_text(Log, Path, Hash) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    convlist(conflict, Groups, Conflicts).

conflict(Path-Texts, different_texts(Path, Log1, Log2)) :-
    Texts = [Hash1-_|_],
    once(( member(Other-_, Texts), Other \== Hash1 )),
    member(Hash-Log1, Texts),
    member(Hash2-Log2, Texts),
    Hash \== Hash2,
    Log1 \== Log2,
    !.

user_text(Log, Path, Hash) :-
    library_files(Log.replay, Ignored),
    '$tickprof_table'(Log.replay, files, Files),
    arg(Number, Files, file(Path, hash(Hash))),
    \+ ord_memberchk(Number, Ignored).

% The files of libraries that were not counted. They change with every upgrade of Prolog.
library_files(Replay, Numbers) :-
    '$tickprof_table'(Replay, predicates, Predicates),
    '$tickprof_table'(Replay, counts, Counts),
    findall(File,
            ( arg(_, Predicates, Entry),
              \+ predicate_class(Entry, user),
              predicate_file(Entry, File)
            ),
            InLibraries),
    findall(File, ( arg(_, Counts, Count), count_file(Count, File) ), InCounts),
    sort(InLibraries, Libraries),
    sort(InCounts, Counted),
    ord_subtract(Libraries, Counted, Numbers).

%!  warn_of_conflicts(+Logs:list(dict)) is det.

warn_of_conflicts(Logs) :-
    text_conflicts(Logs, Conflicts),
    forall(member(Conflict, Conflicts), print_message(warning, tickprof(Conflict))).
