"""Random logs of the Clue family, dealt and answered without the rule files, in all the forms that a log allows."""

from collections.abc import Mapping, Sequence
from random import Random

from pyreason.crosscheck.decks import DECKS, VARIANTS
from pyreason.games.clue.table import ENVELOPE, TABLE

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon")
Categories = Mapping[str, Sequence[str]]


def deal_cards(
    categories: Categories, players: Sequence[str], chance: Random, hidden: int = 1, on_table: int = 0
) -> dict[str, list[str]]:
    """The cards of each place. Hands differ by one at most, and anyone may have the larger ones."""
    secret = [card for cards in categories.values() for card in chance.sample(cards, hidden)]
    rest = [card for cards in categories.values() for card in cards if card not in secret]
    chance.shuffle(rest)
    order = chance.sample(players, len(players))
    hands = {player: rest[on_table + turn :: len(order)] for turn, player in enumerate(order)}
    return {ENVELOPE: secret, TABLE: rest[:on_table], **hands}


def random_log(game: str, chance: Random, sizes: Sequence[int]) -> list[str]:
    """Its lines. One log in ten has a false entry, which often makes a contradiction."""
    table = DealtTable(game, chance, sizes)
    count = chance.randint(0, 5 + 4 * len(table.players))
    false = chance.randrange(count) if count and chance.random() < 0.1 else None
    return [*table.header, *(table.entry(truthful=turn != false) for turn in range(count))]


class DealtTable:
    """It seats one of these numbers of players. A plain one has the printed deck, stated hands, and no lapses."""

    def __init__(self, game: str, chance: Random, sizes: Sequence[int], plain: bool = False) -> None:
        variant = VARIANTS[game]
        self.game, self.chance, self.plain = game, chance, plain
        self.players = NAMES[: chance.choices(sizes, [1 if count > 6 else 3 for count in sizes])[0]]
        self.header = [f"game: {game}", f"players: {', '.join(self.players)}"]
        self.numbered = not variant.deck
        on_table = (
            4 if len(self.players) == 2 and self._sometimes(0.5) else chance.choice([0] * 8 + [1, 2]) * (not plain)
        )
        self.hidden = chance.randint(1, 4) if self.numbered else 1
        self.categories = self._numbers(on_table) if self.numbered else self._deck(variant.deck)
        self.cards = [card for cards in self.categories.values() for card in cards]
        self.deal = deal_cards(self.categories, self.players, chance, self.hidden, on_table)
        self.answering = variant.answering
        if not self.numbered and self._sometimes(0.1):
            self.answering = chance.choice(["first", "everyone"])
            self.header.append(f"answers: {self.answering}")
        self._hands()
        self._table_cards()
        self.me = None if self._sometimes(0.15) else chance.choice(self.players)
        if self.me:
            self.header += [f"me: {self.me}", f"my cards: {', '.join(self.deal[self.me])}"]

    def _sometimes(self, odds: float) -> bool:
        return not self.plain and self.chance.random() < odds

    def _numbers(self, on_table: int) -> Categories:
        self.header.append(f"hidden: {self.hidden}")
        total = self.hidden + on_table + len(self.players) * self.chance.randint(1, 5)
        return {"card": [str(number) for number in range(1, total + 1)]}

    def _deck(self, name: str) -> Categories:
        if name == "classic" and self._sometimes(0.1):
            name = "2016"
            self.header.append("edition: 2016")
        deck: dict[str, Sequence[str]] = dict(DECKS[name])
        if self._sometimes(0.05):
            deck["motive"] = ("Greed", "Envy", "Spite")
            self.header.append(f"category motives: {', '.join(deck['motive'])}")
        if self._sometimes(0.05):
            deck["weapon"] = (*deck["weapon"][1:], "Trophy Cup", "Bat")
            self.header.append(f"weapons: {', '.join(deck['weapon'])}")
        return deck

    def _hands(self) -> None:
        if not self.numbered and self._sometimes(0.3):
            return
        giver, taker = (self.deal[player] for player in self.chance.sample(self.players, 2))
        if len(giver) > 1 and self._sometimes(0.1):
            taker.append(giver.pop())
        self.header.append(f"hands: {', '.join(str(len(self.deal[player])) for player in self.players)}")

    def _table_cards(self) -> None:
        up = self.deal[TABLE][: self.chance.randint(0, len(self.deal[TABLE]))]
        if up:
            self.header.append(f"face up: {', '.join(up)}")
        if down := len(self.deal[TABLE]) - len(up):
            self.header.append(f"face down: {down}")

    def entry(self, truthful: bool) -> str:
        """A false entry is one that would be true of another deal."""
        deal = self.deal if truthful else deal_cards(self.categories, self.players, self.chance, self.hidden)
        mover, luck = self.chance.choice(self.players), self.chance.random()
        if luck < 0.08:
            return self._accusation(mover, deal)
        if luck < 0.16:
            return self._glimpse(deal)
        if self.numbered or (luck < 0.35 and self.game == "ultimate-detective"):
            return self._question(mover, deal)
        return self.suggestion(mover, [self.chance.choice(part) for part in self.categories.values()], deal)

    def _accusation(self, mover: str, deal: Categories) -> str:
        cards = list(deal[ENVELOPE])
        at = self.chance.randrange(len(cards))
        alike = next(part for part in self.categories.values() if cards[at] in part)
        cards[at] = self.chance.choice([card for card in alike if card == cards[at] or card not in cards])
        outcome = "" if self._sometimes(0.1) else ": right" if cards == deal[ENVELOPE] else ": wrong"
        return f"{mover} {'guesses' if self.numbered else 'accuses'} {', '.join(cards)}{outcome}"

    def _glimpse(self, deal: Categories) -> str:
        place = self.chance.choice([place for place, cards in self.deal.items() if cards])
        has = bool(deal[place]) and self._sometimes(0.4)
        cards = [card for card in self.cards if (card in deal[place]) == has]
        seen = self.chance.sample(cards, min(len(cards), self.chance.randint(1, 2 if has else 4)))
        return f"{place} {'has' if has else 'lacks'} {', '.join(seen)}"

    def _question(self, mover: str, deal: Categories) -> str:
        asked = self.chance.choice([player for player in self.players if player != mover])
        if not self.numbered and self.me not in (mover, asked):
            return f"{mover} asks {asked}"
        cards = self.chance.sample(self.cards, self.chance.randint(1, len(self.cards) // 2) if self.numbered else 1)
        answer = "" if self._sometimes(0.05) else f": {self.reply(mover, asked, cards, deal)}"
        return f"{mover} asks {asked} about {', '.join(cards)}{answer}"

    def reply(self, mover: str, player: str, cards: Sequence[str], deal: Categories) -> str:
        held = [card for card in cards if card in deal[player]]
        if self._sometimes(0.05):
            return "unknown"
        seen = self.me in (mover, player) and self.game != "ultimate-detective"
        return "passes" if not held else f"shows {self.chance.choice(held)}" if seen else "shows"

    def suggestion(self, mover: str, cards: Sequence[str], deal: Categories) -> str:
        seat = self.players.index(mover)
        queue = [*self.players[seat + 1 :], *self.players[:seat]][: 1 if self.answering == "next" else None]
        replies: dict[str, str] = {}
        for player in queue:
            replies[player] = self.reply(mover, player, cards, deal)
            if self.answering == "first" and replies[player].startswith("shows"):
                break
        shown = any(reply.startswith("shows") for reply in replies.values())
        ending = []
        if shown and len(replies) < len(queue) and self._sometimes(0.05):
            ending = [f"{queue[-1]} unknown"]  # never asked, and noted as skipped
        elif not shown and (self.plain or self._sometimes(0.6)):
            ending = ["nobody shows"]
        elif not shown:
            replies = dict(list(replies.items())[: self.chance.randint(0, len(replies))])  # the rest went unseen
        spelt = self.chance.choice([0, 0.5, 1])
        said = [f"{player} {reply}" for player, reply in replies.items() if reply != "passes" or self._sometimes(spelt)]
        return f"{mover} suggests {', '.join(cards)}: {', '.join(said + ending)}".removesuffix(": ")
