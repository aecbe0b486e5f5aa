"""`pyreason advise` for a log. The advice is for my next turn, or for my last chance."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random
from typing import Any

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.analysis.sheet import Sheet
from pyreason.engine.knowledge import MOST_WORLDS
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.clues import write_clue
from pyreason.games.planet_x.events import Action, object_name
from pyreason.games.planet_x.host import sky_of
from pyreason.games.planet_x.hunches import MOST_WEIGHED, POINTS_A_STEP, Bet, Hunches
from pyreason.games.planet_x.planner import PlannedMove, Planner
from pyreason.games.planet_x.track import TimeTrack
from pyreason.logs.words import listing
from pyreason.play.state import Seat

_MEASURE = "the time expected to pass until the right locate begins, so lower is better"
_MOST_ANSWERS, _MOST_CLUES = 5, 2


def advise(sheet: Sheet, request: Request) -> Advice:
    request.refuse("Planet X has no rooms, dice or keys", "rooms", "roll", "key")
    adviser = _Adviser(sheet)
    return adviser.turn(request.top) if adviser.track.mover else adviser.ending(request.top)


class _Adviser:
    def __init__(self, sheet: Sheet) -> None:
        self.track, knowledge = TimeTrack.of(sheet.log), sheet.knowledge
        self.host = host = self.track.host
        if (me := host.me(sheet.log)) is None:
            cause = 'advice is for one of the players, so the header needs a line such as "me: Ann"'
            raise LogError(cause, sheet.log.game.header.fields[-1].line.number, sheet.log.source)
        seat, self.me, self.catalogue = Seat(me, 0, (), Random()), host.names[me], host.catalogue
        seat.steps, seat.decision = self.track.state.history, self.track.offer(self.me, "move")
        self.view, self.sky = host.view(seat), sky_of(self.track.state, me)
        self.time, self.situation = self.view.turn.time, self.view.situation
        maps = knowledge.columns(MOST_WORLDS if knowledge.exact else MOST_WEIGHED)
        self.hunches = Hunches(self.catalogue, self.me, self.view.events, maps)

    def turn(self, top: int) -> Advice:
        own = self.catalogue.among(
            {move for move in self.view.decision.moves if isinstance(self.view.entry(move), Action)}
        )
        plans = Planner(self.catalogue).rank(self.hunches.outlook, self.situation, self.hunches.prudent(own), top)
        bets = self._bets(self.catalogue.figure("theories_a_phase", 1), POINTS_A_STEP)
        chosen = [bet for bet in bets if bet.sure or (self.view.opponents and bet.worth > 0)]
        notes = [*self._clock_notes()]
        if bets:
            place = _described(chosen) if chosen else f"nothing. The best bet is {_described(bets[:1])}"
            notes.append(f"At a theory phase, place {place}.")
        notes += self._hint_notes()
        if untitled := [self.host.line(move)[-1] for move, title in self.situation.unread.items() if title is None]:
            notes.append(
                f'Research is valued better once you log its titles: "topic {untitled[0]}: comets, asteroids".'
            )
        return Advice([self._ranked(plan) for plan in plans], _MEASURE, notes, self._extras(chosen))

    def ending(self, top: int) -> Advice:
        """No turn is to come, so at most a last chance is left."""
        behind, moves = self.track.behind.get(self.me, 0), self.track.offer(self.me, "last_chance").moves
        points = behind * self.catalogue.figure("bonus", 2, "late_locate")
        worth = f"Worth {points} points if it is right." if behind else "For the record."
        locates = [self._move(move, p, worth) for move, _, p in self.hunches.outlook.likeliest(top) if move in moves]
        bets = self._bets(dict(self.track.state.standing["room", 2]).get(name_term(self.me), 0), step=0)
        if not behind:
            note = f"By this log you have no last chance. {self.track.notice}"
        elif not bets or (locates and self.hunches.locate_is_better(behind, bets)):
            note, bets = f"This is your last chance, {behind} behind. A locate is worth more than theories.", []
        else:
            note = f"This is your last chance, {behind} behind. Do not locate: place {_described(bets)}."
        return Advice(locates, "the odds that the locate is right", [note, *self._hint_notes()], self._extras(bets))

    def _bets(self, count: int, step: float) -> list[Bet]:
        """The best theories that the rules allow together: two may need the same last token."""
        chosen: list[Bet] = []
        for _ in range(count):
            placed = [self.host.step_of(bet.theory).move for bet in chosen]
            summary = self.track.state.summary(self.view.seat.player, "theory", placed)
            chosen += self.hunches.bets(summary["may_place", 2], step)[:1]
        return chosen

    def _extras(self, bets: Sequence[Bet]) -> dict[str, Any]:
        theories = [{"move": _line(bet), "p": bet.p, "sure": bet.sure, "points": bet.points} for bet in bets]
        return {"time": self.time, "sky": self.sky, "theories": theories}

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

    def _hint_notes(self) -> list[str]:
        return [f"Unlike the sheet, these odds allow for {listing(hints)}."] if (hints := self.hunches.hints) else []

    def _move(self, move: Term, score: float, reason: str, answers: Any = (), rate: float = inf) -> RankedMove:
        catalogue, likely = self.catalogue, self.hunches.likely
        stakes = [catalogue.program.literal((outcome, move)) for outcome in ("winning", "losing")]
        p_win, p_lose = likely.odds(catalogue.columns(stakes, likely)).tolist()
        return RankedMove(self.host.line(move), score, reason, answers, p_win, p_lose, rate=rate)

    def _ranked(self, plan: PlannedMove) -> RankedMove:
        index = self.catalogue.index[plan.move]
        kind, cost = self.catalogue.kinds[index], int(self.catalogue.costs[index])
        likeliest = sorted(plan.outcomes, key=lambda pair: -pair[1])[
            : _MOST_CLUES if kind == "research" else _MOST_ANSWERS
        ]
        answers = [(self._answer(row), p) for row, p in likeliest]
        if kind == "locate" and plan.success == 1:
            sure = self.hunches.likely.complete and self.hunches.outlook.scale == 1
            return self._move(plan.move, 0.0, f"No other place is {'possible' if sure else 'likely'}.")
        if kind == "locate":
            reason = f"A guess. If it is wrong it costs {cost}, and rules out only that."
            answers = [("right", plan.success), ("wrong", 1 - plan.success)]
        elif not answers:
            reason = f"Tells nothing new, but lets the sky turn for a cost of {cost}."
        else:
            reason = f"Costs {cost}, and should tell {plan.bits:.1f} bits about Planet X and its neighbours."
        if reached := [name for name, due in self.situation.conferences.items() if self.time < due <= self.time + cost]:
            reason += f" It takes you to conference {listing(reached)}."
        return self._move(plan.move, round(plan.time, 3), reason, answers, plan.bits / cost)

    def _answer(self, row: int) -> str:
        scans = self.catalogue.row_answers
        if row < len(scans):
            return object_name(scans[row])
        return write_clue(self.catalogue.research_clues[row - len(scans)], self.catalogue.board).removesuffix(".")


def _line(bet: Bet) -> str:
    return f"theory {bet.theory.sector} {bet.theory.object}"


def _described(bets: Sequence[Bet]) -> str:
    odds = {bet: "sure" if bet.sure else f"{min(max(bet.p, 0.01), 0.99):.0%}" for bet in bets}
    return listing(f"{_line(bet)} ({p}, {bet.points} points)" for bet, p in odds.items())
