:- module(tickprof_label_remarks,
          [ label_remarks//2            % +View, +Options
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/wording', [in_own_words/3, option_text/2, worded/2]).
:- use_module('../profile/labels', [profile_label/4]).
:- use_module(text, [paragraph//3]).

/** <module> What a reader must know of the labels that a report was asked for
*/

%!  label_remarks(+View:dict, +Options:list)// is det.

label_remarks(View, Options) -->
    { findall(Key, ( View.unit = label(Key) ; member(label(Key=_), Options) ), Asked),
      sort(Asked, Keys)
    },
    foldl(key_remark(View.profile), Keys),
    (   { View.rows == [], memberchk(label(Key=Value), Options) }
    ->  { option_text(by(label(Key)), By) },
        caution("No sample that is selected has ~w=~w; ~s lists the values.", [Key, Value, By])
    ;   []
    ).

key_remark(Profile, Key) -->
    (   { \+ profile_label(Profile, Key, _, _) }
    ->  { findall(Known, profile_label(Profile, Known, _, _), All),
          sort(All, Others),
          remedy(Key, Others, Remedy)
        },
        caution("Nothing has the label ~q. ~s.", [Key, Remedy])
    ;   { profile_label(Profile, Key, overflow, _) }
    ->  caution("<other values> sums the values of ~q that were past the limit on their \c
                 number or length.", [Key])
    ;   []
    ).

remedy(route, _, Text) => worded("Record with routes(true)", Text).
remedy(_, [], Text) =>
    in_own_words("prof_label/2 sets labels", "The program sets labels, with prof_label/2", Text).
remedy(_, Keys, Text) =>
    atomic_list_concat(Keys, ', ', List),
    string_concat("The keys are: ", List, Text).

caution(Format, Arguments) -->
    paragraph([fg(yellow)], Format, Arguments).
