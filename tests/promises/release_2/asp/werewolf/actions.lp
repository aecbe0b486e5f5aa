% What the things that a role may do at night come to. An action is one of these deeds, or both(Action, Action):
%   look(Place)   rob(Place)   take(Place)   swap(Place, Place)   copy(Place)
% Input:  option(Role, Player, Action).
% Output: deed(Action, Deed), touches(Action, Place), reveals(Action, Place), moves(Player, Action, From, To).

piece(Action, Action) :- option(_, _, Action).
piece(Action, (First; Second)) :- piece(Action, both(First, Second)).
deed(Action, Deed) :- piece(Action, Deed), not compound(Deed).
compound(both(First, Second)) :- piece(_, both(First, Second)).
deed(Action, swap(Second, First)) :- piece(Action, swap(First, Second)).

% A card is seen as it lay before the action moved anything.
reveals(Action, Place) :- deed(Action, (look(Place); rob(Place); copy(Place))).
touches(Action, Place) :- reveals(Action, Place).
touches(Action, Place) :- deed(Action, take(Place)).
touches(Action, Place) :- deed(Action, swap(Place, _)).

moves(Player, Action, From, To) :- option(_, Player, Action), deed(Action, swap(From, To)).
moves(Player, Action, Place, Player) :- option(_, Player, Action), deed(Action, (rob(Place); take(Place))).
moves(Player, Action, Player, Place) :- option(_, Player, Action), deed(Action, (rob(Place); take(Place))).

% A role that only looks leaves the night as it found it. Of any other there can be one card only, since two players
% would have to act at the same moment.
moves_cards(Role) :- option(Role, Player, Action), moves(Player, Action, _, _).
alters(Role) :- moves_cards(Role).
alters(Role) :- option(Role, _, Action), deed(Action, copy(_)).
options(Role, Player, Number) :- option(Role, Player, _), Number = #count { Action : option(Role, Player, Action) }.
