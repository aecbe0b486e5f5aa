% Daybreak: teams, the vote, and who wins it.
% Input:  holds/2; logged(Step, vote(Player, Target), _); or votes(Player, Target), from play.lp.
% Output: ends_as(Player, Role), side(Player, Team), changed_team(Player), dies(Player), wins(Player).
#defined logged/3.
#defined me/1.
#defined changed_team/1.

% Define: a player's team is that of the card held at daybreak.
ends_as(Player, Role) :- player(Player), holds(Player, Role), not transformed(Role).
side(Player, Team) :- ends_as(Player, Role), team(Role, Team).
began_on(Player, Team) :- plays(Player, Role), team(Role, Team), not transformed(Role).
changed_team(Player) :- side(Player, Team), not began_on(Player, Team).
werewolf(Player) :- ends_as(Player, Role), counts_as(Role, werewolf).
secret(Player) :- werewolf(Player).

% Define: the votes. A player's last one stands.
move(vote(Player, Target)) :- me(Player), other(Player, Target).
last_vote(Player, Last) :-
    logged(_, vote(Player, _), _), player(Player), Last = #max { Step : logged(Step, vote(Player, _), _) }.
votes(Player, Target) :- last_vote(Player, Step), logged(Step, vote(Player, Target), _).
all_voted :- player(_), votes(Player, _) : player(Player).

% Define: those with most votes die, unless nobody has more than one. Roles may add later rounds of falls/2.
has_votes(Target, Number) :-
    all_voted, player(Target), Number = 2..12, #count { Player : votes(Player, Target) } >= Number.
outvoted(Target) :- has_votes(_, Number), player(Target), not has_votes(Target, Number).
falls(Target, 0) :- has_votes(Target, 2), not outvoted(Target).
dies(Player) :- falls(Player, _).

% Define: who wins. The Minion and the Tanner have more to say in their own files.
werewolf_dies :- werewolf(Player), dies(Player).
team_wins(village) :- werewolf_dies.
team_wins(village) :- all_voted, not werewolf(_), not dies(_).
team_wins(werewolves) :- all_voted, werewolf(_), not werewolf_dies, not spoiled(werewolves).
wins(Player) :- side(Player, Team), team_wins(Team).
