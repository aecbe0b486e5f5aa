% How a game of your own is played, where its rules do not say otherwise: the turn goes round the table, a losing move
% puts its mover out, and a winning move ends the game. Its names begin with "_", so that they meet none of a game's.
% Input:  the game's own predicates; _seat(Player, N), where one who plays alone is `me`; _knows(Player), if that player
%         knows the secret; _true_now/1, a state of its own beside the game's; and whichever of these fit the game:
%           _several           it has players
%           _calls_each_turn   next_turn/1 names even the first mover
%           _won_by_knowing    it has no other way to win
%           _ends_on_scores    it has no other end than the scores appearing
%           _changing          its state changes, so that game_over/0 counts
% Output: _due(Player, Decision, Order), of whom the first with a _legal(Player, Move) moves; _allowed(Move);
%         _mover(Player), for the asked move; _over, _solved(Player), _score(Player, N), _winner(Player).
#defined move/1. #defined mover/2. #defined next_turn/1. #defined asked/1. #defined winning/1. #defined losing/1.
#defined final_score/2. #defined game_over/0. #defined _seat/2. #defined _knows/1. #defined _true_now/1.
#defined _several/0. #defined _calls_each_turn/0. #defined _won_by_knowing/0. #defined _ends_on_scores/0.
#defined _changing/0. #defined _fluent/1. #defined _allowed/1. #defined _becomes_true/1. #defined _becomes_false/1.

_fluent(last(Player); out(Player); won(Player)) :- _seat(Player, _).
_in_play(Player) :- _seat(Player, _), not _true_now(out(Player)).

% Define: whose turn it is. It goes round from the last mover, unless next_turn/1 calls on someone.
_seats(Count) :- Count = #count { Player : _seat(Player, _) }.
_waits(Player, Seat) :- _seat(Player, Seat), not _true_now(last(_)).
_waits(Player, (Seat - From - 1 + Count) \ Count + 1) :-
    _seat(Player, Seat), _true_now(last(Last)), _seat(Last, From), _seats(Count).
_named(Player) :- _several, next_turn(Player), _seat(Player, _).
_called(Player) :- _named(Player), _in_play(Player).
_due(Player, move, Wait) :- _called(Player), _waits(Player, Wait).
_due(Player, move, Wait) :- _in_play(Player), not _called(_), _waits(Player, Wait).

% Define: the legal moves. One that has no mover is anyone's, and a player who has none is passed over.
_owner(Move, Player) :- _several, mover(Move, Player), _seat(Player, _).
_legal(Player, Move) :- move(Move), _owner(Move, Player).
_legal(Player, Move) :- move(Move), _seat(Player, _), not _owner(Move, _).
_ready(Player, Wait) :- _due(Player, _, Wait), _legal(Player, _).
_to_move(Player) :- _ready(Player, Wait), Wait <= Other : _ready(_, Other).
_allowed(Move) :- _to_move(Player), _legal(Player, Move), not _over.

% Define: who makes the asked move. A log may skip entries, so it is whoever of its movers comes first in turn.
_may_make(Player) :- asked(Move), _owner(Move, Player).
_may_make(Player) :- asked(Move), _seat(Player, _), not _owner(Move, _).
_place(Player, (0, Wait)) :- _called(Player), _waits(Player, Wait).
_place(Player, (1, Wait)) :- _in_play(Player), not _called(Player), _waits(Player, Wait).
_place(Player, (2, Wait)) :- _true_now(out(Player)), _waits(Player, Wait).
_behind(Player) :- _may_make(Player), _may_make(Other), Other != Player, _place(Player, Own), _place(Other, Its), Its < Own.
_mover(Player) :- _may_make(Player), not _behind(Player).

% Define: what that move changes.
_becomes_false(last(Player)) :- _several, _seat(Player, _).
_becomes_true(last(Player)) :- _several, _mover(Player).
_becomes_true(won(Player)) :- _mover(Player), asked(Move), winning(Move).
_becomes_true(out(Player)) :- _mover(Player), asked(Move), losing(Move), not winning(Move).

% Define: the end.
_solved(Player) :- _true_now(won(Player)).
_solved(Player) :- _won_by_knowing, _knows(Player), _in_play(Player).
_over :- _solved(_).
_over :- _changing, game_over.
_over :- _calls_each_turn, not _named(_).
_over :- _ends_on_scores, _score(_, _).

% Define: the highest score wins, and equals share the win. Without scores, the first seat that solved the game wins.
_score(Player, Points) :- _several, final_score(Player, Points), _seat(Player, _).
_winner(Player) :- _score(Player, Points), Points >= Other : _score(_, Other).
_winner(Player) :- _solved(Player), _seat(Player, Seat), not _score(_, _), Seat <= Other : _solved(Rival), _seat(Rival, Other).
