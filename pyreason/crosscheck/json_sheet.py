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
    if len(found := dict(pairs)) < len(pairs):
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


def _judge_keys(theirs: Row, known: Row, tolerance: float, findings: Findings) -> None:
    for key in filter(known.__contains__, theirs):
        findings.differences += _mismatches(key, known[key], theirs[key], tolerance)
    if others := [quoted(key) for key in theirs if key not in known]:
        findings.scope.add(f"These keys were not checked: {listing(others[:20])}.")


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
        if abs((theirs := odds.get((place, item), p)) - p) > tolerance:
            if worlds is None:
                note = f"Our odds come from a sample, and are within {sheet.knowledge.error:.3f}."
            else:
                weighted = ", which the rules weigh unequally" if sheet.log.program.weights else ""
                note = f"It holds in {worlds:,} of the {sheet.knowledge.worlds:,} worlds{weighted}."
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


def _mismatches(path: str, ours: Any, theirs: Any, tolerance: float) -> Iterator[Difference]:
    """Null claims nothing. Whole numbers must be equal, and others near."""
    ours = _by_name(ours)
    theirs = _by_name(theirs)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key, value in theirs.items():
            yield from _mismatches(f"{path} / {key}", ours.get(key), value, tolerance)
        return
    near = isinstance(ours, float) and type(theirs) in (int, float) and ours - tolerance <= theirs <= ours + tolerance
    if not near and theirs not in (None, ours):
        ours, theirs = (json.dumps(each, ensure_ascii=False)[:200] for each in (ours, theirs))
        yield Difference(path, ours, theirs, kind="odds")


def _by_name(value: Any) -> Any:
    """The order of a list of cells or of solutions means nothing, so they are compared by their names."""
    if not (value and isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        return value
    names = (": ".join(str(each[key]) for key in ("place", "item", "solution") if key in each) for each in value)
    return {name or index: value[index] for index, name in enumerate(names)}
