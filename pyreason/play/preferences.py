"""A strategy that is a logic program: from what its player knows, it derives `prefer(Move, Weight)`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.question import Atoms, Facts, Lookup, OpenRules, Question
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Mention, Predicate, predicate_of, signature
from pyreason.engine.rules.stepping import with_heads_prefixed
from pyreason.engine.rules.vocabulary import ASKED, CELL, LOGGED, ME, PLAYER, SEAT, WORLD
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.logs.names import nearest
from pyreason.logs.words import listing
from pyreason.play.referee import Decision, Referee
from pyreason.play.state import Seat

PREFER, LEGAL = ("prefer", 2), ("legal", 1)
CERTAIN, POSSIBLE, ODDS, I_KNOW = ("certain", 2), ("possible", 2), ("odds", 3), ("i_know", 1)
GIVEN = {LEGAL, CERTAIN, POSSIBLE, ODDS, I_KNOW, ASKED, ME, PLAYER, SEAT, LOGGED}
_MOST_OFFERS = 4_096


class Lottery(NamedTuple):
    moves: Sequence[Term]
    cumulative: Sequence[int]


class Draw(NamedTuple):
    """A move that a strategy drew, with all that it was given."""

    move: Term
    lottery: Lottery
    decision: Decision
    bits: int
    log: Facts


class Preferences:
    """One strategy's rules, under one header. Raises RuleError for anything that they read and may not."""

    def __init__(self, rules: Rules, referee: Referee) -> None:
        self._rules, self._referee, self._outline = rules, referee, outline_of(rules)
        self._read, game = self._outline.read - self._outline.defined, referee.game
        heads = (head for each in self._outline.statements if each.derives for head in each.heads)
        self._forms = {head.arguments[0] for head in heads if head.predicate == PREFER}
        if not self._forms:
            raise LogError("a strategy derives prefer(Move, Weight), and no rule here does", source=rules.title)
        public = self._read - GIVEN - {*game.move_predicates, *game.log_predicates}
        mentions = {each.predicate: each for one in self._outline.statements[::-1] for each in one.body[::-1]}
        facts = [fact for predicate in sorted(public) for fact in self._public(mentions[predicate])]
        facts += [fact for n, each in enumerate(game.seats, 1) for fact in (("player", each), ("seat", each, n))]
        given = [CERTAIN, POSSIBLE, I_KNOW], [ODDS, *game.log_predicates], [LEGAL, ASKED, ME, *game.move_predicates]
        self._open = partial(OpenRules, facts=facts, header=Program(""), state=given[0], log=given[1], move=given[2])
        self._inputs = (game_of_one := self._open(rules)).inputs
        self._question, self._lookups = Question(game_of_one, [PREFER]), dict[Any, Lookup[Lottery] | None]()
        self._cells = list(referee.header.atoms(*CELL))
        self._bits = {
            kind: {cell: self._inputs.bit(show((kind[0], *cell))) for cell in self._cells}
            for kind in sorted(self._read & {CERTAIN, POSSIBLE})
        }

    def _public(self, mention: Mention) -> Iterator[Term]:
        """The atoms of a predicate of the game, which must be facts once the header is grounded."""
        referee, (name, arity) = self._referee, (predicate := mention.predicate)
        game, header = outline_of(referee.game.rules), referee.header
        atoms = header.atoms(name, arity) if arity else {(): header.literal(name)}
        declared = {head.predicate for each in self._outline.statements for head in each.heads}
        if predicate in referee.in_play | WORLD or set(atoms.values()) - {TRUE, FALSE}:
            known = listing(map(signature, (CERTAIN, POSSIBLE, ODDS, I_KNOW, LEGAL, LOGGED)))
            cause = f"hangs on the world or on the play, so a strategy may not read it; it has {known}"
        elif predicate not in game.defined | game.read | declared and not atoms:
            close = nearest(signature(predicate), sorted(map(signature, GIVEN | game.defined - referee.in_play)), 1)
            cause = "is never defined" + "".join(f"; the nearest is {each}" for each in close)
        else:
            return ((name, *of) for of, literal in atoms.items() if literal == TRUE)
        raise RuleError(self._rules.fault(mention, f"{signature(predicate)} {cause}"))

    def draw(self, seat: Seat, decision: Decision) -> Draw | None:
        """None where it prefers no legal move."""
        key, belief, bits = (seat.player, decision.about, *decision.moves), seat.belief, 0
        if key not in self._lookups and not (None in self._forms or self._forms & {*map(predicate_of, decision.moves)}):
            self._lookups[key] = None
        if (found := self._lookups.get(key, False)) is None:
            return None
        for kind, by_cell in self._bits.items():
            bits |= sum(map(by_cell.__getitem__, belief.certain if kind == CERTAIN else belief.possible))
        if I_KNOW in self._read:
            bits |= self._inputs.bits(show(("i_know", fact)) for fact in belief.known())
        log = self._referee.log_for(self._question, seat.steps)
        if ODDS in self._read:
            log += tuple(("odds", *cell, round(100 * belief.odds(cell))) for cell in self._cells)
        if log or not isinstance(found, Lookup) or bits & found.fixed != found.true:
            reading = self._question(bits, 0, log, self._question.among(self._offered(decision)))
            found = Lookup(reading.formulas(PREFER), partial(self._lottery, decision))
            if len(self._lookups) < _MOST_OFFERS and not log:
                self._lookups[key] = found
        if not (lottery := found[bits & found.reads]).moves:
            return None
        return Draw(seat.random.choices(lottery.moves, cum_weights=lottery.cumulative)[0], lottery, decision, bits, log)

    def _offered(self, decision: Decision) -> Iterator[Term]:
        yield "me", decision.player
        asked = [] if decision.about is None else [("asked", decision.about)]
        for predicate, move in (*(("legal", move) for move in decision.moves), *asked):
            yield from ((predicate, move), *self._referee.game.spell(move)[1])

    def _lottery(self, decision: Decision, atoms: Atoms) -> Lottery:
        weights: Counter[Term] = Counter()
        for move, weight in sorted(atoms[PREFER], key=lambda of: sort_key(of[0])):
            if not isinstance(weight, int):
                cause = f"the rules derive {show(('prefer', move, weight))}, but a weight is a number"
                raise LogError(cause, source=self._rules.title)
            if weight > 0 and move in decision.moves:
                weights[move] += weight
        return Lottery(list(weights), list(accumulate(weights.values())))

    def reason_for(self, draw: Draw) -> str:
        """As in "weight 2 of 24, among 12 preferred moves, by careful.lp, line 3"."""
        (moves, cumulative), (question, places) = draw.lottery, self._by_rule
        bits = question.inputs.bits(
            self._inputs.names[at] for at in range(draw.bits.bit_length()) if draw.bits >> at & 1
        )
        reading = question(bits, 0, draw.log, question.among(self._offered(draw.decision)))
        atoms, at = reading.formulas(*places).atoms(bits), moves.index(draw.move)
        rules = dict.fromkeys(place for name, place in places.items() if any(of[0] == draw.move for of in atoms[name]))
        weight = f"weight {cumulative[at] - (cumulative[at - 1] if at else 0)} of {cumulative[-1]}"
        return f"{weight}, among {len(moves)} preferred of {len(draw.decision.moves)} legal, by {listing(rules)}"

    @cached_property
    def _by_rule(self) -> tuple[Question, dict[Predicate, str]]:
        """With a copy of each rule for `prefer/2` under a name of its own, and the place of each."""
        own = [each for each in self._outline.statements if PREFER in each.derives]
        copies = [with_heads_prefixed(each, [PREFER], f"_entry{number}_") for number, each in enumerate(own)]
        faults = (self._rules.fault(each, "") for each in own)
        places = {(f"_entry{number}_prefer", 2): f"{at.file}, line {at.line}" for number, at in enumerate(faults)}
        return Question(self._open(self._rules.plus(made_rules("the reasons", copies))), list(places)), places
