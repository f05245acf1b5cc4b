:- module(test_rotation, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../prolog/tickprof').
:- use_module(support/busy).
:- use_module(support/child, [directory_names/2, with_directory/2]).
:- use_module(support/invariants).
:- use_module(support/sampling, [between_bounds/3, share/5]).

/** <module> Logs that are still being written, and logs in pieces
*/

:- meta_predicate recording(+, -, 0, 0).

recording(Options, Directory, During, After) :-
    with_directory(Directory,
                   ( setup_call_cleanup(profinit([dir(Directory), file(log)|Options]),
                                        ( profon, once(During) ),
                                        profend),
                     After
                   )).

pieces(Directory, Pieces) :-
    directory_names(Directory, Names),
    maplist(directory_file_path(Directory), Names, Pieces).

has_piece(Number) :-
    prof_log(Newest),
    atomic_list_concat(Parts, -, Newest),
    last(Parts, Digits),
    atom_number(Digits, Reached),
    Reached >= Number.

has_ticks(Source, Least) :-
    prof_summary(Source, Summary),
    Summary.ticks >= Least.

descriptors(Count) :-
    directory_files('/proc/self/fd', Entries),
    length(Entries, Count).

:- begin_tests(open_logs).

test(reading_does_not_disturb_the_run) :-
    recording([], _,
              ( prof_log(Log),
                spin_until(has_ticks(Log, 20)),
                prof_summary(Log, Early),
                assertion(Early.complete == false),
                assertion('$profison'),
                More is Early.ticks + 20,
                spin_until(has_ticks(latest, More))
              ),
              ( prof_summary(latest, Final), assertion(Final.complete == true) )).

:- end_tests(open_logs).

:- begin_tests(rotation).

test(pieces_open_alone_and_add_up_to_the_run) :-
    recording([rotate(0.2), time(wall), threads([main]), sample_rate(1000)], Directory,
              ( get_time(Start), spin_until(has_piece(5)), get_time(End) ),
              ( pieces(Directory, Pieces),
                aggregate_all(sum(Seconds), ( member(Piece, Pieces), whole_piece(Piece, Seconds) ),
                              Sum),
                prof_summary(latest, Run),
                get_time(Now)
              )),
    between_bounds(Run.seconds - 1.0e-6, Run.seconds + 1.0e-6, Sum),
    between_bounds(End - Start - 0.001, Now - Start + 1, Sum).

whole_piece(Piece, Seconds) :-
    must_be_consistent(Piece),
    prof_summary(Piece, Summary),
    assertion(_{complete:true, lost:0} :< Summary),
    Seconds = Summary.seconds.

test(a_thread_that_never_wakes_has_its_name_and_stack_in_every_piece) :-
    setup_call_cleanup(
        thread_create(thread_get_message(_), _, [alias(idler)]),
        recording([rotate(0.2), keep(2), time(wall), threads([idler])], Directory,
                  spin_until(has_piece(6)),
                  ( pieces(Directory, [Older, _]),
                    share(Older, [thread(idler)], _{predicate:_:thread_get_message/1}, self, Share)
                  )),
        ( thread_send_message(idler, done), thread_join(idler) )),
    between_bounds(0.999, 1.001, Share).

test(only_the_newest_own_pieces_stay, Kept == ["other run", "replaced"]) :-
    recording([rotate(0.2), keep(3)], Directory,
              ( forge(Directory, 'log-000004', "other run"),
                spin_until(has_piece(2)),
                directory_file_path(Directory, log, First),
                catch(delete_file(First), error(existence_error(_, _), _), true),
                forge(Directory, log, "replaced"),
                spin_until(has_piece(9))
              ),
              ( pieces(Directory, Pieces),
                assertion(Pieces = [_, _, _, _, _]),
                profclean,
                pieces(Directory, Others),
                maplist(file_text, Others, Texts),
                msort(Texts, Kept)
              )).

forge(Directory, Name, Text) :-
    directory_file_path(Directory, Name, File),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

file_text(File, Text) :-
    read_file_to_string(File, Text, []).

test(a_paused_run_keeps_its_samples, [forall(member(Keep, [1, 2])), Later == Paused]) :-
    recording([rotate(0.1), keep(Keep)], Directory,
              ( spin_until(has_piece(3)),
                profoff,
                tickprof_foreign:'$tickprof_flush'(_, _),
                pieces(Directory, Paused),
                sleep(0.6)
              ),
              ( pieces(Directory, Later),
                assertion(forall(member(Piece, Later), has_ticks(Piece, 1)))
              )).

test(no_descriptor_leaks, After == Before) :-
    descriptors(Before),
    recording([rotate(0.1), keep(1)], _, spin_until(has_piece(5)), true),
    descriptors(After).

test(tickprof_reports_on_all_pieces) :-
    with_directory(Directory,
                   with_output_to(string(Report),
                                  tickprof(spin_until(has_piece(3)),
                                           [dir(Directory), file(log), rotate(0.1)]))),
    aggregate_all(count, sub_string(Report, _, _, _, "Log: "), Count),
    assertion(Count >= 3),
    assertion(\+ '$profison').

test(bad_options, [forall(member(Option, [rotate(0), keep(0)])), error(domain_error(_, 0))]) :-
    profinit([Option]).

:- end_tests(rotation).
