"""A user's rule file as a `Game`. Everything about it is asked of the rules."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import nlargest
from itertools import groupby, islice
from operator import itemgetter

from pyreason.engine.history import ANSWER, ASKED, LOGGED, PART, entry_facts, with_evidence
from pyreason.engine.outline import outline_of
from pyreason.engine.program import Program
from pyreason.engine.rules import Rules
from pyreason.engine.statements import Predicate, signature
from pyreason.engine.terms import Term, parse, show, sort_key, text_of
from pyreason.errors import LogError
from pyreason.games.base import Cell, Game
from pyreason.games.custom.entries import Turn, atoms_in, read_turn
from pyreason.games.spec import GameSpec
from pyreason.logs.header import Header
from pyreason.logs.names import unknown
from pyreason.logs.words import listing, plain, quoted

CELL, HOLDS, MOVE = ("cell", 2), ("holds", 2), ("move", 1)
_NEEDED = {CELL: "cell(Place, Item), the cells of the sheet", HOLDS: "holds(Place, Item), what is true in a world"}
_MOST_COMPLETIONS = 2_000


class CustomGame(Game[Turn]):
    def __init__(self, spec: GameSpec, header: Header, rules: Rules) -> None:
        super().__init__(spec, header, with_evidence(rules))
        self.written = rules
        self.outline = outline_of(rules)
        self._changing = self.outline.following([ASKED, LOGGED])
        self._constants = {name for source in rules.sources for name in source.constants}
        self._check_rules(rules.sources[0].name)

    def _check_rules(self, file: str) -> None:
        for predicate, meaning in _NEEDED.items():
            if predicate not in self.outline.defined:
                others = sorted(signature(each) for each in self.outline.defined if each[0] == predicate[0])
                found = f"; they have only {listing(others)}" if others else ""
                raise LogError(f"a game's rules must define {meaning}{found}", source=file)
        if CELL not in self._changing and not self._opening.atoms(*CELL):
            raise LogError(
                'no rule for cell/2 ever applies, so the sheet is empty; try "pyreason rules check"', source=file
            )
        for move, cost in self._opening.atoms("cost", 2):
            if not isinstance(cost, int) or cost < 0:
                cause = f"the rules derive {show(('cost', move, cost))}, but a cost is a number, 0 or more"
                raise LogError(cause, source=file)

    @cached_property
    def _opening(self) -> Program:
        return self.setup.catalogue(())

    @cached_property
    def _first_moves(self) -> dict[str, None]:
        return {name[len("move(") : -1]: None for name in self._opening.named("move") if name != "move"}

    def read(self, text: str) -> Turn:
        turn = read_turn(text)
        for term in (turn.move, turn.answer):
            if term is not None and (names := self._constants.intersection(atoms_in(term))):
                raise LogError(f"{quoted(min(names))} is a #const of the rules; write its value")
        self._check_move(turn.move)
        if turn.answer is not None and not {ANSWER, PART} & self.outline.defined and LOGGED not in self.outline.read:
            raise LogError(f"{self.name} defines no answer(Move, Answer), so this answer would prove nothing")
        return turn

    def _check_move(self, move: Term) -> None:
        """Where the moves depend on the log, only their form can be checked: people skip entries."""
        if MOVE not in self.outline.defined or show(move) in self._first_moves:
            return
        form = (move[0], len(move) - 1) if isinstance(move, tuple) else (show(move), 0)
        if MOVE in self._changing and (None in self._move_forms or form in self._move_forms):
            return
        raise unknown("move", show(move), _likeliest(show(move), self._first_moves))

    @cached_property
    def _move_forms(self) -> set[Predicate | None]:
        heads = (head for statement in self.outline.statements for head in statement.heads)
        forms = (head.arguments[0] for head in heads if head.predicate == MOVE and head.arguments)
        return {None if form and form[0] in self._constants else form for form in forms}

    def write(self, event: Turn) -> str:
        return str(event)

    def facts(self, step: int, event: Turn) -> list[Term]:
        return entry_facts(step, event.move, event.answer, PART in self.outline.defined)

    def place_name(self, place: Term) -> str:
        return show(place)

    def item_name(self, item: Term) -> str:
        return show(item)

    def secret_name(self, terms: Sequence[Term]) -> str:
        ordered = sorted(terms, key=sort_key)
        if ("secret", 1) in self.outline.defined:
            return ", ".join(map(show, ordered)) or "none"
        cells = [term[1:] for term in ordered if isinstance(term, tuple)]
        by_place = ((place, [show(item) for _, item in own]) for place, own in groupby(cells, itemgetter(0)))
        return ", ".join(f"{show(place)}: {' '.join(items)}" for place, items in by_place) or "none"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        found = _find("place", place, {cell[0] for cell in cells}), _find("item", item, {cell[1] for cell in cells})
        if found not in cells:
            raise LogError(f"{show(('cell', *found))} is not a cell of this game")
        return found

    def vocabulary(self) -> list[str]:
        terms = dict.fromkeys(show(term) for cell in self._opening.atoms(*CELL) for term in cell)
        return [*terms, *islice(self._first_moves, _MOST_COMPLETIONS)]


def _find(kind: str, text: str, terms: Collection[Term]) -> Term:
    for spelling in (text, plain(text)):
        with suppress(ValueError):
            if parse(spelling) in terms:
                return parse(spelling)
    ordered = sorted(terms, key=sort_key)
    for term in ordered:
        if text_of(term) == text:  # a shell has taken the quotes off a string
            return term
    raise unknown(kind, text, _likeliest(text, [show(term) for term in ordered]))


def _likeliest(text: str, names: Collection[str]) -> list[str]:
    """A few hundred that are worth comparing closely, since a game may have a million moves."""
    return nlargest(200, names, key=lambda name: sum(map(str.__eq__, text, name)))
