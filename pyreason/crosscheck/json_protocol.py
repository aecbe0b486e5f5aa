"""The JSON protocol: a line for each position, and a line for its sheet. docs/reference.md lists the keys."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import is_dataclass
from functools import partial
from typing import Any

from pyreason.analysis.sheet import sheet_of
from pyreason.crosscheck.clue import all_replies, hand_sizes
from pyreason.crosscheck.encoding import export_dimacs
from pyreason.crosscheck.findings import Attempt, Row
from pyreason.crosscheck.json_sheet import json_object, judge_sheet
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import DEALT_GAMES, Check, Positions
from pyreason.crosscheck.process import NOISE, SECONDS_TO_END, STALE, BreakdownError, SolverProcess
from pyreason.engine.terms import Term, parse, show
from pyreason.errors import LogError
from pyreason.games.clue.events import CardQuestion, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.custom.game import CustomGame
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.werewolf.game import Werewolf
from pyreason.logs.words import quoted
from pyreason.model.entries import Turn, split_terms
from pyreason.model.game import AddedMove, Game, Given

_LINE = re.compile(b"\n")
_TABLE_KEYS = ("players", "me", "my_cards", "face_up", "face_down", "answering")
_TYPES = {"cardquestion": "question", "sectorfact": "fact"}
"""The events whose documented `type` is not the name of their class."""


class JsonProtocol(Positions):
    """One process serves all positions, unless it breaks down."""

    theirs = "the solver"
    batch = 100
    usual_games = DEALT_GAMES[:1]  # most solvers that know a game know only Clue

    @contextmanager
    def session(self, last: int = 0) -> Iterator[Check]:
        with closing(SolverProcess(self.solver, self.time_limit)) as solver:
            yield partial(_put, solver, last)

    def shrunk(self, trial: Attempt, symptom: str) -> Attempt:
        short = super().shrunk(trial, symptom)
        short.attachments |= self.attempt(trial.number, _attach_exchange, short.log).attachments
        if short is trial and trial.asked:
            sent, count = trial.asked
            short.attachments[".jsonl"] = "".join(sent[:count])
            short.notes.append("The .jsonl file has the requests that led to it: pipe that into the solver.")
        return short


def _put(solver: SolverProcess, last: int, judge: Judge, trial: Attempt) -> None:
    try:
        line = solver.ask(json.dumps(request_for(judge, trial)) + "\n", _LINE)
    finally:
        trial.asked = solver.sent, len(solver.sent)
    try:
        reply = json_object(line)
        if "id" not in reply:
            raise LogError(f'it has no "id": {quoted(line.strip())}')
        if reply["id"] != trial.number:
            cause = f"replied to request {reply['id']!r:.40} when it was sent request {trial.number}"
            raise solver.breakdown(STALE, cause)
        if trial.number == last:
            solver.seconds = SECONDS_TO_END
            with suppress(BreakdownError):  # a solver need not exit at the end of its input
                solver.ask("")
            if solver.unread:
                raise LogError(f"after its last reply came {quoted(solver.unread.decode(errors='replace').strip())}")
        if reply.get("skip") and reply.keys() == {"id", "skip"}:
            trial.skipped = str(reply["skip"])[:200]
        else:
            judge_sheet(judge, reply)
    except LogError as error:
        if error.source:  # the fault is in a rule file
            raise
        raise solver.breakdown(NOISE, f"printed a line that is not a reply: {error.cause}") from None


class Corpus(Positions):
    """The positions are written to `out` with their right replies, and nothing is checked."""

    usual_games = JsonProtocol.usual_games

    def check(self, judge: Judge, trial: Attempt) -> None:
        _attach_exchange(judge, trial)
        if trial.group in DEALT_GAMES and not judge.log.game.rules.extended:  # the CNF knows of no edit to the rules
            trial.attachments[".cnf"] = export_dimacs(judge.log)
        self.save(trial, self.out)
        trial.attachments.clear()


def _attach_exchange(judge: Judge, trial: Attempt) -> None:
    sheet = sheet_of(judge.log)
    reply = sheet.to_dict() if sheet else {"consistent": False}
    exchange = {"request": request_for(judge, trial), "reply": {"id": trial.number, **reply}}
    trial.attachments[".json"] = json.dumps(exchange) + "\n"


def request_for(judge: Judge, trial: Attempt) -> Row:
    """The position as data, so that a solver needs no parser."""
    game = judge.log.game
    entries = judge.log.entries
    header = {
        "places": list(dict.fromkeys(place for place, _ in judge.cells)),
        "items": list(dict.fromkeys(item for _, item in judge.cells)),
        "lines": [{"key": field.key, "value": field.value} for field in game.header.fields],
    }
    return {
        "id": trial.number,
        "game": trial.group,
        "log": "\n".join([*trial.log, ""]),
        "header": header | _header(game),
        "entries": [{"line": entry.line, "text": entry.text} | _entry(entry.event, game) for entry in entries],
    }


def _header(game: Game[Any]) -> Row:
    match game:
        case Clue(table=table):
            sizes = hand_sizes(table, table.deck.categories)
            return {key: getattr(table, key) for key in _TABLE_KEYS} | {
                "categories": table.deck.categories,
                "hidden": table.hidden or 1,
                "hands": {player: {"least": least, "most": most} for player, (least, most) in sizes.items()},
            }
        case PlanetX(board=board):
            return {"sectors": len(board.sectors), "objects": dict(board.supply)}
        case Werewolf(table=village):
            return {"players": village.players, "me": village.me, "roles": village.cards}
        case CustomGame():
            seen = game.header.get("i see")
            terms = split_terms(seen.line.text.partition(":")[2]) if seen and seen.value != "nothing" else ()
            return {"players": [*map(show, game.players)], "me": _text(game.me), "seen": [*map(parse, terms)]}
    return {}


def _entry(event: Any, game: Game[Any]) -> Row:
    """A term is a tuple, so JSON has guess(1, red) as ["guess", 1, "red"]."""
    if isinstance(event, Turn | AddedMove):
        move = event.move
        answer = event.answer
        return {"type": "move", "move": show(move), "answer": _text(answer), "move_term": move, "answer_term": answer}
    data: Row = {"type": _type_of(event)} | ({} if isinstance(event, Given) else _as_data(event))
    if isinstance(event, Suggestion | CardQuestion) and isinstance(game, Clue):
        data["replies"] = _as_data(all_replies(event, game.table.players, game.table.answering))
        del data["nobody" if isinstance(event, Suggestion) else "reply"]
    return data


def _text(term: Term | None) -> str | None:
    return None if term is None else show(term)


def _type_of(event: Any) -> str:
    name = type(event).__name__.lower()
    return _TYPES.get(name, name)


def _as_data(value: Any) -> Any:
    """An event has its type, and it and its parts have their fields by name."""
    if is_dataclass(value):
        value = {"type": _type_of(value)} | vars(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _as_data(each) for name, each in value.items()}
    return list(map(_as_data, value)) if isinstance(value, tuple | list) else value
