"""Each command, Python call and route on a log of the usual length, and on one ten times as long.

A command is a whole process. The calls and the routes run in this one, so that no start-up hides how they grow.
"""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, process, timed
from pyreason.files import shipped
from pyreason.games.rule_files import RuleOptions
from pyreason.table.session import Session
from pyreason.table.web.app import create_app
from pyreason.table.web.shared import SharedLog

_USUAL = 20
_ANY_GAME = ("sheet LOG", "worlds LOG --sample 100", "advise LOG", "turn LOG", "export LOG --to lp", "crosscheck LOG")
_CLUE = (
    "why LOG Bob Mustard",  # proved at both lengths, since an open cell needs no argument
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


def _planet_x(entries: int) -> str:
    """Bob's answers are his own, so any surveys fit."""
    surveys = (f"Bob surveys asteroids {at % 12 + 1}-{(at + 4) % 12 + 1}\n" for at in range(entries))
    return f"game: planet-x\nplayers: Ann, Bob\nme: Ann\nsector 3 is not a comet\n{''.join(surveys)}"


def _werewolf(entries: int) -> str:
    talk = ("Bob claims Seer", "Cat accuses Bob", "Dan claims Villager", "Cat claims Robber", "Bob accuses Dan")
    header = "game: werewolf\nplayers: Ann, Bob, Cat, Dan\nme: Ann\n"
    header += "roles: 2 Werewolves, Seer, Robber, Troublemaker, 2 Villagers\nAnn is dealt Villager\n"
    return header + "".join(f"{talk[at % len(talk)]}\n" for at in range(entries))


def _command(command: str, log: Path) -> float:
    return process("-m", "pyreason", *(str(log) if word == "LOG" else word for word in shlex.split(command)))[0]


def _call(name: str, arguments: tuple[object, ...], log: Path) -> float:
    return timed(lambda: getattr(pyreason.load(log), name)(*arguments).to_dict())


def _route(name: str, atom: str, log: Path) -> float:
    """The first answer starts a worker, and is not timed. Then the log gets its last entry, as at the table."""
    *lines, last = log.read_text("utf-8").splitlines()
    log.write_text("\n".join([*lines, ""]), "utf-8")
    client = create_app(SharedLog(Session(log, RuleOptions()), 60)).test_client()
    order = {"version": client.get("/api/state").json["version"], "name": atom, "lines": [last]}
    client.post(f"/api/ask/{name}", json=order)

    def add_and_ask() -> None:
        order["version"] = client.post("/api/change/add", json=order).json["state"]["version"]
        assert "error" not in client.post(f"/api/ask/{name}", json=order).json

    return timed(add_and_ask)


def _jobs(commands: tuple[str, ...], atom: str) -> Iterator[tuple[str, Callable[[Path], float]]]:
    for command in commands:
        yield f"`{command.replace(' LOG', '')}`", partial(_command, command)
    calls = {"sheet": (), "ask": (atom,), "why": (atom,), "worlds": (100,), "turn": (), "advise": ()}
    for name, arguments in calls.items() if atom else ():
        yield f"`position.{name}()`", partial(_call, name, arguments)
    for name in ("step", "sheet", "why", "advice") if atom else ():
        yield f"an entry and the page's {name}", partial(_route, name, atom)


def run() -> Iterator[Figure]:
    games = {
        "Clue for six": (_clue("clue", 6), (*_ANY_GAME, *_CLUE), "holds(bob,mustard)"),
        "Kripke Clue": (_clue("kripke-clue", 3), ("knows LOG 'Bob knows the weapon'",), ""),
        "Planet X": (_planet_x, _ANY_GAME[:4], "holds(3,comet)"),
        "Werewolf": (_werewolf, _ANY_GAME[:4], "holds(bob,seer)"),
        "pursuit.lp": (pursuit_log, (*_ANY_GAME, "ask LOG true_now(at(thief,7))"), "true_now(at(thief,7))"),
    }
    with TemporaryDirectory() as scratch, patch.dict(os.environ, PYREASON_CACHE=scratch):
        log = Path(scratch) / "game.log"
        log.with_name("pursuit.lp").write_bytes((shipped("asp") / "examples" / "pursuit.lp").read_bytes())
        for game, (text, commands, atom) in games.items():
            for name, job in _jobs(commands, atom):
                seconds = []
                for entries in (2, _USUAL, 10 * _USUAL):  # the first only fills the caches of the header
                    log.write_text(text(entries), "utf-8")
                    seconds.append(job(log))
                yield Figure(f"{name}, {game}", seconds[2], seconds[1], "10x")
