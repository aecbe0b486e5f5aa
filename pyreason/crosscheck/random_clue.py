"""Random logs of the Clue family, dealt and answered without the rule files.

A log of the style "random" has all the forms that a log allows. The other styles are built round one argument that
solvers often lack, among ordinary entries.
"""

from collections.abc import Callable, Sequence
from itertools import chain, product
from random import Random

from pyreason.crosscheck.clue import DECKS, VARIANTS, Categories, who_answers
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.logs.names import player_names

_MOST_CONFINED = 8
"""Cards that two hands must come from. Beyond that a SAT solver takes long over the pigeonhole."""
Argument = tuple[list[str], str]
"""True entries, and one more that contradicts them."""


def deal_cards(
    categories: Categories, players: Sequence[str], chance: Random, hidden: int = 1, on_table: int = 0
) -> dict[str, list[str]]:
    """The cards of each place. Hands differ by one at most, and anyone may have the larger ones."""
    secret = [card for cards in categories.values() for card in chance.sample(cards, hidden)]
    rest = [card for card in chain(*categories.values()) if card not in secret]
    chance.shuffle(rest)
    order = chance.sample(players, len(players))
    hands = {player: rest[on_table + turn :: len(order)] for turn, player in enumerate(order)}
    return {ENVELOPE: secret, TABLE: rest[:on_table], **hands}


def random_log(game: str, style: str, chance: Random, sizes: Sequence[int]) -> list[str]:
    """The lines of a log. One random log in ten has a false entry, which often makes a contradiction."""
    table = _ArgumentTable(game, chance, sizes, plain=style != "random")
    if style == "random":
        count = chance.randint(0, 5 + 4 * len(table.players))
        false = chance.randrange(count) if count and chance.random() < 0.1 else None
        return [*table.header, *(table.entry(truthful=turn != false) for turn in range(count))]
    arguments: dict[str, list[Callable[[], Argument]]] = {
        "counting": [table.disjoint_answers, table.shared_cards, table.confined_hands],
        "accusations": [table.wrong_accusations],
        "full-hands": [table.full_hand, table.last_card, table.narrow_hand],
    }
    arguments["contradiction"] = list(chain(*arguments.values()))
    arguments["unknown-hands"] = [table.uneven_hands]
    entries, contradiction = chance.choice(arguments[style])()
    for _ in range(chance.randint(0, 4)):  # first, since a player who has accused makes no more moves
        entries.insert(0, table.put_to(chance.choice(table.players), table.naming(chance.choice(table.cards))))
    return [*table.header, *entries, *[contradiction] * (style == "contradiction")]


class _DealtTable:
    """A dealt game that writes its own log. A `plain` one has the printed deck and stated hands, and no lapses."""

    def __init__(self, game: str, chance: Random, sizes: Sequence[int], plain: bool = False) -> None:
        variant = VARIANTS[game]
        self.game, self.chance, self.plain = game, chance, plain
        self.players = player_names(chance.choices(sizes, [1 if count > 6 else 3 for count in sizes])[0])
        self.header = [f"game: {game}", f"players: {', '.join(self.players)}"]
        self.numbered = not variant.deck
        on_table = (
            4 if len(self.players) == 2 and self._sometimes(0.5) else chance.choice([0] * 8 + [1, 2]) * (not plain)
        )
        self.hidden = chance.randint(1, 4) if self.numbered else 1
        self.categories = self._numbers(on_table) if self.numbered else self._deck(variant.deck)
        self.cards = list(chain(*self.categories.values()))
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
        queue = who_answers(mover, self.players, self.answering)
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


class _ArgumentTable(_DealtTable):
    """It also writes the entries of each argument that solvers often lack."""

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
        """A question from the player before, but never me, as I would see the card. A liar always shows one."""
        deal, seat = self.deal | ({player: list(cards)} if lying else {}), self.players.index(player)
        skip = (
            self.players[seat - 1] == self.me and len(self.players) > 2 and (self.numbered or self.answering != "next")
        )
        mover = self.players[seat - 1 - skip]
        if self.numbered:
            return f"{mover} asks {player} about {', '.join(cards)}: {self.reply(mover, player, cards, deal)}"
        return self.suggestion(mover, cards, deal)

    def one_too_many(self, player: str, named: Sequence[str]) -> str:
        """A false entry, in which the player shows one more card than their hand has room for."""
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
