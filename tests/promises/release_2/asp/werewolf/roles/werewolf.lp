% A Werewolf sees the other Werewolves. One who is alone looks at a center card.
role(werewolf, "Werewolf").
team(werewolf, werewolves).
wakes(werewolf, 20).
meets(werewolf, werewolf).
option(werewolf, Player, look(Center)) :- player(Player), center(Center).
acts_alone(werewolf).
