% Which of a player's claims is weighed.
% Input:  logged(Step, claim(Player), Claim), me(Player), followed(Player).
% Output: weighed(Claim), changed_role(Player).
#defined me/1.

% Define: the claim that stands is a player's last; one that only repeats the role leaves the story before it standing.
% Claims tell me nothing about a night that I know already: mine, or one whose looks are in the log.
claimed(Step, Player, Role, Parts) :-
    logged(Step, claim(Player), told(Player, Role, Parts)), not me(Player), not followed(Player).
speaks(Player) :- claimed(_, Player, _, _).
last_role(Player, Role) :-
    speaks(Player), Last = #max { Step : claimed(Step, Player, _, _) }, claimed(Last, Player, Role, _).
last_story(Player, Role, Last) :-
    last_role(Player, Role), Last = #max { Step : claimed(Step, Player, Role, Parts), Parts != () }.
weighed(told(Player, Role, Parts)) :- last_story(Player, Role, Last), claimed(Last, Player, Role, Parts).
weighed(told(Player, Role, ())) :- last_story(Player, Role, #inf).
changed_role(Player) :- last_role(Player, Role), claimed(_, Player, Earlier, _), Earlier != Role.
