"""`pyreason advise` for a log: the time is read from it, and it is taken to be my turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.analysis.sheet import Sheet
from pyreason.engine.counting.table import MOST_WORLDS
from pyreason.engine.terms import Function, text_of
from pyreason.errors import LogError
from pyreason.games.planet_x.advice.belief import MOST_WEIGHED, Belief
from pyreason.games.planet_x.advice.catalogue import catalogue_of
from pyreason.games.planet_x.advice.planner import Plan, Planner
from pyreason.games.planet_x.advice.situation import Situation
from pyreason.games.planet_x.advice.theories import Bet, bets, locate_is_better, placed_together, worth_placing
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.clues import write_clue
from pyreason.games.planet_x.events import Locate, Theory
from pyreason.games.planet_x.facts import action_of
from pyreason.games.planet_x.game import planet_x
from pyreason.games.planet_x.standing import Standing
from pyreason.games.planet_x.track import time_track
from pyreason.logs.words import listing

_MEASURE = "the time expected to pass until the right locate begins, so lower is better"
_MOST_ANSWERS, _MOST_CLUES = 5, 2


def advise(sheet: Sheet, request: Request) -> Advice:
    request.refuse("Planet X has no rooms, dice or keys", "rooms", "roll", "key")
    position = _Position(sheet)
    track = time_track(sheet.log)
    if track.finder is None:
        return position.turn(request.top)
    located = any(isinstance(e, Locate) and e.right and e.player == position.me for e in sheet.log.events())
    return position.ending(0 if located else track.behind.get(position.me, 0), request.top)


class _Position:
    def __init__(self, sheet: Sheet) -> None:
        self.game, events, knowledge = planet_x(sheet.log.game), sheet.log.events(), sheet.knowledge
        if self.game.me is None:
            cause = 'advice is for one of the players, so the header needs a line such as "me: Ann"'
            raise LogError(cause, self.game.header.fields[-1].line.number, sheet.log.source)
        self.me, self.catalogue = self.game.me, catalogue_of(self.game)
        self.rulebook, self.scoring = self.catalogue.rulebook, self.catalogue.rulebook.scoring
        self.standing = Standing(self.game.setup, self.game.players, self.me, events)
        self.time, self.sky = self.standing.turn.time, self.standing.sky
        self.situation = Situation.of(self.standing.turn, events, self.game.board)
        maps = knowledge.columns(MOST_WORLDS if knowledge.exact else MOST_WEIGHED)
        self.belief = Belief(self.catalogue, self.me, events, maps)

    def turn(self, top: int) -> Advice:
        allowed = self.belief.prudent(self.standing.allowed)
        plans = Planner(self.catalogue).rank(self.belief.outlook, self.situation, allowed, top)
        options = bets(self.belief, self.standing)
        worthwhile = worth_placing(options, alone=len(self.game.players) == 1)
        theories = placed_together(worthwhile, self.scoring.theories_a_phase, self.standing)
        notes = [*self._clock_notes(), *self._theory_notes(theories, options), *self._caveats()]
        moves = [self._with_stakes(self._ranked(plan), plan.move) for plan in plans]
        return Advice(moves, _MEASURE, notes, self._extras(theories))

    def ending(self, behind: int, top: int) -> Advice:
        """Someone has located Planet X, so at most a last chance is left."""
        behind = min(behind, max(self.scoring.last_theories, default=behind))  # the log may have missed moves of mine
        allowed, index = self.standing.allowed, self.rulebook.index
        likeliest = [
            each for each in self.belief.outlook.likeliest(top) if each[0] in index and allowed[index[each[0]]]
        ]
        worth = f"Worth {behind * self.scoring.late_locate} points if it is right." if behind else "For the record."
        moves = [
            self._with_stakes(RankedMove(self.game.write(action_of(move, self.me)), p, worth, rate=inf), move)
            for move, _, p in likeliest
        ]
        count = self.scoring.last_theories.get(behind, 0)
        theories = placed_together(bets(self.belief, self.standing, step=0), count, self.standing)
        if not behind:
            note = "Planet X has been located, and by this log you have no last chance: the game is over."
        elif not theories or (likeliest and locate_is_better(self.catalogue, behind, likeliest[0][2], theories)):
            note, theories = f"This is your last chance, {behind} behind. A locate is worth more than theories.", []
        else:
            note = f"This is your last chance, {behind} behind. Do not locate: place {_described(theories)}."
        return Advice(moves, "the odds that the locate is right", [note, *self._hint_notes()], self._extras(theories))

    def _with_stakes(self, ranked: RankedMove, move: Function) -> RankedMove:
        p_win, p_lose = self.catalogue.stakes(move, self.belief.likely)
        return replace(ranked, p_win=p_win, p_lose=p_lose)

    def _extras(self, theories: Sequence[Bet]) -> dict[str, Any]:
        lines = (self.game.write(Theory(self.me, bet.sector, bet.object)) for bet in theories)
        placed = [
            {"move": line, "p": bet.p, "sure": bet.sure, "points": bet.points}
            for line, bet in zip(lines, theories, strict=True)
        ]
        return {"time": self.time, "sky": self.sky, "theories": placed}

    def _clock_notes(self) -> Iterator[str]:
        sky = self.sky
        yield f"Your time is {self.time}" + (f": sectors {sky[0]} to {sky[-1]} are visible." if sky else ".")
        for name, due in self.situation.conferences.items():
            if due > self.time:
                yield f"Conference {name} comes at time {due}."
                return
            yield f"Conference {name} was due at time {due}. Log its clue once you have heard it."

    def _theory_notes(self, chosen: Sequence[Bet], options: Sequence[Bet]) -> Iterator[str]:
        if chosen:
            yield f"At a theory phase, place {_described(chosen)}."
        elif options:
            yield f"At a theory phase, place nothing. The best bet is {_described(options[:1])}."

    def _caveats(self) -> Iterator[str]:
        yield from self._hint_notes()
        if untitled := [text_of(topic).upper() for topic, title in self.situation.unread.items() if title is None]:
            yield f'Research is valued better once you log its titles: "topic {untitled[0]}: comets, asteroids".'

    def _hint_notes(self) -> Iterator[str]:
        if self.belief.hints:
            yield f"Unlike the sheet, these odds allow for {listing(self.belief.hints)}."

    def _ranked(self, plan: Plan) -> RankedMove:
        kind, cost, line = plan.move[0], self.rulebook.cost(plan.move), self.game.write(action_of(plan.move, self.me))
        most = _MOST_CLUES if kind == "research" else _MOST_ANSWERS
        answers = [(self._answer(row), p) for row, p in sorted(plan.outcomes, key=lambda pair: -pair[1])[:most]]
        if kind == "locate" and plan.success == 1:
            sure = self.belief.likely.complete and self.belief.outlook.scale == 1
            return RankedMove(line, 0.0, f"No other place is {'possible' if sure else 'likely'}.", rate=inf)
        if kind == "locate":
            reason = f"A guess. If it is wrong it costs {cost}, and rules out only that."
            answers = [("right", plan.success), ("wrong", 1 - plan.success)]
        elif not answers:
            reason = f"Tells nothing new, but lets the sky turn for a cost of {cost}."
        else:
            reason = f"Costs {cost}, and should tell {plan.bits:.1f} bits about Planet X and its neighbours."
        if reached := [name for name, due in self.situation.conferences.items() if self.time < due <= self.time + cost]:
            reason += f" It takes you to conference {listing(reached)}."
        return RankedMove(line, round(plan.time, 3), reason, answers, rate=plan.bits / cost)

    def _answer(self, row: int) -> str:
        scans = self.catalogue.row_answers
        if row < len(scans):
            return object_name(scans[row])
        return write_clue(self.catalogue.research_clues[row - len(scans)], self.game.board).removesuffix(".")


def _described(theories: Sequence[Bet]) -> str:
    odds = ("sure" if bet.sure else f"{min(max(bet.p, 0.01), 0.99):.0%}" for bet in theories)
    found = zip(theories, odds, strict=True)
    return listing(f"theory {bet.sector} {bet.object} ({p}, {bet.points} points)" for bet, p in found)
