"""Generalized Clue: the referee beside grounding each move, and the complete reasoner beside a sheet a move."""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, timed
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.match import Match
from pyreason.games.clue.arena.columns import Columns, Deal
from pyreason.games.clue.generalized.complete import Complete
from pyreason.games.clue.generalized.strategies import Forcing
from pyreason.games.clue.generalized.view import Ask, Left, View
from pyreason.games.matches import match_of
from pyreason.model.log import Log


def _match(seats: list, hand: int, hidden: int) -> Match:
    return match_of("generalized-clue", seats, 1, setup=f"hands: {hand}\nhidden: {hidden}\n", seconds=600)


def _referee() -> Figure:
    rulebook, random = _match(["forcing"] * 7, 16, 16).referee.rulebook, Random(1)
    deal = rulebook.dealer.deal(random)
    moves = [Ask("Bob", tuple(sorted(random.sample(rulebook.cards, 64)))) for _ in range(20)]
    fast, alone = rulebook.open_list.answering(deal), Deal(Columns(rulebook.program, deal), 0)
    fast("Ann", moves[0], ())
    ours = fmean(timed(fast, "Ann", move, ()) for move in moves)
    plain = fmean(timed(rulebook.ground_move, "Ann", move, alone, ()) for move in moves)
    return Figure("an answer, 128 cards, beside grounding the move", ours, plain)


def _complete_reasoner() -> Iterator[Figure]:
    ours, plain, sheets = [], [], []

    class Timing(Forcing):
        """Puts both reasoners to the same positions."""

        def move(self, view: View):
            if not hasattr(self, "solver"):
                self.solver, self.seen = Complete(view, 2000), 0
            ours.append(timed(self.solver.take, view.history[self.seen :]) + timed(self.solver.secret))
            self.seen = len(view.history)
            entries = [event.as_entry() for event in (Left(view.me, view.hand), *view.history)]
            log = Log(view.rulebook.game, (), "<benchmark>", 0).add_events(entries)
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
