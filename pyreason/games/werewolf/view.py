"""All that a strategy is given: what follows from the header alone, and one player's view of a game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeAlias
from weakref import ref

import numpy as np

from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import form_of
from pyreason.engine.terms import Function, Term, name_term, show, sort_key, text_of
from pyreason.engine.worlds import as_int, unpack
from pyreason.errors import LogError
from pyreason.games.werewolf.events import Accusation, Action, Claim, Deal, NightEvent, Pass, Vote, Waking
from pyreason.games.werewolf.game import Werewolf, claim_of
from pyreason.games.werewolf.nights import Nights, Odds
from pyreason.games.werewolf.roles import Role
from pyreason.games.werewolf.stories import bluffs, honest_claim
from pyreason.model.game import AddedMove
from pyreason.play.belief import Belief, Window
from pyreason.play.referee import Referee
from pyreason.play.state import Seat
from pyreason.play.translation import Decision, Offer, Step

DayEvent: TypeAlias = Claim | Accusation | Vote | Pass | AddedMove

STANDS = ("stands", 2)
SPEAKER = ("speaker", 2)
CURRENT_ROUND = ("current_round", 2)
_USUAL_SIGHTS = (("hiding", 0), ("meeting", 1), ("awake", 1), ("did", 2), ("saw", 4))
_MOST_NIGHTS = 500_000
_NIGHTS_TO_DEAL_FROM = 1 << 16
_NIGHTS_A_SEAT = 1 << 12
_CACHED_CELLS = 1 << 26
_KEPT = 1 << 16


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


def steps_of(game: Werewolf, event: Any) -> list[Step]:
    if isinstance(event, AddedMove):
        return [Step(None, event.move, event.answer)]
    facts: list[Any] = game.facts(0, event)
    return [Step(name_term(event.player), *fact[2:]) for fact in facts if fact[0] == "logged"]


class CommonKnowledge:
    """What anyone could work out before the deal. It is shared by all the games of one header."""

    def __init__(self, game: Werewolf, referee: Referee) -> None:
        self.game = game
        self.table = game.table
        self._referee = referee
        self.exact = (referee.deals.worlds or np.inf) <= _MOST_NIGHTS
        self.nights = Nights(game, referee.deals.columns(_MOST_NIGHTS if self.exact else _NIGHTS_TO_DEAL_FROM))
        """All of them if `exact`, and otherwise a sample."""
        self.listing = referee.listing_of(self.nights.worlds)
        facts = referee.header.facts
        name = game.item_name
        self.rates = {text_of(who): percent / 100 for who, percent in facts("rate", 2)}
        """Those of the model of lying, like the shares below: see `asp/werewolf/lying.lp`."""
        self.rates["declines"] = sum(percent for (percent,) in facts("decline_rate", 1)) / 100
        self.bluff_shares: dict[str, int] = {name(role): shares for role, shares in facts("bluff", 2)}
        self.story_shares = {(name(role), name(card)): shares for role, card, shares in facts("story_share", 3)}
        self.claim_rounds = sum(stage == "claim" for _, stage in facts("day_round", 2))
        turns = sorted(facts("turn", 3), key=lambda of: sort_key(of[2]))
        self.turns = {turn: self.table.roles[name(role)] for turn, role, _ in turns}
        """The role of each turn, in the order of the night."""
        self.own_night = lru_cache(_CACHED_CELLS // self.listing.size)(partial(OwnNight, self))
        self.weighed = lru_cache(1024 if self.listing.size < 50_000 else 32)(
            lambda odds, *claims: odds.after(self.standing(claims))
        )
        self._standing = lru_cache(_KEPT)(self._standing_of_one)

    def true(self, predicate: Predicate, bits: int, steps: Sequence[Step]) -> list[Function]:
        """The true atoms of a predicate of the day, in a public state and after these steps."""
        question = self._referee.watched[predicate]
        return question.atoms(bits, self._referee.log_for(question, steps) if question.reads_log else ())[predicate]

    def standing(self, heard: Iterable[object]) -> list[tuple[Claim, bool]]:
        """The claims that the rules weigh, each with whether its maker has changed role."""
        said: dict[str, list[Claim]] = {}
        for claim in heard:
            if type(claim) is Claim:
                said.setdefault(claim.player, []).append(claim)
        return [each for claims in said.values() for each in self._standing(*claims)]

    def _standing_of_one(self, *claims: Claim) -> list[tuple[Claim, bool]]:
        steps = [step for claim in claims for step in steps_of(self.game, claim)]
        changed = {claim_of(self.table, told): flag == "true" for told, flag in self.true(STANDS, 0, steps)}
        weighed = [claim for claim in dict.fromkeys(claims) if claim in changed]
        return [(claim, changed[claim] and claim is weighed[0]) for claim in weighed]


class OwnNight:
    """What one player saw at night. It is shared by all the games in which they see the same."""

    def __init__(self, known: CommonKnowledge, player: Term, sees: tuple[Term, ...]) -> None:
        self._known = known
        self._sees = sees
        self._player = player
        self.me = known.game.place_name(player)
        self.others = known.table.others(self.me)
        self.turns = [list(self._entries(*turn)) for turn in known.turns.items()]
        """The entries of a log for each turn of the night."""
        cards: dict[Term, Deal] = {
            ("dealt", player, role): Deal(self.me, name) for role, name in known.game.item_names.items()
        }
        self.entries = (*(cards[term] for term in sees if term in cards), *chain(*self.turns))
        if (truth := honest_claim(self.entries)) is None:
            raise LogError(f"the rules do not show {self.me} their own card, which a strategy needs")
        self.truth = truth
        self.steps = [step for entry in self.entries for step in steps_of(known.game, entry)]
        self.extras = tuple(term for term in sees if term not in cards and form_of(term) not in _USUAL_SIGHTS)
        """The terms that no entry can say."""
        self.window = (
            Window(known.listing.under(), 0, as_int(known.nights.seeing(player, sees))) if known.exact else None
        )
        self._unswayed: dict[Function, Odds | None] = {}

    def _entries(self, turn: Term, role: Role) -> Iterator[NightEvent]:
        me = self.me
        sees = self._sees
        game = self._known.game
        if ("meeting", turn) in sees:
            yield Waking(me, tuple(other for other in game.table.players if ("awake", name_term(other)) in sees))
        options = role.options.get(me, [])
        if ("did", turn, "nothing") in sees and options and options[0].deeds:
            yield Action(me, options[0].deeds[0].verb, ())
        for option in (option for option in options if ("did", turn, option.term) in sees):
            seen = (term[3:] for term in sees if isinstance(term, tuple) and term[:3] == ("saw", turn, option.term))
            yield from option.entries(me, {game.place_name(place): game.item_name(card) for place, card in seen})

    def odds(self, belief: Belief, claims: Sequence[Claim], added: Function) -> Odds:
        """The belief's, with the weights of the claims on top. Where it lists no nights, they are the log's."""
        known = self._known
        if known.exact and not belief.believes:
            if added not in self._unswayed:
                shared = belief.window.rows.listing is known.listing
                self._unswayed[added] = Odds(known.nights, self.me, belief.weights()) if shared else None
            if odds := self._unswayed[added]:
                return known.weighed(odds, *claims) if claims else odds
        log = belief.log.keeping(()).add_events([*self.entries, *claims, *added])
        assert log.knowledge
        nights = Nights(known.game, log.knowledge.columns(_NIGHTS_A_SEAT))
        fits = unpack(nights.seeing(self._player, self._sees), nights.worlds.size)
        return Odds(nights, self.me, nights.weights * (fits if fits.any() else 1))  # a sample may miss them all


class View:
    """One player's. `move` returns a line of a log, or its event, or None to pass."""

    def __init__(self, common_knowledge: CommonKnowledge, seat: Seat) -> None:
        self.common_knowledge = common_knowledge
        self.table = common_knowledge.table
        self.random = seat.random
        self.own_night = own = common_knowledge.own_night(seat.player, seat.sees)
        self.me = own.me
        self.others = own.others
        self.night = own.entries
        self.truth = own.truth
        """My whole night, as a claim."""
        self.sees = own.extras
        """Terms that a house rule shows me, through `sees_at_start/2`."""
        self.hiding = "hiding" in seat.sees
        """Whether, for all that the night told me, I am against the village."""
        self.stage = "claim"
        self._seat = ref(seat)  # the seat holds this view, and a cycle in every game would slow the arena by a tenth
        self._player = seat.player
        self._steps = seat.steps
        self._belief = seat.belief
        self._legal: Offer = {}
        self._public = 0
        self._read = len(own.steps)
        self._events: list[DayEvent] = []
        self._odds: dict[Function, Odds] = {}

    def present(self, decision: Decision) -> None:
        """The host calls this before it asks for a move."""
        seat = self._seat()
        assert seat
        self.stage = decision.word
        self._legal = decision.moves
        self._public = seat.public

    @property
    def bluffs(self) -> list[Claim]:
        """Every whole story that would put me on the village's side."""
        return bluffs(self.table, self.me)

    @property
    def order(self) -> tuple[str, ...]:
        """In which the players speak."""
        speakers = sorted(self.common_knowledge.true(SPEAKER, self._public, self._steps))
        return tuple([self.common_knowledge.game.place_name(player) for _, player in speakers])

    @property
    def round(self) -> int:
        number: int = self.common_knowledge.true(CURRENT_ROUND, self._public, self._steps)[0][0]
        return number

    @property
    def may_claim(self) -> bool:
        return ("claim", self._player) in self._legal

    @property
    def may_pass(self) -> bool:
        return ("pass", self._player) in self._legal

    @property
    def targets(self) -> tuple[str, ...]:
        """Whom I may accuse or vote for, from the one seated next."""
        legal = self._legal
        candidates = (*self.others, self.me)
        return tuple([other for other in candidates if (self.stage, self._player, name_term(other)) in legal])

    @property
    def added_moves(self) -> list[str]:
        """The legal moves that a house rule adds, as lines of a log."""
        added = self.common_knowledge.game.added_moves
        return [show(move) for move in added.among(self._legal)] if added else []

    @property
    def events(self) -> list[DayEvent]:
        """All that I have noticed of the day."""
        steps = self._steps
        game = self.common_knowledge.game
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
        return {event.player: event.target for event in self.events if type(event) is Accusation}

    @property
    def claims(self) -> Mapping[str, Claim]:
        """The one that stands, for each player who has one. If the rules weigh several, the last."""
        return {claim.player: claim for claim, _ in self.common_knowledge.standing(self.events)}

    def odds(self, weighing: Iterable[Claim | Accusation] | None = None) -> Odds:
        """My sheet's odds: from my night and all the claims that I have heard, or only those given here."""
        events = self.events
        heard = events if weighing is None else weighing
        claims = [each for each in heard if type(each) is Claim and each.player != self.me]
        added = tuple([each for each in events if type(each) is AddedMove])
        key = (*claims, *added)
        if (odds := self._odds.get(key)) is None:
            odds = self._odds[key] = self.own_night.odds(self._belief, claims, added)
        return odds
