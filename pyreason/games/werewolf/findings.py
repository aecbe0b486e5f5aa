"""What a Werewolf sheet says beyond its cells: my team, the claims, which of them clash, and who must be lying."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pyreason.analysis.sheet import Sheet
from pyreason.engine.knowledge import Tally
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, name_term, text_of
from pyreason.games.werewolf.assumptions import assuming_action
from pyreason.games.werewolf.events import Claim, Vote
from pyreason.games.werewolf.facts import claim_term
from pyreason.games.werewolf.game import table_of
from pyreason.games.werewolf.reader import spelt_out
from pyreason.model.log import Log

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
