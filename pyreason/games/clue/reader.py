"""One entry of a Clue log, in the log's own form or in table speech."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TypeVar

from pyreason.errors import LogError
from pyreason.games.clue.deck import CardReader
from pyreason.games.clue.events import Accusation, CardQuestion, Cards, Holding, Kind, Location, Reply, Suggestion
from pyreason.games.clue.table import ClueTable
from pyreason.logs.grammar import Grammar
from pyreason.logs.names import Names, distinct
from pyreason.logs.words import listing, words

Asking = TypeVar("Asking", Suggestion, CardQuestion)

_RULES = r"""
ENTRY      = player=SOMEONE [:] (SUGGESTION | ACCUSATION | QUESTION | HOLDING | LOCATION | NO_VERB)
           | [the] player=PILE [:] (HOLDING | ?`the {player} can only be said to "have" or "lack" cards`)
           | player=(i'm @myself) in [:] room=A_CARD @location
           | player=(i've @myself) got [:] cards=CARDS @holding
NO_VERB    = (SHOWS | PASSES | SKIPPED)
             ?`an answer follows its suggestion, after a colon; or write "{player} has CARD" or "lacks"`
           | ?`expected "suggests", "accuses", "asks", "has", "lacks" or "is in", found {found}`

SUGGESTION = (suggests | suggest | suggested) [:] cards=SOLUTION {PAUSE} [UNSEEN | REPLIES] @suggestion
ACCUSATION = (accuses | accuse | accused | guesses | guess | guessed) [:] cards=SOLUTION {PAUSE} [UNSEEN | OUTCOME]
             @accusation
           | (guesses | guessed) {PAUSE} [UNSEEN] @private_guess
QUESTION   = (asks | ask | asked) [:] asked=SOMEONE (TOPIC | {PAUSE} [UNSEEN] | NO_TOPIC) @question
HOLDING    = (has | have) cards=(cards+=CARD [SEP LIST] @cards) @holding   % as in "has No Exit"
           | LACKS [:] cards=(LIST @alternatives) has=<False> @holding
           | ((has | have) [got] | holds | hold) [:] cards=CARDS @holding
LOCATION   = ((is | am) in | (moves | move | moved) to | enters | enter | entered) [:] room=A_CARD @location

SOLUTION   = (ENOUGH {JOINT} | LIST {- {JOINT | -} LIST}) @cards
PLACE      = SOMEONE | [the] PILE
PAUSE      = COLON | SEP | "("
OUTCOME    = ( | (player=PLAYER | he | she | it | that) (is | am | was)) right=RIGHT [")"]
TOPIC      = [about | for | (if | whether) ((he | she) has | they have)] cards=(LIST @alternatives)
             ({PAUSE} | ({PAUSE} | {SEP} beside=PLAYER | {PAUSE} (answerer=PLAYER | he | she | they)) ANSWER [")"])
NO_TOPIC   = : ?`an answer needs the cards that were asked about: "{player} asks {asked} about ..."`
LACKS      = lacks | lack | (doesn't | don't | (does | do) not) have | (hasn't | haven't) got
           | (has | have) (no | none of | neither | not got)

REPLIES    = REPLY {SEP | then | but | "(" | ")"} [REPLIES]
REPLY      = replies+=(players+=SOMEONE [OTHERS] ANSWER @replies)
           | NOBODY passed+=ELSE [can | could] [SHOWS | help] [RECEIVER] [ANYTHING] ~PASSES
           | NOBODY PASSES ?`expected "nobody shows", or "everyone passes"`
           | EVERYBODY (PASSES | ?`everyone can only be said to pass; name each player who shows`)
OTHERS     = {SEP} (and | &) players+=SOMEONE [OTHERS]   % without its "and", a list may hide a missing word
           | SEP {SEP} players+=SOMEONE (OTHERS | ?`say what {players[0]} did: "shows", "passes" or "unknown"`)
EVERYBODY  = (everyone | everybody | all) passed+=ELSE | (all [the] others | the (others | rest)) [else] passed+=<else>
ELSE       = else <else> | <all>

ANSWER     = {COLON} (SHOWS SHOWN | PASSES kind=<passes> ( | ANYTHING) | SKIPPED kind=<unknown>
             | ?`expected "shows", "passes" or "unknown", found {found}`)
SHOWN      = kind=<shows> card=CARD [card] [TO]   % in "shows Plum", Plum is the card even if Plum asked
           | kind=<passes> [RECEIVER] [: | "("] (nothing | none [of them] | no (cards | card))
           | kind=<shows> ( | [RECEIVER] [: | "("] (card=CARD [card] | SOMETHING | | card=A_CARD) [TO])
TO         = to [RECEIVER]
RECEIVER   = ^receivers+=SOMEONE | him | her | them
SHOWS      = shows | show | showed | refutes | refute | refuted | disproves | disprove | disproved | has | have
           | [says | say | said] yes
PASSES     = passes | pass | passed | [says | say | said] no | (can't | cannot | couldn't) [HELP]
           | (doesn't | don't | didn't | (does | do | did) not) HELP
SKIPPED    = UNSEEN | [is | was] skipped
HELP       = show | help | answer | refute | disprove
SOMETHING  = a card | something | one [of them] | it | ?
ANYTHING   = anything | any [of them] | a card | one | it
"""


@cache
def _counting(grammar: Grammar, categories: int) -> Grammar:
    """Once a suggestion has a card of each category, a name that could be a card or a player is the player."""
    return grammar + f"ENOUGH = {' {JOINT | -} '.join(['cards+=A_CARD'] * categories)}"


class ClueReader(CardReader):
    grammar = CardReader.grammar + _RULES

    def __init__(self, table: ClueTable) -> None:
        super().__init__(table.deck)
        self.grammar = _counting(self.grammar, len(table.deck.categories))
        self.table = table
        self.player = table.names
        self.pile = Names("place", table.places[len(table.players) :])

    def holding(self, player: str, cards: Cards, has: bool = True) -> Holding:
        return Holding(player, cards, has)

    def location(self, player: str, room: str) -> Location:
        if self.deck.category_of[room] != "room":
            raise LogError(f"{room} is not a room")
        return Location(player, room)

    def accusation(self, player: str, cards: Cards, right: bool | None = None) -> Accusation:
        hidden = self.table.hidden
        if not hidden:
            self._check_one_of_each(cards, "an accusation")
        elif len(cards) != hidden:
            raise LogError(f"a guess names all {hidden} hidden cards, but this one names {len(cards)}")
        return Accusation(player, cards, right)

    def private_guess(self, player: str) -> Accusation:
        if not self.table.hidden:
            raise LogError("an accusation names its cards")
        return Accusation(player, ())

    def question(
        self,
        player: str,
        asked: str,
        cards: Cards = (),
        beside: str = "",
        answerer: str = "",
        kind: Kind | None = None,
        card: str | None = None,
        receivers: Sequence[str] = (),
    ) -> CardQuestion:
        """A name that stands `beside` the cards, with no colon between, is short for a card unless it was asked."""
        if beside not in ("", asked) and (short := self.card.match(words(beside), 0, prefix=True)):
            cards = self.alternatives([*cards, short[0]])
        elif beside:
            answerer = beside
        if asked == player:
            raise LogError(f"{player} asks {player}, but a question goes to another player")
        if answerer not in ("", asked):
            raise LogError(f"{asked} was asked, so {answerer} cannot answer")
        return _checked(CardQuestion(player, asked, cards, kind and Reply(asked, kind, card)), receivers)

    def replies(self, players: list[str], kind: Kind, card: str | None = None) -> list[Reply]:
        if card and players[1:]:
            raise LogError(f"say which of {listing(players)} shows {card}")
        return [Reply(player, kind, card) for player in players]

    def suggestion(
        self,
        player: str,
        cards: Cards,
        replies: Sequence[list[Reply]] = (),
        passed: Sequence[str] = (),
        receivers: Sequence[str] = (),
    ) -> Suggestion:
        """`passed` has "all" for "nobody shows", and "else" for "nobody else shows"."""
        if self.table.hidden:
            raise LogError(f'generalized-clue has no suggestions; write "{player} asks PLAYER about CARDS"')
        self._check_one_of_each(cards, "a suggestion")
        said = tuple(chain(*replies))
        if player in distinct([reply.player for reply in said]):
            raise LogError(f"{player} made the suggestion, and does not answer it")
        showing = [reply.player for reply in said if reply.kind == "shows"]
        if showing and "all" in passed:
            raise LogError(f"the entry says that nobody shows, and that {showing[0]} does")
        self._check_order(player, [reply.player for reply in said if reply.kind != "unknown"], showing)
        return _checked(Suggestion(player, cards, said, nobody=bool(passed) and not showing), receivers)

    def _check_one_of_each(self, cards: Cards, move: str) -> None:
        for category, own in self.deck.categories.items():
            if len(named := [card for card in cards if card in own]) != 1:
                raise LogError(f"{move} names one {category}, but this one names {listing(named) or 'none'}")

    def _check_order(self, asker: str, answered: Sequence[str], showing: Sequence[str]) -> None:
        order = self.table.order
        hint = 'check the order of "players:", or add "answers: everyone" to the header'
        asked = order.answerers[asker]
        for player in answered:
            if player not in asked:
                who = f"only {listing(asked)}" if asked else "nobody"
                raise LogError(f"{who} may answer {asker}, not {player}; {hint}")
            for shower in showing:
                if (asker, shower, player) in order.not_asked:
                    raise LogError(f"{player} is not asked once {shower} has shown a card; {hint}")


def _checked(move: Asking, receivers: Sequence[str]) -> Asking:
    if set(receivers) - {move.player}:
        raise LogError(f"a card is shown to {move.player}, who asked, and to nobody else")
    for player, _, card in move.replies:
        if card and card not in move.cards:
            raise LogError(f"{player} shows {card}, which was not named; the cards were {listing(move.cards[:12])}")
    return move
