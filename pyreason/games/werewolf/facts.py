"""A Werewolf header and its entries as facts. `asp/werewolf/` says what each means."""

from itertools import count

from pyreason.engine.terms import Function, Term, name_term
from pyreason.games.werewolf.events import (
    DID_NOTHING,
    NOBODY,
    SOME_CENTER,
    Accusation,
    Action,
    Claim,
    Deal,
    Part,
    Vote,
    Waking,
    WerewolfEvent,
)
from pyreason.games.werewolf.night import deeds_of
from pyreason.games.werewolf.table import Table

_DECLINED = ("did", "nothing")


def table_facts(table: Table) -> list[Term]:
    facts: list[Term] = []
    for seat, player in enumerate(map(name_term, table.players), 1):
        facts += [("player", player), ("seat", player, seat)]
    facts += [("cards", table.roles[role].term, number) for role, number in table.cards.items()]
    facts += [("stated_rate", who, percent) for who, percent in table.rates.items()]
    return facts + [("stated_bluff", table.roles[role].term, shares) for role, shares in table.bluffs.items()]


def claim_term(table: Table, claim: Claim) -> Function:
    unnumbered = count(1)

    def place_term(place: str) -> Term:
        if place == SOME_CENTER:
            return "center", next(unnumbered)
        return _DECLINED if place == DID_NOTHING else name_term(place)

    parts = (("", place_term(place), table.roles[card].term if card else "unsaid") for place, card in claim.parts)
    return ("told", name_term(claim.player), table.roles[claim.role].term, ("", *parts))


def claim_of(table: Table, told: Term) -> Claim | None:
    """The claim that has this term, if any has."""
    roles = {role.term: name for name, role in table.roles.items()}
    places = {name_term(place): place for place in (*table.places, NOBODY)} | {_DECLINED: DID_NOTHING}
    match told:
        case ("told", player, role, ("", *parts)) if places.get(player) in table.players and role in roles:
            pairs = [part[1:] for part in parts if isinstance(part, tuple) and len(part) == 3]
            story = tuple(Part(places.get(place, SOME_CENTER), roles.get(card)) for place, card in pairs)
            claim = Claim(places[player], roles[role], story)
            return claim if claim_term(table, claim) == told else None
    return None


def part_facts(told: Function) -> list[Term]:
    """ASP cannot look inside a tuple of unknown length, so its members are spelt out."""
    parts = [part[1:] for part in told[3][1:] if part[1] != _DECLINED]
    declining: list[Term] = [("declining", told)] if len(parts) < len(told[3][1:]) else []
    return [*(("part", told, index, *part) for index, part in enumerate(parts, 1)), *declining]


def entry_facts(table: Table, step: int, event: WerewolfEvent) -> list[Term]:
    player = name_term(event.player)
    match event:
        case Deal(_, role):
            return [("logged", step, ("deal", player), table.roles[role].term if role else "unseen")]
        case Waking(_, company):
            seen = ("", *map(name_term, company))
            return [("logged", step, ("wake", player), seen), *(("names", seen, other) for other in seen[1:])]
        case Action(_, verb, ()):
            return [("logged", step, ("decline", player, verb), "done")]
        case Action():
            deeds = [(verb, *map(name_term, places)) for verb, places in deeds_of(event)]
            cards = [table.roles[card].term for card in event.cards] or ["unseen"] * len(deeds)
            return [("logged", step, ("act", player, deed), card) for deed, card in zip(deeds, cards, strict=True)]
        case Claim():
            told = claim_term(table, event)
            return [("logged", step, ("claim", player), told), *part_facts(told)]
        case Accusation(_, target):
            return [("logged", step, ("accuse", player, name_term(target)), "done")]
        case Vote(_, target):
            return [("logged", step, ("vote", player, name_term(target)), "done")]
