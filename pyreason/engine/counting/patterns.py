"""A diagram's solutions as seen through a few of its variables, such as those of the secret."""

from collections.abc import Iterable, Sequence, Set

import numpy as np

from pyreason.engine.counting.diagram import Diagram, Floats, build
from pyreason.engine.counting.layers import Layer, Layout
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import pack, popcount
from pyreason.limits import check_time

Pattern = tuple[int, ...]
"""A setting of those variables, as its true ones."""

_PATTERNS_A_SWEEP = 1024


def weigh_patterns(diagram: Diagram, variables: Iterable[int], most: int, most_work: int) -> dict[Pattern, float]:
    """The weight of each setting of these variables that has a solution.

    Raises OutOfBudgetError past `most_work` additions, and OverflowError past `most` settings.
    """
    wanted = set(variables)
    settings: list[Pattern] = [()]
    edges_left = sum(edges.size for edges in diagram.edges)
    below = np.array([[0.0], [1.0]])  # [state, setting of the layers below]
    for depth in reversed(range(len(diagram.edges))):
        edges, own = diagram.edges[depth], diagram.layout.layers[depth].variables
        # Settings only multiply on the way up, so the work still to come is at least this.
        if edges_left * len(settings) > most_work or edges.shape[1] * len(settings) > 1 << 23:
            raise OutOfBudgetError
        most_work -= edges.size * len(settings)
        edges_left -= edges.size
        parts: dict[Pattern, Floats] = {}
        for value, targets in enumerate(edges):
            part = below.take(targets, axis=0)
            if diagram.factors is not None:
                part *= diagram.factors[depth][value, :, None]
            true = own[value : value + 1] if value < len(own) and own[value] in wanted else ()
            if true in parts:
                parts[true] += part
            else:
                parts[true] = part
        if len(parts) == 1 and () in parts:
            below = parts[()]
            continue
        alive = {true: np.flatnonzero(part.any(axis=0)) for true, part in parts.items()}
        below = np.concatenate([part.take(alive[true], axis=1) for true, part in parts.items()], axis=1)
        settings = [true + settings[index] for true in parts for index in alive[true].tolist()]
        if len(settings) > most:
            raise OverflowError
    return dict(zip(settings, below[1].tolist(), strict=True))


def candidate_patterns(diagram: Diagram, variables: Set[int], most: int, most_work: int) -> list[Pattern]:
    """Every setting that has a solution, and perhaps more: those that the rows on these variables alone admit."""
    layers = []
    for layer in diagram.layout.layers:
        if own := tuple(variable for variable in layer.variables if variable in variables):
            layers.append(Layer(own, len(own) + (layer.values > len(own))))
    rows = [row for row in diagram.layout.rows if variables >= set(map(abs, row.literals))]
    relaxed = build(Layout(layers, rows), most_work // 100)
    return list(weigh_patterns(relaxed, variables, most, most_work)) if relaxed else []


def count_possible(diagram: Diagram, variables: Set[int], patterns: Sequence[Pattern]) -> int:
    """How many of these have a solution. Each takes one bit of a sweep, where weighing it would take a float."""
    possible = 0
    for start in range(0, len(patterns), _PATTERNS_A_SWEEP):
        some = [set(pattern) for pattern in patterns[start : start + _PATTERNS_A_SWEEP]]
        below = pack(np.array([[False], [True]]).repeat(len(some), axis=1))  # [state, pattern]
        for layer, edges in zip(reversed(diagram.layout.layers), reversed(diagram.edges), strict=True):
            check_time("counting")
            wanted = [pattern.intersection(layer.variables) for pattern in some]
            here = np.zeros((edges.shape[1], below.shape[1]), dtype=np.uint64)
            for value, targets in enumerate(edges):
                true = variables & set(layer.variables[value : value + 1])
                here |= below.take(targets, axis=0) & pack(np.array([each == true for each in wanted]))
            below = here
        possible += int(popcount(below[1]))
    return possible
