"""The table form: its listing, and a cache that may cost time but never gives a wrong answer."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyreason
from benchmarks.measure import program_of
from pyreason import cache
from pyreason.engine import setup
from pyreason.engine.knowledge import list_worlds
from pyreason.engine.setup import Table
from pyreason.games.reading import read_log
from tests.support import plain_worlds

LOG = "game: planet-x\nsurvey asteroids 1-6: 2\n"
FITTING = 1_830


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYREASON_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def afresh(monkeypatch):
    """Count the worlds as a new process would: (worlds, how often they were listed)."""
    monkeypatch.setattr(setup, "_kept_table", setup._kept_table.__wrapped__)
    listings, of = [], Table.of
    monkeypatch.setattr(Table, "of", lambda program: listings.append(program) or of(program))

    def count(**options):
        listings.clear()
        return pyreason.loads(LOG, **options).sheet().to_dict()["worlds"], len(listings)

    return count


def test_a_table_is_listed_once(folder, afresh):
    assert len(plain_worlds(read_log(LOG))) == FITTING
    assert [afresh(), afresh()] == [(FITTING, 1), (FITTING, 0)]


def test_a_changed_rule_file_never_meets_a_stale_table(folder, afresh, tmp_path):
    (tmp_path / "top.lp").write_text('#include "part.lp".')
    counts = []
    for rule in (":- holds(4, planet_x).", ":- not holds(4, planet_x)."):
        (tmp_path / "part.lp").write_text(rule)
        counts.append(afresh(rules=[tmp_path / "top.lp"])[0])
    assert 0 < counts[1] < counts[0]
    assert sum(counts) == FITTING


@pytest.mark.parametrize("damage", ["empty", "cut short", "one bit", "another table", "a folder"])
def test_a_damaged_table_costs_only_time(folder, afresh, tmp_path, damage):
    afresh()
    (path,) = folder.glob("kept/table-*")
    data = bytearray(path.read_bytes())
    path.unlink()
    if damage == "another table":
        (tmp_path / "house.lp").write_text(":- holds(4, planet_x).")
        afresh(rules=[tmp_path / "house.lp"])
        next(folder.glob("kept/table-*")).rename(path)
    elif damage == "a folder":
        path.mkdir()
    else:
        data[len(data) // 2] ^= 1
        path.write_bytes({"empty": b"", "cut short": data[:-500], "one bit": data}[damage])
    assert afresh() == (FITTING, 1)
    assert afresh() == (FITTING, damage == "a folder")


def test_a_cache_that_cannot_be_written(folder, afresh, monkeypatch):
    def refuse(path, content):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.write_bytes", refuse)  # modes do not stop the superuser
    assert [afresh(), afresh()] == [(FITTING, 1), (FITTING, 1)]


def test_a_file_in_place_of_the_cache_folder(folder, afresh):
    folder.write_text("mine")
    assert afresh() == (FITTING, 1)
    assert folder.read_text() == "mine"


def test_two_processes_write_at_once(folder, afresh):
    script = f"import pyreason; print(pyreason.loads({LOG!r}).sheet().to_dict()['worlds'])"
    children = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [int(child.communicate()[0]) for child in children] == [FITTING, FITTING]
    assert afresh() == (FITTING, 0)
    assert len(list(folder.glob("kept/*table*"))) == 1


def test_the_entries_least_lately_used_make_room(folder, monkeypatch):
    for age, name in enumerate(("used", "unused"), 1):
        cache.store(bytes(10_000), name)
        os.utime(next(folder.glob(f"kept/{name}-*")), (age, age))
    (folder / "notes").write_bytes(bytes(50_000))
    assert cache.load("used")
    monkeypatch.setattr(cache, "_MOST_BYTES", 25_000)
    cache.store(bytes(10_000), "new")
    assert [cache.load(name) is not None for name in ("used", "unused", "new")] == [True, False, True]
    assert (folder / "notes").exists()


def test_a_table_of_a_class_that_is_gone_is_passed_over(folder, afresh, monkeypatch):
    cache.store(read_log(LOG).game.setup.table(), "table")
    assert cache.load("table")
    monkeypatch.delattr(setup, "Table")
    assert cache.load("table") is None


def worlds_of(worlds):
    return sorted(sorted(worlds.atoms_of(world)) for world in range(worlds.size))


_cells = st.builds("{}holds({},{})".format, st.sampled_from(["", "not "]), st.integers(1, 3), st.sampled_from("abc"))
_literals = _cells | st.sampled_from(["p", "not p", "q", "not q"])
_sums = st.builds(
    lambda terms, sign, bound: (
        f"#sum {{ {'; '.join(f'{w},{n}: {c}' for n, (w, c) in enumerate(terms))} }} {sign} {bound}"
    ),
    st.lists(st.tuples(st.integers(-2, 3), _cells), min_size=1, max_size=5),
    st.sampled_from(["<", ">=", "=", "!="]),
    st.integers(-1, 4),
)


@settings(max_examples=60)
@given(
    _sums,
    st.lists(_cells, min_size=1, max_size=3),
    st.lists(st.lists(_literals | _sums, min_size=1, max_size=3), max_size=4),
)
def test_a_table_lists_what_clingo_does(total, body, constraints):
    rules = f"{{ holds(1..3, (a; b; c)) }}. p :- {total}. q :- {', '.join(body)}. q :- p. detail(d) :- q. holds(4, a)."
    program = program_of(rules + "".join(f":- {', '.join(each)}." for each in constraints))
    assert worlds_of(Table.of(program).worlds) == worlds_of(list_worlds(program))


@pytest.mark.parametrize(
    ("rules", "worlds"),
    [
        ("{ holds(1..2, a) }. { helper }. :- helper, holds(1, a).", 4),
        ("{ holds(1..2, a) }. p :- q. q :- p. p :- holds(1, a). :- not p.", 2),
        ("holds(1, a).", 1),
    ],
)
def test_what_a_diagram_cannot_take_goes_to_clingo(rules, worlds):
    program = program_of(rules)
    assert Table.of(program).worlds.size == worlds
