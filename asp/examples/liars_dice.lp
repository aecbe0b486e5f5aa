% Liar's Dice: everyone rolls one die in secret, and sixes are wild. Each bid is higher than the last: more dice, or as
% many of a higher face. A player may instead call the last bid a lie. Whoever was wrong about it loses.
% Entries: Ann bids 1 x 4. Bob calls: 2, for the number of dice that bear the bid out.
% Header:  `players: Ann, Bob`, `me: Ann`, and my die, as in `I see: 4`.
#defined player/1. #defined asked/1. #defined happened/2. #defined true_now/1.

face(1..6).
dice(1..Count) :- Count = #count { Player : player(Player) }.
cell(Player, Face) :- player(Player), face(Face).

% Generate: the roll. Each player sees their own die.
{ holds(Player, Face) : face(Face) } = 1 :- player(Player).
sees_at_start(Player, Face) :- holds(Player, Face).

% Define: the moves. The turn goes round the table by itself.
too_low(Count, Face) :- dice(Count), face(Face), true_now(bid(Last)), (Count, Face) <= Last.
mover(bid(Player, Count, Face), Player) :- player(Player), dice(Count), face(Face), not too_low(Count, Face).
mover(call(Player), Player) :- player(Player), true_now(bid(_)).
move(Move) :- mover(Move, _).

% Define: a bid takes the place of the last one.
becomes_false(bid(Last)) :- happened(bid(_, _, _), _), true_now(bid(Last)).
becomes_false(bidder(Player)) :- happened(bid(_, _, _), _), true_now(bidder(Player)).
becomes_true(bid((Count, Face)); bidder(Player)) :- happened(bid(Player, Count, Face), _).

% Define: a call shows how many dice bear the bid out, and ends the game.
answer(call(Player), Found) :-
    asked(call(Player)), true_now(bid((_, Face))), Found = #count { Other : holds(Other, (Face; 6)) }.
becomes_true(lost(Player)) :- happened(call(Player), Found), true_now(bid((Count, _))), Found >= Count.
becomes_true(lost(Player)) :- happened(call(_), Found), true_now(bid((Count, _))), Found < Count, true_now(bidder(Player)).

game_over :- true_now(lost(_)).
final_score(Player, 0) :- true_now(lost(Player)).
final_score(Player, 1) :- game_over, player(Player), not true_now(lost(Player)).

% Show: the moves as they are said.
wording(move, bid(Player, Count, Face), (Player, " bids ", Count, " x ", Face)) :- player(Player), dice(Count), face(Face).
wording(move, call(Player), (Player, " calls")) :- player(Player).

#show holds/2.
