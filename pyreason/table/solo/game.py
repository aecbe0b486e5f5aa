"""A solo game: the table, the bot, and every choice so far, which is all that a save needs."""

import hashlib
from dataclasses import replace
from functools import cached_property
from random import Random

from pyreason.arena.base import Strategy
from pyreason.arena.loop import decide
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.games.planet_x.advice.catalogue import catalogue_of
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.table import Choice, Table
from pyreason.games.planet_x.events import Action, Theory
from pyreason.games.planet_x.game import planet_x
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.table.solo.bots import BOT, BOT_FACTS, YOU, bot_for
from pyreason.table.solo.terms import Terms


class SoloGame:
    """You sit in seat 0, and move first."""

    def __init__(self, terms: Terms, options: RuleOptions | None = None) -> None:
        self.terms, self.options = terms, options or RuleOptions()
        self.header = ["game: planet-x", f"board: {terms.board}", f"players: {YOU}, {BOT}", f"me: {YOU}"]
        waivers = [shipped("asp") / "planet_x" / "release_1.lp"] if terms.release_1 else []
        options = replace(self.options, rules=(*self.options.rules, *waivers))
        self._empty_log = read_log("\n".join(self.header), "<solo>", options=options)
        self.game = planet_x(self._empty_log.game)
        catalogue = catalogue_of(self.game)
        if terms.facts not in (handicaps := catalogue.rulebook.scoring.starting_facts):
            raise LogError(f"a player starts with {listing(map(str, handicaps), 'or')} facts, not {terms.facts}")
        self._puzzle = make_puzzle(catalogue, Random(terms.code))
        self._begin()

    @property
    def choices(self) -> list[list[str]]:
        """Of both players, each as its lines without their answers."""
        events = ([choice] if isinstance(choice, Action) else choice for choice in self.table.choices)
        return [[self.game.write(event) for event in each] for each in events]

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
        """Raises LogError, and changes nothing, if the choice is not allowed."""
        decision, made = self.table.decision(), len(self.table.choices)
        self.table.check(choice)
        self.table.apply(choice)
        if decision and decision.seat == 0:
            self._yours.append(made)

    def undo(self) -> Choice:
        """Takes back your last choice, and all that followed it."""
        if not self._yours:
            raise LogError("there is nothing to undo")
        *kept, undone = self.table.choices[: self._yours[-1] + 1]
        self._begin()
        for choice in kept:
            self.decide(choice)
        return undone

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
        while (decision := self.table.decision()) and decision.seat == 1:
            # Seeded anew, so that a game goes on the same way once it is resumed or a move is undone.
            self.table.views[1].random.seed(f"{self.terms.code}/{len(self.table.choices)}")
            decide(self.table, decision, self._bot)

    def _begin(self) -> None:
        luck = [Random(f"{self.terms.code}/{player}") for player in (YOU, BOT)]
        self.table = Table(self.game, self._puzzle, (YOU, BOT), (self.terms.facts, BOT_FACTS[self.terms.board]), luck)
        self._yours: list[int] = []
        """The places of your choices among the table's."""

    @cached_property
    def _bot(self) -> Strategy:
        return bot_for(self.terms.level, self._puzzle, self.game)
