"""What a bluffing Werewolf likes in a claim. It picks each with odds in proportion to e to the power of its score."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite

import numpy as np

from pyreason.engine.counting.diagram import Floats
from pyreason.engine.terms import text_of
from pyreason.errors import LogError
from pyreason.games.werewolf.arena.beliefs import Belief
from pyreason.games.werewolf.arena.common_knowledge import Traits
from pyreason.games.werewolf.arena.view import View
from pyreason.logs.names import unknown

TRAITS = ("safety", "borne_out", *Traits._fields, "quiet")
"""Any other preference is for a role. `quiet` is for the vote: against whoever said least."""
_SCALES = {"safety": 5.0, "borne_out": 2.0}  # odds differ less than counts do
_LEANING = 0.02


@dataclass(frozen=True)
class Preferences:
    weights: Mapping[str, float]
    """What is left out weighs 0."""

    def changed(self, changes: Mapping[str, float]) -> "Preferences":
        for name, weight in changes.items():
            if not (isinstance(weight, int | float) and isfinite(weight)):
                raise LogError(f"the preference {name} needs a number, not {weight}")
        return Preferences({**self.weights, **{name.lower(): weight for name, weight in changes.items()}})

    def scores(self, view: View, odds: Belief) -> Floats:
        """For each of `view.bluffs`."""
        roles = {name: text_of(role.term) for name, role in view.table.roles.items()}
        for name in self.weights.keys() - {*TRAITS, *roles.values(), *EVOLVED.weights}:
            raise unknown("preference", name, (*TRAITS, *roles.values()))
        traits = {"safety": odds.safety, "borne_out": odds.borne_out, **view.common_knowledge.traits(view.me)._asdict()}
        scores: Floats = np.array(
            [self.weights.get(roles[claim.role], 0.0) for claim in view.bluffs]
        ) - view.common_knowledge.crowding(view.me)
        for name, values in traits.items():
            scores += self.weights.get(name, 0.0) * _SCALES.get(name, 1.0) * values
        return scores

    def leaning(self, parts: int) -> float:
        return -_LEANING * self.weights.get("quiet", 0.0) * parts


EVOLVED = Preferences(
    {"safety": 1.42, "borne_out": -1.01, "length": 2.7, "vague": -0.12, "frames": -2.08, "buries": 7.66, "quiet": 3.12}
    | {"villager": -1.2, "mason": -0.71, "seer": 2.16, "robber": 3.41, "troublemaker": 0.18, "insomniac": -1.76}
)
"""Evolved by the method of the `werewolf` report."""
