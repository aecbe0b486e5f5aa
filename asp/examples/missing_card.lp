% The missing card: everyone holds three numbered cards, and one more lies face down. The first to name it wins,
% and a player who names another is out. A turn may instead ask someone how many of their cards are above a number.
% Only the asker hears how many; the others hear "some" or "none". Whoever has to say "none" is paid with the next turn.
% Entries: Ann asks Bob above 5: 2, or some, or none. Ann names 7: right, or wrong.
% Header:  `players: Ann, Bob, Cat`, `me: Ann`, and my cards, as in `I see: 2; 5; 9`. `const hand: 2` deals fewer.
#const hand = 3.
#defined asked/1.
#defined logged/3.
#defined player/1.

card(1..hand * Players + 1) :- Players = #count { Player : player(Player) }.
cell(Player, Card; table, Card) :- player(Player), card(Card).

% Generate: the deal. Each player sees their own hand.
{ holds(Player, Card) : card(Card) } = hand :- player(Player).
{ holds(table, Card) : card(Card) } = 1.
sees_at_start(Player, Card) :- player(Player), holds(Player, Card).
secret(Card) :- holds(table, Card).

% Test: no card is lost, or in two places.
:- card(Card), #count { Place : holds(Place, Card) } != 1.

% Define: the moves, and whose they are.
mover(ask(Player, Other, Card), Player) :- player(Player), player(Other), Other != Player, card(Card), card(Card + 1).
mover(name(Player, Card), Player) :- player(Player), card(Card).
move(Move) :- mover(Move, _).

% Define: the answers.
above(Move, N) :- asked(Move), Move = ask(_, Other, Limit), N = #count { Card : holds(Other, Card), Card > Limit }.
answer(Move, none) :- above(Move, 0).
answer(Move, N) :- above(Move, N), N = 1..hand.
answer(name(Player, Card), right) :- asked(name(Player, Card)), holds(table, Card).
answer(name(Player, Card), wrong) :- asked(name(Player, Card)), not holds(table, Card).
winning(Move) :- answer(Move, right).
losing(Move) :- answer(Move, wrong).

% Define: only a number is whispered.
heard(Move, 1..hand, some) :- asked(Move).
heard(Move, Answer, Answer) :- asked(Move), Answer = (none; right; wrong).

% Define: the exception to the order of the seats.
next_turn(Other) :- logged(Last, ask(_, Other, _), none), not logged(Last + 1, _, _).

% Show: the moves as they are said.
wording(move, ask(Player, Other, Card), (Player, " asks ", Other, " above ", Card)) :- move(ask(Player, Other, Card)).
wording(move, name(Player, Card), (Player, " names ", Card)) :- move(name(Player, Card)).

#show holds/2.
