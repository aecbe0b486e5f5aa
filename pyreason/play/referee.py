"""The questions that every game puts to its rules: who decides, what is legal, what a move does, and who has won."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress
from math import inf
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.grounding import ground
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.question import Atoms, Facts, Lookup, OpenRules, Prepared, Question, as_facts
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.history import CHANCE_ANSWERS, DONE
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Predicate, predicate_of
from pyreason.engine.rules.vocabulary import ANSWER, ASKED, COST, DETAIL, HAPPENED, HOLDS, ME, PART, SECRET
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Function, Term, show, sort_key, string_term
from pyreason.engine.worlds import Worlds, as_int, unpack
from pyreason.errors import LogError
from pyreason.play.listing import Listing, union
from pyreason.play.ruling import Ruling, fact_name
from pyreason.play.translation import Decision, Step, Translation

MOST_SHARED = 1 << 18
PROPOSED = ("proposed", 1)
FORBIDDEN = ("forbidden", 2)
FREE = 0.01
"""What a cost of 0 counts as, so that the bits for each unit of cost stay a number."""
Result = tuple[dict[Term, int], list[Term]]
"""The scores and the winners, in seat order."""
_CONFLICTS, _MOST_MOVES = 100_000, 16_384
_ANY_ANSWER = f"""\
#defined asked/1. #defined answer/2. #defined answer/3.
{{ happened(Move, Answer) }} :- asked(Move), answer(Move, Answer).
{{ happened(Move, Answer) }} :- asked(Move), answer(Move, _, Answer).
{{ happened(Move, {DONE}) }} :- asked(Move)."""


class Due(NamedTuple):
    """A decision that comes next, unless an earlier one does or its player has no move."""

    seat: int | None
    player: Term
    word: str
    optional: bool
    round_limit: float
    """It ends the game instead, if its player has had this many turns."""


class Spelling(NamedTuple):
    """A move as the rules are given it."""

    term: Term
    added: int
    """Those of its facts that are inputs."""
    case: Facts
    rulings: Prepared[Ruling]


class Referee:
    """Made once for a header, and shared by all its games. Everything in it is common knowledge."""

    def __init__(self, game: Translation) -> None:
        self.game = game
        self.words = words = game.words
        self.seats = {player: seat for seat, player in enumerate(game.seats)}
        opening = game.opening()
        facts = (*game.game.setup.facts, *game.facts)
        header = ground(opening.rules if words.allowed else game.rules, facts, lasting=True)
        self.effects = [(f"{each}becomes_{to}", 1) for each in words.states for to in ("true", "false")]
        states = [(f"{each}true_now", 1) for each in words.states]
        inputs = {*states, *map(predicate_of, game.open_facts), *filter(None, [words.knows])}
        answers = [CHANCE_ANSWERS] if words.chance else []
        of_moves = {ASKED, PROPOSED, ME, *game.move_predicates}
        if "" in words.states:
            answers.append(_ANY_ANSWER)
            of_moves.add(HAPPENED)
        if game.game.built_in:
            answers += _with_their_lines(game.rules)
        written = game.rules.plus(made_rules("the answer that a move gets", answers))
        rules = OpenRules(
            written, facts, header, inputs, game.log_predicates, of_moves, game.evidence_only, game.serves_logs
        )
        self.answering = [ANSWER, PART, words.chance, words.picks]
        self.hearing = [words.seen, words.seen_by_one, words.heard, words.heard_by_one, words.made_by]
        ruled = [each for each in (*self.answering, *self.hearing, *self.effects) if each]
        self._summary = Question(rules, rules.summary_for(ruled))
        self._rules = rules = rules.without(rules.cut, self._summary.wanted) if self._summary.wanted else rules
        self.inputs = rules.inputs
        self.header = header
        self._open_facts = {fact: self.inputs.bit(show(fact)) for fact in game.open_facts}
        self.knowing = [self.inputs.bit(show((words.knows[0], each))) for each in game.seats] if words.knows else []
        for each in words.states:
            self.inputs.bits(show((f"{each}true_now", *of)) for of in header.atoms(f"{each}fluent", 1))
            for of, literal in header.atoms(f"{each}at_start", 1).items():
                rules.deal(show((f"{each}true_now", *of)), literal)
        self.agenda = Question(rules, [words.due, words.invited, words.over, words.round_limit])
        self.legal = Question(rules, [words.legal, COST], patience=game.serves_logs)
        patience = 0 if game.moves_repeat else inf
        self.proposal = Question(rules, [words.legal, FORBIDDEN], True, patience)
        self.rulings = Question(rules, ruled, True, patience)
        self.result = Question(rules, [words.score, words.winner])
        self.cells = Question(rules, [HOLDS, DETAIL, SECRET])
        self.allowed = Question(rules, [words.allowed])
        self.broken = Question(rules, [words.broken])
        self.watched = {each: Question(rules, [each]) for each in game.watched}
        lasting = self.inputs.mask(states)
        self.sight = Question(rules, [words.sees])
        playing = (self.agenda, self.legal, self.rulings, self.result, self.cells, self.allowed, self.broken)
        self.passing = self.sight.world & ~union(each.world for each in (*playing, *self.watched.values())) & ~lasting
        """The inputs that only the start needs."""
        self.reads_log = any(each.reads_log for each in (self.agenda, self.legal, self.rulings))
        self.world = sum(1 << at for at in rules.dealt) & ~lasting
        reads_hidden_state = bool(words.allowed) and self.legal.reads_state
        self.offers_may_tell = reads_hidden_state or bool(self.reads_log and self.legal.world)
        """Whether the legal moves may hang on something hidden, even where their grounding leaves none of it open."""
        self.public = ~self.world if game.state_is_public else 0
        """Those that a seat is told."""
        self._states = states
        self.bit_of = cache(lambda effect, arguments: self.inputs.bit(fact_name(effect, arguments)))
        """Of the input that an effect is about."""
        self.due = self.agenda.digested(self._read_agenda)
        """The decisions that may come next, in order. There are none once the game is over."""
        self.results = self.result.digested(self.read_result)
        self.offers = cache(self._offers)
        self.spelt = lru_cache(_MOST_MOVES)(self._spelt)
        self._rulings = lru_cache(_MOST_MOVES)(lambda term, case: Prepared(self.rulings, (), case, Ruling, self, term))
        self._checks = lru_cache(_MOST_MOVES)(self._check)

    @property
    def in_play(self) -> set[Predicate]:
        return self._rules.in_play

    @property
    def state(self) -> int:
        """The inputs that are facts of the state."""
        return self.inputs.mask(self._states)

    @cached_property
    def deals(self) -> Knowledge:
        opening = self.game.opening()
        if (knowledge := reason(opening.ground(), setup=opening)) is None:
            raise LogError("the rules allow no world", source=self.game.game.name)
        return knowledge

    @cached_property
    def shared(self) -> Listing | None:
        """Every deal, where there are few enough for all games to share one listing."""
        few = self.game.narrows and (self.deals.worlds or inf) <= MOST_SHARED
        return self.listing_of(self.all_deals()) if few else None

    def all_deals(self) -> Worlds:
        """Every deal, sorted by its atoms, so that an edit of the rules which keeps the deals meets the same games."""
        worlds = self.deals.columns(MOST_SHARED)
        truth = unpack(worlds.bits[[row for _, row in sorted(worlds.rows.items())]], worlds.size)
        return worlds.take(np.lexsort(np.packbits(truth, axis=0))) if worlds.rows else worlds

    @cached_property
    def unsettled(self) -> int:
        """The inputs that hang on a choice which is no part of a world."""
        dealt = self._rules.dealt
        groups = defaultdict(list)
        if self._dealing.direct or self._dealing.settled_in(world := self.deals.columns(64)):
            return 0
        for at in dealt:
            groups[self.inputs.names[at].partition("(")[0]].append(at)
        evaluators = ((Evaluator(self.header, [dealt[at] for at in some]), some) for some in groups.values())
        return sum(1 << at for evaluator, some in evaluators if not evaluator.settled_in(world) for at in some)

    @property
    def indirect(self) -> list[int]:
        """The positions of the dealt inputs, unless the atoms of any world give them all directly."""
        return [] if self._dealing.direct else list(self._rules.dealt)

    @cached_property
    def _dealing(self) -> Evaluator:
        return Evaluator(self.header, list(self._rules.dealt.values()))

    def listing_of(self, worlds: Worlds) -> Listing:
        """A listing of these worlds at the start of a game."""
        columns = map(as_int, self._dealing(worlds)) if self._rules.dealt else ()
        return Listing.of_columns(dict(zip(self._rules.dealt, columns, strict=True)), worlds.size, worlds.weights)

    def deal(self, luck: Random, world: Worlds | None = None) -> tuple[int, int | None]:
        """The bits of a world, which is drawn by its odds unless given, and its row in the shared listing if known."""
        row = None
        if world is None and self.shared:
            (row,) = luck.choices(range(self.shared.size), cum_weights=self.shared.cumulative)
            bits = self.shared.under().bits(row)
        else:
            true = self._dealing(world or self.deals.columns(1, luck.getrandbits(63)))[:, 0] & 1
            bits = sum(1 << at for at in compress(self._rules.dealt, true.tolist()))
        return self._settled(bits, luck) if self.unsettled else bits, row

    def _settled(self, bits: int, luck: Random) -> int:
        """Make the choices that the world leaves free, once for the whole game."""
        dealt = self._rules.dealt
        free = [at for at in dealt if self.unsettled >> at & 1]
        true = [literal if bits >> at & 1 else -literal for at, literal in dealt.items() if at not in free]
        for at in luck.sample(free, len(free)):
            tried = luck.choice((dealt[at], -dealt[at]))
            true.append(tried if self._solver.satisfiable([*true, tried], _CONFLICTS) else -tried)
            bits = bits | 1 << at if true[-1] == dealt[at] else bits & ~(1 << at)
        return bits

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self.header)

    def split(self, facts: Iterable[Term]) -> tuple[int, Facts]:
        """(the bits of those that are inputs, the others)."""
        bits, rest = 0, []
        for fact in facts:
            if bit := self._open_facts.get(fact):
                bits |= bit
            else:
                rest.append(fact)
        return bits, tuple(rest)

    def log_for(self, question: Question, steps: Sequence[Step], dealt: Facts = ()) -> Facts:
        if not question.reads_log:
            return ()
        facts = [*dealt, *self.game.logged(steps)]
        if self._summary.wanted:
            facts += as_facts(self._summary.atoms(0, self._summary.of_log(facts)))
        return question.of_log(facts)

    def _read_agenda(self, atoms: Atoms) -> list[Due]:
        seat = self.seats.get
        words = self.words
        limit = min((number(of[0], "round_limit/1") for of in atoms[words.round_limit]), default=inf)
        due = [
            (of[0], show(of[1]), kind == words.invited)
            for kind in ((words.invited, words.due) if atoms[words.due] and not atoms[words.over] else ())
            for of in sorted(atoms[kind], key=lambda of: (sort_key(("", *of[2:])), seat(of[0], -1), show(of[1])))
        ]
        return [
            Due(seat(player), player, word, optional, limit if word in self.game.turn_words else inf)
            for player, word, optional in due
        ]

    def _offers(self, player: Term, word: str, optional: bool) -> Prepared[Lookup[Decision]]:
        """Gives the decision with its player's legal moves, in one world."""

        def decision(atoms: Atoms) -> Decision:
            moves = priced([of[1] for of in atoms[self.words.legal]], dict.fromkeys(atoms[COST], 1.0))
            return Decision(self.seats.get(player), player, word, moves, None, optional)

        facts = self.legal.among([("me", player), *self.game.proposals(player, word)])
        return self.legal.digested(decision, facts, first=player)

    def objections(self, player: Term, move: Term, bits: int, log: Facts = (), varying: int = 0) -> list[Term] | None:
        """None if the move is legal. Otherwise the reasons that `forbidden/2` gives, which may be none."""
        if self.game.unlisted:
            move, added, case, _ = self.spelt(move)
            bits |= added
        else:
            case = tuple(self.game.describe(move))
        found = self._checks(player, move, case).at(bits, log, varying)
        return found[bits & found.reads]

    def _check(self, player: Term, move: Term, facts: Facts) -> Prepared[Lookup[list[Term] | None]]:
        def objections(atoms: Atoms) -> list[Term] | None:
            reasons = sorted((reason for own, reason in atoms[FORBIDDEN] if own == move), key=sort_key)
            return None if (player, move) in atoms[self.words.legal] else reasons

        given = (fact for fact in (*facts, (PROPOSED[0], move), ("me", player)) if predicate_of(fact) != ASKED)
        return self.proposal.digested(objections, case=self.proposal.among(given))

    def ruling(self, move: Term, bits: int, log: Facts = (), varying: int = 0, others: Iterable[Term] = ()) -> Ruling:
        """`others` are moves that may be asked about soon."""
        _, added, _, rulings = self.spelt(move)
        return rulings.at(bits | added, log, varying, map(self.case_of, others))

    def case_of(self, move: Term) -> Facts:
        return self.spelt(move).case

    def _spelt(self, move: Term) -> Spelling:
        term, facts = self.game.spell(move)
        added, case = self.split([("asked", term), *facts])
        return Spelling(term, added, case, self._rulings(term, case))

    def read_result(self, atoms: Mapping[Any, Sequence[Function]]) -> Result:
        scores: dict[Term, int] = {}
        for player, score in (of for player in self.seats for of in atoms[self.words.score] if of[0] == player):
            if scores.setdefault(player, number(score, "final_score/2")) != score:
                raise LogError(f"the rules give {show(player)} more than one final_score", source=self.game.game.name)
        return scores, [player for player in self.seats if (player,) in atoms[self.words.winner]]


def _with_their_lines(rules: Rules) -> Iterator[str]:
    """A copy of each rule for `forbidden/1` that gives its own line as the reason."""
    for each in outline_of(rules).statements:
        if each.kind == "rule" and ("forbidden", 1) in each.derives:
            text = bare(each.text, " ")[:-1]
            neck = len(without_comments(text).partition(":-")[0])  # a string may have these signs too
            head, body = text[:neck], text[neck + 2 :].strip()
            reason = string_term(f"{rules.where(each)} forbids it")
            yield f"forbidden({head.removeprefix('forbidden')}, {reason}) :- proposed(_); {body or '#true'}."


def number(term: Term, where: str) -> int:
    if not isinstance(term, int):
        raise LogError(f"the rules derive {show(term)} where {where} needs a number")
    return term


def priced(moves: Iterable[Term], costs: Mapping[Function, float]) -> dict[Term, float]:
    """The moves in order, each with its mean cost by the odds of the `cost/2` atoms. A move without one costs 1."""
    total = dict.fromkeys(sorted(moves, key=sort_key), 1.0)
    stated = dict.fromkeys(total, 0.0)
    for (move, cost), p in costs.items():
        if not isinstance(cost, int) or cost < 0:
            raise LogError(f"the rules derive {show(('cost', move, cost))}, but a cost is a number, 0 or more")
        if move in total:
            total[move] += p * (cost - 1)
            stated[move] += p
            if stated[move] > 1 + 1e-9:
                raise LogError(f"the rules give {show(move)} more than one cost")
    return {move: max(cost, FREE) for move, cost in total.items()}
