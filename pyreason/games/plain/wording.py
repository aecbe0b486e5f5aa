"""Arguments about a plain program, which speak of its atoms."""

from collections.abc import Sequence

from pyreason.analysis.argument.claims import Claim, Fact
from pyreason.analysis.wording import Wording
from pyreason.engine.terms import Term
from pyreason.logs.words import listing


class PlainWording(Wording):
    world = "answer set"

    def state(self, grid: str, places: Sequence[Term], items: Sequence[Term], true: bool) -> str:
        return f"{self.items(items)} {'are' if len(items) > 1 else 'is'} {'true' if true else 'false'}"

    def some(self, cells: Sequence[Fact], amount: str) -> str:
        atoms = (f"{'not ' * (not cell.true)}{self.game.item_name(cell.item)}" for cell in cells)
        return f"{amount} of {listing(atoms)} {'is' if amount.endswith('one') else 'are'} true"

    def alternatives(self, facts: Sequence[Fact]) -> str:
        if all(fact.true for fact in facts):
            return f"{self.items([fact.item for fact in facts], 'or')} is true"
        return super().alternatives(facts)

    def is_obvious(self, claim: Claim) -> bool:
        return False  # a place here is a predicate, not something that holds one thing
