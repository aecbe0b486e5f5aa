% The arithmetic of a liar's story: how unlikely it is that a liar would hit on just this claim.
% clingo has whole numbers only, so odds of N to D are kept as the two numbers. No role is named here.
% Input:  weighed(Claim), bluff(Role, Shares), extra_shares(Role, Card, Shares).
% Output: against_story(Claim, N, D): a liar makes this claim D times in N.
#defined declining/1.
#defined may_decline/1.
#defined decline_rate/1.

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
against_parts(Claim, N, D) :- against(Claim, Index, N, D), not part(Claim, Index + 1, _, _).

% Define: a liar's story declines an optional action as often as players really do.
tells_of_acting(Claim) :- weighed(Claim), of_action(Claim, _, Turn), turn(Turn, Role, _), may_decline(Role).
story_percent(Claim, Percent) :- weighed(Claim), declining(Claim), decline_rate(Percent).
story_percent(Claim, 100 - Percent) :- tells_of_acting(Claim), not declining(Claim), decline_rate(Percent).
scaled_story(Claim, 100 * N, Percent * D) :-
    against_parts(Claim, N, D), story_percent(Claim, Percent), 0 < Percent, Percent < 100, N <= longest_odds / 100.
against_story(Claim, N, D) :- scaled_story(Claim, N, D).
against_story(Claim, N, D) :- against_parts(Claim, N, D), not scaled_story(Claim, _, _).
