% The game in play: who decides what, which moves that decision allows, what they change, and what the others see.
% Input:  true_now(Fact) and happened(Move, Answer); next_event/1 and review/2, from phases.lp; turn_of/1, from
%         turns.lp; and placed_by(Step, Player) for each theory in the log.
% Output: due(Player, Decision), for move, theory, review or last_chance, or the table's conference or close;
%         legal(Player, Move): a move of moves.lp, place(Sector, Object) for a theory, pass(Player), and so on;
%         seen_as(Move, Seen); and for the other files, took_place/1, just_placed/1 and outcome/2.
#defined seat/2.
#defined action/3.
#defined placed_by/2.
#defined true_now/1.
#defined happened/2.
#defined losing/1.

% Reviews come first. Each is made by the theory's owner, who has no choice in it.

% A right theory goes on turning up the others on its sector.
up_for_review(Step, Sector) :- placed(Step, theory(Sector, _), _, right).
unreviewed(Order, Step) :- review(Order, Step), placed_by(Step, _), not turned_up(Step).
awaits_review(Player, Sector) :- unreviewed(_, Step), placed(Step, theory(Sector, _), _, _), placed_by(Step, Player).
first_to_review(Step) :- unreviewed(Order, Step), Order <= Other : unreviewed(Other, _).
reviewer(Player) :- first_to_review(Step), placed_by(Step, Player).
next_review(Theory) :- first_to_review(Step), placed(Step, Theory, _, _).

reviewing :- reviewer(_), not true_now(review_skipped).
reviewing :- reviewer(_), game_over.
due(Player, review) :- reviewing, reviewer(Player).
legal(Player, Theory) :- due(Player, review), next_review(Theory).

% Then come the events. In a theory phase, and for the last chances, the players decide in order from the rear.

under_way(Event) :- next_event(Event), not took_place(Event), Event <= Other : next_event(Other), not took_place(Other).
allowance(Player, theory, Count) :- under_way(theory_phase(_)), may_theorize(Player, Count).
allowance(Player, last_chance, Count) :- under_way(last_chances), last_chance(Player, _, Count).
room(Player, Count - Used) :-
    allowance(Player, _, Count), not true_now(finished(Player)), Used = #count { N : true_now(used(Player, N)) }.
chance_left(Player, Behind) :- under_way(last_chances), last_chance(Player, Behind, _), room(Player, _).

% A log need not say who passed: whoever is behind a player who has placed a theory has had their turn.
overtaken(Place) :- under_way(theory_phase(_)), true_now(used(Other, _)), in_line(Other, Ahead), Place = 1..Ahead - 1.
deciding(Player, Place) :- room(Player, _), in_line(Player, Place), not overtaken(Place).

due(Player, Decision) :-
    allowance(Player, Decision, _), deciding(Player, Place), not reviewing, Place <= Other : deciding(_, Other).
legal(Player, place(Sector, Object)) :-
    due(Player, (theory; last_chance)), may_place(Sector, Object), not room(Player, 0).
legal(Player, locate(Sector, Before, After)) :-
    due(Player, last_chance), may_make(locate(Sector, Before, After)), not just_placed(_).
legal(Player, pass(Player)) :- due(Player, (theory; last_chance)).

% The table holds a conference, and closes any other event once everyone has decided.
due(the(table), conference) :- under_way(conference(_)), not reviewing.
due(the(table), close) :- under_way(_), not under_way(conference(_)), not deciding(_, _), not reviewing.
legal(the(table), conference(Name)) :- due(the(table), conference), under_way(conference(Name)).
legal(the(table), close(Event)) :- due(the(table), close), under_way(Event).

% With no review and no event, it is a player's turn.

due(Player, move) :- turn_of(Player), not reviewing, not under_way(_), not game_over.
legal(Player, Move) :- due(Player, move), may_make(Move).

% What a move changes.

becomes_true(outcome(Player, winning)) :- happened(Move, _), winning(Move), to_move(Player).
becomes_true(outcome(Player, losing)) :- happened(Move, _), losing(Move), to_move(Player).
outcome(Step, Outcome) :- true_now(outcome(Player, Outcome)), Step = #max { Own : action(Own, Player, _) }.

becomes_true(used(Player, N); placed_on(Player, Sector)) :-
    happened(place(Sector, _), _), to_move(Player), room(Player, N).
becomes_true(finished(Player)) :- happened(place(_, _), _), to_move(Player), room(Player, 1).
becomes_true(finished(Player)) :- happened((pass(_); locate(_, _, _)), _), to_move(Player), room(Player, _).
just_placed(Sector) :- to_move(Player), true_now(placed_on(Player, Sector)).

% A late locate scores by how far behind its player was before making it.
becomes_true(took_place(last_chance(Player, Behind))) :-
    happened(_, _), to_move(Player), chance_left(Player, Behind).

% A review that a log skips is due again when the next event is over.
becomes_true(review_skipped) :- happened((survey(_, _, _); target(_); research(_); locate(_, _, _)), _), reviewer(_).

becomes_true(took_place(Event)) :- happened(close(Event), _).
becomes_true(took_place(conference(Name))) :- happened(conference(Name), _).
becomes_false(Fact) :- happened(close(_), _), for_one_event(Fact).
for_one_event(review_skipped; finished(Player); used(Player, 1..9)) :- seat(Player, _).
for_one_event(placed_on(Player, Sector)) :- seat(Player, _), sector(Sector).
took_place(Event) :- true_now(took_place(Event)).

% To list the facts that can come to be true only saves time.
fluent(Fact) :- for_one_event(Fact).
fluent(outcome(Player, (winning; losing)); took_place(last_chance(Player, 1..5))) :- seat(Player, _).
fluent(took_place(last_chances; theory_phase(1..70); conference(Name))) :- seat(_, 1), conference_at(Name, _).

% What the others see of a move that hearing.lp conceals.

asked(theory(Sector, Object)) :- asked(place(Sector, Object)).
seen_as(place(Sector, Object), place(Sector, unseen)) :-
    asked(place(Sector, Object)), concealed(theory(Sector, Object)).
seen_as(target(Sector), target(unseen)) :- asked(target(Sector)), concealed(Move), Move = target(Sector).
seen_as(locate(Sector, Before, After), locate(unseen, unseen, unseen)) :- concealed(locate(Sector, Before, After)).

#show due/2.
