"""Werewolf in play: dealing a night, turning a strategy's lines into moves, and writing up a finished game."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, product
from typing import Any, NamedTuple, cast, get_args

from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import ANSWER, FINAL_SCORE, LOGGED
from pyreason.engine.terms import Function, Term, show
from pyreason.engine.worlds import as_int, group, unpack
from pyreason.errors import LogError
from pyreason.games.werewolf.events import Accusation, Claim, Pass, Vote
from pyreason.games.werewolf.game import Werewolf, part_facts
from pyreason.games.werewolf.nights import choice_in
from pyreason.games.werewolf.stories import all_claims
from pyreason.games.werewolf.strategies import STRATEGIES, Baseline
from pyreason.games.werewolf.view import (
    CURRENT_ROUND,
    SPEAKER,
    STANDS,
    CommonKnowledge,
    DayEvent,
    OwnNight,
    View,
    day_event,
    steps_of,
)
from pyreason.logs.words import listing
from pyreason.model.game import AddedMove
from pyreason.model.log import Log
from pyreason.play.belief import Belief
from pyreason.play.host import Host, LogicStrategy, Row, Seeds, log_with
from pyreason.play.referee import Referee
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import SAID, Decision, Speech, Step, Words

# A table takes as many of these as it needs.
_USUAL_ROLES = (
    *("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Insomniac", "Villager"),
    *("Minion", "Mason", "Mason", "Drunk", "Hunter", "Tanner", "Villager"),
)
_DIES = ("dies", 1)
_PARTS = (("part", 4), ("declining", 1))
_TALK = Claim | Accusation | AddedMove
_DAY_EVENTS = frozenset(get_args(DayEvent))


class _Night(NamedTuple):
    row: int
    """In the listing of `CommonKnowledge`."""
    bits: int
    sights: list[list[tuple[Term, ...]]]
    """For each seat, what it sees after each of the looks that it may take."""
    dealt: dict[Term, str]
    holds: dict[Term, str]
    side: dict[Term, str]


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
        self._move = lru_cache(4096)(self._move_of)
        self._lots = lru_cache(4096)(self._lots_drawn)
        self._night = lru_cache(4096)(self._night_in)
        self._where_true = lru_cache(4096)(lambda claim: as_int(self.common_knowledge.nights.verdicts(claim)[0]))
        # A seat's latest log is kept, so that it is counted once.
        self._log = lru_cache(16)(lambda me, *events: log_with(game.with_header_lines(f"me: {me}"), events))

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
        outline = outline_of(self.rules)
        referee = self.referee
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

    def step_of(self, event: Any) -> Step:
        return steps_of(self.game, event)[-1]

    def steps(self, log: Log) -> Iterator[Step]:
        """A player may change their vote, so only the last is a move."""
        if me := self.me(log):
            yield Step(me, ("keep_log", me))
        last_votes = {entry.event.player: entry for entry in log.moves if isinstance(entry.event, Vote)}
        for entry in log.moves:
            if not isinstance(entry.event, Vote) or entry is last_votes[entry.event.player]:
                yield from (step._replace(line=entry.line) for step in steps_of(self.game, entry.event))

    def line(self, move: Term) -> str:
        event = day_event(self.game, move, None)
        return self.game.write(event) if event else f"{self.name(cast(Function, move)[1])} claims ROLE"

    def start(self, seeds: Seeds) -> State:
        luck = seeds.random("deal")
        rows, cumulative = self._deck
        night = self._night(rows[bisect_left(cumulative, luck.random() * cumulative[-1])])
        seats = []
        for number, player in enumerate(self.seats):
            seat = Seat(player, number, luck.choice(night.sights[number]), seeds.random("seat", number))
            own = self.common_knowledge.own_night(player, seat.sees)
            seat.steps += own.steps
            seat.belief = Belief(self.referee, player, seat.steps, partial(self._log_of, own, seat.steps), own.window)
            seats.append(seat)
        lots = self._lots(*luck.sample(self.seats, len(self.seats)))
        return State(self.referee, night.bits | lots, luck, seats, (("night", night.row),))

    def _lots_drawn(self, *speakers: Term) -> int:
        return self.referee.inputs.bits(show(("true_now", ("lot", each, n))) for n, each in enumerate(speakers, 1))

    @cached_property
    def _deck(self) -> tuple[list[int], list[float]]:
        """The rows of the nights, and their cumulative odds. They are sorted, so no solver's order moves a deal."""
        nights = self.common_knowledge.nights
        worlds = nights.worlds
        _, places = group(unpack(worlds.bits[[row for _, row in sorted(worlds.rows.items())]], worlds.size))
        rows = places.argsort()
        return rows.tolist(), nights.weights[rows].cumsum().tolist()

    def _night_in(self, row: int) -> _Night:
        known = self.common_knowledge
        seen = defaultdict(list)
        grids: defaultdict[str, dict[Term, str]] = defaultdict(dict)
        for name, place, item in known.nights.record_of(row):
            if name == "sees_at_start":
                seen[place].append(item)
            else:
                grids[name][place] = self.game.item_name(item)
        sights = [_sights(*seen[player]) for player in self.seats]
        return _Night(row, known.listing.under().bits(row), sights, **grids)

    def _night_of(self, state: State) -> _Night:
        return self._night(cast(Function, state.dealt[0])[1])

    def view(self, seat: Seat) -> View:
        return View(self.common_knowledge, seat)

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term:
        passing = ("pass", decision.player)
        view.present(decision)
        may_pass = passing in decision.moves
        choice = None if may_pass and len(decision.moves) == 1 else strategy.move(view)
        if choice is None and may_pass:
            return passing
        try:
            move = passing if choice is None else self._move(choice if type(choice) in _DAY_EVENTS else str(choice))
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
            event = log_with(self.game).read(choice if isinstance(choice, str) else self.game.write(choice))
        if not isinstance(event, DayEvent):
            raise LogError("that is no move of the day")
        (step,) = steps_of(self.game, event)
        return Speech(step.move, step.answer) if isinstance(event, Claim) and step.answer else step.move

    def _preferred(self, strategy: LogicStrategy, seat: Seat, view: View, decision: Decision) -> Term | None:
        """A rule file chooses whether to claim, and the baseline what to say."""
        view.present(decision)
        move = super()._preferred(strategy, seat, view, decision)
        return self._move(Baseline().claim(view)) if move == ("claim", seat.player) else move

    def log_of(self, seat: Seat) -> Log:
        return seat.belief.log

    def _log_of(self, own: OwnNight, steps: Iterable[Step]) -> Log:
        return self._log(own.me, *own.entries, *self._events(steps, DayEvent))

    def _events(self, steps: Iterable[Step], kind: Any) -> list[Any]:
        events = (day_event(self.game, step.move, step.answer) for step in steps)
        return [event for event in events if isinstance(event, kind)]

    def _lies(self, state: State, night: _Night) -> list[Claim]:
        truths = [seat.view.truth for seat in state.seats]
        said = [day_event(self.game, step.move, step.answer) for step in state.history if type(step.answer) is tuple]
        doubted = [claim for claim in said if type(claim) is Claim and claim not in truths]
        return [claim for claim in doubted if not self._where_true(claim) >> night.row & 1]

    @cached_property
    def _scores_in_points(self) -> bool:
        """Otherwise a score only tells the winners from the rest."""
        rules = [each for each in outline_of(self.rules).statements if FINAL_SCORE in each.derives]
        scores = self.referee.result(0).named(self.words.score[0])
        return len(rules) > 1 or not all(score.endswith((",0)", ",1)")) for score in scores)

    def rows(self, state: State) -> list[Row]:
        night = self._night_of(state)
        scores, winners = state.result()
        dead = state.true(_DIES)
        liars = {claim.player for claim in self._lies(state, night)}
        return [
            {
                "won": player in winners,
                "rounds": 1,
                "dealt": night.dealt[player],
                "daybreak": night.holds[player],
                "team": night.side[player],
                "died": (player,) in dead,
                "lied": name in liars,
                **({"score": scores.get(player, 0)} if self._scores_in_points else {}),
            }
            for name, player in zip(self.players, self.seats, strict=True)
        ]

    def log_text(self, state: State, seat: int | None) -> str:
        """Once the game is over, all the votes are known."""
        header = self.header()
        own = []
        steps = state.public
        if seat is not None:
            view = self.view(state.seats[seat])
            steps = state.seats[seat].steps
            seen = (f"given: {show(('sees_at_start', self.seats[seat], term))}" for term in view.sees)
            header = self.header(f"me: {view.me}")
            own = [*map(self.game.write, view.night), *seen]
        votes = self._events(steps if state.decision else state.history, Vote)
        parts = (header, own, map(self.game.write, (*self._events(steps, _TALK | Pass), *votes)))
        return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"

    def story(self, state: State) -> str:
        night = self._night_of(state)
        lies = self._lies(state, night)
        write = self.game.write
        places = self.game.place_names.items()
        views = list(map(self.view, state.seats))
        rows = self.rows(state)
        turns = zip(*(view.own_night.turns for view in views), strict=True)
        acts = [write(entry) for turn in turns for entry in chain(*turn)]
        moved = [f"{name} holds the {night.holds[at]}" for at, name in places if night.holds[at] != night.dealt[at]]
        said = [write(event) + (" (a lie)" if event in lies else "") for event in self._events(state.history, _TALK)]
        sides = ", ".join(f"{name} {night.side[at]}" for at, name in places if at in night.side)
        sections = {
            "The deal": [f"{name}: {night.dealt[at]}" for at, name in places],
            "The night": [*(acts or ["Nobody wakes."]), *([f"At daybreak {listing(moved)}."] if moved else [])],
            "The day": said or ["Nobody speaks."],
            "Who is a Werewolf, as each player's sheet has it (from their night alone, in brackets)": map(_odds, views),
            "The vote": [*map(write, self._events(state.history, Vote)), f"Teams: {sides}."],
        }
        dead, winners = (listing(compress(self.players, [row[key] for row in rows])) for key in ("died", "won"))
        end = f"Dead: {dead or 'nobody'}. Winners: {winners or 'nobody'}."
        return "\n\n".join((*("\n  ".join((title, *lines)) for title, lines in sections.items()), end)) + "\n"


@lru_cache(4096)
def _sights(*terms: Term) -> list[tuple[Term, ...]]:
    """What is left of these terms of `sees_at_start/2`, for each way to take one action in each turn."""
    choices = defaultdict(set)
    for choice in filter(None, map(choice_in, terms)):
        choices[choice[0]].add(choice)
    ways = product(*(sorted(each, key=str) for each in choices.values()))
    return [tuple(term for term in terms if choice_in(term) in (None, *chosen)) for chosen in ways]


def _odds(view: View) -> str:
    now = view.odds().werewolves
    before = view.odds(()).werewolves
    return f"{view.me}: " + ", ".join(f"{player} {p:.0%} ({before[player]:.0%})" for player, p in now.items())
