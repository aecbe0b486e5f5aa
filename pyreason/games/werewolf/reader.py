"""One line of a Werewolf log to an event."""

import re
from collections.abc import Callable
from itertools import takewhile

from pyreason.errors import LogError
from pyreason.games.werewolf.events import (
    CENTERS,
    DID_NOTHING,
    NOBODY,
    SOME_CENTER,
    VERBS,
    Accusation,
    Action,
    Claim,
    Deal,
    Part,
    Pass,
    Vote,
    Waking,
    WerewolfEvent,
)
from pyreason.games.werewolf.table import CENTER_WORDS, WerewolfTable, expect_role
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import Cursor, listing, words

# Longer phrases come before those that they begin with.
_PHRASES = {
    "deal": ("is dealt", "am dealt", "was dealt", "got dealt", "dealt"),
    "wake": tuple(f"{verb}{up}" for up in (" up", "") for verb in ("wakes", "wake", "woke")),
    "look": (
        *("looks at", "look at", "looked at", "peeks at", "peek at", "peeked at"),
        *("views", "view", "viewed", "sees", "see", "saw"),
    ),
    "rob": ("robs", "rob", "robbed"),
    "swap": ("swaps", "swap", "swapped", "switches", "switch", "switched"),
    "take": ("takes", "take", "took"),
    "copy": ("copies", "copy", "copied"),
    "claim": tuple(
        f"{verb}{be}" for be in (" to be", "") for verb in ("claims", "claim", "claimed", "says", "say", "said")
    ),
    "accuse": ("accuses", "accuse", "accused"),
    "vote": (
        *(f"{verb}{word}" for word in (" for", " against", "") for verb in ("votes", "vote", "voted")),
        *("points at", "point at", "pointed at"),
    ),
    "pass": ("passes", "pass"),
}
USUAL_PHRASES = ("is dealt", "wakes with", *VERBS.values(), "claims", "accuses", "votes")
_NOBODY = ("nobody", "no one", "no-one", "noone", "none", "alone")
_NO_CARD = ("nothing", "no cards", "no card", "nobody", "no one", "no-one", "noone", "none")
_ANY_CARD = ("anything", "any cards", "any card", "anybody", "anyone")
_NOT = ("did not", "does not", "do not", "chose not to", "chooses not to", "declined to", "declines to", "decline to")
_IDLE = ("did nothing", "does nothing", "do nothing", "nothing", "declined", "declines", "passed")
_CONTRACTION = re.compile(r"\b(\w+?)(n['’`´]t|['’`´](?:m|re|s(?!\s+card)))\b", re.IGNORECASE)
_IN_FULL = {"t": "not", "m": "am", "e": "are", "s": "is"}
"""By a contraction's last letter."""
_ORDINALS = {"first": 1, "second": 2, "third": 3, "1st": 1, "2nd": 2, "3rd": 3}
_NUMBERS = {"1": 1, "2": 2, "3": 3, "one": 1, "two": 2, "three": 3}
_OWN_CARD = tuple(f"{whose} {own}card" for whose in ("my", "her", "his", "their") for own in ("own ", ""))
_SELF = (*_OWN_CARD, "own card", "myself", "herself", "himself", "themselves", "themself")
_MARKS = frozenset({":", "-"})
_IS = ("is", "was", "am", "had", "has", "=", ":", "-", "(")
_SAW = tuple(f"{joint}{verb}" for joint in ("and ", "") for verb in ("sees", "see", "saw", "gets", "get", "got"))
_THEY_ARE = ("he is", "she is", "they are", "he was", "she was", "they were", "i am", "i was")
# In a claim the role says what was done, so these add nothing.
_DEEDS = tuple(phrase for kind in ("wake", *VERBS) for phrase in _PHRASES[kind])
_FILLERS = (
    *(f"{who} {deed}" for who in ("i", "he", "she", "they") for deed in _DEEDS),
    *_DEEDS,
    "with",
    "still",
    "now",
)
_IN_A_STORY = (*_FILLERS, *_THEY_ARE, *_IDLE, *_NOT, *_NO_CARD, *_NOBODY, "but", "he", "she", "they", "the", "a", "an")
_MOST_PARTS = 12


def read_entry(text: str, table: WerewolfTable) -> WerewolfEvent:
    return _Reader(spelt_out(text, table), table).entry()


def spelt_out(text: str, table: WerewolfTable) -> str:
    """Without contractions such as "I'm", or "Bob's" in "Bob's the Seer". Names are left as they are."""

    def in_full(match: re.Match[str]) -> str:
        named = any(words(match[0])[0] in words(name) for name in (*table.players, *table.roles))
        return match[0] if named else f"{match[1]} {_IN_FULL[match[2][-1].casefold()]}"

    return _CONTRACTION.sub(in_full, text)


class _Reader:
    def __init__(self, text: str, table: WerewolfTable) -> None:
        self.cursor, self.table = Cursor(text), table
        self.player = ""

    def entry(self) -> WerewolfEvent:
        cursor = self.cursor
        self.player = self._player()
        start = cursor.at
        if verb := self._take_refusal():
            cursor.finish()
            return Action(self.player, verb, ())
        kind = next((kind for kind, phrases in _PHRASES.items() if cursor.take(*phrases)), None)
        if kind is None:
            if cursor.comes(*_IDLE):
                raise LogError(f'say what {self.player} declined: "robs nobody", "swaps nobody" or "looks at nothing"')
            if cursor.done:
                raise cursor.expected(f"what {self.player} does: {listing(USUAL_PHRASES, 'or')}")
            if cursor.take(*_IS, "got") and (role := self._take_role()):
                dealt, claimed = (f'"{self.player} {verb} {role}"' for verb in ("is dealt", "claims"))
                raise LogError(f"write {dealt} for a card seen at the start, or {claimed} for what was said")
            cursor.at = start
            raise unknown("action", cursor.peek(), USUAL_PHRASES)
        readers: dict[str, Callable[[], WerewolfEvent]] = {
            "deal": self._deal,
            "wake": self._waking,
            "claim": self._claim,
            "accuse": self._accusation,
            "vote": lambda: Vote(self.player, self._target("vote")),
            "pass": lambda: Pass(self.player),
        }
        event = readers[kind]() if kind in readers else self._action(kind)
        cursor.finish()
        return event

    def _take_refusal(self) -> str | None:
        """The verb of "robs nobody" or "did not look"."""
        cursor, mark = self.cursor, self.cursor.at
        negated = cursor.take(*_NOT)
        verb = next((verb for verb in VERBS if cursor.take(*_PHRASES[verb], verb)), None)
        if verb and not self._place_comes() and (cursor.take(*_ANY_CARD if negated else _NO_CARD) or negated):
            return verb
        cursor.at = mark
        return None

    def _player(self) -> str:
        if (player := self._take_player()) is not None:
            return player
        if self.cursor.peek() in ("i", "me"):
            raise LogError(f'"{self.cursor.peek()}" needs a line "me:" in the header that says which player I am')
        if self.cursor.done:
            raise self.cursor.expected("a player")
        raise unknown("player", self.cursor.peek(), self.table.players)

    def _take_player(self) -> str | None:
        player = self.table.names.take(self.cursor)
        if player is None:
            player = next((name for name in self.table.players if self.cursor.take(f"{name}'s card")), None)
        return player

    def _target(self, stage: str) -> str:
        self.cursor.skip(_MARKS)
        target = self._player()
        if target == self.player and target not in self.table.targets[stage, target]:
            raise LogError(f"{target} can only {'vote for' if stage == 'vote' else stage} another player")
        return target

    def _accusation(self) -> Accusation:
        target = self._target("accuse")
        if self.cursor.take("of being"):
            self._role()
        return Accusation(self.player, target)

    def _take_role(self) -> str | None:
        mark = self.cursor.at
        self.cursor.take("the", "an", "a")
        role = self.table.role_names.take(self.cursor)
        if role is None:
            self.cursor.at = mark
        return role

    def _role(self) -> str:
        self.cursor.take("the", "an", "a")
        return expect_role(
            self.cursor, self.table.role_names, lambda: self._take_place() or self.cursor.take(*_IN_A_STORY)
        )

    def _card(self) -> str:
        """A card that was really seen. A claim may name any role, in play or not."""
        role = self._role()
        if role not in self.table.cards:
            raise LogError(f"the {role} is not in this game; its roles are {listing(self.table.cards)}")
        return role

    def _take_center(self) -> str | None:
        cursor, mark = self.cursor, self.cursor.at
        cursor.take("the", "a")
        ordinal = cursor.take(*_ORDINALS)
        word = cursor.peek()
        stem = next(
            (stem for stem in CENTER_WORDS if word.rstrip("0123456789").rstrip("_") in (stem, f"{stem}s")), None
        )
        if stem is None:
            cursor.at = mark
            return None
        cursor.at += 1
        number = word.removeprefix(stem).lstrip("s_")
        if not number:
            cursor.take("cards", "card")
            cursor.take("numbers", "number")
            if spelt := ordinal or (not self._place_comes() and cursor.take(*_NUMBERS)):
                return CENTERS[(_ORDINALS | _NUMBERS)[spelt] - 1]
            if cursor.peek() == "-" and "".join(cursor.words[cursor.at + 1 : cursor.at + 2]).isdecimal():
                cursor.at += 1
            if not cursor.peek().isdecimal():
                return SOME_CENTER
            number = str(cursor.take_number("the number of a center card"))
        if f"center {number}" not in CENTERS:
            raise LogError(f"there is no center {number[:20]}; the center cards are 1, 2 and 3")
        return f"center {number}"

    def _take_place(self) -> str | None:
        return self._take_player() or self._take_center() or (self.player if self.cursor.take(*_SELF) else None)

    def _place(self, earlier: list[str]) -> str:
        if place := self._take_place():
            return place
        if earlier and earlier[-1] in CENTERS and (number := self.cursor.take(*_NUMBERS)):  # "center 1 and 2"
            return CENTERS[_NUMBERS[number] - 1]
        raise Names("place", self.table.places).not_found(self.cursor)

    def _deal(self) -> Deal:
        self.cursor.skip(_MARKS)
        return Deal(self.player, None if self.cursor.done else self._card())

    def _waking(self) -> Waking:
        cursor = self.cursor
        cursor.take("with", "and sees", "and see")
        cursor.skip(_MARKS)
        company: list[str] = []
        if (first := self._take_player()) is None and cursor.take(*_NOBODY):
            return Waking(self.player, ())
        while not company or not cursor.done:
            other = self._player() if company or first is None else first
            if other == self.player:
                raise LogError(f"list only the other players that {other} saw")
            if other in company:
                raise LogError(f"{other} is named twice")
            company.append(other)
            cursor.skip()
        return Waking(self.player, tuple(sorted(company, key=self.table.players.index)))

    def _action(self, verb: str) -> Action:
        cursor = self.cursor
        places: list[str] = []
        cards: list[str] = []
        if verb == "swap" and cursor.comes("with"):
            raise LogError('"swaps" takes two places; for their own card, a player "robs Bob" or "takes center 2"')
        while not places or not cursor.done:
            places.append(self._place(places))
            if cursor.take(*_IS, "are", "were", *_SAW):
                if verb in ("swap", "take") and not cursor.done:
                    raise LogError(f"a player who {VERBS[verb]} cards does not see them")
                while len(cards) < len(places) and not cursor.done:
                    both = cursor.take("both", "two")
                    cards += [self._card()] * (2 if both else 1)
                    cursor.take(")")
                    cursor.skip()
            cursor.take("with")
            cursor.skip()
        self._check_action(verb, places, cards)
        order = sorted(range(len(places)), key=lambda index: self.table.places.index(places[index]))
        return Action(self.player, verb, tuple(places[i] for i in order), tuple(cards[i] for i in order if cards))

    def _check_action(self, verb: str, places: list[str], cards: list[str]) -> None:
        if SOME_CENTER in places:
            raise LogError(f"say which center card: {listing(CENTERS, 'or')}")
        if len(set(places)) < len(places):
            raise LogError(f"{max(places, key=places.count)} is named twice")
        if verb != "look" and len(places) != (wanted := 2 if verb == "swap" else 1):
            raise LogError(f'"{VERBS[verb]}" takes {"two places" if wanted == 2 else "one place"}, not {len(places)}')
        if cards and len(cards) != len(places):
            raise LogError(f"expected a card for each of {listing(places)}")

    def _claim(self) -> Claim:
        cursor = self.cursor
        cursor.skip(_MARKS)
        cursor.take(*_THEY_ARE)
        role = self._role()
        cursor.skip(_MARKS)
        cursor.skip()
        cursor.take("but")
        parts: list[Part] = []
        while not cursor.done:
            if len(parts) == _MOST_PARTS:
                raise LogError(f"a claim can have at most {_MOST_PARTS} parts")
            parts.append(self._part(role, parts))
            self._give_cards(parts)
            cursor.skip()
        return Claim(self.player, role, tuple(parts))

    def _part(self, role: str, earlier: list[Part]) -> Part:
        cursor, own = self.cursor, self._looks_at_own_card(role)
        if own and cursor.take(*_THEY_ARE):  # the speaker, though elsewhere "I" keep the log
            cursor.take("still", "now")
            return Part(self.player, self._role())
        if self._take_idleness(role, earlier):
            return Part(DID_NOTHING)
        while (cursor.peek() == "i" or not self._place_comes()) and cursor.take(*_FILLERS):
            pass
        place = self._take_place()
        if place is None and cursor.take(*_NOBODY):
            return Part(NOBODY)
        if place is None and own and (card := self._take_role()):  # "Insomniac: Robber"
            return Part(self.player, card)
        return Part(place or self._place([part.place for part in earlier]))

    def _take_idleness(self, role: str, earlier: list[Part]) -> bool:
        """From a role that meets others, the first "nobody" is its company."""
        cursor, mark, roles = self.cursor, self.cursor.at, self.table.roles
        played = roles[earlier[0].card if roles[role].copies and earlier and earlier[0].card else role]
        company_is_due = played.meets and Part(NOBODY) not in earlier
        cursor.take("i", "he", "she", "they")
        if not self._place_comes():
            if cursor.take(*_IDLE) or (not company_is_due and played.options and cursor.take(*_NO_CARD)):
                return True
            if self._take_refusal() and not (company_is_due and cursor.words[cursor.at - 1] in (*_NOBODY, "one")):
                return True
        cursor.at = mark
        return False

    def _give_cards(self, parts: list[Part]) -> None:
        """To the last places: "Cat is Seer", "center 1, center 2: Seer, Mason", or "center 1 and 2 are Masons"."""
        cursor = self.cursor
        waiting = len(
            list(takewhile(lambda part: not part.card and part.place not in (NOBODY, DID_NOTHING), reversed(parts)))
        )
        if not waiting:
            return
        plural = cursor.take("are both", "were both", "are", "were", ": both")
        cards = [self._role()] if plural or cursor.take(*_IS, *_SAW) else []
        while len(cards) < waiting:
            cursor.take(")")
            cursor.skip()
            if self._place_comes() or not (card := self._take_role()):
                break
            cards.append(card)
        cursor.take(")")
        for at, card in enumerate(reversed(cards * waiting if plural and len(cards) == 1 else cards), 1):
            parts[-at] = parts[-at]._replace(card=card)

    def _place_comes(self) -> bool:
        with self.cursor.looking_ahead():
            return self._take_place() is not None

    def _looks_at_own_card(self, role: str) -> bool:
        return any(self.player in option.revealed for option in self.table.roles[role].options.get(self.player, ()))
