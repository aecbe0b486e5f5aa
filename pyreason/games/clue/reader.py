"""One entry of a Clue log, in the log's own form or in table speech."""

from pyreason.errors import LogError
from pyreason.games.clue.events import Accusation, ClueEvent, Holding, Kind, Location, Question, Reply, Suggestion
from pyreason.games.clue.table import ENVELOPE, TABLE, Table
from pyreason.logs.names import unknown
from pyreason.logs.words import Cursor, listing

_VERBS = {
    "suggests": ("suggests", "suggest", "suggested"),
    "accuses": ("accuses", "accuse", "accused", "guesses", "guess", "guessed"),
    "asks": ("asks", "ask", "asked"),
    "lacks": ("lacks", "lack", "doesn't have", "does not have", "don't have", "do not have", "has no", "has none of"),
    "has": ("has", "have", "holds", "hold"),
    "is in": ("is in", "am in", "moves to", "move to"),
}
_REPLIES: dict[Kind, tuple[str, ...]] = {
    "shows": ("shows", "show", "showed", "yes", "says yes", "said yes", "refutes", "disproves"),
    "passes": ("passes", "pass", "passed", "no", "says no", "said no", "can't", "cannot"),
    "unknown": ("unknown", "skipped"),
}
_NOTHING = ("nothing", "none", "no card")
_SOMETHING = ("a card", "something", "one")
_NOBODY = ("nobody", "no one", "no-one", "noone", "none")
_OUTCOMES = {True: ("right", "correct"), False: ("wrong", "incorrect")}
_ENDS = ("", ",", ";", "and", "&")


def read_entry(text: str, table: Table) -> ClueEvent:
    reader = _Reader(text, table)
    event = reader.entry()
    reader.cursor.finish()
    return event


class _Reader:
    def __init__(self, text: str, table: Table) -> None:
        self.cursor, self.table, self.deck = Cursor(text), table, table.deck

    def entry(self) -> ClueEvent:
        cursor = self.cursor
        player = self._subject()
        verb = next((verb for verb, phrases in _VERBS.items() if cursor.take(*phrases)), None)
        if verb is None:
            raise unknown("verb", cursor.peek(), _VERBS) if cursor.peek().isalpha() else cursor.expected("a verb")
        if verb in ("has", "lacks"):
            return Holding(player, self.deck.take_cards(cursor), verb == "has")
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

    def _subject(self) -> str:
        if player := self.table.names.take(self.cursor):
            return player
        for place in set(self.table.places) & {ENVELOPE, TABLE}:
            if self.cursor.take(place, f"the {place}"):
                return place
        raise self._no_player()

    def _player(self) -> str:
        player = self.table.names.take(self.cursor)
        if player is None:
            raise self._no_player()
        return player

    def _no_player(self) -> LogError:
        cursor = self.cursor
        if cursor.peek() in ("i", "me"):
            return LogError(f'"{cursor.peek().replace("i", "I")}" needs a line "me:" in the header')
        if cursor.peek() in ("", ",", ";", ":", "-"):
            return cursor.expected("a player")
        stops = {phrase.split()[0] for phrases in (*_VERBS.values(), *_REPLIES.values()) for phrase in phrases}
        first, *rest = cursor.phrase().split()
        end = next((at for at, word in enumerate(rest) if word in stops or word == "about"), 0)
        return unknown("player", " ".join([first, *rest[:end]]), self.table.players)

    def _has_answer(self) -> bool:
        """Passes the colon. A move with nothing after it was made, but its answer was not seen."""
        if not self.cursor.take(":", "-") and not self.cursor.done:
            raise self.cursor.expected('":" and the answer')
        self.cursor.skip(frozenset(":-,;"))
        return not self.cursor.done

    def _accusation(self, player: str) -> Accusation:
        cards = self.deck.take_cards(self.cursor)
        if self.table.hidden is None:
            self.deck.check_one_of_each(cards, "an accusation")
        elif len(cards) != self.table.hidden:
            raise LogError(f"a guess names all {self.table.hidden} hidden cards, but this one names {len(cards)}")
        if not self._has_answer():
            return Accusation(player, cards)
        for right, phrases in _OUTCOMES.items():
            if self.cursor.take(*phrases):
                return Accusation(player, cards, right)
        raise self.cursor.expected('"right" or "wrong"')

    def _question(self, player: str) -> Question:
        cursor = self.cursor
        asked = self._player()
        if asked == player:
            raise LogError(f"{player} asks {player}, but a question goes to another player")
        if cursor.peek() in ("", ":"):
            if self._has_answer():
                raise LogError(f'an answer needs the cards that were asked about: "{player} asks {asked} about ..."')
            return Question(player, asked)
        cursor.take("about", "for")
        cards = self.deck.take_cards(cursor)
        if not self._has_answer():
            return Question(player, asked, cards)
        start = cursor.at
        named = self.table.names.take(cursor)
        if named is None or cursor.done:
            cursor.at = start
        elif named != asked:
            raise LogError(f"{asked} was asked, so {named} cannot answer")
        return Question(player, asked, cards, self._reply(player, asked, cards))

    def _suggestion(self, player: str) -> Suggestion:
        cursor = self.cursor
        if self.table.hidden is not None:
            raise LogError(f'generalized-clue has no suggestions; write "{player} asks PLAYER about CARDS"')
        cards = self.deck.take_cards(cursor)
        self.deck.check_one_of_each(cards, "a suggestion")
        replies, nobody = [], False
        if self._has_answer():
            while not cursor.done:
                if not self._at_reply() and cursor.take(*_NOBODY):
                    cursor.take(*_REPLIES["shows"], "can", "could")
                    cursor.take("anything", *_SOMETHING)
                    nobody = True
                else:
                    replies.append(self._reply(player, self._player(), cards))
                cursor.skip()
        suggestion = Suggestion(player, cards, tuple(replies), nobody)
        _check_replies(suggestion, self.table)
        return suggestion

    def _kind(self) -> Kind | None:
        return next((kind for kind, phrases in _REPLIES.items() if self.cursor.take(*phrases)), None)

    def _at_reply(self) -> bool:
        """Whether the next player's reply begins here. A player may be called Plum."""
        start = self.cursor.at
        found = self.table.names.take(self.cursor) is not None and self._kind() is not None
        self.cursor.at = start
        return found

    def _reply(self, asker: str, player: str, cards: tuple[str, ...]) -> Reply:
        cursor = self.cursor
        kind = self._kind()
        if kind is None:
            raise unknown("answer", cursor.peek(), _REPLIES) if not cursor.done else cursor.expected("an answer")
        if kind != "shows" or cursor.peek() in _ENDS or self._at_reply():
            return Reply(player, kind)
        self._skip_receiver(asker)
        card = None
        if not self._at_card():
            if cursor.take(*_NOTHING):
                return Reply(player, "passes")
            if not cursor.take(*_SOMETHING) and cursor.peek() not in _ENDS:
                card = self.deck.take_card(cursor)
        elif not cursor.take("a card"):
            card = self.deck.take_card(cursor)
        if cursor.take("to"):
            self._skip_receiver(asker)
        if card is not None and card not in cards:
            raise LogError(f"{player} shows {card}, which was not named; the cards were {listing(cards[:12])}")
        return Reply(player, kind, card)

    def _at_card(self) -> bool:
        start = self.cursor.at
        found = self.deck.names.take(self.cursor, whole=True) is not None
        self.cursor.at = start
        return found

    def _skip_receiver(self, asker: str) -> None:
        """ "shows me the Pipe", "shows Ann a card". In "shows Plum", Plum is the card even if Plum asked."""
        cursor, start = self.cursor, self.cursor.at
        could_be_card = self._at_card() and cursor.words[start - 1] != "to"
        named = self.table.names.take(cursor) == asker or cursor.take("him", "her", "them")
        is_the_card = could_be_card and (cursor.peek() in (*_ENDS, "to") or self._at_reply())
        if not named or is_the_card:
            cursor.at = start


def _check_replies(suggestion: Suggestion, table: Table) -> None:
    order = table.after(suggestion.player)
    named = [reply.player for reply in suggestion.replies]
    showing = [reply.player for reply in suggestion.replies if reply.kind == "shows"]
    for player in named:
        if player == suggestion.player:
            raise LogError(f"{player} made the suggestion, and does not answer it")
        if named.count(player) > 1:
            raise LogError(f"{player} is named twice among the answers")
    if showing and suggestion.nobody:
        raise LogError(f"the entry says that nobody shows, and that {showing[0]} does")
    hint = 'check the order of "players:", or add "answers: everyone" to the header'
    answered = [reply.player for reply in suggestion.replies if reply.kind != "unknown"]
    if table.answering == "next" and (others := [player for player in answered if player != order[0]]):
        raise LogError(f"only {order[0]}, the next player, answers {suggestion.player}, not {others[0]}; {hint}")
    if table.answering == "first" and showing:
        first = min(showing, key=order.index)
        if later := [player for player in answered if order.index(player) > order.index(first)]:
            raise LogError(f"{later[0]} is not asked once {first} has shown a card; {hint}")
