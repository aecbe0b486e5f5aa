"""The general adviser for a user's game: with whose turn it is, and in the rule file's own words."""

from dataclasses import replace

from pyreason.advice import generic
from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.prices import SURE, odds_of
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.history import PUT_OUT
from pyreason.engine.rules.vocabulary import GOALS, OF_SEVERAL_PLAYERS
from pyreason.engine.terms import parse
from pyreason.errors import LogError
from pyreason.games.custom.game import CustomGame, custom_game
from pyreason.games.custom.turns import MOST_WORLDS, standing_of


def advise(sheet: Sheet, request: Request) -> Advice:
    game = custom_game(sheet.log)
    if game.me is None and game.used & OF_SEVERAL_PLAYERS:
        raise LogError('advice is for one player: say who in the header, as in "me: Ann"', source=sheet.log.source)
    standing = standing_of(sheet.log) if game.seating.players or game.used & GOALS else None
    ending = standing and (standing.ending or (_is_out(sheet, game) and "You are out of the game."))
    if ending:
        request.refuse(f"{game.name} is not a game of Clue", "rooms", "roll", "key")
        return Advice([], "bits about the secret", [ending])
    advice = generic.advise(sheet, request)
    if standing and standing.player:
        waiting = [] if standing.mine else [standing.in_words()]
        advice = replace(advice, notes=[*waiting, *advice.notes], extras={**advice.extras, "turn": standing.player})
    return replace(advice, worded=[_worded(move, game) for move in advice.moves])


def _is_out(sheet: Sheet, game: CustomGame) -> bool:
    out = odds_of(sheet.log.program, PUT_OUT, sheet.knowledge.columns(MOST_WORLDS)) if game.me is not None else {}
    return sum(p for (_, player), p in out.items() if player == game.me) > SURE


def _worded(move: RankedMove, game: CustomGame) -> RankedMove:
    def answer(text: str) -> str:
        term = None if text == "no answer" else parse(f"({text})")
        return text if term is None else game.phrases.say("answer", term, text)

    answers = [(answer(text), p) for text, p in move.answers]
    return replace(move, move=game.phrases.say("move", parse(move.move)), answers=answers)
