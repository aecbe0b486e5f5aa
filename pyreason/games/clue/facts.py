"""A Clue header and its entries as facts. `asp/clue/` says what each means."""

from collections.abc import Sequence

from pyreason.engine.terms import Function, Term, name_term
from pyreason.games.clue.events import Accusation, ClueEvent, Holding, Location, Question, Reply, Suggestion
from pyreason.games.clue.table import Table


def cards_term(cards: Sequence[str]) -> Function:
    return ("", *map(name_term, cards))


def names_facts(cards: Sequence[str]) -> list[Term]:
    """ASP cannot look inside a tuple of unknown length, so its members are spelt out."""
    term = cards_term(cards)
    return [("names", term, card) for card in term[1:]]


def move_term(event: ClueEvent) -> Function:
    match event:
        case Suggestion(player, cards):
            return ("suggest", name_term(player), cards_term(cards))
        case Question(player, asked, cards):
            return ("ask", name_term(player), name_term(asked), cards_term(cards))
        case Accusation(player, cards):
            return ("accuse", name_term(player), cards_term(cards))
        case Holding(place, cards):
            return ("check", name_term(place), cards_term(cards))
        case Location(player, room):
            return ("enter", name_term(player), name_term(room))


def table_facts(table: Table) -> list[Term]:
    facts: list[Term] = [("card", name_term(card), name_term(part)) for card, part in table.deck.category_of.items()]
    for seat, player in enumerate(map(name_term, table.players), 1):
        facts += [("player", player), ("seat", player, seat)]
        if table.hands:
            facts.append(("stated_hand", player, table.hands[seat - 1]))
    facts += [("face_up", name_term(card)) for card in table.face_up]
    if table.table_size:
        facts.append(("table_size", table.table_size))
    if table.hidden:
        facts.append(("hidden", table.hidden))
    return facts


def entry_facts(step: int, event: ClueEvent) -> list[Term]:
    replies: Sequence[Reply] = ()
    match event:
        case Suggestion():
            replies = event.replies
            answer = "nobody" if event.nobody else "answered" if replies else "unseen"
        case Question():
            replies = [event.reply] if event.reply else []
            answer = "answered" if replies else "unseen"
        case Accusation():
            answer = {True: "right", False: "wrong", None: "unseen"}[event.right]
        case Holding():
            answer = "has" if event.has else "lacks"
        case Location():
            return [("logged", step, move_term(event), "done")]
    facts: list[Term] = [("logged", step, move_term(event), answer), *names_facts(event.cards)]
    for player, kind, card in replies:
        facts.append(("said", step, name_term(player), kind if card is None else (kind, name_term(card))))
    return facts
