% The result. The highest score wins, if it is above 0.
% Input:  wins/1; won_outright(Player) after a winning/1 move, and put_out(Player) after a losing/1 move.
% Output: final_score(Player, Score). One that a house rule derives takes the place of the usual.
%         standing_score(Player, Score) is the one that counts, and final_winner(Player) has the highest.
#defined won_outright/1.
#defined put_out/1.

all_voted :- put_out(_), votes(Player, _) : player(Player), not put_out(Player).

usual_score(Player, 1) :- won_outright(Player).
usual_score(Player, 1) :- wins(Player), not put_out(Player), not won_outright(_).
usual_score(Player, 0) :- all_voted, player(Player), not usual_score(Player, 1).
final_score(Player, Score) :- usual_score(Player, Score).

house_score(Player, Score) :- final_score(Player, Score), player(Player), not usual_score(Player, Score).
standing_score(Player, Score) :- house_score(Player, Score).
standing_score(Player, Score) :- final_score(Player, Score), player(Player), not house_score(Player, _).

outscored(Player) :- standing_score(Player, Score), standing_score(Other, Higher), Other != Player, Higher > Score.
final_winner(Player) :- standing_score(Player, Score), Score > 0, not outscored(Player).
