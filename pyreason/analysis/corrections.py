"""The single corrections that end a clash, likeliest first.

A correction is as likely as the slip, times the number of worlds that the corrected log leaves. Effort is counted in
entries grounded, so a long log gets fewer tries and the same log always gets the same answer.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import nlargest
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from pyreason.analysis.argument.claims import ArgumentStep, Claim
from pyreason.analysis.slips import Slip, Slips
from pyreason.analysis.wording import grouped
from pyreason.engine.evaluation import Plan, UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import parse
from pyreason.engine.worlds import Worlds
from pyreason.errors import LimitError, LogError
from pyreason.logs.header import Header, as_field
from pyreason.logs.lines import Line
from pyreason.model.log import Entry, Log

MOST_CORRECTIONS = 5
_MOST_CULPRITS = 8
_MOST_SLIPS = 300
_OPENING = 100  # entries
_SAMPLE = 2048
_LARGE_PROGRAM = 150_000  # in characters of aspif
_CONFLICTS = 10_000
_EFFORT = 9_000  # in entries grounded; the rules alone cost about as much as one for each cell
_MOST_COUNTED_CELLS, _MOST_COUNTED_ENTRIES = 220, 300


class Correction(NamedTuple):
    lines: tuple[Line, ...]
    """What these lines should say. There are two only where the hand sizes must follow a change of seats."""
    change: str

    def to_dict(self) -> dict[str, Any]:
        return {"change": self.change, "lines": [{"line": line.number, "text": line.text} for line in self.lines]}


def corrections_of(
    slips: Slips, clash: Sequence[int], culprits: Sequence[int], steps: Sequence[ArgumentStep]
) -> list[Correction]:
    search = _Search(slips, clash)
    latest_first = [entry for entry in reversed(slips.log.moves) if entry.line in culprits]
    with suppress(LimitError):  # the clash matters more than its corrections
        search.entries(latest_first[:_MOST_CULPRITS])
        search.header([claim for step in steps for claim in step.claims])
    return nlargest(MOST_CORRECTIONS, search.found, key=search.found.__getitem__)


class _Search:
    def __init__(self, slips: Slips, clash: Sequence[int]) -> None:
        log = self._log = slips.log
        self._slips = slips
        self._clash = list(map(log.entry, clash))
        self.found: dict[Correction, float] = {}
        """The corrections that work, with their odds."""
        self._cells = len(log.program.named("cell"))

    def entries(self, culprits: Sequence[Entry[Any]]) -> None:
        candidates = {}
        game = self._log.game
        weigh = not (self._slips.independent and all(entry.is_games_own for entry in culprits))
        for entry in culprits:
            likeliest = nlargest(_MOST_SLIPS, self._slips.of_entry(entry), key=lambda slip: slip.rate)
            slips = [alike[0] for alike in grouped(likeliest, lambda slip: slip.meant).values()]
            shares = repeat(1) if weigh or not slips else self._shares(entry, slips)
            for slip, worlds in zip(slips, shares, strict=False):
                line = Line(entry.line, game.write(slip.meant) if entry.is_games_own else str(slip.meant))
                candidates[Correction((line,), slip.change)] = slip.rate * worlds
        self._verify(candidates, weigh)

    def header(self, claims: Sequence[Claim]) -> None:
        candidates = {}
        slips = self._slips.of_header(self._clash, claims)
        for alike in grouped(slips, lambda slip: slip.change).values():
            values, change, rate = alike[0]
            changed = (field for field in self._log.game.header.fields if field.key in values)
            if lines := tuple(Line(field.line.number, f"{field.key}: {values[field.key]}") for field in changed):
                candidates[Correction(lines, change)] = rate
        self._verify(candidates, weigh=True)

    def _verify(self, candidates: Mapping[Correction, float], weigh: bool) -> None:
        """Keep the candidates after which the log fits. With `weigh`, multiply their odds by the worlds left."""
        entries = self._log.entries
        found = 0
        wasted = 0
        # Most fail on the clash itself, or soon after, which in a long log is far quicker to see.
        opening = sorted({*self._clash, *entries[:_OPENING]}, key=lambda entry: entry.line)
        parts = [
            part for part in (self._clash, opening) if self._slips.independent and len(entries) > 50 + 2 * len(part)
        ]
        enough = 2 * MOST_CORRECTIONS if weigh else MOST_CORRECTIONS  # weighing may change their order
        for correction in sorted(filter(candidates.get, candidates), key=lambda each: -candidates[each]):
            if found == enough or wasted > _EFFORT / (4 if found and not weigh else 1):
                break
            failed = next((part for part in parts if not self._fitting(part, correction)), None)
            if failed is None and (corrected := self._fitting(entries, correction)):
                found += 1
                self.found[correction] = candidates[correction] * (self._worlds(corrected.program)[0] if weigh else 1)
            else:
                wasted += len(entries if failed is None else failed) + self._cells

    def _fitting(self, entries: Sequence[Entry[Any]], correction: Correction) -> Log | None:
        """The log of these entries, corrected, if it fits. Under another header, all are read again."""
        log = self._log
        changed = {line.number: line for line in correction.lines}
        with suppress(LogError):
            if any(field.line.number in changed for field in log.game.header.fields):
                fields = [as_field(changed.get(each.line.number, each.line)) or each for each in log.game.header.fields]
                log = replace(log, game=log.game.remade(Header(fields)), entries=())
                log = log.add_lines([Line(entry.line, entry.text) for entry in entries], log.last_line)
            else:
                ((number, text),) = correction.lines
                log = log.keeping(
                    Entry(number, text, log.read(text)) if each.line == number else each for each in entries
                )
                earlier: list[Any] = []
                for event in log.events():
                    log.game.check_sequence(earlier, event)
                    earlier.append(event)
            if Prover(log.program).satisfiable(()):
                return log
        return None

    def _shares(self, culprit: Entry[Any], slips: Sequence[Slip]) -> Iterable[float]:
        """For each entry that might replace the culprit: about how many worlds it leaves."""
        game = self._log.game
        without_it = self._log.keeping(each for each in self._log.entries if each is not culprit)
        count, worlds = self._worlds(without_it.program)
        if worlds is None:
            return repeat(1)
        groups = {step: game.facts(step, slip.meant) for step, slip in enumerate(slips, 1)}
        program = game.setup.ground(game.private_facts(), groups)
        atoms = program.world_atoms
        guards = [program.guards[step] for step in groups]
        try:
            plan = Plan(program.circuit, [*atoms.values(), *guards], program.circuit.required)
        except UndeterminedError:
            return repeat(1)
        # All at once: the worlds are laid side by side, once for each entry, with only its guard on.
        everything = worlds.everything()
        columns = np.array([worlds.column(parse(name)) for name in atoms])
        given = np.vstack([np.tile(columns, len(guards)), np.kron(np.eye(len(guards), dtype=np.uint64), everything)])
        fitting = np.bitwise_and.reduce(plan(given, np.tile(everything, len(guards)))).reshape(len(guards), -1)
        unseen = 0 if worlds.complete else 0.1 / worlds.size
        return [count * (share or unseen) for share in worlds.odds(fitting).tolist()]

    def _worlds(self, program: Program) -> tuple[float, Worlds | None]:
        """The number of worlds, or a lower bound where counting would take long; and a sample of them."""
        is_small = self._cells <= _MOST_COUNTED_CELLS and len(self._log.entries) <= _MOST_COUNTED_ENTRIES
        if self._slips.independent and is_small and (knowledge := reason(program, setup=self._log.game.setup)):
            return float(knowledge.worlds or _SAMPLE), knowledge.columns(_SAMPLE)
        is_dear = not self._slips.independent and len(self._log.program.rules) > _LARGE_PROGRAM
        most = _SAMPLE // 8 if is_dear else _SAMPLE  # there, each correction needs a slow listing of its own
        try:
            truth = Solver(program).listing((), most, _CONFLICTS)
        except OutOfBudgetError:
            return 1, None
        return truth.shape[1], Worlds.from_truth(list(program.world_atoms), truth, truth.shape[1] < most)
