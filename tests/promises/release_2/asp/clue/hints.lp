% What a yes may be about. The sheet marks these cells with "?", until one card of the yes is proved to be the player's.
% Input:  said/3 and names/2, and question/3 from evidence.lp.
% Output: yes_may_be_about(Step, Player, Card).
#defined question/3.

yes_may_be_about(Step, Player, Card) :- said(Step, Player, shows), question(Step, _, Cards), names(Cards, Card).

#show yes_may_be_about/3.
