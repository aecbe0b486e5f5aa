"""What a solo game is made from: a code, a level and a handicap."""

import re
import secrets
from dataclasses import dataclass

from pyreason.errors import LogError
from pyreason.logs.words import quoted

LEVELS = {
    "easy": "scans at random",
    "publisher": "replays a run of the publisher's method that was neither too fast, too slow nor short of theories",
    "hard": "follows the adviser",
    "master": "follows the adviser, and learns from your theories",
}
DEFAULT_LEVEL = "publisher"
_BOARDS = {"S": "standard", "E": "expert"}
_CODE = re.compile(r"[SE][A-Z0-9]{1,20}")
_PLAIN_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is easily taken for another


@dataclass(frozen=True)
class Terms:
    code: str
    """The board's letter, then anything. It fixes the map, the clues and the starting facts."""
    level: str = DEFAULT_LEVEL
    facts: int = 0
    release_1: bool = False
    """Whether it began under the rules of release 1, which it then keeps to its end."""

    @property
    def board(self) -> str:
        return _BOARDS[self.code[0]]


def read_code(text: str | None, board: str | None) -> str:
    """A code as typed, a number to seed a game on this board, or with None a new code."""
    letter = (board or "standard")[0].upper()
    if text is None:
        return letter + "".join(secrets.choice(_PLAIN_LETTERS) for _ in range(4))
    code = re.sub(r"[\s-]", "", text.upper())
    code = letter + code if code.isdecimal() else code
    if not _CODE.fullmatch(code):
        raise LogError(f"{quoted(text)} is no game code: expected a number, or S or E and then letters and digits")
    if board and _BOARDS[code[0]] != board:
        raise LogError(f"the code {code} is for the {_BOARDS[code[0]]} board, not the {board} one")
    return code
