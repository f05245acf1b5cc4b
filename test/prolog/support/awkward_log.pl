:- module(awkward_log,
          [ with_awkward_log/3          % -Directory, -Log, :Goal
          ]).
:- encoding(utf8).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [append/2, member/2, nth1/3]).
:- use_module('../../../prolog/tickprof/base/foreign', ['$tickprof_file_hash'/3]).
:- use_module(child, [with_directory/2]).
:- use_module(log_writer).
:- use_module(programs, [write_lines/3]).

/** <module> A log of 100 ticks of 1 ms, whose names and source would break a careless export

    main/0, thread main                  80
      line 2: walk/1, twice deep         30, and 10 of collection
      line 3: sleep/1, waiting           25
      line 4: 15 awkward predicates      1 each
    walk/1, thread '=<b>\e[31m'          20
*/

:- meta_predicate with_awkward_log(-, -, 0).

awkward([ (;)/2, (',')/2, (->)/2, (<)/2, []/1, 'a b'/0, 'new\nline'/0, '</script>'/0, '<!--'/0,
          '=cmd'/0, '日'/1, '\e[31mred'/0, '\x9b\31m'/0, 'a(b'/0, '<img src=x onerror=alert(1)>'/0
        ]).

source([ "main :-",
         "    walk(1), % </script><img src=x onerror=alert(1)> \e[31m",
         "    sleep(1),",
         "    'a b'.",
         "walk(N) :- N",
         "= 1, walk(N), !."
       ]).

%   Goal runs with the log in Directory, and its source in a directory below that.
with_awkward_log(Directory, Log, Goal) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'my sources', Sources),
                     make_directory(Sources),
                     directory_file_path(Sources, 'café.pl', File),
                     source(Lines),
                     write_lines(File, Lines, []),
                     '$tickprof_file_hash'(File, Hash, _),
                     events(File, Hash, Events),
                     directory_file_path(Directory, log, Log),
                     write_log(Log, Events),
                     Goal
                   )).

events(File, Hash, Events) :-
    awkward(Indicators),
    findall(Event, awkward_event(Indicators, Event), Awkward),
    append([ [ header([script(File)]), thread(1, main), thread(2, '=<b>\e[31m'),
               file(1, File, hash(Hash)),
               predicate(1, user:main/0, [file(1), line(1)]),
               predicate(2, user:walk/1, [file(1), line(5)]),
               predicate(3, system:sleep/1, [class(system), flags([foreign])]),
               predicate(4, user:'a b'/0),
               register(100, 64, source(1, 1, 1, 1)), register(200, 64, source(2, 1, 1, 5)),
               register(300, 64, predicate(3)),
               site(2, 110, [goal(2), ordinal(1), occurrences(1)]),
               site(3, 120, [goal(3), ordinal(1), occurrences(1)]),
               site(4, 130, [goal(4), ordinal(1), occurrences(1)]),
               site(5, 210, [goal(2), ordinal(1), occurrences(1)]),
               site(6, 300),
               times(30, sample([2, 5, 5])), times(10, sample([2, 5, 5], [state(gc)])),
               times(25, sample([3, 6], [state(waiting)])), times(20, sample([5], [thread(2)]))
             ],
             Awkward,
             [end(100000)]
           ],
           Events).

awkward_event(Indicators, Event) :-
    nth1(Index, Indicators, Indicator),
    Predicate is Index + 4,
    Site is Index + 6,
    Address is 1000 * Index,
    member(Event, [ predicate(Predicate, user:Indicator), register(Address, 64, predicate(Predicate)),
                    site(Site, Address), sample([4, Site])
                  ]).
