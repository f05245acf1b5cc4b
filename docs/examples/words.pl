% The commonest words of a made-up text. It is slower than it should be.
main :-
    text(30000, Text),
    phrase(words(Words), Text),
    frequencies(Words, [], Counts),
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

frequencies([], Counts, Counts).
frequencies([Word|Words], Counts0, Counts) :-
    (   selectchk(Word-Count0, Counts0, Others)
    ->  Count is Count0 + 1
    ;   Others = Counts0,
        Count = 1
    ),
    append(Others, [Word-Count], Counts1),
    frequencies(Words, Counts1, Counts).
