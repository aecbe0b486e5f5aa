% Optional actions. To decline is to do the action "nothing".
% Input:  stated_rate(declines, Percent); logged(Step, decline(Player, Verb), _); declining(Claim) for a claim that says so.
%         With open_to_decline(Player), that player may decline even at a rate of 0.
% Output: does(Player, Turn, nothing), and its weight.
#defined stated_rate/2.
#defined logged/3.
#defined declining/1.
#defined open_to_decline/1.

may_decline(seer; robber; troublemaker; werewolf).

decline_rate(Percent) :- stated_rate(declines, Percent).
decline_rate(0) :- not stated_rate(declines, _).

% Define: who might decline. At a rate of 0, that is only a player of whom the log says so.
declined(Player) :- logged(_, decline(Player, _), _).
open_to_decline(Player) :- declined(Player).
open_to_decline(Player) :- player(Player), decline_rate(Percent), Percent > 0.

accompanied(Player, Role) :- open_to_decline(Player), acts_alone(Role), sees_awake(Player, _).
optional_turn(Player, Turn) :-
    open_to_decline(Player), has_turn(Player, Turn), turn(Turn, Role, _), may_decline(Role),
    not accompanied(Player, Role).

% Generate: to act or not.
{ does(Player, Turn, nothing) } :- optional_turn(Player, Turn).
barred(Player, Role) :- does(Player, Turn, nothing), turn(Turn, Role, _).

% Weigh: a player who is logged as declining did so in every world, so that needs no weight.
weight(declined(Player, Turn), Percent, 100) :-
    does(Player, Turn, nothing), not declined(Player), decline_rate(Percent).
weight(acted(Player, Turn), 100 - Percent, 100) :-
    optional_turn(Player, Turn), not does(Player, Turn, nothing), decline_rate(Percent), Percent < 100.
weight(acted(Player, Turn), 0, 100) :-
    optional_turn(Player, Turn), not does(Player, Turn, nothing), decline_rate(100), not did(Player, Turn, _).

% Test: "Ann robs nobody" means that she had a turn in which she could have robbed, and did nothing.
action_verb(Action, look) :- declined(_), deed(Action, look(_)).
action_verb(Action, rob) :- declined(_), deed(Action, rob(_)).
action_verb(Action, swap) :- declined(_), deed(Action, swap(_, _)).
action_verb(Action, take) :- declined(_), deed(Action, take(_)).
action_verb(Action, copy) :- declined(_), deed(Action, copy(_)).
passed_up(Player, Verb) :-
    does(Player, Turn, nothing), turn(Turn, Role, _), option(Role, Player, Action), action_verb(Action, Verb).
:- logged(_, decline(Player, Verb), _), not passed_up(Player, Verb).

followed(Player) :- logged(_, decline(Player, look), _).

% Define: a claim to have done nothing is wrong unless its maker declined.
wrong(Claim, Reading) :-
    declining(Claim), sensible(Claim, Reading), claim(Claim, Player, _), not does(Player, _, nothing).
