"""One line of a Werewolf log to an event."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile
from typing import NamedTuple, TypeAlias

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
from pyreason.games.werewolf.table import RoleReader, WerewolfTable
from pyreason.logs.names import distinct
from pyreason.logs.words import listing, words

_RULES = r"""
ENTRY     = player=SOMEONE (DEAL | WAKING | ACTION | DECLINING @action | CLAIM | DAY | UNCLEAR)
DEAL      = [is | am | was | got] dealt {MARK} (role=CARD | role=<None>) @deal
WAKING    = WAKES [with | and (sees | see)] {MARK} (COMPANY | ALONE) @waking
COMPANY   = company+=SOMEONE {SEP} [COMPANY]
ACTION    = verb=DEED PLACES @action
PLACES    = places+=PLACE ([SHOWING SEEN {SEEN}] [with] {SEP} [PLACES] | SHOWING)
SHOWING   = IS | are | were | SAW
SEEN      = cards+=([both=((both | two) <True>)] card=CARD @seen) [")"] {SEP}
DECLINING = verb=BARE_DEED (NOTHING | NOBODY) | NOT verb=BARE_DEED [ANYTHING]
DAY       = (accuses | accuse | accused) {MARK} target=SOMEONE [of being A_ROLE] @accusation
          | ((votes | vote | voted) [for | against] | (points | point | pointed) at) {MARK} target=SOMEONE @vote
          | (passes | pass) @passing
UNCLEAR   = IDLE ?`say what {player} declined: "robs nobody", "swaps nobody" or "looks at nothing"`
          | (is | was | am | has | had | got) role=A_ROLE
            !`write "{player} is dealt {role}" for a card seen at the start, or "{player} claims {role}" for a claim`
          | SWAPS with !`"swaps" takes two places; for their own card, a player "robs Bob" or "takes center 2"`
          | ?`expected a verb such as "is dealt", "wakes with", "looks at", "robs", "claims" or "votes", found {found}`

CLAIM     = (claims | claim | claimed | says | say | said) [to be] {MARK} [I_AM | THEY_ARE] role=A_ROLE
            {MARK} {SEP} [but] ( | STORY | story+=(gist=<own> cards+=A_ROLE MORE @told) {SEP} [STORY]) @claim
STORY     = story+=(PART MORE @told) {SEP | ")"} [STORY]
PART      = ~PRONOUN LOCATED
          | gist=(I_AM <i am> | THEY_ARE <own>) [still | now] cards+=A_ROLE
          | [PRONOUN] gist=(NOBODY <no one> | BARE_DEED NOBODY <saw no one> | (IDLE | NOTHING | DECLINED) <did nothing>)
          | PADDED
PADDED    = ALONE gist=<nobody>
          | FILLER (~PRONOUN LOCATED | PADDED | ~DEED gist=<own> cards+=A_ROLE)   % in "swapped Rob", Rob is a player
          | LOCATED   % "I" is a place only if it begins nothing else
LOCATED   = place=PLACE (IS_ROLE | {SEP} ~PLAYER ~NO_ROLE cards+=A_ROLE | ~LINK)   % "Cat rob" is short for Robber
NO_ROLE   = LINK | IDLE | PRONOUN
LINK      = were | see
DECLINED  = BARE_DEED NOTHING | NOT BARE_DEED [ANYTHING | PLACE !`a claim can only say what was done, or "did nothing"`]
IS_ROLE   = each=((are | were) [both] <True> | : both <True>) cards+=A_ROLE | (IS | SAW) cards+=A_ROLE
MORE      = | [")"] {SEP} cards+=A_ROLE MORE
FILLER    = [PRONOUN] (WAKES | DEED) | with | still | now   % in a claim, the role says what was done

PLACE     = PLAYER | CENTER | OWN_CARD <None> | digits=SMALL @number | SOMEONE
CENTER    = [the | a] (digits=/(?:cent(?:er|re)|middle)s?_*([0-9]+)/ | digits=ORDINAL MIDDLE
            | MIDDLE [[-] digits=DIGITS | digits=SMALL]) @center
MIDDLE    = (center | centre | middle | centers | centres | middles) [cards | card] [numbers | number]
ORDINAL   = (first | 1st) <1> | (second | 2nd) <2> | (third | 3rd) <3>
SMALL     = (1 | one) <1> | (2 | two) <2> | (3 | three) <3>
OWN_CARD  = (my | her | his | their) [own] card | own card | myself | herself | himself | themselves | themself
CARD      = role=A_ROLE @card
CELL      = SOMEONE | place=CENTER @numbered

DEED      = ((looks | look | looked | peeks | peek | peeked) at | views | view | viewed | sees | see | saw) <look>
          | (robs | rob | robbed) <rob> | SWAPS <swap> | (takes | take | took) <take> | (copies | copy | copied) <copy>
BARE_DEED = DEED | look <look>
SWAPS     = swaps | swap | swapped | switches | switch | switched
WAKES     = (wakes | wake | woke) [up]
NOT       = (did | does | do) not | (chose | chooses) not to | (declined | declines | decline) to
IDLE      = [did | does | do] nothing | declined | declines | passed
NOTHING   = nothing | no (cards | card)
ANYTHING  = anything | any (cards | card) | anybody | anyone
ALONE     = NOBODY | alone
IS        = is | was | am | had | has | "=" | MARK | "("
SAW       = [and] (sees | see | saw | gets | get | got)
I_AM      = i (am | was)
THEY_ARE  = (he | she) (is | was) | they (are | were)
PRONOUN   = i | he | she | they
MARK      = : | -
"""
_CONTRACTION = re.compile(r"\b(\w+?)(n['’`´]t|['’`´](?:m|re|s(?!\s+card)))\b", re.IGNORECASE)
_IN_FULL = {"t": "not", "m": "am", "e": "are", "s": "is"}
"""By a contraction's last letter."""
_MOST_PARTS = 12
_NO_PLACES = (NOBODY, DID_NOTHING)

Typed: TypeAlias = str | int | None
"""A place as it was typed: by name, by a number alone as in "center 1 and 2", or as the speaker's own card."""


class Told(NamedTuple):
    """A piece of a claim. What some words mean depends on the role, so a `gist` stands for them until that is known."""

    place: Typed = None
    gist: str = ""
    cards: Sequence[str] = ()
    each: bool = False


def spelt_out(text: str, table: WerewolfTable) -> str:
    """Without contractions such as "I'm", or "Bob's" in "Bob's the Seer". Names are left as they are."""

    def in_full(match: re.Match[str]) -> str:
        named = any(words(match[0])[0] in words(name) for name in (*table.players, *table.roles))
        return match[0] if named else f"{match[1]} {_IN_FULL[match[2][-1].casefold()]}"

    return _CONTRACTION.sub(in_full, text)


class WerewolfReader(RoleReader):
    grammar = RoleReader.grammar + _RULES
    deal = Deal
    passing = Pass
    told = Told

    def __init__(self, table: WerewolfTable) -> None:
        super().__init__(table.roles)
        self.table = table
        self.player = table.names.with_aliases({f"{player}'s card": player for player in table.players})

    def read(self, text: str) -> WerewolfEvent:
        event: WerewolfEvent = self.parse(spelt_out(text, self.table))
        return event

    def card(self, role: str) -> str:
        """A card that was really seen. A claim may name any role, in play or not."""
        if role not in self.table.cards:
            raise LogError(f"the {role} is not in this game; its roles are {listing(self.table.cards)}")
        return role

    def seen(self, card: str, both: bool = False) -> list[str]:
        return [card, card] if both else [card]

    def center(self, digits: str = "") -> str:
        if digits and f"center {int(digits[:9])}" not in CENTERS:
            raise LogError(f"there is no center {digits[:20]}; the center cards are 1, 2 and 3")
        return f"center {int(digits)}" if digits else SOME_CENTER

    def numbered(self, place: str) -> str:
        if place == SOME_CENTER:
            raise LogError(f"say which center card: {listing(CENTERS, 'or')}")
        return place

    def accusation(self, player: str, target: str) -> Accusation:
        return Accusation(player, self._target("accuse", player, target))

    def vote(self, player: str, target: str) -> Vote:
        return Vote(player, self._target("vote", player, target))

    def _target(self, stage: str, player: str, target: str) -> str:
        if target == player and target not in self.table.targets[stage, player]:
            raise LogError(f"{player} can only {'vote for' if stage == 'vote' else stage} another player")
        return target

    def waking(self, player: str, company: Sequence[str] = ()) -> Waking:
        if player in distinct(company):
            raise LogError(f"list only the other players that {player} saw")
        return Waking(player, tuple(sorted(company, key=self.table.players.index)))

    def action(self, player: str, verb: str, places: Sequence[Typed] = (), cards: Sequence[list[str]] = ()) -> Action:
        named: list[str] = []
        seen = list(chain(*cards))
        for place in places:
            named.append(self.numbered(_place(place, player, named)))
        wanted = 2 if verb == "swap" else 1
        if verb != "look" and len(named) not in (0, wanted):
            raise LogError(f'"{VERBS[verb]}" takes {"two places" if wanted == 2 else "one place"}, not {len(named)}')
        if seen and verb in ("swap", "take"):
            raise LogError(f"a player who {VERBS[verb]} cards does not see them")
        if seen and len(seen) != len(named):
            raise LogError(f"expected a card for each of {listing(named)}")
        ordered = tuple(sorted(distinct(named), key=self.table.places.index))
        return Action(player, verb, ordered, tuple(seen[named.index(place)] for place in ordered if seen))

    def claim(self, player: str, role: str, story: Sequence[Told] = ()) -> Claim:
        """Cards go to the last places that have none: "center 1, center 2: Seer, Mason", "1 and 2 are Masons"."""
        parts: list[Part] = []
        for told in story:
            parts.append(Part(self._meant(told, player, role, parts)))
            waiting = len(list(takewhile(lambda part: not part.card and part.place not in _NO_PLACES, reversed(parts))))
            cards = [*told.cards] * (waiting if told.each and len(told.cards) == 1 else 1)
            for at, card in enumerate(reversed(cards[:waiting]), 1):
                parts[-at] = Part(parts[-at].place, card)
            parts += [Part(self._meant(Told(None, "own", [card]), player, role, ()), card) for card in cards[waiting:]]
        if len(parts) > _MOST_PARTS:
            raise LogError(f"a claim can have at most {_MOST_PARTS} parts")
        return Claim(player, role, tuple(parts))

    def _meant(self, told: Told, player: str, role: str, earlier: Sequence[Part]) -> str:
        """The place of that piece of a claim."""
        played = self.table.roles[role]
        if told.gist in ("i am", "own"):
            if any(player in option.revealed for option in played.options.get(player, ())):
                return player  # the speaker, though elsewhere "I" keep the log
            if told.gist == "own":
                raise LogError(f"say whose card the {told.cards[0]} is")
            return self.myself()
        if told.gist in ("no one", "saw no one"):  # from a role that meets others, the first is its company
            if played.copies and earlier and earlier[0].card:
                played = self.table.roles[earlier[0].card]
            company_is_due = played.meets and Part(NOBODY) not in earlier
            return NOBODY if company_is_due or (told.gist == "no one" and not played.options) else DID_NOTHING
        return told.gist or _place(told.place, player, [part.place for part in earlier])


def _place(typed: Typed, player: str, earlier: Sequence[str]) -> str:
    if not isinstance(typed, int):
        return typed or player
    if not (earlier and earlier[-1] in CENTERS):
        raise LogError(f'a number alone is no place; write "center {typed}", or a name')
    return CENTERS[typed - 1]
