"""The general adviser at Liar's Dice, against a random player and against OpenSpiel's ISMCTS.

`python -m benchmarks.rivals [GAMES [SEED]]` prints the results. No position is remembered from one move to the next.
"""

import sys
import time
from random import Random
from statistics import fmean

import numpy as np

from benchmarks.general_play import EXAMPLES, interval
from pyreason.advice.base import Request
from pyreason.advice.options import Options
from pyreason.advice.ranking import best_moves
from pyreason.engine.terms import Term
from pyreason.games.custom.host import RuleFileHost
from pyreason.games.reading import read_log
from pyreason.model.log import Log
from pyreason.play.host import Seeds
from pyreason.play.state import Seat, State

PLAYERS = ["Ann", "Bob"]
_CALL = 12


def advised(seat: Seat) -> Term:
    assert seat.decision
    return best_moves(Options(seat.belief, seat.decision.moves, Request.effort))[0]


def value_against_random(log: Log) -> list[float]:
    """The exact odds of winning from each seat, over every roll and every way in which the rival may bid.

    The adviser reads nothing into bids, so it is asked once for each die and each set of legal moves.
    """
    host = RuleFileHost(log.game, PLAYERS)
    rolls = {host.start(Seeds(0, deal)).start: deal for deal in range(400)}
    assert len(rolls) == 36
    choices: dict[object, Term] = {}

    def value(seat: int, deal: int, state: State, known: dict[int, float]) -> float:
        if not (decision := state.decision):
            return float(host.seats[seat] in state.result()[1])
        if state.bits not in known:
            moves = list(decision.moves)
            if decision.seat == seat:
                real = host.start(Seeds(0, deal))
                for step in state.history:
                    real.apply(step.move)
                if (key := (real.seats[seat].sees, *moves)) not in choices:
                    choices[key] = advised(real.seats[seat])
                moves = [choices[key]]
            known[state.bits] = fmean(value(seat, deal, _after(state, move), known) for move in moves)
        return known[state.bits]

    return [
        fmean(value(seat, deal, State(host.referee, bits, Random(0)), {}) for bits, deal in rolls.items())
        for seat in (0, 1)
    ]


def _after(state: State, move: Term) -> State:
    following = State(state.referee, state.bits, state.luck, history=state.history)
    following.apply(move)
    return following


def against_open_spiel(log: Log, games: int, seed: int) -> str:
    """Each roll is played from both seats."""
    import pyspiel
    from open_spiel.python.algorithms import ismcts, mcts

    host, game, luck = RuleFileHost(log.game, PLAYERS), pyspiel.load_game("liars_dice"), np.random.RandomState(seed)

    def state_of(actions: list[int]) -> pyspiel.State:
        state = game.new_initial_state()
        for action in actions:
            state.apply_action(action)
        return state

    def redrawn(state: pyspiel.State, player: int) -> pyspiel.State:
        return state_of([luck.randint(6) if at == 1 - player else each for at, each in enumerate(state.history())])

    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, luck), 2.0, 1_000, random_state=luck)
    bot.set_resampler(redrawn)
    wins, times = [], {True: list[float](), False: list[float]()}
    for number in range(games):
        state, seat = host.start(Seeds(seed, number // 2)), number % 2
        actions = [each.sees[0] - 1 for each in state.seats]
        while decision := state.decision:
            moves = {6 * move[2] + move[3] - 7 if move[0] == "bid" else _CALL: move for move in decision.moves}
            start, mine = time.process_time(), decision.seat == seat
            move = advised(state.seats[seat]) if mine else moves[bot.step(state_of(actions))]
            times[mine].append(time.process_time() - start)
            actions.append(next(action for action in moves if moves[action] == move))
            state.apply(move)
        wins.append(host.seats[seat] in state.result()[1])
        assert wins[-1] == (state_of(actions).returns()[seat] > 0)
    speeds = f"{fmean(times[True]):.3f} s a move against {fmean(times[False]):.3f} s"
    return f"wins {interval(np.array(wins, dtype=float))} of {games} games, in {speeds}"


if __name__ == "__main__":
    opening = read_log("game: liars_dice.lp\nplayers: Ann, Bob", folder=EXAMPLES)
    print("Against a random player, by seat:", *(f"{odds:.3f}" for odds in value_against_random(opening)))
    numbers = [*map(int, sys.argv[1:])]
    print("Against ISMCTS:", against_open_spiel(opening, *numbers, *(200, 1)[len(numbers) :]))
