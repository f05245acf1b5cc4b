:- module(test_sections, []).
:- use_module(library(aggregate), [aggregate/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_codes/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/isolation', [with_clauses/2]).
:- use_module('../../prolog/tickprof/profile/profile', [profile_logs/2, profile_of/3]).
:- use_module('../../prolog/tickprof/record/recording', [run_section/2, sampling_run/1]).
:- use_module('../../prolog/tickprof/workflow/excerpt', [with_excerpt/3]).
:- use_module(support/busy, [spin_until/1]).
:- use_module(support/child, [with_directory/2]).
:- use_module(support/invariants, [must_be_consistent/1]).
:- use_module(support/programs, [must_equal/2]).

/** <module> A window reads only its own sections of a log, and misses nothing
*/

:- meta_predicate recording(+, 0, 0).

% A sleeping thread has one stack of its own, which all its later samples borrow.
recording(Options, During, After) :-
    with_directory(Directory,
                   setup_call_cleanup(
                       thread_create(thread_get_message(_), _, [alias(idler)]),
                       ( with_clauses([tickprof_log_settings:section_size(4096)],
                                      profinit([dir(Directory), time(wall), sample_rate(4000)|Options])),
                         call_cleanup(( profon, once(During) ), profend),
                         After
                       ),
                       ( thread_send_message(idler, done), thread_join(idler) ))).

spin_for_sections(Count) :-
    sampling_run(Run),
    forall(between(1, Count, _),
           ( run_section(Run, Section), spin_until(\+ run_section(Run, Section)) )).

windowed(Source, Options, Profile, Log) :-
    profile_of(Source, Options, Profile),
    profile_logs(Profile, [Log]).

% Name-Ticks for each line of each thread, summed over the windows.
ticks_in(Source, Windows, Pairs) :-
    findall(Key-Ticks, aggregate(sum(Some), window_ticks(Source, Windows, Key, Some), Ticks), Pairs).

window_ticks(Source, Windows, Thread-Name-Line, Ticks) :-
    member(Window, Windows),
    member(Thread, [main, idler]),
    catch(prof_rows(Source, [thread(Thread), by(clause)|Window], Rows),
          error(existence_error(sampled_thread, _), _), fail),
    member(Row, Rows),
    _{name:Name, ticks:Ticks} :< Row,
    Ticks > 0,
    ( get_dict(line, Row, Line) -> true ; Line = none ).

must_add_up(File) :-
    windowed(File, [], _, Whole),
    One is Whole.duration / 3.0e6,
    Two is 2 * One,
    ticks_in(File, [[]], Expected),
    ticks_in(File, [[to(One)], [from(One), to(Two)], [from(Two)]], Found),
    assertion(member((idler-_-_)-_, Expected)),
    must_equal(Found, Expected).

must_skip(File) :-
    windowed(File, [], _, Whole),
    windowed(File, [from(100000)], _, Empty),
    assertion(Empty.events < Whole.events / 4),
    assertion(Empty.duration == Whole.duration),
    assertion(Empty.complete == true),
    assertion(Empty.periods == [250]).

% The event that ends the second section gets a kind that no reader knows, and so a bad checksum.
with_a_lost_end(File, Damaged) :-
    read_file_to_codes(File, Bytes, [type(binary)]),
    findall(At, section_at(Bytes, 0, At), [_, Second|_]),
    atom_concat(File, '.damaged', Damaged),
    setup_call_cleanup(open(Damaged, write, Out, [type(binary)]),
                       forall(nth1(At, Bytes, Byte), ( At == Second -> put_byte(Out, 99) ; put_byte(Out, Byte) )),
                       close(Out)).

section_at([0xff, 0'T, 0'B, 0xfe, _, _, _, _, _, _, _, _, _, _, _, _, 20|_], Before, At) :-
    At is Before + 17.
section_at([_|Bytes], Before, At) :-
    Next is Before + 1,
    section_at(Bytes, Next, At).

:- begin_tests(sections).

test(windows_skip_and_add_up) :-
    recording([], spin_for_sections(10),
              ( prof_log(File),
                must_be_consistent(File),
                must_add_up(File),
                must_skip(File),
                with_a_lost_end(File, Damaged),
                windowed(Damaged, [from(100000)], _, Log),
                assertion(Log.complete == false)
              )).

test(a_scrape_starts_at_the_open_section) :-
    recording([],
              ( spin_for_sections(10),
                with_excerpt(spin_for_sections(1), Profile,
                             ( profile_logs(Profile, [Excerpt]), ticks_in(Profile, [[]], Found) ))
              ),
              ( prof_log(File),
                [Piece] = Excerpt.pieces,
                assertion(Piece.section >= 10 * 4096),
                From-To = Excerpt.window,
                Start is From / 1.0e6, End is To / 1.0e6,
                windowed(File, [], _, Whole),
                assertion(Excerpt.events < Whole.events),
                ticks_in(File, [[from(Start), to(End)]], Expected),
                assertion(member((idler-_-_)-_, Found)),
                assertion(forall(member(Key-Ticks, Found), ( memberchk(Key-All, Expected), Ticks =< All )))
              )).

test(a_scrape_longer_than_the_kept_pieces_is_refused, error(tickprof_excerpt(unwritten))) :-
    recording([rotate(0.1), keep(1)],
              with_excerpt(( prof_log(First), spin_until(\+ exists_file(First)) ), _, true),
              true).

:- end_tests(sections).
