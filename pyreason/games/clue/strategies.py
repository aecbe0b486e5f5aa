"""The strategies that search. Those that are rules of thumb are in `asp/clue/strategies/`."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from pyreason.advice.outlook import Best, Outlook, descending
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.knowledge import Listed
from pyreason.engine.reasoning import reason
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Bits, Worlds, group, unpack
from pyreason.errors import LogError
from pyreason.games.clue.events import CardQuestion, Cards, Suggestion, move_term
from pyreason.games.clue.horizon import KEY_PRICE, Horizon, likely_deals, worth_a_key
from pyreason.games.clue.kripke_model import KripkeModel, model_at_start
from pyreason.games.clue.moves import Asking, catalogue_of, key_questions, suggestions
from pyreason.games.clue.view import Habits, View
from pyreason.play.host import Strategy
from pyreason.play.referee import MOST_SHARED

_SHORTLIST = 5
_MOST_DEALS = 1 << 17  # enough to list all that one of three players thinks possible


class ClueAdviser(Habits, Strategy):
    """Makes the move that `pyreason advise` would rank first.

    At `depth` 1 it weighs only what the next answer tells. `price` is the score that is worth a key.
    """

    def __init__(
        self, depth: int = 2, price: float = KEY_PRICE, show: str = "again", keys: bool = True, accuse: bool = True
    ) -> None:
        super().__init__(show, keys, accuse)
        if depth not in (1, 2):
            raise LogError(f"depth is 1 or 2, not {depth}")
        self._looks_further = depth == 2
        self._price = _number("price", price)

    def move(self, view: View) -> Cards:
        moves, legal = _legal_suggestions(view)
        return moves[min(self._rank(view, moves, legal).scores)].cards

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        moves = key_questions(view.host.table, view.me)
        allowed = [moves.index(CardQuestion(view.me, asked, (card,))) for asked, card in questions]
        view.random.shuffle(allowed)
        worthwhile = [moves[number] for number in worth_a_key(self._rank(view, moves, allowed), self._price)]
        return (worthwhile[0].asked, worthwhile[0].cards[0]) if worthwhile else None

    def _rank(self, view: View, moves: tuple[Asking, ...], allowed: list[int]) -> Best:
        outlook, horizon = self.outlook(view, moves)
        return outlook.best(dict.fromkeys(allowed, 1), 1, horizon)

    def outlook(self, view: View, moves: tuple[Asking, ...]) -> tuple[Outlook, Horizon | None]:
        host = view.host
        seed = view.random.getrandbits(63)
        catalogue = catalogue_of(host.game.setup, moves, _past_of(view))
        worlds = likely_deals(catalogue, lambda most: view.seat.belief.worlds(most, seed), view.events)
        return Outlook(catalogue, worlds), Horizon.of(catalogue, host.table, view.me) if self._looks_further else None


def _legal_suggestions(view: View) -> tuple[tuple[Suggestion, ...], list[int]]:
    """(all, the places of the legal ones). These are shuffled, or ties would always go to the same cards."""
    moves = suggestions(view.host.table, view.me)
    allowed = set(view.suggestions)
    legal = [at for at, move in enumerate(moves) if move.cards in allowed]
    view.random.shuffle(legal)
    return moves, legal


def _past_of(view: View) -> tuple[Term, ...]:
    """The game so far, if a house rule makes answers depend on it."""
    return view.host.facts_so_far(view.log(), view.state) if view.host.answers_follow_play else ()


class FiveTriples(Habits, Strategy):
    """The heuristic of the public C solver for Ultimate Detective (github.com/PHochmann/Cluedo).

    Of the five suggestions whose cards are in most of the possible envelopes, it makes the one that leaves fewest.
    Every possible pattern of answers counts the same. Every key is spent, on the open cell that leaves fewest.
    """

    def move(self, view: View) -> Cards:
        worlds = _deals(view)
        moves, legal = _legal_suggestions(view)
        known = Listed(view.host.constants, worlds) if worlds.complete else view.seat.belief.knowledge
        counts = Counter(card for secret in known.secrets().likeliest for card in secret.terms)
        legal.sort(key=lambda at: -sum(counts[name_term(card)] for card in moves[at].cards))
        shortlist = [moves[at] for at in legal[:_SHORTLIST]]
        return shortlist[np.argmin(envelopes_left(view, worlds, shortlist, moves))].cards

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        shuffled = view.random.sample(questions, len(questions))
        moves = [CardQuestion(view.me, asked, (card,)) for asked, card in shuffled]
        return shuffled[np.argmin(envelopes_left(view, _deals(view), moves, key_questions(view.host.table, view.me)))]


def _deals(view: View) -> Worlds:
    return view.seat.belief.worlds(_MOST_DEALS, view.random.getrandbits(63))


def envelopes_left(view: View, worlds: Worlds, moves: Sequence[Asking], among: tuple[Asking, ...]) -> list[float]:
    """For each move, the mean over its possible answers. They are counted wherever a sample of deals may miss some.

    Where the `worlds` are all that fit, one grounding of the moves `among` which these are serves every game.
    """
    if worlds.complete:
        possible = None
        catalogue = catalogue_of(view.host.game.setup, among, _past_of(view))
    else:
        possible = view.seat.belief.knowledge.secrets().number
        facts = view.host.facts_so_far(view.log(), view.state)
        catalogue = catalogue_of.__wrapped__(view.log().game.setup, tuple(moves), facts)
    program = catalogue.program
    envelopes = group(unpack(catalogue.secret(worlds), worlds.size))[1]
    answers = [catalogue.answers_to(move_term(move)) for move in moves]
    wanted = [literal for parts in answers for part in parts for literal in part.values()]
    columns = dict(zip(wanted, Evaluator(program, wanted)(worlds), strict=True))

    def counts(parts: Sequence[Mapping[Term | None, int]], deals: Bits, given: list[int]) -> list[int]:
        """For each possible way to answer the remaining parts."""
        if not deals.any() and not (possible and reason(program, given)):
            return []
        if parts:
            return [n for each in parts[0].values() for n in counts(parts[1:], deals & columns[each], [*given, each])]
        seen = int(np.count_nonzero(np.bincount(envelopes[unpack(deals, worlds.size)])))
        known = reason(program, given) if possible and seen < possible else None
        return [known.secrets().number or seen if known else seen]

    return [fmean(counts(parts, worlds.everything(), [])) for parts in answers]


class Discreet(Habits, Strategy):
    """The bits that a suggestion tells me about the envelope, less `weight` times those that it tells the others."""

    def __init__(self, weight: float = 0.5, show: str = "again", keys: bool = True, accuse: bool = True) -> None:
        super().__init__(show, keys, accuse)
        self._weight = _number("weight", weight)
        self._model: KripkeModel | None = None
        self._entries_read = 0

    def move(self, view: View) -> Cards:
        moves, legal = _legal_suggestions(view)
        worlds = view.seat.belief.worlds(MOST_SHARED)
        scores = Outlook(catalogue_of(view.host.game.setup, moves), worlds).measure(legal)
        if self._weight:
            model = self._updated(view)
            # Whoever answers alone learns nothing by it.
            for listener in view.opponents[1:] if view.host.table.answering == "next" else view.opponents:
                scores -= self._weight * model.told(listener, [moves[number] for number in legal])
        return moves[legal[int(descending(scores)[0])]].cards

    def _updated(self, view: View) -> KripkeModel:
        model = (self._model or model_at_start(view.host)).as_believed(view.seat)
        events = view.events
        self._model = model.after(events[self._entries_read :], view.me)
        self._entries_read = len(events)
        return self._model


def _number(name: str, value: float) -> float:
    if isinstance(value, str) or not math.isfinite(value):
        raise LogError(f"{name} is a number, not {value}")
    return value


_STUDY = ("random", "not-own", "one-own", "unknown", "one-unknown", "reasoning")
STRATEGIES = {
    **{name: f"clue/strategies/{name.replace('-', '_')}.lp" for name in _STUDY},
    "adviser": ClueAdviser,
    "five-triples": FiveTriples,
    "discreet": Discreet,
}
