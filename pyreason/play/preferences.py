"""A strategy that is a logic program: from what its player knows, it derives `prefer(Move, Weight)`."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.question import Atoms, Facts, Lookup, OpenRules, Prepared, Question, positions
from pyreason.engine.rules.faults import Fault, RuleError, in_order
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Mention, Predicate, heads_of, predicate_of, signature
from pyreason.engine.rules.stepping import with_heads_prefixed
from pyreason.engine.rules.vocabulary import ASKED, CELL, LOGGED, ME, MOVE, PLAYER, SEAT, WORLD
from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.logs.names import is_near
from pyreason.logs.words import listing, quoted
from pyreason.model.game import seat_facts
from pyreason.model.lexicon import Lexicon, names_in_any_variant, nearest_hint
from pyreason.play.referee import Referee
from pyreason.play.state import Seat
from pyreason.play.translation import Decision, Offer

PREFER = ("prefer", 2)
LEGAL = ("legal", 1)
CERTAIN = ("certain", 2)
POSSIBLE = ("possible", 2)
ODDS = ("odds", 3)
I_KNOW = ("i_know", 1)
GIVEN = {LEGAL, CERTAIN, POSSIBLE, ODDS, I_KNOW, ASKED, ME, PLAYER, SEAT, LOGGED}
_OFFERED = ("_entry_offered", 1)
_BARRED = ("_entry_barred", 1)
_LEGAL = made_rules("the legal moves", ["legal(Move) :- _entry_offered(Move), not _entry_barred(Move)."])
_UNHEEDED = "this would have no effect on which move is drawn; say it in a rule for prefer/2"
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


class _Grounded(NamedTuple):
    """Some moves, on which the rules were grounded. That serves for any offer of a part of them too."""

    moves: Offer
    lotteries: Prepared[Lookup[Lottery]] | None
    """None if no rule is about such moves."""


class Preferences:
    """One strategy's rules, under one header. Raises RuleError for anything that they read and may not."""

    def __init__(self, rules: Rules, referee: Referee) -> None:
        self.title = rules.title
        self._rules = rules
        self._referee = referee
        self._outline = outline_of(rules)
        self._read = self._outline.read - self._outline.defined
        game = referee.game
        self._forms = {head.arguments[0] for head in heads_of(self._outline.statements, PREFER)}
        if not self._forms:
            raise LogError("a strategy derives prefer(Move, Weight), and no rule here does", source=rules.title)
        public = self._read - GIVEN - {*game.move_predicates, *game.log_predicates}
        mentions = {each.predicate: each for one in self._outline.statements[::-1] for each in one.body[::-1]}
        facts = [fact for predicate in sorted(public) for fact in self._public(mentions[predicate])]
        facts += seat_facts(game.players)
        state = {CERTAIN, POSSIBLE, I_KNOW, _BARRED}
        of_moves = {_OFFERED, ASKED, ME, *game.move_predicates}
        if slips := in_order(self._slips()):
            raise RuleError(*slips)
        self._open = partial(
            OpenRules, facts=facts, header=Program(""), state=state, log={ODDS, *game.log_predicates}, move=of_moves
        )
        self._inputs = (game_of_one := self._open(rules.plus(_LEGAL))).inputs
        self._question = Question(game_of_one, [PREFER, LEGAL])
        heeded = {each.text for each in game_of_one.slice([PREFER])[0]}
        for each in self._outline.statements:
            if each.kind in ("constraint", "preference") and each.text not in heeded:
                raise RuleError(rules.fault(each, _UNHEEDED))
        self._offers: dict[int, tuple[Offer, Prepared[Lookup[Lottery]] | None, int]] = {}
        """By identity, which is far quicker than to hash the moves."""
        self._widest: dict[Any, _Grounded] = {}
        self._reads_state = I_KNOW in self._read
        self._reads_odds = ODDS in self._read
        self._cells = list(referee.header.atoms(*CELL))
        self._bits = {
            kind: {cell: self._inputs.bit(show((kind[0], *cell))) for cell in self._cells}
            for kind in sorted(self._read & {CERTAIN, POSSIBLE})
        }

    def _public(self, mention: Mention) -> Iterator[Term]:
        """The atoms of a predicate of the game, which must be facts once the header is grounded."""
        referee = self._referee
        name, arity = (predicate := mention.predicate)
        game = outline_of(referee.game.rules)
        header = referee.header
        atoms = header.atoms(name, arity) if arity else {(): header.literal(name)}
        declared = {head.predicate for each in self._outline.statements for head in each.heads}
        if predicate in referee.in_play | WORLD or set(atoms.values()) - {TRUE, FALSE}:
            known = listing(map(signature, (CERTAIN, POSSIBLE, ODDS, I_KNOW, LEGAL, LOGGED)))
            cause = f"hangs on the world or on the play, so a strategy may not read it; it has {known}"
        elif predicate not in game.defined | game.read | declared and not atoms:
            cause = f"is never defined{nearest_hint(predicate, GIVEN | game.defined - referee.in_play)}"
        else:
            return ((name, *of) for of, literal in atoms.items() if literal == TRUE)
        raise RuleError(self._rules.fault(mention, f"{signature(predicate)} {cause}"))

    def _slips(self) -> Iterator[Fault]:
        """A rule that misspells a name or a move prefers nothing, and the strategy would then play at random."""
        game = self._referee.game.game
        whole = game.written.with_house_rules(self._rules)
        lines = range(game.written.first_lines[-1], whole.first_lines[-1])
        # A preferred move is one of the game's, so that head brings in no name.
        own = [
            each._replace(body=each.heads + each.body, derives=frozenset()) if each.derives == {PREFER} else each
            for each in outline_of(whole).statements
            if each.line in lines
        ]
        lexicon = Lexicon(whole, game)
        yield from (misspelt := list(lexicon.misspelt_names(own)))
        strangers = lexicon.strangers(own)[0]
        # A move that is not offered at the start may still be spelt out by a rule that offers it later.
        mentions = (one for each in outline_of(game.rules).statements for one in each.heads + each.body)
        forms = {form for mention in mentions for form in mention.arguments if form}
        forms.update(predicate_of(move) for (move,) in self._referee.header.atoms(*MOVE))
        for rule, mention in ((each, one) for each in own if not misspelt for one in each.heads + each.body):
            predicate = mention.predicate
            is_of_a_move = predicate in (LEGAL, PREFER)
            arguments = mention.arguments[:1] if is_of_a_move else mention.arguments
            if is_of_a_move or predicate in GIVEN:
                for form in set(filter(None, arguments)) - forms:
                    if form[0] in strangers and not (game.built_in and form[0] in names_in_any_variant()):
                        yield whole.fault(rule, f"the game has no name {quoted(form[0])}")
                    elif is_of_a_move and form[0] in dict(forms):
                        yield whole.fault(rule, f"no move has the form {signature(form)}{nearest_hint(form, forms)}")
            elif predicate not in self._outline.read and is_near(predicate[0], [PREFER[0]]):
                yield whole.fault(rule, f"nothing reads {signature(predicate)}; a strategy derives prefer/2")

    def draw(self, seat: Seat, decision: Decision, unlisted: bool = False) -> Draw | None:
        """Draw one of the legal moves by its weight. None if the strategy prefers none of them.

        Where the legal moves are `unlisted`, it draws from all that it prefers, and the move is still to be checked.
        """
        _, lotteries, bits = self._offers.get(id(decision.moves)) or self._offer(decision, unlisted)
        if not lotteries:
            return None
        belief = seat.belief
        for kind, by_cell in self._bits.items():
            bits |= sum(map(by_cell.__getitem__, belief.certain if kind == CERTAIN else belief.possible))
        if self._reads_state:
            bits |= self._inputs.bits(show(("i_know", fact)) for fact in belief.known())
        log = self._question.of_log(self._referee.game.logged(seat.steps)) if self._question.reads_log else ()
        if self._reads_odds:
            log += tuple(("odds", *cell, round(100 * belief.odds(cell))) for cell in self._cells)
        found = lotteries.at(bits, log)
        moves, cumulative = lottery = found[bits & found.reads]
        if not moves:
            return None
        return Draw(moves[bisect(cumulative, seat.random.random() * cumulative[-1])], lottery, decision, bits, log)

    def may_prefer(self, forms: Iterable[Predicate]) -> bool:
        """Whether any of its rules is about a move of one of these forms."""
        return None in self._forms or not self._forms.isdisjoint(forms)

    def _offer(self, decision: Decision, unlisted: bool) -> tuple[Offer, Prepared[Lookup[Lottery]] | None, int]:
        """A decision's moves, the grounding that covers them, and the bits that bar that grounding's other moves.

        The moves are kept so that no other object takes their identity.
        """
        if len(self._offers) > _MOST_OFFERS:
            self._offers = {}
            self._widest = {}
        moves = decision.moves
        grounded = self._widest.get(key := (decision.player, decision.word, decision.about))
        if grounded is None or not moves.keys() <= grounded.moves.keys():
            lotteries = None
            if unlisted or self.may_prefer(map(predicate_of, moves)):
                facts = self._question.among(self._offered(decision))
                lotteries = self._question.digested(partial(self._lottery, unlisted), facts)
            grounded = self._widest[key] = _Grounded(moves, lotteries)
        wider = grounded.moves if grounded.lotteries and len(moves) < len(grounded.moves) else ()
        bars = {move: self._inputs.bit(show((_BARRED[0], move))) for move in wider}
        barred = sum(bars[move] for move in bars if move not in moves)
        found = self._offers[id(moves)] = moves, grounded.lotteries, barred
        return found

    def _offered(self, decision: Decision) -> Iterator[Term]:
        yield "me", decision.player
        asked = [] if decision.about is None else [("asked", decision.about)]
        for predicate, move in (*((_OFFERED[0], move) for move in decision.moves), *asked):
            yield from ((predicate, move), *self._referee.game.describe(move))

    def _lottery(self, unlisted: bool, atoms: Atoms) -> Lottery:
        weights = dict[Term, int]()
        legal = set(atoms[LEGAL])
        for move, weight in atoms[PREFER]:
            if not isinstance(weight, int):
                cause = f"the rules derive {show(('prefer', move, weight))}, but a weight is a number"
                raise LogError(cause, source=self._rules.title)
            if weight > 0 and (unlisted or (move,) in legal):
                weights[move] = weights.get(move, 0) + weight
        return Lottery(list(weights), list(accumulate(weights.values())))

    def reason_for(self, draw: Draw) -> str:
        """Why a move was drawn, as in "weight 2 of 24, among 12 preferred of 18 legal, by careful.lp, line 3"."""
        moves, cumulative = draw.lottery
        question, places = self._by_rule
        bits = question.inputs.bits(self._inputs.names[at] for at in positions(draw.bits))
        reading = question(bits, 0, draw.log, question.among(self._offered(draw.decision)))
        atoms = reading.formulas(*places).atoms(bits)
        at = moves.index(draw.move)
        rules = dict.fromkeys(place for name, place in places.items() if any(of[0] == draw.move for of in atoms[name]))
        weight = f"weight {cumulative[at] - (cumulative[at - 1] if at else 0)} of {cumulative[-1]}"
        legal = f" of {len(draw.decision.moves)} legal" if draw.move in draw.decision.moves else ""
        return f"{weight}, among {len(moves)} preferred{legal}, by {listing(rules)}"

    @cached_property
    def _by_rule(self) -> tuple[Question, dict[Predicate, str]]:
        """A question in which each rule for `prefer/2` has a predicate of its own, and each one's file and line."""
        own = [each for each in self._outline.statements if PREFER in each.derives]
        copies = [with_heads_prefixed(each, [PREFER], f"_entry{number}_") for number, each in enumerate(own)]
        places = {(f"_entry{number}_prefer", 2): self._rules.where(each) for number, each in enumerate(own)}
        rules = self._rules.plus(_LEGAL).plus(made_rules("the reasons", copies))
        return Question(self._open(rules), list(places)), places
