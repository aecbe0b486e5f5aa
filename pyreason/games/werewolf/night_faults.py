"""Words for why a role cannot have had a night, from the role's facts. Whether it can is for clingo to say."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyreason.games.werewolf.events import CENTERS, VERBS, Action, Deal, NightEvent, Waking
from pyreason.games.werewolf.roles import Deed, Option, Role
from pyreason.games.werewolf.table import WerewolfTable
from pyreason.logs.words import listing

_NUMBERS = {1: "one", 2: "two", 3: "three"}


def deeds_of(action: Action) -> list[Deed]:
    if action.verb == "swap" and action.places:
        return [Deed("swap", action.places)]
    return [Deed(action.verb, (place,)) for place in action.places]


def night_fault(table: WerewolfTable, player: str, events: Sequence[NightEvent]) -> str | None:
    """Given all that the log says of one player's night, in any order."""
    dealt = list(dict.fromkeys(event.role for event in events if isinstance(event, Deal) and event.role))
    if len(dealt) > 1:
        return f"{player} was already dealt the {dealt[0]}"
    faults = [_fault(table, player, table.roles[name], events) for name in dealt or table.cards]
    if not all(faults):
        return None
    return faults[0] if dealt else f"no role in this game can have had {player}'s night"


def _fault(table: WerewolfTable, player: str, role: Role, events: Sequence[NightEvent]) -> str | None:
    """A role that copies another has two turns: the copying, and then that role's."""
    dealt = f"{player} was dealt the {role.name}"
    copying = [event for event in events if isinstance(event, Action) and event.verb == "copy"]
    if fault := _turn_fault(table, player, role, copying if role.copies else events):
        return f"{dealt}, who {fault}"
    if not role.copies:
        return None
    rest = [event for event in events if event not in copying]
    if seen := [card for event in copying for card in event.cards]:
        fault = _turn_fault(table, player, table.roles[seen[0]], rest)
        return fault and f"{player} copied the {seen[0]}, who {fault}"
    if all(_turn_fault(table, player, table.roles[name], rest) for name in table.cards if name != role.name):
        return f"{dealt}, and no role that she could copy has such a night"
    return None


def _turn_fault(table: WerewolfTable, player: str, role: Role, events: Sequence[NightEvent]) -> str | None:
    """It completes "Ann was dealt the Seer, who ..."."""
    actions = [event for event in events if isinstance(event, Action)]
    done = {deed for action in actions for deed in deeds_of(action)}
    declined = {action.verb for action in actions if not action.places}
    options = role.options.get(player, [])
    if not declined <= {deed.verb for option in options for deed in option.deeds}:
        return _ability(player, options)
    if declined and not role.may_decline:
        return "may not decline to act"
    if declined and done:
        return "cannot both act and decline to"
    if done and not any(done <= set(option.deeds) for option in options):
        return _ability(player, options)
    for company in (event.company for event in events if isinstance(event, Waking)):
        if not role.meets:
            return "does not see other players awake"
        if len(company) > (most := _most_company(table, role)):
            return f"can see {f'at most {most}' if most else 'no'} other player{'s' * (most != 1)} awake"
        if actions and role.acts_alone and company:
            return f"{_ability(player, options)} only when alone"
    return None


def _most_company(table: WerewolfTable, role: Role) -> int:
    roles = [table.roles[name] for name in Counter(table.cards).elements()]
    if not any(other.kinds & role.meets for other in roles):
        return 0
    awake = sum(bool(other.kinds & role.meets or other.copies) for other in roles)
    return awake - 1 if role.kinds & role.meets else awake


def _ability(player: str, options: Iterable[Option]) -> str:
    """Such as "looks at one other player, or looks at two center cards"."""
    ways = (listing(map(_in_general, option.entries(player, {}))) for option in options)
    return ", or ".join(filter(None, dict.fromkeys(ways))) or "does nothing to the cards at night"


def _in_general(action: Action) -> str:
    others = [place for place in action.places if place != action.player]
    counts = Counter("center card" if place in CENTERS else "other player" for place in others)
    kinds = [f"{_NUMBERS.get(number, number)} {kind}{'s' * (number > 1)}" for kind, number in counts.items()]
    own = ["their own card"] if action.player in action.places else []
    return f"{VERBS[action.verb]} {listing(own + kinds)}"
