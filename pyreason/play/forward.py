"""What one player knows where hidden state changes.

The possible states and their weights are carried forward a move at a time, as the forward algorithm does. Past a
million of them it goes on with a sample, as a particle filter.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import Worlds, as_int, group, spread, unpack
from pyreason.errors import LimitError
from pyreason.play.belief import Belief
from pyreason.play.listing import Listing, Rows
from pyreason.play.translation import Step
from pyreason.play.witness import Witness, summed

MOST_STATES = 1_000_000


class ForwardBelief(Belief):
    """Its rows are the states that the game may now be in. It has none once the steps fit no state."""

    @property
    def knowledge(self) -> Knowledge:
        return self._weigh() or self._of_log()

    def believe(self, rules: Rules) -> None:
        """They weigh the starts, so the steps are taken in again."""
        if rules != self.believes:
            self.believes = rules
            self._rows = None
            self._read = 0

    def _refresh(self) -> None:
        self._catch_up()

    def _with_state(self) -> Belief:
        return self

    def _rows_in(self, bits: int) -> Rows:
        return self.window.rows

    def _catch_up(self) -> None:
        if not self._rows:
            self._start()
        for step in self.steps[self._read :]:
            if self._alive:
                self._follow(step)
            else:
                self._read += 1

    def _start(self) -> None:
        referee = self.referee
        opening = referee.game.opening()
        if self.believes:
            opening = replace(opening, rules=opening.rules.with_house_rules(self.believes))
        # Play may read a choice that is no part of a world. Each way to make it then needs a row of its own.
        details = {at: ("detail", ("_made_input", at)) for at in referee.indirect}
        if details:
            rules = [f"{show(detail)} :- {referee.inputs.names[at]}." for at, detail in details.items()]
            opening = replace(opening, rules=opening.rules.plus(made_rules("the choices that play reads", rules)))
        starts = reason(opening.ground(self._log().game.private_facts()), setup=opening)
        self._complete = True
        if not starts:
            self._start_with(Listing.of_columns({}, size=0))
            return
        worlds = starts.columns(MOST_STATES)
        self._start_with(_sharing_their_starts(worlds, details) if details else referee.listing_of(worlds))
        if not worlds.complete:
            if referee.unsettled:
                cause = "and play reads a choice that does not tell them apart. Derive a detail/1 for that choice"
                raise LimitError(f"the game has over {MOST_STATES:,} possible starts, {cause}")
            self.variance = (starts.error / 3) ** 2 + 1 / (4 * worlds.size)

    def _follow(self, step: Step) -> None:
        referee = self.referee
        evidence = self._evidence(step, Witness.following)
        assert evidence
        assert self._rows
        if referee.cells.reads_state or referee.cells.reads_log:
            self._doubt = 0
        self._read += 1
        if self.variance:  # the fewer of a sample that fit, the less they tell
            self.variance /= max(1e-300, float(self._weights() @ summed(evidence.changes, self._rows)))
        self._move(evidence)
        if self._alive and referee.broken.derives(broken := referee.words.broken):
            self.narrow(~self.columns(referee.broken, broken)[broken].get((), 0))
        if self._alive.bit_length() > MOST_STATES:
            self._resample()
        if self.variance and not self._alive:
            cause = "and none of a sample of them fits the log. Draw each card or die with chance/3 when it is needed"
            raise LimitError(f"the game has over {MOST_STATES:,} possible states, {cause}")

    def _resample(self) -> None:
        assert self._rows
        size = MOST_STATES // 4
        drawn = spread(self._weights(), size, np.random.default_rng(self._read).random())
        rows, counts = np.unique(drawn, return_counts=True)
        self._start_with(Listing.of_rows(self._rows.listing.matrix[rows], np.log(counts)))
        self.variance += 1 / (4 * size)


def _sharing_their_starts(worlds: Worlds, details: Mapping[int, Term]) -> Listing:
    """A listing whose inputs are these details. Worlds that differ in nothing else share the weight of one start."""
    weights = worlds.weights
    if worlds.complete:
        added = set(map(show, details.values()))
        own = [row for name, row in worlds.rows.items() if name not in added]
        _, starts = group(unpack(worlds.bits[own], worlds.size))
        weights = (1 if weights is None else weights) / np.bincount(starts)[starts]
    return Listing.of_columns({at: as_int(worlds.column(each)) for at, each in details.items()}, worlds.size, weights)
