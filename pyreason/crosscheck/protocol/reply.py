"""A sheet as JSON in, whether a solver's reply or a file; its differences from ours out."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Mark, Sheet
from pyreason.crosscheck.findings import Difference, Findings, Standard
from pyreason.crosscheck.formula import CellName
from pyreason.crosscheck.ours import Ours, about_cell
from pyreason.engine.knowledge import State
from pyreason.errors import LogError, located
from pyreason.logs.words import listing, quoted
from pyreason.model.log import Log

_CELL_KEYS = ("place", "item", "state", "p")
_NO_CLAIMS = {"id", "consistent", "cells", "exact", "error", "error_trusted", "states_by"}


class Marked(NamedTuple):
    state: State
    p: float | None = None


@dataclass(frozen=True)
class Reply:
    consistent: bool
    cells: Mapping[CellName, Marked]
    more: Mapping[str, Any]
    """Its other keys."""


def json_object(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text, object_pairs_hook=_without_repeats)
    except LogError:
        raise
    except (ValueError, RecursionError) as error:
        cause = f"expected a JSON object, found {quoted(text.strip())}: {getattr(error, 'msg', 'it is too large')}"
        raise LogError(cause, getattr(error, "lineno", 1)) from None
    if not isinstance(found, dict):
        raise LogError(f"expected a JSON object, found {quoted(text.strip())}")
    return found


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise LogError("an object has the same key twice, so that one of its values would go unread")
    return found


def read_reply(data: Mapping[str, Any], cells: Collection[CellName]) -> Reply:
    """`cells` are the position's."""
    if not isinstance(data.get("consistent"), bool):
        raise LogError('"consistent" must be true or false')
    marks = _read_cells(data.get("cells"), cells)
    return Reply(data["consistent"], marks, {key: value for key, value in data.items() if key not in _NO_CLAIMS})


def _read_cells(listed: object, cells: Collection[CellName]) -> dict[CellName, Marked]:
    if not isinstance(listed, list | None):
        raise LogError('"cells" must be a list')
    marks: dict[CellName, Marked] = {}
    for cell in listed or ():
        if not isinstance(cell, dict) or not {"place", "item"} <= cell.keys() <= set(_CELL_KEYS):
            raise LogError(f"a cell's keys are {listing(_CELL_KEYS)}, but one is {quoted(json.dumps(cell))}")
        name, mark = (str(cell["place"]), str(cell["item"])), Marked(cell.get("state", "open"), cell.get("p"))
        if name not in cells:
            raise LogError(f"this position has no cell with the place {quoted(name[0])} and the item {quoted(name[1])}")
        if mark.state not in get_args(State):
            raise LogError(
                f'"state" must be "yes", "no" or "open", but for {": ".join(name)} it is {_shown(mark.state)}'
            )
        if mark.p is not None and not (_is_number(mark.p) and -1e-6 <= mark.p <= 1 + 1e-6):
            raise LogError(f'"p" must be a number from 0 to 1, but for {": ".join(name)} it is {_shown(mark.p)}')
        if marks.setdefault(name, mark) != mark:
            raise LogError(f"{': '.join(name)} is given twice, in different ways")
    return marks


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) < 200 else f"{text[:200]}..."


def check_json_sheet(log: Log, text: str, source: str, standard: Standard) -> Findings:
    """Of a file that holds a sheet, or a request with its reply."""
    with Findings("the sheet", standard=standard).until_the_limit() as findings, located(source=source):
        ours, data = Ours(log), json_object(text)
        reply = data["reply"] if data.keys() == {"request", "reply"} and isinstance(data["reply"], dict) else data
        judge_reply(ours, read_reply(reply, ours.cells), findings)
    return findings


def judge_reply(ours: Ours, reply: Reply, findings: Findings) -> None:
    findings.positions += 1
    ours.states  # noqa: B018 (the verdict comes with them)
    if ours.judge_verdict(reply.consistent, findings):
        return
    if not reply.consistent:
        findings.contradiction = True
        known = {"culprits": conflict_of(ours.log).culprits} if "culprits" in reply.more else {}
        _judge_keys(reply.more, known, 0, findings)
        return
    for cell in ours.cells:
        ours.judge(cell, reply.cells.get(cell, Marked("open")).state, findings)
    if not reply.more and all(mark.p is None for mark in reply.cells.values()):
        return
    ours.check_counts(findings)
    if sheet := ours.sheet:
        # A sample's stated error is three standard errors, which a campaign of a million cells would often pass.
        tolerance = findings.standard.tolerance + 2 * sheet.knowledge.error
        unsound = {(each.place, each.item) for each in findings.differences if each.kind == "unsound"}
        sound = {cell: mark for cell, mark in reply.cells.items() if cell not in unsound}
        findings.differences += _wrong_odds(sound, sheet.cells.values(), sheet, tolerance)
        _judge_totals(sheet, dict(reply.more), tolerance, findings)


def _wrong_odds(
    theirs: Mapping[CellName, Marked], marks: Collection[Mark], sheet: Sheet, tolerance: float
) -> Iterator[Difference]:
    for mark in marks:
        p = theirs.get((mark.place, mark.item), Marked("open")).p
        if p is not None and abs(p - mark.p) > tolerance + 1e-12:
            difference = Difference("odds", about_cell((mark.place, mark.item)), mark.p, p, mark.place, mark.item)
            if mark.worlds is None:
                difference.note = f"Our odds come from a sample, and are within {sheet.knowledge.error:.3f}."
            else:
                weighted = ", which the rules weigh unequally" if sheet.log.program.weights else ""
                difference.note = f"It holds in {mark.worlds:,} of the {sheet.knowledge.worlds:,} worlds{weighted}."
            yield difference


def _judge_totals(sheet: Sheet, theirs: dict[str, Any], tolerance: float, findings: Findings) -> None:
    """What a sheet says beyond its cells. Lists whose order means nothing are compared by name."""
    if not theirs:
        return
    known = sheet.to_dict()
    if not sheet.knowledge.exact:
        del known["worlds"]
    for grid in (grid for grid in sheet.log.game.extra_grids if grid in theirs):
        marks = {(mark.place, mark.item): mark for mark in sheet.grid(grid).values()}
        given = _read_cells(theirs[grid], marks)
        theirs[grid] = {": ".join(cell): mark._asdict() for cell, mark in given.items()}
        known[grid] = {": ".join(cell): mark.to_dict() for cell, mark in marks.items()}
    if isinstance(listed := theirs.get("solutions"), list) and all(isinstance(each, dict) for each in listed):
        theirs["solutions"] = {str(each.get("solution")): each.get("p") for each in listed}
        known["solutions"] = dict(sheet.solutions(len(sheet.secrets.likeliest), as_data=True))
        if not sheet.secrets.exact or sheet.secrets.number is None:
            del known["solutions"]
    _judge_keys(theirs, known, tolerance, findings)


def _judge_keys(theirs: Mapping[str, Any], known: Mapping[str, Any], tolerance: float, findings: Findings) -> None:
    for key in (key for key in theirs if key in known):
        for path, our_value, value in _mismatches(key, known[key], theirs[key], tolerance):
            findings.differences.append(Difference("odds", path, _shown(our_value), _shown(value)))
    if others := [quoted(key) for key, value in theirs.items() if key not in known and value is not None]:
        findings.scope.append(f"These keys were not checked: {listing(others[:20])}.")


def _mismatches(path: str, ours: Any, theirs: Any, tolerance: float) -> Iterator[tuple[str, Any, Any]]:
    """Null claims nothing. Whole numbers must be equal, and others near."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key, value in theirs.items():
            if key in ours:
                yield from _mismatches(f"{path} / {key}", ours[key], value, tolerance)
            else:
                yield f"{path} / {key}", None, value
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from _mismatches(f"{path} / {index}", *pair, tolerance)
    elif isinstance(ours, float) and _is_number(theirs):
        if not ours - tolerance <= theirs <= ours + tolerance:
            yield path, ours, theirs
    elif theirs is not None and theirs != ours:
        yield path, ours, theirs
