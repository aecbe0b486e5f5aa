% Mastermind: find a row of coloured pegs, from how near each guess comes.
% A black mark is for a peg that is right, and a white one for a right colour in the wrong place.
% Entries: red red green green: 1 black, 0 white. In terms, that is guess(1,1,2,2): (1,0).
% Header:  `const pegs: 5` (from 2 to 6) and `const colours: 8` change the board.
#const pegs = 4.
#const colours = 6.

peg(1..pegs).
colour(1..colours).
cell(Peg, Colour) :- peg(Peg), colour(Colour).

% Generate: every peg has one colour.
{ holds(Peg, Colour) : colour(Colour) } = 1 :- peg(Peg).

% Define: the guesses. ASP has no terms of unknown length, so each length has its line, here and below.
move(guess(1..colours, 1..colours)) :- pegs = 2.
move(guess(1..colours, 1..colours, 1..colours)) :- pegs = 3.
move(guess(1..colours, 1..colours, 1..colours, 1..colours)) :- pegs = 4.
move(guess(1..colours, 1..colours, 1..colours, 1..colours, 1..colours)) :- pegs = 5.
move(guess(1..colours, 1..colours, 1..colours, 1..colours, 1..colours, 1..colours)) :- pegs = 6.

% Define: the (Peg, Colour) pairs of a guess.
puts(Guess, ((1,A); (2,B))) :- asked(Guess), Guess = guess(A,B).
puts(Guess, ((1,A); (2,B); (3,C))) :- asked(Guess), Guess = guess(A,B,C).
puts(Guess, ((1,A); (2,B); (3,C); (4,D))) :- asked(Guess), Guess = guess(A,B,C,D).
puts(Guess, ((1,A); (2,B); (3,C); (4,D); (5,E))) :- asked(Guess), Guess = guess(A,B,C,D,E).
puts(Guess, ((1,A); (2,B); (3,C); (4,D); (5,E); (6,F))) :- asked(Guess), Guess = guess(A,B,C,D,E,F).

% Define: a colour counts as often as both rows have it.
code_has(Colour, Times) :- colour(Colour), peg(Times), Times <= #count { Peg : holds(Peg, Colour) }.
guess_has(Guess, Colour, 1..Times) :- asked(Guess), colour(Colour), Times = #count { Peg : puts(Guess, (Peg, Colour)) }.
shared(Guess, N) :- asked(Guess), N = #count { Colour, Times : guess_has(Guess, Colour, Times), code_has(Colour, Times) }.
right(Guess, N) :- asked(Guess), N = #count { Peg : puts(Guess, (Peg, Colour)), holds(Peg, Colour) }.

answer(Guess, (Right, Shared - Right)) :- right(Guess, Right), shared(Guess, Shared), Right <= Shared.

% Show: colours by their names, and an answer as its marks.
name(1, red; 2, green; 3, blue; 4, yellow; 5, orange; 6, purple; 7, pink; 8, brown; 9, grey; 10, cyan).
name(Colour, Colour) :- colour(Colour), Colour > 10.
wording(place, Peg, ("peg ", Peg)) :- peg(Peg).
wording(item, Colour, Name) :- colour(Colour), name(Colour, Name).
wording(argument, (guess, Peg, Colour), Name) :- peg(Peg), colour(Colour), name(Colour, Name).
wording(answer, (Black, White), (Black, " black, ", White, " white")) :- Black = 0..pegs, White = 0..pegs - Black.

#defined asked/1.
#show holds/2.
