% Courtiers, for two to four, after Love Letter. Everyone holds one card. On a turn a player draws a second, and plays
% one of the two. The last player left wins, or else the highest card when only one is left to draw.
%   guard     names another player's card, but not a guard; if right, that player is out
%   priest    sees another player's card              baron      compares cards with another player; the lower is out
%   handmaid  protects its player for a round         prince     has any player drop their card and draw
%   king      swaps cards with another player         countess   must be played beside the king or a prince
%   princess  puts out whoever plays or drops her
% Entries: Ann draws: priest, or Bob draws. Ann plays guard on Bob for baron: miss. Bob plays handmaid.
% Header:  `players: Ann, Bob, Cat` and `me: Ann`. The game begins with everyone drawing a card.
#defined player/1. #defined seat/2. #defined asked/1. #defined happened/2. #defined true_now/1.

% card(Card, Value, Copies).
card(guard, 1, 5; priest, 2, 2; baron, 3, 2; handmaid, 4, 2; prince, 5, 2; king, 6, 1; countess, 7, 1; princess, 8, 1).
card(Card) :- card(Card, _, _).
cell(Player, Card) :- player(Player), card(Card).
holds(Player, Card) :- true_now((hand(Player, Card); drawn(Player, Card))).

at_start(turn(Player)) :- seat(Player, 1).
at_start(played(Card, 0)) :- card(Card).
playing(Player) :- player(Player), not true_now(out(Player)).

% Define: drawing. A card is as likely as it has copies left, so the deck needs no order.
empty_handed(Player) :- playing(Player), not true_now(hand(Player, _)).
mover(draw(Player), Player) :- empty_handed(Player).
mover(draw(Player), Player) :- true_now(turn(Player)), not empty_handed(_), not true_now(drawn(_, _)).
in_hands(Card, Count) :-
    card(Card), Count = #count { Player : true_now(hand(Player, Card)) }.
chance(draw(Player), Card, Copies - Played - Held) :-
    asked(draw(Player)), card(Card, _, Copies), true_now(played(Card, Played)), in_hands(Card, Held), Played + Held < Copies.
becomes_true(hand(Player, Card)) :- happened(draw(Player), Card), card(Card), empty_handed(Player).
becomes_true(drawn(Player, Card)) :- happened(draw(Player), Card), card(Card), not empty_handed(Player).

% Define: what a card may be aimed at. With nobody to aim at, it is played to no effect.
open(Player, Other) :- player(Player), playing(Other), Other != Player, not true_now(safe(Other)).
aim(Player, guard, (Other, Card)) :- open(Player, Other), card(Card), Card != guard.
aim(Player, (priest; baron; prince; king), Other) :- open(Player, Other).
aim(Player, prince, Player; Player, (handmaid; countess; princess), none) :- player(Player).
aim(Player, (guard; priest; baron; king), none) :- player(Player), not open(Player, _).
barred(Player, (king; prince)) :- holds(Player, countess).
mover(play(Player, Card, Aim), Player) :-
    true_now(drawn(Player, _)), holds(Player, Card), aim(Player, Card, Aim), not barred(Player, Card).
move(Move) :- mover(Move, _).

% Define: the card that a player keeps, and what everyone then holds.
keeps(Player, Kept) :- asked(play(Player, Card, _)), true_now(hand(Player, Card)), true_now(drawn(Player, Kept)).
keeps(Player, Kept) :- asked(play(Player, Card, _)), true_now(hand(Player, Kept)), Kept != Card.
keeps(Other, Card) :- asked(play(Player, _, _)), true_now(hand(Other, Card)), Other != Player.
lower(One, Other, Card) :- keeps(One, Card), keeps(Other, Better), card(Card, Low, _), card(Better, High, _), Low < High.

% Define: the answers. Whoever goes out shows their card.
answer(Move, out(Other, Card)) :- asked(Move), Move = play(_, guard, (Other, Card)), keeps(Other, Card).
answer(Move, miss) :- asked(Move), Move = play(_, guard, (Other, Card)), not keeps(Other, Card).
answer(Move, Card) :- asked(Move), Move = play(_, priest, Other), keeps(Other, Card).
answer(Move, out(Loser, Card)) :-
    asked(Move), Move = (play(Loser, baron, Winner); play(Winner, baron, Loser)), lower(Loser, Winner, Card).
answer(Move, tie) :- asked(Move), Move = play(Player, baron, Other), keeps(Player, Card), keeps(Other, Card).
answer(Move, drops(Other, Card)) :- asked(Move), Move = play(_, prince, Other), keeps(Other, Card), Card != princess.
answer(Move, out(Other, princess)) :- asked(Move), Move = play(_, prince, Other), keeps(Other, princess).
answer(Move, swaps(Mine, Yours)) :- asked(Move), Move = play(Player, king, Other), keeps(Player, Mine), keeps(Other, Yours).
answer(Move, out(Player, Card)) :- asked(Move), Move = play(Player, princess, _), keeps(Player, Card).

% Define: the others hear all but a card that is drawn or looked at, and only the two who swap see their cards.
heard(Move, Answer, Answer) :- answer(Move, Answer), Answer = (miss; tie; out(_, _); drops(_, _)).
heard(Other, play(Player, king, Other), Answer, Answer) :- answer(play(Player, king, Other), Answer).

% Define: what a card changes.
becomes_false(Fact) :- happened(play(_, _, _), _), true_now(Fact), Fact = (hand(_, _); drawn(_, _); turn(_)).
gives_up(Player, Card) :- happened(_, (out(Player, Card); drops(Player, Card))).
swapped(Player, Yours; Other, Mine) :- happened(play(Player, king, Other), swaps(Mine, Yours)).
becomes_true(hand(Player, Card)) :- keeps(Player, Card), not gives_up(Player, _), not swapped(Player, _).
becomes_true(hand(Player, Card)) :- swapped(Player, Card).
becomes_true(out(Player)) :- happened(_, out(Player, _)).
becomes_true(safe(Player)) :- happened(play(Player, handmaid, _), _).
becomes_false(safe(Player)) :- happened(draw(Player), _), true_now(turn(Player)), not empty_handed(Player).
face_up(Card, Count) :-
    card(Card), Count = 1..2, #count { played : happened(play(_, Card, _), _); given : gives_up(_, Card) } = Count.
becomes_false(played(Card, N)) :- face_up(Card, _), true_now(played(Card, N)).
becomes_true(played(Card, N + Count)) :-
    face_up(Card, Count), true_now(played(Card, N)), card(Card, _, Copies), N + Count <= Copies.

% Define: the turn passes to the next player who is still in.
stays(Other, (To - From + 3) \ 4) :-
    happened(play(Player, _, _), _), seat(Player, From), seat(Other, To), playing(Other), not becomes_true(out(Other)).
becomes_true(turn(Player)) :- stays(Player, Seats), Seats <= Others : stays(_, Others).

% Define: the end.
game_over :- #count { Player : playing(Player) } <= 1.
game_over :-
    not empty_handed(_), not true_now(drawn(_, _)),
    #sum { N, Card : true_now(played(Card, N)); 1, Player : playing(Player) } >= 15.
final_score(Player, Value) :- game_over, true_now(hand(Player, Card)), card(Card, Value, _).

% Show: the moves and the answers as they are said.
wording(move, draw(Player), (Player, " draws")) :- player(Player).
wording(move, play(Player, Card, none), (Player, " plays ", Card)) :- player(Player), card(Card).
wording(move, play(Player, Card, Other), (Player, " plays ", Card, " on ", Other)) :-
    player(Player), player(Other), Card = (priest; baron; prince; king).
wording(move, play(Player, guard, (Other, Card)), (Player, " plays guard on ", Other, " for ", Card)) :-
    player(Player), player(Other), card(Card).
wording(answer, out(Player, Card), (Player, " is out with ", Card); answer, drops(Player, Card), (Player, " drops ", Card)) :-
    player(Player), card(Card).
wording(answer, swaps(Mine, Yours), (Mine, " for ", Yours)) :- card(Mine), card(Yours).

#show at_start/1.
