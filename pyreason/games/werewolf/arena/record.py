"""Which of a player's claims stand, as the rule files decide."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.terms import Term, name_term
from pyreason.games.werewolf.events import Claim
from pyreason.games.werewolf.facts import claim_term
from pyreason.games.werewolf.game import table_of
from pyreason.model.game import Game

_KEPT = 1 << 16


class Record(NamedTuple):
    """Of one player."""

    weighed: tuple[Claim, ...]
    changed_role: bool


class Records:
    def __init__(self, game: Game[Any]) -> None:
        self._game, self._table = game, table_of(game)
        outline = outline_of(game.setup.rules)
        needed = outline.needed_for([("weighed", 1), ("changed_role", 1)])
        rules = (each for each in outline.statements if each.kind in ("rule", "choice", "constraint"))
        self._rules = game.setup.rules.without(each.span for each in rules if needed.isdisjoint(each.derives))
        self._record = lru_cache(_KEPT)(self._record_of)

    def after(self, heard: Iterable[object]) -> dict[str, Record]:
        """For each player who has made a claim."""
        said: dict[str, list[Claim]] = {}
        for claim in heard:
            if isinstance(claim, Claim):
                said.setdefault(claim.player, []).append(claim)
        return {player: self._record(tuple(claims)) for player, claims in said.items()}

    def _record_of(self, claims: tuple[Claim, ...]) -> Record:
        """Grounded with the speaker and the words alone, and only the rules that bear on them, so it is quick."""
        player = name_term(claims[0].player)
        facts: list[Term] = [fact for step, claim in enumerate(claims, 1) for fact in self._game.facts(step, claim)]
        program = ground(self._rules, [("player", player), *facts])
        weighed = program.facts("weighed", 1)
        return Record(
            tuple(claim for claim in dict.fromkeys(claims) if (claim_term(self._table, claim),) in weighed),
            (player,) in program.facts("changed_role", 1),
        )
