% Whether a claim that I might make could be called out by a player with nothing to hide, from their own card.
% Input:  floated(Claim), with its part/4.
% Output: exposed(Claim), borne_out(Claim).
#defined floated/1.

considered(Claim) :- floated(Claim).
witness(Player, Other) :- other(Player, Other), not hides(Other), floated(told(Player, _, _)).

% Define: the cards that the story needs: its maker's own, and those seen elsewhere.
needs(Claim, Role, 0) :- floated(Claim), claim(Claim, _, Role).
needs(Claim, Card, Index) :-
    floated(Claim), claim(Claim, Player, _), part(Claim, Index, Place, Card), Place != Player, Card != unsaid.
spare(Claim, Card, Number - Needed) :-
    needs(Claim, Card, _), cards(Card, Number), Needed = #count { Index : needs(Claim, Card, Index) }.

% Too many witnesses were dealt one of those cards.
contradicted(Claim) :-
    spare(Claim, Card, Spare), claim(Claim, Player, _),
    #count { Other : witness(Player, Other), dealt(Other, Card), not part(Claim, _, Other, Card) } > Spare.

% A witness was not dealt what the story says.
contradicted(Claim) :-
    floated(Claim), claim(Claim, Player, _), part(Claim, _, Other, Card), Card != unsaid,
    witness(Player, Other), not dealt(Other, Card).

% A witness is named as company and was not, or would have seen its maker awake and did not.
contradicted(Claim) :-
    floated(Claim), claim(Claim, Player, _), company(Claim, _, Other), witness(Player, Other),
    not sees_awake(Player, Other).
contradicted(Claim) :-
    floated(Claim), claim(Claim, Player, Role), counts_as(Role, Kind), witness(Player, Other), looks_for(Other, Kind).

exposed(Claim) :- contradicted(Claim), not true(Claim).

% Define: whether the cards that the story shows were dealt as it says, so that even a Seer would have seen the same.
% A story that its maker's own card has changed needs someone to own up to changing it, so it is never borne out.
belied(Claim, Reading) :-
    floated(Claim), claim(Claim, Player, _), means(Claim, Reading, Index, Place), Place != Player,
    part(Claim, Index, _, Card), Card != unsaid, not dealt(Place, Card).
belied(Claim, Reading) :-
    floated(Claim), claim(Claim, Player, Role), means(Claim, Reading, Index, Player),
    part(Claim, Index, _, Card), Card != unsaid, Card != Role.
borne_out(Claim) :- floated(Claim), sensible(Claim, Reading), not belied(Claim, Reading).
