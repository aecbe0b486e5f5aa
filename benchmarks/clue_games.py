"""Random Clue games, dealt and answered in plain Python: positions for benchmarks, and an oracle for tests."""

import random
from dataclasses import dataclass

from pyreason.games.clue.table import ClueTable
from pyreason.games.reading import read_log

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon")


@dataclass(frozen=True)
class RandomGame:
    header: str
    entries: list[str]
    deal: dict[str, list[str]]
    """The true cards of each place."""

    def text(self, entries: int | None = None) -> str:
        return "\n".join([self.header, *self.entries[:entries], ""])


def random_game(
    seed: int,
    game: str = "clue",
    players: int = 4,
    turns: int = 20,
    *,
    extra_header: str = "",
    spectator: bool = False,
    state_hands: bool = True,
    slips: float = 0.0,
) -> RandomGame:
    """Ann's log. `slips` is the share of turns that are missed answers, wrong accusations or glimpses of a card."""
    chance = random.Random(seed)
    header = f"game: {game}\nplayers: {', '.join(NAMES[:players])}\n{extra_header}".strip()
    table: ClueTable = read_log(header).game.table
    deal = _deal(table, chance)
    if state_hands and not table.hands:
        header += f"\nhands: {', '.join(str(len(deal[player])) for player in table.players)}"
    me = None if spectator else "Ann"
    if me:
        header += f"\nme: Ann\nmy cards: {', '.join(deal[me])}"
    first = chance.randrange(players)
    movers = [table.players[(first + turn) % players] for turn in range(turns)]
    return RandomGame(header, [_turn(game, table, deal, mover, me, slips, chance) for mover in movers], deal)


def _secret(table: ClueTable, chance: random.Random) -> list[str]:
    hidden = [[card for card in cards if card not in table.face_up] for cards in table.deck.categories.values()]
    return [card for cards in hidden for card in chance.sample(cards, table.hidden or 1)]


def _deal(table: ClueTable, chance: random.Random) -> dict[str, list[str]]:
    deal = {"envelope": _secret(table, chance)}
    rest = [card for card in table.deck.cards if card not in (*deal["envelope"], *table.face_up)]
    chance.shuffle(rest)
    deal["table"] = [*table.face_up, *(rest.pop() for _ in range(table.face_down))]
    count = len(table.players)
    sizes = table.hands or chance.sample([len(rest[seat::count]) for seat in range(count)], count)
    return deal | {player: [rest.pop() for _ in range(size)] for player, size in zip(table.players, sizes, strict=True)}


def _turn(
    game: str,
    table: ClueTable,
    deal: dict[str, list[str]],
    mover: str,
    me: str | None,
    slips: float,
    chance: random.Random,
) -> str:
    cards = _secret(table, chance)
    if chance.random() < slips / 3:
        return f"{mover} accuses {', '.join(cards)}: {'right' if set(cards) == set(deal['envelope']) else 'wrong'}"
    if chance.random() < slips / 3:
        return f"{mover} {'has' if cards[-1] in deal[mover] else 'lacks'} {cards[-1]}"

    def reply(player: str) -> str:
        held = [card for card in cards if card in deal[player]]
        seen = me in (mover, player) and game != "ultimate-detective"
        return "passes" if not held else f"shows {chance.choice(held)}" if seen else "shows"

    if table.hidden:
        cards = chance.sample(table.deck.cards, chance.randint(1, max(2, len(table.deck.cards) // len(table.players))))
        asked = chance.choice(table.after(mover))
        return f"{mover} asks {asked} about {', '.join(cards)}: {reply(asked)}"
    replies = []
    for player in table.after(mover)[: 1 if table.answering == "next" else None]:
        replies.append(f"{player} {'unknown' if chance.random() < slips / 3 else reply(player)}")
        if table.answering == "first" and "shows" in replies[-1]:
            break
    return f"{mover} suggests {', '.join(cards)}: {', '.join(replies)}"
