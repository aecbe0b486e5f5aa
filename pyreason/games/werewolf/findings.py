"""What a Werewolf sheet says beyond its cells: my team, the claims that clash, and what its proofs assume."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, count, product
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Tally
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Function, text_of
from pyreason.games.werewolf.events import DID_NOTHING, Claim, Part, Vote
from pyreason.games.werewolf.game import claim_term, table_of
from pyreason.games.werewolf.reader import spelt_out
from pyreason.model.log import Log

Lines = frozenset[int]

DECLINES_HINT = 'If a player may have declined, add a line such as "declines: 10%" to the header.'
_GRIDS = {"cells": "holds", "dealt": "dealt"}
_CONFLICTS = 50_000
_MOST_CLASHES = 20
_MOST_SOLVES = 2000
_NEVER = Tally("no", 0.0, 0)


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    log = sheet.log
    table = table_of(log.game)
    changed, sides, true, dies, wins = (sheet.tallies(*predicate) for predicate in log.game.watched)
    teams = {(player, text_of(team)): tally.p for (player, team), tally in sides.items()}
    in_play = [table.roles[role].team for role in table.cards]
    odds = {"changed_team": changed}
    if {event.player for event in log.events() if isinstance(event, Vote)} == set(table.players):
        odds |= {"dies": dies, "wins": wins}
    players = {
        name: {
            "player": name,
            "teams": {team: teams.get((player, team), 0.0) for team in in_play},
            **{key: tallies.get((player,), _NEVER).p for key, tallies in odds.items()},
        }
        for player, name in table.terms.items()
    }
    claims = {entry.line: entry.event for entry in log.entries if isinstance(entry.event, Claim)}
    rows: list[dict[str, Any]] = []
    for line, claim in claims.items():
        state, p, _ = true.get((claim_term(table, claim),), _NEVER)
        text = spelt_out(log.entry(line).text, table)
        rows.append({"line": line, "player": claim.player, "text": text, "state": state, "p": p})
    clashes, complete, liars = _disputes(log, claims) if claims else ([], True, [])
    return {
        "changed_team": players[table.me]["changed_team"] if table.me else None,
        "players": list(players.values()),
        "claims": rows,
        "clashes": clashes,
        "clashes_complete": complete,
        "liars": liars,
        "assumes_acted": _assuming_action(sheet, claims, {row["line"]: row["state"] for row in rows}, clashes),
    }


def _grounded(log: Log, claims: Collection[Claim], *given: str) -> Program:
    """With the `given` predicates true of every player.

    Two claims of one player must be true of the same look, so their looks are chosen here, and not left open.
    """
    players = table_of(log.game).terms
    speakers = [claim.player for claim in claims]
    facts = [*product(given, players)]
    facts += [("followed", player) for player, name in players.items() if speakers.count(name) > 1]
    return log.game.setup.ground([*log.facts(), *facts]) if facts else log.program


def _disputes(log: Log, claims: Mapping[int, Claim]) -> tuple[list[list[int]], bool, list[list[str]]]:
    """The lines of each set of claims that clash, whether those are all, and the smallest sets of liars."""
    table = table_of(log.game)
    first_lines = {claims[line]: line for line in sorted(claims, reverse=True)}
    program = _grounded(log, first_lines)
    true = {line: program.literal(("true", claim_term(table, claims[line]))) for line in sorted(first_lines.values())}
    solver = Solver(program, true.values())
    clashes, complete = _clashes(solver, true)
    cores = list(clashes)

    def suffice(liars: Collection[str]) -> bool:
        others = [line for line in true if claims[line].player not in liars]
        if any(map(set(others).issuperset, cores)):
            return False
        if complete or solver.satisfiable([true[line] for line in others]):
            return True
        cores.append(Lines(line for line in others if true[line] in solver.core))
        return False

    by_size = ([list(liars) for liars in combinations(table.players, size) if suffice(liars)] for size in count())
    fewest = next(filter(None, by_size))
    return [sorted(clash) for clash in sorted(clashes, key=_by_size)], complete, fewest if any(fewest) else []


def _clashes(solver: Solver, true: Mapping[int, int]) -> tuple[list[Lines], bool]:
    """The minimal sets of lines whose literals cannot all be true, and whether those are all.

    They are the minimal hitting sets of the repairs, which are the minimal sets whose loss lets the rest hold (Reiter,
    1987). So try each hitting set of the repairs found so far: it is a clash, or it grows into a new repair.
    """

    def holding(lines: Lines) -> Lines | None:
        """All the lines that hold in one world where these do, if there is such a world."""
        model = solver.model([true[line] for line in sorted(lines)])
        return None if model is None else Lines(line for line in true if true[line] in model)

    clashes: list[Lines] = []
    untried = [Lines()]
    solves = 0
    while untried and len(clashes) < _MOST_CLASHES and max(solves, len(untried)) <= _MOST_SOLVES:
        tried = untried.pop(0)
        if (kept := holding(tried)) is None:
            clashes.append(tried)
            continue
        solves += len(true)
        for line in true:
            if line not in kept and not any(clash <= kept | {line} for clash in clashes):
                kept = holding(kept | {line}) or kept
        repair = true.keys() - kept
        hitting = [each for each in untried if each & repair]
        grown = {each | {line} for each in (tried, *untried) if not each & repair for line in repair}
        hitting += [each for each in grown if not any(smaller <= each for smaller in (*clashes, *hitting))]
        untried = sorted(hitting, key=_by_size)
    return clashes, not untried


def _by_size(lines: Lines) -> tuple[int, list[int]]:
    return len(lines), sorted(lines)


def _assuming_action(
    sheet: Sheet, claims: Mapping[int, Claim], verdicts: Mapping[int, str], clashes: Sequence[Sequence[int]]
) -> dict[str, list[Any]]:
    """The proved cells of each grid, and the lines of claims, that would be open if anyone might have declined."""
    table = table_of(sheet.log.game)
    found: dict[str, list[Any]] = {key: [] for key in (*_GRIDS, "claims")}
    true = {line: ("true", claim_term(table, claim)) for line, claim in claims.items()}
    findings: list[tuple[str, Any, Function, str]] = [
        (key, {"place": mark.place, "item": mark.item, "state": mark.state}, (grid, *cell), mark.state)
        for key, grid in _GRIDS.items()
        for cell, mark in sheet.grid(grid).items()
    ]
    findings += [("claims", line, true[line], state) for line, state in verdicts.items()]
    proofs = [each for each in findings if each[-1] != "open"]
    # A look that was declined leaves every card where it was, so it matters only to one who claims so.
    moving = any(table.roles[name].may_decline and table.roles[name].single for name in table.cards)
    matters = moving or any(Part(DID_NOTHING) in claim.parts for claim in claims.values())
    if table.rates.get("declines") or not matters or not (proofs or clashes):
        return found
    program = _grounded(sheet.log, list(claims.values()), "open_to_decline")
    denials = [-program.literal(atom) if state == "yes" else program.literal(atom) for _, _, atom, state in proofs]
    solver = Solver(program, denials)
    try:
        doubted = solver.possible(conflicts=_CONFLICTS)
    except OutOfBudgetError:  # what is left undecided is listed too, so that none is missed
        doubted = set(denials)
    for (key, finding, _, _), denial in zip(proofs, denials, strict=True):
        if denial in doubted:
            found[key].append(finding)
    mended = [clash for clash in clashes if solver.satisfiable([program.literal(true[line]) for line in clash])]
    return found | {"claims": sorted(set(found["claims"]).union(*mended))}


def fits_if_someone_declined(log: Log) -> bool:
    """Of a log whose entries contradict each other."""
    with suppress(OutOfBudgetError):
        return Solver(_grounded(log, (), "open_to_decline")).model([], _CONFLICTS) is not None
    return False
