"""Questions about knowledge, in words: "does Bob know that I know the weapon?"."""

from pyreason.analysis.ask import Verdict
from pyreason.errors import LogError
from pyreason.games.clue.game import Clue
from pyreason.games.clue.kripke_model import KripkeModel, Truth
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.names import Names
from pyreason.logs.words import Cursor
from pyreason.model.log import Log

_DEEPEST = 50
_NOT = ("does not", "doesn't", "do not", "don't")


def model_of(log: Log) -> KripkeModel:
    if not isinstance(log.game, Clue) or log.game.table.hidden:
        raise LogError(f"questions about knowledge are for kripke-clue and other small decks, not {log.game.name}")
    return KripkeModel.of_log(log)


def knows(log: Log, question: str) -> Verdict:
    return ask(model_of(log), question)


def ask(model: KripkeModel, question: str) -> Verdict:
    """The answer as far as the keeper of the model's log can tell."""
    reader = _Reader(model, question.strip().rstrip("?"))
    reader.cursor.take("does", "do")
    truth = reader.clause(0)
    reader.cursor.finish()
    where = truth[model.actual]
    return Verdict("yes" if where.all() else "open" if where.any() else "no", model.chance(truth))


class _Reader:
    def __init__(self, model: KripkeModel, text: str) -> None:
        self.model, self.cursor, self.table = model, Cursor(text), model.host.table

    def clause(self, depth: int) -> Truth:
        cursor, table = self.cursor, self.table
        if depth > _DEEPEST:
            raise LogError(f"a question may be {_DEEPEST} clauses deep at most")
        subject = table.names.take(cursor)
        if subject is None:
            cursor.take("the")
            subject = Names("player", table.places).expect(cursor)
        negated = bool(cursor.take(*_NOT, "not"))
        if subject in table.players and cursor.take("knows", "know"):
            truth = self._known(subject, depth)
        elif verb := cursor.take("has", "have", "holds", "hold", "lacks", "lack"):
            truth = self.model.holds(subject, table.deck.take_card(cursor)) ^ verb.startswith("lack")
        else:
            raise cursor.expected('"knows", "has" or "lacks"' if subject in table.players else '"has" or "lacks"')
        return truth ^ negated

    def _known(self, player: str, depth: int) -> Truth:
        cursor, model, deck = self.cursor, self.model, self.table.deck
        if cursor.take("whether", "if"):
            return model.knows_whether(player, [self.clause(depth + 1)])
        if cursor.take("where"):
            card = deck.take_card(cursor)
            cursor.take("is")
            return model.knows_whether(player, (model.holds(place, card) for place in self.table.places))
        if cursor.take("the"):
            parts = {**deck.categories, ENVELOPE: deck.cards}
            part = Names("category", parts, {"secret": ENVELOPE, "solution": ENVELOPE}).expect(cursor)
            return model.knows_whether(player, (model.holds(ENVELOPE, card) for card in parts[part]))
        cursor.take("that")
        return model.knows(player, self.clause(depth + 1))
