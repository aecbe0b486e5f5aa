% What the entries of a log prove.
% Input: logged(Step, Move, Answer), one for each entry. What was not seen, in a move or an answer, is `unseen`.
%          survey, target, theory, locate      as in answers.lp
%          research(Topic), conference(Name)   a clue, as in clues.lp
%          fact(Sector, Object)                yes or no
%          title(Topic)                        a tuple of objects
%        by(Step, Player) for each move. Someone who plays alone is `me`.
#defined logged/3.
#defined by/2.

% Define: the answers that were seen, to moves that were seen.
seen(survey(Look, First, Last), Count) :- logged(_, survey(Look, First, Last), Count), Count != unseen.
seen(target(Sector), Look) :- logged(_, target(Sector), Look), Look != unseen.
seen(theory(Sector, Object), Verdict) :- logged(_, theory(Sector, Object), Verdict), object(Object), Verdict != unseen.
seen(locate(Sector, Before, After), Verdict) :- logged(_, locate(Sector, Before, After), Verdict), sector(Sector), Verdict != unseen.
seen(clue(Clue), right) :- logged(_, (research(_); conference(_)), Clue), Clue != unseen.
wanted(Move) :- seen(Move, _).

% Test: this map gives each of those answers.
:- seen(Move, Answer), not answer(Move, Answer).

% Test: starting facts.
:- logged(_, fact(Sector, Object), no), holds(Sector, Object).
:- logged(_, fact(Sector, Object), yes), not holds(Sector, Object).

% Test: a right theory names an object that scores, even if I missed which.
:- logged(_, theory(Sector, unseen), right), not holds(Sector, Object) : points(Object, _).

#show seen/2.
