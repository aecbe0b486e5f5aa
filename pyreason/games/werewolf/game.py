"""One Night Ultimate Werewolf as a `Game`: its header and entries as facts. `asp/werewolf/` says what each means."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, ClassVar

from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.vocabulary import SEES_AT_START
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Function, Term, name_term
from pyreason.errors import LogError
from pyreason.games.werewolf.events import (
    DID_NOTHING,
    NO_PLACE,
    NOBODY,
    SOME_CENTER,
    VERBS,
    Accusation,
    Action,
    Claim,
    Deal,
    NightEvent,
    Part,
    Pass,
    Vote,
    Waking,
    WerewolfEvent,
)
from pyreason.games.werewolf.night_faults import deeds_of, night_fault
from pyreason.games.werewolf.reader import WerewolfReader
from pyreason.games.werewolf.table import HEADER_KEYS, WerewolfTable
from pyreason.logs.header import Header
from pyreason.logs.words import listing
from pyreason.model.game import AddedMove, Cell, Game, seat_facts

_DECLINED = ("did", "nothing")
_PHRASES = ("is dealt", "wakes with", "claims", "accuses", "votes", "is", NOBODY, "nothing")


class Werewolf(Game[WerewolfEvent]):
    rule_file = "werewolf/werewolf.lp"
    added_files = (
        "werewolf/declining.lp",
        "werewolf/observations.lp",
        "werewolf/day.lp",
        "werewolf/score.lp",
        "werewolf/play.lp",
    )
    sample_headers = ("players: Ann, Bob, Cat\nroles: Villager, Werewolf, Werewolf, Seer, Robber, Troublemaker",)
    parts: ClassVar = {
        "Wording": "pyreason.games.werewolf.wording:WerewolfWording",
        "Slips": "pyreason.games.werewolf.wording:WerewolfSlips",
        "Page": "pyreason.games.werewolf.page:WerewolfPage",
        "draw_sheet": "pyreason.games.werewolf.sheet_view:render_sheet",
        "findings": "pyreason.games.werewolf.findings:extra_fields",
        "advise": "pyreason.games.werewolf.adviser:advise",
        "Host": "pyreason.games.werewolf.host:WerewolfHost",
    }
    header_keys = HEADER_KEYS
    watched = (("changed_team", 1), ("side", 2), ("true", 1), ("dies", 1), ("final_winner", 1))
    extra_grids = ("dealt",)

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        super().__init__(name, header, rules)
        # What the players see matters only in simulated games, and would make a sheet's program half as large again.
        if not any(SEES_AT_START in each.reads for source in rules.sources for each in source.statements):
            self.rules = replace(self.rules, on_request=frozenset({SEES_AT_START}))
        self.table = WerewolfTable(header, rules)
        self.reader = WerewolfReader(self.table)
        self.place_names = {name_term(place): place for place in self.table.places}
        self.item_names = {self.table.roles[role].term: role for role in self.table.cards}

    def public_facts(self) -> list[Term]:
        table = self.table
        facts = seat_facts(table.players)
        facts += [("cards", table.roles[role].term, number) for role, number in table.cards.items()]
        facts += [("stated_rate", who, percent) for who, percent in table.rates.items()]
        return facts + [("stated_bluff", table.roles[role].term, shares) for role, shares in table.bluffs.items()]

    def private_facts(self) -> list[Term]:
        return [("me", name_term(self.table.me))] if self.table.me else []

    def read(self, text: str) -> WerewolfEvent:
        return self.reader.read(text)

    def check_sequence(self, earlier: Sequence[WerewolfEvent], event: WerewolfEvent) -> None:
        if isinstance(event, NightEvent) and event not in earlier:
            own = [each for each in earlier if isinstance(each, NightEvent) and each.player == event.player]
            night = [*dict.fromkeys(own), event]
            # With no reason to give, cards that merely clash are left to be a contradiction.
            if fault := night_fault(self.table, event.player, night):
                facts = [fact for step, entry in enumerate(night, 1) for fact in self.facts(step, entry)]
                if not Solver(self.setup.ground(facts)).satisfiable():
                    raise LogError(fault)

    def facts(self, step: int, event: WerewolfEvent) -> list[Term]:
        def logged(verb: str, *arguments: Term, answer: Term = "done") -> Term:
            return "logged", step, (verb, name_term(event.player), *arguments), answer

        roles = self.table.roles
        match event:
            case Deal(_, role):
                return [logged("deal", answer=roles[role].term if role else "unseen")]
            case Waking(_, company):
                seen = ("", *map(name_term, company))
                return [logged("wake", answer=seen), *(("names", seen, other) for other in seen[1:])]
            case Action(_, verb, ()):
                return [logged("decline", verb)]
            case Action(_, verb, _, cards):
                shown = (roles[card].term for card in cards)
                deeds = ((verb, *map(name_term, deed.places)) for deed in deeds_of(event))
                return [logged("act", deed, answer=next(shown, "unseen")) for deed in deeds]
            case Claim():
                told = claim_term(self.table, event)
                return [logged("claim", answer=told), *part_facts(told)]
            case Accusation(_, target) | Vote(_, target):
                return [logged("vote" if isinstance(event, Vote) else "accuse", name_term(target))]
            case Pass():
                return [logged("pass")]

    def write(self, event: WerewolfEvent | AddedMove) -> str:
        match event:
            case Deal(player, role):
                return f"{player} is dealt {role or ''}".rstrip()
            case Waking(player, company):
                return f"{player} wakes with {', '.join(company) or NOBODY}"
            case Action(player, verb, places, cards):
                move = f"{player} {VERBS[verb]} {', '.join(places) or NO_PLACE[verb]}"
                answer = ", ".join(cards)
            case Claim(player, role, parts):
                move = f"{player} claims {role}"
                answer = ", ".join(f"{place} is {card}" if card else place for place, card in parts)
            case Accusation(player, target):
                return f"{player} accuses {target}"
            case Vote(player, target):
                return f"{player} votes {target}"
            case Pass(player):
                return f"{player} passes"
            case AddedMove():
                return str(event)
        return f"{move}: {answer}" if answer else move

    def secret_name(self, terms: Sequence[Term]) -> str:
        """The players who are Werewolves at daybreak."""
        if any(term not in self.place_names for term in terms):  # without a Werewolf card, the secret is every cell
            cells = [term[1:] for term in terms if isinstance(term, tuple) and len(term) == 3]
            return ", ".join(f"{self.place_name(place)} {self.item_name(item)}" for place, item in cells)
        return listing(name for term, name in self.place_names.items() if term in terms) or "no player"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        return name_term(self.reader.parse(place, "CELL")), self.table.roles[self.reader.parse(item, "CARD")].term

    def vocabulary(self) -> list[str]:
        return [*super().vocabulary(), *VERBS.values(), *_PHRASES]


def table_of(game: Game[Any]) -> WerewolfTable:
    assert isinstance(game, Werewolf)
    return game.table


def claim_term(table: WerewolfTable, claim: Claim) -> Function:
    unnumbered = count(1)

    def place_term(place: str) -> Term:
        if place == SOME_CENTER:
            return "center", next(unnumbered)
        return _DECLINED if place == DID_NOTHING else name_term(place)

    parts = (("", place_term(place), table.roles[card].term if card else "unsaid") for place, card in claim.parts)
    return ("told", name_term(claim.player), table.roles[claim.role].term, ("", *parts))


def claim_of(table: WerewolfTable, told: Term | None) -> Claim | None:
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
