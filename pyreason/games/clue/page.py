"""Clue at the table: its set-up, and a turn as a few choices."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pyreason.analysis.sheet import sheet_of
from pyreason.engine.terms import name_term
from pyreason.games.clue.deck import Deck
from pyreason.games.clue.events import Accusation, CardQuestion, Holding, Location, Reply, Suggestion
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.moves import move_facts
from pyreason.games.clue.table import ClueTable
from pyreason.play.turn import invitations
from pyreason.views.page import NOT_SEEN, HeaderForm, Page, Step


class CluePage(Page):
    game: Clue

    @property
    def _table(self) -> ClueTable:
        return self.game.table

    @property
    def _deck(self) -> Deck:
        return self._table.deck

    @classmethod
    def set_up(cls, header: HeaderForm) -> None:
        def pick(key: str, question: str, blank: str, category: str = "") -> None:
            log = header.log()
            deck = table_of(log).deck if log else None
            cards = deck.categories.get(category, deck.cards) if deck else ()
            header.line(key, Step(question, cards, blank, "" if category else ", "))

        players, me = header.seats()
        if header.game == "generalized-clue":
            header.line("hidden", Step("How many cards are hidden?"))
            header.line("hands", Step("How many cards does each player hold?"))
        else:
            if header.game == "clue":
                question = "Which deck: Mrs White's (classic), or Dr Orchid's (2016)?"
                header.line("edition", Step(question, ["classic", "2016"], "classic"))
            if header.game != "ultimate-detective":
                pick("face up", "Which cards lie face up on the table?", "none")
            if len(players) < 3:
                header.line("face down", Step("How many lie face down, besides the envelope?", blank="none"))
            header.line("hands", Step("How many cards does each hold, in seat order?", blank="not known"))
        if me:
            pick("my cards", "Which cards do you hold?", "not said")
            if header.game == "ultimate-detective":
                pick("my pawn", "Which suspect is your pawn?", "not said", "suspect")

    def _key_holders(self) -> list[str]:
        """Those who may use a key before the next turn."""
        invited = invitations(self.standing.state, lambda due: due.word == "ask") if self.standing else ()
        return [self.game.place_name(each.player) for each in invited]

    def heading(self) -> str:
        return super().heading() + "".join(f" {player} may use a key first." for player in self._key_holders())

    def opening(self) -> str:
        return f"{self.due} {'asks' if self._table.hidden else 'suggests'} "

    def mover(self, event: Any) -> str | None:
        return event.player if isinstance(event, CardQuestion if self._table.hidden else Suggestion) else None

    # The move

    def entry(self) -> str:
        return self.answer(self._anyones_move(self.due))

    def _anyones_move(self, player: str | None = None) -> Any:
        keys = {f"{each} uses a key": partial(self._key, each) for each in self._key_holders()}
        others = {"Accusation": self._accusation, **keys, "Another player": self._anyones_move, "More": self._news}
        return self.move(player or self.one_of("Who moves?", self._table.players), others)

    def move(self, player: str, others: Mapping[str, Any] | None = None) -> Any:
        """The first question also offers the `others`, each of which is another form."""
        others = others or {"Accusation": partial(self._accusation, player)}
        if self._table.hidden:
            asked = self.one_of("Which player?", self._table.after(player), f"{player} asks", others)
            return asked() if callable(asked) else self._question(player, asked)
        category, names = next(iter(self._deck.categories.items()))
        first = self.one_of(f"Which {category}?", names, f"{player} suggests", others)
        return first() if callable(first) else Suggestion(player, self._one_of_each(first))

    def _one_of_each(self, *chosen: str) -> tuple[str, ...]:
        rest = [*self._deck.categories.items()][len(chosen) :]
        return *chosen, *(self.one_of(f"Which {category}?", names) for category, names in rest)

    def _cards(self, question: str, so_far: str, least: int = 1, most: int = 0) -> tuple[str, ...]:
        return self._deck.in_order(self.some_of(question, self._deck.cards, so_far, least, most))

    def _accusation(self, player: str | None = None) -> Accusation:
        player = player or self.one_of("Who accuses?", self._table.players, "Accusation:")
        if not (hidden := self._table.hidden):
            return Accusation(player, self._one_of_each())
        unseen = "" if player == self._table.me else NOT_SEEN
        cards = self.some_of("Which cards?", self._deck.cards, f"{player} guesses", hidden, hidden, unseen)
        return Accusation(player, self._deck.in_order(cards))

    def _key(self, player: str) -> CardQuestion:
        """Only the two players whom a key concerns know its card."""
        asked = self.one_of("On whom?", self._table.after(player), f"{player} uses a key")
        return (
            self._question(player, asked, most=1) if self._table.me in (player, asked) else CardQuestion(player, asked)
        )

    def _question(self, player: str, asked: str, most: int = 0) -> CardQuestion:
        cards = self._cards("About what?", f"{player} asks {asked} about", player == self._table.me, most)
        return CardQuestion(player, asked, cards)

    def _news(self) -> Any:
        table = self._table
        rooms = self._deck.categories.get("room", ())
        kinds = {"Has cards": "has", "Lacks cards": "lacks", "Asks one player": "asks"}
        verb = self.choose("What is known?", kinds | ({"Is in a room": "is in"} if rooms else {}))
        who = self.one_of(f"Who {verb}?", table.places if verb in ("has", "lacks") else table.players)
        if verb == "asks":
            return self._question(who, self.one_of("Whom?", table.after(who), f"{who} asks"))
        if verb == "is in":
            return Location(who, self.one_of("Which room?", rooms, f"{who} is in"))
        return Holding(who, self._cards("Which cards?", f"{who} {verb}"), verb == "has")

    # Its answer

    def answer(self, event: Any) -> str:
        so_far = self.game.write(event)
        match event:
            case Accusation(_, (_, *_)):
                right = self.choose("Was it right?", {"Right": True, "Wrong": False}, so_far, {NOT_SEEN: None})
                event = replace(event, right=right)
            case CardQuestion(_, asked, (_, *_)):
                replies = {"Yes": Reply(asked, "shows"), "No": Reply(asked, "passes")}
                if reply := self.choose(f"Has {asked} any?", replies, so_far, {NOT_SEEN: None}):
                    event = replace(event, reply=self._with_card(replace(event, reply=reply), reply))
            case Suggestion():
                while waiting := self._table.order.waiting(event.player, event.replies):
                    event = self._further_replies(event, waiting)
        return self.game.write(event)

    def _further_replies(self, move: Suggestion, waiting: tuple[str, ...]) -> Suggestion:
        """One more tap. Where the first card ends the asking, naming its holder says that those before them passed."""
        order = self._table.order
        passes = [Reply(player, "passes") for player in waiting]
        implied = passes if order.not_asked else []
        unknown = [Reply(player, "unknown") for player in waiting]
        choices = {f"{each} shows": [*implied[:at], Reply(each, "shows")] for at, each in enumerate(waiting)}
        choices["Nobody else" if any(reply.kind == "shows" for reply in move.replies) else "Nobody"] = passes
        others = {f"{waiting[0]} passes": passes[:1], f"Skip {waiting[0]}": unknown[:1], NOT_SEEN: unknown}
        replies = [*move.replies, *self.choose("Who has one?", choices, self.game.write(move), others)]
        replies[-1] = self._with_card(replace(move, replies=tuple(replies)), replies[-1])
        replies.sort(key=lambda reply: order.answerers[move.player].index(reply.player))
        return replace(move, replies=tuple(replies))

    def _with_card(self, move: Suggestion | CardQuestion, reply: Reply) -> Reply:
        cards = self._cards_in_sight(move, reply.player) if reply.kind == "shows" else []
        if not cards:
            return reply
        likely = cards
        if reply.player == self._table.me:
            self.hint = partial(self._which_to_show, move)
            likely = [card for card in cards if card in (self._table.my_cards or ())] or cards
        others = {**{card: card for card in cards if card not in likely}, NOT_SEEN: None}
        card = self.one_of("Which card?", likely, self.game.write(move), others)
        self.hint = None
        return reply._replace(card=card)

    def _cards_in_sight(self, move: Suggestion | CardQuestion, shower: str) -> list[str]:
        """The cards of the move that the rules would let me see, if this player showed them."""
        me = self._table.me
        program = self.game.setup.catalogue((*ClueHost.for_log(self.log).facts, *move_facts("asked", [move])))
        if move.player == me:
            told = [*program.atoms("answer", 2), *program.atoms("answer", 3)]
        else:
            to_me = (of for of in program.atoms("heard", 4) if me and of[0] == name_term(me))
            told = [*program.atoms("heard", 3), *to_me]
        answers = {of[-1] for of in told}
        return [card for card in move.cards if ("shows", name_term(shower), name_term(card)) in answers]

    def _which_to_show(self, move: Suggestion | CardQuestion) -> str:
        from pyreason.games.clue.adviser import card_to_show

        sheet = sheet_of(self.log.add_events([move]))
        showing = card_to_show(sheet) if sheet else None
        return showing[0] if showing else ""

    def advice_options(self) -> Mapping[str, str]:
        options = {f"In the {room}": f"rooms {room}" for room in self._deck.categories.get("room", ())}
        if die := ClueHost.for_log(self.log).die:
            return {**{f"After a roll of {pips}": f"roll {pips}" for pips in die}, "With a key": "key", **options}
        return options
