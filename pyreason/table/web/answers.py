"""All that the page asks about a log. Each function runs in a worker, takes a `Snapshot`, and returns plain values."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pyreason.advice.added import advise
from pyreason.analysis.ask import condition_of
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.why import explain, explain_condition
from pyreason.engine.terms import show
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.model.log import Entry, Log
from pyreason.table.prompt.arguments import advice_request
from pyreason.table.prompt.new_game import NewGame
from pyreason.table.web.elements import Layout
from pyreason.views.conflict import render_conflict
from pyreason.views.page import Element, Form, Page, Part, Step, TurnNotice, page_of
from pyreason.views.render import render
from pyreason.views.terminal import percent
from pyreason.workbench.diff import compare, edited
from pyreason.workbench.view import render_difference

Reply = dict[str, Any]


class Snapshot(NamedTuple):
    path: Path
    options: RuleOptions
    rules: str
    """The digest of its rule files."""
    text: str


_last: list[tuple[Snapshot, Log]] = []
_page_of = lru_cache(maxsize=1)(page_of)  # each tap replays the form, but need not find the turn again


def _log(snapshot: Snapshot) -> Log:
    """The last one is kept with all that was reasoned out about it, and entries at its end need no second reading."""
    path, options, _, text = snapshot
    match _last:
        case [(kept, log)] if kept == snapshot:
            return log
        case [(kept, log)] if (
            kept[:-1] == snapshot[:-1] and log.entries and kept.text.endswith("\n") and text.startswith(kept.text)
        ):
            log = log.add(text.removeprefix(kept.text))
        case _:
            log = read_log(text, str(path), path.parent, options)
    _last[:] = [(snapshot, log)]
    return log


def _elements(part: Part) -> list[Element]:
    return list(Layout().elements(part))


def _sheet(log: Log) -> Sheet:
    if (sheet := sheet_of(log)) is None:
        raise LogError("the entries clash; the sheet says which, and offers corrections")
    return sheet


# Entry


def set_up(snapshot: Snapshot, picks: Sequence[str]) -> Reply:
    game = NewGame(snapshot.path, snapshot.options)
    try:
        question = game.after(picks)
    except (LogError, LimitError) as error:
        if not picks:
            raise
        cause, at = game.fault(error)
        return {**set_up(snapshot, picks[:at]), "refused": cause, "typed": picks[at]}
    if question is None:
        return {"lines": game.lines()}
    return {
        **question._asdict(),
        "question": question.text,
        "so_far": "; ".join(game.lines()),
        "picks": picks,
        "typed": "",
    }


def step(snapshot: Snapshot, picks: Sequence[str], move: str) -> Reply:
    """What to ask after these choices, or the lines that they add up to. `move` is one that only lacks its answer."""
    page, turn = _page_of(_log(snapshot)), TurnNotice()
    if isinstance(reached := _replay(page, picks, move), str):
        return {"lines": reached.split("\n")}
    with suppress(LogError):
        turn = page.turn()
    typed = {} if reached.choices or reached.others else {"typed": ""}
    return {**reached._asdict(), **typed, "hint": bool(reached.hint), "turn": turn._asdict(), "picks": picks}


def hint(snapshot: Snapshot, picks: Sequence[str], move: str) -> Reply:
    reached = _replay(_page_of(_log(snapshot)), picks, move)
    return {"hint": reached.hint() if isinstance(reached, Step) and reached.hint else ""}


def _replay(page: Page, picks: Sequence[str], move: str) -> Step | str:
    form = _answer_to(page, move) if move else page.entry()
    try:
        reached = next(form)
        for pick in picks:
            if (offered := (*reached.choices, *reached.others)) and pick not in offered:
                raise LogError("that choice is no longer offered")
            reached = form.send(pick)
    except StopIteration as end:
        return str(end.value)
    return reached


def _answer_to(page: Page, move: str) -> Form[str]:
    if Entry(0, move, event := page.log.read(move)).is_games_own:
        return (yield from page.answer(event))
    return f"{move}: " + (yield Step("Type the answer.", so_far=f"{move}:"))


# Questions


def sheet(snapshot: Snapshot, width: int, supposed: str = "") -> Reply:
    """Or the clash that leaves none, with its corrections."""
    log = _log(snapshot).add(supposed) if supposed else _log(snapshot)
    if (found := sheet_of(log)) is None:
        conflict = conflict_of(log)
        corrections = [each.to_dict() for each in conflict.corrections]
        told = _elements(render_conflict(conflict))[: -2 if corrections else None]  # its last two list the corrections
        return {"clash": told[:2], "corrections": corrections, "argument": told[2:]}
    layout, parts = Layout(found, width), list(_page_of(log).sheet(found))
    pictures = [part for part in parts if isinstance(part, Element)]
    elements = [each for part in parts if not isinstance(part, Element) for each in layout.elements(part)]
    end = next((at for at, each in enumerate(elements) if each.tag == "hr"), -1)
    return {"summary": elements[: max(0, end)], "sheet": [*pictures, *elements[end + 1 :]]}


def why(snapshot: Snapshot, atom: str) -> Reply:
    found = _sheet(_log(snapshot))
    mark = next((mark for cell, mark in found.cells.items() if show(("holds", *cell)) == atom), None)
    explanation = (
        explain(found, mark.place, mark.item) if mark else explain_condition(found, condition_of(found.log, atom))
    )
    return {"elements": _elements(render(explanation))}


def advice(snapshot: Snapshot, options: str) -> Reply:
    log = _log(snapshot)
    given = advise(_sheet(log), advice_request(options))
    moves = [
        {
            **move.to_dict(),
            "likely": "; ".join(
                f"{answer} ({'certain' if p > 1 - 1e-12 else percent(p)})" for answer, p in move.answers
            ),
        }
        for move in given.worded or given.moves
    ]
    return {
        "notes": list(given.notes),
        "moves": moves,
        "measure": given.measure,
        "options": _page_of(log).advice_options(),
    }


def rule_edit(snapshot: Snapshot, old: str, new: str) -> Reply:
    log = _log(snapshot)
    return {"elements": _elements(render_difference(compare(log, edited(log, add=new, remove=old))))}
