% The Robber swaps cards with another player, and looks at the new one.
role(robber, "Robber").
team(robber, village).
wakes(robber, 60).
option(robber, Player, rob(Other)) :- other(Player, Other).
sees_own_card(robber).
