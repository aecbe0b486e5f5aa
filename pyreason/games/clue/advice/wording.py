"""Why a move is good, and what it may be answered, in the words of the game."""

from dataclasses import replace
from functools import partial

from pyreason.advice.wording import chance
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import Term, show
from pyreason.games.clue.advice.moves import Move, odds_of
from pyreason.games.clue.events import CardQuestion, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable
from pyreason.logs.words import listing

_MOST_CARDS_NAMED = 4


def answer_in_words(game: Clue, move: Move, parts: list[Term]) -> str:
    """What follows the colon in the log."""
    replies: list[Reply] = []
    for part in parts:
        match part:
            case ("shows", player, card):
                replies.append(Reply(game.place_name(player), "shows", game.item_name(card)))
            case ("yes" | "no" as word, player):
                replies.append(Reply(game.place_name(player), "shows" if word == "yes" else "passes"))
            case "nobody":
                pass
            case _:  # a house rule's own
                return ", ".join(map(show, parts))
    if not parts:
        return "no answer"
    answered: Move
    if isinstance(move, CardQuestion):
        answered = replace(move, reply=replies[0] if replies else Reply(move.asked, "passes"))
    else:
        answered = _answered(move, replies, game.table)
    return game.write(answered).removeprefix(f"{game.write(move)}: ")


def _answered(move: Suggestion, replies: list[Reply], table: ClueTable) -> Suggestion:
    order = table.order.answerers[move.player]
    replies.sort(key=lambda reply: order.index(reply.player) if reply.player in order else len(order))
    shown = [reply for reply in replies if reply.kind == "shows"]
    if not shown and table.answering == "next":
        replies = [Reply(player, "passes") for player in order]
    elif all(reply.card for reply in shown):  # whoever is not named passed, so only the others are worth the space
        replies = shown
    return replace(move, replies=tuple(replies), nobody=not replies)


def purpose(sheet: Sheet, game: Clue, move: Move) -> list[str]:
    """Clauses that say what each card is there for."""
    odds = partial(odds_of, sheet)
    places = {card: next((at for at in game.table.places if odds(at, card) == 1), None) for card in move.cards}
    suspects = [card for card in move.cards if places[card] is None and odds(ENVELOPE, card) > 0]
    strays = [card for card in move.cards if places[card] is None and card not in suspects]
    clauses = []
    if len(suspects) > _MOST_CARDS_NAMED:
        clauses.append(f"tests {len(suspects)} cards that may be hidden")
    elif suspects:
        named = listing([f"{card} ({chance(odds(ENVELOPE, card))})" for card in suspects])
        clauses.append(f"tests {named} for the envelope")
    if strays:
        named = listing(strays) if len(strays) <= _MOST_CARDS_NAMED else f"{len(strays)} more cards"
        clauses.append(f"helps to place {named}")
    if isinstance(move, Suggestion):
        blanks = {move.player: "yours", ENVELOPE: "solved", TABLE: "on the table"}
        padding = [f"{card} ({blanks[place]})" for card, place in places.items() if place in blanks]
        if padding and clauses:
            clauses[-1] += f", using {listing(padding)} to narrow the question"
        clauses += [f"{card} is {place}'s" for card, place in places.items() if place and place not in blanks]
    return clauses
