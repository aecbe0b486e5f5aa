"""Arguments about Clue: hands, passes, shown cards and the envelope."""

from collections.abc import Sequence

from pyreason.analysis.argument.claims import Claim, Fact
from pyreason.analysis.wording import Wording, clauses, grouped, number
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.events import Accusation, CardQuestion, Holding, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.model.log import Log


class ClueWording(Wording):
    world = "deal"
    unit = "card"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, Clue)
        self._table = log.game.table

    def place(self, place: Term) -> str:
        return f"the {place}" if place in (ENVELOPE, TABLE) else super().place(place)

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        cards = super().items(items, last)
        return f"card{'s' * (len(items) > 1 and last == 'and')} {cards}" if self._table.hidden else cards

    def header(self, fact: Fact) -> str | None:
        table, card = self._table, self.game.item_name(fact.item)
        if table.my_cards is not None and self.game.place_name(fact.place) == table.me:
            return "my cards"
        return "face up" if fact.place == TABLE and fact.true and card in table.face_up else None

    def is_obvious(self, claim: Claim) -> bool:
        return not claim.lines and not claim.rules and claim.ceiling == 1 and self._is_one_card(claim)

    def _is_one_card(self, claim: Claim) -> bool:
        return len(claim.items) == 1 and len(claim.places) == len(self._table.places)

    def rule(self, claim: Claim) -> str | None:
        amount = claim.floor or claim.ceiling
        if len(claim.facts) == 1 and (source := self.header(claim.facts[0])):
            return f"{self.facts(claim.facts)} ({source})"
        if amount == 1 and self._is_one_card(claim):
            return f"{self.items(claim.items)} {'must be somewhere' if claim.floor else 'is in one place only'}"
        if amount and (noun := self._whole_hand(claim)):
            limit = "only " * (not claim.floor) if claim.exact else "at least " if claim.floor else "at most "
            noun += "s" * (amount > 1 and not noun.endswith("s"))
            return f"{self.place(claim.places[0])} holds {limit}{number(amount)} {noun}"
        return None

    def _whole_hand(self, claim: Claim) -> str | None:
        """ "card" or a category, if the claim counts all of those in one place."""
        deck, cards = self._table.deck, tuple(map(self.game.item_name, claim.items))
        nouns = {deck.cards: "card"} | {part: category for category, part in deck.categories.items()}
        return nouns.get(cards) if len(claim.places) == 1 else None

    def entry(self, claims: Sequence[Claim]) -> str | None:
        if len(claims) > 1 and all(len(claim.facts) > 1 for claim in claims):  # several players showed
            said = [text for claim in claims if (text := self.entry([claim]))]
            return clauses(said) if len(said) == len(claims) else None
        facts, first = [fact for claim in claims for fact in claim.facts], claims[0]
        event = self.log.entry(first.lines[0]).event
        named = [name_term(card) for card in getattr(event, "cards", ())]
        if any(claim.least != 1 for claim in claims) or not {fact.item for fact in facts} <= set(named):
            return None
        who = self.places(list(grouped(facts, lambda fact: fact.place)))
        match event:
            case Holding():
                return self.facts(facts)
            case Accusation(player, _, right):
                return f"{player} {'rightly' if right else 'wrongly'} named {self.items(named)}"
            case Suggestion() | CardQuestion() if not facts[0].true:
                return f"{who} passed on {self.items(named)}"
            case Suggestion() | CardQuestion() if len(claims) > 1 or len(facts) == 1:
                shown = grouped(facts, lambda fact: fact.place).items()
                verb = "said yes to" if self._aloud(event) else "showed"
                return clauses([f"{self.place(place)} {verb} {self.items([one[0].item])}" for place, one in shown])
            case Suggestion() | CardQuestion():
                return f"{who} {'said yes to' if self._aloud(event) else 'showed one of'} {self.items(named)}"
        return None

    def _aloud(self, event: Suggestion | CardQuestion) -> bool:
        replies = event.replies if isinstance(event, Suggestion) else [event.reply] if event.reply else []
        return self.game.name == "ultimate-detective" and not any(reply.card for reply in replies)
