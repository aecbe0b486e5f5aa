% The deal: a card for each player, and three in the center.
% Input:  player(Player), cards(Role, Number) for each role in play.
% Output: dealt(Place, Role).
#defined player/1.
#defined cards/2.

center(center_1; center_2; center_3).
place(Place) :- player(Place).
place(Place) :- center(Place).
other(Player, Other) :- player(Player), player(Other), Player != Other.
in_play(Role) :- cards(Role, _).
cell(Place, Role) :- place(Place), in_play(Role).

% Generate: one card a place.
{ dealt(Place, Role) : in_play(Role) } = 1 :- cell(Place, _).

% Test: every card is dealt.
:- cards(Role, Number), #count { Place : dealt(Place, Role) } != Number.

detail(dealt(Place, Role)) :- dealt(Place, Role).
