% The deal: one answer set for each way that the cards could lie.
% Input:  card(Card, Category), player(Player), seat(Player, N), and from the header, where it has them:
%         stated_hand(Player, Size), hidden(Count), table_size(Count), face_up(Card), own_card(Player, Card).
% Output: holds(Place, Card), where Place is a player, the envelope or the table; hand_size(Player, Size).
#defined card/2.
#defined player/1.
#defined seat/2.
#defined stated_hand/2.
#defined hidden/1.
#defined table_size/1.
#defined face_up/1.
#defined own_card/2.

category(Category) :- card(_, Category).
place(Player) :- player(Player).
place(envelope).
place(table) :- table_size(_).
cell(Place, Card) :- place(Place), card(Card, _).

% The envelope takes one card of each category, unless the header hides more.
in_envelope(Category, 1) :- category(Category), not hidden(_).
in_envelope(Category, Count) :- category(Category), hidden(Count).

% Where the header gives no sizes, the cards that are left go round, so hands differ by one at most.
to_deal(Cards - Aside) :-
    Cards = #count { Card : card(Card, _) },
    Aside = #sum { Count, Category : in_envelope(Category, Count); Count : table_size(Count) }.
players(Count) :- Count = #count { Player : player(Player) }.
hand_range(Player, Size, Size) :- stated_hand(Player, Size).
hand_range(Player, Cards / Players, (Cards + Players - 1) / Players) :-
    player(Player), not stated_hand(Player, _), to_deal(Cards), players(Players).

% Generate: fill the envelope, every hand and the table.
{ holds(envelope, Card) : card(Card, Category) } = Count :- in_envelope(Category, Count).
Least { holds(Player, Card) : card(Card, _) } Most :- hand_range(Player, Least, Most).
{ holds(table, Card) : card(Card, _) } = Count :- table_size(Count).

% Define: the size of each hand, and what a player must learn to win.
hand_size(Player, Size) :- hand_range(Player, Size, Size).
hand_size(Player, Size) :-
    hand_range(Player, Least, Most), Least < Most, Size = Least..Most, { holds(Player, Card) : card(Card, _) } = Size.
secret(Card) :- holds(envelope, Card).

% Test: no card is lost, or in two places.
:- card(Card, _), #count { Place : holds(Place, Card) } != 1.

% Test: cards that lie face up are on the table, and the hand that I see is my whole hand.
:- face_up(Card), not holds(table, Card).
:- own_card(Player, Card), not holds(Player, Card).
:- own_card(Player, _), holds(Player, Card), not own_card(Player, Card).

#show holds/2.
