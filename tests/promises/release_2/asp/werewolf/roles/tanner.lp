% The Tanner sleeps through the night, and wins by dying. The Werewolves then lose.
role(tanner, "Tanner").
team(tanner, tanner).
wins(Player) :- ends_as(Player, tanner), dies(Player).
spoiled(werewolves) :- ends_as(Player, tanner), dies(Player).
