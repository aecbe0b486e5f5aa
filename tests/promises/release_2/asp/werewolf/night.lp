% The night: roles wake in order, by the card dealt, and each does one of the things that it may.
% To change one role, edit its file in roles/. Nothing here names a role.
% Input:  dealt/2, the roles, and followed(Player) for a player whose looks matter.
% Output: does(Player, Turn, Action), sees_awake(Player, Other), and holds(Place, Role) for the cards at daybreak.
#include "movement.lp".
#defined followed/1.

% Define: turn(Turn, Role, Time). A role's own turn goes by its name; the Doppelganger adds more.
% Times are compared from the left: the order of waking, then the role's name, then the real card before a copy.
turn(Role, Role, (Order, Role, 0)) :- in_play(Role), wakes(Role, Order).
has_turn(Player, Role) :- player(Player), dealt(Player, Role), wakes(Role, _).
plays(Player, Role) :- player(Player), dealt(Player, Role).

% Define: a player acts in their turn unless barred, as a Werewolf is by company.
barred(Player, Role) :- acts_alone(Role), meets(Role, Kind), of_kind(Other, Kind), other(Player, Other).
acts(Player, Turn) :- has_turn(Player, Turn), turn(Turn, Role, _), options(Role, Player, _), not barred(Player, Role).

% Define: the turns whose action is part of a world. A look that nobody has logged changes nothing, so it is left
% open: choosing it would multiply the worlds and move no odds.
chosen(Player, Turn) :- player(Player), turn(Turn, Role, _), alters(Role).
chosen(Player, Turn) :- followed(Player), turn(Turn, _, _).

% Generate: one action for each such turn.
{ does(Player, Turn, Action) : option(Role, Player, Action) } = 1 :-
    acts(Player, Turn), chosen(Player, Turn), turn(Turn, Role, _).
detail(does(Player, Turn, Action)) :- does(Player, Turn, Action).

% Test: implied by the above, but stated outright it lets worlds be listed and sampled without search.
% To decline is a choice of its own, made first, so it is not counted here.
:- chosen(Player, Turn), #count { Action : does(Player, Turn, Action), Action != nothing } > 1.

% Weigh: every deal is equally likely, and each role splits the deal's weight evenly among its choices.
weight(choice(Player, Turn), 1, Number) :-
    acts(Player, Turn), chosen(Player, Turn), turn(Turn, Role, _), options(Role, Player, Number).

% Define: what a player did, or, where a look was left open, could have done.
may(Player, Turn, Action) :- does(Player, Turn, Action).
may(Player, Turn, Action) :-
    acts(Player, Turn), not chosen(Player, Turn), turn(Turn, Role, _), option(Role, Player, Action).

% Define: who sees whom.
of_kind(Player, Kind) :- plays(Player, Role), counts_as(Role, Kind), meets(_, Kind).
looks_for(Player, Kind) :- plays(Player, Role), meets(Role, Kind).
sees_awake(Player, Other) :- looks_for(Player, Kind), of_kind(Other, Kind), other(Player, Other).
