"""A sheet as JSON, whether it is a solver's reply or a file, and its differences from ours."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.crosscheck.cnf import CellName
from pyreason.crosscheck.findings import Difference, Findings, Row
from pyreason.crosscheck.judge import Judge, about_cell
from pyreason.engine.knowledge import State
from pyreason.errors import LogError
from pyreason.logs.words import listing, quoted

_NO_CLAIMS = {"id", "consistent", "cells", "exact", "error", "error_trusted", "states_by"}


class ClaimedCell(msgspec.Struct, forbid_unknown_fields=True):
    place: str | int
    item: str | int
    state: State = "open"
    p: Annotated[float, msgspec.Meta(ge=-1e-6, le=1 + 1e-6)] | None = None


class ClaimedSheet(msgspec.Struct):
    consistent: bool
    cells: list[ClaimedCell] | None = None


def json_object(text: str) -> Row:
    try:
        return msgspec.convert(json.loads(text, object_pairs_hook=_without_repeats), Row)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = f"expected a JSON object, found {quoted(text.strip())}: {getattr(error, 'msg', error)}"
        raise LogError(cause, getattr(error, "lineno", 1)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice, so that one of its values would go unread")
    return found


def judge_sheet(judge: Judge, data: Row) -> None:
    try:
        claimed = msgspec.convert(data, ClaimedSheet)
    except msgspec.ValidationError as error:
        raise LogError(str(error)) from None
    cells = _by_cell(claimed, judge)
    findings = judge.findings
    more = {key: value for key, value in data.items() if key not in _NO_CLAIMS and value is not None}
    if not judge.verdict(claimed.consistent):
        findings.contradiction = not claimed.consistent and judge.states is None
        if more and findings.contradiction:
            _judge_keys(more, {"culprits": conflict_of(judge.log).culprits}, 0, findings)
        return
    for name in judge.cells:
        judge.mark(name, cells[name].state if name in cells else "open")
    unsound = {(each.place, each.item) for each in judge.differences if each.kind == "unsound"}
    odds = {name: cell.p for name, cell in cells.items() if cell.p is not None and name not in unsound}
    if more or odds:
        judge.own_counts()
        if sheet := sheet_of(judge.log):
            # A sample's stated error is three standard errors, which a campaign of a million cells would often pass.
            tolerance = findings.standard.tolerance + 2 * sheet.knowledge.error + 1e-12
            findings.differences += _wrong_odds(odds, sheet, tolerance)
            _judge_keys(more, _totals(sheet) if more else {}, tolerance, findings)


def _judge_keys(claims: Row, known: Row, tolerance: float, findings: Findings) -> None:
    """Null claims nothing. Whole numbers must be equal, and others near."""
    if others := [quoted(key) for key in claims if key not in known]:
        findings.scope.add(f"These keys were not checked: {listing(others[:20])}.")
    for key in filter(known.__contains__, claims):
        values = dict(_leaves(key, known[key]))
        for path, theirs in _leaves(key, claims[key]):
            ours: Any = values.get(path)
            is_number = isinstance(ours, float) and isinstance(theirs, int | float)
            if theirs not in (None, ours) and not (is_number and ours - tolerance <= theirs <= ours + tolerance):
                findings.add(Difference(path, json.dumps(ours)[:200], json.dumps(theirs)[:200], kind="odds"))


def _by_cell(claimed: ClaimedSheet, judge: Judge) -> dict[CellName, ClaimedCell]:
    cells: dict[CellName, ClaimedCell] = {}
    for cell in claimed.cells or ():
        name = place, item = str(cell.place), str(cell.item)
        if name not in judge.cells:
            raise LogError(f"this position has no cell with the place {quoted(place)} and the item {quoted(item)}")
        if cells.setdefault(name, cell) != cell:
            raise LogError(f"{place}: {item} is given twice, in different ways")
    return cells


def _wrong_odds(odds: dict[CellName, float], sheet: Sheet, tolerance: float) -> Iterator[Difference]:
    for place, item, _, p, worlds in sheet.cells.values():
        theirs = odds.get((place, item), p)
        if abs(theirs - p) > tolerance:
            if worlds is None:
                note = f"Our odds come from a sample, and are within {sheet.knowledge.error:.3f}."
            else:
                note = f"It holds in {worlds:,} of the {sheet.knowledge.worlds:,} worlds, before any weights."
            yield Difference(about_cell((place, item)), p, theirs, place, item, "odds", note=note)


def _totals(sheet: Sheet) -> Row:
    """What our sheet says exactly beyond its cells, with all of its solutions and not only the likeliest."""
    known = sheet.to_dict()
    solutions = sheet.solutions(len(sheet.secrets.likeliest), as_data=True)
    known["solutions"] = [{"solution": name, "p": p} for name, p in solutions]
    if not sheet.knowledge.exact:
        del known["worlds"]
    if not sheet.secrets.exact or sheet.secrets.number is None:
        del known["solutions"]
    return known


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The plain values in some JSON, by their paths. Cells and solutions go by their names, so their order is free."""
    if value and isinstance(value, list) and all(isinstance(each, dict) for each in value):
        names = (": ".join(str(each[key]) for key in ("place", "item", "solution") if key in each) for each in value)
        value = {name or index: value[index] for index, name in enumerate(names)}
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(f"{path} / {key}", each)
    else:
        yield path, value
