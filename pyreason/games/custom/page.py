"""A user's game at the table: its seats, its moves and its board, all from its rule file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from rich.text import Text

from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.vocabulary import MOVER, SEES_AT_START
from pyreason.engine.terms import Term, show, sort_key
from pyreason.games.custom.board import WordedSheet
from pyreason.games.custom.game import custom_game
from pyreason.play.turn import turn_of
from pyreason.views.page import (
    NOT_SEEN,
    PLAYERS,
    Draft,
    Form,
    HeaderQuestion,
    Page,
    Part,
    Square,
    Squares,
    Step,
    TurnNotice,
    phrase_of,
    who_am_i,
)
from pyreason.views.sheet import Grid, solutions
from pyreason.views.terminal import say

_ANY_MOVE = "Any move"


class CustomPage(Page):
    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        if draft.log():
            return
        yield PLAYERS
        yield who_am_i(answers)
        if answers["me"] and (log := draft.log()):
            game = custom_game(log)
            views = game.setup.catalogue(game.private_facts()).atoms(*SEES_AT_START)
            if terms := sorted((term for player, term in views if player == game.me), key=sort_key):
                text = "What do you see at the start (with semicolons)?"
                yield HeaderQuestion("I see", text, list(map(show, terms)), "not said", "; ")

    @cached_property
    def _moves(self) -> list[str]:
        game, turn = custom_game(self.log), turn_of(self.log)
        return [game.phrases.say("move", move) for move in turn.offer] if turn else []

    def turn(self) -> TurnNotice:
        if not (turn := turn_of(self.log)) or turn.over or not turn.player:
            return TurnNotice(turn.in_words(), over=True) if turn and turn.over else TurnNotice()
        named = all(move.startswith(f"{turn.player} ") for move in self._moves)
        return TurnNotice(f"{turn.player} to move.", turn.player, f"{turn.player} " * named)

    def skipped_by(self, event: Any) -> str | None:
        game = custom_game(self.log)
        movers = {game.seating.players.get(who) for move, who in self.log.program.atoms(*MOVER) if move == event.move}
        due = self.turn().player
        return due if MOVER in game.used and self.log.moves and movers and due not in movers else None

    def entry(self) -> Form[str]:
        game, move = custom_game(self.log), _ANY_MOVE
        if legal := self._moves:
            move = yield from phrase_of("Which move?", legal, others=[_ANY_MOVE])
        if move == _ANY_MOVE:
            if not (every := game.phrases.texts("move") or game.first_moves):
                return (yield Step("Type the next entry."))
            move = yield from phrase_of("Which move?", every)
        return (yield from self.answer(game.read(move)))

    def answer(self, event: Any) -> Form[str]:
        game, terms = custom_game(self.log), list[Term]()
        move = game.write(event)
        if not (turn := turn_of(self.log)):
            return f"{move}: " + (yield Step("Type the answer.", so_far=f"{move}:"))
        parts = turn.answers(event.move)
        for number, part in enumerate(parts, 1):
            question = "Which answer?" if len(parts) == 1 else f"Which answer, in part {number} of {len(parts)}?"
            answers = {game.phrases.say("answer", each): each for each in part}
            so_far = f"{move}: {', '.join(map(show, terms))}"
            if not answers or (text := (yield from phrase_of(question, answers, so_far, [NOT_SEEN]))) not in answers:
                return move
            terms.append(answers[text])
        return game.write(replace(event, answer=terms[0] if len(terms) == 1 else ("", *terms))) if terms else move

    def sheet(self, sheet: Sheet) -> Iterator[Part]:
        worded = WordedSheet.of(sheet)
        if not (board := worded.board):
            yield from super().sheet(sheet)
            return
        cells = {(cell[0], mark.item): cell for cell, mark in worded.cells.items()}
        moves = set(self._moves)
        squares = {
            (row, column): Square(cells[place, mark.item], mark, label, mark.place if mark.place in moves else None)
            for column, row, place, mark, label, _ in board.squares
        }
        yield from (*solutions(worded), Text())
        if len(items := {worded.cells[cell].item for cell in worded.cells.keys() - worded.off_the_board.keys()}) == 1:
            yield say(f"The odds of: {items.pop()}", "dim")
        yield from (Squares(board.columns, board.rows, squares), Grid(worded.off_the_board))
