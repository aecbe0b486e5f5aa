"""The best suggestions and the best uses of a key, from deals alone. Advice and simulated players both call this."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyreason.advice.catalogue import Catalogue, Floats, Indices, descending
from pyreason.advice.outlook import Outlook, sample_size, stakes_in
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds, unpack
from pyreason.games.clue.events import CardQuestion, ClueEvent, Suggestion, move_term
from pyreason.games.clue.horizon import Horizon

KEY_PRICE = 0.45
"""The score that a question must reach. The key goes to an opponent, and a later question may end the game."""
_NOTHING = 1e-9
_SHORTLIST = 24
_GLANCE = 512
_BATCHES = 8
_MOST_WEIGHTED = 2_048  # sums over weighted worlds are slow, so more than these are drawn by their weights


class MoveRanking(NamedTuple):
    moves: Indices
    """Places in the catalogue, best first."""
    scores: Floats
    in_suggestions: bool
    """Whether a score is the suggestions that a move saves, or else its bits. Both are per unit of cost."""


def likely_deals(catalogue: Catalogue, deals: Callable[[int], Worlds], events: Iterable[ClueEvent]) -> Worlds:
    """`deals(n)` gives all that fit the log, or n drawn by the sheet's odds.

    The sheet counts every deal that fits alike. But a player who held two of the cards named would have shown this one
    only half of the time, so a deal is weighed here by the chance of the cards that were shown. The look-ahead
    counts on that evidence from each answer, and would seek it again and again if it were then forgotten.
    """
    size = sample_size(catalogue)
    choices = [
        literals
        for move in events
        if isinstance(move, Suggestion | CardQuestion)
        for player, _, card in move.replies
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


def rank(
    outlook: Outlook, horizon: Horizon | None, moves: Sequence[int], count: int, costs: Floats | None = None
) -> MoveRanking:
    """Moves that are likelier to win than others, or less likely to lose, come first whatever they tell."""
    costs, stakes = np.ones(len(moves)) if costs is None else costs, stakes_in(outlook)
    risks, tiers = (stakes.lose - stakes.win)[list(moves)].round(9), list[MoveRanking]()
    for risk in sorted(set(risks.tolist())) or [0]:
        if (wanted := count - sum(len(tier.moves) for tier in tiers)) > 0:
            places: list[int] = np.flatnonzero(risks == risk).tolist()
            alike = horizon if not tiers or tiers[0].in_suggestions else None
            tiers.append(_by_score(outlook, alike, [moves[place] for place in places], wanted, costs[places]))
    scores = [tier.scores * (tier.in_suggestions == tiers[0].in_suggestions) for tier in tiers]
    return MoveRanking(np.concatenate([tier.moves for tier in tiers]), np.concatenate(scores), tiers[0].in_suggestions)


def _by_score(
    outlook: Outlook, horizon: Horizon | None, moves: Sequence[int], count: int, costs: Floats
) -> MoveRanking:
    """Without a horizon, one move ahead."""
    if horizon and moves:
        horizon = _fitting(horizon, outlook.catalogue.moves[moves[0]])
        kept = _shortlist(outlook, horizon, np.asarray(moves), costs, max(count, _SHORTLIST))
        scores = outlook.measure(np.asarray(moves)[kept], horizon.saved_by) / costs[kept]
        if scores.max() > _NOTHING:
            order = descending(scores)[:count]
            return MoveRanking(np.asarray(moves)[kept[order]], scores[order], True)
    best, bits = outlook.best(moves, count, costs)
    cost_of = dict(zip(moves, costs, strict=True))
    return MoveRanking(best, bits / [cost_of[move] for move in best], False)


def _shortlist(outlook: Outlook, horizon: Horizon, moves: Indices, costs: Floats, count: int) -> Indices:
    """The places of the moves with the `count` best scores in a few of the worlds, and all that tie with those."""
    if len(moves) <= 2 * count or outlook.worlds.size <= 2 * _GLANCE:
        return np.arange(len(moves))
    scores = (outlook.glance(_GLANCE).measure(moves, horizon.saved_by) / costs).round(9)
    return np.flatnonzero(scores >= np.unique(scores)[-count:][0])


def errors_of(moves: Catalogue, worlds: Worlds, horizon: Horizon | None, scores: Floats) -> Floats:
    """Of the sampled `scores` of all these moves: three standard errors by batch means, and the sample's bias.

    A batch's score is biased about as many times more than the whole sample's as there are batches.
    """
    horizon = horizon and _fitting(horizon, moves.moves[0])
    batches = np.array_split(np.random.default_rng(0).permutation(worlds.size), _BATCHES)
    outlooks, every = [Outlook(moves, worlds.take(batch)) for batch in batches], range(len(moves.moves))
    found = np.array([each.measure(every, horizon.saved_by if horizon else each.information_of) for each in outlooks])
    errors: Floats = 3 * found.std(axis=0, ddof=1) / np.sqrt(_BATCHES) + abs(found.mean(axis=0) - scores) / (
        _BATCHES - 1
    )
    return errors


def _fitting(horizon: Horizon, move: Term) -> Horizon:
    return horizon.for_keys() if isinstance(move, tuple) and move[0] == "ask" else horizon


def worth_a_key(ranking: MoveRanking, price: float = KEY_PRICE) -> MoveRanking:
    """Those of its questions that are better than keeping the key. Bits have no price, so any will do."""
    worth = ranking.scores > (price if ranking.in_suggestions else 0) + _NOTHING
    return ranking._replace(moves=ranking.moves[worth], scores=ranking.scores[worth])
