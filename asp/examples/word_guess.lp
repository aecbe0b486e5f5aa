% Word guess: find a word of five letters. Each letter of a guess is marked green (g) if it is in its place, yellow (y)
% if the word has it elsewhere, and grey (-) if not. A repeated letter is yellow only as often as the word has it spare.
% Entries: crane: -yg--. In terms, that is guess(c,r,a,n,e): (grey,yellow,green,grey,grey).
% Header:  `fact: word(q,u,i,l,t)` adds a word, and `rules: my_words.lp` a file of such facts.
%          `const sample_words: no` leaves out the words below.
#const sample_words = yes.
#defined asked/1.

word(b,r,a,v,e; b,r,e,a,d; c,h,a,i,r; c,l,o,u,d; c,r,a,n,e; c,r,a,t,e; d,r,e,a,m; e,a,g,l,e; f,l,a,m,e; f,r,o,s,t;
     g,e,e,s,e; g,h,o,s,t; g,r,a,c,e; g,r,a,p,e; h,e,a,r,t; h,o,u,s,e; l,e,m,o,n; l,e,v,e,l; l,i,g,h,t; m,e,l,o,n;
     m,o,u,s,e; n,i,g,h,t; o,c,e,a,n; p,i,a,n,o; p,l,a,n,t; r,i,v,e,r; r,o,b,o,t; s,h,a,r,e; s,h,e,e,p; s,l,a,t,e;
     s,n,a,k,e; s,p,e,e,d; s,t,a,r,e; s,t,o,n,e; s,t,o,r,m; t,a,b,l,e; t,i,g,e,r; t,r,a,c,e; w,a,t,e,r; w,h,a,l,e)
    :- sample_words = yes.

place(1..5).
spells(Word, 1, A; Word, 2, B; Word, 3, C; Word, 4, D; Word, 5, E) :- word(A, B, C, D, E), Word = (A, B, C, D, E).
cell(Place, Letter) :- place(Place), spells(_, _, Letter).

% Generate: every place has one letter.
{ holds(Place, Letter) : spells(_, Place, Letter) } = 1 :- place(Place).

% Test: they spell a word of the list.
listed :- word(A, B, C, D, E), holds(1, A), holds(2, B), holds(3, C), holds(4, D), holds(5, E).
:- not listed.

% Define: advice and simulated players guess words of the list.
move(guess(A, B, C, D, E)) :- word(A, B, C, D, E).
puts(Guess, 1, A; Guess, 2, B; Guess, 3, C; Guess, 4, D; Guess, 5, E) :- asked(Guess), Guess = guess(A, B, C, D, E).

% Define: a letter is yellow if the word has more of it outside the greens than the guess has used up to its left.
green(Guess, Place) :- puts(Guess, Place, Letter), holds(Place, Letter).
yellow(Guess, Place) :-
    puts(Guess, Place, Letter), not green(Guess, Place),
    #sum { 1, Other : holds(Other, Letter), not puts(Guess, Other, Letter);
           -1, Left : puts(Guess, Left, Letter), Left < Place, not green(Guess, Left) } > 0.

% Define: the answer has a part for each place, which spares the rules from listing all 243 patterns.
answer(Guess, Place, green) :- green(Guess, Place).
answer(Guess, Place, yellow) :- yellow(Guess, Place).
answer(Guess, Place, grey) :- puts(Guess, Place, _), not green(Guess, Place), not yellow(Guess, Place).
winning(Guess) :- asked(Guess), green(Guess, Place) : place(Place).

% Show: a guess is its letters, so a log may hold any five. An answer is its five marks.
letter(a; b; c; d; e; f; g; h; i; j; k; l; m; n; o; p; q; r; s; t; u; v; w; x; y; z).
letter(Letter) :- spells(_, _, Letter).
mark(green, "g"; yellow, "y"; grey, "-").
wording(argument, (guess, Place, Letter), Letter) :- place(Place), letter(Letter).
wording(place, Place, ("letter ", Place)) :- place(Place).
wording(answer, (A, B, C, D, E), (V, W, X, Y, Z)) :- mark(A, V), mark(B, W), mark(C, X), mark(D, Y), mark(E, Z).

#show holds/2.
