"""A game so far in, the rule files' rulings out: what comes next, who hears what, and the score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, name_term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.planet_x.events import Action, Conference, PlanetEvent, Theory
from pyreason.games.planet_x.excerpts import PLAYING, excerpt
from pyreason.games.planet_x.facts import UNSEEN, answer_term, entry_facts, move_term, seat_facts
from pyreason.games.planet_x.standing import TRACK

_SCHEDULE = (("next_event", 1), ("game_over", 0), ("may_theorize", 2), ("current_phase", 1))
_RULING = (("winning", 1), ("losing", 1), ("heard", 3), ("heard", 4), ("concealed", 1))
_RESULT = (("earned", 3), ("standing_at", 2), ("winner", 1))
_MAP = (("holds", 2), ("detail", 1))
# An answer is drawn once, and no move need be offered to time those that were made.
_ANSWER, _OFFERS = (("answer", 2),), (PLAYING, ("wanted", 1))


class Agenda(NamedTuple):
    """Where the game stands. Players are seats, from 0."""

    reviews: list[int]
    """The steps of the theories to turn up now, in order."""
    event: Term | None
    over: bool
    turn: int | None
    time: int
    """Of the rearmost pawn."""
    times: list[int]
    phase: int
    finder: int | None
    theorists: list[tuple[int, int]]
    """In a theory phase, from the rear: (seat, how many theories)."""
    last_chances: list[tuple[int, int, int]]
    """From the rear: (seat, steps behind the finder, how many theories)."""


class Ruling(NamedTuple):
    """On one move and its answer."""

    winning: bool
    concealed: bool
    """Whether the others miss what it names."""
    hearers: set[int | None]
    """The seats that learn its answer, and None if a spectator does."""


class Score(NamedTuple):
    theories: int
    bonuses: int
    locate: int
    total: int
    won: bool


@dataclass
class Procedure:
    """Keeps the facts that turns.lp, phases.lp, hearing.lp and result.lp read, and asks them."""

    setup: Setup
    players: Sequence[str]
    map: Sequence[Term] = ()
    """Its atoms. Without them, only what holds on every map counts."""

    def __post_init__(self) -> None:
        self._seats = {name_term(player): seat for seat, player in enumerate(self.players)}
        self._facts: list[Term] = [*seat_facts(self.players), *self.map]
        self.steps = 0

    def note(self, *facts: Term) -> None:
        self._facts += facts

    def record(self, event: PlanetEvent) -> None:
        self.steps += 1
        self.note(*entry_facts(self.steps, event))

    def rule_on(self, event: Action | Theory | Conference) -> Ruling:
        """Records the event as well, and whether it wins or loses."""
        move, answer = move_term(event), answer_term(event)
        asked: list[Term] = [("asked", move)]
        asked += [] if answer == UNSEEN else [("answer", move, answer)]
        asked += [] if isinstance(event, Conference) else [("to_move", name_term(event.player))]
        program = self._ground(_RULING, _ANSWER, asked)
        self.record(event)
        outcomes = [name for name in ("winning", "losing") if (move,) in self._true(program, name, 1)]
        self.note(*(("outcome", self.steps, name) for name in outcomes))
        public = {each[2] for each in self._true(program, "heard", 3) if each[:2] == (move, answer)}
        own = [each for each in self._true(program, "heard", 4) if each[1:3] == (move, answer)]
        heard: dict[int | None, set[Term]] = {None: public}
        heard |= {seat: {each[3] for each in own if each[0] == name} or public for name, seat in self._seats.items()}
        if other := set().union(*heard.values()) - {answer, UNSEEN}:
            cause = f"the rules have {show(min(other, key=sort_key))} heard of the answer to {show(move)}"
            raise LogError(f"{cause}; a Planet X log holds only the answer itself, or {UNSEEN}")
        hearers = {seat for seat, terms in heard.items() if terms == {answer}}
        return Ruling("winning" in outcomes, (move,) in self._true(program, "concealed", 1), hearers)

    def seen_at_start(self, drawn: Iterable[Term]) -> list[list[Term]]:
        """For each seat."""
        program = self._ground((("sees_at_start", 2),), _OFFERS, drawn)
        seen = self._by_seat(self._true(program, "sees_at_start", 2))
        return [[term for each, term in seen if each == seat] for seat in range(len(self.players))]

    def agenda(self, face_down: bool = False) -> Agenda:
        """In stages, each given the results of those before: most moves then change what only the first one reads.

        Reviews are asked for only while some theory lies `face_down`.
        """
        known: list[Term] = self._everyone
        given: list[Predicate] = [*_OFFERS]
        atoms: dict[str, list[Function]] = {"review": [], "last_chance": []}

        def derive(*wanted: Predicate) -> None:
            program = self._ground(wanted, given, known)
            given.extend(wanted)
            for name, arity in wanted:
                atoms[name] = self._true(program, name, arity)
                known.extend((name, *arguments) if arguments else name for arguments in atoms[name])

        def from_the_rear(name: str) -> list[Any]:
            found = self._by_seat(atoms[name])
            if not all(isinstance(number, int) for each in found for number in each):
                raise LogError(f"the rules must give a player and whole numbers in {name}")
            return sorted(found, key=lambda each: (places.get(each[0], 0), each))

        def only(name: str, default: Any) -> Any:
            return min((term for (term,) in atoms[name]), key=sort_key, default=default)

        derive(*TRACK)
        derive(*_SCHEDULE)
        if face_down:
            derive(("review", 2))
        if atoms["finder"]:
            derive(("last_chance", 3))
        places = dict(self._by_seat(atoms["in_line"]))
        times = dict(from_the_rear("time"))
        return Agenda(
            [step for _, step in sorted(atoms["review"], key=lambda each: sort_key(each[0]))],
            only("next_event", None),
            bool(atoms["game_over"]),
            next((seat for (seat,) in from_the_rear("turn_of")), None),
            only("rearmost", 0),
            [times.get(seat, 0) for seat in range(len(self.players))],
            only("current_phase", 0),
            self._seats.get(only("finder", None)),
            from_the_rear("may_theorize"),
            from_the_rear("last_chance"),
        )

    def scores(self) -> list[Score]:
        """So far, for each seat."""
        program = self._ground(_RESULT, _OFFERS, self._everyone)
        parts, totals, winners = (self._by_seat(self._true(program, *predicate)) for predicate in _RESULT)
        earned = {(seat, kind): points for seat, kind, points in parts}
        if not all(isinstance(points, int) for _, points in totals):
            raise LogError("the rules must give numbers in final_score/2")
        return [
            Score(
                earned.get((seat, "theories"), 0),
                earned.get((seat, "firsts"), 0),
                earned.get((seat, "locate"), 0),
                max((points for each, points in totals if each == seat), default=0),
                (seat,) in winners,
            )
            for seat in range(len(self.players))
        ]

    @property
    def _everyone(self) -> list[Term]:
        """time.lp keeps the time of a player who is to move."""
        return [("to_move", name) for name in self._seats]

    def _ground(self, wanted: tuple[Predicate, ...], given: Iterable[Predicate], facts: Iterable[Term]) -> Program:
        return excerpt(self.setup, wanted, (*given, *(_MAP if self.map else ()))).ground([*self._facts, *facts])

    def _true(self, program: Program, predicate: str, arity: int) -> list[Function]:
        atoms = program.atoms(predicate, arity) if arity else {(): program.literal(predicate)}
        if self.map and set(atoms.values()) - {TRUE, FALSE}:
            raise LogError(f"the rules leave {predicate}/{arity} open; the map and the moves so far must decide it")
        return [arguments for arguments, literal in atoms.items() if literal == TRUE]

    def _by_seat(self, atoms: Iterable[Function]) -> list[Any]:
        """Those whose first argument is a player, with the seat in its place."""
        return [(self._seats[each[0]], *each[1:]) for each in atoms if each[0] in self._seats]
