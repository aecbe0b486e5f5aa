% The roles, a file each. To add one, write such a file and name it here, or give it with --rules. A role states:
%   role(Role, "Name")              its card, and the name that logs use for it
%   team(Role, Team)                village, werewolves, or a team of its own
% and, if it wakes,
%   wakes(Role, Order)              when: the lowest first
%   option(Role, Player, Action)    each thing that it may do (actions.lp); it does one, and all are equally likely
%   meets(Role, Kind)               it sees which other players are of that kind
%   acts_alone(Role)                it does nothing more if it sees any
%   sees_own_card(Role)             it ends its turn knowing which card it holds
%   at_once(Role)                   a Doppelganger who copies it acts straight away
%   may_decline(Role)               it may do nothing instead; declining.lp lists the shipped roles that may
% A role is of its own kind. With counts_as(Role, Kind) it is of another too: a Mystic Wolf is a Werewolf.
#include "roles/doppelganger.lp".
#include "roles/werewolf.lp".
#include "roles/minion.lp".
#include "roles/mason.lp".
#include "roles/seer.lp".
#include "roles/robber.lp".
#include "roles/troublemaker.lp".
#include "roles/drunk.lp".
#include "roles/insomniac.lp".
#include "roles/villager.lp".
#include "roles/hunter.lp".
#include "roles/tanner.lp".

counts_as(Role, Role) :- role(Role, _).
