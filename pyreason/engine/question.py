"""Questions to the rules about a game in progress, grounded once with the world and the state left open.

The world and the state are the bits of one integer. A `Question` slices the rules down to what its predicates need,
and grounds them to a `Reading`. That gives the true atoms in one world, or a column for each atom in many worlds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count, islice
from typing import Any, Generic, TypeVar

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Plan, Run, UndeterminedError, by_clingo
from pyreason.engine.ground.grounding import fact_text, ground_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import Outline, live_statements, outline_of
from pyreason.engine.rules.statements import Predicate, Statement, predicate_of
from pyreason.engine.rules.stepping import PAST, STEP, past, pattern, stepped
from pyreason.engine.rules.vocabulary import HAPPENED, LOGGED, TRUE_NOW, form_of, is_changing
from pyreason.engine.terms import Function, Term, parse, show, sort_key

Value = TypeVar("Value")
Facts = tuple[Term, ...]
Atoms = dict[Predicate | None, list[Function]]
"""The arguments of the true atoms of each predicate."""
Columns = dict[Predicate | None, dict[Any, int]]
"""The columns of the atoms of each predicate, by their arguments."""
ColumnOf = Callable[[int], int]
"""Gives the column of the input at a position: an integer with a bit for each of many worlds."""

_CASE = "_entry_case"
_ABOUT = {LOGGED: 1, TRUE_NOW: 0}
"""The argument whose form tells which facts of these predicates a rule reads."""
_MOST_CASES_AT_ONCE, _MOST_KEPT, _MOST_KEPT_OF_LOGS = 512, 20_000, 1_024
_MOST_FORESEEN, _MOST_SURPRISES = 4_096, 64
_MOST_LASTING = 8  # a question's later groundings hang on how the games went, so another run seldom needs them
_LOOP_CHOOSES = "this loop through not makes a choice in play, but only the start is chosen; later luck is chance/3"
_NO_BITS = 0, 1
"""No bits have this value under this mask."""


def positions(bits: int) -> Iterator[int]:
    """The positions of the bits that are set."""
    return (at for at, bit in enumerate(bin(bits)[:1:-1]) if bit == "1")


def as_facts(atoms: Mapping[Any, Iterable[Function]]) -> list[Term]:
    return [(name, *of) if of else name for (name, _), own in atoms.items() for of in own]


class Inputs:
    """The atoms that questions leave open, each with its bit. A fact of the state gets one when it is first met."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.position: dict[str, int] = {}
        self._masks: dict[str, int] = defaultdict(int)

    def bit(self, name: str) -> int:
        if name not in self.position:
            self._masks[name.partition("(")[0]] |= 1 << len(self.names)
            self.position[name] = len(self.names)
            self.names.append(name)
        return 1 << self.position[name]

    def bits(self, names: Iterable[str]) -> int:
        return sum(map(self.bit, dict.fromkeys(names)))

    def atom(self, position: int) -> Any:
        return parse(self.names[position])

    def mask(self, predicates: Iterable[Predicate]) -> int:
        mask = 0
        for name, _ in predicates:
            mask |= self._masks[name]
        return mask

    def foresee(self, names: Iterable[str]) -> None:
        """Give bits to atoms that may become true, so that they cost no further grounding if they do."""
        self.bits(islice(names, max(0, _MOST_FORESEEN - len(self.names))))


@dataclass(eq=False)
class OpenRules:
    """A game's rules with its header's facts, and the predicates through which play reaches them."""

    rules: Rules
    facts: Sequence[Term]
    header: Program
    state: Collection[Predicate]
    """Their atoms are inputs."""
    log: Collection[Predicate] = ()
    """Their atoms come as facts."""
    move: Collection[Predicate] = ()
    """Their atoms come as the facts of a case."""
    cut: Collection[Predicate] = ()
    """Their rules are left out, unless a question makes a choice that the log's evidence may bind."""
    lasting: bool = False
    """Whether all its groundings are kept on disk, for the next command on the same log or a longer one."""
    inputs: Inputs = field(default_factory=Inputs)
    dealt: dict[int, int] = field(default_factory=dict)
    """The inputs that a deal settles, by position, each with its literal in the header."""

    @property
    def in_play(self) -> set[Predicate]:
        """The predicates that change as a game goes on."""
        return self._whole[1]

    def slice(self, wanted: Collection[Predicate]) -> tuple[list[Statement], set[Predicate]]:
        """The statements that `wanted` needs, and the predicates that they take from the deal.

        A choice that is made during play brings in the constraints that bind it, and so the evidence of the log.
        """
        for is_whole in (False, True):
            outline, changing = self._whole if is_whole else self._lean
            dealt = {each for each in outline.defined - changing if each[0] in self._uncertain}
            needed = outline.needed_for(wanted, but=dealt)
            if not (bound := outline.following(needed & changing & outline.chosen - {HAPPENED})):
                break
        tests = [each for each in outline.statements if each.kind == "constraint" and each.reads & bound]
        needed = outline.needed_for(needed.union(*(each.reads for each in tests)), but=dealt)
        kept = [each for each in outline.statements if each.derives & needed or each.text.startswith("#const")]
        return kept + tests, dealt & {*wanted}.union(*(each.reads for each in kept + tests))

    @cached_property
    def _uncertain(self) -> set[str]:
        return {name.partition("(")[0] for name, literal in self.header.literals.items() if literal != TRUE}

    @cached_property
    def _whole(self) -> tuple[Outline, set[Predicate]]:
        return self._outline(cut=())

    @cached_property
    def _lean(self) -> tuple[Outline, set[Predicate]]:
        return self._outline(self.cut)

    def _outline(self, cut: Iterable[Predicate]) -> tuple[Outline, set[Predicate]]:
        """That of the rules which can fire, and the predicates that change in play."""
        given = {*self.state, *self.log, *self.move}
        with_facts = frozenset([*given, *map(predicate_of, self.facts)])
        outline = Outline(live_statements(self.rules, with_facts, frozenset(cut)))
        return outline, outline.following(given)

    def summary_for(self, wanted: Collection[Predicate]) -> set[Predicate]:
        """The predicates that follow from the log alone, and that say all that `wanted` needs of it, if there are any.

        They take far fewer values than the log does, so groundings that are given them serve again.
        """
        statements, dealt = self.slice(wanted)
        outline = Outline(statements)
        choices = (each for each in statements if each.kind != "rule" or outline.is_recursive(each))
        unsure = {*self.state, *self.move, *dealt}.union(*(each.derives for each in choices))
        of_log = outline.following(self.log) - outline.following(unsure)
        read = of_log & {*wanted}.union(*(each.reads for each in statements if not each.derives & of_log))
        return read if read.isdisjoint(self.log) else set()

    def without(self, cut: Collection[Predicate], given: Collection[Predicate] = ()) -> "OpenRules":
        """The same inputs, with no rules for these predicates. The `given` ones come as facts, as the log does."""
        return replace(self, cut={*cut, *given}, log={*self.log, *given})

    def deal(self, name: str, literal: int) -> None:
        """Make an atom an input, with the value that a literal of the header has in the world."""
        self.dealt[self.inputs.bit(name).bit_length() - 1] = literal


class Question:
    """Some predicates, at any point of a game.

    A case is the facts of one move. Cases are grounded in batches that double, each case apart from the others. Rules
    that read the log are grounded as the game goes, with only as much left open as differs between the worlds at hand.
    """

    def __init__(
        self, game: OpenRules, wanted: Iterable[Predicate | None], by_case: bool = False, patience: float = 0
    ) -> None:
        """For the first `patience` states it is grounded as if it read the log, with none of the state left open."""
        self._patience = patience
        self.wanted = [each for each in wanted if each]
        statements, dealt = game.slice(self.wanted)
        outline = Outline(statements)
        self._game = game
        self.inputs = game.inputs
        self._read = outline.read | {*self.wanted}
        self._open = dealt | self._read.intersection(game.state)
        self._stepped = outline.following(game.move) if by_case else set()
        self.has_constraints = any(each.kind == "constraint" for each in statements)
        self._statements = statements
        self._dealt = dealt
        self._derived = outline.defined | dealt
        mentions = (each for statement in statements for each in statement.body)
        self._forms = {
            (each.predicate, each.arguments[_ABOUT[each.predicate]]) for each in mentions if each.predicate in _ABOUT
        }
        self.reads_state = not self._read.isdisjoint(game.state)
        self.reads_log = not self._read.isdisjoint(game.log)
        self._readings: dict[tuple[Facts, Facts], Reading] = {}
        self._of_logs: dict[tuple[int, int, Facts, Facts], Reading] = {}
        self._asked: Counter[Facts] = Counter()
        self._surprises: Counter[str] = Counter()
        self._groundings = count()
        self._certain = []
        for name, arity in sorted(dealt):
            for of, literal in (game.header.atoms(name, arity) if arity else {(): game.header.literal(name)}).items():
                if literal == TRUE:
                    self._certain.append((name, *of))
                else:
                    game.deal(show((name, *of)), literal)
        self.world = game.inputs.mask(dealt)
        """The inputs that it takes from the deal."""

    @cached_property
    def _text(self) -> str:
        game = self._game
        guard = f"{_CASE}({STEP})"
        lines = [
            stepped(each, self._stepped, guard) if self._stepped & (each.reads | each.derives) else each.text
            for each in self._statements
        ]
        shared = sorted(self._stepped.intersection(game.move, self._read) - {HAPPENED})
        lines += [f"{pattern(each, past(each[0]), STEP)} :- {pattern(each)}, {guard}." for each in shared]
        for name, arity in sorted({*self.wanted, *self._open, HAPPENED}):  # to name the rest would double the time
            lines.append(f"#show {name}/{arity}.")
            if self._stepped:
                lines.append(f"#show {past(name)}/{arity + 1}.")
        facts = [fact for fact in game.facts if predicate_of(fact) in self._read - self._dealt]
        return "\n".join([*lines, *game.rules.overrides, fact_text([*facts, *self._certain]), ""])

    @cached_property
    def loop_fault(self) -> Fault | None:
        """Where state changes, what is wrong if a loop through `not` leaves some atom open."""
        rules = self._game.rules
        in_play = self._derived & self._game.in_play
        if not is_changing(rules) or Outline(self._statements).chosen & in_play - {HAPPENED}:
            return None  # a built-in game's house rule may choose, as for a bluff
        outline = outline_of(rules)
        for each in outline.statements:
            if each.kind == "rule" and each.derives & in_play & outline.needed_for(each.reads - each.needs):
                return rules.fault(each, _LOOP_CHOOSES)
        return None

    def of_log(self, facts: Iterable[Term]) -> Facts:
        """The facts of a log that this question reads. Most rules ask the log about only a few kinds of move."""
        read = tuple(filter(self.reads, facts))
        return read if any(predicate_of(fact) in self._game.log for fact in read) else ()

    def reads(self, fact: Any) -> bool:
        if (predicate := predicate_of(fact)) not in _ABOUT or (predicate, None) in self._forms:
            return predicate in self._read
        return (predicate, form_of(fact[1 + _ABOUT[predicate]])) in self._forms

    def derives(self, predicate: Predicate | None) -> bool:
        return predicate in self._derived

    def atoms(self, bits: int, log: Facts = ()) -> Atoms:
        """The true atoms in one world, which nobody may change."""
        found = self._as_they_are.at(bits, log)
        return found[bits & found.reads]

    @cached_property
    def _as_they_are(self) -> "Prepared[Lookup[Atoms]]":
        return self.digested(lambda atoms: atoms)

    def digested(
        self, digest: Callable[[Atoms], Value], facts: Facts = (), case: Facts = (), first: Term | None = None
    ) -> "Prepared[Lookup[Value]]":
        """What `digest` makes of the true atoms in any one world. `first` is as for `Reading.formulas`."""
        return Prepared(self, facts, case, self._lookup, digest, first)

    def _lookup(self, reading: "Reading", digest: Callable[[Atoms], Value], first: Term | None) -> "Lookup[Value]":
        return Lookup(reading.formulas(*self.wanted, first=first), digest)

    def among(self, facts: Iterable[Term]) -> Facts:
        return tuple(fact for fact in facts if predicate_of(fact) in self._read)

    def as_seen_by(self, player: Term | None) -> Facts:
        """The fact `me(player)`, if the rules read it. None is a spectator."""
        return () if player is None else self.among([("me", player)])

    def __call__(
        self,
        bits: int,
        varying: int = 0,
        log: Facts = (),
        facts: Facts = (),
        case: Facts = (),
        others: Iterable[Facts] = (),
    ) -> "Reading":
        """A reading that holds for these `bits`, with the `varying` ones left open.

        It is grounded only if none is kept. `others` are cases that may come soon, and are grounded in the same batch.
        """
        mask = self.inputs.mask(self._open)
        key = varying & mask, bits & mask & ~varying, log + facts, case
        if key not in self._of_logs and (log or self._asked[facts] < self._patience):
            _make_room(self._of_logs, _MOST_KEPT_OF_LOGS)
            (self._of_logs[key],) = self._ground(*key[:3], [case])
            self._asked[facts] += 1
        if key in self._of_logs:
            return self._of_logs[key]
        if not self._holds((facts, case), bits, varying):
            left_open = (varying | self._foreseen(self._readings.get((facts, case)), bits | varying)) & mask
            true = bits & mask & ~left_open
            stale = (each for each in others if each != case and not self._holds((facts, each), bits, varying))
            # A grounding that fixes an input is soon stale. Only a belief is sure to ask for every case by then.
            batch = 0 if true and not varying else min(len(self._readings), _MOST_CASES_AT_ONCE)
            cases = [case, *islice(stale, batch)]
            _make_room(self._readings, _MOST_KEPT)
            readings = self._ground(left_open, true, facts, cases)
            self._readings.update(zip([(facts, each) for each in cases], readings, strict=True))
        return self._readings[facts, case]

    def _holds(self, key: tuple[Facts, Facts], bits: int, varying: int) -> bool:
        reading = self._readings.get(key)
        return reading is not None and bits & reading.fixed == reading.true and not varying & reading.fixed

    def _foreseen(self, stale: "Reading | None", bits: int) -> int:
        """Every input so far. Of a kind of fact that keeps taking new values, as a counter does, only the next few."""
        inputs = self.inputs
        surprising = [inputs.names[at] for at in positions(bits & stale.fixed & ~stale.true if stale else 0)]
        self._surprises.update(set(map(_kind, surprising)))
        if not (endless := {kind for kind, times in self._surprises.items() if times > _MOST_SURPRISES}):
            return -1
        coming = [
            _counted_on(name, steps * direction)
            for name in surprising
            for direction in (1, -1)
            if _kind(name) in endless and _counted_on(name, -direction) in inputs.position
            for steps in range(_MOST_SURPRISES // 2)
        ]
        return inputs.bits(coming) | sum(1 << at for at, name in enumerate(inputs.names) if _kind(name) not in endless)

    def _ground(self, left_open: int, true: int, facts: Facts, cases: Sequence[Facts]) -> list["Reading"]:
        inputs = self.inputs
        lines = [self._text, fact_text(facts)]
        lines += [f"{inputs.names[at]}." for at in positions(true)]
        lines += [f"{{ {inputs.names[at]} }}." for at in positions(left_open)]
        for number, case in enumerate(cases):
            copies = ((past(predicate_of(fact)[0]), number, *_arguments(fact)) for fact in case)
            lines += [f"{_CASE}({number}).", fact_text(copies)]
        lasting = self._game.lasting or next(self._groundings) < _MOST_LASTING
        program = ground_text("\n".join(lines), self._game.rules, lasting)
        grounding = Grounding(program, self, left_open)
        fixed = ~(left_open | ((1 << len(inputs.names)) - 1) & ~inputs.mask(self._open))
        return [Reading(grounding, str(number), fixed, true) for number in range(len(cases))]


class Prepared(Generic[Value]):
    """A question with its facts, and `make(reading, *arguments)`, which is at hand while that reading holds."""

    _value: Value

    def __init__(self, question: Question, facts: Facts, case: Facts, make: Callable[..., Value], *arguments: Any):
        self._question = question
        self._facts = facts
        self._case = case
        self._make = make
        self._arguments = arguments
        self._fixed, self._true = _NO_BITS

    def at(self, bits: int, log: Facts = (), varying: int = 0, others: Iterable[Facts] = ()) -> Value:
        if log or bits & self._fixed != self._true or varying & self._fixed:
            reading = self._question(bits, varying, log, self._facts, self._case, others)
            if (key := (self._make, *self._arguments)) not in reading.kept:
                reading.kept[key] = self._make(reading, *self._arguments)
            self._value = reading.kept[key]
            self._fixed, self._true = _NO_BITS if log else (reading.fixed, reading.true)
        return self._value


def _kind(name: str) -> str:
    """An input's name without its values: `true_now(score` for `true_now(score(ann,3))`."""
    return name.rpartition("(")[0] if name.count("(") <= 2 else "(".join(name.split("(")[:2])


def _counted_on(name: str, steps: int) -> str:
    return re.sub(r"(?<=[(,])-?\d+(?=\)+$)", lambda number: str(int(number[0]) + steps), name)


def _make_room(kept: dict[Any, Any], most: int) -> None:
    for key in list(islice(kept, max(0, len(kept) - most))):
        del kept[key]


class Grounding:
    """A ground program with its inputs, and its atoms sorted by case."""

    def __init__(self, program: Program, question: Question, left_open: int) -> None:
        self.program = program
        self.question = question
        self.inputs = {program.literals[question.inputs.names[at]]: at for at in positions(left_open)}
        self.atoms: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        """By case and by the name of the predicate. Those that are the same in every case are under ""."""
        for text, literal in program.literals.items():
            name, _, rest = text.partition("(")
            if name.startswith(PAST):
                case, comma, rest = rest.partition(",")
                name = name.removeprefix(PAST)
                self.atoms[case.rstrip(")"), name][f"{name}({rest}" if comma else name] = literal
            else:
                self.atoms["", name][text] = literal

    def plan(self, inputs: Sequence[int], outputs: Sequence[int]) -> tuple[list[int], Run]:
        """The inputs that matter, and a function from their columns to those of the outputs."""
        if set(outputs) <= {TRUE}:  # no circuit need be built
            return [], lambda everything: [everything] * len(outputs)
        if not self.question.has_constraints:
            circuit = self.program.circuit
            given = sorted(circuit.below(outputs).intersection(inputs))
            with suppress(UndeterminedError):
                return given, Plan(circuit, given, outputs).run
        # The number of an input that no rule reads stands only in its own choice rule.
        uses = Counter(re.findall(r"\d+", self.program.rules))
        given = [each for each in inputs if uses[str(each)] > 1 or each in outputs]
        return given, by_clingo(self.program, given, outputs, self.question.loop_fault)


class Reading:
    """What the rules say of one case. It holds while `bits & fixed == true`."""

    def __init__(self, grounding: Grounding, case: str, fixed: int, true: int) -> None:
        self.grounding = grounding
        self._case = case
        self.fixed = fixed
        self.true = true
        self.kept: dict[Any, Any] = {}
        """For whatever its users work out from it."""

    def named(self, name: str) -> dict[str, int]:
        """The atoms that may be true, as clingo prints them, with their literals."""
        return self.grounding.atoms.get((self._case, name)) or self.grounding.atoms.get(("", name), {})

    def formulas(self, *predicates: Predicate | None, first: Term | None = None) -> "Formulas":
        """Compile the atoms of these predicates. With `first`, the first predicate's must have it as first argument."""
        if (predicates, first) not in self.kept:
            starts = {each[0]: each[0] for each in predicates if each}
            starts |= {each[0]: f"{each[0]}({show(first)}," for each in predicates[:1] if each and first is not None}
            named = (pair for name in starts for pair in self.named(name).items() if pair[0].startswith(starts[name]))
            self.kept[predicates, first] = Formulas(self, dict(named))
        formulas: Formulas = self.kept[predicates, first]
        return formulas


class Formulas:
    """Some atoms as functions of the inputs, and of which `happened/2` atoms are true."""

    def __init__(self, reading: Reading, atoms: dict[str, int]) -> None:
        grounding = reading.grounding
        happened = {lit: name for name, lit in reading.named(HAPPENED[0]).items()}
        ordered = sorted(atoms, key=lambda name: sort_key(parse(name)))
        self._atoms = [(predicate_of(each), _arguments(each)) for each in map(parse, ordered)]
        outputs = [atoms[name] for name in ordered]
        given, self._run = grounding.plan([*grounding.inputs, *happened], outputs)
        self._given = [grounding.inputs.get(literal, happened.get(literal)) for literal in given]
        self._masks = [1 << at if isinstance(at, int) else 0 for at in self._given]
        self._happenings = {name: at for at, name in enumerate(self._given) if isinstance(name, str)}
        self.reads = sum(self._masks)

    def truths(self, bits: int, happened: Iterable[str] = ()) -> bytes:
        """Whether each atom is true in one world. The atoms are in the order of their terms."""
        values = [1 if bits & mask else 0 for mask in self._masks]
        for at in map(self._happenings.get, happened):
            if at is not None:
                values[at] = 1
        return bytes(self._run(1, *values))

    def atoms(self, bits: int) -> Atoms:
        return self.atoms_among(self.truths(bits))

    def atoms_among(self, truths: bytes) -> Atoms:
        atoms: Atoms = defaultdict(list)
        for predicate, arguments in compress(self._atoms, truths):
            atoms[predicate].append(arguments)
        return atoms

    def columns(self, column_of: ColumnOf, everything: int, happened: Collection[str] = ()) -> Columns:
        """The column of each atom that is true in some of the worlds."""
        values = [column_of(at) if isinstance(at, int) else everything * (at in happened) for at in self._given]
        found = self._run(everything, *values)
        columns: Columns = defaultdict(dict)
        for (predicate, arguments), column in zip(compress(self._atoms, found), filter(None, found), strict=True):
            columns[predicate][arguments] = column
        return columns


def _arguments(atom: Term) -> Function:
    return atom[1:] if isinstance(atom, tuple) else ()


class Lookup(dict[int, Value], Generic[Value]):
    """What `digest` makes of some formulas' atoms, kept by the inputs that they read: `lookup[bits & lookup.reads]`."""

    def __init__(self, formulas: Formulas, digest: Callable[[Atoms], Value], happened: Collection[str] = ()) -> None:
        self.formulas = formulas
        self.reads = formulas.reads
        self._digest = digest
        self._happened = happened
        self._by_truths: dict[bytes, Value] = {}

    def __missing__(self, bits: int) -> Value:
        if len(self) > _MOST_KEPT:
            self.clear()
            self._by_truths.clear()
        if (truths := self.formulas.truths(bits, self._happened)) not in self._by_truths:
            self._by_truths[truths] = self._digest(self.formulas.atoms_among(truths))
        value = self[bits] = self._by_truths[truths]
        return value
