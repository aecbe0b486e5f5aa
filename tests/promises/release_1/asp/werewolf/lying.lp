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
#defined stated_rate/2.
#defined stated_bluff/2.
#defined me/1.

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

% Define: the claim that stands is a player's last; one that only repeats the role leaves the story before it standing.
% Claims tell me nothing about a night that I know already: mine, or one whose looks are in the log.
heard(Step, Player, Role, Parts) :-
    logged(Step, claim(Player), told(Player, Role, Parts)), not me(Player), not followed(Player).
speaks(Player) :- heard(_, Player, _, _).
last_role(Player, Role) :-
    speaks(Player), Last = #max { Step : heard(Step, Player, _, _) }, heard(Last, Player, Role, _).
last_story(Player, Role, Last) :-
    last_role(Player, Role), Last = #max { Step : heard(Step, Player, Role, Parts), Parts != () }.
weighed(told(Player, Role, Parts)) :- last_story(Player, Role, Last), heard(Last, Player, Role, Parts).
weighed(told(Player, Role, ())) :- last_story(Player, Role, #inf).
changed_role(Player) :- last_role(Player, Role), heard(_, Player, Earlier, _), Earlier != Role.

% Define: the cards that a liar's story is drawn from. A role may favour some with extra_shares(Role, Card, Shares).
story_share(Role, Card, Shares) :-
    in_play(Role), in_play(Card),
    Shares = #sum { Number, cards : cards(Card, Number); -1, own : Card = Role;
                    Extra, extra : extra_shares(Role, Card, Extra) }.
story_shares(Role, Total) :- in_play(Role), Total = #sum { Shares, Card : story_share(Role, Card, Shares) }.
places(Number) :- Number = #count { Place : place(Place) }.

% Define: the odds against a liar's hitting on each part of a story, as a fraction.
against_part(Claim, Index, Total, Least) :-
    weighed(Claim), about(Claim, Index, _, Role), part(Claim, Index, _, Card),
    in_play(Card), story_shares(Role, Total), Least = #max { 1; Shares : story_share(Role, Card, Shares) }.
against_part(Claim, Index, Places - 1, 3) :- weighed(Claim), company(Claim, Index, nobody), places(Places).
against_part(Claim, Index, Places - 1, 1) :- weighed(Claim), company(Claim, Index, Other), player(Other), places(Places).
against_part(Claim, Index, 1, 1) :- weighed(Claim), of_action(Claim, Index, _), part(Claim, Index, _, unsaid).

% A look is left open in every world, so its chance is the same from liars and from others. A move is not.
against_choice(Claim, Index, Options, Fitting) :-
    weighed(Claim), claim(Claim, Player, _), about(Claim, Index, Turn, Role), alters(Role),
    Index = #min { Each : of_action(Claim, Each, Turn) }, options(Role, Player, Options),
    Reading = #min { Each : sensible(Claim, Each) }, Fitting = #count { Action : fits(Claim, Reading, Turn, Action) }.
against_step(Claim, Index, N * Options, D * Fitting) :-
    against_part(Claim, Index, N, D), against_choice(Claim, Index, Options, Fitting).
against_step(Claim, Index, N, D) :- against_part(Claim, Index, N, D), not against_choice(Claim, Index, _, _).

% Define: their product. It stops growing before it can overflow clingo's 32-bit numbers.
#const longest_odds = 3000000.
against(Claim, 0, Total, Shares) :- weighed(Claim), claim(Claim, _, Role), bluff(Role, Shares), bluffs(Total).
against(Claim, Index, N * StepN, D * StepD) :-
    against(Claim, Index - 1, N, D), against_step(Claim, Index, StepN, StepD), N <= longest_odds / StepN.
against(Claim, Index, N, D) :-
    against(Claim, Index - 1, N, D), against_step(Claim, Index, StepN, _), N > longest_odds / StepN.
against_story(Claim, N, D) :- against(Claim, Index, N, D), not part(Claim, Index + 1, _, _).

% Weigh: each weight is the chance of the claim in this world, divided by the chance that a liar picks it.
% A false claim comes from a liar. A true one comes from an honest player, or from a liar by luck.
weight(said(Claim), Rate, 100) :- weighed(Claim), claim(Claim, Player, _), lie_rate(Player, Rate), not true(Claim).
weight(said(Claim), Rate * D * Readings + (100 - Rate) * N * Right, 100 * D * Readings) :-
    against_story(Claim, N, D), claim(Claim, Player, _), lie_rate(Player, Rate),
    Readings = #count { Reading : sensible(Claim, Reading) },
    Right = #count { Reading : right(Claim, Reading) }, Right > 0.

% Weigh: a lone Werewolf saw one of three center cards. So many are village roles, and so many the role claimed.
in_center(Role, Count) :-
    cards(Role, Number), before(werewolf, Time), Count <= Number,
    Count = #count { Center : center(Center), lies(Time, Center, Role) }.
village_in_center(Count) :-
    before(werewolf, Time), Count = #count { Center : center(Center), lies(Time, Center, Card), team(Card, village) }.
village_bluffs(Total) :- Total = #sum { Shares, Role : bluff(Role, Shares), team(Role, village) }.
weight(safe(Claim), (300 - Safe * Village) * Shares + Safe * Same * Total, 300 * Shares) :-
    weighed(Claim), claim(Claim, Player, Role), team(Role, village), acts(Player, werewolf),
    village_in_center(Village), in_center(Role, Same), Same <= Village,
    rate(safe, Safe), bluff(Role, Shares), village_bluffs(Total).

% Weigh: whoever has claimed two roles has lied once more.
weight(changed_role(Player), Rate, 100) :- changed_role(Player), lie_rate(Player, Rate).
