"""One line of a Planet X log to an event."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from pyreason.errors import LogError
from pyreason.games.planet_x.board import PlanetBoard, noun, nouns
from pyreason.games.planet_x.clues import clue_forms, write_clue
from pyreason.games.planet_x.events import (
    EMPTY,
    PLANET_X,
    Action,
    Band,
    Clue,
    Conference,
    Consecutive,
    Locate,
    Pass,
    PlanetEvent,
    Relation,
    Research,
    Run,
    SectorFact,
    Survey,
    Target,
    Theory,
    Title,
)
from pyreason.logs.grammar import Reader
from pyreason.logs.names import Names
from pyreason.logs.words import joined, listing, quoted

_RULES = r"""
ENTRY      = NO_ENTRY | player=SOMEONE (MOVE | NO_MOVE) | player=<> MOVE | TITLE | CONFERENCE | FACT
MOVE       = (survey | surveys | surveyed) SURVEY @survey
           | (target | targets | targeted) (sector=<None> | TARGET) @target
           | (research | researches | researched) [topic] topic=TOPIC ["(" {AN_OBJECT {SEP}} ")"] TOLD @research
           | (theory | theorizes | theorize | theorized | theorises | theorise | theorised) THEORY @theory
           | (locate | locates | located) [planet x | x] [in | at] [LOCATION] VERDICT @locate
           | (pass | passes | passed) @passing
NO_MOVE    = ?`expected surveys, targets, researches, theorizes, locates or passes, found {found}`
NO_ENTRY   = ?`expected a name from "players:", or a word such as survey, research or sector, found {found}`
TITLE      = topic topic=TOPIC {COLON} objects+=AN_OBJECT {SEP | + | /} [objects+=AN_OBJECT] @title
CONFERENCE = conference (name=MEETING TOLD | [: TOLD]) @conference
FACT       = sector sector=SECTOR {COLON} holds=(LACKS <False> | HAS <True>) object=AN_OBJECT @fact
           | holds=([THERE_IS] no <False> | THERE_IS (not <False> | ~NO <True>)) object=AN_OBJECT in sector=SECTOR @fact
LACKS      = is not | isn't | has no | does not (contain | have) | NO
HAS        = (is | has | contains) ~NO
NO         = no | not

SURVEY     = ([for] object=SEEN range=RANGE | range=RANGE [for | ,] object=SEEN) PAUSE [UNSEEN | COUNT]
RANGE      = [in | from | , | "("] first=SECTOR (THROUGH last=SECTOR | UNJOINED | ~THROUGH) [")"] @span
THROUGH    = - | to | through
UNJOINED   = last=DIGITS !`write a range as "{first}-{last}", and an answer after a colon`
COUNT      = [THERE_IS] count=FOUND [object=SEEN] [in range=RANGE]
FOUND      = NUMBER | digits=((none | no) <0>) @number | ?`expected the number found, found {found}`
TARGET     = sector=SECTOR PAUSE [UNSEEN | [sector sector=SECTOR] [IT_IS] object=SEEN [in sector=SECTOR]]
THEORY     = [that | on | about | in | :] (sector=SECTOR [is | , | : | -] [~NO object=CLAIMED | SECOND]
             | object=CLAIMED [in | on | at | ,] sector=SECTOR) VERDICT
SECOND     = {SEP} DIGITS !`each theory takes a line of its own`
LOCATION   = sector=SECTOR {SEP} (between before=NEIGHBOUR {SEP} after=NEIGHBOUR
             | ?`expected both neighbours, as in "locate {sector} between asteroid and comet", found {found}`)
VERDICT    = PAUSE [UNSEEN | right=(RIGHT | yes <True> | no <False>)]
PAUSE      = - DIGITS !`an answer cannot be a negative number; it follows a colon` | (COLON | SEP) PAUSE |
THERE_IS   = there (is | are | (appear | appears) to be) | there's
IT_IS      = THERE_IS | it [is] | it's | is | has | contains

SECTOR     = [sectors | sector] (number=NUMBER | ?`expected a sector's number, found {found}`) @sector
AN_OBJECT  = (ARTICLE | ~ARTICLE) OBJECT*
SEEN       = [appears [to be] | apparently] (truly=([a] truly <True>) object=([empty] [sector | sectors] <empty>)
             | object=AN_OBJECT) @seen
CLAIMED    = object=AN_OBJECT @claimed
NEIGHBOUR  = object=AN_OBJECT @neighbour

TOLD       = PAUSE [UNSEEN | clue=(typed+=/.+/ {typed+=/.+/} @clue)]
CLUE       = there are [at least] length=SIZE subject=AN_OBJECT in consecutive sectors @run
           | (EVERY subject=AN_OBJECT | the subject=OBJECT*) IS in (consecutive sectors @consecutive | BAND)
           | quantifier=QUANTIFIER subject=AN_OBJECT (IS_NOT !`"not" cannot follow "{quantifier}"` | IS RELATION)
           | subject=(object=AN_OBJECT @single) quantifier=(IS_NOT <no> | IS <every>) RELATION
BAND       = a band of (at most size=SIZE [sectors]   % "6 sectors" alone could mean exactly 6
             | size=SIZE (sectors or (less | fewer) | or less [sectors] | or fewer sectors)) @band
QUANTIFIER = (no | none of) <no> | (at least (one [of] | 1) | some) <some> | EVERY <every>
EVERY      = every | each | all [of] | both
RELATION   = (position=((adjacent [to] | next to) <adjacent>)
             | position=([directly] opposite [to | of | from] <opposite>)
             | position=(within <within>) distance=SIZE [sectors | sector] of
             | ?`expected "adjacent to", "directly opposite" or "within", found {found}`)
             [another=((another | (the | any | at least one) other) <True>)] [any | at least one] other=AN_OBJECT
             @relation
IS         = is | are
IS_NOT     = IS not | isn't
SIZE       = (number=NUMBER | ?`expected a number, found {found}`) @size
"""
_ALIASES = {"x": PLANET_X, "nothing": EMPTY, "cloud": "gas cloud", "clouds": "gas cloud", "dwarfs": "dwarf planet"}
_ALIASES |= {f"truly empty{ending}": EMPTY for ending in ("", " sector", " sectors")}


class PlanetReader(Reader):
    grammar = Reader.grammar + _RULES
    target = Target
    research = Research
    theory = Theory
    locate = Locate
    passing = Pass
    fact = SectorFact
    run = Run
    consecutive = Consecutive
    band = Band

    def __init__(self, board: PlanetBoard, players: Names) -> None:
        self.board = board
        self.player = players
        self.topic = Names("topic", board.topics)
        self.meeting = Names("conference", board.conferences, {name[1:]: name for name in board.conferences})
        aliases = {form(name): name for name in board.supply for form in (noun, nouns)}
        aliases |= {alias: name for alias, name in _ALIASES.items() if name in board.supply}
        self.object = Names("object", board.supply, aliases)

    def read(self, text: str, me: str | None) -> PlanetEvent:
        """An entry without a name is `me`'s."""
        event: PlanetEvent = self.parse(text)
        if isinstance(event, Action | Theory | Pass) and not event.player:
            if me is None:
                raise LogError('an entry without a name is mine, but the header has no "me:" line')
            event = replace(event, player=me)
        return event

    def title(self, topic: str, objects: Sequence[str]) -> Title:
        return Title(topic, tuple(dict.fromkeys(objects)))

    def conference(self, name: str = "", clue: Clue | None = None) -> Conference:
        if not name and len(self.meeting.names) != 1:
            raise LogError(f"say which conference: {listing(self.meeting.names, 'or')}")
        return Conference(name or self.meeting.names[0], clue)

    def survey(self, player: str, object: str, range: tuple[int, int], count: int | None = None) -> Survey:
        if count and count > (room := len(self.board.span(*range))):
            raise LogError(f"a survey cannot find {count} where the range {range[0]}-{range[1]} has room for {room}")
        return Survey(player, object, *range, count)

    def span(self, first: int, last: int = 0) -> tuple[int, int]:
        return first, last or first

    def sector(self, number: int) -> int:
        if number not in self.board.sectors:
            hint = '; for the larger one, put "board: expert" in the header' if self.board.name == "standard" else ""
            raise LogError(f"there is no sector {number}: the {self.board.name} board has 1 to {self.board.size}{hint}")
        return number

    def seen(self, object: str, truly: bool = False) -> str:
        looks = self.board.looks
        if object in looks and object not in looks.values():
            raise LogError(f'surveys and targets cannot see {nouns(object)}: it appears "{looks[object]}"')
        if truly and list(looks.values()).count(object) > 1:
            raise LogError(
                f'surveys and targets cannot tell what is truly {object}; write "{object}" for what appears so'
            )
        return object

    def claimed(self, object: str) -> str:
        return _among(object, self.board.points, "a theory")

    def neighbour(self, object: str) -> str:
        return _among(object, [name for name in self.board.supply if name != PLANET_X], "a neighbour")

    def clue(self, typed: Sequence[str]) -> Any:
        try:
            return self.parse(text := " ".join(typed), "CLUE")
        except LogError as error:
            forms = "".join(
                f"\n  {form}" for form in get_close_matches(text[:120], self._forms_like(typed[:30]), cutoff=0)
            )
            cause = f"cannot read the clue {quoted(joined(typed))}: {error.cause}. The nearest forms are:{forms}"
            raise LogError(cause) from None

    def _forms_like(self, typed: Sequence[str]) -> list[str]:
        """Sentences that can be read, with the objects and the number that were typed."""
        objects = {"x" if name == PLANET_X else name.split()[0]: name for name in self.board.supply}
        named = [objects[close] for word in typed for close in get_close_matches(word[:20], objects, 1, cutoff=0.75)]
        subject, other, *_ = (*named, *(name for name in (*self.board.supply, EMPTY, EMPTY) if name not in named))
        number = next((int(word) for word in typed if word in map(str, self.board.sectors)), 3)
        return [write_clue(clue, self.board) for clue in clue_forms(subject, other, number)]

    def single(self, object: str) -> str:
        if (count := self.board.supply[object]) != 1:
            cause = f"the {self.board.name} board has {count} {nouns(object)}"
            raise LogError(f'{cause}, so it must begin with "No", "At least one" or "Every"')
        return object

    def relation(self, another: bool = False, **fields: Any) -> Relation:
        if another and fields["other"] != fields["subject"]:
            raise LogError('"another" needs the same object on both sides')
        return Relation(**fields)

    def size(self, number: int) -> int:
        if number not in self.board.sectors:
            raise LogError(f"its number must be from 1 to {self.board.size}")
        return number


def _among(name: str, allowed: Collection[str], role: str) -> str:
    if name not in allowed:
        raise LogError(f'{role} cannot be "{noun(name)}"; it is {listing(allowed, "or")}')
    return name
