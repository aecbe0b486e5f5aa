"""The general adviser for a user's game: with whose turn it is, and in the rule file's own words."""

from dataclasses import replace

from pyreason.advice import generic
from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.history import IN_PLAY
from pyreason.engine.rules.vocabulary import GOALS, OF_SEVERAL_PLAYERS
from pyreason.engine.terms import parse
from pyreason.errors import LogError
from pyreason.games.custom.game import CustomGame, custom_game
from pyreason.play.turn import turn_of


def advise(sheet: Sheet, request: Request) -> Advice:
    game = custom_game(sheet.log)
    if game.me is None and game.used & OF_SEVERAL_PLAYERS:
        raise LogError('advice is for one player: say who in the header, as in "me: Ann"', source=sheet.log.source)
    turn = turn_of(sheet.log) if game.seating.players or game.used & GOALS or game.is_changing else None
    if turn and (turn.over or (game.me is not None and (game.me,) not in turn.state.true(IN_PLAY))):
        request.refuse(f"{game.name} is not a game of Clue", "rooms", "roll", "key")
        ending = turn.in_words() if turn.over else "You are out of the game."
        return Advice([], "bits about the secret", [ending])
    advice = generic.advise(sheet, request)
    if turn and turn.player:
        waiting = [] if turn.mine else [turn.in_words()]
        advice = replace(advice, notes=[*waiting, *advice.notes], extras={**advice.extras, "turn": turn.player})
    return replace(advice, worded=[_worded(move, game) for move in advice.moves])


def _worded(move: RankedMove, game: CustomGame) -> RankedMove:
    def answer(text: str) -> str:
        term = None if text == "no answer" else parse(f"({text})")
        return text if term is None else game.phrases.say("answer", term, text)

    answers = [(answer(text), p) for text, p in move.answers]
    return replace(move, move=game.phrases.say("move", parse(move.move)), answers=answers)
