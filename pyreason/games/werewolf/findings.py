"""What a Werewolf sheet says beyond its cells: my team, the claims that clash, and what its proofs assume."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Tally
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Function, Term, name_term, text_of
from pyreason.games.werewolf.events import DID_NOTHING, Claim, Part, Vote
from pyreason.games.werewolf.game import claim_term, table_of
from pyreason.games.werewolf.reader import spelt_out
from pyreason.model.log import Log

DECLINES_HINT = 'If a player may have declined, add a line such as "declines: 10%" to the header.'
_GRIDS = {"cells": "holds", "dealt": "dealt"}
_CONFLICTS = 20_000
_MOST_CLASHES = 20
_MOST_SOLVES = 2000
_NEVER = Tally("no", 0.0, 0)

Holding = Callable[[frozenset[int]], frozenset[int] | None]
"""Given some members of a list, all that hold in one world where those do. None if there is no such world."""


class Disputes(NamedTuple):
    clashes: list[list[int]]
    """Lines of claims that cannot all be true, given the night entries, but can with any one left out."""
    complete: bool
    """Whether those are all of them."""
    liars: list[list[str]]
    """The smallest sets of players without whom all claims could be true. Empty if nobody need be lying."""


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    log, table = sheet.log, table_of(sheet.log.game)

    def odds(tallies: Mapping[Any, Tally], *arguments: Term) -> dict[str, Any]:
        state, p, _ = tallies.get(arguments, _NEVER)
        return {"state": state, "p": p}

    changed, sides, true, dies, wins = (sheet.tallies(*predicate) for predicate in log.game.watched)
    teams = dict.fromkeys(table.roles[role].team for role in table.cards)
    team_terms = {text_of(team): team for _, team in sides}
    all_voted = {event.player for event in log.events() if isinstance(event, Vote)} == set(table.players)
    players = [
        {
            "player": player,
            "teams": {team: odds(sides, term, team_terms.get(team, team))["p"] for team in teams},
            "changed_team": odds(changed, term)["p"],
            **({"dies": odds(dies, term)["p"], "wins": odds(wins, term)["p"]} if all_voted else {}),
        }
        for player, term in zip(table.players, map(name_term, table.players), strict=True)
    ]
    claims = [
        {
            "line": entry.line,
            "player": claim.player,
            "text": spelt_out(entry.text, table),
            **odds(true, claim_term(table, claim)),
        }
        for entry in log.entries
        if isinstance(claim := entry.event, Claim)
    ]
    disputes = disputes_of(log)
    return {
        "changed_team": odds(changed, name_term(table.me))["p"] if table.me else None,
        "players": players,
        "claims": claims,
        "clashes": disputes.clashes,
        "clashes_complete": disputes.complete,
        "liars": disputes.liars,
        "assumes_acted": assuming_action(sheet, disputes.clashes),
    }


def disputes_of(log: Log) -> Disputes:
    table = table_of(log.game)
    lines: dict[Claim, int] = {}
    for entry in log.entries:
        if isinstance(entry.event, Claim):
            lines.setdefault(entry.event, entry.line)
    if not lines:
        return Disputes([], True, [])
    speakers = [claim.player for claim in lines]
    # Two claims of one player must be true of the same look, so their looks are chosen here, not left open.
    followed = [("followed", name_term(player)) for player in table.players if speakers.count(player) > 1]
    program = log.game.setup.ground([*log.facts(), *followed]) if followed else log.program
    true = {claim: program.literal(("true", claim_term(table, claim))) for claim in lines}
    solver = Solver(program, true.values())

    def holding(groups: Sequence[Sequence[Claim]]) -> Holding:
        def those_true(indices: frozenset[int]) -> frozenset[int] | None:
            model = solver.model([true[claim] for index in sorted(indices) for claim in groups[index]])
            if model is None:
                return None
            return frozenset(at for at, group in enumerate(groups) if all(true[claim] in model for claim in group))

        return those_true

    by_player = [[claim for claim in lines if claim.player == player] for player in table.players]
    clashes, repairs, complete = _search(holding([[claim] for claim in lines]), len(lines), _MOST_CLASHES)
    if complete:
        suspects = [sorted({table.players.index(speakers[index]) for index in repair}) for repair in repairs]
    else:
        suspects = _search(holding(by_player), len(by_player), None)[1]
    fewest, numbers = min(map(len, suspects)), list(lines.values())
    liars = sorted({tuple(seats) for seats in suspects if len(seats) == fewest > 0})
    return Disputes(
        [[numbers[index] for index in clash] for clash in clashes],
        complete,
        [[table.players[seat] for seat in seats] for seats in liars],
    )


def _search(holding: Holding, size: int, most: int | None) -> tuple[list[list[int]], list[list[int]], bool]:
    """The minimal sets that cannot hold together, the minimal sets whose loss lets the rest hold, and if that is all.

    The first are the minimal hitting sets of the second (Reiter, 1987). So try each hitting set of the repairs found so
    far: it is a clash, or it grows into a new repair.
    """
    clashes: list[frozenset[int]] = []
    repairs: list[frozenset[int]] = []
    untried: list[frozenset[int]] = [frozenset()]
    while untried and not (most and (len(clashes) >= most or len(repairs) * size > _MOST_SOLVES)):
        tried = untried.pop(0)
        kept = holding(tried)
        if kept is None:
            clashes.append(tried)
            continue
        for index in range(size):
            if index not in kept and not any(clash <= kept | {index} for clash in clashes):
                kept = holding(kept | {index}) or kept
        repairs.append(repair := frozenset(range(size)) - kept)
        hitting = [each for each in untried if each & repair]
        grown = {each | {index} for each in (tried, *untried) if not each & repair for index in repair}
        hitting += [each for each in grown if not any(smaller <= each for smaller in (*clashes, *hitting))]
        untried = sorted(hitting, key=_by_size)
        if most and len(untried) > _MOST_SOLVES:
            break
    return _in_order(clashes), _in_order(repairs), not untried


def _by_size(indices: frozenset[int]) -> tuple[int, list[int]]:
    return len(indices), sorted(indices)


def _in_order(sets: list[frozenset[int]]) -> list[list[int]]:
    return [sorted(each) for each in sorted(sets, key=_by_size)]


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
