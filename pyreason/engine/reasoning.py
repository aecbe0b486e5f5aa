"""A program goes in, and knowledge comes out: from the first backend that can count it, and checked by clingo.

There are six backends. Each gives knowledge, or says why it declines. Their budgets count work and never seconds, so
that a result does not depend on the machine.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from pyreason.engine.circuit import ANYTHING, COMPLETION, FIXPOINT, TRUE, Construct
from pyreason.engine.counting.counted import counted
from pyreason.engine.counting.diagram import LARGE, SMALL
from pyreason.engine.counting.linear import System, linearise
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed, State, list_worlds, require_some_weight
from pyreason.engine.setup import Setup
from pyreason.engine.solving import consequences
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError
from pyreason.engine.worlds import Worlds

if TYPE_CHECKING:
    from pyreason.engine.counting.candidates import Candidates
    from pyreason.engine.sampling.importance import Sampler

_VERY_FEW_WORLDS = 20
_FEW_WORLDS = 2_000
_MANY_WORLDS = 30_000  # a game at the table must answer while the players wait
_MANY_WORLDS_IF_OWN = 300_000  # a user's own rules are worth a longer wait for exact odds
_BRIEF_WORK = 30_000_000  # worlds times bytes of rules
_MOST_CELLS = 200_000_000  # worlds times atoms
_MANY_POSITIONS = 40  # a diagram is slow even to decline pieces with so many
_FEW_CONFLICTS = 12_000
_MANY_CONFLICTS = 100_000
_MOST_CONFLICTS = 1_000_000
_MOST_CANDIDATES = 6_000_000
_MOST_WORK = 25_600_000_000  # candidates times gates


@dataclass(eq=False)
class Problem:
    """A program, and the work that several backends share. What the usual sheet never needs is imported late."""

    program: Program
    watch: Sequence[int] = ()
    setup: Setup | None = None
    exceeds: int = 0
    """clingo has found more worlds than this."""

    @cached_property
    def system(self) -> System:
        program = self.program
        watched = [*program.world_atoms.values(), *program.secret_atoms.values(), *self.watch]
        return linearise(program.circuit, watched + [literal for literal, _ in program.weights])

    @cached_property
    def candidates(self) -> "Candidates":
        from pyreason.engine.counting.candidates import Candidates

        return Candidates(self.program, self.system)

    @cached_property
    def sampler(self) -> "Sampler":
        from pyreason.engine.sampling.importance import Sampler

        try:
            return Sampler(self.candidates)
        except OutOfBudgetError:
            return Sampler(self._cells_alone.candidates)

    def sample(self) -> Knowledge:
        try:
            return self.sampler.sample()
        except OutOfBudgetError:
            return self._cells_alone.sampler.sample()

    @property
    def _cells_alone(self) -> "Problem":
        """For hidden choices that are too many to weigh: the cells are drawn instead, and clingo tests each draw."""
        return Problem(self.program.for_clingo_alone())


class Backend(NamedTuple):
    name: str
    reason: Callable[..., Knowledge]
    """Of a Problem. Raises NoWorldError for a contradiction, and OutOfBudgetError, with the reason, to decline."""
    understands: frozenset[Construct] = ANYTHING
    """It is never given a program with any other."""

    def within(self, **budget: int | None) -> "Backend":
        return self._replace(reason=partial(self.reason, **budget))


def attempts(problem: Problem, exact: bool = False) -> Iterator[Backend]:
    """Cheap attempts come before dear ones, so a backend may come again with a larger budget.

    A user's rules go to clingo first, since most programs have few worlds. Those of the built-in games have many.
    """
    is_own = problem.setup and problem.setup.rules.extended
    if problem.setup and problem.setup.tabulate:
        yield TABLE
    size = len(problem.program.rules)  # clingo's time for a world grows with it, and so does that of the circuit
    few = min(_FEW_WORLDS, _VERY_FEW_WORLDS + _BRIEF_WORK // size)
    if is_own:
        yield BY_CLINGO.within(most=few, conflicts=_FEW_CONFLICTS + size // 20)
    rows = problem.system.rows if problem.program.circuit.tight else []
    is_wide = any(row.low == row.high == 1 and len(row.literals) > _MANY_POSITIONS for row in rows)
    quick = [DIAGRAM, BY_CLINGO.within(most=few)] if is_own else [DIAGRAM]  # a hard puzzle needs more conflicts
    yield from [PIECES, *quick] if is_wide else [*quick, PIECES]
    large = DIAGRAM.within(edges=LARGE)  # choices that hang on earlier ones make it wide
    yield from (COLUMNS, large) if problem.candidates.later else (large, COLUMNS)
    if problem.exceeds:  # there may be only a few more, and the estimate below costs more than those
        yield BY_CLINGO.within(most=5 * few)
    many = _MANY_WORLDS_IF_OWN if is_own else _MANY_WORLDS
    about = problem.sampler.about
    if 0 < about <= many:  # the estimate is rough
        yield BY_CLINGO.within(most=2 * many, conflicts=_MOST_CONFLICTS)
    if not about:  # no draw was a world, so there may be few after all
        if problem.candidates.later:
            yield BY_CLINGO.within(most=few)
        else:
            yield BY_CLINGO.within(most=many, conflicts=_MANY_CONFLICTS if problem.exceeds else _MOST_CONFLICTS)
        yield BY_CLINGO.within(most=_VERY_FEW_WORLDS, conflicts=None)
    if not exact:
        yield SAMPLING


def _listed(problem: Problem, worlds: Worlds | None, otherwise: str) -> Knowledge:
    if worlds is None:
        raise OutOfBudgetError(otherwise)
    if not worlds.size:
        raise NoWorldError
    return Listed(problem.program, worlds)


def _by_clingo(problem: Problem, most: int = _FEW_WORLDS, conflicts: int | None = _MANY_CONFLICTS) -> Knowledge:
    most = min(most, _MOST_CELLS // (len(problem.program.named("holds")) or 1)) or 1
    worlds = list_worlds(problem.program, most, conflicts) if most > problem.exceeds else None
    problem.exceeds = max(problem.exceeds, most)
    problem.program.is_refuted = worlds is not None and not worlds.size
    return _listed(problem, worlds, f"there are over {problem.exceeds:,} worlds")


def _from_table(problem: Problem) -> Knowledge:
    table = problem.setup and problem.setup.table()
    worlds = table.narrowed(problem.program) if table else None
    return _listed(problem, worlds, "the header has too many worlds, or the log does more than rule some out")


def _by_diagram(problem: Problem, edges: int = SMALL) -> Knowledge:
    return counted(problem.program, problem.system, edges)


def _by_pieces(problem: Problem) -> Knowledge:
    from pyreason.engine.counting.pieces import placed

    return placed(problem.program, problem.system)


def _on_columns(problem: Problem) -> Knowledge:
    most = min(_MOST_CANDIDATES, _MOST_WORK / (len(problem.program.circuit.gates) or 1))
    if problem.candidates.later:  # then the sampler is good and a listing is dear, so the listing gives way sooner
        most /= 6
    worlds = problem.candidates.all_worlds(most) if problem.candidates.thorough else None
    return _listed(problem, worlds, "some constraint hangs on a choice that the worlds do not")


BY_CLINGO, TABLE, DIAGRAM, PIECES, COLUMNS, SAMPLING = BACKENDS = (
    Backend("listing by clingo", _by_clingo),
    Backend("a table of the header's worlds", _from_table),
    Backend("a decision diagram", _by_diagram, COMPLETION),
    Backend("placing pieces", _by_pieces, COMPLETION),
    Backend("listing on columns", _on_columns, FIXPOINT),
    Backend("importance sampling", Problem.sample),
)


def reason(
    program: Program,
    assumptions: Sequence[int] = (),
    watch: Iterable[int] = (),
    setup: Setup | None = None,
    exact: bool = False,
) -> Knowledge | None:
    """Count a program's worlds; None if it has none. Given its `setup`, the table of that header may be used.

    With `exact`, it raises OutOfBudgetError where it would have to sample.
    """
    problem = Problem(program.given(assumptions), list(watch), setup)
    knowledge = first_to_count(problem, attempts(problem, exact))
    if exact and knowledge and not knowledge.exact:
        raise OutOfBudgetError
    return knowledge


def first_to_count(problem: Problem, backends: Iterable[Backend]) -> Knowledge | None:
    declined = {}
    with suppress(NoWorldError):
        for name, attempt, understands in backends:
            try:
                # Few worlds are listed sooner than a large circuit is built, so only those that need it ask for it.
                if understands != ANYTHING and (foreign := problem.program.circuit.constructs - understands):
                    raise OutOfBudgetError(f"the rules have {' and '.join(sorted(foreign))}")
                knowledge = attempt(problem)
            except OutOfBudgetError as error:
                declined[name] = str(error) or "it would take too much work"
            else:
                require_some_weight(problem.program)
                declined.pop(name, None)
                knowledge.method = name
                knowledge.declined = tuple(declined.items())
                return knowledge
        raise OutOfBudgetError(declined[name])
    return None


class Checked(NamedTuple):
    knowledge: Knowledge
    by_clingo: bool
    """Whether clingo settled every state within its budget. The counts decided the others."""
    overruled: bool = False
    """Whether the first count differed from clingo, and was made again by clingo alone."""


def checked(
    program: Program,
    count: Callable[[], Knowledge | None],
    watch: Iterable[int] = (),
    count_first: bool = False,
) -> Checked | None:
    """Run `count` while a worker gets clingo's states for the cells and `watch`, and check one against the other.

    With `count_first` it waits for `count`, and has nothing to check if it was clingo that listed the worlds.
    """
    count = cache(count)
    if count_first and (knowledge := count()) and knowledge.method == BY_CLINGO.name:
        return Checked(knowledge, by_clingo=True)
    if program.is_refuted:
        return None
    atoms = list(program.atoms("holds", 2).values())
    literals = list(dict.fromkeys([TRUE, *atoms, *watch]))
    with sandbox.worker() as worker:
        states = worker.run("solving", consequences.states, Program(program.rules), literals, meanwhile=count)
    knowledge = count()
    if states is None or not (states or knowledge):
        return None
    overruled = not knowledge or _differs(knowledge, [atom for atom in atoms if atom in states], states)
    if overruled:
        knowledge = reason(program.for_clingo_alone())
    if not knowledge:
        return None
    knowledge.states |= states
    return Checked(knowledge, len(states) == len(literals), overruled)


def _differs(knowledge: Knowledge, atoms: list[int], states: dict[int, State]) -> bool:
    """A sample has no states of its own to differ by."""
    return knowledge.exact and [tally.state for tally in knowledge.tally(atoms)] != [states[atom] for atom in atoms]
