"""Every form of clue on both boards: its sentence, its meaning, and the table against clingo alone."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.worlds import unpack
from pyreason.games.planet_x.events import Band, Consecutive, Relation, Research, Run, SectorFact, term_of
from tests.games.planet_x.sky import BOARDS, as_map, game_of, is_true, log_of, maps_of
from tests.support import plain_worlds

OBJECTS = ("asteroid", "comet", "dwarf planet", "gas cloud", "empty", "planet x")
RELATIONS = [(q, position) for q in ("no", "some", "every") for position in ("adjacent", "opposite", "within")]
FORMS = [*RELATIONS, "band", "consecutive", "run"]


def clue_of(form, subject, other, number):
    if form in RELATIONS:
        return Relation(form[0], subject, form[1], other, number if form[1] == "within" else None)
    return {"band": Band(subject, number), "consecutive": Consecutive(subject), "run": Run(subject, number)}[form]


def every_clue(board):
    numbers = (1, 2, 3, 4, 5, 6, 9, game_of(board).board.size)
    return list({clue_of(f, a, b, n): 0 for f in FORMS for a in OBJECTS for b in OBJECTS for n in numbers})


@pytest.mark.parametrize("board", BOARDS)
def test_every_sentence_reads_back(board):
    game = game_of(board)
    for clue in every_clue(board):
        assert game.read(game.write(Research("me", "A", clue))).clue == clue


@pytest.mark.parametrize("board", ["standard", pytest.param("expert", marks=pytest.mark.slow)])
def test_every_clue_means_what_it_says(board):
    setup, clues = game_of(board).setup, every_clue(board)
    program = setup.ground(("asked", ("clue", term_of(clue))) for clue in clues)
    worlds = setup.table().worlds.draw(60, np.random.default_rng(1))
    maps = maps_of(worlds)
    assert any(sky[0] == sky[-1] == "asteroid" for sky in maps), "some pair must lie across the end of the ring"
    truth = unpack(Evaluator(program, [program.literal(("is_true", term_of(clue))) for clue in clues])(worlds), 60)
    for clue, found in zip(clues, truth.tolist(), strict=True):
        assert found == [is_true(clue, sky) for sky in maps], clue


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("form", FORMS, ids=str)
@settings(max_examples=2)
@given(st.sampled_from(OBJECTS), st.sampled_from(OBJECTS), st.integers(1, 8), st.integers(0, 10**7), st.integers(0, 17))
@example("asteroid", "gas cloud", 3, 123_456, 4)
def test_the_table_agrees_with_clingo_alone(board, form, subject, other, number, which, first):
    """Part of a real map is given, so that clingo has few to list. With `first` at 4, the ring's end stays open."""
    worlds = game_of(board).setup.table().worlds
    sky, clue = as_map(worlds.atoms_of(which % worlds.size)), clue_of(form, subject, other, number)
    places = [(first + step) % len(sky) for step in range(len(sky) - 9)]
    before = log_of(board=board).add_events(SectorFact(place + 1, sky[place], holds=True) for place in places)
    log = before.add_events([Research("me", "A", clue)])
    by_clingo = sorted(map(as_map, plain_worlds(log)))
    assert (sky in by_clingo) == is_true(clue, sky)
    assert all(is_true(clue, each) for each in by_clingo)
    assert (sorted(maps_of(log.knowledge.columns(10**6))) if log.knowledge else []) == by_clingo
