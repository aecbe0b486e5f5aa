% Where the cards lie as the night goes on.
% Input:  dealt/2, turn(Turn, Role, Time), does(Player, Turn, Action), moves(Player, Action, From, To).
% Output: lies(Time, Place, Card); before(Turn, Time) and after(Turn, Time), the times at which to look for the cards
%         around a turn; holds(Place, Card) at daybreak.

% Define: the times at which cards move. The deal is at #inf, before them all, and daybreak at #sup.
move_time(Time) :- turn(_, Role, Time), moves_cards(Role).
time(Time) :- turn(_, _, Time).
time(#sup).
previous(Time, Last) :- time(Time), Last = #max { Earlier : move_time(Earlier), Earlier < Time }.
before(Turn, Last) :- turn(Turn, _, Time), previous(Time, Last).
after(Turn, Last) :- turn(Turn, _, Time), Last = #max { Moved : move_time(Moved), Moved <= Time }.

% Define: a card starts where it was dealt, goes where an action carries it, and otherwise stays.
carried(Time, From, To) :- does(Player, Turn, Action), turn(Turn, _, Time), moves(Player, Action, From, To).
disturbed(Time, Place) :- carried(Time, Place, _).
lies(#inf, Place, Card) :- dealt(Place, Card).
lies(Time, To, Card) :- carried(Time, From, To), previous(Time, Last), lies(Last, From, Card).
lies(Time, Place, Card) :- move_time(Time), previous(Time, Last), lies(Last, Place, Card), not disturbed(Time, Place).
holds(Place, Card) :- previous(#sup, Last), lies(Last, Place, Card).

% Test: no card is made or lost. This is implied, but clingo would take minutes to find it out.
:- cards(Card, Number), #count { Place : holds(Place, Card) } != Number.
:- cell(Place, _), #count { Card : holds(Place, Card) } != 1.

% Test: no more cards change places at one time than one action can move. This is implied too. It speaks of cards and
% not of players, so a proof that a card cannot get somewhere need not try each player in each role.
moves_at_once(Role, Number) :-
    in_play(Role), moves_cards(Role), option(Role, Player, Action),
    Number = #count { From : moves(Player, Action, From, _) }.
:- move_time(Time), Most = #max { Number : turn(_, Role, Time), moves_at_once(Role, Number) },
    #count { Card : disturbed(Time, Place), lies(Time, Place, Card);
             Card : disturbed(Time, Place), previous(Time, Last), lies(Last, Place, Card) } > Most.
