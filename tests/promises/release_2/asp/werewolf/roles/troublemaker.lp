% The Troublemaker swaps two other players' cards, unseen.
role(troublemaker, "Troublemaker").
team(troublemaker, village).
wakes(troublemaker, 70).
option(troublemaker, Player, swap(First, Second)) :- other(Player, First), other(Player, Second), First < Second.
