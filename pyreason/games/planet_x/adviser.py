"""`pyreason advise` for a log. The advice is for my next turn, or for my last chance."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random
from typing import Any

from pyreason.advice.base import NOTHING, Advice, RankedMove, Request
from pyreason.advice.catalogue import ending_literals
from pyreason.advice.outlook import descending, surprise
from pyreason.analysis.sheet import Sheet
from pyreason.engine.knowledge import MOST_WORLDS
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.clues import write_clue
from pyreason.games.planet_x.events import Action, object_name
from pyreason.games.planet_x.host import sky_of
from pyreason.games.planet_x.hunches import MOST_WEIGHED, POINTS_A_STEP, Bet, Hunches
from pyreason.games.planet_x.planner import Planner
from pyreason.games.planet_x.track import TimeTrack
from pyreason.logs.words import listing, percent
from pyreason.play.state import Seat

_MEASURE = "the time expected to pass until the right locate begins, so lower is better"
_MOST_CLUES = 2


def advise(sheet: Sheet, request: Request) -> Advice:
    request.refuse("Planet X has no rooms, dice or keys", "rooms", "roll", "key")
    adviser = _Adviser(sheet)
    return adviser.turn(request.top) if adviser.track.mover else adviser.ending(request.top)


class _Adviser:
    def __init__(self, sheet: Sheet) -> None:
        self.track = track = TimeTrack.of(sheet.log)
        self.host = host = track.host
        if (me := host.me(sheet.log)) is None:
            cause = 'advice is for one of the players, so the header needs a line such as "me: Ann"'
            raise LogError(cause, sheet.log.game.header.fields[-1].line.number, sheet.log.source)
        seat = Seat(me, 0, (), Random())
        self.me = host.names[me]
        self.catalogue = host.catalogue
        seat.steps = track.state.history
        seat.decision = track.offer(self.me, "move")
        self.view = host.view(seat)
        self.sky = sky_of(track.state, me)
        self.time = self.view.turn.time
        self.situation = self.view.situation
        maps = sheet.knowledge.columns(MOST_WORLDS if sheet.knowledge.exact else MOST_WEIGHED)
        self.hunches = Hunches(host.catalogue, self.me, self.view.events, maps)

    def turn(self, top: int) -> Advice:
        catalogue = self.catalogue
        view = self.view
        planner = Planner(self.catalogue)
        own = catalogue.among({move for move in view.decision.moves if isinstance(view.entry(move), Action)})
        times = planner.rank(self.hunches.outlook, self.situation, self.hunches.prudent(own), top)
        bets = self._bets(catalogue.figure("theories_a_phase", 1), POINTS_A_STEP)
        notes = [*self._clock_notes()]
        chosen = [bet for bet in bets if bet.sure or (view.opponents and bet.worth > 0)]
        if bets:
            place = _described(chosen) if chosen else f"nothing. The best bet is {_described(bets[:1])}"
            notes.append(f"At a theory phase, place {place}.")
        if untitled := [self.host.line(move)[-1] for move, title in self.situation.unread.items() if title is None]:
            notes.append(
                f'Research is valued better once you log its titles: "topic {untitled[0]}: comets, asteroids".'
            )
        return self._advice([self._ranked(planner, *each) for each in times.items()], _MEASURE, notes, chosen)

    def ending(self, top: int) -> Advice:
        """No turn is to come, so at most a last chance is left."""
        behind = self.track.behind.get(self.me, 0)
        moves = self.track.offer(self.me, "last_chance").moves
        points = behind * self.catalogue.figure("bonus", 2, "late_locate")
        worth = f"Worth {points} points if it is right." if behind else "For the record."
        locates = [self._move(move, p, worth) for move, p in self.hunches.outlook.likeliest(top) if move in moves]
        bets = self._bets(dict(self.track.state.standing["room", 2]).get(name_term(self.me), 0), step=0)
        if not behind:
            note = f"By this log you have no last chance. {self.track.notice}"
        elif not bets or (locates and self.hunches.locate_is_better(behind, bets)):
            note = f"This is your last chance, {behind} behind. A locate is worth more than theories."
            bets = []
        else:
            note = f"This is your last chance, {behind} behind. Do not locate: place {_described(bets)}."
        return self._advice(locates, "the odds that the locate is right", [note], bets)

    def _bets(self, count: int, step: float) -> list[Bet]:
        """The best theories that the rules allow together: two may need the same last token."""
        chosen: list[Bet] = []
        for _ in range(count):
            placed = [self.host.step_of(bet.theory).move for bet in chosen]
            summary = self.track.state.summary(self.view.seat.player, "theory", placed)
            chosen += self.hunches.bets(summary["may_place", 2], step)[:1]
        return chosen

    def _advice(self, moves: list[RankedMove], measure: str, notes: list[str], bets: list[Bet]) -> Advice:
        if hints := self.hunches.hints:
            notes.append(f"Unlike the sheet, these odds allow for {listing(hints)}.")
        theories = [{"move": _line(bet), "p": bet.p, "sure": bet.sure, "points": bet.points} for bet in bets]
        return Advice(moves, measure, notes, {"time": self.time, "sky": self.sky, "theories": theories})

    def _clock_notes(self) -> Iterator[str]:
        sky = self.sky
        yield f"Your time is {self.time}" + (f": sectors {sky[0]} to {sky[-1]} are visible." if sky else ".")
        for name, due in self.situation.conferences.items():
            if due > self.time:
                yield f"Conference {name} comes at time {due}."
                break
            yield f"Conference {name} was due at time {due}. Log its clue once you have heard it."
        yield from filter(None, [self.track.notice])
        if self.track.mover != self.me:
            yield f"By this log {self.track.mover} moves before you."

    def _move(self, move: Term, score: float, reason: str, answers: Any = (), rate: float = inf) -> RankedMove:
        catalogue = self.catalogue
        likely = self.hunches.likely
        win, lose = likely.odds(catalogue.columns(ending_literals(catalogue.program, [move]), likely)).tolist()
        return RankedMove(self.host.line(move), score, reason, answers, win, lose, rate=rate)

    def _ranked(self, planner: Planner, at: int, time: float) -> RankedMove:
        catalogue = self.catalogue
        outlook = self.hunches.outlook
        move = catalogue.moves[at]
        cost = catalogue.costs.item(at)
        if not time:
            return self._move(move, 0.0, f"No other place is {'possible' if outlook.worlds.complete else 'likely'}.")
        outcomes = planner.outcomes(outlook, self.situation, catalogue.among([move]))
        assert outcomes
        forecast, _, questions, odds, doubts, _ = outcomes
        bits = max(0.0, surprise(outlook.secret_odds).sum() - odds @ doubts[:, 1])
        if (questions != at).any():
            clues = {
                catalogue.research_clues[questions[each] - len(catalogue.moves)]: odds.item(each)
                for each in descending(odds)[:_MOST_CLUES]
            }
            answers = [
                (write_clue(clue, catalogue.board).removesuffix("."), p) for clue, p in clues.items() if p > NOTHING
            ]
        else:
            answers = [(object_name(term), p) for each, p in forecast.likeliest() for term in each]
        if catalogue.locates[at]:
            reason = f"A guess. If it is wrong it costs {cost}, and rules out only that."
        elif not answers:
            reason = f"Tells nothing new, but lets the sky turn for a cost of {cost}."
        else:
            reason = f"Costs {cost}, and should tell {bits:.1f} bits about Planet X and its neighbours."
        if reached := [name for name, due in self.situation.conferences.items() if self.time < due <= self.time + cost]:
            reason += f" It takes you to conference {listing(reached)}."
        return self._move(move, round(time, 3), reason, answers, bits / cost)


def _line(bet: Bet) -> str:
    return f"theory {bet.theory.sector} {bet.theory.object}"


def _described(bets: Sequence[Bet]) -> str:
    odds = {bet: "sure" if bet.sure else percent(bet.p) for bet in bets}
    return listing(f"{_line(bet)} ({p}, {bet.points} points)" for bet, p in odds.items())
