% Reading the opponents: a house rule that weighs the deals by what the other players choose to name. It is never on by
% default, and it rules nothing out. Each has a hidden habit, which their suggestions reveal: they name their own cards
% seldom, evenly or often. Use it as `--rules asp/clue/habits.lp`, or for one seat as `believes=clue/habits.lp`.
% Output: habit(Player, Habit).
#defined logged/3. #defined names/2. #defined card/2. #defined holds/2.

% liking(Habit, Own, Other): the weights with which a player picks a card of their own, and any other, from a category.
liking(seldom, 1, 5; evenly, 1, 1; often, 5, 1).
% share(Habit, N): how many of six players have it. Most people avoid their own cards, and a few lean on them.
share(seldom, 3; evenly, 2; often, 1).

named(Step, Player, Card) :- logged(Step, suggest(Player, Cards), _), names(Cards, Card).

% Generate: a habit for each player who has suggested.
{ habit(Player, Habit) : share(Habit, _) } = 1 :- named(_, Player, _).
detail(habit(Player, Habit)) :- habit(Player, Habit).
weight(habit(Player), N, 6) :- habit(Player, Habit), share(Habit, N).

% Define: the chance of each card that was named is its weight, over that of its whole category.
weight(own(Step, Card), Own, Other) :-
    named(Step, Player, Card), holds(Player, Card), habit(Player, Habit), liking(Habit, Own, Other).
cards_of(Category, Size) :- card(_, Category), Size = #count { Card : card(Card, Category) }.
held(Player, Category, Held) :-
    named(_, Player, _), cards_of(Category, _), Held = #count { Card : card(Card, Category), holds(Player, Card) }.
weight(all(Step, Category), Other * Size, Own * Held + Other * (Size - Held)) :-
    named(Step, Player, Card), card(Card, Category), cards_of(Category, Size), held(Player, Category, Held),
    habit(Player, Habit), liking(Habit, Own, Other).

#show habit/2.
