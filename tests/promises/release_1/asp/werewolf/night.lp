% The night: roles wake in order, by the card dealt, and cards move.
% Input:  dealt/2, the roles, and followed(Player) for a player whose looks matter.
% Output: does(Player, Turn, Action), sees_awake(Player, Other), and holds(Place, Role) for the cards at daybreak.
#defined followed/1.

% Define: the turns. A role's own turn goes by its name; the Doppelganger adds more.
turn(Role, Role, (Order, Role, 0)) :- in_play(Role), wakes(Role, Order).
has_turn(Player, Role) :- player(Player), dealt(Player, Role), wakes(Role, _).
plays(Player, Role) :- player(Player), dealt(Player, Role).
barred(Player, Role) :- acts_alone(Role), meets(Role, Kind), of_kind(Other, Kind), other(Player, Other).
acts(Player, Turn) :- has_turn(Player, Turn), turn(Turn, Role, _), options(Role, Player, _), not barred(Player, Role).

% Generate: an action for each turn. A look that nobody has logged changes nothing, so it is left open: choosing it
% would multiply the worlds and move no odds.
chosen(Player, Turn) :- player(Player), turn(Turn, Role, _), alters(Role).
chosen(Player, Turn) :- followed(Player), turn(Turn, _, _).
{ does(Player, Turn, Action) : option(Role, Player, Action) } = 1 :-
    acts(Player, Turn), chosen(Player, Turn), turn(Turn, Role, _).
detail(does(Player, Turn, Action)) :- does(Player, Turn, Action).

% Test: implied by the above, but stated outright it lets worlds be listed and sampled without search.
:- chosen(Player, Turn), #count { Action : does(Player, Turn, Action) } > 1.

% Define: every deal is equally likely, and each role splits the deal's weight evenly among its choices.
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

% Define: lies(Time, Place, Card), just after each time at which cards move. The deal is at #inf, daybreak at #sup.
move_time(Time) :- turn(_, Role, Time), moves_cards(Role).
time(Time) :- turn(_, _, Time).
time(#sup).
previous(Time, Last) :- time(Time), Last = #max { Earlier : move_time(Earlier), Earlier < Time }.
before(Turn, Last) :- turn(Turn, _, Time), previous(Time, Last).
after(Turn, Last) :- turn(Turn, _, Time), Last = #max { Moved : move_time(Moved), Moved <= Time }.

carried(Time, From, To) :- does(Player, Turn, Action), turn(Turn, _, Time), moves(Player, Action, From, To).
disturbed(Time, Place) :- carried(Time, Place, _).
lies(#inf, Place, Card) :- dealt(Place, Card).
lies(Time, To, Card) :- carried(Time, From, To), previous(Time, Last), lies(Last, From, Card).
lies(Time, Place, Card) :- move_time(Time), previous(Time, Last), lies(Last, Place, Card), not disturbed(Time, Place).
holds(Place, Card) :- previous(#sup, Last), lies(Last, Place, Card).

% Test: no card is made or lost. This too is implied, but clingo would take minutes to find it out.
:- cards(Card, Number), #count { Place : holds(Place, Card) } != Number.
:- cell(Place, _), #count { Card : holds(Place, Card) } != 1.
