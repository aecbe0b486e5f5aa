"""What one player knows: the worlds that fit all that they have seen.

Where the worlds are few, a belief is a column over a listing that all games share. Otherwise it is the sheet of the
player's own log, and a few worlds drawn from that serve as witnesses until the rest are few enough to list.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.question import Columns, Facts, Question, positions
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import COST, DETAIL, HOLDS, SECRET, TRUE_NOW
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import Floats, Worlds, group
from pyreason.errors import LogError
from pyreason.model.game import Cell
from pyreason.model.log import Log
from pyreason.play.listing import Listing, Rows, truth_of
from pyreason.play.referee import Referee, priced
from pyreason.play.translation import Offer, Step
from pyreason.play.witness import Observation, Witness

_MOST_LISTED = 32_768  # to list these costs about as much as to count them three times
_MOST_KEPT = 4_096
_WITNESSES = 256
_OF_CELLS = (HOLDS, DETAIL, SECRET)


class Window(NamedTuple):
    """Some rows that lie together, such as the deals in which a player has one hand."""

    rows: Rows
    offset: int
    alive: int


class Belief:
    """One player's possible worlds. It reads their `steps` only when asked, and has no way to the true world."""

    believes: Rules | None = None
    """A house rule under which the odds are worked out. What is possible stays as it was."""
    variance = 0.0
    """A bound on the variance of any odds, where the states were too many and had to be sampled."""

    _read = 0
    """How many of the steps it has taken in."""
    _doubt = 0
    """A column of the secret that was open when last looked at. It is likely to be open still."""
    _varying = 0
    _counted: Knowledge | None = None
    _swayed = False
    """Whether talk has weighed the worlds, which the listing cannot show."""
    _cut: tuple[Rows, Columns] | None = None
    """The latest result of `_cells`, with the rows that it is of."""
    _believed: tuple[int, Log] | None = None

    def __init__(
        self, referee: Referee, player: Term | None, steps: list[Step], log: Callable[[], Log], start: Window | None
    ) -> None:
        """A `player` of None is a spectator. Without a `start`, the log's header tells what was seen at the start."""
        self.referee = referee
        self._player = player
        self.steps = steps
        self._log = log
        self._rows: Rows | None
        self._rows, self._offset, self._alive = start or (None, 0, 0)
        self._span = self._alive.bit_length()
        self._complete = start is not None
        self._likelihoods: list[Floats] = []
        self._fitting: dict[Step, bytes] | None = None
        """The rows that each step fits, for all games of a shared listing. A window is quicker to cut from bytes."""
        if start and not referee.reads_log:
            self._fitting = start.rows.kept.setdefault((bytes, player), {})
            self._bytes = slice(self._offset >> 3, (self._offset + self._span + 7) >> 3)

    def believe(self, rules: Rules) -> None:
        self.believes = rules

    @property
    def log(self) -> Log:
        """The player's log, under any house rule that they believe."""
        if not self.believes:
            return self._log()
        if not self._believed or self._believed[0] != len(self.steps):
            log = self._log()
            game = log.game.remade(rules=log.game.written.with_house_rules(self.believes))
            self._believed = len(self.steps), replace(log, game=game)
        return self._believed[1]

    @property
    def window(self) -> Window:
        """The rows that fit. They are only a sample where there are too many."""
        self._refresh()
        assert self._rows
        return Window(self._rows, self._offset, self._alive)

    def _refresh(self) -> None:
        """Take in the new steps, and draw new witnesses if those have ruled out all the old ones."""
        self._catch_up()
        if not self._alive:
            self._count()

    def _require_a_row(self) -> None:
        if not self.window.alive:
            self._of_log()  # raises LogError

    @property
    def possible(self) -> set[Cell]:
        if counted := self._count():
            return {cell for cell, state in _states(counted, counted.program.atoms(*HOLDS)).items() if state != "no"}
        alive = self._alive
        return {cell for cell, column in self._cells()[HOLDS].items() if alive & column}

    @property
    def certain(self) -> set[Cell]:
        if counted := self._count():
            return {cell for cell, state in _states(counted, counted.program.atoms(*HOLDS)).items() if state == "yes"}
        alive = self._alive
        return {cell for cell, column in self._cells()[HOLDS].items() if alive & column == alive}

    def odds(self, cell: Cell) -> float:
        if counted := self._weigh():
            return counted.tally([counted.program.literal(("holds", *cell))])[0].p
        return self.odds_of(self._cells()[HOLDS].get(cell, 0) << self._offset)

    def odds_of(self, column: int) -> float:
        """The odds of a column over the rows of `window`."""
        rows, offset, alive = self.window
        if rows.listing.weights is None and not self._likelihoods:
            return (column >> offset & alive).bit_count() / alive.bit_count()
        weights = self.weights()
        return float(weights[truth_of(column, len(weights))].sum())

    def weights(self) -> Floats:
        """The odds of each row of `window`."""
        self._require_a_row()
        return self._weights()

    def _weights(self) -> Floats:
        logs = self._log_weights()
        logs = np.where(truth_of(self._alive << self._offset, len(logs)), logs, -np.inf)
        weights: Floats = np.exp(logs - logs.max())
        weights /= weights.sum()
        return weights

    def _log_weights(self) -> Floats:
        assert self._rows
        listing = self._rows.listing
        prior = np.zeros(listing.size) if listing.weights is None else listing.weights
        with np.errstate(divide="ignore"):
            return sum(map(np.log, self._likelihoods), prior)

    def secret(self) -> list[Term] | None:
        """The secret's terms, or None until they are the same in every world that fits."""
        if self._read < len(self.steps) or not self._rows:
            self._catch_up()
        if 0 != self._alive & self._doubt != self._alive or (self._alive and self._in_doubt()):
            return None
        if counted := self._count():
            states = _states(counted, counted.program.secret_atoms)
            return None if "open" in states.values() else [term for term, state in states.items() if state == "yes"]
        if self._in_doubt():
            return None
        return [term for term, column in self._cells()[SECRET].items() if self._alive & column]

    def _in_doubt(self) -> bool:
        alive = self._alive
        self._doubt = next((column for column in self._cells()[SECRET].values() if 0 != alive & column != alive), 0)
        return bool(self._doubt)

    def _cells(self) -> Columns:
        """The columns of the world's atoms and of the secret's terms, cut to the window."""
        if self._cut and self._cut[0] is self._rows and not self.referee.cells.reads_log:
            return self._cut[1]
        assert self._rows
        question = self.referee.cells
        key = (HOLDS, self._offset, self._span, self._history(question))
        if (cut := self._rows.kept.get(key)) is None:
            whole = self.columns(question, *_OF_CELLS)
            window = (1 << self._span) - 1
            cut = {
                name: {of: own for of, column in whole[name].items() if (own := column >> self._offset & window)}
                for name in _OF_CELLS
            }
            cut[SECRET] = {of[0]: column for of, column in cut[SECRET].items()}
            if not question.derives(SECRET):
                cut[SECRET] = {("holds", *cell): column for cell, column in cut[HOLDS].items()}
            self._rows.keep(key, cut)
        self._cut = self._rows, cut
        return self._cut[1]

    def columns(self, question: Question, *wanted: Predicate | None) -> Columns:
        """Over the rows of `window`."""
        assert self._rows
        rows = self._rows
        log = self._history(question)
        own = question.as_seen_by(self._player)
        if (found := rows.kept.get(key := (question, log, own, wanted))) is None:
            reading = question(rows.public, rows.listing.varying | self._varying, log, own)
            found = rows.keep(key, rows.columns(reading.formulas(*wanted)))
        columns: Columns = found
        return columns

    def _history(self, question: Question) -> Facts:
        return self.referee.log_for(question, self.steps[: self._read]) if question.reads_log else ()

    def facts(self) -> dict[Term, int]:
        """The column of each fact of the state that is true in some row, where hidden state changes."""
        rows = self.window.rows
        inputs = self.referee.inputs
        held = positions((rows.public | rows.listing.varying) & inputs.mask([TRUE_NOW]))
        return {inputs.atom(at)[1]: rows.column(at) for at in held}

    def known(self) -> list[Term]:
        """The facts of the state that are true in every world that fits."""
        tracking = self._with_state()
        _, offset, alive = tracking.window
        return [fact for fact, column in tracking.facts().items() if column >> offset & alive == alive]

    def _with_state(self) -> "Belief":
        """The rows keep the state in which the game began, so the steps are made again on a copy."""
        tracking = Belief(self.referee, self._player, [], self._log, self.window)
        for step in self.steps:
            tracking.grant(step)
        return tracking

    def worlds(self, most: int, seed: int = 0) -> Worlds:
        """All that fit, with their weights, if there are at most `most`. Otherwise that many, drawn by their odds."""
        if counted := self._weigh():
            return counted.columns(most, seed)
        worlds = self.as_worlds(self.world_columns(self.referee.deals.program))
        return worlds if worlds.size <= most else worlds.draw(most, np.random.default_rng(seed))

    def world_columns(self, program: Program) -> dict[str, int]:
        """The column of each `holds/2` and `detail/1` atom of a program, over the rows of `window`."""
        cells = self.columns(self.referee.cells, *_OF_CELLS)
        true = {show((name[0], *of)): column for name in (HOLDS, DETAIL) for of, column in cells[name].items()}
        return dict.fromkeys(program.world_atoms, 0) | true

    def as_worlds(self, columns: Mapping[str, int], distinct: bool = False) -> Worlds:
        """The rows that fit, as these atoms tell of them. With `distinct`, those that agree on all are one world."""
        rows, offset, alive = self.window
        fitting = np.flatnonzero(truth_of(alive, size := alive.bit_length()))
        truth = np.zeros((len(columns), len(fitting)), dtype=np.bool_)
        for row, column in enumerate(columns.values()):
            if own := column >> offset & alive:
                truth[row] = truth_of(own, size)[fitting]
        weights = self.weights()[fitting + offset] if rows.listing.weights is not None or self._likelihoods else None
        if distinct:
            examples, groups = group(truth[truth.any(axis=1) & ~truth.all(axis=1)])
            truth = truth[:, examples]
            weights = np.bincount(groups, weights).astype(np.float64)
        return replace(Worlds.from_truth(list(columns), truth), weights=weights)

    @property
    def knowledge(self) -> Knowledge:
        """The states and odds that the sheet of the player's log would show."""
        if counted := self._weigh():
            return counted
        if self._alive.bit_count() > _MOST_LISTED:
            return self._of_log()
        return Listed(self.log.program, replace(self.worlds(_MOST_LISTED), weights=None))

    def offer(self, bits: int, player: Term, word: str, among: int = -1, surely: bool = True) -> Offer:
        """A player's moves that are legal in every world that fits, or else in some, with their mean costs.

        A player is offered only the first kind, or the list would give a hint. `bits` has the public state.
        """
        self._require_a_row()
        _, offset, alive = self.window
        rows = self._rows_in(bits)
        referee = self.referee
        offers = referee.offers(player, word, False).at(rows.public, self._history(referee.legal), rows.listing.varying)
        if not offers.reads & rows.listing.varying:
            return offers[rows.public & offers.reads].moves
        columns = rows.kept.get(offers.formulas) or rows.keep(offers.formulas, rows.columns(offers.formulas))
        alive &= among >> offset
        found = ((move, column >> offset & alive) for (_, move), column in columns[referee.words.legal].items())
        moves = tuple(move for move, column in found if column == alive or (column and not surely))
        if costs := {of: self.odds_of(column) for of, column in columns[COST].items()}:
            return priced(moves, costs)
        return _at_unit_cost(moves)

    def _rows_in(self, bits: int) -> Rows:
        """The rows of `window`, in the public state that these bits have."""
        rows, state = self.window.rows, self.referee.state
        return rows.listing.under(rows.public & ~state | bits & state)

    def grant(self, step: Step) -> None:
        """Take a step as it stands, legal or not. The rows must be known to fit it."""
        rows = self.window.rows
        referee = self.referee
        # With the whole world left open, the groundings serve again when the log has grown.
        self._varying = referee.world * referee.reads_log
        changes = [self._witness(rows).granting(step)]
        self._move(Observation(rows.everything, None, rows.after_all(changes), changes))
        self.steps.append(step)
        self._read += 1

    def expecting(self, move: Term) -> list[set[Term]]:
        rows, offset, alive = self.window
        return self._witness(rows).expecting(move, alive << offset)

    def appearances(self, moves: Collection[Term]) -> dict[Term, list[Term]]:
        rows, offset, alive = self.window
        return self._witness(rows).appearances(moves, alive << offset)

    def _witness(self, rows: Rows) -> Witness:
        """The player as a witness of the next move."""
        return Witness(self.referee, rows, self._player, self.steps, self._varying)

    def assume(self, bits: int) -> None:
        """Take some inputs to be true in every row."""
        rows = self.window.rows
        self._rows = rows.listing.under(rows.public | bits)

    def narrow(self, column: int, likelihood: Floats | None = None) -> None:
        """Keep the rows of a column, and weigh them."""
        self._alive &= column >> self._offset
        if likelihood is not None:
            self._likelihoods.append(likelihood)

    def _count(self) -> Knowledge | None:
        """The counted worlds of the player's log, or None once every world that fits is listed."""
        self._catch_up()
        if self._complete and not self._alive:
            self._of_log()
        if not self._complete and self._counted is None:
            known = self._of_log()
            self._complete = self.referee.game.narrows and (known.worlds or np.inf) <= _MOST_LISTED
            self._start_with(self.referee.listing_of(known.columns(_MOST_LISTED if self._complete else _WITNESSES)))
            self._complete &= not self.referee.cells.world & self.referee.unsettled
            self._counted = None if self._complete else known
        return self._counted

    def _weigh(self) -> Knowledge | None:
        """Like `_count`, but it also counts the log where the listing cannot show the odds."""
        if not self.believes:
            return self._count() or (self._of_log() if self._swayed else None)
        if self.log.knowledge is None:
            raise LogError("believes= may weigh worlds, but this rules them out", source=self.believes.title)
        return self.log.knowledge

    def _of_log(self) -> Knowledge:
        if (log := self._log()).knowledge is None:
            what = f'their own answer "{log.entries[-1].text}"' if log.entries else "what a player sees at the start"
            if self.referee.reads_log and len(self.referee.seats) > 1:
                what += ", perhaps because logged/3 has only what that player saw and heard"
            raise LogError(f"the rules rule out {what}", source=log.game.name)
        return log.knowledge

    def _start_with(self, listing: Listing) -> None:
        self._rows = listing.under()
        self._offset = 0
        self._alive = listing.everything
        self._span = listing.size
        self._likelihoods = []
        self._doubt = 0

    def _catch_up(self) -> None:
        for step in self.steps[self._read :]:
            if self._fitting and (fits := self._fitting.get(step)):
                self._alive &= int.from_bytes(fits[self._bytes], "little") >> (self._offset & 7)
            elif self.referee.game.is_talk(step):
                self._swayed = True
                self._counted = None
            elif step.answer is not None or not self.referee.game.narrows:
                self._hear(step)
            self._read += 1

    def _hear(self, step: Step) -> None:
        self._counted = None
        if self._rows and (fits := self.referee.game.fitting(step, self._rows)):
            self.narrow(fits)
        elif self._rows and self.referee.game.narrows and (evidence := self._evidence(step, Witness.hearing)):
            self.narrow(evidence.fits, evidence.likelihood)
            if self._fitting is not None and evidence.likelihood is None and len(self._fitting) < _MOST_KEPT:
                self._fitting[step] = evidence.fits.to_bytes(self._rows.listing.size // 8 + 1, "little")
        else:  # only the sheet can tell what it proves
            self._rows = self._fitting = None
            self._alive = 0
            self._complete = False

    def _evidence(self, step: Step, weigh: Callable[[Witness, Step], Observation | None]) -> Observation | None:
        rows = self._rows
        referee = self.referee
        assert rows
        key = self._player, step[:3], *(self.steps[: self._read] if referee.reads_log else ())
        if key not in rows.kept:
            rows.keep(key, weigh(Witness(referee, rows, self._player, self.steps[: self._read]), step))
        evidence: Observation | None = rows.kept[key]
        return evidence

    def _move(self, evidence: Observation) -> None:
        assert self._rows
        if evidence.rows:
            self._rows = evidence.rows
            self.narrow(evidence.fits, evidence.likelihood)
        else:
            names = self.referee.inputs.names
            kept = ((1 << len(names)) - 1) & ~self.referee.passing
            alive = self._alive << self._offset
            self._start_with(self._rows.after(evidence.changes, alive, self._log_weights(), kept, names))


@lru_cache(_MOST_KEPT)
def _at_unit_cost(moves: tuple[Term, ...]) -> Offer:
    return priced(moves, {})


def knows_secret(knowledge: Knowledge) -> bool:
    return "open" not in _states(knowledge, knowledge.program.secret_atoms).values()


def _states(knowledge: Knowledge, atoms: Mapping[Any, int]) -> dict[Any, str]:
    return {key: tally.state for key, tally in zip(atoms, knowledge.tally(list(atoms.values())), strict=True)}
