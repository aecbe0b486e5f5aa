"""The questions that every game puts to its rules: who decides, what is legal, what a move does, and who has won."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import compress, product
from math import inf
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.grounding import ground
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.question import Atoms, Facts, Lookup, OpenRules, Prepared, Question, Reading
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import made_rules
from pyreason.engine.rules.history import CHANCE_ANSWERS, DONE, UNSEEN
from pyreason.engine.rules.statements import Predicate, predicate_of
from pyreason.engine.rules.vocabulary import ANSWER, ASKED, COST, DETAIL, HAPPENED, HOLDS, ME, PART, SECRET
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Function, Term, parse, show, sort_key
from pyreason.engine.worlds import Worlds, as_int, unpack
from pyreason.errors import LogError
from pyreason.play.listing import Listing, union
from pyreason.play.translation import Step, Translation

MOST_SHARED = 1 << 18
PROPOSED, FORBIDDEN = ("proposed", 1), ("forbidden", 2)
FREE = 0.01
"""What a cost of 0 counts as, so that the bits for each unit of cost stay a number."""
Offer = Mapping[Term, float]
"""Legal moves, with their costs."""
Result = tuple[dict[Term, int], list[Term]]
"""The scores and the winners, in seat order."""
_CONFLICTS, _MOST_MOVES = 100_000, 16_384
_ANY_ANSWER = f"""\
#defined asked/1. #defined answer/2. #defined answer/3.
{{ happened(Move, Answer) }} :- asked(Move), answer(Move, Answer).
{{ happened(Move, Answer) }} :- asked(Move), answer(Move, _, Answer).
{{ happened(Move, {DONE}) }} :- asked(Move)."""


class Decision(NamedTuple):
    """What a game waits for."""

    seat: int | None
    """From 0. None where the referee itself draws one of the moves."""
    player: Term
    word: str
    moves: Offer
    """The legal ones, with their costs. Equal offers are one object, which nobody may change."""
    about: Term | None = None
    """The move that is being answered, where this decision picks its answer."""
    optional: bool = False
    summary: Mapping[Any, Sequence[Any]] = {}
    """What the rules make of the log for this decision, in a game that keeps tallies."""


class Due(NamedTuple):
    """A decision that comes next, unless an earlier one does or its player has no move."""

    seat: int | None
    word: str
    offers: Prepared[Lookup[Decision]]
    round_limit: float
    """It ends the game instead, if its player has had this many turns."""


class Spelling(NamedTuple):
    """A move as the rules are given it."""

    term: Term
    added: int
    """Those of its facts that are inputs."""
    case: Facts
    rulings: Prepared["Ruling"]


class Options(NamedTuple):
    """The answers that a move can get, or one part of it."""

    answers: Sequence[Term]
    weights: Sequence[int] | None
    picks: Mapping[Term, "Picking"]
    """For each answer that a player would pick among others."""


class Picking(NamedTuple):
    decision: Decision
    answers: Mapping[Term, Term]
    """By the moves that pick them."""


class Outcome(NamedTuple):
    kept: int
    added: int
    step: Step
    seen: Sequence[Sequence[Step]]
    """What each seat may see of it, and last a spectator."""


class Referee:
    """Made once for a header, and shared by all its games. Everything in it is common knowledge."""

    def __init__(self, game: Translation) -> None:
        self.game, self.words = game, (words := game.words)
        self.seats = {player: seat for seat, player in enumerate(game.seats)}
        opening, facts = game.opening(), (*game.game.setup.facts, *game.facts)
        header = ground(opening.rules if words.allowed else game.rules, facts, lasting=True)
        self.effects = [(f"{each}becomes_{to}", 1) for each in words.states for to in ("true", "false")]
        states = [(f"{each}true_now", 1) for each in words.states]
        inputs = {*states, *map(predicate_of, game.open_facts), *filter(None, [words.knows])}
        answers = [CHANCE_ANSWERS] * bool(words.chance) + [_ANY_ANSWER] * ("" in words.states)
        written = game.rules.plus(made_rules("the answer that a move gets", answers))
        of_moves = {ASKED, PROPOSED, ME, *game.move_predicates, *[HAPPENED] * ("" in words.states)}
        self._rules = rules = OpenRules(
            written, facts, header, inputs, game.log_predicates, of_moves, game.evidence_only
        )
        self.inputs, self.header = rules.inputs, header
        self._open_facts = {fact: self.inputs.bit(show(fact)) for fact in game.open_facts}
        self.knowing = [self.inputs.bit(show((words.knows[0], each))) for each in game.seats] if words.knows else []
        for each in words.states:
            self.inputs.bits(show((f"{each}true_now", *of)) for of in header.atoms(f"{each}fluent", 1))
            for of, literal in header.atoms(f"{each}at_start", 1).items():
                rules.deal(show((f"{each}true_now", *of)), literal)
        self.answering = [ANSWER, PART, words.chance, words.picks]
        self.hearing = [words.seen, words.seen_by_one, words.heard, words.heard_by_one, words.made_by]
        self.agenda = Question(rules, [words.due, words.invited, words.over, words.round_limit])
        self.legal = Question(rules, [words.legal, COST])
        self.proposal = Question(rules, [words.legal, FORBIDDEN], by_case=True)
        self.rulings = Question(rules, [*self.answering, *self.hearing, *self.effects], by_case=True)
        self.rulings.patience = self.proposal.patience = 0 if game.moves_repeat else inf
        self.result, self.cells = Question(rules, [words.score, words.winner]), Question(rules, [HOLDS, DETAIL, SECRET])
        self.allowed, self.broken = Question(rules, [words.allowed]), Question(rules, [words.broken])
        self.watched = {each: Question(rules, [each]) for each in game.watched}
        lasting = self.inputs.mask(states)
        self.sight = Question(rules, [words.sees])
        playing = (self.agenda, self.legal, self.rulings, self.result, self.cells, self.allowed, self.broken)
        self.passing = self.sight.world & ~union(each.world for each in (*playing, *self.watched.values())) & ~lasting
        """The inputs that only the start needs."""
        self.reads_log = any(each.reads_log for each in (self.agenda, self.legal, self.rulings))
        self.world = sum(1 << at for at in rules.dealt) & ~lasting
        self.hidden = -1 if words.allowed else self.world
        """The inputs that a player may not know."""
        self.public = ~self.world * game.state_is_public
        """Those that a seat is told."""
        self._states = states
        self.bit_of = cache(lambda effect, arguments: self.inputs.bit(fact_name(effect, arguments)))
        """Of the input that an effect is about."""
        self.due = self.agenda.digested(self._read_agenda)
        """The decisions that may come next, in order. There are none once the game is over."""
        self.offers, self.spelt = cache(self._offers), lru_cache(_MOST_MOVES)(self._spelt)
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
        dealt, groups = self._rules.dealt, defaultdict(list)
        if self._dealing.direct or self._dealing.settled_in(world := self.deals.columns(64)):
            return 0
        for at in dealt:
            groups[self.inputs.names[at].partition("(")[0]].append(at)
        evaluators = ((Evaluator(self.header, [dealt[at] for at in some]), some) for some in groups.values())
        return sum(1 << at for evaluator, some in evaluators if not evaluator.settled_in(world) for at in some)

    @cached_property
    def _dealing(self) -> Evaluator:
        return Evaluator(self.header, list(self._rules.dealt.values()))

    def listing_of(self, worlds: Worlds) -> Listing:
        """A listing of these worlds at the start of a game."""
        columns = map(as_int, self._dealing(worlds)) if self._rules.dealt else ()
        return Listing.of(dict(zip(self._rules.dealt, columns, strict=True)), worlds.size, worlds.weights)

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
        return question.of_log([*dealt, *self.game.logged(steps)]) if question.reads_log else ()

    def _read_agenda(self, atoms: Atoms) -> list[Due]:
        seat, words = self.seats.get, self.words
        limit = min((number(of[0], "round_limit/1") for of in atoms[words.round_limit]), default=inf)
        due = [
            (of[0], show(of[1]), kind == words.invited)
            for kind in ((words.invited, words.due) if atoms[words.due] and not atoms[words.over] else ())
            for of in sorted(atoms[kind], key=lambda of: (sort_key(("", *of[2:])), seat(of[0], -1), show(of[1])))
        ]
        return [
            Due(seat(player), word, self.offers(player, word, optional), limit if word in self.game.turn_words else inf)
            for player, word, optional in due
        ]

    def _offers(self, player: Term, word: str, optional: bool = False) -> Prepared[Lookup[Decision]]:
        """Gives the decision with its player's legal moves, in one world."""

        def decision(atoms: Atoms) -> Decision:
            moves = priced([of[1] for of in atoms[self.words.legal]], dict.fromkeys(atoms[COST], 1.0))
            return Decision(self.seats.get(player), player, word, moves, None, optional)

        facts = self.legal.among([("me", player), *self.game.proposals(player, word)])
        return self.legal.digested(decision, facts, first=player)

    def objections(self, player: Term, move: Term, bits: int, log: Facts = ()) -> list[Term] | None:
        """None if the move is legal. Otherwise the reasons that `forbidden/2` gives, which may be none."""
        term, added, case, _ = self.spelt(move)
        if not self.game.unlisted:
            term, added, case = move, 0, tuple(self.game.describe(move))
        found = self._checks(player, term, case).at(bits := bits | added, log)
        return found[bits & found.reads]

    def _check(self, player: Term, move: Term, facts: Facts) -> Prepared[Lookup[list[Term] | None]]:
        def objections(atoms: Atoms) -> list[Term] | None:
            reasons = sorted((reason for own, reason in atoms[FORBIDDEN] if own == move), key=sort_key)
            return None if (player, move) in atoms[self.words.legal] else reasons

        given = (fact for fact in (*facts, (PROPOSED[0], move), ("me", player)) if predicate_of(fact) != ASKED)
        return self.proposal.digested(objections, case=self.proposal.among(given))

    def ruling(self, move: Term, bits: int, log: Facts = (), varying: int = 0, others: Iterable[Term] = ()) -> "Ruling":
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
        if self.result.derives(self.words.winner):
            return scores, [player for player in self.seats if (player,) in atoms[self.words.winner]]
        return scores, [player for player, score in scores.items() if score == max(scores.values())]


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


class Ruling:
    """On one move: the answers that it can get, and for each what changes and what everyone sees."""

    def __init__(self, reading: Reading, referee: Referee, term: Term) -> None:
        self._referee, self.term, self.reading = referee, term, reading
        self.options = Lookup(reading.formulas(*referee.answering), self._read_options)
        """For each part of the answer. A move without parts has one, and a move without an answer none."""
        self._outcomes: dict[tuple[Any, ...], Lookup[Outcome]] = {}
        answers = (atom for atom in map(parse, reading.named("answer")) if atom[1] == term)  # type: ignore[index]
        self.in_parts = set(map(predicate_of, answers)) == {PART}
        for name, _ in referee.effects[::2] * (not referee.rulings.reads_log):
            referee.inputs.foresee(each.replace("becomes_true", "true_now", 1) for each in reading.named(name))

    def own(self, atoms: Mapping[Any, Iterable[Function]], predicate: Predicate | None, at: int = 0) -> list[Function]:
        """The arguments of those atoms that are about this move."""
        return [of for of in atoms.get(predicate, ()) if of[at] == self.term]

    def parts(self, atoms: Mapping[Any, Iterable[Function]]) -> list[list[tuple[Predicate, Function, Term, int]]]:
        """For each part of the answer, in order, its possible values as (predicate, arguments, answer, weight)."""
        chance = self._referee.words.chance
        parts: dict[Function, list[tuple[Predicate, Function, Term, int]]] = defaultdict(list)
        chances = [of for of in self.own(atoms, chance) if isinstance(of[2], int) and of[2] > 0]
        for of in chances:
            parts[()].append((chance or ANSWER, of, of[1], of[2]))
        for predicate in (ANSWER, PART):
            for of in self.own(atoms, predicate):
                if all(of[1] != each[1] for each in chances):
                    parts[of[1:-1]].append((predicate, of, of[-1], 1))
        return [parts[()]] if () in parts else list(parts.values())

    def _read_options(self, atoms: Atoms) -> list[Options]:
        found = []
        for part in self.parts(atoms):
            answers, weights = [each[2] for each in part], [each[3] for each in part]
            by_player: dict[Term, dict[Term, Term]] = defaultdict(dict)
            for choice, player, _, answer in self.own(atoms, self._referee.words.picks, 2) if answers[1:] else ():
                by_player[player] |= {choice: answer} if answer in answers else {}
            pickings = [self._picking(player, own) for player, own in by_player.items() if len(own) > 1]
            picks = {answer: picking for picking in pickings for answer in picking.answers.values()}
            found.append(Options(answers, weights if max(weights) > 1 else None, picks))
        return found

    def _picking(self, player: Term, answers: dict[Term, Term]) -> Picking:
        word, moves = predicate_of(next(iter(answers)))[0], dict.fromkeys(answers, 0.0)
        return Picking(Decision(self._referee.seats.get(player), player, word, moves, self.term), answers)

    def happened(self, answers: Iterable[Term]) -> list[str]:
        names = [show(("happened", self.term, each)) for each in answers]
        return [name for name in names if name in self.reading.named("happened")] or [
            show(("happened", self.term, DONE))
        ]

    def outcomes(self, player: Term, word: str, answers: tuple[Term, ...]) -> Lookup[Outcome]:
        if (found := self._outcomes.get(key := (player, word, answers))) is None:
            if len(self._outcomes) > 256:
                self._outcomes.clear()
            formulas = self.reading.formulas(*self._referee.hearing, *self._referee.effects)
            found = self._outcomes[key] = Lookup(formulas, partial(self._read_outcome, *key), self.happened(answers))
        return found

    def _read_outcome(self, player: Term, word: str, answers: tuple[Term, ...], atoms: Atoms) -> Outcome:
        referee, words = self._referee, self._referee.words
        added, removed = (
            union(referee.bit_of(each, of) for each in referee.effects[side::2] for of in atoms[each])
            for side in (0, 1)
        )
        whole, seen, alike = Step(player, self.term, self._joined(answers), word), [], dict[Any, list[Step]]()
        looks = _by_witness(self.own(atoms, words.seen), self.own(atoms, words.seen_by_one, 1))
        public = [of for of in self.own(atoms, words.heard) if of[1] in answers]
        sounds = _by_witness(public, [of for of in self.own(atoms, words.heard_by_one, 1) if of[2] in answers])
        told_apart = {key[0] for key in (*looks, *sounds)}
        for witness in (*referee.seats, None):
            if witness != player and (key := witness if witness in told_apart else None) not in alike:
                moves = looks.get((key,)) or looks.get((None,)) or [self.term]
                heard = [
                    sounds.get((key, each)) or sounds.get((None, each)) or [UNSEEN if words.heard else each]
                    for each in answers
                ]
                ways = product(moves, product(*heard))
                alike[key] = [Step(player, move, self._joined(told), word) for move, told in ways]
            seen.append([whole] if witness == player else alike[key])
        return Outcome(~removed, added, whole, seen)

    def split(self, answer: Term | None) -> Sequence[Term]:
        """An answer as those of its parts. The inverse of `_joined`."""
        return answer[1:] if self.in_parts and isinstance(answer, tuple) else [] if answer is None else [answer]

    def _joined(self, answers: Sequence[Term]) -> Term | None:
        if answers.count(UNSEEN) == len(answers):
            return None
        return ("", *answers) if self.in_parts else answers[0]


def _by_witness(public: Iterable[Function], own: Iterable[Function]) -> dict[Function, list[Term]]:
    """The last arguments of `heard/3` and `heard/4` or the like, by the witness and any answer. None is everyone."""
    found: dict[Function, list[Term]] = defaultdict(list)
    for witness, _, *rest in (*((None, *of) for of in public), *own):
        found[witness, *rest[:-1]].append(rest[-1])
    return found


def fact_name(effect: Predicate, arguments: Function) -> str:
    """The input that a `becomes_true/1` or `becomes_false/1` atom is about."""
    return show((f"{effect[0].partition('becomes')[0]}true_now", *arguments))
