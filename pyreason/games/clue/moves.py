"""Moves and their answers: as the referee's steps, as entries of a log, and as a catalogue to rank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from pyreason.advice.catalogue import Catalogue
from pyreason.engine.rules.history import UNSEEN
from pyreason.engine.rules.outline import sliced
from pyreason.engine.rules.vocabulary import ANSWER, CHANCE, LOSING, PART, SECRET, WINNING, WORLD
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.events import (
    Accusation,
    CardQuestion,
    ClueEvent,
    Holding,
    Location,
    Reply,
    Suggestion,
    move_term,
    names_facts,
)
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ClueTable
from pyreason.model.game import AddedMove
from pyreason.play.translation import Step

Asking = Suggestion | CardQuestion


def suggestions(table: ClueTable, player: str) -> tuple[Suggestion, ...]:
    return tuple(Suggestion(player, cards) for cards in product(*table.deck.categories.values()))


def key_questions(table: ClueTable, player: str) -> tuple[CardQuestion, ...]:
    return tuple(CardQuestion(player, other, (card,)) for other in table.after(player) for card in table.deck.cards)


def move_facts(predicate: str, moves: Iterable[Asking | Accusation]) -> list[Term]:
    """`predicate` is `proposed`, to learn which are legal, or `asked`, for their answers."""
    return [fact for move in moves for fact in ((predicate, move_term(move)), *names_facts(move.cards))]


@lru_cache(maxsize=16)
def catalogue_of(
    setup: Setup, moves: tuple[Asking, ...], facts: Sequence[Term] = (), lasting: bool = False
) -> Catalogue:
    """The moves keep their order. `facts` are those of the game so far, for rules whose answers depend on it."""
    answering = replace(setup, rules=sliced(setup.rules, (ANSWER, PART, CHANCE, WINNING, LOSING, SECRET, *WORLD)))
    ground = answering.catalogue if lasting else answering.ground
    return Catalogue(ground(["refereeing", *facts, *move_facts("asked", moves)]), [*map(move_term, moves)])


def step_of(event: ClueEvent) -> Step:
    """What was typed of the replies becomes the parts of the answer, so that `entry_of` gives the same entry back."""
    answer: Term | None = None
    match event:
        case Holding(has=has):
            answer = "has" if has else "lacks"
        case Accusation(right=bool(right)):
            answer = "right" if right else "wrong"
        case Suggestion() | CardQuestion():
            answer = ("", *map(_reply_term, event.replies), *["nobody"] * getattr(event, "nobody", False))
    move = move_term(event)
    return Step(move[1], move, answer, move[0])


def _reply_term(reply: Reply) -> Term:
    if reply.card:
        return "shows", name_term(reply.player), name_term(reply.card)
    return {"shows": "yes", "passes": "no"}.get(reply.kind, reply.kind), name_term(reply.player)


def entry_of(game: Clue, move: Term, answer: Term | None = None) -> ClueEvent | AddedMove | None:
    """None for what a log does not record, such as a roll, or an accusation whose cards were not seen."""
    place = game.place_name
    item = game.item_name
    parts = answer[1:] if isinstance(answer, tuple) and not answer[0] else (answer,)
    match move:
        case ("suggest", player, (_, *cards)):
            asked = game.table.order.answerers[place(player)]
            replies = _replies(game, parts)
            if "nobody" in parts and game.table.answering == "next":
                replies = {each: Reply(each, "passes") for each in asked}
                parts = ()
            elif replies and UNSEEN in parts:  # whoever is not named would be taken to have passed
                replies = {each: Reply(each, "unknown") for each in asked} | replies
            in_turn = tuple(replies[each] for each in game.table.after(place(player)) if each in replies)
            return Suggestion(place(player), tuple(map(item, cards)), in_turn, "nobody" in parts)
        case ("ask", player, other, (_, *cards)):
            reply = Reply(place(other), "passes") if "nobody" in parts else _replies(game, parts).get(place(other))
            return CardQuestion(place(player), place(other), tuple(map(item, cards)), reply)
        case ("accuse", player, (_, *cards)):
            right = answer == "right" if cards and answer else None
            return Accusation(place(player), tuple(map(item, cards)), right) if cards or game.table.hidden else None
        case ("check", player, (_, *cards)):
            return Holding(place(player), tuple(map(item, cards)), answer == "has")
        case ("enter", player, room):
            return Location(place(player), item(room))
        case ("leave_table", player):
            hand = tuple(item(part[1]) for part in parts if isinstance(part, tuple))
            return Holding(place(player), hand, has=True) if hand else None
        case ("roll_die" | "skip_turn", _):
            return None
    return AddedMove(move, answer)


def _replies(game: Clue, parts: Iterable[Term | None]) -> dict[str, Reply]:
    replies = []
    for part in parts:
        match part:
            case ("shows" | "yes", player, *card):
                replies.append(Reply(game.place_name(player), "shows", *map(game.item_name, card)))
            case ("no" | "unknown" as word, player):
                replies.append(Reply(game.place_name(player), "passes" if word == "no" else "unknown"))
    return {reply.player: reply for reply in replies}
