"""A referee for any rule file, from `move/1`, `cost/2` and `answer/2` or `answer/3` alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, NamedTuple

from pyreason.advice.prices import legal_moves
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.base import Played, Referee, Strategy
from pyreason.arena.loop import Row
from pyreason.arena.seeds import Seeds
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.history import LOGGED, WORLD
from pyreason.engine.terms import Term, show, sort_key
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.base import Game
from pyreason.games.custom.arena.strategies import Adviser, AnyMove, View
from pyreason.games.custom.entries import Turn, read_turn
from pyreason.games.custom.game import CustomGame
from pyreason.games.log import Log

MOST_MOVES = 100
"""Then a seat has failed."""
_WORLDS_FOR_MOVES = 32_768


class Attempt(NamedTuple):
    log: Log
    cost: float
    solved: bool


@dataclass(frozen=True)
class Race(Played):
    referee: Referee
    world: Worlds
    attempts: Sequence[Attempt]

    def rows(self) -> list[Row]:
        least = min((cost for _, cost, solved in self.attempts if solved), default=0)
        return [
            {"won": solved and cost == least, "rounds": len(log.entries), "cost": cost, "solved": solved}
            for log, cost, solved in self.attempts
        ]

    def log(self, seat: int | None) -> str:
        """A spectator watches the first seat."""
        return "\n".join([*self.referee.header(), "", *self._entries(seat or 0), ""])

    def story(self) -> str:
        lines = [" ".join(self.world.atoms_of(0))]
        for seat, (player, row) in enumerate(zip(self.referee.players, self.rows(), strict=True)):
            ending = "wins" if row["won"] else "solves it" if row["solved"] else "fails"
            lines += ["", f"{player} {ending}, at a cost of {row['cost']:g}:", *self._entries(seat)]
        return "\n".join([*lines, ""])

    def _entries(self, seat: int) -> list[str]:
        return [entry.text for entry in self.attempts[seat].log.entries]


class RaceReferee(Referee):
    strategies: ClassVar = {"random": AnyMove, "adviser": Adviser}

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        if isinstance(game, CustomGame) and game.outline.following([LOGGED]) & WORLD:
            cause = "holds/2 or detail/1 depends on logged/3, but a simulated game keeps one world from start to end"
            raise LogError(cause, source=game.name)
        self._opening = Log(game, (), "<arena>", len(game.header.fields))

    def play(self, strategies: Sequence[Strategy], seeds: Seeds) -> Played:
        if self._opening.knowledge is None:
            raise LogError("the rules allow no world", source=self.game.name)
        world = self._opening.knowledge.columns(1, seeds.number("deal"))
        attempts = [
            self._attempt(strategy, world, seeds.random("seat", seat), seeds.random("answers", seat))
            for seat, strategy in enumerate(strategies)
        ]
        return Race(self, world, attempts)

    def _attempt(self, strategy: Strategy, world: Worlds, luck: Random, chance: Random) -> Attempt:
        log, cost = self._opening, 0.0
        while True:
            sheet = sheet_of(log)
            if sheet is None:
                raise LogError(f'the rules rule out their own answer "{log.entries[-1].text}"', source=self.game.name)
            if sheet.secrets.number == 1:
                return Attempt(log, cost, solved=True)
            # Only what is legal in every possible world, or the list of moves would give the true one away.
            legal = legal_moves(log.program, sheet.knowledge.columns(_WORLDS_FOR_MOVES))
            if not legal or len(log.entries) == MOST_MOVES:
                return Attempt(log, cost, solved=False)
            moves = {show(move): legal[move] for move in sorted(legal, key=sort_key)}
            chosen = strategy.move(View(sheet, moves, luck))
            if not isinstance(chosen, str) or (move := read_turn(chosen).move) not in legal:
                raise LogError(f"the strategy {type(strategy).__name__} plays {chosen!r}, which is not in view.moves")
            cost += legal_moves(log.program, world).get(move, legal[move])
            log = log.add_events([Turn(move, self._answer(log, move, world, chance))])

    def _answer(self, log: Log, move: Term, world: Worlds, chance: Random) -> Term:
        """Several true answers are equally likely. An answer in parts is the tuple of them."""
        program = self.game.setup.ground([*log.facts(), ("asked", move)])
        atoms = {of: lit for arity in (2, 3) for of, lit in program.atoms("answer", arity).items() if of[0] == move}
        truth = Evaluator(program, list(atoms.values()))(world)
        parts: dict[Term, list[Term]] = {}
        for (_, *part, answer), column in zip(atoms, truth, strict=True):
            if column.any():
                parts.setdefault(("", *part), []).append(answer)
        if not parts:
            raise LogError(f"in one world the rules give no answer to {show(move)}", source=self.game.name)
        if whole := parts.get(("",)):
            return chance.choice(sorted(whole, key=sort_key))
        return ("", *(chance.choice(sorted(parts[part], key=sort_key)) for part in sorted(parts, key=sort_key)))
