"""Planet X for the referee: deals a puzzle, and translates between its terms and entries, strategies and rows."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence, Sized
from functools import cached_property
from itertools import product
from random import Random
from typing import Any, ClassVar, cast

from pyreason.engine.rules.history import UNSEEN
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import ANSWER, GAME_OVER, HOLDS, LOGGED
from pyreason.engine.terms import Function, Term, name_term, show, text_of
from pyreason.errors import LogError
from pyreason.games.planet_x import mix
from pyreason.games.planet_x.catalogue import CLOCK_FACTS, Catalogue, catalogue_of
from pyreason.games.planet_x.events import Action, Pass, Theory, answer_term, move_term, object_name, term_of
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.planet_x.maker import Puzzle, make_puzzle, starting_facts
from pyreason.games.planet_x.strategies import Advised, Publisher, RandomScanner, Watchful
from pyreason.games.planet_x.view import View, entries_of, entry_of, events_of, is_unheard
from pyreason.logs.words import listing, whole_number
from pyreason.model.game import AddedMove, seat_facts
from pyreason.model.log import Log
from pyreason.play.host import Row, Seeds, log_with
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.tally import TalliedHost, TalliedState, Tallies, first_state, refusal
from pyreason.play.translation import Decision, Step, Words

MOST_SEATS = 4
_CLOCK = (("now", 1), ("targets_made", 1), ("just_researched", 0))
_TRACK = (("time", 2), ("in_line", 2), ("rearmost", 1), ("in_play", 1), ("finder", 1), ("endless", 0))
_THEORIES = (("may_place", 2), ("barred", 3), ("just_placed", 1))
_JUDGED = {"survey": "move", "target": "move", "research": "move", "locate": "move", "place": "theory"}
_REASONS = {
    "out_of_sight": "only sectors {first} to {last} are visible",
    "comet_range": "a survey for comets begins and ends in {comets}",
    "no_targets_left": "there are no targets left",
    "twice_running": "research cannot be done twice running",
    "shown": "a review has already shown what that sector holds",
    "placed_before": "that theory has been placed before",
    "no_token": "no theory token is left for that object",
    "same_sector": "theories that are placed together must be on different sectors",
    "someone_elses": "a house rule gives that move to another player",
    "house_rule": "a house rule forbids that",
}
_EXPECTED = {
    "move": 'this turn needs a move such as "survey comets 2-7" (clockwise, in sight), "target 4", "research A" or '
    '"locate 5 between asteroid and comet"',
    "theory": 'this is a theory phase: name a sector and an object that scores, as in "theory 7 asteroid", or pass',
    "last_chance": "a last chance is one locate, or else theories, or a pass",
}


class _NoTheories:
    """What a rule file does in a theory phase where it prefers nothing: as a strategy without the method, it passes."""


class PlanetHost(TalliedHost):
    game: PlanetX
    strategies: ClassVar = {"random": RandomScanner, "publisher": Publisher, "adviser": Advised, "watchful": Watchful}
    defaults = _NoTheories
    words = Words(score=("standing_at", 2), picks=None, chance=None, invited=None)
    log_predicates = (
        LOGGED,
        ("by", 2),
        ("action", 3),
        ("placed", 4),
        ("placed_by", 2),
        ("turned_up", 1),
        ("wrong_theory", 2),
        ("drawn_fact", 3),
    )
    offers_only = (("playing", 0),)
    stages = (
        (*_TRACK, ("spent", 3), ("turn_of", 1), ("outcome", 2), ("last_chance", 3)),
        (("next_event", 1), GAME_OVER, ("current_phase", 1), ("may_theorize", 2)),
        (("reviewer", 1), ("next_review", 1), ("awaits_review", 2)),
        (("due", 2), ("under_way", 1), ("room", 2), ("chance_left", 2)),
    )
    summaries: ClassVar = {
        "move": _CLOCK,
        "theory": _THEORIES,
        "last_chance": (*_CLOCK, *_THEORIES),
        "sky": [("visible", 1)],
    }
    watched = (HOLDS, ("earned", 3), ("placed", 4))
    narrows = False  # a view narrows the catalogue's maps itself

    def __init__(self, game: PlanetX, players: Sequence[str]) -> None:
        super().__init__(game, players)
        self.names: dict[Any, str] = dict(zip(self.seats, players, strict=True))
        self.facts = seat_facts(players)
        match game.setup.catalogue(()).facts("theory_phases", 3):
            case [(int(interval), int(), int())] if interval > 0:
                self.interval = interval
            case _:
                raise LogError("the rules must give one theory_phases/3 of whole numbers, with an interval above 0")
        # Only a move that a house rule adds can ask whether a clue is true.
        self.evidence_only = [("seen", 2)] if game.added_moves else [("seen", 2), ("clue", 1)]
        self.open_facts = [*CLOCK_FACTS, *self._tallies()]

    def _tallies(self) -> Iterator[Term]:
        """The values that the tallies usually take. To know them beforehand saves grounding the circuits again."""
        board = self.game.board
        for sector, name in product(board.sectors, map(name_term, (*board.points, UNSEEN))):
            yield from (("may_place", sector, name), ("just_placed", sector), ("next_review", ("theory", sector, name)))
        yield "under_way", "last_chances"
        yield from (("under_way", ("theory_phase", number)) for number in range(70))
        yield from (("under_way", ("conference", name_term(name))) for name in board.conferences)
        yield from product(("room", "chance_left"), self.seats, range(6))
        yield from product(("reviewer", "to_move"), self.seats)
        yield from product(["due"], self.seats, ("move", "theory", "review", "last_chance"))
        yield from product(["due"], [("the", "table")], ("conference", "close"))

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.game.setup, self.game.board.name)

    # The deal

    def start(self, seeds: Seeds) -> State:
        lucks = [seeds.random("seat", seat) for seat in range(len(self.seats))]
        return self.begin(make_puzzle(self.catalogue, seeds.random("deal")), lucks, self._handicaps)

    @cached_property
    def _handicaps(self) -> list[int]:
        """How many starting facts each seat is dealt. A log of a real game has them as entries."""
        seats = len(self.seats)
        field = self.game.header.get("starting facts")
        if seats > MOST_SEATS:
            raise LogError(f"Planet X has 1 to {MOST_SEATS} seats, not {seats}")
        if LOGGED in outline_of(self.rules).needed_for([ANSWER], but=[("wanted", 1), ("range", 2)]):
            raise LogError("the rules make answer/2 depend on the log; in a whole game it may depend on the map alone")
        if field is None:
            return [0] * seats
        with field.reading():
            counts = [whole_number(item, "a number of starting facts") for item in field.items()]
            allowed = [count for (count,) in sorted(self.catalogue.program.facts("starting_facts", 1))]
            if len(counts) not in (1, seats) or not set(counts) <= set(allowed):
                choices = listing(map(str, allowed), "or")
                raise LogError(f"starting facts are {choices}: one number for all, or one for each seat")
        return counts * (seats // len(counts))

    def begin(self, puzzle: Puzzle, lucks: Sequence[Random], handicaps: Sequence[int] = ()) -> State:
        """A game on this puzzle. Each seat's log opens with the titles and the facts that the rules let it see."""
        dealt: list[Term] = [
            ("drawn_fact", seat, sector, name_term(name))
            for (seat, player), count in zip(self.names.items(), handicaps or self._handicaps, strict=True)
            for sector, name in starting_facts(self.catalogue, puzzle, player)[:count]
        ]
        for kind, clues in (("research", puzzle.topics), ("conference", puzzle.conferences)):
            dealt += [("answer", (kind, name_term(name)), term_of(clue)) for name, clue in clues.items()]
        state = self.dealt(Random(puzzle.luck), lucks, puzzle.map, tuple(dealt))
        opening: dict[Term, Step] = {}
        for topic, clue in puzzle.topics.items():
            title = ("title", name_term(topic))
            opening[title] = Step(None, title, term_of(mix.title_of(clue)))
        titles = list(opening.values())
        for sector, held in enumerate(puzzle.objects, 1):
            for name in sorted(self.game.board.supply):
                verb, answer = ("holds", "yes") if name == held else ("lacks", "no")
                opening[verb, sector, name_term(name)] = Step(None, ("fact", sector, name_term(name)), answer)
        for seat in state.seats:
            if strange := [term for term in seat.sees if term not in opening and _kind(term) != "title"]:
                cause = f"the rules let a player see {show(strange[0])} at the start"
                raise LogError(f"{cause}; expected title(Topic), or a true holds/2 or lacks/2")
            seat.steps += [step for term, step in opening.items() if term in seat.sees]
        state.history += titles
        state.public += [title for title in titles if all(title in seat.steps for seat in state.seats)]
        return state

    # Entries and steps

    def step_of(self, event: Any) -> Step:
        if isinstance(event, AddedMove):
            return super().step_of(event)
        move = move_term(event)
        answer = answer_term(event)
        if isinstance(event, Theory) and event.right is None:
            move = ("place", *move[1:])
        player = name_term(event.player) if isinstance(event, Action | Theory | Pass) else None
        return Step(player, move, None if answer == UNSEEN else answer)

    def logged(self, steps: Sequence[Step]) -> Iterator[Term]:
        """Turns and theories also have predicates of their own, so that they cost nothing to rules that ignore them."""
        phase = 1
        laid: dict[int, Any] = {}
        face_down: defaultdict[Term, list[int]] = defaultdict(list)
        for number, step in enumerate(steps, 1):
            player, answer = step.player, step.answer
            move = cast(Function, step.move)
            kind = _kind(move)
            if move == ("close", ("theory_phase", phase)):
                phase += 1
            if kind in ("close", "pass") or is_unheard(step):
                continue
            if kind in ("place", "theory"):
                # A log need not say which theory a review is of: it is the player's earliest on that sector.
                move = "theory", *move[1:]
                earlier = face_down[player, move[1]]
                at = earlier.pop(0) if answer and earlier else number
                if answer is None:
                    earlier.append(at)
                laid[at] = move, laid[at][1] if at in laid else phase, answer or UNSEEN
                yield "placed_by", at, player
                if answer:
                    yield "turned_up", at
                if answer == "wrong":
                    yield "wrong_theory", number, player
            elif player in self.names:
                yield "action", number, player, move
            yield "logged", number, move, UNSEEN if answer is None else answer
            if player in self.names:
                yield "by", number, player
        yield from (("placed", at, *theory) for at, theory in laid.items())

    def take(self, state: TalliedState, step: Step) -> None:
        kind = _kind(step.move)
        if kind in ("title", "fact"):
            state.history.append(step)
            return
        facts = _close_before(step, state)
        if kind != "conference" and step.player is None:  # a house rule's move is logged without a name
            step = step._replace(player=min(facts["turn_of", 1], default=self.seats)[0])
        if kind == "theory" and facts[self.words.due]:
            if all(step[:3] != earlier[:3] for earlier in state.history):  # a review that is typed twice counts once
                state.force(step)
        elif not facts[GAME_OVER]:
            state.force(step)

    def objections(self, log: Log, lines: Container[int | None]) -> Iterator[tuple[Step, str]]:
        """A move is judged as if it were its player's turn, and only if all of it was seen.

        The log does not tell a player's time once it has passed over their turn, or while it lacks a review of theirs.
        """
        state = first_state(log)
        passed_over = set()
        for step in self.steps(log):
            if (word := _JUDGED.get(_kind(step.move))) and step.player:
                facts = _close_before(step, state)
                is_judged = step.line in lines and UNSEEN not in cast(Function, step.move)
                if word == "move":
                    times = dict(facts["time", 2])
                    passed_over |= {each for each in times if times[each] < times[step.player]} - {self.me(log)}
                    is_judged &= step.player not in passed_over.union(dict(facts["awaits_review", 2]))
                if is_judged and step.move not in (decision := state.offer(step.player, word)).moves:
                    yield step, "; ".join(state.why_not(decision, step.move))
            self.take(state, step)

    def line(self, move: Term) -> str:
        return "pass" if _kind(move) == "pass" else self.game.write_as("", entry_of("", move, None))

    def entries(self, steps: Iterable[Step]) -> list[Any]:
        return entries_of(steps, self.names)

    def map_in_words(self, state: State) -> str:
        return "The map: " + ", ".join(f"{sector} {object_name(term)}" for sector, term in sorted(state.true(HOLDS)))

    def story(self, state: State) -> str:
        sky = (f"# {line}" for line in textwrap.wrap(self.map_in_words(state), 78))
        entries = map(self.game.write, events_of(state.history, self.names))
        return "\n".join([*self.header(), *sky, *entries, f"# The score: {self.score(state)}", ""])

    def score(self, state: State) -> str:
        return ", ".join(f"{self.names[player]} {points}" for player, points in state.result()[0].items())

    # Strategies

    def view(self, seat: Seat) -> View:
        return View(self.catalogue, self.names, seat)

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term:
        if decision.word == "review":
            return next(iter(decision.moves))
        if decision.word == "move":
            return self.move_of(strategy.move(view), decision)
        if not decision.summary["just_placed", 1]:
            count, behind = (dict(decision.summary[name, 2]).get(decision.player) for name in ("room", "chance_left"))
            if behind and callable(getattr(strategy, "last_chance", None)):
                reply = strategy.last_chance(view, count, behind)
            else:
                reply = strategy.theories(view, count) if callable(getattr(strategy, "theories", None)) else []
            if isinstance(reply, str) or not isinstance(reply, Iterable):
                reply = [reply]
            elif isinstance(reply, Sized) and len(reply) > (count or 0):
                raise IllegalMoveError(f"places {len(reply)} theories, where the rules allow {count}")
            view.theories_to_place = iter(reply)
        return self.move_of(next(view.theories_to_place, "pass"), decision)

    def move_of(self, reply: Any, decision: Decision) -> Term:
        """The move that a strategy or a person means by an entry, or by a line such as "target 4"."""
        player = self.names[decision.player]
        if isinstance(reply, str):
            added = self.game.added_moves and self.game.added_moves.begins(reply)
            reply = log_with(self.game).read(reply) if added else self.game.reader.read(reply, player)
        if not isinstance(reply, Action | Theory | Pass | AddedMove):
            raise refusal(f"{reply!r:.80}", [_EXPECTED[decision.word]])
        step = self.step_of(reply)
        if step.player not in (None, decision.player):
            raise refusal(self.game.write_as(player, reply), [f"it is {player}'s turn"])
        if step.answer is not None:
            raise refusal(self.game.write_as(player, reply), ["give the move alone, without an answer"])
        return step.move

    def why_not(self, state: TalliedState, decision: Decision, move: Term, forbidden: Sequence[Term]) -> list[str]:
        facts = decision.summary
        sky = sky_of(state, decision.player) or [0]
        if decision.word != "move" and _kind(move) != "locate":
            forbidden = [each[2] for each in facts["barred", 3] if ("place", *each[:2]) == move]
        elif not forbidden and decision.word == "move" and move in self.catalogue.index:
            forbidden = ["someone_elses"]
        forbidden = [each for each in forbidden if each != "house_rule"] or forbidden  # its line says more
        allowed = self.catalogue.program.facts("comet_sector", 1)
        comets = (str(sector) for sector in self.game.board.sectors if (sector,) in allowed)
        names = {"first": sky[0], "last": sky[-1], "comets": listing(comets, "or")}
        worded = (_REASONS[each].format_map(names) if each in _REASONS else text_of(each) for each in forbidden)
        return sorted(worded) or [_EXPECTED[decision.word]]

    def rows(self, state: State) -> list[Row]:
        assert isinstance(state, TalliedState)
        scores, winners = state.result()
        facts = state.standing
        if not facts[GAME_OVER]:
            raise LogError("the rules give next_turn/1 to no player who is still in the game")
        rows = []
        for seat in self.seats:
            spent = {step: cost for step, player, cost in facts["spent", 3] if player == seat}
            found = [step for step, outcome in facts["outcome", 2] if outcome == "winning" and step in spent]
            own = [step for step in state.history if step.player == seat]
            made = Counter((_kind(step.move), step.answer) for step in own)
            rows.append(
                {
                    "won": seat in winners,
                    "rounds": sum(_kind(step.move) not in ("place", "theory", "pass") for step in own),
                    "score": scores.get(seat, 0),
                    "located_first": (seat,) in facts["finder", 1],
                    "located_at": sum(cost for step, cost in spent.items() if step < found[0]) if found else None,
                    "wrong_locates": made["locate", "wrong"],
                    "research": sum(count for (kind, _), count in made.items() if kind == "research"),
                    "right_theories": made["theory", "right"],
                    "wrong_theories": made["theory", "wrong"],
                }
            )
        return rows


def _close_before(step: Step, state: TalliedState) -> Tallies:
    """People do not log that a phase has ended, so an entry that cannot belong to an event closes it."""
    while (events := state.standing["under_way", 1]) and not _belongs(step, events[0][0], state.standing):
        state.force(Step(None, ("close", *events[0])))
    return state.standing


def _belongs(step: Step, event: Term, standing: Tallies) -> bool:
    """Whether a step can be part of the event that is under way."""
    match step.move:
        case ("conference" | "theory" | "place" | "pass", *_) if _kind(event) == "conference":
            return True
        case ("locate", *_):
            return step.player in dict(standing["chance_left", 2])
        case ("theory", sector, *_):
            return (step.player, sector) in standing["awaits_review", 2]
    return _kind(step.move) in ("place", "pass") and step.player in dict(standing["room", 2])


def _kind(move: Any) -> Any:
    return move[0] if isinstance(move, tuple) else move


def sky_of(state: TalliedState, player: Term) -> list[int]:
    """The visible sectors, clockwise from the first after those that are out of sight."""
    visible = sorted(sector for (sector,) in state.summary(player, "sky")["visible", 1])
    first = max((at for at, sector in enumerate(visible) if sector - 1 not in visible), default=0)
    return visible[first:] + visible[:first]
