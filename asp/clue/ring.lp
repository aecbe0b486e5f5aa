% Ultimate Detective's board: the ring of rooms, the die, the pawns and the keys. It binds advice and simulated games,
% never a sheet, so nothing here is grounded without ring/2.
% Input:  ring(Room, N), the rooms numbered in order from 0; true_now/1, asked/1 and proposed/1; and where they are
%         known, pawn(Player, Suspect) and roll(Player, Pips).
% Output: die(Pips), starting_keys(Count) and reach(From, Pips, To), which hold for the whole game;
%         located(Player, Room), keys(Player, Count) and forbidden(Move), which follow the moves.
#defined ring/2.
#defined pawn/2.
#defined roll/2.
#defined true_now/1.

#const highest_roll = 3.
#const keys_each = 1.

on_board :- ring(_, _).
die(1..highest_roll) :- on_board.
starting_keys(keys_each) :- on_board.

% Define: a roll reaches the rooms up to that far either way, staying included.
ring_size(Size) :- on_board, Size = #count { Room : ring(Room, _) }.
reach(From, Pips, To) :- ring(From, M), ring(To, N), die(Pips), |M - N| <= Pips.
reach(From, Pips, To) :- ring(From, M), ring(To, N), die(Pips), ring_size(Size), Size - |M - N| <= Pips.

% Define: a suggestion is made in the room that it names, and draws its suspect's pawn there.
located(Player, Room) :- true_now(in_room(Player, Room)).
arrives(Player, Room) :- asked(enter(Player, Room)), ring(Room, _).
arrives(Player, Room) :- asked(suggest(Player, Cards)), names(Cards, Room), ring(Room, _).
arrives(Player, Room) :-
    asked(suggest(_, Cards)), names(Cards, Room), ring(Room, _), names(Cards, Suspect), pawn(Player, Suspect).
becomes_false(in_room(Player, Room)) :- arrives(Player, _), ring(Room, _).
becomes_true(in_room(Player, Room)) :- arrives(Player, Room).
fluent(in_room(Player, Room)) :- player(Player), ring(Room, _).

% Define: a key passes from the player who spends it to the one who is asked.
at_start(keys(Player, Count)) :- player(Player), starting_keys(Count).
keys(Player, Count) :- true_now(keys(Player, Count)).
gains(Asker, -1; Player, 1) :- asked(ask(Asker, Player, _)).
becomes_false(keys(Player, Count)) :- gains(Player, _), keys(Player, Count).
becomes_true(keys(Player, Count + Change)) :- gains(Player, Change), keys(Player, Count).
fluent(keys(Player, 0..Each * Players)) :- player(Player), starting_keys(Each), players(Players).

% A suggestion names a room that the roll reaches, or where that is not known, that some roll does. A pawn that has not
% been placed may be anywhere, and so may one whose suspect is not known, since any suggestion may have moved it.
out_of_reach(Player, Room) :- located(Player, From), roll(Player, Pips), ring(Room, _), not reach(From, Pips, Room).
out_of_reach(Player, Room) :- located(Player, From), pawn(Player, _), ring(Room, _), not reach(From, _, Room).
forbidden(suggest(Player, Cards)) :- proposed(suggest(Player, Cards)), names(Cards, Room), out_of_reach(Player, Room).

% A question takes a key, and is about one card.
forbidden(ask(Player, Other, Cards)) :- proposed(ask(Player, Other, Cards)), keys(Player, Count), Count < 1.
forbidden(ask(Player, Other, Cards)) :-
    on_board, proposed(ask(Player, Other, Cards)), #count { Card : names(Cards, Card) } != 1.

#show located/2.
#show keys/2.
