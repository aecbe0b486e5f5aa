% A bluff against those who read habits: keep naming one card of my own, as if I could not find it, beside cards that
% may be in the envelope. The decoy is the first card of my hand by name.
decoy(Card) :- me(Me), certain(Me, Card), Card <= Other : certain(Me, Other).

prefer(suggest(Me, Cards), 1) :-
    legal(suggest(Me, Cards)), decoy(Decoy), names(Cards, Decoy),
    possible(envelope, Card) : names(Cards, Card), Card != Decoy.
