"""One Night Ultimate Werewolf as a `Game`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pyreason.engine.rules.files import Rules
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.werewolf.events import (
    CENTERS,
    NO_PLACE,
    NOBODY,
    VERBS,
    Accusation,
    Action,
    Claim,
    Deal,
    NightEvent,
    Vote,
    Waking,
    WerewolfEvent,
)
from pyreason.games.werewolf.facts import entry_facts, table_facts
from pyreason.games.werewolf.night import night_fault
from pyreason.games.werewolf.reader import USUAL_PHRASES, read_entry
from pyreason.games.werewolf.table import CENTER_WORDS, HEADER_KEYS, Table, read_table
from pyreason.logs.header import Header
from pyreason.logs.names import Names
from pyreason.logs.words import listing
from pyreason.model.game import Cell, Game


class Werewolf(Game[WerewolfEvent]):
    rule_file = "werewolf/werewolf.lp"
    added_files = ("werewolf/declining.lp", "werewolf/observations.lp", "werewolf/day.lp", "werewolf/score.lp")
    sample_headers = ("players: Ann, Bob, Cat\nroles: Villager, Werewolf, Werewolf, Seer, Robber, Troublemaker",)
    parts: ClassVar = {
        "Wording": "pyreason.games.werewolf.wording:WerewolfWording",
        "Slips": "pyreason.games.werewolf.corrections:WerewolfSlips",
        "Page": "pyreason.games.werewolf.page:WerewolfPage",
        "draw_sheet": "pyreason.games.werewolf.sheet_view:render_sheet",
        "draw_chart": "pyreason.games.werewolf.chart:sheet_chart",
        "findings": "pyreason.games.werewolf.findings:extra_fields",
        "advise": "pyreason.games.werewolf.advice.adviser:advise",
        "Referee": "pyreason.games.werewolf.arena.referee:WerewolfReferee",
    }
    header_keys = HEADER_KEYS
    watched = (("changed_team", 1), ("side", 2), ("true", 1), ("dies", 1), ("final_winner", 1))
    extra_grids = ("dealt",)

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        super().__init__(name, header, rules)
        self.table = read_table(header, rules)
        self.place_names = {name_term(place): place for place in self.table.places}
        self.item_names = {self.table.roles[role].term: role for role in self.table.cards}

    def public_facts(self) -> list[Term]:
        return table_facts(self.table)

    def private_facts(self) -> list[Term]:
        return [("me", name_term(self.table.me))] if self.table.me else []

    def read(self, text: str) -> WerewolfEvent:
        return read_entry(text, self.table)

    def check_sequence(self, earlier: Sequence[WerewolfEvent], event: WerewolfEvent) -> None:
        if isinstance(event, NightEvent) and event not in earlier:
            own = [each for each in earlier if isinstance(each, NightEvent) and each.player == event.player]
            night = [*dict.fromkeys(own), event]
            # With no reason to give, cards that merely clash are left to be a contradiction.
            if (fault := night_fault(self.table, event.player, night)) and not self._fits(night):
                raise LogError(fault)

    def _fits(self, night: Sequence[NightEvent]) -> bool:
        facts = [fact for step, event in enumerate(night, 1) for fact in self.facts(step, event)]
        return Solver(self.setup.ground(facts)).satisfiable()

    def facts(self, step: int, event: WerewolfEvent) -> list[Term]:
        return entry_facts(self.table, step, event)

    def write(self, event: WerewolfEvent) -> str:
        match event:
            case Deal(player, role):
                return f"{player} is dealt {role or ''}".rstrip()
            case Waking(player, company):
                return f"{player} wakes with {', '.join(company) or NOBODY}"
            case Action(player, verb, places, cards):
                move, answer = f"{player} {VERBS[verb]} {', '.join(places) or NO_PLACE[verb]}", ", ".join(cards)
            case Claim(player, role, parts):
                move = f"{player} claims {role}"
                answer = ", ".join(f"{place} is {card}" if card else place for place, card in parts)
            case Accusation(player, target):
                return f"{player} accuses {target}"
            case Vote(player, target):
                return f"{player} votes {target}"
        return f"{move}: {answer}" if answer else move

    def secret_name(self, terms: Sequence[Term]) -> str:
        """The players who are Werewolves at daybreak."""
        if any(term not in self.place_names for term in terms):  # without a Werewolf card, the secret is every cell
            cells = [term[1:] for term in terms if isinstance(term, tuple) and len(term) == 3]
            return ", ".join(f"{self.place_name(place)} {self.item_name(item)}" for place, item in cells)
        return listing(name for term, name in self.place_names.items() if term in terms) or "no player"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        table = self.table
        aliases = {f"{word} {center[-1]}": center for word in CENTER_WORDS for center in CENTERS}
        aliases |= {"me": table.me, "I": table.me} if table.me else {}
        role = table.role_names.find(item)
        found = Names("place", table.places, aliases).find(place)
        return name_term(found), table.roles[Names("role in play", table.cards).find(role)].term

    def vocabulary(self) -> list[str]:
        return [*super().vocabulary(), *USUAL_PHRASES, "is", NOBODY, "nothing"]


def table_of(game: Game[Any]) -> Table:
    assert isinstance(game, Werewolf)
    return game.table
