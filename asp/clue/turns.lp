% The course of a game: whose turn it is, who is out, when it ends, and who has won.
% Input:  asked/1, proposed/1 and true_now/1; and from play.lp, the story so far:
%           last_turn(Player)     whose turn it was last
%           has_won(Player)       they made a winning/1 move
%           has_lost(Player)      they made a losing/1 move
% Output: mover(Move, Player), winning(Move), losing(Move), still_playing(Player), game_over, next_turn(Player),
%         may_accuse_before(Player), may_accuse_after(Player, Order), round_limit(Rounds), usual_score(Player, Score).
%         A house rule may derive final_score(Player, Score).
#defined true_now/1.
#defined last_turn/1.
#defined has_won/1.
#defined has_lost/1.
#defined has_finished/1.
#defined knowing_wins/0.
#defined guessers_are_ranked/0.
#defined final_score/2.

% A right accusation wins, and a wrong one loses. Whoever has lost makes no more moves, but still answers.
winning(accuse(Player, Cards)) :- answer(accuse(Player, Cards), right), not guessers_are_ranked.
losing(accuse(Player, Cards)) :- answer(accuse(Player, Cards), wrong).

still_playing(Player) :- true_now(at_table(Player)), not has_lost(Player), not has_finished(Player).
mover(Move, Player) :- proposed(Move), Move = (suggest(Player, _); ask(Player, _, _); accuse(Player, _)).
forbidden(Move) :- proposed(Move), mover(Move, Player), player(Player), not still_playing(Player).

game_over :- has_won(_).
game_over :- last_turn(_), not still_playing(_).
round_limit(100) :- not guessers_are_ranked.

% The turn goes round the table from the first seat, unless a house rule names another player.
seats_to_go(Player, Seat - 1) :- still_playing(Player), seat(Player, Seat), not last_turn(_).
seats_to_go(Player, (To - From - 1 + Players) \ Players) :-
    still_playing(Player), seat(Player, To), last_turn(Last), seat(Last, From), players(Players).
waits_for_another(Player) :- seats_to_go(Player, Seats), seats_to_go(_, Fewer), Fewer < Seats.
next_turn(Player) :-
    still_playing(Player), not waits_for_another(Player), not game_over,
    not next_turn(Other) : player(Other), Other != Player.

% A player may accuse on their own turn: before their suggestion, and after it or any question.
may_accuse_before(Player) :- next_turn(Player), not knowing_wins.
may_accuse_after(Player, 0) :- still_playing(Player), last_turn(Player), not knowing_wins.

% The highest score wins, and a player without one has not won.
usual_score(Player, 1) :- has_won(Player), not guessers_are_ranked.

#show next_turn/1.
#show winning/1.
#show losing/1.
