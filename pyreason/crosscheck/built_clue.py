"""Logs of the Clue family that are built round one argument which solvers often lack, among ordinary entries."""

from collections.abc import Callable, Sequence
from itertools import product
from random import Random

from pyreason.crosscheck.random_clue import DealtTable
from pyreason.games.clue.table import ENVELOPE

_MOST_CONFINED = 8
"""Cards that two hands must come from. Beyond that a SAT solver takes long over the pigeonhole."""
Argument = tuple[list[str], str]
"""True entries, and one more that contradicts them."""


def built_log(game: str, style: str, chance: Random, sizes: Sequence[int]) -> list[str]:
    """Its lines."""
    table = _Builder(game, chance, sizes, plain=True)
    arguments: dict[str, list[Callable[[], Argument]]] = {
        "counting": [table.disjoint_answers, table.shared_cards, table.confined_hands],
        "accusations": [table.wrong_accusations],
        "full-hands": [table.full_hand, table.last_card, table.narrow_hand],
    }
    arguments["contradiction"] = [argument for some in arguments.values() for argument in some]
    arguments["unknown-hands"] = [table.uneven_hands]
    entries, contradiction = chance.choice(arguments[style])()
    for _ in range(chance.randint(0, 4)):  # first, since a player who has accused makes no more moves
        entries.insert(0, table.put_to(chance.choice(table.players), table.naming(chance.choice(table.cards))))
    return [*table.header, *entries, *[contradiction] * (style == "contradiction")]


class _Builder(DealtTable):
    def others(self) -> list[str]:
        """All but me, in a random order."""
        return self.chance.sample([player for player in self.players if player != self.me], len(self.players) - 1)

    def hand(self, player: str) -> list[str]:
        return self.chance.sample(self.deal[player], len(self.deal[player]))

    def missing_from(self, *cards: str) -> list[str]:
        return [card for card in self.cards if card not in cards]

    def naming(self, *cards: str, avoiding: Sequence[str] = ()) -> list[str]:
        """The cards of a question that names these, and if it can, none of those."""
        parts = [self.missing_from(*cards)] if self.numbered else list(self.categories.values())
        rest = [part for part in parts if part and set(cards).isdisjoint(part)]
        added = [self.chance.choice([card for card in part if card not in avoiding] or part) for part in rest]
        return sorted([*cards, *added], key=self.cards.index)

    def put_to(self, player: str, cards: Sequence[str], lying: bool = False) -> str:
        """By the player before, but not by me, who would see the card. A lie is to show one whatever the hand."""
        deal, seat = self.deal | ({player: list(cards)} if lying else {}), self.players.index(player)
        skip = (
            self.players[seat - 1] == self.me and len(self.players) > 2 and (self.numbered or self.answering != "next")
        )
        mover = self.players[seat - 1 - skip]
        if self.numbered:
            return f"{mover} asks {player} about {', '.join(cards)}: {self.reply(mover, player, cards, deal)}"
        return self.suggestion(mover, cards, deal)

    def one_too_many(self, player: str, named: Sequence[str]) -> str:
        spare = self.missing_from(*named, *self.deal[player]) or self.cards
        return self.put_to(player, self.naming(self.chance.choice(spare), avoiding=[*named, *self.deal[player]]), True)

    def disjoint_answers(self) -> Argument:
        """A player answers as many questions with no card in common as they have cards left, so holds no other."""
        player, count = self.others()[0], self.chance.randint(2, 3)
        hand = self.hand(player)
        entries, named = [f"{player} has {card}" for card in hand[count:]], list(hand)
        for card in hand[:count]:
            named += (cards := self.naming(card, avoiding=named))
            entries.append(self.put_to(player, cards))
        return entries, self.one_too_many(player, named)

    def shared_cards(self) -> Argument:
        """Two or three players each hold one of the same two or three cards, so nobody else does."""
        holders: dict[str, str] = {}
        for player in self.others()[: self.chance.randint(2, 3)]:
            taken = [part for part in self.categories.values() if not self.numbered and holders.keys() & set(part)]
            if free := [card for card in self.hand(player) if all(card not in part for part in taken)]:
                holders[free[0]] = player
        cards = self.naming(*holders, avoiding=[card for player in self.players for card in self.deal[player]])
        entries = [self.put_to(player, cards) for player in holders.values()]
        for card in (card for card in cards if card not in holders):
            entries += [f"{player} lacks {card}" for player in holders.values() if card not in self.deal[player]]
        return entries, f"{ENVELOPE} has {self.chance.choice(list(holders))}"

    def confined_hands(self) -> Argument:
        """Two hands must come from as many cards as they hold, so nobody else holds any of those."""
        pair = self.others()[:2]
        cards = [card for player in pair for card in self.deal[player]]
        if len(cards) > _MOST_CONFINED:
            return self.shared_cards()
        entries = [f"{player} lacks {', '.join(self.missing_from(*cards))}" for player in pair]
        return entries, f"{ENVELOPE} has {self.chance.choice(cards)}"

    def wrong_accusations(self) -> Argument:
        """Four envelopes are left, and two or three wrong accusations together rule out what none does alone."""
        secret, others = self.deal[ENVELOPE], self.others()
        options, doubted = [[card] for card in secret], list[str]()
        for option in self.chance.sample(options, len(options)):
            part = next(part for part in self.categories.values() if option[0] in part)
            decoys = [card for player in others for card in self.deal[player] if card in part and card not in doubted]
            if decoys and len(doubted) < 2:
                option.append(self.chance.choice(decoys))
                doubted.append(option[1])
        entries = [f"{player} has {card}" for player in others for card in self.hand(player) if card not in doubted]
        right, *wrong = product(*options)
        self.chance.shuffle(wrong)
        verb, accusers = "guesses" if self.numbered else "accuses", [*others, self.me] * 2
        *accused, last = (
            f"{player} {verb} {', '.join(cards)}: wrong"
            for player, cards in zip(accusers, [*wrong, right], strict=False)
        )
        return [*entries, *accused[: self.chance.choice([2, 3, 3])]], last

    def full_hand(self, player: str | None = None) -> Argument:
        """Every card of a hand has been seen, so it holds no other."""
        player = player or self.others()[0]
        return [f"{player} has {card}" for card in self.hand(player)], self.one_too_many(player, [])

    def last_card(self) -> Argument:
        """All of a hand but one card has been seen, and that one has to answer two questions."""
        player = self.others()[0]
        last, *seen = self.hand(player)
        first = self.naming(last, avoiding=seen)
        second = self.naming(last, avoiding=[*seen, *first])
        entries = [*(f"{player} has {card}" for card in seen), self.put_to(player, first), self.put_to(player, second)]
        return entries, self.one_too_many(player, [*first, *second])

    def narrow_hand(self, player: str | None = None) -> Argument:
        """A player lacks all but as many cards as they hold, so holds those."""
        player = player or self.others()[0]
        hand = self.hand(player)
        return [f"{player} lacks {', '.join(self.missing_from(*hand))}"], f"{player} lacks {hand[0]}"

    def uneven_hands(self) -> Argument:
        """The header gives no sizes, so what is seen of some hands has to settle who has the larger ones."""
        if not self.numbered:
            self.header = [line for line in self.header if not line.startswith("hands:")]
        players = self.others()[: self.chance.randint(1, 3)]
        parts = [self.chance.choice([self.full_hand, self.narrow_hand])(player) for player in players]
        return [entry for entries, _ in parts for entry in entries], parts[0][1]
