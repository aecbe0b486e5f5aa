"""Planet X entries as terms and facts. `asp/planet_x/` says what each means."""

from collections.abc import Sequence

from pyreason.engine.terms import Function, Term, name_term, text_of
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.events import (
    Action,
    Band,
    Clue,
    Conference,
    Consecutive,
    Fact,
    Locate,
    PlanetEvent,
    Relation,
    Research,
    Run,
    Survey,
    Target,
    Theory,
    Title,
)

UNSEEN = "unseen"


def clue_term(clue: Clue) -> Function:
    match clue:
        case Relation(quantifier, subject, position, other, distance):
            relation = position if distance is None else (position, distance)
            return (quantifier, name_term(subject), relation, name_term(other))
        case Band(subject, size):
            return ("band", name_term(subject), size)
        case Consecutive(subject):
            return ("consecutive", name_term(subject))
        case Run(subject, length):
            return ("run", name_term(subject), length)


def move_term(event: PlanetEvent) -> Function:
    match event:
        case Survey(_, sought, first, last):
            return ("survey", name_term(sought), first, last)
        case Target(_, sector):
            return ("target", _term(sector))
        case Research(_, topic):
            return ("research", name_term(topic))
        case Locate(_, sector, before, after):
            return ("locate", _term(sector), _term(before), _term(after))
        case Theory(_, sector, name):
            return ("theory", sector, _term(name))
        case Conference(name):
            return ("conference", name_term(name))
        case Fact(sector, name):
            return ("fact", sector, name_term(name))
        case Title(topic):
            return ("title", name_term(topic))


def action_of(move: Function, player: str) -> Action:
    """The entry, without its answer, for an argument of `move/1`."""
    match move:
        case ("survey", sought, first, last):
            return Survey(player, object_name(sought), first, last)
        case ("target", sector):
            return Target(player, sector)
        case ("research", topic):
            return Research(player, text_of(topic).upper())
    _, sector, before, after = move
    return Locate(player, sector, object_name(before), object_name(after))


def answer_term(event: PlanetEvent) -> Term:
    match event:
        case Survey():
            return _term(event.count)
        case Target():
            return _term(event.object)
        case Research() | Conference():
            return clue_term(event.clue) if event.clue else UNSEEN
        case Locate() | Theory():
            return {True: "right", False: "wrong", None: UNSEEN}[event.right]
        case Fact():
            return "yes" if event.holds else "no"
        case Title():
            return ("", *map(name_term, event.objects))


def entry_facts(step: int, event: PlanetEvent) -> list[Term]:
    facts: list[Term] = [("logged", step, move_term(event), answer_term(event))]
    if isinstance(event, Action | Theory):
        facts.append(("by", step, name_term(event.player)))
    return facts


def seat_facts(players: Sequence[str]) -> list[Term]:
    names = [name_term(player) for player in players]
    return [*(("player", name) for name in names), *(("seat", name, seat) for seat, name in enumerate(names, 1))]


def _term(value: int | str | None) -> Term:
    return UNSEEN if value is None else value if isinstance(value, int) else name_term(value)
