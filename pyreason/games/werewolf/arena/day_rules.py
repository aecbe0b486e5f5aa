"""What `asp/werewolf/day.lp` and `score.lp` say of a game in progress: whose turn, who hears what, and the result.

Each question can be put to clingo with the whole day so far. Where the rules read neither the cards nor what was said,
the answers are the same in every game, and come from one grounding.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from pyreason.engine.evaluation import Evaluator, Plan
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.terms import Function, Term, name_term, show
from pyreason.engine.worlds import pack, unpack
from pyreason.errors import LimitError, LogError
from pyreason.games.werewolf.advice.ballots import Ballot
from pyreason.games.werewolf.arena.nights import Nights
from pyreason.games.werewolf.events import Accusation, Claim, Vote
from pyreason.games.werewolf.facts import claim_of, entry_facts

Stage = Literal["claim", "accuse", "vote"]
Move = Claim | Accusation | Vote
Atoms = Mapping[str, list[Function]]
"""The arguments of the true atoms, by predicate."""

MOST_TURNS = 256
_TURN = {"to_move": 1, "current_round": 2, "move": 1, "mover": 2, "speaker": 2}
_EFFECT = {"all_hear": 3, "one_hears": 4, "winning": 1, "losing": 1}
_RESULT = {"dies": 1, "final_winner": 1, "standing_score": 2}
_NIGHT_AND_VOTE = {("deal", 1), ("wake", 1), ("act", 2), ("decline", 2), ("vote", 2)}
_LOGGED = ("logged", 3)


class Turn(NamedTuple):
    seat: int
    round: int
    stage: Stage
    may_claim: bool
    may_pass: bool
    targets: tuple[str, ...]
    """Whom the player may accuse or vote for, from the one seated next."""
    order: tuple[str, ...]
    """In which the players speak."""


class Effect(NamedTuple):
    heard: tuple[Move | None, ...]
    """By each seat, and last by a spectator."""
    winning: bool
    losing: bool


class Result(NamedTuple):
    dead: list[str]
    winners: list[str]
    scores: dict[str, int]
    """Empty where they only tell the winners from the rest."""


class DayRules:
    """`so_far` are the facts of a day up to now, and `world` is its night."""

    def __init__(self, nights: Nights) -> None:
        self._nights, self._game, self._table = nights, nights.rulings.game, nights.rulings.table
        self._seats = {name_term(player): seat for seat, player in enumerate(self._table.players)}
        self.fixed = _is_fixed(self._game.setup.rules)
        """Whether `schedule`, `usual_effect` and `usual_result` may be used."""
        self.schedule = lru_cache(4096)(self._schedule)
        self._effects: dict[Move, Effect] = {}

    def lots(self, order: Sequence[int]) -> list[Term]:
        return [("speaking_lot", name_term(self._table.players[seat]), nth) for nth, seat in enumerate(order, 1)]

    def turn(self, so_far: Iterable[Term], world: int) -> Turn | None:
        return self._turn(self._true(so_far, _TURN, world))

    def effect(self, move: Move | None, player: str, so_far: Iterable[Term], world: int) -> Effect:
        asked, answer = self.terms(move, player)
        true = self._true([*so_far, ("asked", asked), ("answer", asked, answer)], _EFFECT, world)
        return self._effect(move, asked, true)

    def result(self, so_far: Iterable[Term], world: int) -> Result:
        true = self._true(so_far, _RESULT, world)
        dead, winners = (
            [player for player in self._table.players if (name_term(player),) in true[name]]
            for name in ("dies", "final_winner")
        )
        scores = dict.fromkeys(self._table.players, 0) if self._scores_in_points else {}
        for player, score in sorted(each for each in true["standing_score"] if scores and isinstance(each[1], int)):
            scores[self._game.place_name(player)] = score
        return Result(dead, winners, scores)

    def terms(self, move: Move | None, player: str) -> tuple[Term, Term]:
        """(Move, Answer), as in `logged/3`."""
        if move is None:
            return ("pass", name_term(player)), "done"
        logged: Any = entry_facts(self._table, 0, move)[0]
        return logged[2], logged[3]

    def _schedule(self, order: tuple[int, ...]) -> list[Turn]:
        """Every turn of a day whose lots fall so: a column for each number of turns taken."""
        inputs, atoms, plan = self._open_day
        lots = self.lots(order)
        given = np.vstack([np.eye(MOST_TURNS, dtype=np.bool_), *([fact in lots] * MOST_TURNS for fact in inputs)])
        turns: list[Turn] = []
        for column in unpack(plan.run(pack(given), pack(np.ones(MOST_TURNS, dtype=np.bool_))), MOST_TURNS).T:
            if (turn := self._turn(_by_predicate(atoms[row] for row in column.nonzero()[0].tolist()))) is None:
                return turns
            turns.append(turn)
        raise endless_day()

    @cached_property
    def _open_day(self) -> tuple[list[Term], list[Function], Plan]:
        """Grounded with the lots and the number of turns left open: (the lots, the atoms to read, how to)."""
        lots: list[Term] = [("speaking_lot", who, seat + 1) for who in self._seats for seat in self._seats.values()]
        inputs = [*(("turns_taken", number) for number in range(MOST_TURNS)), *lots]
        program = self._game.setup.ground((), {key: [fact] for key, fact in enumerate(inputs)})
        atoms = _atoms(program, _TURN)
        guards = [program.guards[key] for key in range(len(inputs))]
        return lots, list(atoms), Plan(program.circuit, guards, list(atoms.values()))

    def usual_effect(self, move: Move) -> Effect:
        if (effect := self._effects.get(move)) is None:
            if not self._effects:
                self._learn_effects(self._usual_moves())
            if move not in self._effects:
                self._learn_effects([move])
            effect = self._effects[move]
        return effect

    def _usual_moves(self) -> list[Move]:
        table = self._table
        pairs = [(player, other) for player in table.players for other in table.others(player)]
        claims = (claim for player in table.players for claim in self._nights.rulings.claims(player))
        return [*claims, *(kind(*pair) for kind in (Accusation, Vote) for pair in pairs)]

    def _learn_effects(self, moves: Sequence[Move]) -> None:
        terms = {self.terms(move, move.player): move for move in moves}
        facts = [fact for asked, answer in terms for fact in (("asked", asked), ("answer", asked, answer))]
        true = self._true(facts, _EFFECT, 0)
        own: defaultdict[Function, list[Function]] = defaultdict(list)
        for name in ("all_hear", "one_hears"):
            for arguments in true[name]:
                own[arguments[-3:-1]].append((name, *arguments))
        for key, move in terms.items():
            self._effects[move] = self._effect(move, key[0], _by_predicate(own[key]))

    def usual_result(self, ballot: Ballot, world: int) -> Result | None:
        """None if it takes `result`."""
        if self._scores_in_points:
            return None
        dead, winners = (
            [player for player, word in zip(self._table.players, words, strict=True) if word >> (world & 63) & 1]
            for words in (columns[:, world >> 6].tolist() for columns in self._nights.outcome(ballot))
        )
        return Result(dead, winners, {})

    @cached_property
    def _scores_in_points(self) -> bool:
        statements = outline_of(self._game.setup.rules).statements
        scores = {score for _, score in self._game.setup.catalogue(["polling"]).atoms("standing_score", 2)}
        return not scores <= {0, 1} or sum(("final_score", 2) in each.derives for each in statements) > 1

    def _true(self, facts: Iterable[Term], predicates: Mapping[str, int], world: int) -> Atoms:
        program = self._game.setup.ground(facts)
        atoms = _atoms(program, predicates)
        certain = [(name, *of) for name, arity in predicates.items() for of in program.facts(name, arity)]
        if len(certain) == len(atoms):
            return _by_predicate(certain)
        columns = Evaluator(program, list(atoms.values()))(self._nights.worlds.take(np.array([world])))
        return _by_predicate(atom for atom, column in zip(atoms, columns, strict=True) if column[0])

    def _turn(self, true: Atoms) -> Turn | None:
        if not true["to_move"]:
            return None
        players, (mover,) = self._table.players, min(true["to_move"], key=lambda of: self._seats[of[0]])
        seat = self._seats[mover]
        legal = {move for move, who in true["mover"] if who == mover} & {move for (move,) in true["move"]}
        if not true["current_round"]:
            return None
        number, stage = true["current_round"][0]
        if stage not in get_args(Stage):
            raise LogError(f"the rules derive day_round({number}, {show(stage)}); a stage is claim, accuse or vote")
        named = (*self._table.others(players[seat]), players[seat])
        targets = tuple(other for other in named if (stage, mover, name_term(other)) in legal)
        order = tuple(self._game.place_name(player) for _, player in sorted(true["speaker"]))
        return Turn(seat, number, stage, ("claim", mover) in legal, ("pass", mover) in legal, targets, order)

    def _effect(self, move: Move | None, asked: Term, true: Atoms) -> Effect:
        def received(answer: Term, heard: Term) -> Move | None:
            if heard == answer or not isinstance(move, Claim):
                return move
            return claim_of(self._table, heard)

        public = next((received(*of[1:]) for of in true["all_hear"]), None)
        private = {player: received(answer, heard) for player, _, answer, heard in true["one_hears"]}
        if move and not isinstance(move, Vote):
            private[name_term(move.player)] = move
        heard = (*(private.get(player, public) for player in self._seats), public)
        return Effect(heard, (asked,) in true["winning"], (asked,) in true["losing"])


def endless_day() -> LimitError:
    return LimitError(f"under these rules the day has not ended after {MOST_TURNS} turns")


def _atoms(program: Program, predicates: Mapping[str, int]) -> dict[Function, int]:
    return {
        (name, *of): literal for name, arity in predicates.items() for of, literal in program.atoms(name, arity).items()
    }


def _by_predicate(atoms: Iterable[Function]) -> Atoms:
    found: defaultdict[str, list[Function]] = defaultdict(list)
    for atom in atoms:
        found[atom[0]].append(atom[1:])
    return found


def _is_fixed(rules: Rules) -> bool:
    """Whether turns and hearing ignore the cards and the log, no move wins or loses, and the score ignores speech."""
    outline = outline_of(rules)
    # Release 1's model of lying has a heard/4 of its own, which is about no move being made.
    unrelated = {("heard", 4)} - outline.following([("asked", 1), ("answer", 2)])
    for_turns = outline.needed_for([*_TURN.items(), *_EFFECT.items()], but=unrelated)
    for_result = outline.needed_for(_RESULT.items())
    chosen = {head for each in outline.statements if each.kind in ("choice", "external") for head in each.derives}
    entries_read = {
        mention.arguments[1]
        for statement in outline.statements
        if statement.derives & for_result
        for mention in statement.body
        if mention.predicate == _LOGGED
    }
    return (
        for_turns.isdisjoint({_LOGGED, *chosen})
        and outline.defined.isdisjoint({("winning", 1), ("losing", 1)})
        and for_result.isdisjoint({("speaking_lot", 2), ("turns_taken", 1)})
        and entries_read <= _NIGHT_AND_VOTE
    )
