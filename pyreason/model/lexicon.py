"""The slips in a condition or a rule that clingo would pass over in silence, by taking them as simply false."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.faults import Fault, RuleError, in_order
from pyreason.engine.rules.files import Rules, rule_texts
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import names_in, without_comments
from pyreason.engine.rules.statements import Mention, Predicate, Statement, predicate_of, signature
from pyreason.engine.rules.vocabulary import (
    ASKED,
    CELL,
    COST,
    HAPPENED,
    HOLDS,
    LOGGED,
    ME,
    OUTPUTS,
    PLAYER,
    SEAT,
    TRUE_NOW,
    form_of,
)
from pyreason.engine.terms import Term, name_term, show, text_of
from pyreason.errors import LogError
from pyreason.logs.names import is_near, nearest, unknown
from pyreason.logs.words import listing

if TYPE_CHECKING:
    from pyreason.model.game import Game

INPUTS = {ASKED, LOGGED, TRUE_NOW, HAPPENED}
"""What the reasoner gives to any game."""
SWAPPED = "this is never true; in holds/2 the place comes first, and then the item"
_GIVEN_NAMES = {"unseen", "done"}
_SHORTEST_NAME = 4  # any shorter name is near some other


class Lexicon:
    """The predicates and the names of some rules. Their game, if they make one, adds those of its header."""

    def __init__(self, rules: Rules, game: "Game[Any] | None" = None) -> None:
        self._rules = rules
        self._game = game
        self._outline = outline_of(rules)
        sources = [*rules.sources]
        facts: list[Term] = []
        self._on_the_sheet: list[str] = []
        if game:
            facts += (*game.setup.facts, *game.private_facts())
            sources += (source for source in game.rules.sources if source.shipped and game.complete_alone)
            self._on_the_sheet += (each for each in (*game.place_names, *game.item_names) if isinstance(each, str))
        self._stated = names_in(fact_text(facts))
        heads = {head.predicate for source in sources for each in source.statements for head in each.heads}
        self._given = heads | set(map(predicate_of, facts))
        """The predicates that something derives or declares."""

    def check(self, condition: Condition, stated: bool = False) -> None:
        """Nobody is shown an answer to a condition that is `stated`, so it must not name a stranger at all."""
        known = self._given | self._outline.read
        if predicate := next((each.predicate for each in condition.mentions if each.predicate not in known), None):
            raise LogError(f"the rules have no {signature(predicate)}{nearest_hint(predicate, known)}")
        for name in self.unknown_in(condition):
            if cause := self._misspelling(name, self._names):
                raise LogError(cause)
            if stated and any(each.predicate == HOLDS and (name, 0) in each.arguments for each in condition.mentions):
                raise unknown("name", name, self._on_the_sheet or sorted(self._names))
        if stated and (cause := next(capitalised(condition.text, self._on_the_sheet), None)):
            raise LogError(cause)

    def unknown_in(self, condition: Condition) -> list[str]:
        """Its names and strings that are nowhere in the rules or the header."""
        return sorted(names_in(condition.text) - self._names)

    @cached_property
    def _names(self) -> frozenset[str]:
        shown = names_in(" ".join(self._rules.shows))
        return self._stated.union(shown, *(names_in(source.text) for source in self._rules.sources))

    def check_house_rules(self) -> None:
        house = [each for each in self._outline.statements if self._rules.source_at(each.line).house]
        if errors := [fault for fault in (*self.undefined(house), *self.near_misses(house)) if fault.fatal]:
            raise RuleError(*in_order(errors))

    def undefined(self, statements: Iterable[Statement]) -> Iterator[Fault]:
        """The first use of each predicate that nothing gives."""
        known = self._given | INPUTS | ({ME} if PLAYER in self._given else set())
        mentions = [mention for statement in statements for mention in statement.body if mention.predicate not in known]
        for predicate, mention in {each.predicate: each for each in reversed(mentions)}.items():
            hint = nearest_hint(predicate, known)
            if predicate in (PLAYER, SEAT, ME):
                hint = '; the reasoner gives it in a log that has "players:"'
            cause = f"{signature(predicate)} is used but never defined, so it is always false{hint}"
            yield self._rules.fault(mention, cause)

    def near_misses(self, own: Sequence[Statement], made_up: Collection[str] = ()) -> Iterator[Fault]:
        """The heads and names in the user's `own` statements that just miss a known one, other than a `made_up` one.

        In a house rule, those that are beyond fair doubt are errors.
        """
        yield from self._heads_that_nothing_reads(own)
        yield from self.misspelt_names(own, made_up)

    def misspelt_names(self, own: Sequence[Statement], made_up: Collection[str] = ()) -> Iterator[Fault]:
        strangers, known = self.strangers(own)
        for name, statement in strangers.items():
            if cause := self._misspelling(name, known.difference(made_up)):
                yield self._rules.fault_at(statement, name, cause, self._rules.source_at(statement.line).house)

    def strangers(self, own: Sequence[Statement]) -> tuple[dict[str, Statement], frozenset[str]]:
        """(The names that these statements use and nothing brings in, each with its first use; the known names)."""
        spans = {each.span for each in own}
        others = names_in("\n".join(each.text for each in self._outline.statements if each.span not in spans))
        if self._game and self._game.built_in:  # its strings are for people: the card "Rope" is the term rope
            others = frozenset(name for name in others if name[0] != '"')
        known = set(others | self._stated | _GIVEN_NAMES | self._rules.constant_names)
        used: dict[str, Statement] = {}
        for statement in reversed(own):
            neck = without_comments(statement.text).find(":-")
            head = names_in(statement.text[:neck]) if statement.derives - {COST} else frozenset()
            body = names_in(statement.text[neck:] if head else statement.text)
            body |= {shape[0] for each in statement.body for shape in each.arguments if shape and shape[0]}
            known |= head - body
            used |= dict.fromkeys(body, statement)
        known |= {name.lstrip("-") for name, _ in self._given | self._outline.read}
        return {name: used[name] for name in sorted(used.keys() - known)}, frozenset(known)

    def _heads_that_nothing_reads(self, own: Sequence[Statement]) -> Iterator[Fault]:
        spans = {each.span for each in own}
        read = self._outline.read
        shown = names_in(" ".join(self._rules.shows))
        others = (each for each in self._outline.statements if each.span not in spans or each.kind == "declaration")
        awaited = OUTPUTS | {head.predicate for each in others for head in each.heads}
        heads = {head.predicate: (head, each) for each in reversed(own) for head in each.heads}
        for name, arity in heads.keys() - read - awaited:
            head, statement = heads[name, arity]
            meant = awaited if statement.body else awaited | read  # a fact is there for some rule to read
            if name not in shown and is_near(name, dict(meant)):
                slip = any(_is_one_slip(name, other) for other, count in meant if count == arity)
                has_wrong_arity = name in dict(OUTPUTS | awaited & read)
                fatal = self._rules.source_at(statement.line).house and (slip or has_wrong_arity)
                way_out = f' (if it is meant, add "#defined {name}/{arity}.")' if fatal else ""
                cause = f"nothing reads {name}/{arity}{nearest_hint(head.predicate, meant)}{way_out}"
                yield self._rules.fault(head, cause, fatal)

    def _misspelling(self, name: str, known: frozenset[str]) -> str | None:
        """What is wrong with a name that is not known, if it is near enough to one that is."""
        terms = sorted(known - {each for each, _ in self._given} | known.intersection(self._on_the_sheet))
        letters = _letters(name)
        same = [each for each in terms if _letters(each) == letters]
        if same and len(letters) > 2:
            return f"the rules know {name} as {same[0]}"
        if len(name) < _SHORTEST_NAME or name[0] == '"':
            return None
        game = self._game
        if game and game.place_names:  # a log may have other names for an item, such as Knife for the dagger
            place = next(iter(game.place_names))
            with suppress(LogError):
                cells = [(place, item) for item in game.item_names]
                _, item = game.find_cell(game.place_name(place), name.replace("_", " "), cells)
                return f"the rules know {name} as {show(item)}"
        close = get_close_matches(name, terms, 1, cutoff=0.75)
        if close and not (game and game.built_in and name in names_in_any_variant()):
            return unknown("name", name, close).cause
        return None


def names_in_any_variant(but: str | None = None) -> set[str]:
    """One house rule may serve several variants of a game, and so name a card or a role that only another has."""
    texts = (text for file, text in rule_texts().items() if file != but and "examples/" not in file)
    return {str(name_term(text_of(name))) for text in texts for name in names_in(text)}


def capitalised(code: str, names: Collection[str]) -> Iterator[str]:
    """`holds(envelope, Rope)` is true of every deal, since Rope is a variable."""
    uses = Counter(re.findall(r"[\w']+", without_comments(code)))
    for word, count in uses.items():
        if count == 1 and len(word) > 2 and word[0].isupper() and word.lower() in names and word.lower() not in uses:
            yield f'capitals make {word} a variable; write "{word.lower()}" for the name, or "_" for any value'


def swapped(mentions: Iterable[Mention], program: Program) -> Iterator[Mention]:
    """`holds(rope, Player)` is never true, though the game knows each of its names."""
    places, items = ({form_of(cell[side]) for cell in program.atoms(*CELL)} - {None} for side in (0, 1))
    for mention in (each for each in mentions if each.predicate == HOLDS):
        place, item = mention.arguments
        if place not in places and item not in items and (place in items or item in places):
            yield mention


def nearest_hint(predicate: Predicate, known: Iterable[Predicate | None]) -> str:
    """The end of a message about a misspelt predicate or form, as in "; the nearest is card/2"."""
    usable = sorted(each for each in known if each and not each[0].startswith("_"))
    names = nearest(predicate[0], dict(usable), count=1)
    near = [signature(each) for each in usable if each[0] in names]
    return f"; the nearest is {listing(near, 'or')}" if near else ""


def _is_one_slip(typed: str, meant: str) -> bool:
    """Whether the two are the same once each has lost a letter at most, as after a swap or a wrong key."""
    shorter = [{word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} for word in (typed, meant)]
    return len(meant) >= _SHORTEST_NAME and not shorter[0].isdisjoint(shorter[1])


def _letters(name: str) -> str:
    """The same for bob and "Bob", and for zoe and "Zoë"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
