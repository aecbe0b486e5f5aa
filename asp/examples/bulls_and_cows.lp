% Bulls and Cows: guess a number of four different digits, which may begin with 0.
% A bull is a right digit in its place, and a cow a right digit in another place.
% Entries: 0123: 1 bull, 2 cows. In terms, that is guess(0,1,2,3): (1,2).
% Header:  `const highest: 5` plays with the digits 0 to 5.
#const highest = 9.
#defined asked/1.

place(1..4).
digit(0..highest).
cell(Place, Digit) :- place(Place), digit(Digit).

% Generate: every place has one digit.
{ holds(Place, Digit) : digit(Digit) } = 1 :- place(Place).

% Test: no digit is used twice.
:- digit(Digit), #count { Place : holds(Place, Digit) } > 1.

% Define: a guess has four different digits too.
move(guess(A, B, C, D)) :- digit(A), digit(B), digit(C), digit(D), A != B, A != C, A != D, B != C, B != D, C != D.
puts(Guess, 1, A; Guess, 2, B; Guess, 3, C; Guess, 4, D) :- asked(Guess), Guess = guess(A, B, C, D).

% Define: the cows are the digits in common that are no bulls.
used(Digit) :- holds(_, Digit).
bulls(Guess, N) :- asked(Guess), N = #count { Place : puts(Guess, Place, Digit), holds(Place, Digit) }.
common(Guess, N) :- asked(Guess), N = #count { Digit : puts(Guess, _, Digit), used(Digit) }.
answer(Guess, (Bulls, Common - Bulls)) :- bulls(Guess, Bulls), common(Guess, Common), Bulls <= Common.

% Define: knowing the number is not enough; it has to be guessed.
winning(Guess) :- bulls(Guess, 4).

% Show: moves and answers as they are said.
ending(1, ""; (0; 2..4), "s").
wording(place, Place, ("digit ", Place)) :- place(Place).
wording(move, guess(A, B, C, D), (A, B, C, D)) :- move(guess(A, B, C, D)).
wording(answer, (Bulls, Cows), (Bulls, " bull", S, ", ", Cows, " cow", T)) :- ending(Bulls, S), ending(Cows, T).

#show holds/2.
