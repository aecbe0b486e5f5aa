"""A user's game at the table: its seats, its moves and its board, all from its rule file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.vocabulary import MOVER, SEES_AT_START, SHEET_SQUARE
from pyreason.engine.terms import Term, show, sort_key
from pyreason.games.custom.board import WordedSheet
from pyreason.games.custom.game import custom_game
from pyreason.model.log import Log
from pyreason.play.turn import Turn
from pyreason.views.page import (
    NOT_SEEN,
    PLAYERS,
    Draft,
    Form,
    HeaderQuestion,
    Page,
    Part,
    Step,
    phrase_of,
    square,
    squares,
    typed_answer,
    who_am_i,
)
from pyreason.views.sheet import Grid, solutions
from pyreason.views.terminal import say

_LISTED, _ANY_MOVE, _ANOTHER = "From a list", "Any move", "Another answer"


class CustomPage(Page):
    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        if draft.log() and not answers["players"]:
            return
        yield PLAYERS
        yield who_am_i(answers)
        if answers["me"] and (log := draft.log()):
            game = custom_game(log)
            views = game.setup.catalogue(game.private_facts()).atoms(*SEES_AT_START)
            if terms := sorted((term for player, term in views if player == game.me), key=sort_key):
                text = "What do you see at the start (with semicolons)?"
                yield HeaderQuestion("I see", text, list(map(show, terms)), "not said", "; ")

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._game = custom_game(log)
        self._say = self._game.phrases.say

    @cached_property
    def _moves(self) -> list[str]:
        return [self._say("move", move) for move in self.standing.offer] if self.standing else []

    def opening(self, turn: Turn) -> str:
        return f"{turn.player} " * all(move.startswith(f"{turn.player} ") for move in self._moves or [""])

    def mover(self, event: Any) -> str | None:
        players = self._game.seating.players
        movers = [players.get(who) for move, who in self.log.program.atoms(*MOVER) if move == event.move]
        return movers[0] if movers and self.due not in movers else self.due

    def entry(self) -> Form[str]:
        game = self._game
        move = (yield from self._spelt_move()) if len(game.phrases.arguments) == 1 else _LISTED
        if move == _LISTED:
            move = (yield from self.listed(self._moves, others=[_ANY_MOVE])) if self._moves else _ANY_MOVE
        if move == _ANY_MOVE:
            if not (every := list(game.worded_moves())):
                return (yield Step("Type the next entry."))
            move = yield from phrase_of("Which move?", every)
        return (yield from self.answer(game.read(move)))

    def listed(self, moves: Sequence[str], so_far: str = "", others: Sequence[str] = ()) -> Form[str]:
        if {self._game.place_in_words(of[0]) for of in self._game.presentation.facts(*SHEET_SQUARE)} & set(moves):
            yield Step("Tap a square.", others=[_LISTED])
        return (yield from super().listed(moves, so_far, others))

    def _spelt_move(self) -> Form[str]:
        """One argument at a time, such as the letters of a word."""
        (arguments,), texts = self._game.phrases.arguments.values(), list[str]()
        for words in arguments:
            texts.append((yield Step("Which move?", [*words.values()], [_LISTED] * (not texts), " ".join(texts))))
            if texts == [_LISTED]:
                break
        return " ".join(texts)

    def answer(self, event: Any) -> Form[str]:
        move, terms = self._game.write(event), list[Term]()
        if not (turn := self.standing or self._unanswered):
            return (yield from typed_answer(move))
        parts = turn.answers(event.move)
        while len(terms) < len(parts) and parts[len(terms)]:
            answers = {self._say("answer", each): each for each in parts[len(terms)]}
            so_far = f"{move}: {', '.join(map(show, terms))}"
            text = yield from phrase_of("Which answer?", answers, so_far, [_ANOTHER, NOT_SEEN])
            if text == _ANOTHER:
                wider = self._unanswered.answers(event.move) if self._unanswered else parts
                if wider == parts:
                    return (yield from typed_answer(move))
                parts = wider
            elif text in answers:
                terms.append(answers[text])
            else:
                return move
        return self._game.write(replace(event, answer=("", *terms) if terms[1:] else terms[0])) if terms else move

    @cached_property
    def _unanswered(self) -> Turn | None:
        """The game as if no answer had been heard. After a wrong entry, the true answer may be possible only there."""
        moves = (replace(entry, event=replace(entry.event, answer=None)) for entry in self.log.moves)
        return Page(self.log.keeping(moves)).standing

    def sheet(self, sheet: Sheet) -> Iterator[Part]:
        worded = WordedSheet.of(sheet)
        if not (board := worded.board):
            yield from super().sheet(sheet)
            return
        moves = set(self._moves)
        at = {
            (each.row, each.column): square(
                ("holds", *each.cell),
                each.mark,
                each.sign,
                f"; {each.label}" * each.played,
                class_="played " * each.played + "short" * (len(each.sign) < 3),
                data_sign=each.sign,
                data_move=each.mark.place if each.mark.place in moves else None,
            )
            for each in board.squares
        }
        columns = range(len(board.columns))
        rows = ((name, [at.get((row, column)) for column in columns]) for row, name in enumerate(board.rows))
        yield squares("board", board.columns, rows)
        if len(items := {each.mark.item for each in board.squares}) == 1:
            yield say(f"The odds of: {items.pop()}", "dim")
        yield from (Grid(worded.off_the_board), *solutions(worded))
