"""A tree of deductions as numbered steps, in the order in which one would say them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache

from pyreason.analysis.argument.claims import ArgumentStep, Claim, Fact, Kind, Premise, Share
from pyreason.analysis.argument.constraints import Constraint, Nodes
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, Part
from pyreason.analysis.wording import Wording, grouped

Scope = tuple[Deduction, ...]
"""The suppositions that are open, outermost first."""


class Teller:
    def __init__(self, nodes: Nodes, claim_of: Callable[[Constraint], Claim], wording: Wording) -> None:
        self._nodes, self._claim, self._wording = nodes, cache(claim_of), wording
        self._steps: list[ArgumentStep] = []
        self._told: dict[Hashable, int] = {}

    def tell(self, root: Deduction) -> list[ArgumentStep]:
        root.explained()
        self._together = grouped(root.tree(self._parents), self._key)
        self._tell(root, ())
        return self._steps

    def _key(self, deduction: Deduction) -> Hashable:
        """Deductions with one key are told in one step."""
        if deduction.kind not in ("follows", "count") or deduction.literal == CONTRADICTION:
            return deduction
        claims = [self._claim(each) for each in deduction.constraints]
        # An entry or a rule may be many constraints, and what they say from the same premises is said at once.
        cited = len(claims) == 1 and (claims[0].lines or claims[0].rules)
        if (
            cited
            and (deduction.literal < 0 if deduction.premises else len(claims[0].facts) == 1)
            and deduction.kind == "follows"
        ):
            return claims[0].lines, claims[0].rules, deduction.literal > 0, frozenset(self._premises(deduction))
        return deduction.constraints, deduction.premises

    def _parents(self, deduction: Deduction) -> Iterator[Deduction]:
        """The premises and the failed cases that need a step of their own."""
        yield from (each for each in self._premises(deduction) if not self._header(each))
        yield from (branch.contradiction for branch in deduction.branches)

    def _premises(self, deduction: Deduction) -> list[Deduction]:
        """That Ann holds a card is reason enough: a step to say that Bob then does not would only tire the listener."""
        return list(dict.fromkeys(map(self._cause, deduction.premises)))

    def _cause(self, deduction: Deduction) -> Deduction:
        plain = deduction.kind == "follows" and len(deduction.premises) == len(deduction.constraints) == 1
        if plain and deduction.literal < 0 and self._wording.is_obvious(self._claim(deduction.constraints[0])):
            return self._cause(deduction.premises[0])
        return deduction

    def _header(self, deduction: Deduction) -> str | None:
        if deduction.kind != "follows" or deduction.premises or len(deduction.constraints) != 1:
            return None
        claim = self._claim(deduction.constraints[0])
        return None if claim.lines or len(claim.facts) != 1 else self._wording.given(claim)

    def _tell(self, deduction: Deduction, scope: Scope) -> int:
        key = self._key(deduction)
        if key not in self._told:
            for premise in sorted(self._premises(deduction), key=self._order):
                if not self._header(premise):
                    self._tell(premise, scope)
            told = self._branching(deduction, scope) if deduction.branches else self._single(deduction, scope)
            self._told[key] = told
        return self._told[key]

    def _order(self, deduction: Deduction) -> tuple[float, list[int]]:
        """Long arguments first, so that the short ones are fresh when they are used; then in the order of play."""
        return -deduction.cost, [line for each in deduction.constraints for line in each.lines]

    def _single(self, deduction: Deduction, scope: Scope) -> int:
        together = self._together[self._key(deduction)]
        claims = list(dict.fromkeys(self._claim(each) for one in together for each in one.constraints))
        premises, conclusion = self._cited(deduction), self._facts(together)
        if deduction.kind == "count":
            text = self._wording.count(
                self._shares(deduction.needs), self._shares(deduction.room), premises, conclusion
            )
        elif deduction.kind == "search":
            text = self._wording.search(claims, premises, conclusion)
        else:
            text = self._wording.follows(claims, premises, conclusion)
        return self._add(
            deduction.kind, text, claims + self._unspoken(deduction), _steps_of(premises), scope, conclusion
        )

    def _branching(self, deduction: Deduction, scope: Scope) -> int:
        self._hoist(deduction, scope, set())
        conclusion = self._facts([deduction])
        if deduction.kind == "refuted":
            supposition, contradiction = deduction.branches[0]
            inner = self._suppose(supposition, scope, None)
            if contradiction.kind == "cases":  # one step closes both the cases and the supposition
                self._hoist(contradiction, inner, set())
                split, ends = self._each_case(contradiction, inner)
            else:
                split, ends = [], [self._tell(contradiction, inner)]
            text = self._wording.closing(ends, self._told[supposition], conclusion)
        else:
            split, ends = self._each_case(deduction, scope)
            text = self._wording.closing(ends, None, conclusion)
        return self._add(deduction.kind, text, (), [*split, *ends], scope, conclusion)

    def _hoist(self, deduction: Deduction, scope: Scope, seen: set[Deduction]) -> None:
        """Say first whatever the cases need that does not depend on them."""
        for parent in self._parents(deduction):
            if parent not in seen:
                seen.add(parent)
                if parent.supposing <= set(scope):
                    self._tell(parent, scope)
                else:
                    self._hoist(parent, scope, seen)

    def _each_case(self, deduction: Deduction, scope: Scope) -> tuple[list[int], list[int]]:
        """(the step that lists the cases, if they need listing; the step at which each one fails)."""
        split, ends = [], []
        if claims := [self._claim(each) for each in deduction.constraints]:
            cases = tuple(self._nodes.fact(branch.supposition.literal) for branch in deduction.branches)
            premises = self._cited(deduction)
            text = self._wording.either(claims, premises, cases)
            split.append(
                self._add("either", text, claims + self._unspoken(deduction), _steps_of(premises), scope, cases)
            )
        for number, (supposition, contradiction) in enumerate(deduction.branches, 1):
            ends.append(self._tell(contradiction, self._suppose(supposition, scope, number)))
        return split, ends

    def _suppose(self, supposition: Deduction, scope: Scope, case: int | None) -> Scope:
        fact, inner = self._nodes.fact(supposition.literal), (*scope, supposition)
        self._told[supposition] = self._add("suppose", self._wording.suppose(fact, case), (), (), inner, (fact,))
        return inner

    def _unspoken(self, deduction: Deduction) -> list[Claim]:
        """The claims behind the premises that have no step: the header's, and the obvious ones that cite a rule."""
        obvious = (self._claim(each.constraints[0]) for each in deduction.premises if self._cause(each) is not each)
        header = (self._claim(each.constraints[0]) for each in self._premises(deduction) if self._header(each))
        return [*header, *(claim for claim in obvious if claim.rules)]

    def _cited(self, deduction: Deduction) -> list[Premise]:
        return [
            Premise(self._nodes.fact(each.literal), self._header(each) or self._told[self._key(each)])
            for each in sorted(self._premises(deduction), key=lambda each: abs(each.literal))
        ]

    def _facts(self, deductions: Sequence[Deduction]) -> tuple[Fact, ...] | None:
        literals = sorted({each.literal for each in deductions}, key=abs)
        return None if literals == [CONTRADICTION] else tuple(map(self._nodes.fact, literals))

    def _shares(self, parts: Sequence[Part]) -> list[Share]:
        return [
            Share(self._claim(constraint) if constraint else None, tuple(map(self._nodes.fact, sorted(cells))), amount)
            for constraint, cells, amount in sorted(
                parts, key=lambda part: (part[0].lines if part[0] else (), min(part[1]))
            )
        ]

    def _add(
        self,
        kind: Kind,
        text: str,
        claims: Sequence[Claim],
        uses: Sequence[int],
        scope: Scope,
        conclusion: tuple[Fact, ...] | None,
    ) -> int:
        supposing = tuple(self._nodes.fact(each.literal) for each in scope)
        self._steps.append(ArgumentStep(kind, text, tuple(claims), tuple(sorted(set(uses))), supposing, conclusion))
        return len(self._steps)


def _steps_of(premises: Sequence[Premise]) -> list[int]:
    return [premise.source for premise in premises if isinstance(premise.source, int)]
