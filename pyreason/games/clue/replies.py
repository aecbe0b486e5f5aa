"""What follows the colon of a suggestion or a question: who showed, who passed, and who was missed."""

from collections.abc import Sequence

from pyreason.errors import LogError
from pyreason.games.clue.events import Kind, Reply, Suggestion
from pyreason.games.clue.table import ClueTable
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
_VERBS = frozenset(phrase.split()[0] for phrases in REPLIES.values() for phrase in phrases)
_NOTHING = ("nothing", "none of them", "none", "no cards", "no card")
_SOMETHING = ("a card", "something", "one of them", "one", "it", "?")
_ANYTHING = ("anything", "any of them", "any", "a card", "one", "it")
_NOBODY = ("nobody", "no one", "no-one", "noone", "none")
_EVERYBODY = ("everyone", "everybody", "all the others", "all others", "all", "the others", "the rest")
_BETWEEN_REPLIES = SEPARATORS | {"then", "but", "(", ")"}
_ENDS = _BETWEEN_REPLIES - {"("} | {""}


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
        cursor, players, joined = self._cursor, [self._table.expect_player(self._cursor, _VERBS)], True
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
