"""The Clue family in play: its moves, logs and results, to and from the referee's terms. `asp/clue/` has the rules."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial, reduce
from itertools import chain, takewhile
from math import prod
from operator import and_
from random import Random
from typing import Any, Self, TypeGuard

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.entries import ANY_LIST, Formula, OpenEntry, folded, rules_reading
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Statement, predicate_of
from pyreason.engine.rules.vocabulary import ANSWER, ASKED, GOALS, LOGGED, PART, TRUE_NOW, WORLD
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Function, Term, name_term, show
from pyreason.engine.worlds import Worlds, at_least
from pyreason.games.clue.events import Accusation, CardQuestion, Cards, ClueEvent, Holding, Suggestion
from pyreason.games.clue.evidence import TESTED, checksum, open_entry
from pyreason.games.clue.game import Clue
from pyreason.games.clue.moves import entry_of, key_questions, move_facts, step_of, suggestions
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable
from pyreason.model.game import AddedMove, Game
from pyreason.model.log import Log
from pyreason.play.belief import Belief
from pyreason.play.host import Host, log_with
from pyreason.play.listing import Rows
from pyreason.play.referee import PROPOSED
from pyreason.play.state import Seat, State
from pyreason.play.translation import Decision, Offer, Step, Words

_MOST_SHUFFLES, _CONFLICTS = 200, 2_000
STILL_PLAYING = ("still_playing", 1)
LOCATED = ("located", 2)
KEYS = ("keys", 2)
NAMES = ("names", 2)
_MOST_OFFERS, _MOST_GROUNDED_APART = 1_024, 64


class Dealer:
    """Deals by shuffling, for tables with more deals than can be listed, or even counted.

    It shuffles until the rules accept the result, so a seed gives the same deal under all rules that allow it.
    That is exact while the rules weigh no deal, and allow none that a shuffle cannot give, which clingo has to prove.
    """

    def __init__(self, program: Program, table: ClueTable) -> None:
        self._atoms = program.world_atoms
        self._table = table
        self._solver = Solver(program)
        self._names = {
            (place, card): show(("holds", name_term(place), name_term(card)))
            for place in table.places
            for card in table.deck.cards
        }
        self._places = [place for place, size in table.sizes.items() if place != ENVELOPE for _ in range(size)]
        plain = not program.weights and self._atoms.keys() == set(self._names.values())
        self._shuffles = _MOST_SHUFFLES * (plain and self._allows_only_shuffles(Solver(program)))

    def deal(self, luck: Random) -> Worlds | None:
        """None where shuffling will not do."""
        table = self._table
        piles = [[card for card in cards if card not in table.face_up] for cards in table.deck.categories.values()]
        for _ in range(self._shuffles):
            hidden = [card for pile in piles for card in luck.sample(pile, min(table.hidden or 1, len(pile)))]
            rest = [card for pile in piles for card in pile if card not in hidden]
            luck.shuffle(rest)
            dealt = zip(self._places, (*rest, *table.face_up), strict=False)  # the table comes last
            true = {self._names[cell] for cell in (*dealt, *((ENVELOPE, card) for card in hidden))}
            world = [literal if name in true else -literal for name, literal in self._atoms.items()]
            if self._solver.satisfiable(world, _CONFLICTS):
                return Worlds.from_truth(list(self._atoms), np.array([[each in true] for each in self._atoms]), False)
        return None

    def _allows_only_shuffles(self, solver: Solver) -> bool:
        table = self._table
        cards = self._table.deck.cards
        counts = [([place], cards, size) for place, size in table.sizes.items()]
        counts += [([ENVELOPE], pile, table.hidden or 1) for pile in table.deck.categories.values()]
        counts += [(list(table.places), (card,), 1) for card in cards] + [
            ([TABLE], (card,), 1) for card in table.face_up
        ]
        misdeals = []
        for places, some, size in counts:
            cells = [self._atoms[self._names[place, card]] for place in places for card in some]
            misdeals += [solver.define(size + 1, cells), -solver.define(size, cells)]
        try:
            return not any(solver.satisfiable([each], _CONFLICTS) for each in misdeals)
        except OutOfBudgetError:
            return False


def _names_cards(move: Term) -> TypeGuard[Function]:
    return predicate_of(move) in (("suggest", 2), ("ask", 3), ("accuse", 2), ("check", 2))


class ClueHost(Host):
    words = Words(
        due=("due", 3),
        heard=("all_hear", 3),
        heard_by_one=("one_hears", 4),
        score=("standing_score", 2),
        winner=("final_winner", 1),
    )
    log_predicates = (LOGGED, ("said", 3))
    move_predicates = (NAMES, ("deciding", 1))
    evidence_only = (("question", 3),)
    watched = (STILL_PLAYING, LOCATED, KEYS)
    state_is_public = True
    private_keys = ("me", "my cards", "my pawn")
    game: Clue

    def __init__(self, game: Clue, players: Sequence[str]) -> None:
        super().__init__(game, players)
        self.table = game.table
        numbered = (each for cards in game.table.deck.categories.values() for each in enumerate(cards, 1))
        # Only the files of earlier releases read `overhearing`.
        self.facts = ["refereeing", "overhearing", *(("card_number", name_term(card), n) for n, card in numbered)]
        self.constants = game.setup.catalogue(self.facts)
        """What holds for the whole game, such as the rooms that a roll reaches."""
        self.entry = lru_cache(maxsize=1 << 14)(partial(entry_of, game))
        self.die = sorted(pips for (pips,) in self.constants.facts("die", 1))
        """Empty without a board."""
        many = self.unlisted or prod(map(len, game.table.deck.categories.values())) > _MOST_GROUNDED_APART
        if many and checksum(self.rules_for_moves()) in TESTED:  # then one grounding serves for all of a form
            self.open_facts = [("names", ANY_LIST, card) for card in game.item_names]
        self.moves_repeat = bool(self.open_facts or not self.unlisted)
        self.proved = lru_cache(maxsize=1 << 15)(self._proved)
        self.pawns: dict[Term, Term] = {}
        self.opening_log = lru_cache(maxsize=32)(self._opening_log)
        self._choices: dict[int, tuple[Offer, dict[Any, Term]]] = {}

    def rules_for_moves(self) -> list[Statement]:
        return rules_reading(outline_of(self.rules), (ASKED, LOGGED, PROPOSED) if self.unlisted else (ASKED, LOGGED))

    @classmethod
    def set_up(cls, game: Game[Any], players: Sequence[str]) -> Self:
        host = super().set_up(game, players)
        given = [fact for (fact,) in host.constants.facts("set_up", 1)]
        if sizes := {player: size for name, player, size in given if name == "hand"}:
            hands = ", ".join(str(sizes[player]) for player in host.seats)
            return cls.set_up(game.with_header_lines(f"hands: {hands}"), players)
        host.pawns = {player: suspect for name, player, suspect in given if name == "pawn"}
        host.facts = [*host.facts, *(("pawn", *pair) for pair in host.pawns.items())]
        return host

    def world(self, luck: Random) -> Worlds | None:
        return None if self.referee.shared else self._dealer.deal(luck)

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.constants, self.table)

    def proposals(self, player: Term, decision: str) -> Iterable[Term]:
        name = self.name(player)
        deciding = ("deciding", decision)
        if self.table.hidden or decision not in ("suggest", "ask", "accuse", "accuse_first"):
            return [deciding]
        if decision.startswith("accuse"):
            return move_facts("proposed", [Accusation(name, each.cards) for each in suggestions(self.table, name)])
        return [
            deciding,
            *move_facts("proposed", (key_questions if decision == "ask" else suggestions)(self.table, name)),
        ]

    def rooms_in_reach(self, decision: Decision) -> Sequence[str]:
        if not (self.die and decision.word == "suggest"):
            return ()
        named = {card for move in decision.moves if _names_cards(move) for card in move[-1][1:]}
        rooms = self.table.deck.categories.get("room", ())
        reached = [room for room in rooms if name_term(room) in named]
        return reached if len(reached) < len(rooms) else ()

    def describe(self, move: Term) -> Iterable[Term]:
        return [("names", move[-1], card) for card in move[-1][1:]] if _names_cards(move) else ()

    def spell(self, move: Term) -> tuple[Term, Iterable[Term]]:
        if self.open_facts and _names_cards(move):
            return (*move[:-1], ANY_LIST), [("names", ANY_LIST, card) for card in move[-1][1:]]
        return move, self.describe(move)

    def fitting(self, step: Step, rows: Rows) -> int | None:
        if not (self.evidence and _names_cards(step.move)):
            return None
        positions = self._positions

        def column(literal: int) -> int:
            found = rows.column(positions[abs(literal)]) if abs(literal) != TRUE else rows.everything
            return found if literal > 0 else rows.everything ^ found

        def count(bound: int, columns: list[int]) -> int:
            return at_least(bound, [1] * len(columns), rows.everything, columns)

        formulas = self.proved(step.move, step.answer)
        return reduce(and_, (folded(each, count, column) for each in formulas), rows.everything)

    @cached_property
    def evidence(self) -> OpenEntry | None:
        plain = self.open_facts and not self.answers_follow_play
        return open_entry(self.game.setup, header=self.constants) if plain else None

    def _proved(self, move: Term, heard: Term | None) -> list[Formula]:
        """What holds in the deals that fit this step, as a log would record it."""
        event = _names_cards(move) and self.entry(move, heard)
        return (
            self.evidence.formulas(self.game.facts(1, event)) if self.evidence and isinstance(event, ClueEvent) else []
        )

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {literal: self.referee.inputs.position[name] for name, literal in self.constants.world_atoms.items()}

    def steps(self, log: Log) -> Iterable[Step]:
        """An accusation whose outcome was not seen puts nobody out, but whoever guesses in private leaves the table."""
        for step in super().steps(log):
            if predicate_of(step.move) != ("accuse", 2) or step.answer:
                yield step
            elif step.move == ("accuse", step.player, ("",)):
                yield from (step._replace(move=(name, step.player)) for name in ("skip_turn", "leave_table"))

    def objections(self, log: Log, lines: Container[int | None]) -> Iterator[tuple[Step, str]]:
        return iter(()) if self.die and self._reads_unlogged else super().objections(log, lines)

    @cached_property
    def _reads_unlogged(self) -> bool:
        """No log has the rolls, or where the others' pawns were drawn. Only the shipped rules allow for that."""
        unlogged = outline_of(self.rules).following([("roll", 2), LOCATED, ("pawn", 2)])
        own = (each for source in self.rules.sources if not source.shipped for each in source.statements)
        return any(each.reads & unlogged for each in own)

    def objection(self, belief: Belief, step: Step) -> str:
        """A move whose cards were not seen cannot be judged."""
        return "" if _names_cards(step.move) and step.move[-1] == ("",) else super().objection(belief, step)

    def step_of(self, event: Any) -> Step:
        return super().step_of(event) if isinstance(event, AddedMove) else step_of(event)

    def entries(self, steps: Iterable[Step]) -> list[Any]:
        return [entry for step in steps if (entry := self.entry(step.move, step.answer))]

    def logged(self, steps: Sequence[Step]) -> Iterable[Term]:
        return chain(*log_with(self.game, self.entries(steps)).facts_by_line().values())

    @cached_property
    def answers_follow_play(self) -> bool:
        """Whether a move's answers, or its winning or losing, may depend on what went before.

        A choice other than the deal, such as a bluff, is tied to the log by the constraints on the evidence.
        """
        outline = outline_of(self.rules)
        chosen = (head for each in outline.statements if each.kind == "choice" for head in each.derives)
        aside = (*self.evidence_only, ("put_to", 2), ("hand_is_shown", 1))  # the last is only for leaving the table
        needed = outline.needed_for((ANSWER, PART, *GOALS), but=(*aside, *WORLD))
        return not needed.isdisjoint((*self.log_predicates, TRUE_NOW, *chosen))

    def facts_so_far(self, log: Log, state: State) -> tuple[Term, ...]:
        return (*self.facts, *log.facts(), *(("true_now", fact) for fact in state.facts()))

    def choices(self, legal: Offer) -> dict[Any, Term]:
        """The moves of a decision by what a strategy calls them, in the deck's order."""
        if id(legal) not in self._choices:
            if len(self._choices) > _MOST_OFFERS:
                self._choices.clear()
            self._choices[id(legal)] = legal, {key: move for _, key, move in sorted(map(self._choice, legal))}
        return self._choices[id(legal)][1]

    def _choice(self, move: Term) -> tuple[list[int], Any, Term]:
        position = self.table.deck.position
        match move, self.entry(move):
            case ("show", _, card), _:
                return [position[name := self.game.item_name(card)]], name, move
            case _, Suggestion(_, cards) | Accusation(_, cards):
                return [position[card] for card in cards], cards, move
            case _, CardQuestion(_, asked, (card,)):
                return [self.players.index(asked), position[card]], (asked, card), move
        return [], show(move), move

    def line(self, move: Term) -> str:
        match move:
            case ("show", player, card):
                return f"{self.name(player)} shows {self.game.item_name(card)}"
        entry = self.entry(move)
        return self.game.write(entry) if entry else show(move)

    def cards_seen(self, sees: Iterable[Term]) -> dict[str, Cards]:
        """By place, from the terms of `sees_at_start/2`. A log can record nothing else of them."""
        places = self.game.place_names
        items = self.game.item_names
        seen = set(sees)
        held = {
            name: [items[card] for card in items if ("holds", place, card) in seen] for place, name in places.items()
        }
        return {place: tuple(cards) for place, cards in held.items() if cards}

    def log_of(self, seat: Seat) -> Log:
        return self.opening_log(seat.player, seat.sees).add_events(self.entries(seat.steps))

    def _opening_log(self, player: Term, sees: tuple[Term, ...]) -> Log:
        me = self.name(player)
        seen = self.cards_seen(sees)
        pawn = [f"my pawn: {self.game.item_name(self.pawns[player])}"] if player in self.pawns else []
        whole = len(seen.get(me, ())) == self.table.sizes[me] > 0  # a house rule may hide some of it
        hand = [f"my cards: {', '.join(seen.pop(me))}"] if whole else []
        game = self.game.with_header_lines(f"me: {me}", *hand, *pawn)
        return log_with(game, (Holding(place, cards, has=True) for place, cards in seen.items()))

    def log_text(self, state: State, seat: int | None) -> str:
        """A player's log ends if they leave the table."""
        if seat is None:
            return self.written(self.header(), state.public)
        own = state.seats[seat]
        opening = self.opening_log(own.player, own.sees)
        header = [*(field.line.text for field in opening.game.header.fields), *(each.text for each in opening.entries)]
        return self.written(header, takewhile(lambda step: step.move != ("leave_table", own.player), own.steps))

    def written(self, header: list[str], steps: Iterable[Step]) -> str:
        lines = [*header, ""]
        for step in steps:
            match step.move:
                case ("leave_table", player):
                    lines.append(f"# {self.name(player)} is out.")
            lines += map(self.game.write, self.entries([step]))
        return "\n".join([*lines, ""])

    def hands(self, state: State) -> dict[str, Cards]:
        """The cards of every place."""
        return self.cards_seen(state.world())
