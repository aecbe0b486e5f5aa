"""One line of a Planet X log to an event."""

from collections.abc import Collection

from pyreason.errors import LogError
from pyreason.games.planet_x.board import NUMBER_WORDS, PlanetBoard, noun, nouns, take_count
from pyreason.games.planet_x.clues import read_clue
from pyreason.games.planet_x.events import (
    PLANET_X,
    Clue,
    Conference,
    Locate,
    Pass,
    PlanetEvent,
    Research,
    SectorFact,
    Survey,
    Target,
    Theory,
    Title,
)
from pyreason.logs.names import Names, is_near, unknown
from pyreason.logs.words import ANSWER_MARKS, SEPARATORS, Cursor, listing

VERBS = {
    "survey": ("surveys", "surveyed"),
    "target": ("targets", "targeted"),
    "research": ("researches", "researched"),
    "theory": ("theorizes", "theorize", "theorized", "theorises", "theorise", "theorised"),
    "locate": ("locates", "located"),
    "pass": ("passes", "passed"),
}
_VERB_OF = {form: verb for verb, forms in VERBS.items() for form in (verb, *forms)}
OPENINGS = (*VERBS, "conference", "topic", "sector")
"""The words that begin an entry with no name."""
_VERDICTS = dict.fromkeys(("right", "correct", "yes"), True) | dict.fromkeys(("wrong", "incorrect", "no"), False)
_THERE_IS = ("there is", "there are", "there's", "there appear to be", "there appears to be")


class Reader:
    def __init__(self, board: PlanetBoard, players: Names) -> None:
        self._board, self._players = board, players
        self._topics = Names("topic", board.topics)
        self._conferences = Names("conference", board.conferences, {name[1:]: name for name in board.conferences})

    def read(self, text: str, me: str | None) -> PlanetEvent:
        """An entry without a name is `me`'s."""
        cursor = self._players.cursor_at_entry(text)
        event = self._entry(cursor, me)
        cursor.finish()
        return event

    def _entry(self, cursor: Cursor, me: str | None) -> PlanetEvent:
        player = self._players.take(cursor)
        if player is None and cursor.comes(*_THERE_IS, "no"):
            return self._fact_by_object(cursor)
        if player is None or cursor.peek() not in _VERB_OF:
            named, cursor.at = cursor.at, 0  # a player may be called Sector or Target
            if cursor.peek() not in (*OPENINGS, *_VERB_OF):
                cursor.at = named
                raise self._not_an_entry(cursor, player)
            player = None
        if cursor.take("topic"):
            return self._title(cursor)
        if cursor.take("conference"):
            return self._conference(cursor)
        if cursor.peek() == "sector":
            return self._fact(cursor)
        if (player := player or me) is None:
            raise LogError('an entry without a name is mine, but the header has no "me:" line')
        verb = _VERB_OF[cursor.peek()]
        cursor.at += 1
        event: PlanetEvent = Pass(player) if verb == "pass" else getattr(self, f"_{verb}")(cursor, player)
        return event

    def _not_an_entry(self, cursor: Cursor, player: str | None) -> LogError:
        if player is not None:
            verbs = [forms[0] for forms in VERBS.values()]
            return cursor.expected(listing(verbs, "or")) if cursor.done else unknown("move", cursor.peek(), verbs)
        verb_at = next((at for at, word in enumerate(cursor.words[:5]) if word in _VERB_OF), 0)
        if not verb_at or is_near(cursor.peek(), OPENINGS):
            return unknown("entry", cursor.peek(), OPENINGS)
        error = unknown("player", " ".join(cursor.words[:verb_at]), self._players.names)
        alone = len(self._players.names) == 1
        return LogError(f'{error.cause}; others need a "players:" line in the header') if alone else error

    def _title(self, cursor: Cursor) -> Title:
        topic = self._topics.expect(cursor)
        cursor.skip(ANSWER_MARKS)
        objects = [self._board.take_object(cursor)]
        cursor.skip(SEPARATORS | {"+", "/"})
        if not cursor.done:
            objects.append(self._board.take_object(cursor))
        return Title(topic, tuple(dict.fromkeys(objects)))

    def _conference(self, cursor: Cursor) -> Conference:
        if cursor.peek() in ("", ":") and len(self._board.conferences) == 1:
            return Conference(next(iter(self._board.conferences)), self._clue(cursor))
        return Conference(self._conferences.expect(cursor), self._clue(cursor))

    def _fact(self, cursor: Cursor) -> SectorFact:
        sector = self._board.take_sector(cursor)
        cursor.skip(ANSWER_MARKS)
        lacks = cursor.take("is not", "isn't", "has no", "does not contain", "does not have", "not", "no")
        if not lacks and not cursor.take("is", "has", "contains"):
            raise cursor.expected('"is not"')
        return SectorFact(sector, self._board.take_object(cursor), holds=not lacks)

    def _fact_by_object(self, cursor: Cursor) -> SectorFact:
        """ "There is no comet in sector 3"."""
        cursor.take(*_THERE_IS)
        holds, name = not cursor.take("no", "not"), self._board.take_object(cursor)
        if not cursor.take("in"):
            raise cursor.expected('"in sector" and its number')
        return SectorFact(self._board.take_sector(cursor), name, holds)

    def _survey(self, cursor: Cursor, player: str) -> Survey:
        if _at_sector(cursor):
            span = self._range(cursor)
            cursor.take("for", ",")
            sought = self._seen_object(cursor)
        else:
            cursor.take("for")
            sought, span = self._seen_object(cursor), self._range(cursor)
        if not _answered(cursor):
            return Survey(player, sought, *span)
        cursor.take(*_THERE_IS)
        count = 0 if cursor.take("none", "no") else take_count(cursor, "the number found")
        if cursor.peek() not in ("", "in", *SEPARATORS) and self._seen_object(cursor) != sought:
            raise LogError("the answer names another object than the survey does")
        if cursor.peek() == "in" and self._range(cursor) != span:
            raise LogError("the answer names other sectors than the survey does")
        if count > (sectors := len(self._board.span(*span))):
            raise LogError(f"a survey cannot find {count} where the range {span[0]}-{span[1]} has room for {sectors}")
        return Survey(player, sought, *span, count)

    def _range(self, cursor: Cursor) -> tuple[int, int]:
        cursor.take("in", "from", ",", "(")
        first = last = self._board.take_sector(cursor)
        if cursor.take("-", "to", "through"):
            last = self._board.take_sector(cursor)
        elif cursor.peek().isdecimal():  # the end of the range, or the answer
            raise LogError(f'write a range as "{first}-{cursor.peek()[:9]}", and an answer after a colon')
        cursor.take(")")
        return first, last

    def _target(self, cursor: Cursor, player: str) -> Target:
        if cursor.done:
            return Target(player, None)
        sector = self._board.take_sector(cursor)
        if not _answered(cursor):
            return Target(player, sector)
        restated = [self._board.take_sector(cursor)] if cursor.peek() == "sector" else []
        cursor.take(*_THERE_IS, "it is", "it's", "it", "is", "has", "contains")
        name = self._seen_object(cursor)
        restated += [self._board.take_sector(cursor)] if cursor.take("in") else []
        if set(restated) - {sector}:
            raise LogError("the answer names another sector than the target does")
        return Target(player, sector, name)

    def _seen_object(self, cursor: Cursor) -> str:
        cursor.take("appears to be", "appears", "apparently")
        looks, truly = self._board.looks, cursor.comes("truly", "a truly")
        name = self._board.take_object(cursor)
        if name in looks and name not in looks.values():
            raise LogError(f'surveys and targets cannot see {nouns(name)}: it appears "{looks[name]}"')
        if truly and list(looks.values()).count(name) > 1:
            raise LogError(f'surveys and targets cannot tell what is truly {name}; write "{name}" for what appears so')
        return name

    def _research(self, cursor: Cursor, player: str) -> Research:
        cursor.take("topic")
        topic = self._topics.expect(cursor)
        if cursor.take("("):  # its title
            while not cursor.take(")"):
                self._board.take_object(cursor)
                cursor.skip()
        return Research(player, topic, self._clue(cursor))

    def _clue(self, cursor: Cursor) -> Clue | None:
        return read_clue(cursor, self._board) if _answered(cursor) else None

    def _theory(self, cursor: Cursor, player: str) -> Theory:
        cursor.take("that", "on", "about", "in", ":")
        if not _at_sector(cursor) and not cursor.done:
            claimed = self._object_among(cursor, self._board.points, "a theory")
            cursor.take("in", "on", "at", ",")
            return Theory(player, self._board.take_sector(cursor), claimed, _verdict(cursor))
        sector = self._board.take_sector(cursor)
        cursor.take("is", ",", ":", "-")
        if cursor.peek().isdecimal() or cursor.peek() in SEPARATORS:
            raise LogError("each theory takes a line of its own")
        name = None
        if not cursor.done and cursor.peek() not in _VERDICTS:
            name = self._object_among(cursor, self._board.points, "a theory")
        return Theory(player, sector, name, _verdict(cursor))

    def _locate(self, cursor: Cursor, player: str) -> Locate:
        cursor.take("planet x", "x")
        cursor.take("in", "at")
        if cursor.done or cursor.peek() in ANSWER_MARKS or cursor.peek() in _VERDICTS:
            return Locate(player, right=_verdict(cursor))
        sector = self._board.take_sector(cursor)
        cursor.skip()
        if not cursor.take("between"):
            raise cursor.expected(f'both neighbours, as in "locate {sector} between asteroid and comet"')
        others = [name for name in self._board.supply if name != PLANET_X]
        before = self._object_among(cursor, others, "a neighbour")
        cursor.skip()
        return Locate(player, sector, before, self._object_among(cursor, others, "a neighbour"), _verdict(cursor))

    def _object_among(self, cursor: Cursor, allowed: Collection[str], role: str) -> str:
        name = self._board.take_object(cursor)
        if name not in allowed:
            raise LogError(f'{role} cannot be "{noun(name)}"; it is {listing(allowed, "or")}')
        return name


def _at_sector(cursor: Cursor) -> bool:
    return cursor.peek().isdecimal() or cursor.comes("sector", "sectors", *NUMBER_WORDS)


def _answered(cursor: Cursor) -> bool:
    """Moves past the colon. A line may end there: its answer was not seen."""
    cursor.skip(ANSWER_MARKS | SEPARATORS)
    if cursor.peek().isdecimal() and cursor.words[cursor.at - 1] == "-":
        raise LogError("an answer cannot be a negative number; it follows a colon")
    return cursor.at_answer()


def _verdict(cursor: Cursor) -> bool | None:
    if not _answered(cursor):
        return None
    word = cursor.take(*_VERDICTS)
    if word is None:
        raise cursor.expected('"right" or "wrong"')
    return _VERDICTS[word]
