"""The single corrections that end a clash, likeliest first.

A correction is as likely as the slip, times the number of worlds that the corrected log leaves. Effort is counted in
entries grounded, so a long log gets fewer tries and the same log always gets the same answer.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyreason.analysis.argument.claims import Claim, Step
from pyreason.analysis.corrections.base import HeaderSlip, Slip, Slips
from pyreason.analysis.corrections.terms import slips_in_terms
from pyreason.engine.evaluation import Plan, UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Worlds
from pyreason.errors import LimitError, LogError
from pyreason.logs.header import Header, as_field
from pyreason.logs.lines import Line
from pyreason.model.game import AddedMove
from pyreason.model.log import Entry, Log

MOST_CORRECTIONS = 5
_MOST_CULPRITS = 8
_MOST_SLIPS = 300
_SAMPLE = 2048
_CONFLICTS = 10_000
_EFFORT = 9_000  # in entries grounded; the rules alone cost about as much as one for each cell
_MOST_COUNTED_CELLS, _MOST_COUNTED_ENTRIES = 220, 300


class Correction(NamedTuple):
    lines: tuple[Line, ...]
    """What these lines should say. There are two only where the hand sizes must follow a change of seats."""
    change: str

    def to_dict(self) -> dict[str, Any]:
        return {"change": self.change, "lines": [{"line": line.number, "text": line.text} for line in self.lines]}


class _Candidate(NamedTuple):
    odds: float
    correction: Correction
    corrected: Callable[[Log], Log]
    seen_to_fit: bool = False


def corrections_of(log: Log, clash: Sequence[int], culprits: Sequence[int], steps: Sequence[Step]) -> list[Correction]:
    search = _Search(log, log.game.part(Slips)(log), _only(log, clash))
    with suppress(LimitError):  # the clash matters more than its corrections
        suspects = [log.entry(line) for line in reversed(culprits)]
        search.entries([entry for entry in suspects if entry.is_games_own][:_MOST_CULPRITS])
        search.added_moves([entry for entry in suspects if isinstance(entry.event, AddedMove)][:_MOST_CULPRITS])
        search.header([claim for step in steps for claim in step.claims])
    return [each.correction for each in sorted(search.found, key=lambda each: -each.odds)[:MOST_CORRECTIONS]]


class _Search:
    def __init__(self, log: Log, slips: Slips, core: Log) -> None:
        self._log = log
        self._slips, self._core = slips, core
        self._effort = 0
        self.found: list[_Candidate] = []
        cells = self._cells = len(log.program.named("cell"))
        self._countable = (
            slips.independent and cells <= _MOST_COUNTED_CELLS and len(log.entries) <= _MOST_COUNTED_ENTRIES
        )

    def entries(self, culprits: Sequence[Entry[Any]]) -> None:
        candidates = [each for entry in culprits for each in self._for_entry(entry)]
        # What fitted none of the worlds that were tried seldom fits at all.
        self._effort = _EFFORT // 4 if any(each.seen_to_fit for each in candidates) else _EFFORT
        self._verify(sorted(candidates, key=lambda each: -each.odds), weigh=not self._slips.independent)

    def added_moves(self, culprits: Sequence[Entry[AddedMove]]) -> None:
        candidates = [
            _replacing(Entry(entry.line, str(slip.event), slip.event), slip)
            for entry in culprits
            for slip in slips_in_terms(self._log, entry.event)
        ]
        self._effort = _EFFORT // 4
        self._verify(sorted(candidates, key=lambda each: -each.odds), weigh=True)

    def header(self, claims: Sequence[Claim]) -> None:
        slips = sorted(self._slips.of_header(self._core.events(), claims), key=lambda slip: -slip.rate)
        self._effort = _EFFORT
        self._verify(list(map(self._for_header, slips)), weigh=True)

    def _verify(self, candidates: Sequence[_Candidate], weigh: bool) -> None:
        """With `weigh`, their odds have yet to be multiplied by the worlds that they leave."""
        wanted = len(self.found) + MOST_CORRECTIONS * (2 if weigh else 1)
        for candidate in candidates:
            if len(self.found) == wanted:
                break
            if candidate.seen_to_fit:  # with the other entries, which only an edit in asp/ itself could relate to it
                is_long = len(self._log.entries) > _MOST_COUNTED_ENTRIES
                with suppress(LogError):
                    if is_long or Prover(candidate.corrected(self._log).program).satisfiable(()):
                        self.found.append(candidate)
            elif corrected := self._tried(candidate):
                self.found.append(
                    candidate._replace(odds=candidate.odds * (self._worlds(corrected.program)[0] if weigh else 1))
                )

    def _tried(self, candidate: _Candidate) -> Log | None:
        """The corrected log, if it fits. Most fail on the clash itself, or soon after, which is quicker to see."""
        log, corrected = self._log, None
        start = {entry.line for entry in (*self._core.entries, *log.entries[:100])}
        parts = [self._core] if self._slips.independent and len(log.entries) > 50 else []
        for part in [*parts, *([_only(log, start)] if parts and len(log.entries) > 300 else []), log]:
            if self._effort <= 0:
                return None
            self._effort -= len(part.entries) + self._cells
            try:
                if not Prover((corrected := candidate.corrected(part)).program).satisfiable(()):
                    return None
            except LogError:
                return None
        return corrected

    def _for_header(self, slip: HeaderSlip) -> _Candidate:
        fields = [field for field in self._log.game.header.fields if field.key in slip.values]
        lines = tuple(Line(field.line.number, f"{field.key}: {slip.values[field.key]}") for field in fields)
        return _Candidate(slip.rate, Correction(lines, slip.change), partial(_with_header, lines=lines))

    def _for_entry(self, entry: Entry[Any]) -> Iterator[_Candidate]:
        game, meant = self._log.game, dict[Entry[Any], Slip]()
        for slip in sorted(self._slips.of_entry(entry.event), key=lambda slip: -slip.rate)[:_MOST_SLIPS]:
            with suppress(LogError):
                text = game.write(slip.event)
                meant.setdefault(Entry(entry.line, text, game.read(text)), slip)
        shares = self._shares(entry, list(meant)) if self._slips.independent and meant else None
        for index, (other, slip) in enumerate(meant.items()):
            worlds, seen = shares[index] if shares else (1.0, False)
            if worlds:
                yield _replacing(other, slip)._replace(odds=slip.rate * worlds, seen_to_fit=seen)

    def _shares(self, culprit: Entry[Any], others: Sequence[Entry[Any]]) -> list[tuple[float, bool]] | None:
        """For each entry that might replace the culprit: about how many worlds it leaves, and whether one was seen."""
        game = self._log.game
        count, worlds = self._worlds(
            self._log.keeping(each for each in self._log.entries if each is not culprit).program
        )
        if worlds is None:
            return None
        groups = {step: game.facts(step, other.event) for step, other in enumerate(others, 1)}
        program = game.setup.ground(game.private_facts(), groups)
        atoms, guards = program.world_atoms, [program.guards[step] for step in groups]
        try:
            plan = Plan(program.circuit, [*atoms.values(), *guards], program.circuit.required)
        except UndeterminedError:
            return None
        # All at once: the worlds are laid side by side, once for each entry, with only its guard on.
        everything, absent = worlds.everything(), np.zeros_like(worlds.everything())
        columns = np.array([worlds.bits[worlds.rows[name]] if name in worlds.rows else absent for name in atoms])
        given = np.vstack([np.tile(columns, len(guards)), np.kron(np.eye(len(guards), dtype=np.uint64), everything)])
        fitting = np.bitwise_and.reduce(plan.run(given, np.tile(everything, len(guards)))).reshape(len(guards), -1)
        unseen = 0 if worlds.complete else 0.1 / worlds.size
        return [
            (count * (share or unseen), share > 0 and not game.rules.extended)
            for share in worlds.odds(fitting).tolist()
        ]

    def _worlds(self, program: Program) -> tuple[float, Worlds | None]:
        """How many there are, or where counting would take long, a number that is no more; and some of them."""
        if self._countable and (knowledge := reason(program, setup=self._log.game.setup)):
            return float(knowledge.worlds or _SAMPLE), knowledge.columns(_SAMPLE)
        try:
            truth = Solver(program).listing((), _SAMPLE, _CONFLICTS)
        except OutOfBudgetError:
            return 1, None
        return truth.shape[1], Worlds.from_truth(list(program.world_atoms), truth, truth.shape[1] < _SAMPLE)


def _only(log: Log, lines: Collection[int]) -> Log:
    return log.keeping(entry for entry in log.entries if entry.line in lines)


def _replacing(entry: Entry[Any], slip: Slip) -> _Candidate:
    correction = Correction((Line(entry.line, entry.text),), slip.change)
    return _Candidate(slip.rate, correction, partial(_with_entry, entry=entry))


def _with_entry(log: Log, entry: Entry[Any]) -> Log:
    corrected, earlier = log.keeping(entry if each.line == entry.line else each for each in log.entries), list[Any]()
    for event in corrected.events():
        log.game.check_sequence(earlier, event)
        earlier.append(event)
    return corrected


def _with_header(log: Log, lines: Sequence[Line]) -> Log:
    """The entries are read again, because another header may refuse them."""
    changed, game = {line.number: as_field(line) for line in lines}, log.game
    header = Header([changed.get(field.line.number) or field for field in game.header.fields])
    empty = replace(log, game=game.remade(header), entries=())
    return empty.add_lines([Line(entry.line, entry.text) for entry in log.entries], log.last_line)
