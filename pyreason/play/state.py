"""One game, from the deal to the result. The rule files decide all that it says."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import repeat
from random import Random
from typing import Any

from pyreason.engine.question import Facts, Question, positions
from pyreason.engine.rules.history import DONE
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import DETAIL, HOLDS, TRUE_NOW
from pyreason.engine.terms import Function, Term, show, sort_key
from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_ENTRIES
from pyreason.play.belief import Belief
from pyreason.play.referee import Due, Referee, Result
from pyreason.play.ruling import Options, Ruling
from pyreason.play.translation import SAID, Decision, Offer, Speech, Step

_MOST_STEPS = 10 * MAX_ENTRIES


class IllegalMoveError(LogError):
    """The cause completes "Ann's strategy, Bold, ...", as in "suggests Plum, which is not one of view.suggestions"."""

    reasons: Sequence[Term] = ()
    """What `forbidden/2` says of the move."""


class Seat:
    """All that one player may know. Nothing in it leads to the `State`, or to another seat."""

    belief: Belief
    view: Any = None
    """What its strategy is given."""
    waiting: Collection[str] = ()
    """The invitations that are not put to it until it knows the secret."""
    public = 0
    """The bits of the state at its last decision, in a game whose state is public."""

    def __init__(self, player: Term, number: int, sees: tuple[Term, ...], random: Random) -> None:
        self.player = player
        self.number = number
        self.random = random
        self.sees = sees
        """The terms of `sees_at_start/2`."""
        self.steps: list[Step] = []
        self.decision: Decision | None = None
        """The last one that was put to this player."""


class State:
    """A game in progress. Without `seats`, as in a search, it keeps no beliefs and offers every legal move."""

    def __init__(
        self,
        referee: Referee,
        bits: int,
        luck: Random,
        seats: Sequence[Seat] = (),
        dealt: Facts = (),
        history: Sequence[Step] = (),
        turns: Iterable[tuple[Term, int]] = (),
        invites: Callable[[Due], bool] = bool,
    ) -> None:
        """`dealt` are facts that come with the world, and that only the referee knows.

        An optional decision that `invites` turns down is passed over, which saves listing its moves.
        """
        self._invites = invites
        self.referee = referee
        self.bits = bits
        self.luck = luck
        self.seats = seats
        self.dealt = dealt
        self.start = bits
        self.history = list(history)
        """Every move, with nothing hidden."""
        self.public: list[Step] = []
        """The moves as a spectator saw them."""
        self.seen: Sequence[Sequence[Step]] = ()
        """What each seat may have seen of the last move."""
        self.costs: dict[Term, float] = defaultdict(float)
        self.turns = defaultdict(int, turns)
        """How many each player has had."""
        self.decision: Decision | None = None
        """None once the game is over."""
        self._legal: Offer = {}
        self._answering: tuple[Decision, Ruling, Sequence[Options], list[Term]] | None = None
        """A move whose answer waits for a player's pick: the arguments with which `_answer` is to go on."""
        self._said: Speech | None = None
        """The move that is being made and its words, where the rules are given placeholders for either."""
        self._picked: Mapping[Term, Term] = {}
        """The answer that each move of a pick stands for."""
        self._added = 0
        """The inputs that come with the move that is being made."""
        self._place = 0
        """That of the decision, on the agenda."""
        self._decide()

    @property
    def rounds(self) -> int:
        return max(self.turns.values(), default=0)

    def apply(self, move: Term) -> None:
        """Make the move that is due. The referee's own, such as a roll, are made by `advance`."""
        decision = self.decision
        assert decision
        speech, move = (move, move.move) if type(move) is Speech else (None, move)
        if move not in decision.moves:
            self._check(decision, move)
        if self._answering:
            *_, answers = self._answering
            answers.append(self._picked[move])
            self._answer(*self._answering)
            return
        referee = self.referee
        self.costs[decision.player] += self._legal.get(move, 1)
        self.turns[decision.player] += decision.word in referee.game.turn_words
        log = self._log(referee.rulings) if referee.reads_log else ()
        # A grounding with the world left open serves the beliefs too.
        varying = referee.world if log and self.seats and referee.shared else 0
        _, added, _, rulings = referee.spelt(speech if speech and referee.game.reads_speech else move)
        self._added = added
        self._said = speech or (Speech(move, SAID) if added else None)
        others = decision.moves or referee.game.unlisted_forms
        ruling = rulings.at(bits := self.bits | added, log, varying, map(referee.case_of, others))
        self._answer(decision, ruling, ruling.options[bits & ruling.options.reads], [])

    def decline(self) -> None:
        """Pass over a decision to which the player is only invited."""
        self._decide(self._place + 1)

    def advance(self) -> Decision | None:
        """Make the referee's own moves, up to the next decision of a player."""
        while self.decision and self.decision.seat is None:
            self.apply(self.luck.choice(list(self.decision.moves)))
        return self.decision

    def _check(self, decision: Decision, move: Term) -> None:
        referee = self.referee
        reasons = None
        if not self._answering:
            log = self._log(referee.proposal, decision.seat)
            reasons = referee.objections(decision.player, move, self.bits, log)
            if reasons is None and decision.word in referee.game.unlisted:
                return
        error = IllegalMoveError(f"plays {show(move)}, which the rules do not allow now")
        if reasons and not (referee.proposal.world or referee.offers_may_tell):  # or they may give the world away
            error.reasons = reasons
        raise error

    def _answer(self, decision: Decision, ruling: Ruling, parts: Sequence[Options], answers: list[Term]) -> None:
        """Chance decides among the answers that the rules allow. If it falls on a player's, that player picks."""
        for choices, weights, picks in parts[len(answers) :]:
            answer = choices[0] if len(choices) == 1 else self.luck.choices(choices, weights)[0]
            if answer in picks:
                self._answering = (decision, ruling, parts, answers)
                picking, self._picked = picks[answer]
                self._put(picking._replace(about=self._said.move) if self._said else picking)
                return
            answers.append(answer)
        outcomes = ruling.outcomes(decision.player, decision.word, tuple(answers))
        kept, added, step, seen = outcomes[(self.bits | self._added) & outcomes.reads]
        self.bits = self.bits & kept | added
        self._answering = None
        if self._said:
            step, seen = self._said.filling(step, seen)
        self.history.append(step)
        if self.referee.words.allowed and self.seats:
            self._check_constraints(step)
            if not answers:
                seen = [*map(self._noting_silence, self.seats, seen, repeat(step)), seen[-1]]
        self.seen = seen
        for seat, ways in zip(self.seats, seen):  # noqa: B905 (the last is a spectator's)
            seat.steps.append(ways[0] if len(ways) == 1 else self.luck.choice(ways))
        self.public.append(seen[-1][0])
        if len(self.public) > _MOST_STEPS:
            raise LimitError(f"under these rules the game has not ended after {_MOST_STEPS:,} moves")
        self._decide()

    def _check_constraints(self, step: Step) -> None:
        question, broken = self.referee.broken, self.referee.words.broken
        if question.derives(broken) and question.atoms(self.bits, self._log(question))[broken]:
            cause = f"move/1 allows {show(step.move)}, but a constraint rules out that move or the state after it"
            raise LogError(cause, source=self.referee.game.game.name)

    def _noting_silence(self, seat: Seat, ways: Sequence[Step], whole: Step) -> Sequence[Step]:
        """Where state changes, a move without an answer gets `done`. A seat notes that if it could have heard one."""
        hears_all = seat.player == whole.player or not self.referee.words.heard
        if hears_all and ways == [whole] and any(seat.belief.expecting(whole.move)):
            return [whole._replace(answer=DONE)]
        return ways

    def _decide(self, start: int = 0) -> None:
        referee = self.referee
        seats = self.seats
        self.decision = None
        for each, bit in zip(seats, referee.knowing):  # noqa: B905 (most games have no such bits)
            self.bits = self.bits & ~bit if each.belief.secret() is None else self.bits | bit
        bits = self.bits
        by_log = referee.reads_log
        agenda = referee.due.at(bits, self._log(referee.agenda) if by_log else ())
        due = agenda[bits & agenda.reads]
        for place in range(start, len(due)):
            number, player, word, optional, round_limit = due[place]
            seat = seats[number] if seats and number is not None else None
            waits = seat and word in seat.waiting and seat.belief.secret() is None
            if waits or (optional and not self._invites(due[place])):
                continue
            offering = referee.offers(player, word, optional)
            offers = offering.at(bits, self._log(referee.legal, number) if by_log else ())
            decision = offers[bits & offers.reads]
            self._legal = decision.moves
            if seat and self._legal and (offers.reads & referee.world or referee.offers_may_tell):
                decision = self._as_known(seat, decision)
            if decision.moves or word in referee.game.unlisted:
                if self.turns[decision.player] < round_limit:
                    self._place = place
                    self._put(decision)
                return

    def _as_known(self, seat: Seat, decision: Decision) -> Decision:
        """With only the moves that its player knows to be legal."""
        moves = seat.belief.offer(self.bits, seat.player, decision.word)
        if not moves and self.referee.words.allowed:
            cause = f"{show(seat.player)} has legal moves, but the rules do not let them know any to be legal"
            raise LogError(cause, source=self.referee.game.game.name)
        return decision._replace(moves=moves)

    def _put(self, decision: Decision) -> None:
        self.decision = decision
        if self.seats and decision.seat is not None:
            seat = self.seats[decision.seat]
            seat.decision = decision
            seat.public = self.bits & self.referee.public

    def _log(self, question: Question, seat: int | None = None) -> Facts:
        """A player's legal moves follow from their own log, and all else from the true history."""
        if seat is None or not self.seats:
            return self.referee.log_for(question, self.history, self.dealt)
        return self.referee.log_for(question, self.seats[seat].steps)

    def true(self, predicate: Predicate) -> list[Function]:
        """The arguments of its true atoms. It must be one of the game's `watched` predicates."""
        question = self.referee.watched[predicate]
        return question.atoms(self.bits, self._log(question))[predicate]

    def world(self) -> list[Term]:
        """The true `holds/2` and `detail/1` atoms."""
        atoms = self.referee.cells.atoms(self.bits, self._log(self.referee.cells))
        return sorted(((name[0], *of) for name in (HOLDS, DETAIL) for of in atoms[name]), key=sort_key)

    def facts(self) -> list[Term]:
        """The facts that `true_now/1` holds of."""
        inputs = self.referee.inputs
        return sorted((inputs.atom(at)[1] for at in positions(self.bits & inputs.mask([TRUE_NOW]))), key=sort_key)

    def result(self) -> Result:
        results = self.referee.results.at(self.bits, self._log(self.referee.result))
        return results[self.bits & results.reads]
