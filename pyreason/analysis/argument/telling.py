"""A tree of deductions as numbered steps, in the order in which one would say them."""

from collections.abc import Callable, Hashable, Iterable, Mapping

from pyreason.analysis.argument.claims import ArgumentStep, Claim, Fact, Kind, lines_of, rules_of
from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.deduction import Deduction
from pyreason.analysis.wording import Wording, grouped


class Telling:
    def __init__(
        self, root: Deduction, facts: Mapping[int, Fact], claim_of: Callable[[Constraint], Claim], wording: Wording
    ) -> None:
        self._facts = facts
        self._claim = claim_of
        self._wording = wording
        self.steps: list[ArgumentStep] = []
        self._told: dict[Hashable, int] = {}
        said = (self._cause(premise) for each in root.tree() for premise in each.premises)
        self._together = grouped(dict.fromkeys(said), self._key)
        self._tell(root)

    def _key(self, deduction: Deduction) -> Hashable:
        """Deductions with one key are told in one step."""
        if deduction.kind not in ("follows", "count") or not deduction.literal:
            return deduction
        # An entry or a rule may be many constraints, and what they say from the same premises is said at once.
        claims = list(map(self._claim, deduction.constraints))
        cited = deduction.kind == "follows" and (*lines_of(claims), *rules_of(claims))
        return cited or deduction.constraints, frozenset(map(self._cause, deduction.premises))

    def _only_claim(self, deduction: Deduction) -> Claim | None:
        plain = deduction.kind == "follows" and len(deduction.constraints) == 1
        return self._claim(deduction.constraints[0]) if plain else None

    def _cause(self, deduction: Deduction) -> Deduction:
        """That Ann holds a card is reason enough: a step to say that Bob then does not would only tire the listener."""
        claim = deduction.literal < 0 and len(deduction.premises) == 1 and self._only_claim(deduction)
        return self._cause(deduction.premises[0]) if claim and self._wording.is_obvious(claim) else deduction

    def _source(self, deduction: Deduction) -> int | str:
        """What to cite for a premise: where the header gives it, or else its step, which is told if need be."""
        claim = None if deduction.premises else self._only_claim(deduction)
        given = self._wording.given(claim) if claim else None
        return given or self._tell(deduction)

    def _tell(self, deduction: Deduction) -> int:
        if (key := self._key(deduction)) not in self._told:
            # Long arguments first, so that the short ones are fresh when they are used; then in the order of play.
            outside = map(self._cause, deduction.parts()[1])
            for each in sorted(outside, key=lambda each: (-each.cost, [own.lines for own in each.constraints])):
                self._source(each)
            if deduction.cases:
                self._tell_cases(deduction)
            else:
                self._infer(deduction.kind, deduction, [deduction, *self._together.get(key, ())])
            self._told[key] = len(self.steps)
        return self._told[key]

    def _infer(self, kind: Kind, deduction: Deduction, concluded: list[Deduction]) -> None:
        claims = [self._claim(own) for each in (deduction, *concluded) for own in each.constraints]
        causes = {each: self._cause(each) for each in deduction.premises}
        sources = {each: self._source(each) for each in sorted(causes.values(), key=lambda each: abs(each.literal))}
        step = ArgumentStep(
            kind,
            list(dict.fromkeys(claims)),
            self._facts_of(sorted(set(concluded), key=lambda each: abs(each.literal))),
            sorted({source for source in sources.values() if isinstance(source, int)}),
            self._facts_of(deduction.scope),
            {self._facts[each.literal]: source for each, source in sources.items()},
            set(self._facts_of(causes)),
        )
        step.text = self._wording.step(step)
        # It also rests on the claims behind those premises that have no step.
        unspoken = (each for each in {**causes, **sources} if not isinstance(sources.get(each), int))
        step.claims = [*step.claims, *(self._claim(each.constraints[0]) for each in unspoken)]
        self.steps.append(step)

    def _tell_cases(self, deduction: Deduction) -> None:
        """If a supposition fails by cases, one step closes both."""
        refuted = None
        listed = []
        ends = []
        split = deduction
        if deduction.kind == "refuted":
            (split,) = deduction.cases
            refuted = self._tell(split.scope[-1])
            if split.kind != "cases":
                ends.append(self._tell(split))
        if split.kind == "cases":
            for each in split.parts()[1]:
                self._source(self._cause(each))
            if split.constraints:
                self._infer("either", split, [case.scope[-1] for case in split.cases])
                listed.append(len(self.steps))
            for number, case in enumerate(split.cases, 1):
                supposed = self.steps[self._tell(case.scope[-1]) - 1]
                supposed.text = self._wording.case(number, supposed)
                ends.append(self._tell(case))
        conclusion = self._facts_of([deduction])
        text = self._wording.closing(ends, refuted, conclusion)
        self.steps.append(
            ArgumentStep(deduction.kind, (), conclusion, listed + ends, self._facts_of(deduction.scope), text=text)
        )

    def _facts_of(self, deductions: Iterable[Deduction]) -> list[Fact]:
        return [self._facts[each.literal] for each in deductions if each.literal]
