% What each player of a simulated game knows at daybreak.
% Input:  simulated, and the night.
% Output: sees_at_start(Player, Term). A Term of any other form than these reaches the player too, as view.sees.
#defined simulated/0.

sees_at_start(Player, dealt(Player, Role)) :- simulated, player(Player), dealt(Player, Role).

% A role that meets others knows all who are awake with it.
sees_at_start(Player, meeting(Turn)) :- simulated, has_turn(Player, Turn), turn(Turn, Role, _), meets(Role, _).
sees_at_start(Player, awake(Other)) :- simulated, sees_awake(Player, Other).

% Where a look was left open, these hold for each Action. One is drawn, and the player is shown only that one's cards.
sees_at_start(Player, did(Turn, Action)) :- simulated, may(Player, Turn, Action).
sees_at_start(Player, saw(Turn, Action, Place, Card)) :-
    simulated, may(Player, Turn, Action), reveals(Action, Place), before(Turn, Time), lies(Time, Place, Card).
