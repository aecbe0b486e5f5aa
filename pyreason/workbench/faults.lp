% The faults of a game that one world can show. `rules check` adds these rules to the game's, asks a few moves, and
% reports each kind of fault that is a brave consequence.
% Input:  _own_game, unless the game is a built-in one; _added(Move), for an asked move that a house rule adds;
%         _in_use(Name), for an optional predicate that the game derives in the reasoner's sense;
%         _expects_answers, if it answers moves and has no state; _steady_movers, if no move changes mover/2.
% Output: _seen_error(Atom, Message) and _seen_warning(Atom, Message). The rule that derives Atom gets the blame.
%         Message is a text, followed by a term for each of its braces.

_seen_error(holds(Place, Item), ("{} can be true but is not a cell, so no sheet shows it", holds(Place, Item))) :-
    holds(Place, Item), not cell(Place, Item), not cell(Item, Place).
_seen_error(holds(Place, Item), ("{} is not a cell; the place comes first, and then the item", holds(Place, Item))) :-
    holds(Place, Item), not cell(Place, Item), cell(Item, Place).
_seen_warning(sheet_square(Place, X, Y), ("sheet_square/3 lays out {}, which is the place of no cell", Place)) :-
    _own_game, sheet_square(Place, X, Y), not cell(Place, _).

% A move that ends its mover's game needs no answer.
_needs_answer(Move) :- _own_game, move(Move).
_needs_answer(Move) :- _added(Move).
_seen_warning(move(Move), ("{} is a move, but gets no answer in some worlds", Move)) :-
    _expects_answers, _needs_answer(Move), asked(Move),
    not answer(Move, _), not answer(Move, _, _), not winning(Move), not losing(Move).
_seen_warning(losing(Move), ("in one world {} both wins and loses; it counts as a win", Move)) :-
    _own_game, asked(Move), winning(Move), losing(Move).

% Arithmetic on anything but a number is undefined, so that its rule does not apply.
_is_a_chance(N) :- chance(_, _, N), N + 0 > 0.
_seen_warning(Atom, ("{} gives no answer, since a chance is a number above 0", Atom)) :-
    chance(Move, Answer, N), Atom = chance(Move, Answer, N), not _is_a_chance(N), 1 { move(Move); asked(Move) }.
_seen_warning(chance(Move, Answer, 1), (Text, Move, Answer)) :-
    asked(Move), answer(Move, Answer), chance(Move, _, _), not chance(Move, Answer, _), Text =
    "beside its chances, {} can get {} by answer/2, which has none; advice and the arena ignore that answer there".

_is_a_score(Score) :- final_score(_, Score), Score = Score + 0.
_seen_warning(Atom, ("the rules derive {}, but a score is a number", Atom)) :-
    _own_game, _in_use(final_score), final_score(Player, Score), Atom = final_score(Player, Score),
    not _is_a_score(Score).
_seen_warning(mover(Move, nobody), ("mover/2 gives {} to nobody, so anyone may make it", Move)) :-
    _own_game, _in_use(mover), _steady_movers, asked(Move), not mover(Move, _).
