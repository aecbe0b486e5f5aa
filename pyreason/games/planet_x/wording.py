"""Planet X in words: arguments about sectors and objects, and the words that people mix up in a log."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pyreason.analysis.argument.claims import Claim, Fact
from pyreason.analysis.slips import Confusion, Slips, any_of
from pyreason.analysis.wording import Wording, number, numbered, quantity
from pyreason.engine.terms import Term
from pyreason.games.planet_x.board import a_noun, noun, nouns
from pyreason.games.planet_x.events import (
    EMPTY,
    PLANET_X,
    Conference,
    PlanetEvent,
    Research,
    Survey,
    Title,
    move_term,
)
from pyreason.games.planet_x.game import PlanetX
from pyreason.logs.words import listing

_RULES: dict[frozenset[Term], str] = {
    frozenset(["asteroid"]): "an asteroid needs another asteroid beside it",
    frozenset(["gas_cloud", "empty"]): "a gas cloud needs a truly empty sector beside it",
    frozenset(["dwarf_planet", "planet_x"]): "a dwarf planet cannot have Planet X beside it",
    frozenset(["dwarf_planet"]): "the dwarf planets must fit their band",
}
_WORDS = [("right", "wrong"), ("No", "At least one", "Every"), ("is", "is not"), ("adjacent to", "directly opposite")]


class PlanetWording(Wording):
    world = "map"
    unit = "sector"
    game: PlanetX

    def place(self, place: Term) -> str:
        return f"sector {place}"

    def places(self, places: Sequence[Term], last: str = "and") -> str:
        numbers = [place for place in places if isinstance(place, int)]
        return numbered("sector", numbers) if numbers and last == "and" else f"sector {listing(map(str, places), last)}"

    def items(self, items: Sequence[Term], last: str = "and", several: bool = False) -> str:
        in_words = nouns if several else a_noun
        return listing(("truly empty" if name == EMPTY else in_words(name) for name in map(self.item, items)), last)

    def predicate(self, grid: str, items: Sequence[Term], true: bool, several: bool, last: str) -> str:
        return f"{'are' if several else 'is'} {'' if true else 'not '}{self.items(items, last, several)}"

    def header(self, fact: Fact) -> str | None:
        return "the comet rule" if fact.item == "comet" and not fact.true else None

    def is_obvious(self, claim: Claim) -> bool:
        """One object to a sector, and that Planet X, being here, is nowhere else."""
        return claim.is_shipped and claim.ceiling == 1 and 1 in (len(claim.items), len(claim.places))

    def rule(self, claim: Claim) -> str | None:
        if claim.amount == 1 and len(claim.places) == 1:
            return f"{self.places(claim.places)} holds {'some object' if claim.floor else 'one object only'}"
        if claim.amount and len(claim.items) == 1:
            name = self.item(claim.items[0])
            if claim.amount == 1:
                return f"{a_noun(name)} lies {'somewhere' if claim.floor else 'in one sector only'}"
            return f"there are {quantity(claim)} {'truly ' if name == EMPTY else ''}{nouns(name)}"
        return _RULES.get(frozenset(claim.items))

    def entry(self, claims: Sequence[Claim]) -> str | None:
        match event := self.log.entry(claims[0].lines[0]).event:
            case Survey(_, name, first, last, int(count)):
                found = f"{number(count)} {'apparently ' if name == EMPTY else ''}"
                return f"a survey found {found}{(noun if count == 1 else nouns)(name)} in sectors {first} to {last}"
            case Research() | Conference():
                clue = self.game.write_answer(event).removesuffix(".")
                return clue if clue.startswith("Planet X") else clue[:1].lower() + clue[1:]
        return None


class PlanetSlips(Slips):
    """A number, a sector, an object, a verdict, or one word of a clue."""

    independent = True
    game: PlanetX

    @cached_property
    def _offered(self) -> set[Term]:
        return {move for (move,) in self.game.setup.catalogue(["playing"]).facts("offered", 1)}

    def confusions(self, event: PlanetEvent) -> Iterator[Confusion]:
        size = self.game.board.size
        yield Confusion([str(number) for number in range(size + 1)], 1.2)
        yield from (Confusion(words, 0.3, change='"{meant}", not "{typed}"') for words in _WORDS)
        # The two are easily confused, since one appears as the other.
        for names, rate in (((EMPTY, PLANET_X), 0.3), (self.game.board.supply, 0.5)):
            yield Confusion(names, rate, any_of(form(name) for name in names for form in (str, noun, nouns)))
        if isinstance(event, Survey):
            shifted = [
                f"{(event.first + step - 1) % size + 1}-{(event.last + step - 1) % size + 1}" for step in (-1, 1)
            ]
            yield Confusion(shifted, 0.2, r"\d+-\d+", "sectors {meant}, not {typed}")

    def is_plausible(self, meant: PlanetEvent, typed: PlanetEvent) -> bool:
        """No survey is wider than the sky, and nobody says "at least one Planet X", or "another Planet X"."""
        line = self.game.write(meant)
        single = [noun(name) for name, count in self.game.board.supply.items() if count == 1]
        if isinstance(meant, Title) or any(f"one {name}" in line or f"another {name}" in line for name in single):
            return False
        return move_term(meant) in self._offered or move_term(typed) not in self._offered
