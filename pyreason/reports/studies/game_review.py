"""One log, entry by entry: the logic of the `game-review` notebook."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import isclose, log2
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyreason.advice.base import Advice, Request, advise
from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.arena.match import Match
from pyreason.engine.knowledge import Tally
from pyreason.engine.terms import Term
from pyreason.errors import LimitError, LogError
from pyreason.games.base import Game
from pyreason.games.clue.events import Question, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.log import Entry, Log
from pyreason.games.planet_x.events import Research, Survey, Target
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.games.werewolf.events import Vote
from pyreason.games.werewolf.game import Werewolf
from pyreason.limits import time_limit
from pyreason.loading import log_from_file
from pyreason.progress import progress

MOST_STOPS, MOST_MOVES = 120, 40
_EVERY_MOVE = 10_000
_EXAMPLE_SEATS = ("unknown", "random", "random", "random")
_EXAMPLE_TRIES = 20


def open_log(path: str | None, seed: int, options: RuleOptions) -> Log:
    """Without a file: a simulated game of Clue, from the seat of a player who wins it."""
    with time_limit():
        if path:
            return log_from_file(str(path), options)
        match = Match.of("clue", _EXAMPLE_SEATS, seed, setup="hands: 5, 5, 4, 4\n", options=options)
    games = (match.play(number) for number in range(1, _EXAMPLE_TRIES + 1))
    played = next((game for game in games if game.rows()[0]["won"]), None) or match.play(1)
    return read_log(played.log(0), "the simulated game", options=options)


class Stop(NamedTuple):
    """What could be known after so many entries."""

    entries: int
    worlds: int | None
    solutions: int | None
    bits: float | None
    """The entropy of the secret, where every solution's odds were counted."""
    likeliest: str
    odds: float
    tied: bool
    """Whether another solution is as likely."""
    settled: int
    exact: bool
    pieces: dict[Term, Tally]
    """Of each atom of the secret."""


@dataclass(frozen=True)
class Review:
    log: Log

    def sheet_after(self, entries: int) -> Sheet | None:
        with time_limit():
            sheet = sheet_of(self.log.keeping(self.log.entries[:entries]))
            if sheet:
                sheet.settle()
            return sheet

    def _first(self, most: int, holds: Callable[[Sheet | None], bool]) -> int:
        """The fewest entries of which something holds that then stays so; `most` + 1 if it never does."""
        if not holds(self.sheet_after(most)):
            return most + 1
        return bisect_left(range(most), True, key=lambda entries: holds(self.sheet_after(entries)))

    @cached_property
    def length(self) -> int:
        """The entries that are reviewed: all of them, or those before a contradiction."""
        length = self._first(len(self.log.entries), lambda sheet: sheet is None) - 1
        if length < 0:
            raise LogError("no world fits this header and these rules", source=self.log.source)
        return length

    @cached_property
    def conflict(self) -> Conflict | None:
        if self.length == len(self.log.entries):
            return None
        with time_limit():
            return conflict_of(self.log.keeping(self.log.entries[: self.length + 1]))

    @cached_property
    def solved_after(self) -> int | None:
        entries = self._first(self.length, lambda sheet: sheet is not None and sheet.secrets.number == 1)
        return entries if entries <= self.length else None

    @cached_property
    def last_sheet(self) -> Sheet:
        sheet = self.sheet_after(self.length)
        assert sheet
        return sheet

    @cached_property
    def stops(self) -> list[Stop]:
        """After every entry; of a long log, an even spread and the entry that solves it."""
        spread = set(np.linspace(0, self.length, MOST_STOPS + 1).round().astype(int).tolist())
        counts, stops = sorted(spread | {self.solved_after or 0}), []
        with progress("Reviewing the entries", len(counts)) as advance:
            for done, entries in enumerate(counts, 1):
                stops.append(_stop(entries, self.sheet_after(entries) or self.last_sheet))
                advance(done)
        return stops

    def entry(self, count: int) -> Entry[Any] | None:
        """The last of so many entries."""
        return self.log.entries[count - 1] if count else None

    def timeline(self) -> pd.DataFrame:
        rows = []
        for stop in self.stops:
            entry, fields = self.entry(stop.entries), stop._asdict()
            place = {"entry": stop.entries, "line": entry and entry.line, "text": entry.text if entry else "the header"}
            rows.append(place | {name: fields[name] for name in Stop._fields[1:-1]})
        # Counts of worlds pass 64 bits.
        frame = pd.DataFrame(rows, dtype=object)
        kinds: dict[str, Any] = {
            "entry": int,
            "settled": int,
            "bits": float,
            "odds": float,
            "tied": bool,
            "exact": bool,
        }
        return frame.astype(kinds | {"line": "Int64", "solutions": "Int64"})

    def odds(self, most: int) -> pd.DataFrame:
        """A row a stop and piece of the secret, for the `most` pieces that were likeliest at the end or on the way."""
        pieces = list(dict.fromkeys(term for stop in self.stops for term in stop.pieces))
        never = Tally("no", 0.0, 0)
        paths = {term: [stop.pieces.get(term, never) for stop in self.stops] for term in pieces}
        weights = {term: path[-1].p + sum(tally.p for tally in path) / len(path) for term, path in paths.items()}
        shown = set(sorted((term for term in pieces if weights[term]), key=lambda term: -weights[term])[:most])
        order = {term: place for place, term in enumerate(self.log.game.item_names)}
        rows = [
            (_piece_name(self.log.game, term), stop.entries, tally.state, tally.p)
            for term in sorted(shown, key=lambda term: order.get(term, len(order) + pieces.index(term)))
            for stop, tally in zip(self.stops, paths[term], strict=True)
        ]
        return pd.DataFrame(rows, columns=["piece", "entry", "state", "odds"])

    @cached_property
    def choices(self) -> list["Choice"]:
        """Of my moves before the secret was known."""
        open_entries = self.log.entries[: self.length if self.solved_after is None else self.solved_after]
        mine = [(count, entry) for count, entry in enumerate(open_entries) if _is_my_move(self.log, entry)]
        choices = []
        with progress("Asking the adviser", len(mine[:MOST_MOVES])) as advance:
            for done, (count, entry) in enumerate(mine[:MOST_MOVES], 1):
                choices.append(self._choice(count, entry))
                advance(done)
        return choices

    def _choice(self, count: int, entry: Entry[Any]) -> "Choice":
        written = self.log.game.write(entry.event)
        try:
            with time_limit():
                advice = advise(self.sheet_after(count) or self.last_sheet, _request(self.log, entry))
        except (LogError, LimitError) as error:
            return Choice(count + 1, entry, written, Advice((), ""), None, str(error))
        made = [move for move in advice.moves if f"{written}:".startswith(f"{move.move}:")]
        return Choice(count + 1, entry, written.partition(": ")[0], advice, made[0].score if made else None)

    def moves(self) -> pd.DataFrame:
        rows = [
            (each.number, each.made, each.score, each.advice.moves[0].move, each.advice.moves[0].score)
            for each in self.choices
            if each.advice.moves
        ]
        frame = pd.DataFrame(rows, columns=["entry", "made", "score", "best", "best score"])
        return frame.astype({"entry": int, "score": float, "best score": float})

    def rows(self) -> pd.DataFrame:
        return self.timeline().merge(self.moves().drop(columns="made"), on="entry", how="left")


class Choice(NamedTuple):
    """One of my moves, beside the advice that could have been had before it."""

    number: int
    entry: Entry[Any]
    made: str
    advice: Advice
    score: float | None
    """None if the adviser does not rank the move that was made."""
    refusal: str = ""


def _stop(entries: int, sheet: Sheet) -> Stop:
    secrets, atoms = sheet.secrets, sheet.log.program.secret_atoms
    counted = secrets.exact and secrets.number is not None
    (likeliest, odds), *next_best = sheet.solutions(2)
    with time_limit():
        pieces = dict(zip(atoms, sheet.knowledge.tally(list(atoms.values())), strict=True))
    return Stop(
        entries,
        sheet.knowledge.worlds,
        secrets.number,
        sum(p * log2(1 / p) for _, p in secrets.likeliest if p) if counted else None,
        likeliest,
        odds,
        any(isclose(odds, p) for _, p in next_best),
        sum(mark.state != "open" for mark in sheet.cells.values()),
        sheet.knowledge.exact,
        pieces,
    )


def _piece_name(game: Game[Any], term: Term) -> str:
    if isinstance(game, PlanetX) and isinstance(term, tuple) and len(term) == 2:
        return f"{term[0]}: {game.item_name(term[1])}"
    return game.secret_name([term])


def _is_my_move(log: Log, entry: Entry[Any]) -> bool:
    """Whether it is the kind of entry that advice is about."""
    game, event = log.game, entry.event
    if isinstance(game, Clue):
        return isinstance(event, Suggestion | Question) and event.player == game.table.me
    if isinstance(game, PlanetX):
        return isinstance(event, Survey | Target | Research) and event.player == game.me
    if isinstance(game, Werewolf):
        return isinstance(event, Vote) and event.player == game.table.me
    return True


def _request(log: Log, entry: Entry[Any]) -> Request:
    """A log does not say which rooms a pawn could reach, so a suggestion competes with those of its own room."""
    if isinstance(log.game, Clue) and isinstance(entry.event, Suggestion):
        rooms = tuple(card for card in entry.event.cards if log.game.table.deck.category_of[card] == "room")
        return Request(rooms or None, top=_EVERY_MOVE)
    is_key = isinstance(entry.event, Question) and isinstance(log.game, Clue) and not log.game.table.hidden
    return Request(key=is_key, top=_EVERY_MOVE)
