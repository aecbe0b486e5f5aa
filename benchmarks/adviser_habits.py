"""Whether the advice on which card to show, and on gambling, wins games. Too slow for `make bench`, so run on demand:

    python -m benchmarks.adviser_habits show --games 3000
    python -m benchmarks.adviser_habits gamble --games 600

Three `unknown` players play Clue on Kripke Clue's deck, whose deals are few enough for a game to be quick. One of them
follows that piece of advice, from every seat in turn, and then meets the same games without it.
"""

from argparse import ArgumentParser
from collections.abc import Sequence

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.frames import difference
from pyreason.games.clue.advice.accusing import WORTH_WEIGHING, verdict_of
from pyreason.games.clue.advice.showing import card_to_show
from pyreason.games.clue.arena.study import Unknown
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import CardQuestion, Suggestion


class Showing(Unknown):
    def show(self, view: View, asker: str, cards: Sequence[str]) -> str:
        usual = super().show(view, asker, cards)  # draws the same luck as the player that this one is compared with
        log = view.log().add_events([CardQuestion(asker, view.me, tuple(cards))])
        advice = card_to_show(sheet_of(log), log.game)
        return advice.cards[0] if advice else usual


class Gambling(Unknown):
    def accuse(self, view: View) -> tuple[str, ...] | None:
        if view.solution or not (view.events and isinstance(last := view.events[-1], Suggestion)):
            return view.solution
        favourites = [max(view.odds("envelope", card) for card in cards) for cards in view.categories.values()]
        if last.player != view.me or min(favourites) < WORTH_WEIGHING:
            return None
        verdict = verdict_of(sheet_of(view.log()), view.log().game, view.me)
        return verdict.accusation.cards if verdict.now else None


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

    advised = rows(Showing if arguments.advice == "show" else Gambling)
    for usual in ("unknown", "unknown:show=random")[: 1 + (arguments.advice == "show")]:
        plain = rows(usual)
        gain = difference(advised, plain)
        wins = f"{advised['won'].mean():.1%} with the advice, {plain['won'].mean():.1%} as {usual}"
        print(f"{wins}: a gain of {gain.low:+.1%} to {gain.high:+.1%} (95%, paired by deal)")


if __name__ == "__main__":
    main()
