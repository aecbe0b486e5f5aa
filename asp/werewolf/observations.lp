% What each player knows at daybreak.
% Input:  the night.
% Output: sees_at_start(Player, Term). A Term of any other form than these reaches the player too, as view.sees.

sees_at_start(Player, dealt(Player, Role)) :- player(Player), dealt(Player, Role).

% A role that meets others knows all who are awake with it.
sees_at_start(Player, meeting(Turn)) :- has_turn(Player, Turn), turn(Turn, Role, _), meets(Role, _).
sees_at_start(Player, awake(Other)) :- sees_awake(Player, Other).

% Where a look was left open, these hold for each Action. One is drawn, and the player is shown only that one's cards.
sees_at_start(Player, did(Turn, Action)) :- may(Player, Turn, Action).
sees_at_start(Player, saw(Turn, Action, Place, Card)) :-
    may(Player, Turn, Action), reveals(Action, Place), before(Turn, Time), lies(Time, Place, Card).
