"""Which proofs hold only because, without `declines:`, nobody is taken to pass up an action."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Function, name_term
from pyreason.games.werewolf.events import DID_NOTHING, Claim, Part
from pyreason.games.werewolf.facts import claim_term
from pyreason.games.werewolf.game import table_of
from pyreason.model.log import Log

DECLINES_HINT = 'If a player may have declined, add a line such as "declines: 10%" to the header.'
_GRIDS = {"cells": "holds", "dealt": "dealt"}
_CONFLICTS = 20_000


def assuming_action(sheet: Sheet, clashes: Sequence[Sequence[int]]) -> dict[str, list[Any]]:
    """The proved cells of each grid, and the lines of claims, that would be open if anyone might have declined."""
    log, table = sheet.log, table_of(sheet.log.game)
    claims = {entry.line: entry.event for entry in log.entries if isinstance(entry.event, Claim)}
    # A look that was declined leaves every card where it was, so it matters only to one who claims so.
    moving = any(table.roles[name].may_decline and table.roles[name].single for name in table.cards)
    if table.rates.get("declines") or not (moving or any(Part(DID_NOTHING) in each.parts for each in claims.values())):
        return {key: [] for key in (*_GRIDS, "claims")}
    marks = {(grid, *cell): mark for grid in _GRIDS.values() for cell, mark in sheet.grid(grid).items()}
    true = {line: ("true", claim_term(table, claim)) for line, claim in claims.items()}
    tallies = sheet.tallies("true", 1)
    states: dict[Function, str] = {atom: mark.state for atom, mark in marks.items()}
    states |= {atom: tallies[atom[1:]].state if atom[1:] in tallies else "no" for atom in true.values()}
    proved = {atom: state == "yes" for atom, state in states.items() if state != "open"}
    undone, lines = set[Function](), set[int]()
    if proved or clashes:
        speakers = [claim.player for claim in claims.values()]
        program = _open_to_declining(log, [player for player in table.players if speakers.count(player) > 1])
        denials = {atom: -program.literal(atom) if holds else program.literal(atom) for atom, holds in proved.items()}
        solver = Solver(program, denials.values())
        possible = _possible(solver, set(denials.values()))
        undone = {atom for atom, denial in denials.items() if denial in possible}
        for clash in clashes:
            if solver.satisfiable([program.literal(true[line]) for line in clash]):
                lines.update(clash)
    found: dict[str, list[Any]] = {
        key: [
            {"place": mark.place, "item": mark.item, "state": mark.state}
            for atom, mark in marks.items()
            if atom[0] == grid and atom in undone
        ]
        for key, grid in _GRIDS.items()
    }
    return found | {"claims": [line for line, atom in true.items() if atom in undone or line in lines]}


def fits_if_someone_declined(log: Log) -> bool:
    """Of a log whose entries contradict each other."""
    with suppress(OutOfBudgetError):
        return Solver(_open_to_declining(log)).model([], _CONFLICTS) is not None
    return False


def _open_to_declining(log: Log, followed: Sequence[str] = ()) -> Program:
    facts = [("open_to_decline", name_term(player)) for player in table_of(log.game).players]
    return log.game.setup.ground([*log.facts(), *facts, *(("followed", name_term(player)) for player in followed)])


def _possible(solver: Solver, literals: set[int]) -> set[int]:
    """Those that are true in some answer set. Any that the budget leaves undecided count too, so none is missed."""
    left = set(literals)
    with suppress(OutOfBudgetError):
        while left and (model := solver.model([solver.define(1, sorted(left))], _CONFLICTS)) is not None:
            left -= model
        return literals - left
    return literals
