"""How a player's possible claims would stand up, in many worlds at once. `asp/werewolf/exposure.lp` decides."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Bits, Worlds
from pyreason.games.werewolf.events import DID_NOTHING, Claim, Part
from pyreason.games.werewolf.facts import claim_term, part_facts
from pyreason.games.werewolf.game import table_of
from pyreason.model.game import Game


class Standing(NamedTuple):
    """A column for each claim."""

    exposed: Bits
    borne_out: Bits


class Bluffs:
    def __init__(self, game: Game[Any], claims: Sequence[Claim]) -> None:
        self.claims = list(claims)
        terms = [claim_term(table_of(game), claim) for claim in claims]
        facts: list[Term] = [fact for told in terms for fact in (("floated", told), *part_facts(told))]
        facts += [("open_to_decline", name_term(claim.player)) for claim in claims if Part(DID_NOTHING) in claim.parts]
        program = game.setup.ground(facts)
        literals = [program.literal((predicate, told)) for predicate in Standing._fields for told in terms]
        self._evaluator = Evaluator(program, literals)

    def standing(self, worlds: Worlds) -> Standing:
        return Standing(*np.split(self._evaluator(worlds), 2))
