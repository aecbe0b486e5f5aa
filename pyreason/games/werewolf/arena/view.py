"""All that a strategy is given."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random

from pyreason.games.werewolf.advice.stories import honest_claim
from pyreason.games.werewolf.arena.beliefs import Belief, Believers
from pyreason.games.werewolf.arena.common_knowledge import CommonKnowledge
from pyreason.games.werewolf.arena.day_rules import Stage
from pyreason.games.werewolf.arena.nights import OwnNight
from pyreason.games.werewolf.events import Accusation, Claim


class View:
    """One player's. `move` answers with the stage's event or its log line, or with None to pass, if `may_pass`."""

    def __init__(
        self, believers: Believers, common_knowledge: CommonKnowledge, night: OwnNight, random: Random
    ) -> None:
        self._believers, self._night = believers, night
        self.table = believers.rulings.table
        self.common_knowledge = self.lore = common_knowledge
        """What follows from the header alone. `lore` is its name in release 1."""
        self.me = night.events[0].player
        self.others = self.table.others(self.me)
        self.night = night.events
        self.sees = night.sees
        """Terms that a house rule shows me, through `sees_at_start/2`."""
        self.hiding = night.hiding
        """Whether, for all that the night told me, I am against the village."""
        self.order: tuple[str, ...] = ()
        """In which the players speak."""
        self.heard: tuple[Claim | Accusation, ...] = ()
        """What I have heard so far, my own words too."""
        self.votes: dict[str, str] = {}
        """Those that a house rule has let me hear."""
        self.random = random
        self.stage: Stage = "claim"
        self.round = 1
        self.targets: tuple[str, ...] = ()
        """Whom I may accuse or vote for, from the one seated next."""
        self.may_pass = True

    @cached_property
    def truth(self) -> Claim:
        """My whole night, as a claim."""
        claim = honest_claim(self.night)
        assert claim
        return claim

    @property
    def bluffs(self) -> list[Claim]:
        """Every whole story that would put me on the village's side."""
        return self._believers.rulings.bluffs(self.me).claims

    @property
    def claims(self) -> Mapping[str, Claim]:
        """The one that stands, for each player who has one. If the rules weigh several, the last."""
        records = self._believers.rulings.records.after(self.heard)
        return {player: record.weighed[-1] for player, record in records.items() if record.weighed}

    @property
    def accusations(self) -> dict[str, str]:
        return {event.player: event.target for event in self.heard if isinstance(event, Accusation)}

    def odds(self, weighing: Iterable[Claim | Accusation] | None = None) -> Belief:
        """My sheet's odds: from my night and all that I have heard, or only what is given here."""
        heard = self.heard if weighing is None else weighing
        claims = tuple(event for event in heard if isinstance(event, Claim) and event.player != self.me)
        return self._believers.belief(self._night, claims)
