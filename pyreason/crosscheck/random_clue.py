"""Random logs of the Clue family, which no edit to the rule files changes.

A log of the style "random" has all the forms that a log allows. The other styles are built round one argument that
solvers often lack, among ordinary entries.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, cycle, product
from random import Random

from pyreason.crosscheck.clue import who_answers
from pyreason.games.clue.game import table_of
from pyreason.games.clue.table import ENVELOPE, TABLE
from pyreason.games.reading import read_log
from pyreason.logs.names import player_names

_OTHER_DECKS = {
    "edition": ("2016",),
    "answers": ("first", "everyone"),
    "weapons": ("Rope, Axe, Trophy Cup, Bat, Pipe, Dagger, Wrench",),
    "category motives": ("Greed, Envy, Spite",),
}
_MOST_CONFINED = 8
"""Cards that two hands must come from. Beyond that a SAT solver takes long over the pigeonhole."""
Argument = Iterator[str]
"""True entries, and last one more that contradicts them."""


def random_log(game: str, size: int, style: str, chance: Random) -> list[str]:
    dealt = _ArgumentGame(game, size, chance, plain=style != "random")
    if style == "random":
        entries = [dealt.entry() for _ in range(chance.randint(0, 5 + 4 * size))]
    else:
        # Ordinary entries come first, since a player who has accused makes no more moves.
        entries = [dealt.entry() for _ in range(chance.randint(0, 4))]
        entries += chance.choice(dealt.arguments(style))
        if style != "contradiction":
            entries.pop()
    return dealt.header_lines() + entries


class DealtGame:
    """A deal, and true entries about it. A `plain` one has the printed deck, stated hands, my own, and no lapses."""

    def __init__(self, game: str, size: int, chance: Random, plain: bool = True) -> None:
        self.game = game
        self.chance = chance
        self.plain = plain
        self.players = player_names(size)
        self.numbered = game == "generalized-clue"
        on_table = chance.choice([1, 2, 4]) if self.sometimes(0.25) else 0
        self.header: dict[str, object] = {"game": game, "players": ", ".join(self.players), "face down": on_table}
        if self.numbered:
            self.header |= {"hidden": chance.randint(1, 4), "hands": chance.randint(1, 5)}
        else:
            self.header |= {key: chance.choice(values) for key, values in _OTHER_DECKS.items() if self.sometimes(0.08)}
        self.table = table_of(read_log("\n".join(self.header_lines())))
        self.cards = self.table.deck.cards
        self.categories = list(self.table.deck.categories.values())
        self.secret = [card for part in self.categories for card in chance.sample(part, self.table.hidden or 1)]
        rest = self.all_but(self.secret)
        chance.shuffle(rest)
        order = enumerate(chance.sample(self.players, size), on_table)  # so that anyone may have the larger hands
        self.deal = {player: rest[at::size] for at, player in order}
        self.me = "" if self.sometimes(0.15) else chance.choice(self.players)
        up = chance.randint(0, on_table)
        self.header |= {"face up": ", ".join(rest[:up]), "face down": on_table - up, "me": self.me}
        self.header["my cards"] = ", ".join(self.deal.get(self.me, ()))
        if not self.numbered and not self.sometimes(0.3):
            self.header["hands"] = ", ".join(str(len(self.deal[player])) for player in self.players)
        self.deal |= {ENVELOPE: self.secret, TABLE: rest[:on_table]}

    def header_lines(self) -> list[str]:
        return [f"{key}: {value}" for key, value in self.header.items() if value]

    def sometimes(self, odds: float) -> bool:
        return not self.plain and self.chance.random() < odds

    def all_but(self, cards: Collection[str]) -> list[str]:
        return [card for card in self.cards if card not in cards]

    def unnamed(self, cards: Collection[str]) -> Sequence[Sequence[str]]:
        """The categories from which a question that has these cards takes one more."""
        return [self.all_but(cards)] if self.numbered else [part for part in self.categories if not {*part} & {*cards}]

    def naming(self, cards: Collection[str], avoiding: Collection[str] = ()) -> list[str]:
        """The cards of a question that names these, and if it can, none of those."""
        parts = ([card for card in part if card not in avoiding] or part for part in self.unnamed(cards))
        return sorted([*cards, *map(self.chance.choice, parts)], key=self.cards.index)

    def entry(self) -> str:
        chance = self.chance
        player = chance.choice(self.players)
        card = chance.choice(self.cards)
        if self.sometimes(0.08):
            return self.accusation(player, self.naming(chance.sample(self.secret, len(self.secret) - 1)))
        if self.sometimes(0.1):
            place = chance.choice(self.table.places)
            return f"{place} {'has' if card in self.deal[place] else 'lacks'} {card}"
        if self.numbered:
            return self.put_to(player, chance.sample(self.cards, chance.randint(1, len(self.cards) // 2)))
        is_key = self.game == "ultimate-detective" and self.sometimes(0.2)
        return self.put_to(player, [card] if is_key else self.naming([]))

    def accusation(self, player: str, cards: Sequence[str]) -> str:
        outcome = "" if self.sometimes(0.1) else ": right" if {*cards} == {*self.secret} else ": wrong"
        return f"{player} accuses {', '.join(cards)}{outcome}"

    def put_to(self, player: str, cards: Sequence[str]) -> str:
        """A question by the player before. Some who passed are left for the reader to work out."""
        asker = self.table.after(player)[-1]
        if self.numbered or len(cards) == 1:
            return f"{asker} asks {player} about {', '.join(cards)}: {self._reply(asker, player, cards)}"
        said = []
        shown = False
        for other in who_answers(asker, self.players, self.table.answering):
            if not shown or self.table.answering == "everyone":
                reply = self._reply(asker, other, cards)
                if reply != "passes" or self.sometimes(0.4):
                    said.append(f"{other} {reply}")
                shown |= reply.startswith("shows")
        if not shown and not self.sometimes(0.4):
            said.append("nobody shows")
        return f"{asker} suggests {', '.join(cards)}: {', '.join(said)}".removesuffix(": ")

    def _reply(self, asker: str, player: str, cards: Sequence[str]) -> str:
        """In a plain game I do not note the card that I am shown, which would give the argument away."""
        held = [card for card in self.deal[player] if card in cards]
        if self.sometimes(0.05):
            return "unknown"
        if held and self.me in (asker, player) and self.sometimes(0.8):
            return f"shows {held[0]}"
        return "shows" if held else "passes"


class _ArgumentGame(DealtGame):
    """It also writes the entries of each argument that solvers often lack."""

    def arguments(self, style: str) -> list[Argument]:
        self.others = self.table.after(self.me)[::-1]
        first = self.others[0]
        pair = self.others[:2]
        few = sum(len(self.deal[player]) for player in pair) <= _MOST_CONFINED
        counting = [self.used_up(first, self.chance.randint(2, 3)), self.shared_cards()]
        counting.append(self.confined(*pair) if few else self.shared_cards())
        full = [self.used_up(first, 0), self.used_up(first, 1), self.confined(first)]
        styles = {"counting": counting, "full-hands": full, "accusations": [self.wrong_accusations()]}
        styles |= {"contradiction": list(chain(*styles.values())), "unknown-hands": [self.uneven_hands()]}
        return styles[style]

    def used_up(self, player: str, unseen: int) -> Argument:
        """Each unseen card of a hand must answer a question of its own, or the only one must answer two."""
        hand = self.deal[player]
        yield from (f"{player} has {card}" for card in hand[unseen:])
        named = list(hand)
        for card in hand[:unseen] * (2 if unseen == 1 else 1):
            cards = self.naming([card], avoiding=named)
            named += cards
            yield self.put_to(player, cards)
        yield f"{player} has {self.chance.choice(self.all_but(named) or self.secret)}"

    def confined(self, *players: str) -> Argument:
        """Some hands must come from as many cards as they hold, so nobody else holds any of those."""
        cards = [card for player in players for card in self.deal[player]]
        yield from (f"{player} lacks {', '.join(self.all_but(cards))}" for player in players)
        yield f"{ENVELOPE} has {cards[0]}"

    def shared_cards(self) -> Argument:
        """Two or three players each hold one of the same two or three cards, so nobody else does."""
        holders: dict[str, str] = {}
        for player in self.others[: self.chance.randint(2, 3)]:
            free = [card for part in self.unnamed(holders) for card in self.deal[player] if card in part]
            holders |= dict.fromkeys(free[:1], player)
        cards = self.naming(holders, avoiding=self.all_but(self.secret))
        for player in holders.values():
            yield self.put_to(player, cards)
            yield from (f"{player} lacks {card}" for card in cards if card not in holders)
        yield f"{ENVELOPE} has {min(holders)}"

    def wrong_accusations(self) -> Argument:
        """Four envelopes are left, and two or three wrong accusations together rule out what none does alone."""
        holders = {card: player for player in self.others for card in self.deal[player]}
        options = {card: [card] for card in self.secret}
        for card in self.chance.sample(self.secret, len(self.secret))[:2]:
            [alike] = self.unnamed(options.keys() - {card})
            if decoy := next((each for each in holders if each in alike), None):
                options[card].append(decoy)
                del holders[decoy]
        yield from (f"{player} has {card}" for card, player in holders.items())
        right, *wrong = product(*options.values())
        self.chance.shuffle(wrong)
        yield from map(self.accusation, cycle([*self.others, self.me]), wrong[: self.chance.choice([2, 3, 3])])
        yield self.accusation(self.me, right).replace("right", "wrong")

    def uneven_hands(self) -> Argument:
        """The header gives no sizes, so what is seen of some hands has to settle who has the larger ones."""
        if not self.numbered:
            del self.header["hands"]
        for player in self.others[: self.chance.randint(1, 3)]:
            *entries, denial = self.chance.choice([self.used_up(player, 0), self.confined(player)])
            yield from entries
        yield denial
