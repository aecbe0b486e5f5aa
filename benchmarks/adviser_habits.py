"""Whether the advice on gambling, and the rule for which card to show, win games. Too slow for `make bench`:

    python -m benchmarks.adviser_habits gamble --games 600
    python -m benchmarks.adviser_habits show --games 30000

Three `unknown` players play Clue on Kripke Clue's deck, whose deals are few enough for a game to be quick. One of them
follows that piece of advice, from every seat in turn, and then meets the same games without it.
"""

from argparse import ArgumentParser

import pyreason
from pyreason.advice.base import Request
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.frames import difference
from pyreason.games.clue.accusing import WORTH_WEIGHING
from pyreason.games.clue.adviser import advise
from pyreason.games.clue.events import Cards, Suggestion
from pyreason.games.clue.view import View


class Unknown(pyreason.Strategy):
    def move(self, view: View) -> Cards:
        parts = view.categories.values()
        return tuple(view.random.choice([card for card in cards if not view.knows(card)] or cards) for cards in parts)


class Gambling(Unknown):
    def accuse(self, view: View) -> Cards | None:
        if view.solution or not (view.events and isinstance(last := view.events[-1], Suggestion)):
            return view.solution
        favourites = [max(view.odds("envelope", card) for card in cards) for cards in view.categories.values()]
        if last.player != view.me or min(favourites) < WORTH_WEIGHING:
            return None
        accusation = advise(sheet_of(log := view.log()), Request(top=1)).extras["accusation"]
        return log.read(accusation["move"]).cards if accusation["now"] else None


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("advice", choices=("show", "gamble"))
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edition", default="kripke")
    arguments = parser.parse_args()

    def rows(player: object):
        seats, setup = [player, "unknown", "unknown"], f"edition: {arguments.edition}\n"
        played = pyreason.simulate("clue", seats, arguments.games, arguments.seed, setup=setup, rotate=True, workers=1)
        return played.query("entrant == 1")

    advised, plain = map(
        rows, ("unknown", "unknown:show=random") if arguments.advice == "show" else (Gambling, Unknown)
    )
    gain = difference(advised, plain)
    wins = f"{advised['won'].mean():.1%} with the advice, {plain['won'].mean():.1%} without"
    print(f"{wins}: a gain of {gain.low:+.1%} to {gain.high:+.1%} (95%, paired by deal)")


if __name__ == "__main__":
    main()
