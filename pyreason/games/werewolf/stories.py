"""The claims that a player could make: the true one, and every bluff with a whole night to go with it."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, product, starmap

from pyreason.games.werewolf.events import (
    DID_NOTHING,
    NOBODY,
    SOME_CENTER,
    Action,
    Claim,
    Deal,
    NightEvent,
    Part,
    Waking,
)
from pyreason.games.werewolf.roles import VILLAGE, Option, Role
from pyreason.games.werewolf.table import WerewolfTable

Story = tuple[Part, ...]


def honest_claim(events: Iterable[NightEvent]) -> Claim | None:
    """All that one player's night entries say. None if they do not name the role."""
    deal = None
    copied = []
    company = []
    cards: dict[str, str | None] = {}
    for event in dict.fromkeys(events):
        match event:
            case Deal(_, role) if role:
                deal = Claim(event.player, role)
            case Waking():
                company = [Part(other) for other in event.company or (NOBODY,)]
            case Action(_, _, ()):
                cards[DID_NOTHING] = None
            case Action(_, "copy", places, seen):
                copied = [Part(places[0], *seen)]
            case Action(_, _, places, seen):
                cards |= zip(places, seen or map(cards.get, places), strict=True)
    return deal._replace(parts=(*copied, *company, *starmap(Part, cards.items()))) if deal else None


def places_of(option: Option) -> list[str]:
    return list(dict.fromkeys(place for deed in option.deeds for place in deed.places))


@lru_cache(64)
def all_claims(table: WerewolfTable, player: str) -> Collection[Claim]:
    """Of every role in play. Each look at the center comes twice: with the cards' numbers, and without."""
    roles = map(table.roles.__getitem__, table.cards)
    return dict.fromkeys(Claim(player, role.name, story) for role in roles for story in _stories(table, role, player))


@lru_cache(64)
def bluffs(table: WerewolfTable, player: str) -> list[Claim]:
    """Those that would put the player on the village's side, unless none would."""
    claims = all_claims(table, player)
    return [claim for claim in claims if is_innocent(table, claim)] or list(claims)


def _stories(table: WerewolfTable, role: Role, player: str) -> Iterator[Story]:
    actions = list(dict.fromkeys(_actions(table, role, player))) or [()]
    if not role.meets:
        yield from actions
        return
    yield from ((Part(NOBODY), *action) for action in actions)
    for other in table.others(player):
        yield from ((Part(other), *action) for action in ([()] if role.acts_alone else actions))


def _actions(table: WerewolfTable, role: Role, player: str) -> Iterator[Story]:
    if role.may_decline and table.rates.get("declines"):
        yield (Part(DID_NOTHING),)
    for option in role.options.get(player, ()):
        places = places_of(option)
        shown: list[Iterable[str | None]] = [table.cards if place in option.revealed else [None] for place in places]
        yield from (tuple(map(Part, places, cards)) for cards in product(*shown))
        if places and all(table.is_center(place) and place in option.revealed for place in places):
            for cards in combinations_with_replacement(table.cards, len(places)):
                yield tuple(Part(SOME_CENTER, card) for card in cards)


def is_innocent(table: WerewolfTable, claim: Claim) -> bool:
    """Whether its maker, if believed, would be taken to have ended their turn on the village's side."""
    role = table.roles[claim.role]
    own = [part.card for part in claim.parts[:1] if part.card and (role.copies or role.sees_own_card)]
    return all(table.roles[name].team == VILLAGE for name in (claim.role, *own))


def is_vague(claim: Claim) -> bool:
    return any(part.place == SOME_CENTER for part in claim.parts)
