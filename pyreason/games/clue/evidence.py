"""The facts that a Clue entry may have, with which `asp/clue/evidence.lp` is grounded once for all logs of a table."""

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from pyreason.engine.entries import ANY_LIST, OpenEntry, rules_reading
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.outline import Outline, live_statements
from pyreason.engine.rules.statements import Statement, predicate_of
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term

HINTS = ("yes_may_be_about", 3)
_OPEN = (("logged", 3), ("said", 3), ("names", 2), ("own_card", 2))
TESTED = {2225823299, 3164146881, 4186996276, 4284539319}
"""The checksums of the shipped rules for entries, and of each variant's for moves, which the tests have tried.

They see cards only through `names/2`, and take each entry alone. An edit or a house rule may do neither, so after any
that touches them, a log is grounded whole and each move by itself.
"""


def checksum(statements: Iterable[Statement]) -> int:
    return crc32("".join(each.text for each in statements).encode())


def rules_for_entries(setup: Setup) -> list[Statement]:
    given = frozenset([*_OPEN, *map(predicate_of, setup.facts)])
    return rules_reading(Outline(live_statements(setup.rules, given)), _OPEN)


@lru_cache(maxsize=32)
def open_entry(setup: Setup, me: Term | None = None, header: Program | None = None) -> OpenEntry | None:
    """None where the rules for entries are not the tested ones. The hand of `me` may be given as an entry too."""
    statements = rules_for_entries(setup)
    if checksum(statements) not in TESTED:
        return None
    header = header or setup.catalogue(())
    players = [player for (player,) in header.facts("player", 1)]
    cards = [card for card, _ in header.facts("card", 2)]
    answers: dict[Term, tuple[str, ...]] = {
        ("suggest", player, ANY_LIST): ("answered", "nobody", "unseen") for player in players
    }
    answers |= {("ask", one, other, ANY_LIST): ("answered", "unseen") for one in players for other in players}
    answers |= {("accuse", player, ANY_LIST): ("right", "wrong", "unseen") for player in players}
    answers |= {("check", place, ANY_LIST): ("has", "lacks") for (place,) in header.facts("place", 1)}
    replies = ("passes", "unknown", "shows", *(("shows", card) for card in cards))
    facts: list[Term] = [("names", ANY_LIST, card) for card in cards]  # first, as most entries have some of these
    facts += [("logged", 1, move, answer) for move, own in answers.items() for answer in own]
    facts += [("said", 1, player, reply) for player in players for reply in replies]
    facts += [("own_card", me, card) for card in cards if me is not None]
    entry = OpenEntry(header, setup.rules, statements, facts, HINTS)
    return None if entry.is_respelt else entry
