"""Each command on a log of the usual length and on one ten times as long, as whole processes."""

import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, process
from pyreason.files import shipped

_USUAL = 20
_ANY_GAME = ("sheet LOG", "worlds LOG --sample 100", "advise LOG", "turn LOG", "export LOG --to lp", "crosscheck LOG")
_CLUE = (
    "why LOG envelope Plum",
    "ask LOG holds(P,plum),holds(P,rope)",
    "export LOG --to dimacs",
    "export LOG --to html",
    "crosscheck LOG --every-turn",
    "rules profile LOG",
)


def _clue(game: str, players: int) -> Callable[[int], str]:
    return lambda entries: random_game(8101, game, players, entries).text()


def pursuit_log(entries: int) -> str:
    """The guard goes to and fro, and the thief keeps to the far side of town."""
    rides = range(1, entries // 2 + 1)
    seen = (f"bus to {6 + ride % 2}" if ride % 3 == 0 else "bus" for ride in rides)
    lines = (f"thief takes {each}\nguard goes to {2 - at % 2}: empty\n" for at, each in enumerate(seen))
    return f"game: pursuit.lp\nplayers: Ann, Bob\nme: Bob\nconst rides: {len(rides) + 4}\n{''.join(lines)}"


def run() -> Iterator[Figure]:
    games = {
        "Clue for six": (_clue("clue", 6), (*_ANY_GAME, *_CLUE)),
        "Kripke Clue": (_clue("kripke-clue", 3), ("knows LOG 'Bob knows the weapon'",)),
        "pursuit.lp": (pursuit_log, (*_ANY_GAME, "ask LOG true_now(at(thief,7))")),
    }
    with TemporaryDirectory() as scratch:
        log = Path(scratch) / "game.log"
        log.with_name("pursuit.lp").write_bytes((shipped("asp") / "examples" / "pursuit.lp").read_bytes())
        for game, (text, commands) in games.items():
            for command in commands:
                words = [str(log) if word == "LOG" else word for word in shlex.split(command)]
                seconds = []
                for entries in (10 * _USUAL, _USUAL):
                    log.write_text(text(entries), "utf-8")
                    seconds.append(process("-m", "pyreason", *words)[0])
                yield Figure(f"`{command.replace(' LOG', '')}`, {game}", seconds[0], seconds[1], "10x")
