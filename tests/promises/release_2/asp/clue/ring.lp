% Ultimate Detective's board: the ring of rooms, the die, the pawns and the keys. It binds advice and simulated games,
% never a sheet, so nothing here is grounded without ring/2.
% Input:  ring(Room, N), the rooms numbered in order from 0; logged/3; proposed/1; and where they are known,
%         pawn(Player, Suspect) and roll(Player, Pips).
% Output: die(Pips), starting_keys(Count) and reach(From, Pips, To), which hold for the whole game;
%         located(Player, Room), keys(Player, Count) and forbidden(Move), which follow the log.
#defined ring/2.
#defined pawn/2.
#defined roll/2.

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
arrives(Step, Player, Room) :- logged(Step, enter(Player, Room), _), ring(Room, _).
arrives(Step, Player, Room) :- logged(Step, suggest(Player, Cards), _), names(Cards, Room), ring(Room, _).
arrives(Step, Player, Room) :-
    logged(Step, suggest(_, Cards), _), names(Cards, Room), ring(Room, _), names(Cards, Suspect), pawn(Player, Suspect).
last_arrival(Player, Last) :- on_board, player(Player), Last = #max { Step : arrives(Step, Player, _) }.
located(Player, Room) :- last_arrival(Player, Step), arrives(Step, Player, Room).

% Define: a key passes from the player who spends it to the one who is asked.
keys(Player, Start + Change) :-
    starting_keys(Start), player(Player),
    Change = #sum { 1, Step : logged(Step, ask(_, Player, _), _); -1, Step : logged(Step, ask(Player, _, _), _) }.

% Once the die is rolled, a suggestion names a room in reach. A pawn that has not been placed may be anywhere.
out_of_reach(Player, Room) :- located(Player, From), roll(Player, Pips), ring(Room, _), not reach(From, Pips, Room).
forbidden(suggest(Player, Cards)) :- proposed(suggest(Player, Cards)), names(Cards, Room), out_of_reach(Player, Room).

% A question takes a key, and is about one card.
forbidden(ask(Player, Other, Cards)) :- proposed(ask(Player, Other, Cards)), keys(Player, Count), Count < 1.
forbidden(ask(Player, Other, Cards)) :-
    on_board, proposed(ask(Player, Other, Cards)), #count { Card : names(Cards, Card) } != 1.

#show located/2.
#show keys/2.
