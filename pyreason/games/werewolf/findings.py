"""What a Werewolf sheet says beyond its cells: my team, the claims that clash, and what its proofs assume."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Tally
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Function, name_term, text_of
from pyreason.games.werewolf.events import DID_NOTHING, Claim, Part, Vote
from pyreason.games.werewolf.game import claim_term, table_of
from pyreason.games.werewolf.reader import spelt_out
from pyreason.model.log import Log

Indices = frozenset[int]

DECLINES_HINT = 'If a player may have declined, add a line such as "declines: 10%" to the header.'
_GRIDS = {"cells": "holds", "dealt": "dealt"}
_CONFLICTS = 20_000
_MOST_CLASHES = 20
_MOST_SOLVES = 2000
_NEVER = Tally("no", 0.0, 0)


def extra_fields(sheet: Sheet) -> dict[str, Any]:
    log = sheet.log
    table = table_of(sheet.log.game)
    changed, sides, true, dies, wins = (sheet.tallies(*predicate) for predicate in log.game.watched)
    teams = {(player, text_of(team)): tally.p for (player, team), tally in sides.items()}
    all_voted = {event.player for event in log.events() if isinstance(event, Vote)} == set(table.players)
    odds = {"changed_team": changed, **({"dies": dies, "wins": wins} if all_voted else {})}
    players = {
        player: {
            "player": player,
            "teams": {
                (team := table.roles[role].team): teams.get((name_term(player), team), 0.0) for role in table.cards
            },
            **{key: tallies.get((name_term(player),), _NEVER).p for key, tallies in odds.items()},
        }
        for player in table.players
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
    players = table_of(log.game).players
    speakers = [claim.player for claim in claims]
    facts = [(predicate, name_term(player)) for predicate in given for player in players]
    facts += [("followed", name_term(player)) for player in players if speakers.count(player) > 1]
    return log.game.setup.ground([*log.facts(), *facts]) if facts else log.program


def _disputes(log: Log, claims: Mapping[int, Claim]) -> tuple[list[list[int]], bool, list[list[str]]]:
    """The lines of each set of claims that clash, whether those are all, and the smallest sets of liars."""
    table = table_of(log.game)
    distinct = list(dict.fromkeys(claims.values()))
    first_lines = {claim: line for line, claim in reversed(list(claims.items()))}
    program = _grounded(log, distinct)
    true = {claim: program.literal(("true", claim_term(table, claim))) for claim in distinct}
    solver = Solver(program, true.values())
    clashes, repairs, complete = _search(solver, [{literal} for literal in true.values()], _MOST_CLASHES)
    if complete:
        suspects = [frozenset(table.players.index(distinct[at].player) for at in repair) for repair in repairs]
    else:
        by_player = [{true[claim] for claim in distinct if claim.player == player} for player in table.players]
        suspects = _search(solver, by_player, None)[1]
    fewest = min(map(len, suspects))
    liars = sorted(map(sorted, {seats for seats in suspects if len(seats) == fewest > 0}))
    return (
        [[first_lines[distinct[at]] for at in sorted(clash)] for clash in sorted(clashes, key=_by_size)],
        complete,
        [[table.players[seat] for seat in seats] for seats in liars],
    )


def _search(solver: Solver, groups: Sequence[set[int]], most: int | None) -> tuple[list[Indices], list[Indices], bool]:
    """The minimal sets of groups that clash, the minimal sets whose loss lets the rest hold, and if that is all.

    The first are the minimal hitting sets of the second (Reiter, 1987). So try each hitting set of the repairs found so
    far: it is a clash, or it grows into a new repair.
    """

    def holding(indices: Indices) -> Indices | None:
        """All the groups that hold in one world where these do, if there is such a world."""
        model = solver.model([literal for index in sorted(indices) for literal in groups[index]])
        return None if model is None else frozenset(at for at, group in enumerate(groups) if group <= model)

    clashes = list[Indices]()
    repairs = list[Indices]()
    untried = [Indices()]
    everything = Indices(range(len(groups)))
    while untried and not (
        most and (len(clashes) >= most or max(len(repairs) * len(groups), len(untried)) > _MOST_SOLVES)
    ):
        if (kept := holding(tried := untried.pop(0))) is None:
            clashes.append(tried)
            continue
        for index in sorted(everything):
            if index not in kept and not any(clash <= kept | {index} for clash in clashes):
                kept = holding(kept | {index}) or kept
        repairs.append(repair := everything - kept)
        hitting = [each for each in untried if each & repair]
        grown = {each | {index} for each in (tried, *untried) if not each & repair for index in repair}
        hitting += [each for each in grown if not any(smaller <= each for smaller in (*clashes, *hitting))]
        untried = sorted(hitting, key=_by_size)
    return clashes, repairs, not untried


def _by_size(indices: Indices) -> tuple[int, list[int]]:
    return len(indices), sorted(indices)


def _assuming_action(
    sheet: Sheet, claims: Mapping[int, Claim], verdicts: Mapping[int, str], clashes: Sequence[Sequence[int]]
) -> dict[str, list[Any]]:
    """The proved cells of each grid, and the lines of claims, that would be open if anyone might have declined."""
    table = table_of(sheet.log.game)
    found = {key: list[Any]() for key in (*_GRIDS, "claims")}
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
    standing = set(denials)
    try:
        while standing and (model := solver.model([solver.define(1, sorted(standing))], _CONFLICTS)) is not None:
            standing -= model
    except OutOfBudgetError:  # what is left undecided is listed too, so that none is missed
        standing.clear()
    for (key, finding, _, _), denial in zip(proofs, denials, strict=True):
        if denial not in standing:
            found[key].append(finding)
    mended = [clash for clash in clashes if solver.satisfiable([program.literal(true[line]) for line in clash])]
    return found | {"claims": sorted(set(found["claims"]).union(*mended))}


def fits_if_someone_declined(log: Log) -> bool:
    """Of a log whose entries contradict each other."""
    with suppress(OutOfBudgetError):
        return Solver(_grounded(log, (), "open_to_decline")).model([], _CONFLICTS) is not None
    return False
