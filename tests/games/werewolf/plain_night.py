"""An oracle: the night, the vote and the model of lying in plain Python, with no rule file involved."""

from collections import Counter
from itertools import combinations, permutations
from typing import NamedTuple

from pyreason.games.werewolf.events import CENTERS, DID_NOTHING, Action, Claim, Deal, Part, Waking

ORDER = ("Doppelganger", "Werewolf", "Minion", "Mason", "Seer", "Robber", "Troublemaker", "Drunk", "Insomniac")
ROLES = (*ORDER, "Villager", "Hunter", "Tanner")
AT_ONCE = ("Seer", "Robber", "Troublemaker", "Drunk")
OPTIONAL = ("Werewolf", "Seer", "Robber", "Troublemaker")
MEETS = {"Werewolf": "Werewolf", "Minion": "Werewolf", "Mason": "Mason"}
FOES = ("Werewolf", "Minion", "Tanner")
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon")


class Night(NamedTuple):
    chance: float
    dealt: dict
    cards: dict
    plays: dict
    """Each player's role, which for a Doppelganger is the one copied."""
    events: tuple

    def seen_by(self, player):
        return [event for event in self.events if event.player == player]

    def role_at_daybreak(self, player):
        copier = next((each for each in self.plays if self.dealt[each] == "Doppelganger"), None)
        return self.plays[copier] if copier and self.cards[player] == "Doppelganger" else self.cards[player]


def header(roles, *lines):
    return "\n".join(
        ("game: werewolf", f"roles: {', '.join(roles)}", f"players: {', '.join(NAMES[: len(roles) - 3])}", *lines, "")
    )


def choices(role, player, players):
    others = [other for other in players if other != player]
    return {
        "Doppelganger": [("copy", (other,)) for other in others],
        "Werewolf": [("look", (center,)) for center in CENTERS],
        "Seer": [("look", (other,)) for other in others] + [("look", pair) for pair in combinations(CENTERS, 2)],
        "Robber": [("rob", (other,)) for other in others],
        "Troublemaker": [("swap", pair) for pair in combinations(others, 2)],
        "Drunk": [("take", (center,)) for center in CENTERS],
        "Insomniac": [("look", (player,))],
    }.get(role, [])


def _turn(night, player, role, pick, declines):
    if role in MEETS:
        company = tuple(other for other, its in night.plays.items() if its == MEETS[role] and other != player)
        night = night._replace(events=(*night.events, Waking(player, company)))
        if company:
            return [night]
    options, nights = choices(role, player, list(night.plays)), []
    if declines and role in OPTIONAL:
        passed = Action(player, options[0][0], ())
        nights.append(night._replace(chance=night.chance * declines, events=(*night.events, passed)))
        night = night._replace(chance=night.chance * (1 - declines))
    for verb, places in pick(options):
        cards, plays = dict(night.cards), dict(night.plays)
        seen = tuple(cards[place] for place in places) if verb in ("look", "rob", "copy") else ()
        if verb in ("rob", "take", "swap"):
            first, second = places if verb == "swap" else (player, places[0])
            cards[first], cards[second] = cards[second], cards[first]
        if verb == "copy":
            plays[player] = seen[0]
        events = (*night.events, Action(player, verb, places, seen))
        after = Night(night.chance / len(options), night.dealt, cards, plays, events)
        nights += _turn(after, player, seen[0], pick, declines) if verb == "copy" and seen[0] in AT_ONCE else [after]
    return nights or [night]


def nights_of(deal, pick=list, seen=(), declines=0):
    """The nights after this deal, with the choices that `pick` takes from each list, in which this was `seen`."""
    players = NAMES[: len(deal) - 3]
    dealt = dict(zip((*players, *CENTERS), deal, strict=True))
    events = tuple(Deal(player, dealt[player]) for player in players)
    nights = [Night(1.0, dealt, dealt, {player: dealt[player] for player in players}, events)]
    for role in (role for role in ORDER if role in deal):
        for player in players:
            if dealt[player] == role:
                nights = [after for night in nights for after in _turn(night, player, role, pick, declines)]
            elif dealt[player] == "Doppelganger" and role not in AT_ONCE:
                nights = [
                    after
                    for night in nights
                    for after in (
                        _turn(night, player, role, pick, declines) if night.plays[player] == role else [night]
                    )
                ]
        due = {event for event in seen if dealt[event.player] == role}
        nights = [night for night in nights if due <= set(night.events)]
    return nights


def all_nights(roles, declines=0):
    return [night for deal in sorted(set(permutations(roles))) for night in nights_of(deal, declines=declines)]


def random_night(roles, random):
    return nights_of(random.sample(roles, len(roles)), lambda options: options and [random.choice(options)])[0]


def team(role):
    return {"Werewolf": "werewolves", "Minion": "werewolves", "Tanner": "tanner"}.get(role, "village")


def outcome(night, votes):
    """(who dies, who wins)."""
    role = {player: night.role_at_daybreak(player) for player in votes}
    counts = Counter(votes.values())
    most = max(counts.values())
    dead = {player for player, count in counts.items() if count == most > 1}
    while shot := {votes[player] for player in dead if role[player] == "Hunter"} - dead:
        dead |= shot
    wolves, fallen = "Werewolf" in role.values(), {role[player] for player in dead}

    def wins(player):
        if role[player] == "Tanner":
            return player in dead
        if team(role[player]) == "village":
            return "Werewolf" in fallen or not (wolves or dead)
        return not fallen & {"Werewolf", "Tanner"} if wolves else bool(dead - {player})

    return dead, set(filter(wins, votes))


def honest_claim(night, player):
    parts = []
    for event in night.seen_by(player):
        if isinstance(event, Waking):
            parts += [Part(other) for other in event.company or ["nobody"]]
        elif isinstance(event, Action):
            places = event.places or [DID_NOTHING]
            parts += map(Part, places, event.cards or [None] * len(places))
    return Claim(player, night.dealt[player], tuple(parts))


def stories(role, player, roles, declines=0):
    """Every story that a liar may tell for this role, with its chance."""
    players = NAMES[: len(roles) - 3]
    shares = Counter(roles) - Counter([role])
    if role == "Insomniac":
        shares[role] += len(roles) - 1
    options, acted = choices(role, player, players), []
    for verb, places in options:
        told = [((), 1 / len(options))]
        for place in places:
            drawn = [(card, number / shares.total()) for card, number in shares.items()]
            cards = drawn if verb in ("look", "rob", "copy") else [(None, 1)]
            told = [((*parts, Part(place, card)), p * q) for parts, p in told for card, q in cards]
        if verb == "copy":
            told = [
                (parts + more, p * q)
                for parts, p in told
                for more, q in stories(parts[0].card, player, roles, declines)
            ]
        acted += told
    if declines and role in OPTIONAL:
        acted = [((Part(DID_NOTHING),), declines), *((parts, p * (1 - declines)) for parts, p in acted)]
    acted = acted or [((), 1.0)]
    if role not in MEETS:
        return acted
    alone = [((Part("nobody"), *parts), p * 3 / (len(roles) - 1)) for parts, p in acted]
    return alone + [((Part(other),), 1 / (len(roles) - 1)) for other in players if other != player]


def chance_of_claim(night, claim, story_chance, wolves=0.95, villagers=0.05, safe=0.7):
    """That this whole claim is made after this night, given the chance that a liar tells its story for its role."""
    player, roles = claim.player, list(night.dealt.values())
    own, role = night.seen_by(player), night.plays[player]
    last_seen = own[-1].cards[0] if isinstance(own[-1], Action) and own[-1].cards else None
    hides = role in FOES or (role in ("Robber", "Insomniac") and last_seen in FOES)
    rate = wolves if hides else villagers
    bluffs = [1 if card in FOES else 5 for card in roles]
    picked = sum(shares for card, shares in zip(roles, bluffs, strict=True) if card == claim.role) / sum(bluffs)
    if role == "Werewolf" and last_seen and last_seen not in FOES and claim.role not in FOES:
        village = sum(shares for shares in bluffs if shares == 5) / sum(bluffs)
        picked = (1 - safe) * picked + safe * village * (last_seen == claim.role)
    return rate * picked * story_chance + (1 - rate) * (claim == honest_claim(night, player))


def odds(weighted_nights, side):
    """By (place, role), for the side "cards" or "dealt"."""
    total, found = sum(weight for _, weight in weighted_nights), Counter()
    for night, weight in weighted_nights:
        for cell in getattr(night, side).items():
            found[cell] += weight / total
    return found
