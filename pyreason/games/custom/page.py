"""A user's game at the table: its seats and its moves, all from its rule file."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from pyreason.engine.rules.vocabulary import MOVER, SEES_AT_START, SHEET_SQUARE
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.custom.game import CustomGame, custom_game
from pyreason.play.turn import Turn
from pyreason.views.page import NOT_SEEN, HeaderForm, Page, Step, common_start

_LISTED, _ANY_MOVE, _ANOTHER = "From a list", "Any move", "Another answer"


class CustomPage(Page):
    game: CustomGame

    @classmethod
    def set_up(cls, header: HeaderForm) -> None:
        log = header.log()
        if log and not log.game.header.get("players"):
            return
        _, me = header.seats()
        if me and (log := header.log()):
            game = custom_game(log)
            views = game.setup.catalogue(game.private_facts()).atoms(*SEES_AT_START)
            if terms := sorted((term for player, term in views if player == game.me), key=sort_key):
                question = "What do you see at the start (with semicolons)?"
                header.line("I see", Step(question, [*map(show, terms)], "not said", "; "))

    def moves(self) -> list[str]:
        """Another player's are as I would see them."""
        seen = self.standing.appearances if self.standing else {}
        return [self.game.phrases.say("move", move) for move in seen]

    def opening(self) -> str:
        return f"{self.due} " if "".join(common_start(self.moves())).startswith(f"{self.due} ") else ""

    def mover(self, event: Any) -> str | None:
        players = self.game.players
        movers = [players.get(who) for move, who in self.log.program.atoms(*MOVER) if move == event.move]
        return movers[0] if movers and self.due not in movers else self.due

    def is_answer(self, text: str) -> bool:
        """Some rules let any term be read as a move. After a move alone, an unknown word or number is its answer."""
        if not (self.log.moves and self.log.moves[-1].event.answer is None):
            return False
        with suppress(LogError):
            event = self.game.read(text)
            if event.answer is None and not isinstance(event.move, tuple):
                known = {*self.game.worded_moves(), *self.moves()}  # none, where anything is meant to be a move
                return bool(known) and self.game.phrases.say("move", event.move) not in known
        return False

    def entry(self) -> str:
        move = self._spelt_move() if len(self.game.phrases.arguments) == 1 else None
        if not move and (legal := self.moves()):
            move = self.listed(legal, others=[_ANY_MOVE])
        if move in (None, _ANY_MOVE):
            if not (every := list(self.game.worded_moves())):
                return self.ask(Step("Type the next entry."))
            move = self.phrase("Which move?", every)
        return self.answer(self.game.read(move))

    def listed(self, moves: Collection[str], so_far: str = "", others: Sequence[str] = ()) -> str:
        if {self.game.place_in_words(of[0]) for of in self.game.presentation.facts(*SHEET_SQUARE)} & set(moves):
            self.choose("Tap a square.", {}, others={_LISTED: None})
        return super().listed(moves, so_far, others)

    def _spelt_move(self) -> Any:
        """One argument at a time, such as the letters of a word. None if the player would rather have a list."""
        ((first, *rest),) = self.game.phrases.arguments.values()
        begun = self.one_of("Which move?", first.values(), others={_LISTED: None})
        return begun and " ".join([begun, *(self.one_of("Which move?", words.values()) for words in rest)])

    def answer(self, event: Any) -> str:
        move = self.game.write(event)
        terms: list[Term] = []
        turn = self.standing or self._unanswered
        if not turn:
            return self.typed_answer(move)
        parts = _answers(turn, event.move)
        while len(terms) < len(parts) and parts[len(terms)]:
            answers = {self.game.phrases.say("answer", each): each for each in parts[len(terms)]}
            text = self.phrase("Which answer?", answers, f"{move}: {', '.join(map(show, terms))}", [_ANOTHER, NOT_SEEN])
            if text in answers:
                terms.append(answers[text])
            elif text == NOT_SEEN:
                return move
            elif self._unanswered and (wider := _answers(self._unanswered, event.move)) != parts:
                parts = wider
            else:
                return self.typed_answer(move)
        if not terms:
            return move
        return self.game.write(replace(event, answer=("", *terms) if len(terms) > 1 else terms[0]))

    @cached_property
    def _unanswered(self) -> Turn | None:
        """The game as if no answer had been heard. After a wrong entry, the true answer may be possible only there."""
        moves = (replace(entry, event=replace(entry.event, answer=None)) for entry in self.log.moves)
        return Page(self.log.keeping(moves)).standing


def _answers(turn: Turn, seen: Term) -> list[list[Term]]:
    """What I may be told, part by part, of any move that looks so."""
    moves = turn.appearances.get(seen, [seen])
    return [sorted(set().union(*part), key=sort_key) for part in zip_longest(*map(turn.answers, moves), fillvalue=())]
