"""Which entries of a log a fact or a contradiction needs, and the argument from those."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from operator import neg

from pyreason.analysis.argument.case import Case
from pyreason.analysis.argument.claims import ATOM, ArgumentStep, Claim, Fact, Kind, rules_at, spelt
from pyreason.analysis.argument.subtheories import core_of
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.wording import numbered
from pyreason.engine.circuit import TRUE
from pyreason.engine.rules.outline import outline_of, sliced
from pyreason.engine.rules.shown import SHOWN
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.tracing import STATE, lines_deriving, switches
from pyreason.engine.rules.vocabulary import ANSWER
from pyreason.engine.solving.cores import Prover, irreducible
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, parse, sort_key
from pyreason.errors import LimitError

_OPENING = 200  # entries: these usually settle a game, and are few enough to seek the shortest argument among
_STRETCH = 600
_SHORT = 15  # steps
_MOST_OTHERS = 3
_EFFORT = 60_000  # in deductions, so that the same log always gets the same argument
# Rules that clash by themselves are usually a bug, which their lines show well enough if the argument is not short.
_EFFORT_WITHOUT_ENTRIES = 1_000
_SMALL = 3_000  # ground rules
_MOST_WORK = 500_000  # in shrinking a core: its rules, each of which takes a try, times the ground rules


class Evidence:
    """The log must prove the goal of its `excerpts`."""

    def __init__(self, excerpts: Excerpts) -> None:
        self._excerpts = excerpts
        self._game = excerpts.log.game
        self._suspects = _narrowed(excerpts)
        # Most of a large plain program may be rules that only show something, and those have no part in a clash.
        is_bare_clash = not (excerpts.goal or excerpts.lines or self._game.complete_alone)
        self._is_sliced = is_bare_clash and excerpts.log.program.rules.count("\n") > _SMALL
        rules = sliced(self._game.rules, ()) if self._is_sliced else None
        program = self._program = excerpts.guarded(self._suspects, rules)
        self._size = program.rules.count("\n")
        self._prover = Prover(program)
        self._switches = switches(program)
        self._states = program.atoms(STATE, 2)
        self._denial = [*self._switches, -excerpts.literal(program)]
        # Clues are reasoned on by clingo, which is worth doing only for the few entries that are needed.
        is_quick = self._game.built_in and len(self._suspects) <= _OPENING
        self._whole = Case(excerpts, program, self._suspects, (), _EFFORT) if is_quick else None
        suspects = self._whole.direct_lines() if self._whole else None
        if suspects is None:
            # Early entries are preferred, unless state changes: the present follows most easily from the latest.
            suspects = sorted(self._suspects, reverse=bool(self._states))
        self.lines = excerpts.kept + sorted(self._prover.irreducible(suspects, self._denial))
        """Entries that prove the goal, and no longer do with any one left out."""

    def culprits(self) -> list[int]:
        """The entries whose removal alone ends the clash. Each is in every clash, so only `lines` are tried."""
        suspects = set(self._suspects)
        excerpts = self._excerpts
        found = [line for line in self.lines if self._prover.fits(suspects - {line}, self._denial)]
        if len(suspects) == len(excerpts.lines):
            return found
        return [line for line in found if not excerpts.prove(excerpts.without(line))]

    def plainest(self) -> tuple[Sequence[int], Sequence[ArgumentStep]]:
        """(lines, steps). Several irreducible sets may prove one fact, and some make a far shorter argument.

        Each other set does without one of the first lines, and leans to late entries, which say more outright.
        """
        proofs = {tuple(self.lines): self.steps(self.lines)}
        may_try_others = len(self._suspects) <= _OPENING // 2 and not self._states
        with suppress(LimitError):  # those found so far will do
            for line in self.lines:
                is_plain = min(map(_burden, proofs.values())) <= _SHORT
                if is_plain or not may_try_others or len(proofs) > _MOST_OTHERS:
                    break
                rest = self._excerpts.without(line)[::-1]
                if not self._prover.fits(rest, self._denial):
                    lines = sorted(self._prover.irreducible(rest, self._denial))
                    proofs[tuple(lines)] = proofs.get(tuple(lines)) or self.steps(lines)
        return min(proofs.items(), key=lambda proof: _burden(proof[1]))

    def steps(self, lines: Sequence[int]) -> Sequence[ArgumentStep]:
        excerpts = self._excerpts
        game = self._game
        goal = excerpts.goal
        program = self._program
        if lines and self._states:
            return self._forwards(lines)
        if goal and abs(excerpts.literal(program)) == TRUE:  # grounding alone settles it
            atom = goal.atom if game.complete_alone else goal.item
            deriving = (at for of in (atom, (SHOWN, atom)) for at in lines_deriving(game.cited, of))
            return [self._one_step("follows", lines, () if game.built_in else deriving)]
        if goal or lines or game.built_in:
            case = self._whole or Case(excerpts, program, lines, self._switches, _EFFORT)
            return case.steps(lines) or [self._one_step("search", lines, self._rules_behind(lines))]
        if opposites := self._opposites():
            step = self._one_step("follows", lines, (at for of in opposites for at in lines_deriving(game.cited, of)))
            step.text += " Both {} and {} are derived.".format(*map(spelt, opposites))
            return [step]
        rules = self._rules_behind(lines)
        steps = None
        if self._size <= _SMALL and not self._is_sliced:
            on = [switch for switch, line in self._switches.items() if line in rules]
            steps = Case(excerpts, program, lines, on, _EFFORT_WITHOUT_ENTRIES).steps(lines)
        return steps or [self._one_step("search", lines, rules)]

    def _opposites(self) -> list[Term]:
        """An atom and its classical negation that grounding alone makes true, if there are such."""
        facts = {name for name, literal in self._program.literals.items() if literal == TRUE}
        name = min((each for each in facts if f"-{each}" in facts), default=None)
        return [parse(name), parse(f"-{name}")] if name else []

    def _rules_behind(self, lines: Sequence[int]) -> set[int]:
        """The lines of a few rules that are enough whatever the others are, and of those that define their atoms."""
        excerpts = self._excerpts
        outline = outline_of(self._game.rules)
        clashing = partial(core_of, self._prover.solver, [-excerpts.literal(self._program), *self._guards(lines)])
        enough = clashing([*self._switches]) or [*self._switches]
        if len(enough) * self._size <= _MOST_WORK:
            enough = irreducible(enough, clashing)
        core = {self._switches[each] for each in enough}
        core |= {each.line for each in outline.statements if each.text.startswith("#edge")}  # these have no switch
        read = (one for each in outline.statements if each.line in core for one in each.reads | each.derives)
        goal = excerpts.goal
        asked = [*excerpts.present, ANSWER] if goal or lines else []
        if goal and not (lines or self._game.complete_alone) and predicate_of(goal.item) in outline.defined:
            asked = [predicate_of(goal.item)]  # a plain program's other shown atoms have no part in it
        below = outline.needed_for([*read, *asked])
        defining = {each.line for each in outline.statements if each.derives & below}
        return core | defining.intersection(self._switches.values())

    def _guards(self, lines: Sequence[int]) -> list[int]:
        return [guard if line in lines else -guard for line, guard in self._program.guards.items()]

    def _one_step(self, kind: Kind, lines: Sequence[int], rules: Iterable[int] = ()) -> ArgumentStep:
        excerpts = self._excerpts
        game = self._game
        cited = excerpts.edits_behind(lines) if game.built_in else rules_at(game.cited, frozenset(rules))
        step = ArgumentStep(kind, [Claim(lines=tuple(lines), rules=cited)], [excerpts.goal] if excerpts.goal else [])
        step.text = excerpts.wording.step(step)
        return step

    def _forwards(self, lines: Sequence[int]) -> list[ArgumentStep]:
        """Where state changes: what each line leaves possible, of the kinds of fact that the goal is about."""
        excerpts = self._excerpts
        program = self._program
        moves = excerpts.log.moves
        goal = excerpts.goal
        wording = excerpts.wording
        read = program.circuit.below([excerpts.literal(program)] if goal else program.atoms("holds", 2).values())
        kinds = {
            predicate_of(fact) for (step, fact), each in self._states.items() if step > len(moves) and each in read
        }
        if not kinds:
            return [self._one_step("follows", lines)]
        states = {key: self._states[key] for key in sorted(self._states, key=sort_key) if predicate_of(key[1]) in kinds}
        solver = Solver(program, [*states.values(), *map(neg, states.values())])
        steps = []
        for count in range(len(excerpts.kept) or 1, len(lines) + 1):
            so_far = tuple(lines[:count])
            if brave := solver.possible([*self._switches, *self._guards(so_far)]):
                now = 1 + sum(move.line <= so_far[-1] for move in moves)
                facts = {fact: each for (step, fact), each in states.items() if step == now}
                possible = [fact for fact in facts if facts[fact] in brave]
                certain = [fact for fact in facts if -facts[fact] not in brave]
                settled = (fact for fact in facts if fact in certain or fact not in possible)
                conclusion = [Fact(ATOM, "", (STATE, now, fact), fact in certain) for fact in settled]
                text = wording.after(so_far, possible, certain)
                steps.append(ArgumentStep("follows", [Claim(lines=so_far)], conclusion, text=text))
        since = ", whatever the later moves were" if any(move.line > lines[-1] for move in moves) else ""
        ending = f"So now {wording.statement(goal)}{since}" if goal else f"But then line {lines[-1]} cannot be so"
        last = self._one_step("follows", lines)
        last.uses = [len(steps)] if steps else []
        last.text = f"{ending} ({numbered('line', lines) if len(lines) <= _SHORT else 'all these lines'})."
        return [*steps, last]


def _narrowed(excerpts: Excerpts) -> list[int]:
    """Guards make a long log several times slower to ground, so look first for a stretch that is enough."""
    lines = excerpts.lines
    if len(lines) > _OPENING + _STRETCH:
        for end in (_OPENING, *range(len(lines), _OPENING, -_STRETCH)):
            some = lines[:_OPENING] + lines[max(_OPENING, end - _STRETCH) : end]
            if excerpts.prove(some):
                return some
    return lines


def _burden(steps: Sequence[ArgumentStep]) -> float:
    """A shorter argument is better, and any that is spelt out is better than one with a search step."""
    return math.inf if any(step.kind == "search" for step in steps) else len(steps)
