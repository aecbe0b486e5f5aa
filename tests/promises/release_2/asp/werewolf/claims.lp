% When a claim is true. It is about the card that its maker was dealt, and what they did and saw with it.
% Input:  logged(Step, claim(Player), Claim), or considered(Claim) for one that is not in the log.
%         A Claim is told(Player, Role, Parts), spelt out as part(Claim, Index, Place, Card). The Card may be unsaid.
%         The Place may be nobody, or center(N) for the Nth center card that is mentioned without its number.
% Output: true(Claim).
#defined logged/3.
#defined considered/1.
#defined part/4.

considered(Claim) :- logged(_, claim(_), Claim).
claim(told(Player, Role, Parts), Player, Role) :- considered(told(Player, Role, Parts)).

% Define: the turn that each part is about. From a role that meets others, bare names are the company that it saw.
about(Claim, Index, Role, Role) :- claim(Claim, _, Role), part(Claim, Index, _, _), not handed_on(Claim, Index).
company(Claim, Index, Place) :- about(Claim, Index, _, Role), meets(Role, _), part(Claim, Index, Place, unsaid),
                                not center(Place), not unnumbered(Claim, Index).
unnumbered(Claim, Index) :- part(Claim, Index, center(_), _).
of_action(Claim, Index, Turn) :- about(Claim, Index, Turn, _), not company(Claim, Index, _).

% Define: the ways to read a claim, which differ in the center cards that it means.
lineup((First, Second, Third)) :-
    center(First), center(Second), center(Third), First != Second, First != Third, Second != Third.
nth((First, Second, Third), (center(1), First; center(2), Second; center(3), Third)) :- lineup((First, Second, Third)).
reading(Claim, plain) :- considered(Claim), not unnumbered(Claim, _).
reading(Claim, Lineup) :- considered(Claim), unnumbered(Claim, _), lineup(Lineup).
means(Claim, Reading, Index, Place) :-
    reading(Claim, Reading), part(Claim, Index, Place, _), not unnumbered(Claim, Index).
means(Claim, Reading, Index, Place) :-
    reading(Claim, Reading), part(Claim, Index, center(N), _), nth(Reading, (center(N), Place)).

% Define: the actions that a reading could be an account of.
covers(Claim, Reading, Index, Action) :-
    of_action(Claim, Index, _), part(Claim, Index, _, unsaid),
    means(Claim, Reading, Index, Place), touches(Action, Place).
covers(Claim, Reading, Index, Action) :-
    of_action(Claim, Index, _), means(Claim, Reading, Index, Place), reveals(Action, Place).
fits(Claim, Reading, Turn, Action) :-
    claim(Claim, Player, _), about(Claim, Some, Turn, Role), covers(Claim, Reading, Some, Action),
    option(Role, Player, Action), covers(Claim, Reading, Index, Action) : of_action(Claim, Index, Turn).
senseless(Claim, Reading) :- reading(Claim, Reading), of_action(Claim, _, Turn), not fits(Claim, Reading, Turn, _).
senseless(Claim, Reading) :-
    means(Claim, Reading, Index, Place), means(Claim, Reading, Later, Place), Index < Later,
    of_action(Claim, Index, Turn), of_action(Claim, Later, Turn).
sensible(Claim, Reading) :- reading(Claim, Reading), not senseless(Claim, Reading).

% Define: whether it happened.
happened(Claim, Reading, Turn) :- claim(Claim, Player, _), fits(Claim, Reading, Turn, Action), may(Player, Turn, Action).
wrong(Claim, Reading) :- sensible(Claim, Reading), of_action(Claim, _, Turn), not happened(Claim, Reading, Turn).
wrong(Claim, Reading) :-
    sensible(Claim, Reading), of_action(Claim, Index, Turn), part(Claim, Index, _, Card), Card != unsaid,
    means(Claim, Reading, Index, Place), before(Turn, Time), not lies(Time, Place, Card).
wrong_company(Claim) :- claim(Claim, Player, _), company(Claim, _, Other), Other != nobody, not sees_awake(Player, Other).
wrong_company(Claim) :-
    claim(Claim, Player, _), company(Claim, _, _), sees_awake(Player, Other), not company(Claim, _, Other).
right(Claim, Reading) :-
    claim(Claim, Player, Role), dealt(Player, Role), sensible(Claim, Reading),
    not wrong(Claim, Reading), not wrong_company(Claim).
true(Claim) :- right(Claim, _).
