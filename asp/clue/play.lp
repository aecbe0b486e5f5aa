% How a game is played out: who decides what and when, and what a move changes. Simulated games, advice and `turn` follow
% it. A sheet has no true_now/1, and so makes nothing of it.
% Input:  true_now(Fact), the state of the game; asked(Move), the move that is being made; deciding(Decision) and
%         proposed/1, for the moves to choose from; card_number(Card, N), a card's place in its category, from 1;
%         and the fact `refereeing`, for house rules that should not touch a sheet.
% Output: due(Player, Decision, Order), invited(Player, Decision, Order), legal(Player, Move), set_up(Fact),
%         picks(Choice, Player, Move, Answer), seen_as/2, seen_as/3, at_start/1, becomes_true/1 and becomes_false/1;
%         and the story so far: last_turn/1, has_won/1, has_lost/1, has_finished/1, finished_as/2 and roll/2.
#defined true_now/1.
#defined deciding/1.
#defined card_number/2.
#defined refereeing/0.
#defined die/1.
#defined finishing/1.
#defined hand_is_shown/1.

% A simulated game deals any extra cards to the first seats, and gives the first seat the first suspect's pawn.
set_up(hand(Player, (Cards + Players - Seat) / Players)) :-
    seat(Player, Seat), to_deal(Cards), players(Players), hand_range(Player, Least, Most), Least < Most.
set_up(pawn(Player, Suspect)) :- on_board, seat(Player, N), card(Suspect, suspect), card_number(Suspect, N).
ring(Room, N - 1) :- card(Room, room), card_number(Room, N).
at_start(at_table(Player)) :- player(Player).

% Define: the story so far. The roll on the table binds whoever moves.
last_turn(Player) :- true_now(last_turn(Player)).
has_won(Player) :- true_now(won(Player)).
has_lost(Player) :- true_now(lost(Player)).
finished_as(Player, Nth) :- true_now(finished(Player, Nth)).
has_finished(Player) :- finished_as(Player, _).
roll(Player, Pips) :- true_now(rolled(Pips)), player(Player).
turn_has_begun :- true_now((rolled(_); added_move_made)).
must_leave(Player) :- hidden(_), true_now(at_table(Player)), not still_playing(Player).

% Define: the order within a turn. After each move the decisions are gone through from the top. A player may decline an
% invitation, and skips the turn if they have no legal move. The table draws one of its moves at random.
invited(table, leave, (0, 0)) :- must_leave(_).
invited(Player, accuse, (1, Order)) :- may_accuse_after(Player, Order), not turn_has_begun, not hidden(_).
invited(Player, ask, (2, 0)) :- on_board, last_turn(Player), not turn_has_begun.
invited(Player, accuse_first, (3, 0)) :- may_accuse_before(Player), not turn_has_begun, not hidden(_).
invited(table, roll, (4, 0)) :- die(_), next_turn(_), not roll(_, _).
due(Player, suggest, 1) :- next_turn(Player), not hidden(_).
due(Player, ask, 1) :- next_turn(Player), hidden(_).
due(Player, skip, 2) :- next_turn(Player).

% Define: the moves to choose from.
legal(Player, Move) :- proposed(Move), move(Move), mover(Move, Player).
legal(Player, skip_turn(Player)) :- deciding(skip), player(Player).
legal(table, roll_die(Pips)) :- deciding(roll), die(Pips).
legal(table, leave_table(Player)) :- deciding(leave), must_leave(Player).

% A move that a house rule adds takes no turn. A player may make one before the move that does.
may_add_a_move :- deciding(suggest), not true_now(added_move_made).
may_add_a_move :- deciding(ask), hidden(_), not true_now(added_move_made).
legal(Player, Move) :- may_add_a_move, player(Player), move(Move), not proposed(Move), not mover(Move, _).
legal(Player, Move) :- may_add_a_move, move(Move), not proposed(Move), mover(Move, Player).

% Whoever has several cards to show picks one. Whoever leaves the table may have to show them all.
picks(show(Player, Card), Player, Move, shows(Player, Card)) :- may_get(Move, shows(Player, Card)).
answer(leave_table(Player), Card, has(Card)) :- asked(leave_table(Player)), hand_is_shown(Player), holds(Player, Card).

% Define: who makes a move, and whether it takes their turn. An accusation at the end of a turn takes no new one.
usual_mover(Move, Player) :-
    asked(Move), Move = (suggest(Player, _); ask(Player, _, _); accuse(Player, _); skip_turn(Player)).
usual_mover(Move, table) :- asked(Move), Move = (roll_die(_); leave_table(_); enter(_, _); check(_, _)).
added_move(Move) :- asked(Move), not usual_mover(Move, _).
is_made_by(Move, Player) :- usual_mover(Move, Player), player(Player).
is_made_by(Move, Player) :- added_move(Move), next_turn(Player).
takes_the_turn(Player) :- asked((suggest(Player, _); ask(Player, _, _); skip_turn(Player))).
takes_the_turn(Player) :- asked(accuse(Player, _)), not may_accuse_after(Player, _).

% Define: what a move changes. Where a fact becomes both true and false, it is true.
becomes_false(last_turn(Player); added_move_made) :- takes_the_turn(_), player(Player).
becomes_false(rolled(Pips)) :- takes_the_turn(_), die(Pips).
becomes_false(at_table(Player)) :- asked(leave_table(Player)).
becomes_true(last_turn(Player)) :- takes_the_turn(Player).
becomes_true(rolled(Pips)) :- asked(roll_die(Pips)).
becomes_true(added_move_made) :- added_move(_).
becomes_true(won(Player)) :- is_made_by(Move, Player), winning(Move).
becomes_true(lost(Player)) :- is_made_by(Move, Player), losing(Move), not winning(Move).
becomes_true(finished(Player, Before + 1)) :-
    is_made_by(Move, Player), finishing(Move), not winning(Move), not losing(Move), still_playing(Player),
    Before = #count { Other : has_finished(Other), Other != Player }.

% Define: of several things that may be heard, the answer itself comes first.
all_hear(Move, Answer, Heard) :- heard(Move, Answer, Heard), Heard = Answer : heard(Move, Answer, Answer).
one_hears(Player, Move, Answer, Heard) :-
    heard(Player, Move, Answer, Heard), Heard = Answer : heard(Player, Move, Answer, Answer).

% Whoever hears no answer to a key or a guess does not learn its cards either.
seen_as(Move, ask(Asker, Player, ())) :- asked(Move), Move = ask(Asker, Player, _), on_board, not heard(Move, _, _).
seen_as(Move, accuse(Player, ())) :- asked(Move), Move = accuse(Player, _), not heard(Move, _, _).
seen_as(Player, Move, Move) :- seen_as(Move, _), heard(Player, Move, _, _).

% Define: a house rule's score takes the place of the usual one, and the highest wins.
standing_score(Player, Score) :- final_score(Player, Score).
standing_score(Player, Score) :- usual_score(Player, Score), not final_score(Player, _).
final_winner(Player) :-
    standing_score(Player, Score), player(Player), Score >= Other : standing_score(Rival, Other), player(Rival).

% The facts that the state may come to hold. To list them only saves time.
fluent(last_turn(Player); won(Player); lost(Player); added_move_made) :- player(Player).
fluent(finished(Player, Nth)) :- hidden(_), player(Player), seat(_, Nth).
fluent(rolled(Pips)) :- die(Pips).

#show due/3.
#show legal/2.
