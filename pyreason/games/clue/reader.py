"""One entry of a Clue log, in the log's own form or in table speech."""

from collections.abc import Callable, Sequence

from pyreason.errors import LogError
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Kind, Location, Reply, Suggestion
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable
from pyreason.logs.names import unknown
from pyreason.logs.words import ANSWER_MARKS, SEPARATORS, Cursor, listing

_SAYS = ("says ", "say ", "said ", "")
_CANNOT = ("can't", "cannot", "couldn't", "doesn't", "don't", "didn't", "does not", "do not", "did not")
REPLIES: dict[Kind, tuple[str, ...]] = {
    "shows": (
        *("shows", "show", "showed", "refutes", "refute", "refuted", "disproves", "disprove", "disproved"),
        *("has", "have", *(f"{says}yes" for says in _SAYS)),
    ),
    "passes": (
        *("passes", "pass", "passed", *(f"{says}no" for says in _SAYS)),
        *(f"{cannot} {verb}" for cannot in _CANNOT for verb in ("show", "help", "answer", "refute", "disprove")),
        *_CANNOT[:3],
    ),
    "unknown": ("unknown", "skipped", "is skipped", "was skipped", "?"),
}
_REPLY_VERBS = frozenset(phrase.split()[0] for phrases in REPLIES.values() for phrase in phrases)
_NOTHING = ("nothing", "none of them", "none", "no cards", "no card")
_SOMETHING = ("a card", "something", "one of them", "one", "it", "?")
_ANYTHING = ("anything", "any of them", "any", "a card", "one", "it")
_NOBODY = ("nobody", "no one", "no-one", "noone", "none")
_EVERYBODY = ("everyone", "everybody", "all the others", "all others", "all", "the others", "the rest")
_BETWEEN_REPLIES = SEPARATORS | {"then", "but", "(", ")"}
_ENDS = _BETWEEN_REPLIES - {"("} | {""}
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


class Replies:
    """Reads the replies to one player, who named these cards."""

    def __init__(self, cursor: Cursor, table: ClueTable, asker: str, cards: Sequence[str] = ()) -> None:
        self._cursor, self._table, self._asker, self._cards = cursor, table, asker, tuple(cards)

    def begin_here(self) -> bool:
        return self._at_reply() or self._cursor.comes(*_NOBODY, *_EVERYBODY)

    def to_suggestion(self) -> Suggestion:
        cursor, replies, nobody, the_rest = self._cursor, list[Reply](), False, False
        while not cursor.done:
            if not self._at_reply() and (all_passed := self._take_general_pass()):
                nobody, the_rest = nobody or all_passed == "all", True
            else:
                replies += self._one_reply()
            while cursor.peek() in _BETWEEN_REPLIES and not self._at_reply():
                cursor.at += 1
        nobody |= the_rest and all(reply.kind != "shows" for reply in replies)
        suggestion = Suggestion(self._asker, self._cards, tuple(replies), nobody)
        _check(suggestion, self._table)
        return suggestion

    def to_question(self, asked: str) -> Reply:
        cursor, start = self._cursor, self._cursor.at
        named = self._table.names.take(cursor)
        if named is None or cursor.done:
            cursor.at = start
            cursor.take("he", "she", "they")
        elif named != asked:
            raise LogError(f"{asked} was asked, so {named} cannot answer")
        return self._reply(asked)

    def _take_general_pass(self) -> str | None:
        """ "all" for "nobody shows" or "everyone passes"; "others" for the same of everyone else."""
        cursor = self._cursor
        if not (who := cursor.take(*_NOBODY, *_EVERYBODY)):
            return None
        others = cursor.take("else") or who.endswith(("others", "rest"))
        if who in _NOBODY:
            cursor.take("can", "could")
            cursor.take(*REPLIES["shows"], "help")
            if not self._at_reply():
                self._skip_receiver()
            cursor.take(*_ANYTHING)
            if cursor.peek() not in _ENDS and not self._at_reply():
                raise LogError(f'expected "nobody shows", found "{who} {cursor.phrase()}"')
        elif not cursor.take(*REPLIES["passes"]):
            raise LogError(f'"{who}" can only be said to pass; name each player who shows')
        return "others" if others else "all"

    def _one_reply(self) -> list[Reply]:
        """Of one player, or of several: "Bob and Cat pass". Without its "and", a list may hide a missing word."""
        cursor, players, joined = self._cursor, [self._table.expect_player(self._cursor, _REPLY_VERBS)], True
        while cursor.peek() in SEPARATORS:
            cursor.skip()
            joined = cursor.words[cursor.at - 1] in ("and", "&")
            if not (player := self._table.names.take(cursor)):
                joined = False
                break
            players.append(player)
        if not joined:
            raise LogError(f'say what {players[0]} did: "shows", "passes" or "unknown"')
        reply = self._reply(players[-1])
        if reply.card and len(players) > 1:
            raise LogError(f"say which of {listing(players)} shows {reply.card}")
        return [reply._replace(player=player) for player in players]

    def _kind(self) -> Kind | None:
        self._cursor.skip(ANSWER_MARKS)
        return next((kind for kind, phrases in REPLIES.items() if self._cursor.take(*phrases)), None)

    def _at_reply(self) -> bool:
        """Whether the next player's reply begins here. A player may be called Plum."""
        with self._cursor.looking_ahead():
            return self._table.names.take(self._cursor) is not None and self._kind() is not None

    def _reply(self, player: str) -> Reply:
        cursor = self._cursor
        kind = self._kind()
        if kind is None:
            raise unknown("answer", cursor.peek(), REPLIES) if not cursor.done else cursor.expected("an answer")
        if kind == "passes" and not self._at_reply():
            cursor.take(*_ANYTHING)
        if kind != "shows" or (cursor.peek() in _ENDS and not self._at_card()) or self._at_reply():
            return Reply(player, kind)
        self._skip_receiver()
        if not self._at_card():
            cursor.take(":", "(")
        if not self._at_card() and cursor.take(*_NOTHING):
            return Reply(player, "passes")
        card = self._shown_card()
        if cursor.take("to"):
            self._skip_receiver()
        if card is not None and card not in self._cards:
            raise LogError(f"{player} shows {card}, which was not named; the cards were {listing(self._cards[:12])}")
        return Reply(player, kind, card)

    def _shown_card(self) -> str | None:
        cursor = self._cursor
        if cursor.take("a card") or (not self._at_card() and (cursor.take(*_SOMETHING) or cursor.peek() in _ENDS)):
            return None
        if not self._at_card() and cursor.comes(*self._table.players, "me"):
            raise LogError(f"a card is shown to {self._asker}, who asked, and to nobody else")
        return self._table.deck.take_card(cursor)

    def _at_card(self) -> bool:
        return self._table.deck.at_card(self._cursor)

    def _skip_receiver(self) -> None:
        """ "shows me the Pipe", "shows Ann a card". In "shows Plum", Plum is the card even if Plum asked."""
        cursor, start = self._cursor, self._cursor.at
        with cursor.looking_ahead():
            could_be_card = self._table.deck.names.take(cursor, whole=True) and cursor.words[start - 1] != "to"
            card_end = cursor.at
        if self._table.names.take(cursor) != self._asker:
            cursor.at = start
            if not could_be_card:
                cursor.take("him", "her", "them")
        elif could_be_card and (cursor.at < card_end or cursor.peek() in (*_ENDS, "to") or self._at_reply()):
            cursor.at = start


def _check(suggestion: Suggestion, table: ClueTable) -> None:
    asker = suggestion.player
    named = [reply.player for reply in suggestion.replies]
    showing = [reply.player for reply in suggestion.replies if reply.kind == "shows"]
    for player in named:
        if player == asker:
            raise LogError(f"{player} made the suggestion, and does not answer it")
        if named.count(player) > 1:
            raise LogError(f"{player} is named twice among the answers")
    if showing and suggestion.nobody:
        raise LogError(f"the entry says that nobody shows, and that {showing[0]} does")
    hint = 'check the order of "players:", or add "answers: everyone" to the header'
    answered = [reply.player for reply in suggestion.replies if reply.kind != "unknown"]
    asked = table.order.answerers[asker]
    if others := [player for player in answered if player not in asked]:
        who = f"{asked[0]}, the next player, answers" if asked == table.after(asker)[:1] else f"{listing(asked)} answer"
        raise LogError(f"{f'only {who}' if asked else 'nobody answers'} {asker}, not {others[0]}; {hint}")
    for shower in sorted(showing, key=asked.index):
        if later := [player for player in answered if (asker, shower, player) in table.order.not_asked]:
            raise LogError(f"{later[0]} is not asked once {shower} has shown a card; {hint}")
