"""The story so far goes in; what `asp/clue/turns.lp` makes of it comes out: whose turn it is, the end, the scores."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.setup import Setup
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Function, Term, name_term, show
from pyreason.errors import LogError

REFEREEING = "refereeing"
ENDINGS = {"winning": "has_won", "losing": "has_lost", "finishing": "has_finished"}
"""The ways in which a move ends its mover's game, each with the fact that records it. The first that holds counts."""
OF_THE_LOG = (("logged", 3), ("said", 3), ("roll", 2))
OF_THE_STORY = (("last_turn", 1), ("finished_as", 2), *((fact, 1) for fact in ENDINGS.values()))
PUT_TO = ("put_to", 2)
"""The log adds to it, but a move's own answers never need that."""
_OF_A_RULING = (("answer", 2), ("answer", 3), ("overheard", 2), ("overheard", 3), *((name, 1) for name in ENDINGS))
_CONFLICTS = 100_000  # with a budget the solver needs no thread, which would cost more than the search
_OF_THE_TURN = (
    *(("next_turn", 1), ("game_over", 0), ("still_playing", 1), ("hand_is_shown", 1), ("round_limit", 1)),
    *(("may_accuse_before", 1), ("may_accuse_after", 2)),
)

History = Callable[[], Iterable[Term]]
"""Gives the facts of the log so far. Only rules that follow the log need them."""


def answers_follow_log(rules: Rules) -> bool:
    """Whether a move's answers, what is heard of them, or how it ends a game may depend on what went before.

    A choice other than the deal, such as a bluff, is tied to the log by the constraints on the evidence.
    """
    outline = outline_of(rules)
    chosen = {head for each in outline.statements if each.kind == "choice" for head in each.derives}
    needed = outline.needed_for(_OF_A_RULING, but=[PUT_TO, ("holds", 2), ("detail", 1)])
    return not needed.isdisjoint((*OF_THE_LOG, *OF_THE_STORY, *chosen))


class Story(NamedTuple):
    """All that the shipped rules need to know of a game so far."""

    last_turn: str | None = None
    endings: tuple[tuple[str, str], ...] = ()
    """(player, one of ENDINGS), in the order in which they came."""

    def ended(self, player: str, ending: str) -> "Story":
        return Story(self.last_turn, (*self.endings, (player, ending)))

    def facts(self) -> list[Function]:
        finished = [player for player, ending in self.endings if ending == "finishing"]
        return [
            *([("last_turn", name_term(self.last_turn))] if self.last_turn else []),
            *((ENDINGS[ending], name_term(player)) for player, ending in self.endings),
            *(("finished_as", name_term(player), nth) for nth, player in enumerate(finished, 1)),
        ]


def story_facts(players: Sequence[str]) -> list[Function]:
    """Every fact that a story at this table can have."""
    names = list(map(name_term, players))
    places = product(["finished_as"], names, range(1, len(names) + 1))
    return [*product(["last_turn", *ENDINGS.values()], names), *places]


class Standing(NamedTuple):
    """Players come in seat order, unless the rules give another."""

    next_turn: str | None
    """None once the game is over."""
    over: bool
    playing: tuple[str, ...]
    hands_shown: tuple[str, ...]
    accusing_before: tuple[str, ...]
    """Who may accuse before the next player moves."""
    accusing_after: tuple[str, ...]
    """Who may accuse after the last player's move."""
    round_limit: int | None


class Standings:
    """`deal` gives the true atoms of the world. Without it, only what holds in every deal counts."""

    def __init__(self, setup: Setup, players: Sequence[str]) -> None:
        self._players = {name_term(player): player for player in players}
        self._turn = _Query(setup, _OF_THE_TURN, story_facts(players))
        self._score = _Query(setup, [("final_score", 2)], story_facts(players))
        self.reads_log = self._turn.reads_log
        self._standing = lru_cache(maxsize=4096)(self._read_standing)
        self._kept = lru_cache(maxsize=4096)(lambda story: self._standing(self._turn.atoms(story, list, None)))
        self._kept_scores = lru_cache(4096)(lambda story: self._read_scores(self._score.atoms(story, list, None)))

    def after(self, story: Story, history: History, deal: Callable[[], Collection[str]] | None = None) -> Standing:
        if self._turn.reads_story_alone:
            return self._kept(story)
        return self._standing(self._turn.atoms(story, history, deal))

    def scores(self, story: Story, history: History, deal: Callable[[], Collection[str]]) -> dict[str, int]:
        """Of the players who have one."""
        if self._score.reads_story_alone:
            return self._kept_scores(story)
        return self._read_scores(self._score.atoms(story, history, deal))

    def _read_scores(self, atoms: frozenset[Function]) -> dict[str, int]:
        scores: dict[str, int] = {}
        for _, player, score in atoms:
            if player in self._players and scores.setdefault(self._players[player], _number(score)) != score:
                raise LogError(f"the rules give {self._players[player]} more than one final_score")
        return scores

    def _read_standing(self, atoms: frozenset[Function]) -> Standing:
        def players(predicate: str) -> tuple[str, ...]:
            return tuple(name for term, name in self._players.items() if (predicate, term) in atoms)

        over = ("game_over",) in atoms
        late = [(_number(atom[2]), atom[1]) for atom in atoms if atom[0] == "may_accuse_after"]
        seats = {term: seat for seat, term in enumerate(self._players)}
        order = sorted((turn, seats[term], self._players[term]) for turn, term in late if term in seats)
        return Standing(
            None if over else next(iter(players("next_turn")), None),
            over,
            players("still_playing"),
            players("hand_is_shown"),
            players("may_accuse_before"),
            tuple(dict.fromkeys(player for *_, player in order)),
            min((_number(atom[1]) for atom in atoms if atom[0] == "round_limit"), default=None),
        )


def _number(term: Term) -> int:
    if not isinstance(term, int):
        raise LogError(f"the rules derive {show(term)} where a score, an order or a limit on rounds needs a number")
    return term


class _Query:
    """clingo's answer for a few predicates, from just the rules that they need.

    The story is left open in one grounding, and assumed. Rules that read the log are grounded each time.
    """

    def __init__(self, setup: Setup, wanted: Sequence[Predicate], inputs: Sequence[Function]) -> None:
        outline = outline_of(setup.rules)
        needed = outline.needed_for(wanted)
        rules = [each for each in outline.statements if each.kind in ("rule", "choice", "constraint")]
        spare = [each for each in rules if not (each.derives & needed if each.derives else each.reads <= needed)]
        self._setup, self._wanted = replace(setup, rules=setup.rules.without(each.span for each in spare)), wanted
        self._inputs = {fact: key for key, fact in enumerate(inputs) if (fact[0], len(fact) - 1) in needed}
        self.reads_log = not needed.isdisjoint((*OF_THE_LOG, ("names", 2)))
        self.reads_story_alone = not self.reads_log and needed.isdisjoint((("holds", 2), ("detail", 1)))
        self._kept = lru_cache(maxsize=4096)(lambda facts: self._solve(*self._open, facts, None))

    def atoms(self, story: Story, history: History, deal: Callable[[], Collection[str]] | None) -> frozenset[Function]:
        facts = frozenset(fact for fact in story.facts() if fact in self._inputs)
        if self.reads_story_alone:
            return self._kept(facts)
        return self._solve(*(self._grounded(history()) if self.reads_log else self._open), facts, deal)

    @cached_property
    def _open(self) -> tuple[Program, Solver, dict[Function, int]]:
        return self._grounded(())

    def _grounded(self, log: Iterable[Term]) -> tuple[Program, Solver, dict[Function, int]]:
        program = self._setup.ground([REFEREEING, *log], {key: [fact] for fact, key in self._inputs.items()})
        atoms: dict[Function, int] = {}
        for name, arity in self._wanted:
            found = program.atoms(name, arity) if arity else {(): program.literal(name)}
            atoms |= {(name, *arguments): literal for arguments, literal in found.items()}
        return program, Solver(program, atoms.values()), atoms

    def _solve(
        self,
        program: Program,
        solver: Solver,
        atoms: dict[Function, int],
        facts: frozenset[Function],
        deal: Callable[[], Collection[str]] | None,
    ) -> frozenset[Function]:
        assumed = [program.guards[key] * (1 if fact in facts else -1) for fact, key in self._inputs.items()]
        if deal:
            world = set(deal())
            assumed += [literal if name in world else -literal for name, literal in program.world_atoms.items()]
        if deal or self.reads_story_alone:
            true = solver.model(assumed, _CONFLICTS)
        else:
            true = found[1] if (found := solver.consequences(assumed)) else None
        if true is None:
            raise LogError(f"the rules for {self._wanted[0][0]} contradict each other")
        return frozenset(atom for atom, literal in atoms.items() if literal in true)
