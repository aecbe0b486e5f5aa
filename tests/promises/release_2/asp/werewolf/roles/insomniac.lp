% The Insomniac wakes last, and looks at their own card.
role(insomniac, "Insomniac").
team(insomniac, village).
wakes(insomniac, 90).
option(insomniac, Player, look(Player)) :- player(Player).
sees_own_card(insomniac).

% A liar who claims this role says, half the time, that the card had not changed.
extra_shares(insomniac, insomniac, Places - 1) :- places(Places).
