"""A user's rule file as a `Game`. Everything about it is asked of the rules."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING, ClassVar, Self

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import (
    DONE,
    condition_at,
    entry_facts,
    sum_facts,
    view_facts,
    with_choices_apart,
    with_evidence,
    with_first_sight,
)
from pyreason.engine.rules.outline import outline_of, sliced, without_rules_for
from pyreason.engine.rules.statements import signature
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    AT_START,
    CELL,
    CHANCE,
    COST,
    HOLDS,
    LOGGED,
    ME,
    MOVE,
    PART,
    SECRET,
    SEES_AT_START,
    SHEET_SQUARE,
    TRUE_NOW,
    WORDING,
    WORLD,
    form_of,
    from_the_start,
    in_use,
    is_changing,
    is_for_several,
    move_forms,
)
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term, parse, show, sort_key, text_of
from pyreason.errors import LogError, MissingLineError, located
from pyreason.logs.header import COMMON_KEYS, Header
from pyreason.logs.names import nearest, unknown
from pyreason.logs.words import listing, plain, quoted
from pyreason.model.entries import Phrases, Turn, atoms_in, read_term, split_terms
from pyreason.model.game import Cell, Game, Given, Seats, seat_facts
from pyreason.model.log import Log

if TYPE_CHECKING:
    from pyreason.engine.rules.conditions import Condition

_NEEDED = {CELL: "cell(Place, Item), the cells of the sheet", HOLDS: "holds(Place, Item), what is true in a world"}
_MOST_COMPLETIONS = 2_000
_KEYS = ("players", "me", "i see")
_KEYWORDS = {*COMMON_KEYS, *_KEYS, "given", "expect"}
_NOTHING = "nothing"

_LONG_LOG = 64  # up to here, clingo finds the states with no help from the referee


class CustomGame(Game[Turn]):
    parts: ClassVar = {
        "Wording": "pyreason.games.custom.wording:CustomWording",
        "Slips": "pyreason.games.custom.wording:CustomSlips",
        "Page": "pyreason.games.custom.page:CustomPage",
        "draw_sheet": "pyreason.games.custom.board:render_sheet",
        "advise": "pyreason.games.custom.host:advise",
        "Host": "pyreason.games.custom.host:RuleFileHost",
    }
    header_keys = _KEYS

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        self.outline = outline_of(rules)
        self.players = Seats(header).terms
        """Each one's name, in seat order. A game that is played alone has none."""
        self.seat_facts = tuple(seat_facts(self.players.values()))
        self.me = name_term(header.me) if header.me else None
        self._seen: list[Term] | None = None
        if not self.players and (field := header.get("me") or header.get("i see")):
            raise header.fault(field.key, 'this needs the players too, as in "players: Ann, Bob, Cat"')
        if not self.players and is_for_several(rules):
            cause = f'{name} is a game for several: the header needs a line such as "players: Ann, Bob, Cat"'
            raise header.fault("players", cause, MissingLineError)
        self.used = in_use(rules, self.seat_facts)
        """The optional predicates that the rules derive about moves and players."""
        # A phrase for each of thousands of moves would be grounded again with every entry.
        reasoning = without_rules_for(rules, {WORDING} - self.outline.read)
        self.is_changing = is_changing(rules)
        self.playable = with_choices_apart(reasoning) if self.is_changing else reasoning
        """The rules that play needs."""
        super().__init__(name, header, with_evidence(self.playable, self.seat_facts))
        self.written = rules
        self.place_names = {player: show(player) for player in self.players}
        self.changing = self.outline.following([ASKED, LOGGED, TRUE_NOW] if self.is_changing else [ASKED, LOGGED])
        with located(source=rules.sources[0].name):
            self._check_rules()
        if field := header.get("i see"):
            with field.reading():  # as typed, since a string may hold any mark
                self._seen = self._read_seen(field.line.text.partition(":")[2].strip().removesuffix("."))

    def _check_rules(self) -> None:
        for predicate, meaning in _NEEDED.items():
            if predicate not in self.outline.defined:
                others = sorted(signature(each) for each in self.outline.defined if each[0] == predicate[0])
                found = f"; they have only {listing(others)}" if others else ""
                raise LogError(f"a game's rules must define {meaning}{found}")
        if CELL not in self.changing and not self.opening.atoms(*CELL):
            file, line = self.written.place_of(min(one.line for one in self.outline.statements if CELL in one.derives))
            cause = "no rule for cell/2 ever applies, so the sheet is empty; a predicate or a #const may be undefined"
            raise LogError(cause, line, file)
        for move, cost in self.opening.atoms(*COST):
            if not isinstance(cost, int) or cost < 0:
                raise LogError(f"the rules derive {show(('cost', move, cost))}, but a cost is a number, 0 or more")

    def _read_seen(self, typed: str) -> list[Term]:
        if self.me is None:
            raise LogError('"I see:" needs a line that says who I am, such as "me: Ann"')
        mine = [term for player, term in self.opening.atoms(*SEES_AT_START) if player == self.me]
        if plain(typed).casefold() == _NOTHING and _NOTHING not in mine:
            return []
        if not mine:
            raise LogError(f"the rules never derive sees_at_start({show(self.me)}, Term), so I see nothing")
        return [term for piece in split_terms(typed) for term in _seen_terms(piece, self.me, mine)]

    def seen_by(self, player: Term, seen: Sequence[Term]) -> Self:
        """The same game under the header of that player's log, without reading the rules again."""
        game = copy(self)
        game.phrases = self.phrases
        game.me = player
        game.header = self.header.plus(f"me: {self.players[player]}")
        if SEES_AT_START in self.used:
            game._seen = list(seen)
            game.header = game.header.plus(f"I see: {'; '.join(map(show, seen)) or _NOTHING}")
        return game

    def public_facts(self) -> list[Term]:
        return list(self.seat_facts)

    def private_facts(self) -> list[Term]:
        return view_facts(self.me, self._seen) if self.players else []

    @cached_property
    def opening(self) -> Program:
        return self.setup.catalogue(self.private_facts())

    @cached_property
    def starts(self) -> Setup:
        """Its worlds are those before the first move."""
        if not self.is_changing:
            return self.setup
        return Setup(with_first_sight(from_the_start(self.playable)), self.seat_facts)

    def bounds(self, log: Log) -> list[Term]:
        if self.is_changing and len(log.entries) > _LONG_LOG:
            from pyreason.games.custom.changing import followed

            return followed(log)[1]
        return []

    def knowledge(self, log: Log) -> Knowledge | None:
        if self.is_changing:
            from pyreason.games.custom.changing import present  # only such games need the referee for a sheet

            return present(log)
        return super().knowledge(log)

    def condition(self, text: str, stated: bool = False) -> "Condition":
        condition = super().condition(text, stated)
        past = self.outline.following([AT_START], but=[*WORLD, SECRET]) if self.is_changing else set()
        if gone := sorted(past.intersection(each.predicate for each in condition.mentions)):
            raise LogError(
                f"{signature(gone[0])} is about the start, but a condition is about the present: read true_now/1"
            )
        return condition

    def given_facts(self, given: Given, step: int | None) -> list[Term]:
        if not (step and self.is_changing):
            return super().given_facts(given, step)
        apart = replace(given.condition, text=f"{given.condition.text}, at step {step}")  # it may come again later
        return condition_at(self.playable, step, apart.required())

    @cached_property
    def first_moves(self) -> dict[str, None]:
        return {name[len("move(") : -1]: None for name in self.opening.named("move") if name != "move"}

    @cached_property
    def presentation(self) -> Program:
        """What the rules say of wording and of the sheet's layout."""
        if self.outline.defined.isdisjoint({WORDING, SHEET_SQUARE}):
            return Program("")
        return Setup(sliced(self.written, {WORDING, SHEET_SQUARE}), self.seat_facts).catalogue(())

    @cached_property
    def phrases(self) -> Phrases:
        with located(source=self.written.sources[0].name):
            return Phrases(self.presentation.facts(*WORDING), self.players)

    def read(self, text: str) -> Turn:
        turn = self.phrases.read_turn(text)
        for term in (turn.move, turn.answer):
            if term is not None and (names := self.written.constant_names.intersection(atoms_in(term))):
                raise LogError(f"{quoted(min(names))} is a #const of the rules; write its value")
        self._check_move(turn.move)
        answered = {ANSWER, PART} & self.outline.defined or CHANCE in self.used
        tells_nothing = turn.answer is None or (self.is_changing and turn.answer == DONE)
        if not (tells_nothing or answered or LOGGED in self.outline.read):
            raise LogError(f"{self.name} defines no answer(Move, Answer), so this answer would prove nothing")
        return turn

    def _check_move(self, move: Term) -> None:
        """Where the moves depend on the log or on whose it is, only their form can be checked: people skip entries."""
        if MOVE not in self.outline.defined or show(move) in self.first_moves or self.phrases.spelt(move):
            return
        if self.is_changing or MOVE in self.changing or (self.players and MOVE in self.outline.following([ME])):
            forms = move_forms(self.written)
            if None in forms or form_of(move) in forms:
                return
        known = self.first_moves if isinstance(move, tuple) else self.worded_moves()
        raise unknown("move", show(move), known)

    def worded_moves(self) -> Iterable[str]:
        """All that have a wording of their own, or else the first moves."""
        if self.phrases.arguments:
            return (self.phrases.say("move", parse(move)) for move in self.first_moves)
        return self.phrases.texts("move") or self.first_moves

    def write(self, event: Turn) -> str:
        move = self.phrases.say("move", event.move)
        move = show(event.move) if move.casefold() in _KEYWORDS else move
        return move if event.answer is None else f"{move}: {self.phrases.say('answer', event.answer)}"

    def facts(self, step: int, event: Turn) -> list[Term]:
        facts = entry_facts(step, event.move, event.answer, PART in self.outline.defined)
        if CHANCE in self.used and event.answer is not None and not self.is_changing:
            facts += sum_facts(self.written, self.seat_facts, step, event.move, event.answer)
        return facts

    def place_name(self, place: Term) -> str:
        """As JSON has it; `phrases` has it for people."""
        return show(place)

    def item_name(self, item: Term) -> str:
        return show(item)

    def place_in_words(self, place: Term) -> str:
        return self.phrases.say("place", place, self.players.get(place))

    def item_in_words(self, item: Term) -> str:
        return self.phrases.say("item", item, self.players.get(item))

    def secret_name(self, terms: Sequence[Term]) -> str:
        return self._secret(terms, show, show)

    def secret_in_words(self, terms: Sequence[Term]) -> str:
        cells = [term for term in sorted(terms, key=sort_key) if isinstance(term, tuple) and term[0] == "holds"]
        row = [cell[-1] for place, cell in enumerate(cells, 1) if cell[1] == place]
        spelt = (self.phrases.spelt((name, *row)) for name in self.phrases.arguments if len(row) == len(terms))
        return next(spelt, "") or self._secret(terms, self.place_in_words, self.item_in_words)

    def _secret(self, terms: Sequence[Term], place: Callable[[Term], str], item: Callable[[Term], str]) -> str:
        ordered = sorted(terms, key=sort_key)
        if SECRET in self.outline.defined:
            return ", ".join(map(item, ordered)) or "none"
        cells = groupby((term[1:] for term in ordered if isinstance(term, tuple)), itemgetter(0))
        return ", ".join(f"{place(at)}: {' '.join(item(cell[1]) for cell in own)}" for at, own in cells) or "none"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        found = (
            _find("place", place, {cell[0] for cell in cells}, self.place_in_words),
            _find("item", item, {cell[1] for cell in cells}, self.item_in_words),
        )
        if found not in cells:
            raise LogError(f"{show(('cell', *found))} is not a cell of this game")
        return found

    def vocabulary(self) -> list[str]:
        cells = self.opening.atoms(*CELL)
        names = (name for place, item in cells for name in (self.place_in_words(place), self.item_in_words(item)))
        moves = islice(self.worded_moves(), _MOST_COMPLETIONS)
        return list(dict.fromkeys([*names, *moves, *islice(self.phrases.texts("answer"), _MOST_COMPLETIONS)]))


def custom_game(log: Log) -> CustomGame:
    assert isinstance(log.game, CustomGame)
    return log.game


def _find(kind: str, text: str, terms: Collection[Term], in_words: Callable[[Term], str]) -> Term:
    for spelling in (text, plain(text)):
        with suppress(ValueError):
            if parse(spelling) in terms:
                return parse(spelling)
    worded = {term: in_words(term) for term in sorted(terms, key=sort_key)}
    for term, said in worded.items():
        # A shell has taken the quotes off a string.
        if text_of(term) == text or (said != show(term) and said.casefold() == plain(text).casefold()):
            return term
    raise unknown(kind, text, worded.values())


def _seen_terms(typed: str, me: Term, mine: Collection[Term]) -> Sequence[Term]:
    """One term; or several with commas between them, and in any letter case, where that can mean nothing else."""
    for spelling in (typed, plain(typed), plain(typed).lower()):
        with suppress(LogError):
            match read_term(f"({spelling})", spelling, ""):
                case term if term in mine:
                    return [term]
                case ("", *terms) if terms and set(terms) <= set(mine):
                    return terms
    wrong = show(read_term(f"({typed})", typed, 'a term, as in "I see: TERM; TERM"'))
    close = listing(nearest(wrong, sorted(map(show, mine))), "or")
    raise LogError(f"the rules never derive sees_at_start({show(me)}, {wrong}); did you mean {close}?")
