% A lone Werewolf likes to claim the role that it saw in the center, since no other player can hold that card.
% Input:  weighed(Claim), rate(safe, Percent), bluff(Role, Shares).
% Output: weight(safe(Claim), N, D): how much likelier or less likely that makes the role claimed.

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
