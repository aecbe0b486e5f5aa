"""The C solver's prompts, messages and sheets, recognised one line at a time.

A sheet has a row for each card and a column for each player. The envelope shows only in the colours of the names.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.csolver.screen import ScreenRow, screen_lines, screen_rows, unwrapped
from pyreason.errors import LogError
from pyreason.logs.words import quoted

_TRIPLE = r"(\S+) with (\S+) in the (.+)"
_PROMPTS = {
    "seat": r"Player at position (\d{1,3})(?: \(or x when no other player\))?",
    "hand": r"Number of cards of (.*)",
    "me": r"Which player are you",
    "pawn": r"Which character are you",
    "card": r"Your card (\d{1,3})",
    "starts": r"Who starts",
    "room": r"Your current room",
    "roll": r"Your dice roll",
    "guess": r"(Suspect|Weapon|Room) guess",
    "answer": r"Answer of (.*?)(?: \(known to be (yes|no)\))? \(y/n\)",
    "key": r"Is key used \(player or n\)",
    "accuses": r"Is player making accusation \(y/n\)",
    "correct": r"Is accusation correct \(y/n\)",
    "accusation": r"(Suspect|Weapon|Room) accusation",
}
_MESSAGES = {
    "start": r".*== Start of game ==",
    "my turn": r"== Your turn ==",
    "turn": r"== Turn of (.*) ==",
    "my guess": rf"You should guess: {_TRIPLE}",
    "my key": r"Use your key: Ask (.*) about (.+)",
    "envelope": rf"Envelope is known, make accusation: {_TRIPLE}",
    "ended": r"== Game ended: .* ==",
    "impossible": r"This is not possible, .*",
    "refused": r"Invalid input\.|(?:Card|Name) already entered\.|Not possible\.|At least \d+ players are required\.",
    "heading": r".*?[│|] +[│|]((?: \S )+)[│|].*",
}
EXPECTED = {
    "seat": '"Player at position ...?>"',
    "hand": '"Number of cards of ...?>"',
    "me": '"Which player are you?>"',
    "pawn": '"Which character are you?>"',
    "card": '"Your card ...?>"',
    "starts": '"Who starts?>"',
    "roll": '"Your dice roll?>"',
    "guess": '"... guess?>"',
    "answer": '"Answer of ...?>"',
    "accuses": '"Is player making accusation (y/n)?>"',
    "correct": '"Is accusation correct (y/n)?>"',
    "accusation": '"... accusation?>"',
    "my turn": '"== Your turn =="',
    "turn": "the next turn",
    "my guess": '"You should guess: ..."',
    "ended": '"== Game ended ..."',
    "row": "a sheet",
    "start": '"== Start of game =="',
}
"""How an error names what is missing."""
_CARD = rf"\b(?:{'|'.join(CARDS)})\b"
_LIKE_A_CLAIM = re.compile(
    r"\benvelope (?:is|has|holds|contains|must)\b|\bknown to\b"
    r"|\b(?:not possible|impossible|contradiction|software defect)\b"
    rf"|\b(?:envelope|solution|accus\w+|should|key|has|holds|have|hold|lacks)\b.*{_CARD}|{_CARD}.*\benvelope\b"
    rf"|[│|] *{_CARD} *[│|]|(?:{_CARD}[ :│|]+|^\W*\w[\w ]*[│|] *)(?-i:[YX](?:[ │|]+[YX?])*)[ │|]*$",
    re.IGNORECASE,
)
# A blank is told from its neighbours by position alone, so a row that has lost spaces cannot be read.
_ROW = re.compile(rf"[│|] *({_CARD}) *[│|]((?:[YX? ]  | [YX?] |  [YX?])*)[│|](?!.*\b[YX]\b)", re.IGNORECASE)
GREEN = "40"
RED = "196"
ENDINGS = ("ended", "impossible")
_INTERRUPT = re.compile(r"\^[CDZ\\]")
PROMPT_END = "?>"


class Said(NamedTuple):
    """A prompt, a message, or a line of a sheet."""

    line: int
    kind: str
    text: str
    parts: tuple[str, ...] = ()
    """The names and cards in it. One that is absent is empty. A row has its card, its colour and its marks."""
    typed: str | None = None
    """At a prompt: the answer, empty if none was given."""


def said_in(text: str, source: str, *, wrapped: bool = False) -> Iterator[Said]:
    """Lines that the solver's dialogue does not have, such as the shell's or a debug build's, are passed over.

    One that looks like a deduction is given as "unread".
    """
    rows = list(screen_rows(text, source))
    return filter(None, map(_recognise, unwrapped(rows, _is_known) if wrapped else rows))


def split_games(lines: Iterable[Said]) -> list[list[Said]]:
    """The lines of each game. Refused and empty answers are dropped, so only a last prompt can be unanswered."""
    games: list[list[Said]] = [[]]
    for said in lines:
        game = games[-1]
        unanswered = game[-1] if game and game[-1].typed == "" else None
        if said.kind == "start":
            games.append([])
        elif said.kind == "unread":
            raise unread(said)
        elif said.kind == "refused":
            game[-1:] = [prompt._replace(typed="") if prompt.typed else prompt for prompt in game[-1:]]
        elif said.kind == "unknown" and (not game or unanswered or game[-1].kind in ENDINGS):
            continue  # the prompt of some other program
        elif unanswered is None:
            game.append(said)
        elif (unanswered.kind, unanswered.parts) == (said.kind, said.parts):
            game[-1] = said
        else:
            raise LogError(f"{quoted(unanswered.text)} has no answer", unanswered.line)
    return [game for game in games if game]


def has_prompts(text: str) -> bool:
    """A prompt in a log's comment does not count, as it does not begin its line."""
    lines = [line[:500] for line in screen_lines(text) if PROMPT_END in line][:50]
    return any(map(_is_known, screen_rows("\n".join([*lines, ""]), "")))


def _is_known(row: ScreenRow) -> bool:
    said = _recognise(row)
    return said is not None and said.kind not in ("unknown", "unread")


def _recognise(row: ScreenRow) -> Said | None:
    text = row.text.strip().lstrip("> ")  # as a mail or a forum quotes it
    if marked := _ROW.search(text):
        marks = map(str.strip, re.findall("...", marked[2].upper()))
        return Said(row.number, "row", text, (marked[1].title(), row.colour, *marks))
    words, prompted, rest = text.partition(PROMPT_END)
    # After Ctrl-D the prompt comes again on the same line.
    answer = "" if _INTERRUPT.search(rest) else rest.rpartition(words + PROMPT_END)[2]
    typed = _as_a_name(answer) if prompted else None
    for kind, pattern in (_PROMPTS if prompted else _MESSAGES).items():
        if match := re.fullmatch(pattern, words):
            return Said(row.number, kind, text, tuple(map(_as_a_name, match.groups(""))), typed)
    if _LIKE_A_CLAIM.search(words[:500]):
        return Said(row.number, "unread", text, (), typed)
    return Said(row.number, "unknown", text, (), typed) if prompted else None


def _as_a_name(text: str) -> str:
    """In a log, a comma or a semicolon would end a player's name."""
    return re.sub(r"[\s,;]+", " ", text).strip()


def unread(said: Said) -> LogError:
    hint = "; a sheet's rows have Y, X, ? or a blank, with all spaces kept" if re.search("[│|]", said.text) else ""
    return LogError(f"{quoted(said.text)} looks like a deduction, but cannot be checked{hint}", said.line)
