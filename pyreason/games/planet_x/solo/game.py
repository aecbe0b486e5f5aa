"""A solo game: the table, the bot, and every choice so far, which is all that a save needs."""

import hashlib
from functools import cached_property
from random import Random

from pyreason.arena.base import Strategy
from pyreason.errors import LogError
from pyreason.games.log import Log
from pyreason.games.planet_x.advice.atlas import atlas_of
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.referee import choice_of
from pyreason.games.planet_x.arena.table import Choice, Table
from pyreason.games.planet_x.events import Action, Theory
from pyreason.games.planet_x.game import planet_x
from pyreason.games.planet_x.solo.bots import BOT, BOT_FACTS, YOU, bot_for
from pyreason.games.planet_x.solo.terms import Terms
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import listing


class SoloGame:
    """You sit in seat 0, and move first."""

    def __init__(self, terms: Terms, options: RuleOptions | None = None) -> None:
        self.terms, self.options = terms, options or RuleOptions()
        self.header = ["game: planet-x", f"board: {terms.board}", f"players: {YOU}, {BOT}", f"me: {YOU}"]
        self._empty_log = read_log("\n".join(self.header), "<solo>", options=options)
        self.game = planet_x(self._empty_log.game)
        atlas = atlas_of(self.game)
        if terms.facts not in (handicaps := atlas.rulebook.scoring.starting_facts):
            raise LogError(f"a player starts with {listing(map(str, handicaps), 'or')} facts, not {terms.facts}")
        self._puzzle = make_puzzle(atlas, Random(terms.code))
        luck = [Random(f"{terms.code}/{player}") for player in (YOU, BOT)]
        self.table = Table(self._puzzle, (YOU, BOT), (terms.facts, BOT_FACTS[terms.board]), luck)
        self.choices: list[list[str]] = []
        """Of both players, each as its lines without their answers."""

    @property
    def fingerprint(self) -> str:
        """Tells whether a code still makes the same game, and gives nothing away."""
        puzzle = self._puzzle
        clues = [*puzzle.topics.values(), *puzzle.conferences.values()]
        return hashlib.sha256(repr((puzzle.objects, clues, puzzle.luck)).encode()).hexdigest()[:16]

    @property
    def log(self) -> Log:
        """Yours."""
        return self._empty_log.add_events(self.table.views[0].events)

    def decide(self, choice: Choice) -> None:
        self.table.decide(choice)
        self.choices.append([self.game.write(each) for each in ([choice] if isinstance(choice, Action) else choice)])

    def replay(self, lines: list[str]) -> None:
        """One of another game's `choices`."""
        events = [self.game.read(line) for line in lines]
        theories = [event for event in events if isinstance(event, Theory)]
        if len(events) == 1 and isinstance(events[0], Action):
            self.decide(events[0])
        elif len(theories) == len(events):
            self.decide(theories)
        else:
            raise LogError("a choice is one move, or theories")

    def let_the_bot_play(self) -> None:
        """Until it is your turn, or the game is over."""
        while (decision := self.table.decision) and decision.seat == 1:
            view = self.table.views[1]
            view.random.seed(f"{self.terms.code}/{len(self.choices)}")  # so that a resumed game goes on the same way
            self.decide(choice_of(self._bot, decision, view, self.game))

    @cached_property
    def _bot(self) -> Strategy:
        return bot_for(self.terms.level, self._puzzle, self.game)
