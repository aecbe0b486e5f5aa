% What each player sees at the start, and hears of the others' moves.
% Input:  player(Player); drawn_fact(Player, Sector, Object), for a handicap; asked(Move) and answer(Move, Answer).
% Output: sees_at_start(Player, Term), where Term is title(Topic), lacks(Sector, Object) or holds(Sector, Object);
%         heard(Move, Answer, Heard), where Heard is the answer or `unseen`; concealed(Move).
#defined player/1.
#defined topic/1.
#defined drawn_fact/3.
#defined asked/1.
#defined answer/2.

sees_at_start(Player, title(Topic)) :- player(Player), topic(Topic).
sees_at_start(Player, lacks(Sector, Object)) :- drawn_fact(Player, Sector, Object).

% Everyone hears a conference, a review, and whether a locate was right. Every other answer is private.
announced(conference(Name)) :- asked(conference(Name)).
announced(theory(Sector, Object)) :- asked(theory(Sector, Object)).
announced(locate(Sector, Before, After)) :- asked(locate(Sector, Before, After)).
heard(Move, Answer, Answer) :- announced(Move), answer(Move, Answer).

% The others do not see what a locate names, nor the object of a theory until its review.
concealed(locate(Sector, Before, After)) :- asked(locate(Sector, Before, After)).
concealed(theory(Sector, Object)) :- asked(theory(Sector, Object)).

#show sees_at_start/2.
#show heard/3.
