% The Drunk swaps cards with the center, unseen.
role(drunk, "Drunk").
team(drunk, village).
wakes(drunk, 80).
option(drunk, Player, take(Center)) :- player(Player), center(Center).
