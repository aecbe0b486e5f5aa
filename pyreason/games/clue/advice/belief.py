"""The deals that advice rests on."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from pyreason.advice.catalogue import Catalogue
from pyreason.advice.outlook import sample_size
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import name_term
from pyreason.engine.worlds import Worlds, unpack
from pyreason.games.clue.advice.moves import replies_of
from pyreason.games.clue.events import CardQuestion, ClueEvent, Suggestion, move_term

_MOST_WEIGHTED = 2_048  # sums over weighted worlds are slow, so more than these are drawn by their weights


def likely_deals(catalogue: Catalogue, deals: Callable[[int], Worlds], events: Iterable[ClueEvent]) -> Worlds:
    """`deals(n)` gives all that fit the log, or n drawn by the sheet's odds.

    The sheet counts every deal that fits alike. But a player who held two of the cards named would have shown this one
    only half of the time, so a deal is weighed here by the chance of the cards that were shown.
    """
    size = sample_size(catalogue)
    choices = [
        literals
        for move in events
        if isinstance(move, Suggestion | CardQuestion)
        for player, _, card in replies_of(move)
        if card is not None
        if (literals := catalogue.alternatives(move_term(move), ("shows", name_term(player), name_term(card))))
    ]
    if not choices:
        return deals(size)
    worlds = deals(2 * size)
    weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights
    columns = Evaluator(catalogue.program, [literal for literals in choices for literal in literals])(worlds)
    for options in np.split(columns, np.cumsum([len(literals) for literals in choices])[:-1]):
        weights = weights / np.maximum(unpack(options, worlds.size).sum(axis=0), 1)
        weights = np.maximum(weights / weights.max(), 1e-100)
    worlds = replace(worlds, weights=weights)
    return worlds if worlds.size <= _MOST_WEIGHTED else worlds.draw(size, np.random.default_rng(0))
