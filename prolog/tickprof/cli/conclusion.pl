:- module(tickprof_conclusion,
          [ show_run/2                  % +Source, +Options
          ]).
:- use_module(library(option), [option/2]).
:- use_module('../base/isolation', [isolated/1]).
:- use_module('../workflow/goal', [report_to/3]).
:- use_module(messages, [complain/1]).
:- autoload('../workflow/browser', [open_page/3]).

/** <module> What tickprof run shows when the program has ended
*/

%!  show_run(+Source, +Options:list) is det.

show_run(Source, Options) :-
    report_to(user_error, Source, Options),
    (   option(open(true), Options)
    ->  isolated(open_page(Source, Options, Outcome)),
        complain(page(Outcome))
    ;   true
    ).
