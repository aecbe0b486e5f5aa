% Who lies, and how. Each world is weighed by the chance that the claims would be made in it.
%   1. A player lies at the rate "wolves" if, for all they know, they are against the village, and at the rate
%      "villagers" if not. Anyone who does not lie tells the truth.
%   2. A liar picks a card to claim, by its bluff shares. A lone Werewolf who picked a village role, and saw one in the
%      center, claims that one instead at the rate "safe".
%   3. The liar makes one of that role's choices at random. Each card in the story is drawn from the other cards. For
%      company, the liar imagines one fellow card at a random place.
%   4. How much of a story is told says nothing of whether it is true.
% Input:  the claims, me(Player), and the header's stated_rate(Who, Percent) and stated_bluff(Role, Shares).
% Output: weight/3.
#include "lying/standing.lp".
#include "lying/story_odds.lp".
#include "lying/safe_claims.lp".
#defined stated_rate/2.
#defined stated_bluff/2.

% The numbers to edit. The header's take their place.
default_rate(wolves, 95).
default_rate(villagers, 5).
default_rate(safe, 70).
default_bluff(Role, 5) :- team(Role, village).
default_bluff(Role, 1) :- role(Role, _), not team(Role, village).

rate(Who, Percent) :- stated_rate(Who, Percent).
rate(Who, Percent) :- default_rate(Who, Percent), not stated_rate(Who, _).
bluff(Role, Number * Shares) :- cards(Role, Number), stated_bluff(Role, Shares).
bluff(Role, Number * Shares) :- cards(Role, Number), default_bluff(Role, Shares), not stated_bluff(Role, _).
bluffs(Total) :- Total = #sum { Shares, Role : bluff(Role, Shares) }.

% Define: who has something to hide.
hides(Player) :- plays(Player, Role), not team(Role, village).
hides(Player) :-
    acts(Player, Turn), turn(Turn, Role, _), sees_own_card(Role),
    after(Turn, Time), lies(Time, Player, Card), not team(Card, village).
lie_rate(Player, Percent) :- hides(Player), rate(wolves, Percent).
lie_rate(Player, Percent) :- player(Player), not hides(Player), rate(villagers, Percent).

% Weigh: each weight is the chance of the claim in this world, divided by the chance that a liar picks it.
% A false claim comes from a liar. A true one comes from an honest player, or from a liar by luck.
weight(said(Claim), Rate, 100) :- weighed(Claim), claim(Claim, Player, _), lie_rate(Player, Rate), not true(Claim).
weight(said(Claim), Rate * D * Readings + (100 - Rate) * N * Right, 100 * D * Readings) :-
    against_story(Claim, N, D), claim(Claim, Player, _), lie_rate(Player, Rate),
    Readings = #count { Reading : sensible(Claim, Reading) },
    Right = #count { Reading : right(Claim, Reading) }, Right > 0.

% Weigh: whoever has claimed two roles has lied once more.
weight(changed_role(Player), Rate, 100) :- changed_role(Player), lie_rate(Player, Rate).
