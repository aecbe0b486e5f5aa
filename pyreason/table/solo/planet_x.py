"""What solo play adds for Planet X: game codes, the bot's levels, the saves of earlier releases, and the sky."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import Any, Self

import msgspec
from rich import box
from rich.console import RenderableType

from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.games.planet_x.events import Action, Theory, move_term
from pyreason.games.planet_x.host import PlanetHost
from pyreason.games.planet_x.maker import Puzzle, make_puzzle
from pyreason.games.planet_x.strategies import Publisher
from pyreason.games.planet_x.track import TimeTrack
from pyreason.games.planet_x.view import View, events_of
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import listing, quoted
from pyreason.play.state import State
from pyreason.play.translation import Decision
from pyreason.progress import progress
from pyreason.table.solo.prompt import SoloDialogue
from pyreason.table.solo.session import FORMAT, Save, SoloSession, new_code
from pyreason.views.terminal import NUMBER, TEXT, plural, say, stacked, tabulated

LEVELS = {"easy": "random", "publisher": "publisher", "hard": "adviser", "master": "watchful"}
"""The bot's strategy at each level."""
BOARDS = {"S": "standard", "E": "expert"}
_BOT_FACTS = {"standard": 0, "expert": 4}  # as in the publisher's stored runs
SOONEST, LATEST = 18, 22
FEWEST_THEORIES = 3
"""The publisher's level keeps a run whose locate begins between these times, and that has this many theories."""
_MOST_RUNS = 20
_NOISE = 0.15


def read_code(text: str | None, board: str | None) -> str:
    """A code as typed, a number to seed a game on this board, or with None a new code."""
    letter = (board or "standard")[0].upper()
    code = letter + new_code() if text is None else re.sub(r"[\s-]", "", text.upper())
    code = letter + code if code.isdecimal() else code
    if not re.fullmatch(r"[SE][A-Z0-9]{1,20}", code):
        raise LogError(f"{quoted(code)} is no game code: expected a number, or S or E and then letters and digits")
    if board and code[0] != letter:
        raise LogError(f"the code {code} is for the {BOARDS[code[0]]} board, not the {board} one")
    return code


class EarlierSave(Save, kw_only=True):
    """Formats 1 and 2. The choices of format 1 were made under the rules of release 1, and may be illegal today."""

    choices: list[list[str]]
    """Each is a move, or all the theories that one player placed in one phase."""


def _room(decision: Decision) -> int:
    """How many theories its player may still place."""
    return int(dict(decision.summary["room", 2]).get(decision.player, 0))


class PlanetSession(SoloSession):
    host: PlanetHost

    def __init__(self, terms: Save, path: Path, options: RuleOptions, game: str, seen: str = "") -> None:
        board = BOARDS[read_code(terms.code, None)[0]]
        if not terms.against:
            terms.level = terms.level or "publisher"
            terms.against = [LEVELS[terms.level]]
        others = len(terms.against)
        bots = ["Bot"] if others == 1 else [f"Bot {letter}" for letter in ascii_uppercase[:others]]
        names = terms.seated("You", bots)
        facts = terms.seated(str(terms.facts), [str(_BOT_FACTS[board])] * others)
        terms.setup = [f"board: {board}", f"players: {', '.join(names)}", f"starting facts: {', '.join(facts)}"]
        if terms.release_1:
            options = replace(options, rules=(*options.rules, shipped("asp") / "planet_x" / "release_1.lp"))
        super().__init__(terms, path, options, game, seen)

    @classmethod
    def migrated(cls, text: str, path: Path, options: RuleOptions) -> Self:
        old = EarlierSave.of(text)
        terms = msgspec.structs.replace(Save.of(text), format=FORMAT, release_1=old.format == 1, fingerprint="")
        session = cls(terms, path, options, "planet-x", text)
        _, objects, topics, conferences, luck = session.puzzle
        made = repr((objects, [*topics.values(), *conferences.values()], luck))
        if hashlib.sha256(made.encode()).hexdigest()[:16] != old.fingerprint:
            raise LogError("its code now makes another map or other clues: the rules have changed since it was saved")
        for number, lines in enumerate(old.choices, 1):
            try:
                session._choose(lines)
            except LogError as error:
                raise LogError(f"choice {number} cannot be replayed: {error.cause}") from None
        session._saved_moves = [*session.moves]
        return session

    def _choose(self, lines: Sequence[str]) -> None:
        """Those formats hold neither the reviews, nor the pass that follows fewer theories than were allowed."""
        if (first := self.state.decision) is None:
            raise LogError("the game is over")
        moves = [self.read(line, first) for line in lines]
        if first.word != "move" and all(move[0] == "place" for move in moves) and len(moves) < max(1, _room(first)):
            moves.append(("pass", first.player))
        for move in moves:
            self.apply(move)
        while (decision := self.state.decision) and decision.word == "review":
            self.apply(next(iter(decision.moves)))

    @cached_property
    def puzzle(self) -> Puzzle:
        return make_puzzle(self.host.catalogue, Random(self.terms.code))

    def deal(self) -> State:
        return self.host.begin(self.puzzle, [Random() for _ in self.host.seats])

    def apply(self, move: Term | None) -> None:
        """A house rule may leave an answer to chance. Earlier saves hold no answers, so it is drawn as it was then."""
        self.state.luck.seed(f"{self.puzzle.luck}/{len(events_of(self.state.history, self.host.names))}")
        super().apply(move)

    def read(self, line: str, decision: Decision) -> Any:
        return self.host.move_of(line, decision)

    def strategy(self, seat: int) -> object:
        return _Replay(self.chosen_run) if self.terms.level == "publisher" else super().strategy(seat)

    @cached_property
    def chosen_run(self) -> State:
        """The publisher's method plays this game alone several times. This is the first run kept, or the nearest."""
        host = PlanetHost(self.host.game, ["Bot"])
        facts = _BOT_FACTS[host.game.board.name]
        runs = {}
        with progress("Trying runs of the bot") as advance:
            for number in range(_MOST_RUNS):
                luck = Random(f"{self.puzzle.luck}/run/{number}")
                run = host.play_on(host.begin(self.puzzle, [luck], [facts]), [Publisher(noise=_NOISE)])
                (row,) = host.rows(run)
                time = row["located_at"] or 0
                runs[run] = max(SOONEST - time, time - LATEST, 0) + max(FEWEST_THEORIES - row["right_theories"], 0)
                if not runs[run]:
                    break
                advance(number + 1)
        return min(runs, key=runs.__getitem__)


class _Replay(Publisher):
    """Makes the moves of a run that it played alone. The sky follows a player's own time, so they stay legal."""

    def __init__(self, run: State) -> None:
        super().__init__()
        self._moves: list[Term] = [move_term(each) for each in events_of(run.history, {}) if isinstance(each, Action)]

    def move(self, view: View) -> Any:
        made = sum(isinstance(event, Action) and event.player == view.player for event in view.events)
        planned = [move for move in self._moves[made : made + 1] if move in view.decision.moves]
        return view.entry(planned[0]) if planned else super().move(view)


class PlanetDialogue(SoloDialogue):
    session: PlanetSession
    advice = """\
  survey comets 2-7   how many of an object, or "empty", lie in a visible range
  target 4            what a visible sector appears to hold
  research A          a topic's clue
  theory 7 asteroid   in a theory phase; "pass" places no more
  locate 5 between asteroid and comet   Planet X, and then sectors 4 and 6
"""

    def title(self) -> str:
        terms = self.session.terms
        against = terms.level or listing(terms.against)
        title = f"The Search for Planet X, game {terms.code}: the {BOARDS[terms.code[0]]} board, against {against}."
        if terms.release_1:
            return f"{title} It keeps the rules it began under: endless theory tokens, and no early review."
        return title

    def lines(self) -> list[str]:
        """The log needs its passes to tell whose turn it is, but they are no news."""
        passes = {"pass", *(f"{player} passes" for player in self.session.host.players)}
        return [line for line in super().lines() if line not in passes]

    def prompt(self) -> str:
        decision = self.session.state.decision
        return f"time {decision.summary['now', 1][0][0]}" if decision and decision.word == "move" else super().prompt()

    def standing(self) -> RenderableType:
        if not (decision := self.session.state.decision) or decision.word == "move":
            return self.do_sky()
        count = _room(decision)
        place = f'place up to {count} {"theory" if count == 1 else "theories"}, as in "theory 7 asteroid", or "pass".'
        if decision.word == "theory" or decision.summary["just_placed", 1]:
            return f"Theory phase: {place}"
        behind = dict(decision.summary["chance_left", 2])[decision.player]
        points = behind * self.session.host.catalogue.figure("bonus", 2, "late_locate")
        return f"Last chance: locate Planet X for {plural(points, 'point')}, {place}"

    def story(self) -> RenderableType:
        return stacked("", self.session.host.map_in_words(self.session.state), self.do_score())

    def do_score(self) -> RenderableType:
        """the points so far"""
        state = self.session.state
        names = self.session.host.names
        earned = {(player, kind): str(points) for player, kind, points in state.true(("earned", 3))}
        rows = (
            [names[player], *(earned.get((player, kind), "") for kind in ("theories", "firsts", "locate")), str(total)]
            for player, total in state.result()[0].items()
        )
        headings = ["", "theories", "first on a sector", "Planet X", "total"]
        return tabulated(rows, TEXT, *[NUMBER] * 4, headings=headings, box=box.HORIZONTALS)

    def do_topics(self) -> str:
        """the titles of the research topics"""
        return "\n".join(line for line in self.lines() if line.startswith("topic"))

    def do_sky(self) -> RenderableType:
        """the visible sky and the time track"""
        state = self.session.state
        facts = {"Score": self.session.host.score(state), **_theories(state, self.session.host.names)}
        return stacked(
            "",
            *_chart_of(TimeTrack(state)),
            *(f"{label}: {text}" for label, text in facts.items() if text),
            say("# visible   * may hold a comet   T theory phase   X conference", "dim"),
        )


def _chart_of(track: TimeTrack) -> Iterator[str]:
    """One lap of the ring, cut where the rearmost pawn stands, so that time runs from left to right."""
    board = track.host.game.board
    now = min(track.times.values())
    times = range(now, now + board.size)
    sectors = [time % board.size + 1 for time in times]
    comets = track.host.catalogue.program.facts("comet_sector", 1)
    events = {time: "T" for time in times if time % track.host.interval == 0}
    for name, time in board.conferences.items():
        events[time] = events.get(time, "") + name
    rows: dict[str, Iterable[object]] = {
        "sky": ["###" if sector in track.sky else "." for sector in sectors],
        "sector": sectors,
        "comets": ["*" if (sector,) in comets else "" for sector in sectors],
        "time": times,
        "events": ["", *(events.get(time, "") for time in times[1:])],
        **{player: ["@" if pawn == time else "" for time in times] for player, pawn in track.times.items()},
    }
    return (f"{label:9}{''.join(f'{cell:>3}' for cell in cells)}".rstrip() for label, cells in rows.items())


def _theories(state: State, names: Mapping[Any, str]) -> dict[str, str]:
    right = [each for each in events_of(state.public, names) if isinstance(each, Theory) and each.right]
    waiting = [state.history[at - 1] for at, *_, verdict in sorted(state.true(("placed", 4))) if verdict == "unseen"]
    return {
        "Shown by reviews": ", ".join(dict.fromkeys(f"{each.sector} {each.object}" for each in right)),
        "Face down": ", ".join(f"{step.move[1]} ({names[step.player]})" for step in waiting),
    }
