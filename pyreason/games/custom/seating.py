"""The header of a user's game for several players: `players:`, `me:` and `I see:`."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pyreason.engine.terms import Function, Term, name_term, show
from pyreason.errors import LogError
from pyreason.logs.header import Field, Header
from pyreason.logs.lines import Line
from pyreason.logs.names import nearest
from pyreason.logs.words import listing, plain, quoted
from pyreason.model.entries import likeliest, read_term, split_terms

KEYS = ("players", "me", "i see")
_NOTHING = "nothing"


@dataclass(frozen=True)
class Seating:
    players: Mapping[Term, str]
    """Each one's name, in seat order. Empty in a game that is played alone."""
    me: Term | None = None

    @classmethod
    def of(cls, header: Header) -> "Seating":
        if not header.get("players"):
            if field := header.get("me") or header.get("i see"):
                raise LogError('this needs the players too, as in "players: Ann, Bob, Cat"', field.line.number)
            return cls({})
        names, me = header.players()
        players: dict[Term, str] = {}
        for name in names.names:
            if (other := players.setdefault(name_term(name), name)) != name:
                cause = f"the rules would know both {quoted(other)} and {quoted(name)} as {name_term(name)}"
                raise LogError(cause, header.require("players", "").line.number)
        return cls(players, None if me is None else name_term(me))

    @cached_property
    def facts(self) -> tuple[Term, ...]:
        seats = (("seat", player, seat) for seat, player in enumerate(self.players, 1))
        return (*(("player", player) for player in self.players), *seats)


def read_seen(header: Header, me: Term | None, possible: Collection[Function]) -> list[Term] | None:
    """The terms of `I see:`; None without that line. `possible` are the arguments that `sees_at_start/2` can have."""
    field = header.get("i see")
    if field is None:
        return None
    with field.reading():
        if me is None:
            raise LogError('"I see:" needs a line that says who I am, such as "me: Ann"')
        mine = [term for player, term in possible if player == me]
        typed = field.line.text.partition(":")[2].strip().removesuffix(".")
        if plain(typed).casefold() == _NOTHING and _NOTHING not in mine:
            return []
        if not mine:
            raise LogError(f"the rules never derive sees_at_start({show(me)}, Term), so I see nothing")
        return [term for piece in split_terms(typed) for term in _seen_terms(piece, me, mine)]


def _seen_terms(typed: str, me: Term, mine: Collection[Term]) -> Sequence[Term]:
    """One term; or several with commas between them, and in any letter case, where that can mean nothing else."""
    for spelling in (typed, plain(typed), plain(typed).lower()):
        with suppress(LogError):
            term = read_term(f"({spelling})", spelling, "")
            if term in mine:
                return [term]
            if isinstance(term, tuple) and not term[0] and term[1:] and all(each in mine for each in term[1:]):
                return term[1:]
    wrong = show(read_term(f"({typed})", typed, 'a term, as in "I see: TERM; TERM"'))
    close = listing(nearest(wrong, likeliest(wrong, sorted(map(show, mine)))), "or")
    raise LogError(f"the rules never derive sees_at_start({show(me)}, {wrong}); did you mean {close}?")


def header_of(public: Header, me: str, seen: Sequence[Term] | None) -> Header:
    """The header of one player's log."""
    values = {"me": me} if seen is None else {"me": me, "I see": "; ".join(map(show, seen)) or _NOTHING}
    numbered = enumerate(values.items(), public.fields[-1].line.number + 1)
    added = (Field(key.lower(), value, Line(number, f"{key}: {value}")) for number, (key, value) in numbered)
    return Header([*public.fields, *added])
