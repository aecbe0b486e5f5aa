% Kripke Clue, as one file: a suggestion goes to the next player alone, and the first to know the envelope wins.
% Entries: Ann suggests Plum, Rope: Bob shows Rope, or Bob shows, or Bob passes.
% Header:  `players: Ann, Bob, Cat`, `me: Ann`, and my cards, as in `I see: green; rope; axe`.
#defined asked/1.
#defined player/1.
#defined seat/2.

suspect(green, "Green"; mustard, "Mustard"; plum, "Plum"; scarlett, "Scarlett").
weapon(candlestick, "Candlestick"; dagger, "Dagger"; pipe, "Pipe"; revolver, "Revolver"; rope, "Rope").
weapon(wrench, "Wrench"; axe, "Axe").
card(Card, Name) :- suspect(Card, Name).
card(Card, Name) :- weapon(Card, Name).
cell(Player, Card; envelope, Card) :- player(Player), card(Card, _).

% Generate: the envelope hides a suspect and a weapon, and every player has three cards, which only they see.
{ holds(envelope, Card) : suspect(Card, _) } = 1.
{ holds(envelope, Card) : weapon(Card, _) } = 1.
{ holds(Player, Card) : card(Card, _) } = 3 :- player(Player).
sees_at_start(Player, Card) :- player(Player), holds(Player, Card).
secret(Card) :- holds(envelope, Card).

% Test: no card is lost, or in two places.
:- cell(envelope, Card), #count { Place : holds(Place, Card) } != 1.

% Define: on their turn, a player names a suspect and a weapon.
move(suggest(Player, Suspect, Weapon)) :- player(Player), suspect(Suspect, _), weapon(Weapon, _).
mover(Move, Player) :- move(Move), Move = suggest(Player, _, _).

% Define: the next player shows one of the two, or passes.
next(Player, Next) :- seat(Player, N), seat(Next, N \ Seats + 1), Seats = #count { Other : player(Other) }.
asks(Move, Next, (Suspect; Weapon)) :- asked(Move), Move = suggest(Player, Suspect, Weapon), next(Player, Next).
answer(Move, shows(Next, Card)) :- asks(Move, Next, Card), holds(Next, Card).
answer(Move, passes(Next)) :- asks(Move, Next, _), not answer(Move, shows(Next, _)).

% Define: the others learn only whether a card was shown, but its owner knows which.
heard(Move, passes(Next), passes(Next)) :- asks(Move, Next, _).
heard(Move, shows(Next, Card), shows(Next)) :- asks(Move, Next, Card).
heard(Next, Move, shows(Next, Card), shows(Next, Card)) :- asks(Move, Next, Card).

% Show: the log reads as that of the built-in game does.
wording(item, Card, Name) :- card(Card, Name).
wording(move, suggest(Player, S, W), (Player, " suggests ", Suspect, ", ", Weapon)) :-
    player(Player), suspect(S, Suspect), weapon(W, Weapon).
wording(answer, passes(Player), (Player, " passes"); answer, shows(Player), (Player, " shows")) :- player(Player).
wording(answer, shows(Player, Card), (Player, " shows ", Name)) :- player(Player), card(Card, Name).

#show holds/2.
