% A Villager sleeps through the night.
role(villager, "Villager").
team(villager, village).
