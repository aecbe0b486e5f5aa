"""One entry of a Clue log, in the log's own form or in table speech."""

from collections.abc import Callable

from pyreason.errors import LogError
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Location, Suggestion
from pyreason.games.clue.replies import REPLIES, Replies
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable
from pyreason.logs.names import unknown
from pyreason.logs.words import ANSWER_MARKS, SEPARATORS, Cursor

_VERBS = {
    "suggests": ("suggests", "suggest", "suggested"),
    "accuses": ("accuses", "accuse", "accused", "guesses", "guess", "guessed"),
    "asks": ("asks", "ask", "asked"),
    "lacks": (
        *("lacks", "lack", "doesn't have", "does not have", "don't have", "do not have", "hasn't got", "haven't got"),
        *(f"{has} {none}" for has in ("has", "have") for none in ("no", "none of", "neither", "not got")),
    ),
    "has": ("has got", "have got", "has", "have", "holds", "hold"),
    "is in": ("is in", "am in", "moves to", "move to", "moved to", "enters", "enter", "entered"),
}
_FIRST_WORDS = frozenset({"about", *(phrase.split()[0] for phrases in _VERBS.values() for phrase in phrases)})
_REPLIES = tuple(phrase for phrases in REPLIES.values() for phrase in phrases)
_ABOUT = (
    "about",
    "for",
    *(f"{word} {who}" for word in ("if", "whether") for who in ("he has", "she has", "they have")),
)
_BEFORE_ANSWER = ANSWER_MARKS | SEPARATORS | {"("}
_OUTCOMES = {"right": True, "correct": True, "wrong": False, "incorrect": False}


def read_entry(text: str, table: ClueTable) -> ClueEvent:
    reader = _Reader(table.names.cursor_at_entry(text), table)
    event = reader.entry()
    reader.cursor.finish()
    return event


class _Reader:
    def __init__(self, cursor: Cursor, table: ClueTable) -> None:
        self.cursor, self.table, self.deck = cursor, table, table.deck

    def entry(self) -> ClueEvent:
        cursor = self.cursor
        player, verb = self._subject_and_verb()
        cursor.take(":")
        if verb in ("has", "lacks"):
            return Holding(player, self.deck.take_cards(cursor, either=verb == "lacks"), verb == "has")
        if player not in self.table.players:
            raise LogError(f'the {player} can only be said to "have" or "lack" cards')
        if verb == "suggests":
            return self._suggestion(player)
        if verb == "accuses":
            return self._accusation(player)
        if verb == "asks":
            return self._question(player)
        room = self.deck.take_card(cursor)
        if self.deck.category_of[room] != "room":
            raise LogError(f"{room} is not a room")
        return Location(player, room)

    def _subject_and_verb(self) -> tuple[str, str]:
        cursor = self.cursor
        if self.table.me and not cursor.comes(*self.table.players) and (short := cursor.take("i'm in", "i've got")):
            return self.table.me, "is in" if short == "i'm in" else "has"
        subject = self._subject()
        cursor.take(":")
        if self._has_a_whole_card():
            cursor.at += 1
            return subject, "has"
        if verb := next((verb for verb, phrases in _VERBS.items() if cursor.take(*phrases)), None):
            return subject, verb
        if cursor.comes(*_REPLIES):
            raise LogError(f'an answer follows its suggestion, after a colon; or write "{subject} has CARD" or "lacks"')
        raise unknown("verb", cursor.peek(), _VERBS) if cursor.peek().isalpha() else cursor.expected("a verb")

    def _has_a_whole_card(self) -> bool:
        """A card may be called No Exit, or Dr No. "has no Rope" still denies."""
        cursor = self.cursor
        with cursor.looking_ahead():
            card = cursor.take("has", "have") and self.deck.names.take(cursor, whole=True)
            return bool(card) and (cursor.done or cursor.peek() in SEPARATORS)

    def _subject(self) -> str:
        if player := self.table.names.take(self.cursor):
            return player
        for place in set(self.table.places) & {ENVELOPE, TABLE}:
            if self.cursor.take(place, f"the {place}"):
                return place
        return self.table.expect_player(self.cursor, _FIRST_WORDS)

    def _has_answer(self) -> bool:
        """Passes the colon. A move with nothing after it, or only "?", was made, but its answer was not seen."""
        cursor = self.cursor
        while cursor.peek() in _BEFORE_ANSWER and not cursor.comes(*self.table.players):
            cursor.at += 1
        return cursor.at_answer()

    def _solution(self, move: str, answer_begins: Callable[[], bool]) -> tuple[str, ...]:
        """As many cards as are hidden. Once there are enough, the answer needs no colon."""
        hidden = self.table.hidden
        cards = self.deck.take_cards(self.cursor, hidden or len(self.deck.categories), answer_begins)
        if hidden is None:
            self.deck.check_one_of_each(cards, move)
        elif len(cards) != hidden:
            raise LogError(f"a guess names all {hidden} hidden cards, but this one names {len(cards)}")
        return cards

    def _accusation(self, player: str) -> Accusation:
        cursor = self.cursor
        cards = self._solution("an accusation", lambda: cursor.comes(*_OUTCOMES))
        if not self._has_answer():
            return Accusation(player, cards)
        start = cursor.at
        spoken = self.table.names.take(cursor) == player or cursor.take("he", "she", "it", "that")
        if not (spoken and cursor.take("is", "am", "was")):
            cursor.at = start
        if not (outcome := cursor.take(*_OUTCOMES)):
            raise cursor.expected('"right" or "wrong"')
        cursor.take(")")
        return Accusation(player, cards, _OUTCOMES[outcome])

    def _question(self, player: str) -> CardQuestion:
        cursor = self.cursor
        asked = self.table.expect_player(cursor, _FIRST_WORDS)
        if asked == player:
            raise LogError(f"{player} asks {player}, but a question goes to another player")
        if cursor.peek() in ("", ":"):
            if self._has_answer():
                raise LogError(f'an answer needs the cards that were asked about: "{player} asks {asked} about ..."')
            return CardQuestion(player, asked)
        cursor.take(*_ABOUT)
        cards = self.deck.take_cards(
            cursor, 1, lambda: cursor.comes(*_REPLIES) and not self.deck.at_card(cursor), either=True
        )
        cursor.skip(ANSWER_MARKS | SEPARATORS)
        if cursor.done:
            return CardQuestion(player, asked, cards)
        return CardQuestion(player, asked, cards, Replies(cursor, self.table, player, cards).to_question(asked))

    def _suggestion(self, player: str) -> Suggestion:
        if self.table.hidden is not None:
            raise LogError(f'generalized-clue has no suggestions; write "{player} asks PLAYER about CARDS"')
        cards = self._solution("a suggestion", Replies(self.cursor, self.table, player).begin_here)
        self._has_answer()
        return Replies(self.cursor, self.table, player, cards).to_suggestion()
