"""Generalized Clue: the referee beside grounding each move, and the complete reasoner beside a sheet a move."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, timed
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.match import Match
from pyreason.games.clue.generalized.reasoners import Complete
from pyreason.games.clue.generalized.strategies import Forcing
from pyreason.games.clue.generalized.view import View
from pyreason.games.matches import match_of
from pyreason.games.rule_files import RuleOptions


def _match(seats: list, hand: int, hidden: int) -> Match:
    return match_of("generalized-clue", seats, 1, setup=f"hands: {hand}\nhidden: {hidden}\n", seconds=600)


def _referee() -> Figure:
    """A house rule that looks at the moves has each of them grounded."""
    setup, rule = (
        "hands: 5\nhidden: 5\n",
        "forbidden(ask(Asker, Player, (1, 2))) :- proposed(ask(Asker, Player, (1, 2))).",
    )
    tables = [
        match_of("generalized-clue", ["forcing"] * 5, 1, setup=setup, options=RuleOptions(program=each))
        for each in (None, rule)
    ]
    for table in tables:
        table.play(1)
    return Figure(
        "a game, 5 players of 5 cards, beside grounding each move", *(timed(table.play, 2) for table in tables)
    )


def _complete_reasoner() -> Iterator[Figure]:
    ours, plain, sheets = [], [], []

    class Timing(Forcing):
        """Puts both reasoners to the same positions."""

        def move(self, view: View):
            if not hasattr(self, "solver"):
                self.solver, self.seen = Complete(view, 2000), 0
            ours.append(timed(self.solver.take, view.history[self.seen :]) + timed(self.solver.secret))
            self.seen = len(view.history)
            log = view.seat.belief.log
            plain.append(timed(plain_clingo_sheet, plain_program(log)))
            if len(ours) % 8 == 0:
                sheets.append(timed(lambda: sheet_of(log).settle()))
            return super().move(view)

    _match([Timing, "random-list", "pad-all", "pad-some", "forcing"], 5, 5).rows(range(1, 4))
    measure = "a turn of the complete reasoner, 5 players of 5 cards, beside"
    yield Figure(f"{measure} a sheet", fmean(ours), fmean(sheets), "1/60")
    yield Figure(f"{measure} clingo's consequences, without odds", fmean(ours), fmean(plain))


def _largest() -> Figure:
    ours, plain = (timed(_match([seat] * 7, 16, 16).play, 1) for seat in ("complete", "forcing"))
    return Figure(
        "a game of 7 complete reasoners with 16 cards, beside 7 disjunction reasoners", ours, plain, "finishes"
    )


def run() -> Iterator[Figure]:
    yield _referee()
    yield from _complete_reasoner()
    yield _largest()
