"""Play for a game whose standing is public but too rich to leave open, such as times on a track and summed scores.

Such rules tally the log. They are grounded as the game goes, in stages, each with the results of those before it as
facts. A move changes what only a few stages read, and the later ones meet the same facts in game after game, so most
are looked up. Some of the tallies are the inputs of the usual circuits, for the legal moves and for what a move does.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from math import inf
from random import Random
from typing import Any, ClassVar

from pyreason.engine.question import Prepared, Question, as_facts
from pyreason.engine.rules.statements import Predicate, predicate_of
from pyreason.engine.rules.vocabulary import ANSWER
from pyreason.engine.terms import Function, Term, show, sort_key, string_term
from pyreason.errors import LogError
from pyreason.model.log import Log
from pyreason.play.host import Host
from pyreason.play.referee import FORBIDDEN, Referee, Result
from pyreason.play.ruling import Outcome, Ruling
from pyreason.play.state import IllegalMoveError, State
from pyreason.play.translation import Decision, Step

_FEW_MOVES, _MOST_ENTRIES = 64, 1_000
Tallies = dict[Predicate, list[Any]]
"""The arguments of the true atoms of each predicate."""


def refusal(move: str, reasons: Sequence[str]) -> IllegalMoveError:
    error = IllegalMoveError(f"is refused ({move}): {'; '.join(reasons)}")
    error.reasons = list(map(string_term, reasons))
    return error


class TalliedState(State):
    """The rules are given `to_move/1` for whoever decides, and for every player while they work out who that is.

    An `answer/2` among the facts that are dealt is that move's answer.
    """

    referee: "TallyReferee"

    def _decide(self, start: int = 0) -> None:
        """Nothing is grounded until it is asked for."""
        self.bits &= ~self.referee.tallied
        for name in ("standing", "decision"):
            vars(self).pop(name, None)

    @cached_property
    def standing(self) -> Tallies:
        """The atoms of the game's `stages`."""
        referee = self.referee
        standing = Tallies()
        facts = self._facts(self.history, referee.seats)
        for question in referee.stages:
            standing |= (found := self._ask(question, facts))
            facts += as_facts(found)
        return standing

    @cached_property
    def decision(self) -> Decision | None:  # type: ignore[override]
        if not (due := self.standing[self.referee.words.due]):
            return None
        if not (decision := self.offer(*min(due, key=lambda of: sort_key(("", *of))))).moves:
            raise LogError(f"the rules leave {self.referee.game.name(decision.player)} no move to make")
        self.bits = self._inputs(decision)
        self._put(decision)
        return decision

    def summary(self, player: Term, word: str, moves: Iterable[Term] = ()) -> Tallies:
        """What the rules make of a player's own log for such a decision, with these further moves of theirs in it."""
        referee = self.referee
        if word not in referee.summaries:
            return {}
        steps = self.seats[referee.seats[player]].steps if self.seats else self.history
        facts = self._facts([*steps, *(Step(player, move) for move in moves)], [player])
        return self._ask(referee.summaries[word], facts)

    def offer(self, player: Term, word: str) -> Decision:
        """The decision as it would be put to this player now, whoever is due."""
        referee = self.referee
        decision = Decision(
            referee.seats.get(player), player, word, {}, summary=self.standing | self.summary(player, word)
        )
        bits = self._inputs(decision)
        offers = referee.offers(player, word, False).at(bits, self._log(referee.legal, decision.seat))
        if referee.legal.world:
            raise LogError("the rules make the legal moves depend on the world, which a player cannot see")
        return decision._replace(moves=offers[bits & offers.reads].moves)

    def _facts(self, steps: Sequence[Step], movers: Iterable[Term]) -> list[Term]:
        state = (("true_now", fact) for fact in self.facts())
        return [*self.referee.game.logged(steps), *state, *(("to_move", each) for each in movers)]

    def _ask(self, question: Question, facts: Iterable[Term]) -> Tallies:
        atoms = question.atoms(self.bits & self.referee.dealt, tuple(filter(self.referee.reads(question), facts)))
        return {each: atoms[each] for each in question.wanted}

    def _inputs(self, decision: Decision) -> int:
        referee = self.referee
        player = decision.player
        tallies = {each: own for each, own in decision.summary.items() if each in referee.tallies}
        tallies[referee.words.due] = [(player, decision.word)]
        tallies["to_move", 1] = [(player,)] if player in referee.seats else []
        return self.bits & ~referee.tallied | referee.inputs.bits(map(show, as_facts(tallies)))

    def _check(self, decision: Decision, move: Term) -> None:
        raise refusal(self.referee.game.line(move), self.why_not(decision, move))

    def why_not(self, decision: Decision, move: Term) -> list[str]:
        """Of a move that is not among the decision's."""
        log = self._log(self.referee.proposal, decision.seat)
        forbidden = self.referee.objections(decision.player, move, self._inputs(decision), log) or ()
        return self.referee.game.why_not(self, decision, move, forbidden)

    def apply(self, move: Term) -> None:
        decision = self.decision
        referee = self.referee
        assert decision
        if move not in decision.moves:
            self._check(decision, move)
        if told := [fact[2] for fact in self.dealt if predicate_of(fact) == ANSWER and fact[1] == move]:  # type: ignore[index]
            ruling = self._told(move, told, self.bits)
        else:
            batch = decision.moves if len(decision.moves) <= _FEW_MOVES else ()  # of many, most are never made
            ruling = referee.ruling(move, self.bits, self._log(referee.rulings), 0, batch)
        parts = ruling.options[self.bits & ruling.options.reads]
        drawn = [self.luck.choice(part.answers) for part in parts if not (part.weights or part.picks or parts[1:])]
        self._answer(decision, ruling, parts, drawn)

    def _told(self, move: Term, answers: Sequence[Term], bits: int) -> Ruling:
        case = (("asked", move), *(("answer", move, answer) for answer in answers))
        return Prepared(self.referee.told, (), case, Ruling, self.referee, move).at(bits, self._log(self.referee.told))

    def outcome(self, step: Step) -> Outcome:
        """What a step would change and what each seat would see, if it is taken as it stands."""
        player = step.player or 0
        answers = () if step.answer is None else (step.answer,)
        bits = self._inputs(Decision(None, player, step.decision, {}, summary=self.standing))
        outcomes = self._told(step.move, answers, bits).outcomes(player, step.decision, answers)
        return outcomes[bits & outcomes.reads]

    def force(self, step: Step) -> None:
        """Take a step of a log as it stands, legal or not."""
        kept, added, _, _ = self.outcome(step)
        self.bits = self.bits & kept | added
        self.history.append(step)
        self._decide()

    def true(self, predicate: Predicate) -> list[Function]:
        return self._ask(self.referee.watched[predicate], self._facts(self.history, self.referee.seats))[predicate]

    def result(self) -> Result:
        return self.referee.read_result(self._ask(self.referee.result, self._facts(self.history, self.referee.seats)))


class TalliedHost(Host):
    """Its `open_facts` are the tallies that the circuits take as inputs, with `due/2` and `to_move/1`."""

    state_kind = TalliedState
    move_predicates = (ANSWER,)
    stages: Sequence[Collection[Predicate]]
    """The public tallies, which are worked out from the true history after every move. `due/2` is in the last."""
    summaries: ClassVar[Mapping[str, Collection[Predicate]]]
    """By the decision that needs them, the tallies of its player's own log."""
    offers_only: Collection[Predicate] = ()
    """The predicates that only serve to list the moves, which the tallies do without."""

    @cached_property
    def referee(self) -> "TallyReferee":
        return TallyReferee(self)

    @abstractmethod
    def why_not(self, state: TalliedState, decision: Decision, move: Term, forbidden: Sequence[Term]) -> list[str]:
        """Why a move is refused, in words, given what `forbidden/2` says of it."""

    @abstractmethod
    def take(self, state: TalliedState, step: Step) -> None:
        """Force an entry of a log, after any steps that people leave unwritten."""


def first_state(log: Log) -> TalliedState:
    if len(log.moves) > _MOST_ENTRIES:  # each is grounded with all before it
        raise LogError(f"the turn is followed for {_MOST_ENTRIES:,} entries at most", source=log.source)
    referee = TalliedHost.for_log(log).referee
    known = any(each.world for each in (*referee.stages, referee.told, referee.result)) and log.knowledge
    return TalliedState(referee, referee.deal(Random(0), known.columns(1))[0] if known else 0, Random(0))


@lru_cache(maxsize=4)
def replayed(log: Log) -> TalliedState:
    """Where a log's game stands. No log says `close(Event)`, so it is made whenever it is due for `under_way/1`."""
    host = TalliedHost.for_log(log)
    state = first_state(log)
    for step in host.steps(log):
        host.take(state, step)
    while any(word == "close" for _, word in state.standing[host.words.due]):
        state.force(Step(None, ("close", *state.standing["under_way", 1][0])))
    return state


class TallyReferee(Referee):
    game: TalliedHost

    def __init__(self, game: TalliedHost) -> None:
        super().__init__(game)
        self.tallies = set(map(predicate_of, game.open_facts))
        words = self.words
        tallying = [*game.evidence_only, *game.offers_only]
        self.stages: list[Question] = []
        for wanted in game.stages:
            earlier = [each for stage in self.stages for each in stage.wanted]
            self.stages.append(Question(self._rules.without(tallying, earlier), wanted, patience=inf))
        of_log = partial(Question, self._rules.without(tallying), patience=inf)
        self.summaries = {word: of_log(wanted) for word, wanted in game.summaries.items()}
        self.watched = {each: of_log([each]) for each in game.watched}
        self.result = of_log([words.score, words.winner])
        offering = self._rules.without([*game.evidence_only, *self.tallies])
        self.legal = Question(offering, [words.legal], patience=game.serves_logs)
        self.proposal = Question(offering, [words.legal, FORBIDDEN], by_case=True)
        cut = [*tallying, *self.tallies]
        effects = [*self.hearing, *self.effects]
        self.rulings = Question(self._rules.without(cut), [*self.answering, *effects], by_case=True)
        self.told = Question(self._rules.without([*cut, ANSWER]), [ANSWER, *effects], by_case=True, patience=inf)
        """What a move does when its answer is given."""
        self.reads = cache(lambda question: lru_cache(maxsize=1 << 12)(question.reads))
        self.dealt = sum(1 << at for at in self._rules.dealt)

    @property
    def tallied(self) -> int:
        """The inputs that are tallies."""
        return self.inputs.mask(self.tallies)
