"""Known counts, the outside cases, and edited rules."""

import shutil
from collections import Counter
from functools import cache

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.engine.knowledge import list_worlds
from pyreason.engine.worlds import group, unpack
from pyreason.games.reading import read_log
from tests.games.planet_x.sky import as_map, game_of, log_of, maps_of
from tests.support import EXAMPLES, ROOT, cases, plain_worlds

# fmt: off
BY_SECTOR = {
    "standard": [325, 382, 174, 663, 83, 770, 103, 623, 131, 574, 214, 404],
    "expert": [66264, 58374, 47469, 95073, 36913, 99392, 36863, 86043, 44464, 80582, 34995, 92431, 33250, 80733, 46151,
               81127, 44852, 73296],
}
# fmt: on
COMET_RULE = ":- holds(Sector, comet), not comet_sector(Sector)."


@cache
def standard_maps():
    return maps_of(game_of("standard").setup.table().worlds)


def cell(position, place, item):
    return next(each for each in position.sheet().to_dict()["cells"] if (each["place"], each["item"]) == (place, item))


@pytest.mark.parametrize(("board", "maps"), [("standard", 4_446), ("expert", 1_138_272)])
def test_the_counts_by_planet_x(board, maps):
    sheet = sheet_of(log_of(board=board))
    assert sheet.knowledge.worlds == maps
    assert [mark.worlds for mark in sheet.cells.values() if mark.item == "planet x"] == BY_SECTOR[board]


def test_clingo_alone_finds_the_same_standard_maps():
    found = [as_map(world) for world in plain_worlds(log_of())]
    assert Counter(sky.index("planet x") for sky in found) == dict(enumerate(BY_SECTOR["standard"]))
    assert sorted(found) == sorted(standard_maps())


@pytest.mark.slow
def test_clingo_finds_the_same_expert_maps():
    setup = game_of("expert").setup
    ours, clingos = setup.table().worlds, list_worlds(setup.ground())
    assert (clingos.size, clingos.rows) == (1_138_272, ours.rows)
    both = type(ours).joined([ours, clingos])
    groups = group(unpack(both.bits, both.size))[1]
    assert sorted(groups[: ours.size]) == sorted(groups[ours.size :]) == list(range(ours.size))


@pytest.mark.parametrize(("path", "known"), cases("planet-x"))
def test_outside_cases(path, known):
    sheet = sheet_of(read_log(path.read_text("utf-8")))
    assert sheet.knowledge.worlds == known["worlds"]
    counts = {(place, item): count for place, row in known["worlds_by_cell"].items() for item, count in row.items()}
    assert {(mark.place, mark.item): mark.worlds for mark in sheet.cells.values()} == counts


def test_removing_the_comet_rule(tmp_path):
    copy = shutil.copytree(ROOT / "asp", tmp_path / "asp")
    rules = copy / "planet_x" / "objects.lp"
    assert COMET_RULE in rules.read_text("utf-8")
    rules.write_text(rules.read_text("utf-8").replace(COMET_RULE, ""), "utf-8")
    assert cell(pyreason.loads("game: planet-x"), "4", "comet")["state"] == "no"
    loose = cell(pyreason.loads("game: planet-x", asp=copy), "4", "comet")
    assert (loose["state"], loose["p"]) == ("open", pytest.approx(2 / 12))  # the ring now looks alike from every sector


def test_a_house_rule_changes_states_and_odds(tmp_path):
    rule = tmp_path / "house.lp"
    rule.write_text(":- holds(S, planet_x), adjacent(S, T), holds(T, comet). :- sector(S), S < 3, holds(S, gas_cloud).")
    position = pyreason.loads("game: planet-x", rules=[rule])
    maps = standard_maps()
    kept = [sky for sky in maps if "gas cloud" not in sky[:2]]
    kept = [sky for sky in kept if "comet" not in (sky[(x := sky.index("planet x")) - 1], sky[(x + 1) % 12])]
    assert position.sheet().to_dict()["worlds"] == len(kept)
    assert cell(position, "1", "gas cloud")["state"] == "no"
    assert cell(position, "4", "planet x")["p"] == pytest.approx(sum(sky[3] == "planet x" for sky in kept) / len(kept))


def test_an_added_object_is_read_counted_and_advised_on(tmp_path):
    copy = shutil.copytree(ROOT / "asp", tmp_path / "asp")
    boards = copy / "planet_x" / "boards.lp"
    boards.write_text(
        boards.read_text("utf-8").replace("supply(comet, 2).", "supply(comet, 1). supply(black_hole, 1).")
    )
    position = pyreason.loads("game: planet-x\nsurvey black holes 1-4: 1\nsurvey black hole 4-6: 1", asp=copy)
    assert cell(position, "4", "black hole")["state"] == "yes"
    assert position.advise().to_dict()["moves"]


@pytest.mark.parametrize(
    ("entry", "fits"),
    [
        ("survey asteroids 11-2: 2", lambda sky: [*sky[10:], *sky[:2]].count("asteroid") == 2),
        ("survey empty 12-1: 2", lambda sky: {sky[11], sky[0]} <= {"empty", "planet x"}),
        ("target 4: empty", lambda sky: sky[3] in ("empty", "planet x")),
        ("sector 4 is not empty", lambda sky: sky[3] != "empty"),
        ("sector 4 is a gas cloud", lambda sky: sky[3] == "gas cloud"),
        ("theory 7 comet: wrong", lambda sky: sky[6] != "comet"),
        ("Bob theorizes 7 comet: right", lambda sky: sky[6] == "comet"),
        ("Bob theorizes 7: right", lambda sky: sky[6] not in ("empty", "planet x")),
        ("locate 1 between asteroid and comet: right", lambda s: (s[11], *s[:2]) == ("asteroid", "planet x", "comet")),
        ("locate 12 between comet and empty: wrong", lambda s: (*s[10:], s[0]) != ("comet", "planet x", "empty")),
        *(
            (unseen, lambda sky: True)
            for unseen in (
                *("theory 7 comet", "Bob theorizes 7", "Bob theorizes 7: wrong", "Bob surveys comets 2-7"),
                *("Bob locates: right", "Bob locates: wrong", "Bob targets 4", "Bob researches A", "topic A: comets"),
            )
        ),
    ],
)
def test_what_each_entry_proves(entry, fits):
    expected = [sky for sky in standard_maps() if fits(sky)]
    knowledge = log_of("players: Ann, Bob", "me: Ann", entry).knowledge
    assert knowledge.worlds == len(expected)
    assert set(maps_of(knowledge.columns(40))) <= set(expected)


def test_a_contradiction_names_its_lines(cli):
    run = cli(
        "sheet", "-", "--json", stdin="game: planet-x\ntarget 4: asteroid\ntarget 9: empty\nsurvey asteroids 2-6: 0"
    )
    assert (run.status, run.json["conflict"]) == (1, [2, 4])


def test_the_sheet_shows_safe_theories_and_places(cli):
    run = cli("sheet", EXAMPLES / "planet-x.log")
    assert "Safe theories: 1 asteroid, 2 asteroid\n" in run.out  # 9 is proved too, but a review has shown it
    assert "sector 4 between comet and gas cloud" in run.out
    assert cli("sheet", EXAMPLES / "planet-x.log", "--json").json["safe_theories"][0] == {
        "place": "1",
        "item": "asteroid",
    }


def test_the_ring_chart_has_a_wedge_for_every_cell():
    from pyreason.views.charts import sheet_chart

    spec = sheet_chart(sheet_of(read_log((EXAMPLES / "planet-x.log").read_text("utf-8")))).to_dict()
    cells = max(spec["datasets"].values(), key=len)
    assert len({(each["angle"], each["radius"]) for each in cells}) == 72
    assert [each["place"] for each in cells if each["label"] == "YES"] == ["1", "2", "9"]
