"""Words for why a role cannot have had a night, from the role's facts. Whether it can is for clingo to say."""

from collections.abc import Iterable, Sequence

from pyreason.games.werewolf.events import VERBS, Action, Deal, NightEvent, Waking
from pyreason.games.werewolf.roles import Deed, Option, Role
from pyreason.games.werewolf.table import WerewolfTable
from pyreason.logs.words import listing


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
    who = f"{player} was dealt the {role.name}"
    if not role.copies:
        return _turn_fault(table, player, role, events, who)
    copying = [event for event in events if isinstance(event, Action) and event.verb == "copy"]
    rest = [event for event in events if event not in copying]
    if fault := _turn_fault(table, player, role, copying, who):
        return fault
    if seen := [card for event in copying for card in event.cards]:
        return _turn_fault(table, player, table.roles[seen[0]], rest, f"{player} copied the {seen[0]}")
    if all(_turn_fault(table, player, table.roles[name], rest, who) for name in table.cards if name != role.name):
        return f"{who}, and no role that she could copy has such a night"
    return None


def _turn_fault(table: WerewolfTable, player: str, role: Role, events: Sequence[NightEvent], who: str) -> str | None:
    done = {deed for event in events if isinstance(event, Action) for deed in deeds_of(event)}
    options = role.options.get(player, [])
    if declined := {event.verb for event in events if isinstance(event, Action) and not event.places}:
        if not declined <= {deed.verb for option in options for deed in option.deeds}:
            return f"{who}, who {_ability(table, player, options)}"
        if not role.may_decline:
            return f"{who}, who may not decline to act"
        if done:
            return f"{who}, who cannot both act and decline to"
    if done and not any(done <= set(option.deeds) for option in options):
        return f"{who}, who {_ability(table, player, options)}"
    for company in (event.company for event in events if isinstance(event, Waking)):
        if not role.meets:
            return f"{who}, who does not see other players awake"
        if len(company) > (most := _most_company(table, role)):
            return f"{who}, who can see {f'at most {most}' if most else 'no'} other player{'s' * (most != 1)} awake"
        if (done or declined) and role.acts_alone and company:
            return f"{who}, who {_ability(table, player, options)} only when alone"
    return None


def _most_company(table: WerewolfTable, role: Role) -> int:
    roles = [(table.roles[name], number) for name, number in table.cards.items()]
    fellows = sum(number for other, number in roles if other.kinds & role.meets)
    return fellows and fellows + sum(other.copies for other, _ in roles) - bool(role.kinds & role.meets)


def _ability(table: WerewolfTable, player: str, options: Iterable[Option]) -> str:
    """Such as "looks at another player, or looks at two center cards"."""
    ways = []
    for option in options:
        by_verb: dict[str, list[str]] = {}
        for verb, places in option.deeds:
            by_verb.setdefault(verb, []).extend(places)
        ways.append(listing(f"{VERBS[verb]} {_kinds(table, player, places)}" for verb, places in by_verb.items()))
    return ", or ".join(filter(None, dict.fromkeys(ways))) or "does nothing to the cards at night"


def _kinds(table: WerewolfTable, player: str, places: Sequence[str]) -> str:
    centers = sum(map(table.is_center, places))
    own = player in places
    others = len(places) - centers - own
    kinds = (
        own and "their own card",
        others and {1: "one other player", 2: "two other players"}.get(others, f"{others} other players"),
        centers and ("one center card", "two center cards", "all three center cards")[centers - 1],
    )
    return listing(kind for kind in kinds if kind)
