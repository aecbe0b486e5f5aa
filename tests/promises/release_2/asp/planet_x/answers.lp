% The answer that a move gets on this map.
% Input:  asked(Move), and wanted(Move) for each move whose answer is in the log.
% Output: answer(Move, Answer):
%           survey(Object, First, Last)    a number
%           target(Sector)                 an object
%           theory(Sector, Object)         right or wrong
%           locate(Sector, Before, After)  right or wrong
%           clue(Clue)                     right or wrong. The map does not fix which clue a topic holds.
#defined asked/1.

wanted(Move) :- asked(Move).

% A range runs clockwise, and may pass the end of the ring.
range(First, Last) :- wanted(survey(_, First, Last)).
in_range(First, Last, Sector) :-
    range(First, Last), clockwise(First, Length, Last), clockwise(First, Steps, Sector), Steps <= Length.
most_seen(Look, Most) :- looks_like(_, Look), Most = #sum { Count, Object : looks_like(Object, Look), supply(Object, Count) }.
at_least(0, survey(Look, First, Last)) :- wanted(survey(Look, First, Last)).
at_least(Count, survey(Look, First, Last)) :-
    wanted(survey(Look, First, Last)), most_seen(Look, Most), Count = 1..Most,
    #count { Sector : in_range(First, Last, Sector), appears(Sector, Look) } >= Count.
answer(Survey, Count) :- at_least(Count, Survey), not at_least(Count + 1, Survey).

answer(target(Sector), Look) :- wanted(target(Sector)), appears(Sector, Look).

answer(theory(Sector, Object), right) :- wanted(theory(Sector, Object)), holds(Sector, Object).
answer(locate(Sector, Before, After), right) :-
    wanted(locate(Sector, Before, After)), secret(sector(Sector)), secret(before(Before)), secret(after(After)).
answer(clue(Clue), right) :- is_true(Clue).

is_claim(theory(Sector, Object)) :- wanted(theory(Sector, Object)).
is_claim(locate(Sector, Before, After)) :- wanted(locate(Sector, Before, After)).
is_claim(clue(Clue)) :- wanted(clue(Clue)).
answer(Move, wrong) :- is_claim(Move), not answer(Move, right).

#show answer/2.
