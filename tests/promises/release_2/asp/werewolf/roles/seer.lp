% The Seer looks at another player's card, or at two center cards.
role(seer, "Seer").
team(seer, village).
wakes(seer, 50).
at_once(seer).
option(seer, Player, look(Other)) :- other(Player, Other).
option(seer, Player, both(look(First), look(Second))) :- player(Player), center(First), center(Second), First < Second.
