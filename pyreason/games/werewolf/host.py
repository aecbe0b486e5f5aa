"""Werewolf in play: dealing a night, turning a strategy's lines into moves, and writing up a finished game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import compress, count, product
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import ANSWER, FINAL_SCORE, LOGGED
from pyreason.engine.terms import Function, Term, name_term, show
from pyreason.engine.worlds import Bits, group, unpack
from pyreason.errors import LogError
from pyreason.games.werewolf.events import Accusation, Claim, Deal, Vote
from pyreason.games.werewolf.game import Werewolf, part_facts
from pyreason.games.werewolf.nights import choice_in
from pyreason.games.werewolf.stories import all_claims
from pyreason.games.werewolf.strategies import STRATEGIES, Baseline
from pyreason.games.werewolf.view import CURRENT_ROUND, SPEAKER, STANDS, CommonKnowledge, DayEvent, View, day_event
from pyreason.logs.header import Header, as_field
from pyreason.logs.lines import Line
from pyreason.logs.words import listing
from pyreason.model.game import AddedMove
from pyreason.model.log import Log
from pyreason.play.belief import Belief, Window
from pyreason.play.host import Host, LogicStrategy, Row
from pyreason.play.listing import as_int
from pyreason.play.referee import Decision, Referee
from pyreason.play.seeds import Seeds
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import SAID, Speech, Step, Words

# A table takes as many of these as it needs.
_USUAL_ROLES = (
    *("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Insomniac", "Villager"),
    *("Minion", "Mason", "Mason", "Drunk", "Hunter", "Tanner", "Villager"),
)
_DIES, _PARTS = ("dies", 1), (("part", 4), ("declining", 1))
_TALK = Claim | Accusation | AddedMove


class DealtNight(NamedTuple):
    bits: int
    dealt: dict[str, str]
    daybreak: dict[str, str]
    teams: dict[str, str]
    sights: list[list[tuple[Term, ...]]]
    """For each seat, what it is shown under each of its choices of a look, which a night leaves open."""


class WerewolfHost(Host):
    strategies = STRATEGIES
    usual_seats = ("reasoner", "baseline", "baseline")
    words = Words(
        heard=("all_hear", 3),
        heard_by_one=("one_hears", 4),
        sees=None,
        score=("standing_score", 2),
        winner=("final_winner", 1),
    )
    log_predicates = (LOGGED, *_PARTS)
    move_predicates = (ANSWER,)
    evidence_only = (("followed", 1), ("declined", 1), ("last_vote", 2))
    watched = (_DIES, ("votes", 2), STANDS, SPEAKER, CURRENT_ROUND)
    unlisted = ("night", "claim")
    state_is_public = True
    game: Werewolf

    def __init__(self, game: Werewolf, players: Sequence[str]) -> None:
        super().__init__(game, players)
        self._night, self._move = lru_cache(4096)(self._night_at), lru_cache(4096)(self._move_of)
        self._start, self._log = lru_cache(2048)(self._start_of), cache(self._log_for)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return f"roles: {', '.join(_USUAL_ROLES[: seats + 3])}"

    @cached_property
    def referee(self) -> Referee:
        """The votes are the one part of the state that is kept from the seats."""
        referee = Referee(self)
        secret = (show(("true_now", ("voted", *pair))) for pair in product(self.seats, repeat=2))
        referee.public &= ~referee.inputs.bits(secret)
        return referee

    @cached_property
    def common_knowledge(self) -> CommonKnowledge:
        return CommonKnowledge(self.game, self.referee)

    @cached_property
    def reads_speech(self) -> bool:  # type: ignore[override]
        """Only a rule that names `told`, or reads the log, can tell two claims apart."""
        outline, referee = outline_of(self.rules), self.referee
        needed = outline.needed_for(filter(None, (*referee.hearing, *referee.effects)))
        return referee.rulings.reads_log or any(
            "told(" in each.text for each in outline.statements if each.derives & needed
        )

    def spell(self, move: Term) -> tuple[Term, Iterable[Term]]:
        match move:
            case Speech(claim, told):
                return claim, [("answer", claim, told)]
            case ("claim", _):
                return move, [("answer", move, SAID)]
        return move, ()

    def logged(self, steps: Sequence[Step]) -> Iterator[Term]:
        yield from super().logged(steps)
        for step in steps:
            match step.answer:
                case ("told", _, _, _):
                    yield from part_facts(step.answer)

    def is_talk(self, step: Step) -> bool:
        return not isinstance(day_event(self.game, step.move, step.answer), AddedMove)

    def steps(self, log: Log) -> Iterator[Step]:
        """A player may change their vote, so only the last is a move."""
        if me := self.me(log):
            yield Step(me, ("keep_log", me))
        last_votes = {entry.event.player: entry for entry in log.moves if isinstance(entry.event, Vote)}
        for entry in log.moves:
            if not isinstance(entry.event, Vote) or entry is last_votes[entry.event.player]:
                yield from (step._replace(line=entry.line) for step in self._steps_of(entry.event))

    def _steps_of(self, event: Any) -> list[Step]:
        if isinstance(event, AddedMove):
            return [Step(None, event.move, event.answer)]
        facts: list[Any] = self.game.facts(0, event)
        return [Step(name_term(event.player), *fact[2:]) for fact in facts if fact[0] == "logged"]

    def line(self, move: Term) -> str:
        event = day_event(self.game, move, None)
        return self.game.write(event) if event else f"{self.name(cast(Function, move)[1])} claims ROLE"

    def start(self, seeds: Seeds) -> State:
        luck, (rows, cumulative) = seeds.random("deal"), self._deck
        row = int(luck.choices(rows, cum_weights=cumulative)[0])
        night, lots = self._night(row), luck.sample(self.seats, len(self.seats))
        seats = []
        for number, (player, sights) in enumerate(zip(self.seats, night.sights, strict=True)):
            seat = Seat(player, number, luck.choice(sights), seeds.random("seat", number))
            window, steps = self._start(player, seat.sees)
            seat.steps += steps
            seat.belief = Belief(self.referee, player, seat.steps, partial(self.log_of, seat), window)
            seats.append(seat)
        drawn = self.referee.inputs.bits(show(("true_now", ("lot", *lot))) for lot in zip(lots, count(1)))
        return State(self.referee, night.bits | drawn, luck, seats, (("night", row),))

    @cached_property
    def _deck(self) -> tuple[Any, Any]:
        """The rows of the nights, and their cumulative odds. They are sorted, so no solver's order moves a deal."""
        nights, worlds = self.common_knowledge.nights, self.common_knowledge.nights.worlds
        _, places = group(unpack(worlds.bits[[row for _, row in sorted(worlds.rows.items())]], worlds.size))
        return (rows := places.argsort()), nights.weights[rows].cumsum()

    @cached_property
    def _observed(self) -> tuple[list[Function], Bits]:
        """The atoms that are read off a dealt night, and their columns."""
        program = self.game.setup.catalogue(["simulated"])
        atoms = [(name, *of) for name in ("dealt", "holds", "side", "sees_at_start") for of in program.atoms(name, 2)]
        return atoms, self.common_knowledge.nights.columns(atoms)

    def _night_at(self, row: int) -> DealtNight:
        (atoms, columns), true = self._observed, defaultdict[Term, list[Function]](list)
        for at in _true_in(columns, row).nonzero()[0].tolist():
            true[atoms[at][0]].append(atoms[at][1:])
        dealt, daybreak, teams = (
            {self.game.place_name(place): self.game.item_name(item) for place, item in true[name]}
            for name in ("dealt", "holds", "side")
        )
        sights = [_sights(*(term for who, term in true["sees_at_start"] if who == player)) for player in self.seats]
        return DealtNight(self.common_knowledge.listing.under().bits(row), dealt, daybreak, teams, sights)

    def _start_of(self, player: Term, sees: tuple[Term, ...]) -> tuple[Window | None, list[Step]]:
        """The nights that a player thinks possible at daybreak, if all are listed, and their own night as moves."""
        known, name = self.common_knowledge, self.name(player)
        if not any(isinstance(entry, Deal) for entry in known.night(name, sees)):
            raise LogError(f"the rules do not show {name} their own card, which a strategy needs")
        window = Window(known.listing.under(), 0, as_int(known.nights.seeing(player, sees))) if known.exact else None
        return window, [step for entry in known.night(name, sees) for step in self._steps_of(entry)]

    def view(self, seat: Seat) -> View:
        return View(self.common_knowledge, seat)

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term:
        passing, view.stage = ("pass", decision.player), decision.word
        if len(decision.moves) == 1 and passing in decision.moves:
            return passing
        choice = strategy.move(view)
        try:
            move = passing if choice is None else self._move(choice if isinstance(choice, DayEvent) else str(choice))
        except LogError as error:
            raise IllegalMoveError(f"made the move {choice!r}, but {error.cause}") from None
        if (move.move if isinstance(move, Speech) else move) in decision.moves:
            return move
        allowed = listing(map(self.line, decision.moves), "or")
        raise IllegalMoveError(f"made the move {choice!r}, but the rules allow only {allowed}")

    def _move_of(self, choice: DayEvent | str) -> Term:
        """An unusual event goes by way of its line, since only the reader knows whether it is well formed."""
        event = choice
        if not (isinstance(choice, Claim) and choice in all_claims(self.game.table, choice.player)):
            event = Log(self.game, (), "", 0).read(choice if isinstance(choice, str) else self.game.write(choice))
        if not isinstance(event, DayEvent):
            raise LogError("that is no move of the day")
        (step,) = self._steps_of(event)
        return Speech(step.move, step.answer) if isinstance(event, Claim) and step.answer else step.move

    def _preferred(self, strategy: LogicStrategy, seat: Seat, view: View, decision: Decision) -> Term | None:
        """A rule file chooses whether to claim, and the baseline what to say."""
        move = super()._preferred(strategy, seat, view, decision)
        return self._move(Baseline().claim(view)) if move == ("claim", seat.player) else move

    def log_of(self, seat: Seat) -> Log:
        return self._log(seat.player).add_events([*seat.view.night, *seat.view.events])

    def _log_for(self, player: Term) -> Log:
        header = self.game.header
        me = as_field(Line(len(header.fields) + 1, f"me: {self.name(player)}"))
        return Log(self.game.remade(Header([*header.fields, *filter(None, [me])])), (), "<arena>", 0)

    def _events(self, steps: Iterable[Step], kind: Any) -> list[Any]:
        events = (day_event(self.game, step.move, step.answer) for step in steps)
        return [event for event in events if isinstance(event, kind)]

    def _is_lie(self, event: DayEvent, state: State) -> bool:
        nights = self.common_knowledge.nights
        return isinstance(event, Claim) and not _true_in(nights.verdicts(event)[0], _row(state))

    @cached_property
    def _scores_in_points(self) -> bool:
        """Otherwise a score only tells the winners from the rest."""
        rules = [each for each in outline_of(self.rules).statements if FINAL_SCORE in each.derives]
        scores = self.referee.result(0).named(self.words.score[0])
        return len(rules) > 1 or not all(score.endswith((",0)", ",1)")) for score in scores)

    def rows(self, state: State) -> list[Row]:
        night, (scores, winners), dead = self._night(_row(state)), state.result(), state.true(_DIES)
        liars = {claim.player for claim in self._events(state.history, Claim) if self._is_lie(claim, state)}
        return [
            {
                "won": player in winners,
                "rounds": 1,
                "dealt": night.dealt[name],
                "daybreak": night.daybreak[name],
                "team": night.teams[name],
                "died": (player,) in dead,
                "lied": name in liars,
                **({"score": scores.get(player, 0)} if self._scores_in_points else {}),
            }
            for name, player in zip(self.players, self.seats, strict=True)
        ]

    def log_text(self, state: State, seat: int | None) -> str:
        """Once the game is over, all the votes are known."""
        header, own, steps = self.header(), [], state.public
        if seat is not None:
            view, steps = self.view(state.seats[seat]), state.seats[seat].steps
            seen = (f"given: {show(('sees_at_start', self.seats[seat], term))}" for term in view.sees)
            header, own = self.header(f"me: {view.me}"), [*map(self.game.write, view.night), *seen]
        votes = self._events(steps if state.decision else state.history, Vote)
        parts = (header, own, map(self.game.write, (*self._events(steps, _TALK), *votes)))
        return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"

    def story(self, state: State) -> str:
        known, night, write = self.common_knowledge, self._night(_row(state)), self.game.write
        views, places, rows = list(map(self.view, state.seats)), self.game.table.places, self.rows(state)
        acts = [
            write(entry)
            for turn in known.turns
            for name, seat in zip(self.players, state.seats, strict=True)
            for entry in known.entries(name, seat.sees, turn)
        ]
        moved = [f"{at} holds the {night.daybreak[at]}" for at in places if night.daybreak[at] != night.dealt[at]]
        said = [write(event) + " (a lie)" * self._is_lie(event, state) for event in self._events(state.history, _TALK)]
        teams = ", ".join(f"{player} {team}" for player, team in night.teams.items())
        sections = {
            "The deal": [f"{place}: {night.dealt[place]}" for place in places],
            "The night": [*(acts or ["Nobody wakes."]), *([f"At daybreak {listing(moved)}."] if moved else [])],
            "The day": said or ["Nobody speaks."],
            "Who is a Werewolf, as each player's sheet has it (from their night alone, in brackets)": map(_odds, views),
            "The vote": [*map(write, self._events(state.history, Vote)), f"Teams: {teams}."],
        }
        dead, winners = (listing(compress(self.players, [row[key] for row in rows])) for key in ("died", "won"))
        end = f"Dead: {dead or 'nobody'}. Winners: {winners or 'nobody'}."
        return "\n\n".join((*("\n  ".join((title, *lines)) for title, lines in sections.items()), end)) + "\n"


def _row(state: State) -> int:
    """That of its night, in the listing."""
    return cast(int, cast(Function, state.dealt[0])[1])


def _true_in(columns: Bits, row: int) -> NDArray[Any]:
    return columns.view(np.uint8)[..., row >> 3] & 1 << (row & 7)


@lru_cache(4096)
def _sights(*terms: Term) -> list[tuple[Term, ...]]:
    """What is left of these terms of `sees_at_start/2`, for each way to take one action in each turn."""
    choices = defaultdict(set)
    for choice in filter(None, map(choice_in, terms)):
        choices[choice[0]].add(choice)
    ways = product(*(sorted(each, key=str) for each in choices.values()))
    return [tuple(term for term in terms if choice_in(term) in (None, *chosen)) for chosen in ways]


def _odds(view: View) -> str:
    now, before = view.odds().werewolves, view.odds(()).werewolves
    return f"{view.me}: " + ", ".join(f"{player} {p:.0%} ({before[player]:.0%})" for player, p in now.items())
