"""A sheet as JSON, whether it is a solver's reply or a file, and its differences from ours."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet
from pyreason.crosscheck.cnf import CellName
from pyreason.crosscheck.findings import CheckFindings, Difference, Standard
from pyreason.crosscheck.judge import Judge, about_cell
from pyreason.engine.knowledge import State
from pyreason.errors import LogError, located
from pyreason.logs.words import listing, quoted
from pyreason.model.log import Log

_NO_CLAIMS = {"id", "consistent", "cells", "exact", "error", "error_trusted", "states_by"}


class ClaimedCell(msgspec.Struct, forbid_unknown_fields=True):
    place: str | int
    item: str | int
    state: State = "open"
    p: Annotated[float, msgspec.Meta(ge=-1e-6, le=1 + 1e-6)] | None = None


class ClaimedSheet(msgspec.Struct):
    consistent: bool
    cells: list[ClaimedCell] | None = None


def json_object(text: str) -> dict[str, Any]:
    try:
        return msgspec.convert(json.loads(text, object_pairs_hook=_without_repeats), dict[str, Any])
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = f"expected a JSON object, found {quoted(text.strip())}: {getattr(error, 'msg', error)}"
        raise LogError(cause, getattr(error, "lineno", 1)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice, so that one of its values would go unread")
    return found


def check_json_sheet(log: Log, text: str, source: str, standard: Standard) -> CheckFindings:
    """The text holds a sheet, or a request with its reply."""
    with CheckFindings("the sheet", standard).until_the_limit() as findings, located(source=source):
        data = json_object(text)
        judge_sheet(Judge(log, findings), data["reply"] if data.keys() == {"request", "reply"} else data)
    return findings


def judge_sheet(judge: Judge, data: dict[str, Any]) -> None:
    try:
        claimed = msgspec.convert(data, ClaimedSheet)
    except msgspec.ValidationError as error:
        raise LogError(str(error)) from None
    cells, more = _by_cell(claimed, judge), {key: data[key] for key in data if key not in _NO_CLAIMS}
    if judge.verdict(claimed.consistent):
        return
    if not claimed.consistent:
        judge.findings.contradiction = True
        _judge_keys(more, {"culprits": conflict_of(judge.log).culprits} if more else {}, 0, judge.findings)
        return
    odds = {}
    for name in judge.cells:
        cell = cells.get(name, ClaimedCell(*name))
        wrong = judge.mark(name, cell.state)
        if cell.p is not None and not (wrong and wrong.kind == "unsound"):
            odds[name] = cell.p
    if (more or odds) and (sheet := judge.sheet):
        judge.own_counts()
        # A sample's stated error is three standard errors, which a campaign of a million cells would often pass.
        tolerance = judge.findings.standard.tolerance + 2 * sheet.knowledge.error + 1e-12
        judge.findings.differences += _wrong_odds(odds, sheet, tolerance)
        _judge_keys(more, _totals(sheet) if more else {}, tolerance, judge.findings)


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
    for mark in sheet.cells.values():
        cell = mark.place, mark.item
        if abs(odds.get(cell, mark.p) - mark.p) > tolerance:
            if mark.worlds is None:
                note = f"Our odds come from a sample, and are within {sheet.knowledge.error:.3f}."
            else:
                weighted = ", which the rules weigh unequally" if sheet.log.program.weights else ""
                note = f"It holds in {mark.worlds:,} of the {sheet.knowledge.worlds:,} worlds{weighted}."
            yield Difference(about_cell(cell), mark.p, odds[cell], *cell, kind="odds", note=note)


def _totals(sheet: Sheet) -> dict[str, Any]:
    """What our sheet says exactly beyond its cells, with all of its solutions and not only the likeliest."""
    known, solutions = sheet.to_dict(), sheet.solutions(len(sheet.secrets.likeliest), as_data=True)
    known["solutions"] = [{"solution": name, "p": p} for name, p in solutions]
    if not sheet.knowledge.exact:
        del known["worlds"]
    if not sheet.secrets.exact or sheet.secrets.number is None:
        del known["solutions"]
    return known


def _judge_keys(theirs: dict[str, Any], known: dict[str, Any], tolerance: float, findings: CheckFindings) -> None:
    for key in filter(known.__contains__, theirs):
        findings.differences += _mismatches(key, known[key], theirs[key], tolerance)
    if others := [quoted(key) for key in theirs if key not in known and theirs[key] is not None]:
        findings.scope[f"These keys were not checked: {listing(others[:20])}."] = None


def _mismatches(path: str, ours: Any, theirs: Any, tolerance: float) -> Iterator[Difference]:
    """Null claims nothing. Whole numbers must be equal, and others near."""
    ours, theirs = _by_name(ours), _by_name(theirs)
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
