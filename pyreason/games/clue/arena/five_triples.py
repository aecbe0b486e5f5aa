"""The heuristic of the public C solver for Ultimate Detective (github.com/PHochmann/Cluedo)."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.arena.answers import Move, Parts
from pyreason.games.clue.arena.columns import Columns
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.player import ClueStrategy
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import CardQuestion, Suggestion

_SHORTLIST = 5
_SAMPLE = 30_000


class FiveTriples(ClueStrategy):
    """Of the five suggestions whose cards are in most of the possible envelopes, the one that leaves fewest.

    Every possible pattern of answers counts the same. Every key is spent, on the open cell that leaves fewest.
    """

    def move(self, view: View) -> Cards:
        envelopes = Envelopes(view)
        counts = Counter(card for envelope in envelopes.possible() for card in envelope)
        triples = view.suggestions
        view.random.shuffle(triples)
        triples.sort(key=lambda cards: -sum(counts[name_term(card)] for card in cards))
        return min(triples[:_SHORTLIST], key=lambda cards: envelopes.left_by(Suggestion(view.me, cards)))

    def choose_question(self, view: View, questions: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        envelopes, shuffled = Envelopes(view), view.random.sample(questions, len(questions))
        return min(shuffled, key=lambda asked: envelopes.left_by(CardQuestion(view.me, asked[0], (asked[1],))))


class Envelopes:
    """Counts exactly, but for decks or rules that need grounding every turn: those are counted in a sample of deals."""

    def __init__(self, view: View) -> None:
        self._view, self._belief = view, view.belief
        program = view.rulebook.program
        self._columns = Columns(program, view.belief.worlds(_SAMPLE, view.random.getrandbits(63)))
        self._seen: dict[tuple[Term, ...], int] = {(): self._columns.everything}
        """The deals of each envelope, among those at hand."""
        for card, literal in program.secret_atoms.items():
            column = self._columns[literal]
            with_it = {(*cards, card): deals & column for cards, deals in self._seen.items()}
            without = {cards: deals & ~column for cards, deals in self._seen.items()}
            self._seen = {cards: deals for cards, deals in (with_it | without).items() if deals}
        known = self._belief.supposing(()) if self._belief.can_suppose else None
        self._counted = None if known is None else [secret.terms for secret in known.secrets().likeliest]

    def possible(self) -> list[tuple[Term, ...]]:
        return self._counted or list(self._seen)

    def left_by(self, move: Move) -> float:
        parts = self._view.rulebook.ruling(move, lambda: self._view.log().facts()).parts
        return fmean(self._counts(parts, self._columns.everything, []))

    def _counts(self, parts: Parts, deals: int, literals: list[int]) -> list[int]:
        """The envelopes left by each possible way to answer these further parts."""
        if not deals and not (self._counted and self._belief.supposing(literals)):
            return []
        if parts:
            cases = [(deals & self._columns.of(each.fact), [*literals, each.fact.literal]) for each in parts[0]]
            return [count for case in cases for count in self._counts(parts[1:], *case)]
        seen = sum(bool(deals & column) for column in self._seen.values())
        if not self._counted or seen == len(self._counted):
            return [seen]
        known = self._belief.supposing(literals)
        return [known.secrets().number or len(self._counted)] if known else []
