% The Minion sees the Werewolves, who do not see the Minion.
role(minion, "Minion").
team(minion, werewolves).
wakes(minion, 30).
meets(minion, werewolf).

% With no Werewolf among the players, the Minion wins if someone else dies.
wins(Player) :- ends_as(Player, minion), not werewolf(_), dies(Other), Other != Player.
