"""A Werewolf header and its entries as facts. `asp/werewolf/` says what each means."""

from itertools import count

from pyreason.engine.terms import Function, Term, name_term
from pyreason.games.werewolf.events import SOME_CENTER, Accusation, Action, Claim, Deal, Vote, Waking, WerewolfEvent
from pyreason.games.werewolf.night import deeds_of
from pyreason.games.werewolf.table import Table


def table_facts(table: Table) -> list[Term]:
    facts: list[Term] = []
    for seat, player in enumerate(map(name_term, table.players), 1):
        facts += [("player", player), ("seat", player, seat)]
    facts += [("cards", table.roles[role].term, number) for role, number in table.cards.items()]
    facts += [("stated_rate", who, percent) for who, percent in table.rates.items()]
    return facts + [("stated_bluff", table.roles[role].term, shares) for role, shares in table.bluffs.items()]


def claim_term(table: Table, claim: Claim) -> Function:
    unnumbered = count(1)
    parts = (
        (
            "",
            ("center", next(unnumbered)) if place == SOME_CENTER else name_term(place),
            table.roles[card].term if card else "unsaid",
        )
        for place, card in claim.parts
    )
    return ("told", name_term(claim.player), table.roles[claim.role].term, ("", *parts))


def part_facts(told: Function) -> list[Term]:
    """ASP cannot look inside a tuple of unknown length, so its members are spelt out."""
    return [("part", told, index, *part[1:]) for index, part in enumerate(told[3][1:], 1)]


def entry_facts(table: Table, step: int, event: WerewolfEvent) -> list[Term]:
    player = name_term(event.player)
    match event:
        case Deal(_, role):
            return [("logged", step, ("deal", player), table.roles[role].term if role else "unseen")]
        case Waking(_, company):
            seen = ("", *map(name_term, company))
            return [("logged", step, ("wake", player), seen), *(("names", seen, other) for other in seen[1:])]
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
