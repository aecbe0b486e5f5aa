% The Doppelganger looks at a player's card and becomes that role. So does whoever holds her card at daybreak.
role(doppelganger, "Doppelganger").
team(doppelganger, village).
wakes(doppelganger, 10).
option(doppelganger, Player, copy(Other)) :- other(Player, Other).

copied(Player, Role) :- does(Player, doppelganger, copy(Other)), dealt(Other, Role), Role != doppelganger.
plays(Player, Role) :- copied(Player, Role).

% She takes that role's turn, as copy(Role): at once, or else when the role wakes.
copyable(Role, Order) :- in_play(doppelganger), in_play(Role), wakes(Role, Order), Role != doppelganger.
at_once(Role) :- moves_cards(Role).
turn(copy(Role), Role, (Order, doppelganger, 1)) :- copyable(Role, _), at_once(Role), wakes(doppelganger, Order).
turn(copy(Role), Role, (Order, Role, 1)) :- copyable(Role, Order), not at_once(Role).
has_turn(Player, copy(Role)) :- copied(Player, Role), copyable(Role, _).

% Implied by the above, but stated outright it spares an explanation from ruling out each player's every choice.
:- does(Player, copy(Role), Action), not dealt(Player, doppelganger).

% Dealt to the center, her card copies nothing, and stays on the village team.
transformed(doppelganger) :- copied(_, _).
became(Role) :- copied(_, Role).
ends_as(Player, Role) :- player(Player), holds(Player, doppelganger), became(Role).

% In her claim, what follows "Bob is Seer" is her night as the Seer.
handed_on(Claim, Index) :- claim(Claim, _, doppelganger), part(Claim, Index, _, _), Index > 1.
about(Claim, Index, copy(Role), Role) :- handed_on(Claim, Index), claim(Claim, _, doppelganger), part(Claim, 1, _, Role).
