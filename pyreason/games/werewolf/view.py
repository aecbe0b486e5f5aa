"""All that a strategy is given: what follows from the header alone, and one player's view of a game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import TypeAlias

import numpy as np

from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import form_of
from pyreason.engine.terms import Function, Term, name_term, show, sort_key, text_of
from pyreason.engine.worlds import unpack
from pyreason.games.werewolf.events import Accusation, Action, Claim, Deal, NightEvent, Pass, Vote, Waking
from pyreason.games.werewolf.game import Werewolf, claim_of, claim_term
from pyreason.games.werewolf.nights import Nights, Odds
from pyreason.games.werewolf.stories import bluffs, honest_claim
from pyreason.model.game import AddedMove
from pyreason.play.belief import Weighed
from pyreason.play.referee import Referee
from pyreason.play.state import Seat
from pyreason.play.translation import Step

DayEvent: TypeAlias = Claim | Accusation | Vote | Pass | AddedMove

STANDS, SPEAKER, CURRENT_ROUND = ("stands", 2), ("speaker", 2), ("current_round", 2)
_MOST_NIGHTS, _NIGHTS_TO_DEAL_FROM, _NIGHTS_A_SEAT = 500_000, 1 << 16, 1 << 12
_CACHED_CELLS, _KEPT = 1 << 26, 1 << 16


@lru_cache(_KEPT)
def day_event(game: Werewolf, move: Term, answer: Term | None) -> DayEvent | None:
    """None for what was not heard, and for a move of the night."""
    match move:
        case ("claim", _):
            return claim_of(game.table, answer)
        case ("accuse" | "vote" as verb, player, target):
            return (Vote if verb == "vote" else Accusation)(game.place_name(player), game.place_name(target))
        case ("pass", player):
            return Pass(game.place_name(player))
    return AddedMove(move, answer) if game.added_moves and game.added_moves.among([move]) else None


class CommonKnowledge:
    """What anyone could work out before the deal. It is shared by all the games of one header."""

    def __init__(self, game: Werewolf, referee: Referee) -> None:
        self.game, self.table, self._referee = game, game.table, referee
        self.exact = (referee.deals.worlds or np.inf) <= _MOST_NIGHTS
        self.nights = Nights(game, referee.deals.columns(_MOST_NIGHTS if self.exact else _NIGHTS_TO_DEAL_FROM))
        """All of them if `exact`, and otherwise a sample."""
        self.listing = referee.listing_of(self.nights.worlds)
        facts, name = referee.header.facts, game.item_name
        self.rates = {text_of(who): percent / 100 for who, percent in facts("rate", 2)}
        """Those of the model of lying, like the shares below: see `asp/werewolf/lying.lp`."""
        self.rates["declines"] = sum(percent for (percent,) in facts("decline_rate", 1)) / 100
        self.bluff_shares: dict[str, int] = {name(role): shares for role, shares in facts("bluff", 2)}
        self.story_shares = {(name(role), name(card)): shares for role, card, shares in facts("story_share", 3)}
        self.claim_rounds = sum(stage == "claim" for _, stage in facts("day_round", 2))
        turns = sorted(facts("turn", 3), key=lambda of: sort_key(of[2]))
        self.turns = {turn: self.table.roles[name(role)] for turn, role, _ in turns}
        """The role of each turn, in the order of the night."""
        self.night = cache(self._night)
        self.true, self._standing = lru_cache(_KEPT)(self._true), lru_cache(_KEPT)(self._standing_of_one)
        self._unswayed: dict[Function, Odds | None] = {}

    def _night(self, player: str, sees: tuple[Term, ...]) -> tuple[NightEvent, ...]:
        """The entries of a log for what a player saw."""
        cards = (card for card, role in self.table.roles.items() if ("dealt", name_term(player), role.term) in sees)
        turns = (entry for turn in self.turns for entry in self.entries(player, sees, turn))
        return (*(Deal(player, card) for card in cards), *turns)

    def entries(self, player: str, sees: Sequence[Term], turn: Term) -> Iterator[NightEvent]:
        if ("meeting", turn) in sees:
            yield Waking(player, tuple(other for other in self.table.players if ("awake", name_term(other)) in sees))
        options = self.turns[turn].options.get(player, [])
        if ("did", turn, "nothing") in sees and options and options[0].deeds:
            yield Action(player, options[0].deeds[0].verb, ())
        for option in (option for option in options if ("did", turn, option.term) in sees):
            seen = (term[3:] for term in sees if isinstance(term, tuple) and term[:3] == ("saw", turn, option.term))
            cards = {self.game.place_name(place): self.game.item_name(card) for place, card in seen}
            yield from option.entries(player, cards)

    def _true(self, predicate: Predicate, bits: int, steps: tuple[Step, ...]) -> list[Function]:
        question = self._referee.watched[predicate]
        return self._referee.true(question, bits, self._referee.log_for(question, steps), predicate)[predicate]

    def public(self, predicate: Predicate, seat: Seat) -> list[Function]:
        """The true atoms of a predicate of the day, at a seat's last decision."""
        return self.true(predicate, seat.public, tuple(seat.steps) if self._referee.reads_log else ())

    def standing(self, heard: Iterable[object]) -> list[tuple[Claim, bool]]:
        """The claims that the rules weigh, each with whether its maker has changed role."""
        said: dict[str, list[Claim]] = {}
        for claim in heard:
            if isinstance(claim, Claim):
                said.setdefault(claim.player, []).append(claim)
        return [each for claims in said.values() for each in self._standing(*claims)]

    def _standing_of_one(self, *claims: Claim) -> list[tuple[Claim, bool]]:
        player, told = name_term(claims[0].player), partial(claim_term, self.table)
        stands = self._true(STANDS, 0, tuple(Step(player, ("claim", player), told(claim)) for claim in claims))
        weighed = [claim for claim in dict.fromkeys(claims) if any(of[0] == told(claim) for of in stands)]
        return [(claim, claim is weighed[0] and stands[0][1] == "true") for claim in weighed]

    def odds(self, seat: Seat, me: str, claims: Sequence[Claim], added: Sequence[AddedMove]) -> Odds:
        """From a seat's belief with the weights of the claims on top, or failing that, from the sheet of its log."""
        belief, key = seat.belief, (me, seat.sees, *added)
        if self.exact and not isinstance(belief, Weighed):
            if key not in self._unswayed:
                if len(self._unswayed) * self.listing.size > _CACHED_CELLS:
                    self._unswayed.clear()
                shared = belief.window.rows.listing is self.listing
                self._unswayed[key] = Odds(self.nights, me, belief.weights()) if shared else None
            if odds := self._unswayed[key]:
                return odds.after(self.standing(claims)) if claims else odds
        log = belief.log.keeping(()).add_events([*self.night(me, seat.sees), *claims, *added])
        assert log.knowledge
        nights = Nights(self.game, log.knowledge.columns(_NIGHTS_A_SEAT))
        fits = unpack(nights.seeing(seat.player, seat.sees), nights.worlds.size)
        return Odds(nights, me, nights.weights * (fits if fits.any() else 1))  # a sample may miss them all


class View:
    """One player's. `move` returns a line of a log, or its event, or None to pass."""

    def __init__(self, common_knowledge: CommonKnowledge, seat: Seat) -> None:
        self.common_knowledge, self.table, self.random = common_knowledge, common_knowledge.table, seat.random
        self.me = self.table.players[seat.number]
        self.others = self.table.others(self.me)
        self.night = common_knowledge.night(self.me, seat.sees)
        self.hiding = "hiding" in seat.sees
        """Whether, for all that the night told me, I am against the village."""
        self.stage = "claim"
        self._seat, self._read, self._events = seat, 0, list[DayEvent]()
        self._odds: dict[Function, Odds] = {}

    @cached_property
    def sees(self) -> tuple[Term, ...]:
        """Terms that a house rule shows me, through `sees_at_start/2`."""
        usual = ("hiding", *(("dealt", self._seat.player, role) for role in self.common_knowledge.game.item_names))
        night = (("meeting", 1), ("awake", 1), ("did", 2), ("saw", 4))
        return tuple(term for term in self._seat.sees if term not in usual and form_of(term) not in night)

    @cached_property
    def truth(self) -> Claim:
        """My whole night, as a claim."""
        claim = honest_claim(self.night)
        assert claim
        return claim

    @property
    def bluffs(self) -> list[Claim]:
        """Every whole story that would put me on the village's side."""
        return bluffs(self.table, self.me)

    @property
    def order(self) -> tuple[str, ...]:
        """In which the players speak."""
        speakers = sorted(self.common_knowledge.public(SPEAKER, self._seat))
        return tuple(self.common_knowledge.game.place_name(player) for _, player in speakers)

    @property
    def round(self) -> int:
        number: int = self.common_knowledge.public(CURRENT_ROUND, self._seat)[0][0]
        return number

    @property
    def _legal(self) -> Mapping[Term, float]:
        return self._seat.decision.moves if self._seat.decision else {}

    @property
    def may_claim(self) -> bool:
        return ("claim", self._seat.player) in self._legal

    @property
    def may_pass(self) -> bool:
        return ("pass", self._seat.player) in self._legal

    @property
    def targets(self) -> tuple[str, ...]:
        """Whom I may accuse or vote for, from the one seated next."""
        stage, me, legal = self.stage, self._seat.player, self._legal
        return tuple([other for other in (*self.others, self.me) if (stage, me, name_term(other)) in legal])

    @property
    def added_moves(self) -> list[str]:
        """The legal moves that a house rule adds, as lines of a log."""
        added = self.common_knowledge.game.added_moves
        return [show(move) for move in added.among(self._legal)] if added else []

    @property
    def events(self) -> list[DayEvent]:
        """All that I have noticed of the day."""
        steps, game = self._seat.steps, self.common_knowledge.game
        if self._read < len(steps):
            self._events += filter(None, [day_event(game, step.move, step.answer) for step in steps[self._read :]])
            self._read = len(steps)
        return self._events

    @property
    def heard(self) -> tuple[Claim | Accusation, ...]:
        """What I have heard so far, my own words too."""
        return tuple([event for event in self.events if isinstance(event, (Claim, Accusation))])

    @property
    def votes(self) -> dict[str, str]:
        """Mine, and those that a house rule has let me hear."""
        return {event.player: event.target for event in self.events if isinstance(event, Vote)}

    @property
    def accusations(self) -> dict[str, str]:
        return {event.player: event.target for event in self.events if isinstance(event, Accusation)}

    @property
    def claims(self) -> Mapping[str, Claim]:
        """The one that stands, for each player who has one. If the rules weigh several, the last."""
        return {claim.player: claim for claim, _ in self.common_knowledge.standing(self.events)}

    def odds(self, weighing: Iterable[Claim | Accusation] | None = None) -> Odds:
        """My sheet's odds: from my night and all the claims that I have heard, or only those given here."""
        heard = self.events if weighing is None else weighing
        claims = [event for event in heard if isinstance(event, Claim) and event.player != self.me]
        added = [event for event in self.events if isinstance(event, AddedMove)]
        if (odds := self._odds.get(key := (*claims, *added))) is None:
            odds = self._odds[key] = self.common_knowledge.odds(self._seat, self.me, claims, added)
        return odds
