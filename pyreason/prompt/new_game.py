"""The header of a new log, by asking for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyreason.errors import LimitError, LogError
from pyreason.games.clue.game import Clue
from pyreason.games.log import Log
from pyreason.games.registry import GAMES, find_game

Ask = Callable[[str, str, Sequence[str]], str]
"""(question, the answer so far, names to complete) to the answer."""


class _Question(NamedTuple):
    key: str
    text: str
    choices: Sequence[str] = ()
    optional: bool = True


_PLAYERS = _Question("players", "Who plays, in seat order (with commas)?", optional=False)
_ME = _Question("me", "Which of them are you (nothing for a spectator)?")
_MY_CARDS = _Question("my cards", "Which cards do you hold?")


def _questions(answers: dict[str, str]) -> Iterator[_Question]:
    """Each is chosen once those before it are answered."""
    yield _Question("game", f"Which game ({', '.join(GAMES)}, or a .lp file)?", list(GAMES), optional=False)
    game = "" if answers["game"].lower().endswith(".lp") else find_game(answers["game"])
    family = GAMES[game].rule_file.partition("/")[0] if game else ""
    if family == "planet_x":
        yield _Question("board", "Which board (standard, or expert)?", ["standard", "expert"])
        yield _Question("players", "Who plays (with commas; nothing if you play alone)?")
    elif family:
        yield _PLAYERS
    if answers.get("players"):
        yield _ME
    if family == "werewolf":
        yield _Question("roles", "Which roles are in play, the center's three included?", optional=False)
    elif game == "generalized-clue":
        yield _Question("hidden", "How many cards are hidden?", optional=False)
        yield _Question("hands", "How many cards does each player hold?", optional=False)
    elif family == "clue":
        if game == "clue":
            yield _Question(
                "edition", "Which deck (nothing for Mrs White's, 2016 for Dr Orchid's)?", ["classic", "2016"]
            )
        if game != "ultimate-detective":
            yield _Question("face up", "Which cards lie face up on the table (nothing if none)?")
        if "," not in answers["players"].replace(",", "", 1):
            yield _Question("face down", "How many lie face down, besides the envelope (nothing if none)?")
        yield _Question("hands", "How many cards does each hold, in seat order (nothing if you do not know)?")
    if family == "clue" and answers.get("me"):
        yield _MY_CARDS
        if game == "ultimate-detective":
            yield _Question("my pawn", "Which suspect is your pawn?")


def ask_for_header(ask: Ask, read: Callable[[list[str]], Log], complain: Callable[[str], None]) -> list[str]:
    """`read` reads a header's lines. An answer that it refuses is asked for again, even an earlier one."""
    answers: dict[str, str] = {}
    asked: dict[str, _Question] = {}
    log: Log | None = None

    def lines() -> list[str]:
        return [f"{key}: {value}" for key, value in answers.items() if value]

    for question in _questions(answers):
        asked[question.key] = question
        while True:
            answer = ask(
                question.text, answers.get(question.key, ""), question.choices or _names(question, log, answers)
            )
            answers[question.key] = answer = " ".join(answer.split())
            try:
                if "#" in answer or not (answer or question.optional):
                    raise LogError('a "#" would begin a comment' if answer else "this needs an answer")
                log = read(lines())
                break
            except (LogError, LimitError) as error:
                cause, line = _fault(error)
                if cause.startswith("the header needs"):  # a line that is yet to be asked for
                    break
                complain(cause)
                keys = [key for key, value in answers.items() if value]
                if 2 <= line <= len(keys):
                    question = asked[keys[line - 1]]
    if log and isinstance(log.game, Clue):  # a prefix is fine to type, but not to read a week later
        table = log.game.table
        whole = {"me": table.me, "my cards": ", ".join(table.my_cards or ()), "face up": ", ".join(table.face_up)}
        whole["my pawn"] = table.my_pawn
        answers |= {key: value for key, value in whole.items() if value}
    return lines()


def _fault(error: LogError | LimitError) -> tuple[str, int]:
    """(what to say, the header's line at fault or 0). A fault in a rule file keeps its own file and line."""
    if isinstance(error, LogError) and not (error.source or "").lower().endswith(".lp"):
        return error.cause, error.line or 0
    return str(error), 0


def _names(question: _Question, log: Log | None, answers: dict[str, str]) -> Sequence[str]:
    if question is _ME:
        return [name.strip() for name in answers["players"].split(",")]
    if log and isinstance(log.game, Clue) and question.key in ("face up", "my cards", "my pawn"):
        return log.game.table.deck.cards
    return ()
