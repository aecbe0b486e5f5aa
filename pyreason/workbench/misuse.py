"""Warnings about a game's moves, and about the reasoner's predicates where they will not do what was meant."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Mention, Predicate, Statement, signature
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    CELL,
    CHANCE,
    COST,
    FINAL_SCORE,
    HEARD,
    LOGGED,
    LOSING,
    ME,
    MOVE,
    MOVE_ARGUMENT,
    MOVER,
    OF_SEVERAL_PLAYERS,
    PART,
    PLAYER,
    PLAYER_ARGUMENT,
    SEES_AT_START,
    SHEET_SQUARE,
    WINNING,
    WORDING,
    WORDING_KINDS,
    form_of,
    in_use,
    move_forms,
)
from pyreason.engine.solving.cores import Prover
from pyreason.engine.terms import Function, Term, show
from pyreason.logs.names import nearest
from pyreason.logs.words import listing
from pyreason.model.game import Game
from pyreason.workbench.lint import at, names_in, shipped_text

_ABOUT_A_MOVE = {ASKED: 0, ANSWER: 0, PART: 0, COST: 0} | MOVE_ARGUMENT


class Misuse:
    def __init__(self, game: Game[Any], rules: Rules, edited: Sequence[Statement], program: Program) -> None:
        """`program` is the header's, with a few moves asked."""
        self._game, self._rules, self._edited, self._program = game, rules, edited, program
        self._outline = outline_of(rules)
        self._moves = dict.fromkeys(move for (move,) in program.atoms(*MOVE))
        self._asked = [move for (move,) in program.atoms(*ASKED)]
        self._players = {player for (player,) in program.atoms(*PLAYER)}
        self._changing = self._outline.following([LOGGED, ME])

    def warnings(self) -> Iterator[Fault]:
        yield from self._moves_never_offered()
        yield from self._arguments_that_are_no_players()
        yield from self._chances()
        if not self._game.built_in:
            yield from self._rules_that_offer_nothing()
            yield from self._answers_that_tell_nothing()
            yield from self._predicates_that_do_not_count()
            yield from self._goals()
            yield from self._several_players()
            yield from self._presentation()

    @property
    def _used(self) -> frozenset[Predicate]:
        return in_use(self._rules, self._game.setup.facts)

    def _heads(self, predicate: Predicate) -> list[Mention]:
        return [head for each in self._edited if each.derives for head in each.heads if head.predicate == predicate]

    def _warning(self, predicate: Predicate, cause: str, move: Term | None = None) -> Fault:
        """At the rule for this predicate that is likeliest to be about the move."""
        heads, place = self._heads(predicate), _ABOUT_A_MOVE.get(predicate, 0)
        heads.sort(key=lambda head: move is None or head.arguments[place] != form_of(move))
        return at(self._rules, heads[0], cause, fatal=False) if heads else Fault(cause, self._rules.title, fatal=False)

    def _is_meant_for_the_reasoner(self, predicate: Predicate) -> bool:
        """A helper of the same name is read by some rule."""
        return self._game.built_in or predicate not in self._outline.read or predicate in self._used

    def _moves_never_offered(self) -> Iterator[Fault]:
        built_in, constants = (
            self._game.built_in,
            {name for each in self._rules.sources for name in each.constants},
        )
        offered = set(map(form_of, self._moves)) - {None}
        if built_in or MOVE in self._changing:
            later = {head.arguments[0] for head in self._heads(MOVE)} if built_in else move_forms(self._rules)
            if None in later:
                return
            offered |= later
        offered |= {head.arguments[0] for each in self._switched() for head in each.heads if head.predicate == MOVE}
        known = constants | (names_in(shipped_text()) if built_in else set())
        for statement in self._edited if MOVE in self._outline.defined else ():
            for mention in (*statement.heads, *(each for each in statement.body if each.predicate == ASKED)):
                place = _ABOUT_A_MOVE.get(mention.predicate)
                form = mention.arguments[place] if place is not None and mention.arguments else None
                optional = mention.predicate in MOVE_ARGUMENT
                if not form or form in offered or form[0] in known:
                    continue
                if not optional or self._is_meant_for_the_reasoner(mention.predicate):
                    close = nearest(signature(form), sorted(signature(each) for each in offered if each), 1)
                    cause = f"move/1 never offers {signature(form)}, so this rule is ignored"
                    yield at(self._rules, mention, cause + "".join(f"; the nearest is {each}" for each in close), False)
                    offered.add(form)

    def _switched(self) -> list[Statement]:
        """Those that name a `#const`, and so may apply under another header."""
        constants = {name for source in self._rules.sources for name in source.constants}
        return [
            each for each in self._edited if each.derives and constants & names_in(self._rules.listing.text(each.span))
        ]

    def _rules_that_offer_nothing(self) -> Iterator[Fault]:
        forms, switched = set(map(form_of, self._moves)), self._switched()
        for statement in self._edited:
            if statement.derives and statement not in switched and statement.reads.isdisjoint(self._changing):
                for head in (head for head in statement.heads if head.predicate == MOVE):
                    if not self._moves or head.arguments[0] not in (None, *forms):
                        yield at(self._rules, head, "this rule never applies, so its move is never offered", False)
        if MOVE not in self._outline.defined and self._used & {WINNING, LOSING}:
            cause = "move/1 offers no move, so advice and the arena have none that could win or lose"
            yield self._warning(WINNING if WINNING in self._used else LOSING, cause)

    def _answers_that_tell_nothing(self) -> Iterator[Fault]:
        """Several answers that are all possible in every world: the rules most likely forgot to look at `holds/2`."""
        answers, chances = _by_move(self._program, ANSWER), _by_move(self._program, CHANCE)
        idle = [move for move in self._asked if len(answers[move]) > 1 and set(answers[move].values()) == {TRUE}]
        telling = {form_of(move) for move in self._asked if move not in idle or chances[move]}
        for move in {form_of(move): move for move in reversed(idle)}.values() if ANSWER not in self._changing else ():
            if form_of(move) not in telling:
                cause = f"every answer to {show(move)} is possible in every world, so the sheet ignores them all"
                yield self._warning(ANSWER, cause, move)

    def _predicates_that_do_not_count(self) -> Iterator[Fault]:
        unread = (self._outline.defined - self._outline.read - self._used) & {*MOVE_ARGUMENT, *OF_SEVERAL_PLAYERS}
        for predicate in sorted(unread):
            atoms, place = list(self._program.atoms(*predicate)), MOVE_ARGUMENT.get(predicate)
            if predicate in OF_SEVERAL_PLAYERS and not self._game.header.get("players"):
                yield self._warning(predicate, f'{signature(predicate)} counts only in a log that has "players:"')
            elif place is not None and not any(head.arguments[place] for head in self._heads(predicate)):
                if any(of[place] in self._moves for of in atoms):
                    continue  # its player is what is wrong
                found = f"{show(atoms[0][place])} is no move" if atoms else "it is derived of none"
                yield self._warning(predicate, f"{signature(predicate)} counts only for a move, and {found}")

    def _arguments_that_are_no_players(self) -> Iterator[Fault]:
        for predicate, place in PLAYER_ARGUMENT.items() if self._game.header.get("players") else ():
            strays = [of for of in self._program.atoms(*predicate) if of[place] not in self._players]
            if strays and self._heads(predicate) and self._is_meant_for_the_reasoner(predicate):
                cause = (
                    f"{show((predicate[0], *strays[0]))} does not count, since {show(strays[0][place])} is no player"
                )
                yield self._warning(predicate, cause)

    def _chances(self) -> Iterator[Fault]:
        atoms = [of for of in self._program.atoms(*CHANCE) if of[0] in self._moves or of[0] in self._asked]
        for wrong in (of for of in atoms if not isinstance(of[2], int) or of[2] <= 0):
            cause = f"{show(('chance', *wrong))} gives no answer, since a chance is a number above 0"
            yield self._warning(CHANCE, cause, wrong[0])
            break
        answers, chances, prover = (
            _by_move(self._program, ANSWER),
            _by_move(self._program, CHANCE),
            Prover(self._program),
        )
        for move in (move for move in self._asked if chances[move]):
            for (answer,), literal in answers[move].items():
                unweighed = [literal, *(-each for of, each in chances[move].items() if of[0] == answer)]
                if any(prover.satisfiable([*unweighed, other]) for other in chances[move].values()):
                    cause = f"beside its chances, {show(move)} can get {show(answer)} by answer/2, which has none"
                    yield self._warning(CHANCE, f"{cause}; advice and the arena ignore that answer there", move)
                    return

    def _goals(self) -> Iterator[Fault]:
        winning, losing, prover = self._program.atoms(*WINNING), self._program.atoms(*LOSING), Prover(self._program)
        both = (of for of in winning if of[0] in self._asked and of in losing)
        if move := next((of for of in both if prover.satisfiable([winning[of], losing[of]])), None):
            yield self._warning(
                LOSING, f"in one world {show(move[0])} both wins and loses; it counts as a win", move[0]
            )

    def _several_players(self) -> Iterator[Fault]:
        program, used = self._program, self._used
        if SEES_AT_START in used and SEES_AT_START in self._outline.following([ASKED, LOGGED]):
            yield self._warning(
                SEES_AT_START, "sees_at_start/2 is of the time before any move, but depends on the moves"
            )
        owned = {move for move, _ in program.atoms(*MOVER)}
        unowned = [move for move in self._asked if move not in owned]
        if MOVER in used and MOVER not in self._changing and unowned:
            yield self._warning(MOVER, f"mover/2 gives {show(unowned[0])} to nobody, so anyone may make it")
        if FINAL_SCORE in used and (odd := [of for of in program.atoms(*FINAL_SCORE) if not isinstance(of[1], int)]):
            yield self._warning(
                FINAL_SCORE, f"the rules derive {show(('final_score', *odd[0]))}, but a score is a number"
            )
        if HEARD in used and self._changing.isdisjoint({ANSWER, PART, CHANCE}):
            given = {(of[0], of[-1]) for predicate in (ANSWER, PART) for of in program.atoms(*predicate)}
            heard = [of for of in program.atoms(*HEARD) if of[0] in self._asked]
            if heard and given.isdisjoint(of[:2] for of in heard):
                cause = f"{show(heard[0][1])} is no answer to {show(heard[0][0])}, so the others hear nothing"
                yield self._warning(HEARD, f"{cause}; the arguments are Move, Answer and Heard")

    def _presentation(self) -> Iterator[Fault]:
        for head in self._heads(WORDING) if WORDING not in self._outline.read else ():
            if head.arguments[0] and head.arguments[0][0] not in WORDING_KINDS:
                yield at(self._rules, head, f"the kinds of wording/3 are {listing(WORDING_KINDS)}", fatal=False)
        places = {place for place, _ in self._program.atoms(*CELL)}
        if strays := [of[0] for of in self._program.atoms(*SHEET_SQUARE) if of[0] not in places]:
            yield self._warning(
                SHEET_SQUARE, f"sheet_square/3 lays out {show(strays[0])}, which is the place of no cell"
            )


def _by_move(program: Program, predicate: Predicate) -> defaultdict[Term, dict[Function, int]]:
    """The literals, by the move and then by the other arguments."""
    found: defaultdict[Term, dict[Function, int]] = defaultdict(dict)
    for of, literal in program.atoms(*predicate).items():
        found[of[0]][of[1:]] = literal
    return found
