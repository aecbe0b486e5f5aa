% The Hunter sleeps through the night. If he dies, so does the player that he voted for.
role(hunter, "Hunter").
team(hunter, village).

% That may be another Hunter: there is a round for each of their cards, and one for a Doppelganger.
falls(Target, Round + 1) :-
    falls(Player, Round), ends_as(Player, hunter), votes(Player, Target), cards(hunter, Number), Round <= Number.
