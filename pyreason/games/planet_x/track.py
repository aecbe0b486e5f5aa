"""The time track of a game, read from the referee: each player's time, who moves next, and what is due before that."""

from functools import cached_property

from pyreason.engine.rules.vocabulary import GAME_OVER
from pyreason.engine.terms import name_term, text_of
from pyreason.games.planet_x.host import PlanetHost, sky_of
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.play.state import State
from pyreason.play.tally import TalliedState, replayed
from pyreason.play.translation import Decision


class TimeTrack:
    def __init__(self, state: State) -> None:
        assert isinstance(state, TalliedState)
        assert isinstance(state.referee.game, PlanetHost)
        self.state = state
        self.host = state.referee.game
        facts = state.standing
        names = self.host.names
        times = dict(facts["time", 2])
        self.times = {name: times.get(seat, 0) for seat, name in names.items()}
        self.finder = next((names[seat] for (seat,) in facts["finder", 1]), None)
        going_on = not (self.finder or facts[GAME_OVER])
        self.mover = next((name for seat, name in names.items() if going_on and (seat,) in facts["turn_of", 1]), None)
        """Who takes the next turn, once all else that is due is done."""
        self.behind = {names[seat]: behind for seat, behind in facts["chance_left", 2]}
        """For each player who has a last chance left, how far they are behind the finder."""

    @classmethod
    def of(cls, log: Log) -> "TimeTrack":
        """The pawns stand where they do even if the answers clash."""
        return cls(replayed(log))

    def offer(self, player: str, word: str) -> Decision:
        """What this player could do, if such a decision were theirs now."""
        return self.state.offer(name_term(player), word)

    @cached_property
    def sky(self) -> list[int]:
        return sky_of(self.state, name_term(self.mover)) if self.mover else []

    def in_words(self) -> str:
        """Where the game stands, short enough for a phone's heading."""
        alone = len(self.times) == 1
        if self.mover:
            whose = "Time" if alone else f"{self.mover} to move: time"
            sky = f", sky {self.sky[0]} to {self.sky[-1]}" if self.sky else ""
            return f"{self.notice} {whose} {self.times[self.mover]}{sky}.".lstrip()
        return f"{'You' if alone else self.finder} found Planet X. {self.notice}" if self.finder else self.notice

    @property
    def notice(self) -> str:
        """What is due other than a turn, or how the game ended."""
        facts = self.state.standing
        names = self.host.names
        if not facts["due", 2]:
            winners = [names[seat] for seat in self.state.result()[1] if len(names) > 1]
            return f"The game is over: {self.host.score(self.state)}." + f" {listing(winners)} won." * bool(winners)
        player, word = facts["due", 2][0]
        match word, facts["next_review" if word == "review" else "under_way", 1]:
            case "review", [((_, sector, _),)]:
                whose = f"{names[player]}'s" if len(names) > 1 else "Your"
                return f"{whose} theory on sector {sector} is due for review."
            case "conference", [((_, name),)]:
                return f"Conference {text_of(name).upper()} is due."
        return {"theory": "A theory phase is due.", "last_chance": f"Last chance: {listing(self.behind)}."}.get(
            word, ""
        )
