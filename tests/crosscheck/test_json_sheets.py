"""A sheet as JSON: each claim in it is checked, or the file is refused."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyreason
from pyreason.crosscheck.findings import Findings
from pyreason.crosscheck.json_sheet import json_object, judge_sheet
from pyreason.crosscheck.judge import Judge
from pyreason.errors import LogError, located
from pyreason.games.reading import read_log

TEXT = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Rope, Axe\n"
NIGHT = "game: werewolf\nplayers: Ann, Bob, Cat\nroles: Villager, Mason, Mason, Werewolf, Werewolf, Seer\n"
log_of = cache(read_log)


@cache
def sheet_text(text=TEXT):
    return json.dumps(pyreason.loads(text).sheet().to_dict())


def kinds(sheet, text=TEXT):
    with located(source="a.json"):
        judge_sheet(Judge(log_of(text), findings := Findings("")), json_object(json.dumps(sheet)))
    return {each.kind for each in findings.differences}


def cell(sheet, place, item, grid="cells"):
    return next(each for each in sheet[grid] if (each["place"], each["item"]) == (place, item))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda sheet: None, set()),
        (lambda sheet: sheet["cells"].remove(cell(sheet, "Bob", "Plum")), set()),
        (lambda sheet: sheet["cells"].remove(cell(sheet, "Bob", "Rope")), {"missed"}),
        (lambda sheet: cell(sheet, "Bob", "Plum").update(state="yes", p=1), {"unsound"}),
        (lambda sheet: cell(sheet, "Bob", "Plum").update(p=1 / 3 + 0.0009), set()),
        (lambda sheet: cell(sheet, "Bob", "Plum").update(p=1 / 3 + 0.0011), {"odds"}),
        (lambda sheet: cell(sheet, "Bob", "Rope").update(p=0.5), {"odds"}),
        (lambda sheet: sheet.update(consistent=False), {"unsound"}),
        (lambda sheet: sheet.update(worlds=301), {"odds"}),
        (lambda sheet: sheet.update(secrets=14), {"odds"}),
        (lambda sheet: sheet["solutions"].reverse(), set()),
        (lambda sheet: sheet["solutions"][0].update(p=0.5), {"odds"}),
        (lambda sheet: sheet["solutions"][0].update(solution="Green, Rope"), {"odds"}),
    ],
)
def test_each_claim_is_checked(change, expected):
    change(sheet := json.loads(sheet_text()))
    assert kinds(sheet) == expected


def test_a_games_further_grid_is_checked():
    sheet = json.loads(sheet_text(NIGHT))
    assert kinds(sheet, NIGHT) == set()
    cell(sheet, "Bob", "Seer", "dealt")["state"] = "yes"
    assert kinds(sheet, NIGHT) == {"odds"}


def test_the_culprits_of_a_contradiction_are_checked():
    text = f"{TEXT}Bob has Plum\nBob has Rope"
    assert kinds({"consistent": False, "culprits": [6]}, text) == set()
    assert kinds({"consistent": False, "culprits": [5]}, text) == {"odds"}
    assert kinds({"consistent": True}, text) == {"missed"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"consistent": true,\n"cells": [}', "line 2: expected a JSON object"),
        ('{"consistent": "yes"}', "Expected `bool`, got `str` - at `$.consistent`"),
        ('{"consistent": true, "consistent": false}', "same key twice"),
        ('{"consistent": true, "cells": {}}', "got `object` - at `$.cells`"),
        ('[{"place": "Bob", "item": "Rope", "prob": 1}]', "unknown field `prob`"),
        ('[{"place": "Bo", "item": "Rope"}]', 'no cell with the place "Bo"'),
        ('[{"place": "Bob", "item": "Rope", "state": true}]', "at `$.cells[0].state`"),
        ('[{"place": "Bob", "item": "Rope", "p": NaN}]', "at `$.cells[0].p`"),
        ('[{"place": "Bob", "item": "Rope", "p": 25}]', "at `$.cells[0].p`"),
        ('[{"place": "Bob", "item": "Rope", "state": "no"}, {"place": "Bob", "item": "Rope"}]', "given twice"),
        pytest.param("[" * 100_000, "expected a JSON object", id="deep"),
    ],
)
def test_what_cannot_be_read_is_refused(cli, kripke, text, cause):
    whole = f'{{"consistent": true, "cells": {text}}}' if text[0] == "[" else text
    run = cli("crosscheck", kripke, "--sheet", "-", stdin=whole)
    assert (run.status, cause in run.err, "<stdin>" in run.err) == (2, True, True)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["p", "place", "solution"]), inner),
    max_leaves=4,
)


@settings(max_examples=40)
@given(st.data())
def test_a_damaged_sheet_is_checked_or_refused(data):
    sheet = json.loads(sheet_text())
    part = data.draw(st.sampled_from([sheet, sheet["cells"][12], sheet["solutions"][0]]))
    part[data.draw(st.sampled_from(sorted(part)))] = copy.deepcopy(data.draw(VALUES))
    try:
        found = kinds(sheet)
    except LogError as error:
        found = {error.source}
    assert found <= {"a.json", "unsound", "missed", "odds"}
