% How the strategies of the Kripke Clue study (github.com/BVJongsma/ClueModel) draw a suggestion: a first card from all
% that fit, and then one from each category that is left. Where no card of a category fits, any will do.
% Input:  fits(Card); and fits_first(Card), where the first card is to be of another kind than the rest.
% Output: prefer(Move, Weight); nameable(Card), for a card that some legal suggestion names.
#defined fits/1.
#defined fits_first/1.

nameable(Card) :- legal(suggest(_, Cards)), names(Cards, Card).
has_a_fit(Category) :- nameable(Card), fits(Card), card(Card, Category).
may_draw(Card) :- nameable(Card), fits(Card).
may_draw(Card) :- nameable(Card), card(Card, Category), not has_a_fit(Category).
may_begin(Card) :- nameable(Card), fits_first(Card).

prefer(suggest(Me, Cards), 1) :- legal(suggest(Me, Cards)), not may_begin(_), may_draw(Card) : names(Cards, Card).

% The first card spares a draw from its own category, which makes the suggestion that many times likelier.
begins_with(Cards, Category) :-
    legal(suggest(_, Cards)), names(Cards, First), may_begin(First), card(First, Category),
    may_draw(Card) : names(Cards, Card), Card != First.
to_draw_from(Category, Count) :- card(_, Category), Count = #count { Card : may_draw(Card), card(Card, Category) }.
prefer(suggest(Me, Cards), Count) :- me(Me), begins_with(Cards, Category), to_draw_from(Category, Count).

#show prefer/2.
