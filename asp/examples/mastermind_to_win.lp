% Mastermind, played to the end: knowing the code is not enough, and the guess that names it counts too.
% Published figures count so. Entries and header are those of mastermind.lp.
#include "mastermind.lp".

winning(Guess) :- right(Guess, pegs).

#show holds/2.
