% words.pl after the fix: it sorts the words once, and counts the equal neighbours.
main :-
    text(30000, Text),
    phrase(words(Words), Text),
    msort(Words, Sorted),
    clumped(Sorted, Counts),
    sort(2, @>=, Counts, [Commonest|_]),
    print(Commonest), nl.

text(Length, Text) :-
    findall(Code,
            ( between(1, Length, I),
              Number is (I * I) mod 1201,
              format(codes(Word), "w~d ", [Number]),
              member(Code, Word)
            ),
            Text).

words([Word|Words]) --> letters([C|Cs]), !, " ", { atom_codes(Word, [C|Cs]) }, words(Words).
words([]) --> [].

letters([C|Cs]) --> [C], { code_type(C, alnum) }, !, letters(Cs).
letters([]) --> [].
