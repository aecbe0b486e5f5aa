"""A solo game on disk: its terms and the choices made. The map is not in it; the code makes it again."""

import json
from pathlib import Path
from typing import Any

from pyreason.errors import LogError, located
from pyreason.files import write_whole
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import read_text
from pyreason.table.solo.game import SoloGame
from pyreason.table.solo.terms import LEVELS, Terms, read_code

FORMAT = 2
"""Format 1 has the same fields. Its choices were made under the rules of release 1, and may be illegal today."""
_KIND = "pyreason solo"
_FIELDS = {"code": str, "level": str, "facts": int, "fingerprint": str, "own_rules": bool, "choices": list}


def save(solo: SoloGame, path: Path) -> None:
    terms = solo.terms
    fields = {"kind": _KIND, "format": 1 if terms.release_1 else FORMAT}
    fields |= {"code": terms.code, "level": terms.level, "facts": terms.facts, "fingerprint": solo.fingerprint}
    fields |= {"own_rules": solo.options != RuleOptions(), "choices": solo.choices}
    write_whole(path, json.dumps(fields, indent=1) + "\n", editing=True)


def resume(path: Path, options: RuleOptions) -> SoloGame:
    with located(source=str(path)):
        fields = _fields(read_text(path))
        if fields["own_rules"] != (options != RuleOptions()):
            began = "with rules of your own: give the same" if fields["own_rules"] else "with the shipped rules: drop"
            raise LogError(f"this game began {began} --rules or --asp")
        terms = Terms(read_code(fields["code"], None), fields["level"], fields["facts"], fields["format"] == 1)
        solo = SoloGame(terms, options)
        if solo.fingerprint != fields["fingerprint"]:
            raise LogError("its code now makes another map or other clues: the rules have changed since it was saved")
        for number, lines in enumerate(fields["choices"], 1):
            try:
                solo.replay(lines)
            except LogError as error:
                raise LogError(f"choice {number} cannot be replayed: {error.cause}") from None
        return solo


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        raise LogError(f"this is not a saved solo game, or it is damaged: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("kind") != _KIND:
        raise LogError("this is not a saved solo game")
    if fields.get("format") not in (1, FORMAT):
        raise LogError(
            f"it is in format {fields.get('format')!r:.20}, and this version of pyreason reads 1 to {FORMAT}"
        )
    wrong = [key for key, kind in _FIELDS.items() if type(fields.get(key)) is not kind]
    if not wrong and fields["level"] not in LEVELS:
        wrong = ["level"]
    if not wrong and not all(isinstance(ls, list) and all(isinstance(s, str) for s in ls) for ls in fields["choices"]):
        wrong = ["choices"]
    if wrong:
        raise LogError(f'the saved game is damaged: "{wrong[0]}" is missing or wrong')
    return fields
