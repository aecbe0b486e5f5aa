"""The shipped rule files: what each is for, and a copy of them all to edit."""

import re
from pathlib import Path
from typing import NamedTuple

from pyreason.errors import LogError
from pyreason.files import shipped, write_whole
from pyreason.games.registry import GAMES, game_class
from pyreason.logs.decoding import read_text
from pyreason.logs.lines import LINE_BREAK
from pyreason.logs.words import listing

_FIRST_SENTENCE = re.compile(r".*?\.(?= |$)|.*")


class RuleFile(NamedTuple):
    path: str
    """Inside `asp/`."""
    game: str | None
    """The built-in game whose top file this is."""
    summary: str


def shipped_files() -> list[RuleFile]:
    games = {game_class(name).rule_file: name for name in GAMES}
    files = [RuleFile(name, games.get(name), _summary(path)) for name, path in _files(".lp").items()]
    return sorted(files, key=lambda file: (file.path.startswith("examples/"), Path(file.path).parent, not file.game))


def copy_shipped(folder: Path) -> list[str]:
    """Gives the files' paths inside `folder`. An edited file is never written over, and then nothing is copied."""
    contents = {name: path.read_bytes() for name, path in _files(".lp", ".log").items()}
    present = [name for name in contents if (folder / name).exists() or (folder / name).is_symlink()]
    edited = [
        name for name in present if not (folder / name).is_file() or (folder / name).read_bytes() != contents[name]
    ]
    if edited:
        names = listing(edited if len(edited) < 4 else [*edited[:2], f"{len(edited) - 2} other files"])
        raise LogError(f"{folder} has its own {names}, which a copy would write over; choose another folder")
    for name in contents.keys() - present:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, contents[name])
    return list(contents)


def _files(*suffixes: str) -> dict[str, Path]:
    asp = shipped("asp")
    return {path.relative_to(asp).as_posix(): path for path in sorted(asp.rglob("*")) if path.suffix in suffixes}


def _summary(path: Path) -> str:
    """The first sentence of its opening comment."""
    opening = re.match(r"(?:%.*\n)*", LINE_BREAK.sub("\n", read_text(path)))
    comment = " ".join(opening[0].replace("%", " ").split()) if opening else ""
    return _FIRST_SENTENCE.findall(comment)[0] if comment else ""
