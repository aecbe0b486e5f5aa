"""Two ways to reason from the answers: the tournament team's quick notes, and a complete one on the rule files."""

from functools import cache, lru_cache, reduce
from operator import or_
from typing import TypeAlias

from pyreason.engine.circuit import FALSE, NEVER, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import name_term
from pyreason.games.clue.generalized.view import Answered, Cards, Event, Guessed, Left, View, mask_of
from pyreason.games.clue.host import ANY_LIST, ClueHost
from pyreason.games.clue.table import ENVELOPE, TABLE

Formula: TypeAlias = "int | tuple[int, tuple[Formula, ...]]"
"""A literal of the header's program, or (bound, parts): true when at least `bound` of its parts are."""


class Notes:
    """Who holds what, who lacks what, and each overheard yes as a disjunction. Sets of cards are masks.

    It is quick and incomplete, and takes answers at their usual meaning.
    """

    def __init__(self, view: View, disjunctions: bool = True) -> None:
        self._me, self._sizes, self._keeps_disjunctions = view.me, view.sizes, disjunctions
        self.deck = mask_of(view.cards)
        self.holds = dict.fromkeys(view.sizes, 0)
        self.may_hold = dict.fromkeys(view.sizes, self.deck)
        self.shown = 0
        """The cards that others have shown me."""
        self._some_of: dict[str, list[int]] = {place: [] for place in view.sizes}
        for place, cards in view.seen.items():
            self.holds[place] = mask_of(cards)
        if TABLE in self.holds:
            self.holds[TABLE] |= mask_of(map(int, view.host.table.face_up))

    def take(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Left):
                self.holds[event.player] |= mask_of(event.hand)
            elif isinstance(event, Guessed):
                self.holds[ENVELOPE] |= mask_of(event.cards) * event.right
            elif event.shown is not None:
                self.holds[event.asked] |= 1 << event.shown
                self.shown |= (event.asked != self._me) << event.shown
            elif event.yes is False:
                self.may_hold[event.asked] &= ~event.mask
            elif event.yes and self._keeps_disjunctions:
                self._some_of[event.asked].append(event.mask)
        while self._deduce():
            pass

    def unknown(self, player: str) -> int:
        """The cards that the player may hold, and is not known to."""
        return self.may_hold[player] & ~self.holds[player]

    def missing(self, place: str) -> int:
        """How many of its cards I do not know."""
        return self._sizes[place] - self.holds[place].bit_count()

    @property
    def secret(self) -> int | None:
        return self.holds[ENVELOPE] if self.missing(ENVELOPE) == 0 else None

    def _deduce(self) -> bool:
        """One pass. Whether it found anything."""
        holds, may_hold = self.holds, self.may_hold
        before = (*holds.values(), *may_hold.values())
        placed = somewhere = in_several = 0
        for place in self._sizes:
            placed |= holds[place]
            in_several |= somewhere & may_hold[place]
            somewhere |= may_hold[place]
        for place, size in self._sizes.items():
            held = holds[place] | (may_hold[place] & ~in_several & ~placed)
            possible = may_hold[place] & (held | ~placed)
            if lists := self._some_of[place]:
                lists = self._some_of[place] = [cards & possible for cards in lists if not cards & held]
                for cards in lists:
                    if cards.bit_count() == 1:
                        held |= cards
            holds[place] = held | possible if possible.bit_count() <= size else held
            may_hold[place] = possible & held if held.bit_count() >= size else possible
        return before != (*holds.values(), *may_hold.values())


class Complete:
    """Asks clingo only whether the secret is unique, with one incremental solver for the whole game.

    Where house rules change the moves, the log is grounded each time instead.
    """

    def __init__(self, view: View, conflicts: int) -> None:
        self._view, self._conflicts = view, conflicts
        self._start(view.host.constants)
        self._solver.require([each for place, cards in view.seen.items() for each in self._hand(place, cards)])

    def _start(self, program: Program) -> None:
        self._hidden = {program.literal(("holds", ENVELOPE, card)): card for card in self._view.cards}
        self._solver = Solver(program, self._hidden)

    def take(self, events: list[Event]) -> None:
        view = self._view
        if not view.host.open_facts:
            self._start(view.seat.belief.log.program)
            return
        learnt: list[Formula] = []
        for event in events:
            if isinstance(event, Left):
                learnt += self._hand(event.player, event.hand)
            elif isinstance(event, Answered) and event.yes is not None and event.asked != view.me:
                learnt.append(_open_list(view.host).evidence(event))
        self._solver.require([self._literal(formula) for formula in learnt])

    def secret(self) -> list[int] | None:
        """The hidden cards, if no others fit. Raises OutOfBudgetError where the solver cannot tell."""
        one = self._solver.model(conflicts=self._conflicts)
        if one is None or self._solver.satisfiable([-self._solver.define(len(one), one)], self._conflicts):
            return None
        return [self._hidden[literal] for literal in one]

    def _hand(self, player: str, cards: Cards) -> list[int]:
        return [self._view.host.constants.literal(("holds", name_term(player), card)) for card in cards]

    def _literal(self, formula: Formula) -> int:
        if isinstance(formula, int):
            return formula
        return self._solver.define(formula[0], [self._literal(part) for part in formula[1]])


class _OpenList:
    """The answers to any list, from one grounding in which it is left open which cards the list names."""

    def __init__(self, host: ClueHost) -> None:
        questions = [("asked", ("ask", asker, asked, ANY_LIST)) for asker in host.seats for asked in host.seats]
        program = host.game.setup.ground(questions, {card: [fact] for card, fact in enumerate(host.open_facts, 1)})
        self._gates, self._named = program.circuit.gates, {guard: card for card, guard in program.guards.items()}
        self._in_header = {literal: host.constants.world_atoms[name] for name, literal in program.world_atoms.items()}
        self._in_header[TRUE] = TRUE
        self._answers: dict[tuple[str, str, bool, int | None], list[int]] = {}
        for ((_, asker, asked, _), answer), literal in program.atoms("answer", 2).items():
            for shown in {None, answer[2] if answer[0] == "shows" else None}:
                self._answers.setdefault((host.name(asker), host.name(asked), answer != "nobody", shown), []).append(
                    literal
                )
        self._kept, self._cards_under = cache(self._filled_in), cache(self._find_cards_under)

    def evidence(self, event: Answered) -> Formula:
        """What is true of the deal, if the list got this answer."""
        answers = self._answers[event.asker, event.asked, bool(event.yes), event.shown]
        return _at_least(1, [self._given(literal, event.mask) for literal in answers])

    def _given(self, literal: int, mask: int) -> Formula:
        """The literal's definition, with the list filled in. Most hang on one card, and so have just two forms."""
        cards = self._cards_under(abs(literal))
        return (self._filled_in if cards & (cards - 1) else self._kept)(literal, mask & cards)

    def _filled_in(self, literal: int, mask: int) -> Formula:
        atom = abs(literal)
        if atom in self._named:
            formula: Formula = TRUE if mask else FALSE
        elif atom in self._in_header:
            formula = self._in_header[atom]
        else:
            bound, inputs, weights = self._gates.get(atom, NEVER)
            counted = zip(inputs, weights or [1] * len(inputs), strict=True)
            formula = _at_least(bound, [self._given(each, mask) for each, weight in counted for _ in range(weight)])
        return formula if literal > 0 else _negated(formula)

    def _find_cards_under(self, atom: int) -> int:
        if atom in self._named:
            return 1 << self._named[atom]
        inputs = () if atom in self._in_header else self._gates.get(atom, NEVER)[1]
        return reduce(or_, (self._cards_under(abs(each)) for each in inputs), 0)


_open_list = lru_cache(maxsize=4)(_OpenList)


def _at_least(bound: int, parts: list[Formula]) -> Formula:
    bound -= parts.count(TRUE)
    rest = [part for part in parts if part != TRUE and part != FALSE]
    if not 0 < bound <= len(rest):
        return TRUE if bound <= 0 else FALSE
    return rest[0] if len(rest) == 1 else (bound, tuple(rest))


def _negated(formula: Formula) -> Formula:
    if isinstance(formula, int):
        return -formula
    bound, parts = formula
    return (len(parts) - bound + 1, tuple(map(_negated, parts)))
