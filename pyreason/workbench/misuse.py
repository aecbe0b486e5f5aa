"""Warnings about a game's moves, and about the reasoner's predicates where they will not do what was meant."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from pathlib import PurePath
from typing import Any

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.outline import grows_without_bound, outline_of
from pyreason.engine.rules.scan import names_in
from pyreason.engine.rules.statements import Mention, Predicate, Statement, heads_of, signature
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    AT_START,
    BECOMES_FALSE,
    BECOMES_TRUE,
    CELL,
    CHANCE,
    COST,
    FINAL_SCORE,
    GOALS,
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
    SEEN_AS,
    SEEN_BY_ONE,
    SEES_AT_START,
    SHEET_SQUARE,
    TRUE_NOW,
    WINNING,
    WORDING,
    WORDING_KINDS,
    form_of,
    in_use,
    is_changing,
    move_forms,
)
from pyreason.engine.solving.cores import Prover
from pyreason.engine.terms import Function, Term, show
from pyreason.logs.words import listing
from pyreason.model.game import Game
from pyreason.model.lexicon import nearest_hint

_ABOUT_A_MOVE = {ASKED: 0, ANSWER: 0, PART: 0, COST: 0} | MOVE_ARGUMENT


class Misuse:
    def __init__(self, game: Game[Any], own: Sequence[Statement], program: Program, of_variants: Set[str]) -> None:
        """`program` is the header's, with a few moves asked. `of_variants` are names that another variant may use."""
        self._game, self._rules, self._own, self._program = game, game.written, own, program
        self._outline, self._of_variants, self._prover = outline_of(self._rules), of_variants, Prover(program)
        self._moves = dict.fromkeys(move for (move,) in program.atoms(*MOVE))
        self._asked = dict.fromkeys(move for (move,) in program.atoms(*ASKED))
        self._players = {player for (player,) in program.atoms(*PLAYER)}
        self._changing = self._outline.following([LOGGED, ME, TRUE_NOW])
        self._answers, self._chances = _by_move(program, ANSWER), _by_move(program, CHANCE)
        self.used = in_use(self._rules, game.setup.facts)
        self._switched = {each for each in own if each.derives and self._rules.constant_names & names_in(each.text)}
        """The statements that name a constant, and so may apply under another header."""

    def warnings(self) -> Iterator[Fault]:
        yield from self._moves_never_offered()
        yield from self._arguments_that_are_no_players()
        yield from self._wrong_chances()
        if not self._game.built_in:
            yield from self._rules_that_offer_nothing()
            yield from self._answers_that_tell_nothing()
            yield from () if is_changing(self._rules) else self._unanswered_moves()
            yield from self._predicates_that_do_not_count()
            yield from self._goals()
            yield from self._several_players()
            yield from self._presentation()

    def warning(self, predicate: Predicate, cause: str, arguments: Function = ()) -> Fault:
        """A warning at one of the user's rules for this predicate: the one whose head best fits these arguments."""
        forms = list(map(form_of, arguments))

        def misfit(head: Mention) -> int:
            return sum(-1 if a == b else 9 * bool(a) for a, b in zip(head.arguments, forms, strict=False))

        head = min(heads_of(self._own, predicate), key=misfit, default=None)
        return self._rules.fault(head, cause, fatal=False) if head else Fault(cause, self._rules.title, fatal=False)

    def _is_meant_for_the_reasoner(self, predicate: Predicate) -> bool:
        """False for a helper that only has the same name, which shows in that some rule reads it."""
        return self._game.built_in or predicate not in self._outline.read or predicate in self.used

    def _moves_never_offered(self) -> Iterator[Fault]:
        built_in = self._game.built_in
        offered = set(map(form_of, self._moves)) - {None}
        if built_in or MOVE in self._changing:
            later = {head.arguments[0] for head in heads_of(self._own, MOVE)} if built_in else move_forms(self._rules)
            if None in later and not built_in and is_changing(self._rules):
                later = later - {None} | {head.arguments[0] for head in heads_of(self._own, MOVER)}
            if None in later:
                return
            offered |= later
        offered |= {head.arguments[0] for head in heads_of(self._switched, MOVE)}
        for each in self._outline.statements if built_in else ():  # the referee has moves of its own, such as a roll
            if PurePath(self._rules.source_at(each.line).name).name == "play.lp":
                offered |= {mention.arguments[0] for mention in each.body if mention.predicate == ASKED} - {None}
        known = self._rules.constant_names | self._of_variants
        for statement in self._own if MOVE in self._outline.defined else ():
            for mention in (*statement.heads, *(each for each in statement.body if each.predicate == ASKED)):
                place = _ABOUT_A_MOVE.get(mention.predicate)
                form = mention.arguments[place] if place is not None and mention.arguments else None
                optional = mention.predicate in MOVE_ARGUMENT
                if not form or form in offered or form[0] in known:
                    continue
                if not optional or self._is_meant_for_the_reasoner(mention.predicate):
                    cause = f"move/1 never offers {signature(form)}, so this rule is ignored"
                    yield self._rules.fault(mention, cause + nearest_hint(form, offered), fatal=False)
                    offered.add(form)

    def _rules_that_offer_nothing(self) -> Iterator[Fault]:
        forms = set(map(form_of, self._moves))
        fixed = (each for each in self._own if each not in self._switched and each.reads.isdisjoint(self._changing))
        for head in heads_of(fixed, MOVE):
            if not self._moves or head.arguments[0] not in (None, *forms):
                yield self._rules.fault(head, "this rule never applies, so its move is never offered", fatal=False)
        if MOVE not in self._outline.defined and self.used & GOALS:
            cause = "move/1 offers no move, so advice and the arena have none that could win or lose"
            yield self.warning(WINNING if WINNING in self.used else LOSING, cause)

    def _answers_that_tell_nothing(self) -> Iterator[Fault]:
        """Several answers that are all possible in every world: the rules most likely forgot to look at `holds/2`."""
        answers = self._answers
        idle = [move for move in self._asked if len(answers[move]) > 1 and set(answers[move].values()) == {TRUE}]
        telling = {form_of(move) for move in self._asked if move not in idle or self._chances[move]}
        for move in {form_of(move): move for move in reversed(idle)}.values() if ANSWER not in self._changing else ():
            if form_of(move) not in telling:
                cause = f"every answer to {show(move)} is possible in every world, so the sheet ignores them all"
                yield self.warning(ANSWER, cause, (move,))

    def _unanswered_moves(self) -> Iterator[Fault]:
        """A move that ends its mover's game needs no answer."""
        program, parts = self._program, _by_move(self._program, PART)
        for move in self._asked if {ANSWER, PART} & self._outline.defined or CHANCE in self.used else ():
            answers = [*self._answers[move].values(), *parts[move].values()]
            endings = [program.literal((goal, move)) for goal, _ in self.used & GOALS]
            if self._prover.satisfiable([program.literal(("move", move)), *(-each for each in answers + endings)]):
                worlds = "some worlds" if answers else "any world"
                yield Fault(f"{show(move)} is a move, but gets no answer in {worlds}", self._rules.title, fatal=False)
                return

    def _predicates_that_do_not_count(self) -> Iterator[Fault]:
        unread = (self._outline.defined - self._outline.read - self.used) & {*MOVE_ARGUMENT, *OF_SEVERAL_PLAYERS}
        for predicate in sorted(unread):
            atoms, place = list(self._program.atoms(*predicate)), MOVE_ARGUMENT.get(predicate)
            if predicate in OF_SEVERAL_PLAYERS and not self._game.header.get("players"):
                yield self.warning(predicate, f'{signature(predicate)} counts only in a log that has "players:"')
            elif place is not None and not any(head.arguments[place] for head in heads_of(self._own, predicate)):
                if any(of[place] in self._moves for of in atoms):
                    continue  # its player is what is wrong
                found = f"{show(atoms[0][place])} is no move" if atoms else "it is derived of none"
                yield self.warning(predicate, f"{signature(predicate)} counts only for a move, and {found}")

    def _arguments_that_are_no_players(self) -> Iterator[Fault]:
        for predicate, place in PLAYER_ARGUMENT.items() if self._game.header.get("players") else ():
            strays = [of for of in self._program.atoms(*predicate) if of[place] not in self._players]
            if strays and heads_of(self._own, predicate) and self._is_meant_for_the_reasoner(predicate):
                cause = (
                    f"{show((predicate[0], *strays[0]))} does not count, since {show(strays[0][place])} is no player"
                )
                yield self.warning(predicate, cause)

    def _wrong_chances(self) -> Iterator[Fault]:
        atoms = [of for of in self._program.atoms(*CHANCE) if of[0] in self._moves or of[0] in self._asked]
        for wrong in (of for of in atoms if not isinstance(of[2], int) or of[2] <= 0):
            cause = f"{show(('chance', *wrong))} gives no answer, since a chance is a number above 0"
            yield self.warning(CHANCE, cause, wrong)
            break
        answers, chances, prover = self._answers, self._chances, self._prover
        for move in (move for move in self._asked if chances[move]):
            for (answer,), literal in answers[move].items():
                unweighed = [literal, *(-each for of, each in chances[move].items() if of[0] == answer)]
                if any(prover.satisfiable([*unweighed, other]) for other in chances[move].values()):
                    cause = f"beside its chances, {show(move)} can get {show(answer)} by answer/2, which has none"
                    yield self.warning(CHANCE, f"{cause}; advice and the arena ignore that answer there", (move,))
                    return

    def _goals(self) -> Iterator[Fault]:
        winning, losing = self._program.atoms(*WINNING), self._program.atoms(*LOSING)
        both = (of for of in winning if of[0] in self._asked and of in losing)
        if move := next((of for of in both if self._prover.satisfiable([winning[of], losing[of]])), None):
            yield self.warning(LOSING, f"in one world {show(move[0])} both wins and loses; it counts as a win", move)

    def _several_players(self) -> Iterator[Fault]:
        program, used = self._program, self.used
        if SEES_AT_START in used and SEES_AT_START in self._outline.following([ASKED, LOGGED]):
            yield self.warning(
                SEES_AT_START, "sees_at_start/2 is of the time before any move, but depends on the moves"
            )
        owned = {move for move, _ in program.atoms(*MOVER)}
        unowned = [move for move in self._asked if move not in owned]
        if MOVER in used and MOVER not in self._changing and unowned:
            yield self.warning(MOVER, f"mover/2 gives {show(unowned[0])} to nobody, so anyone may make it")
        if FINAL_SCORE in used and (odd := [of for of in program.atoms(*FINAL_SCORE) if not isinstance(of[1], int)]):
            yield self.warning(
                FINAL_SCORE, f"the rules derive {show(('final_score', *odd[0]))}, but a score is a number"
            )
        if HEARD in used and self._changing.isdisjoint({ANSWER, PART, CHANCE}):
            given = {(of[0], of[-1]) for predicate in (ANSWER, PART) for of in program.atoms(*predicate)}
            heard = [of for of in program.atoms(*HEARD) if of[0] in self._asked]
            if heard and given.isdisjoint(of[:2] for of in heard):
                cause = f"{show(heard[0][1])} is no answer to {show(heard[0][0])}, so the others hear nothing"
                yield self.warning(HEARD, f"{cause}; the arguments are Move, Answer and Heard")

    def _presentation(self) -> Iterator[Fault]:
        for head in heads_of(self._own, WORDING) if WORDING not in self._outline.read else ():
            if head.arguments[0] and head.arguments[0][0] not in WORDING_KINDS:
                yield self._rules.fault(head, f"the kinds of wording/3 are {listing(WORDING_KINDS)}", fatal=False)
        places = {place for place, _ in self._program.atoms(*CELL)}
        if strays := [of[0] for of in self._program.atoms(*SHEET_SQUARE) if of[0] not in places]:
            yield self.warning(
                SHEET_SQUARE, f"sheet_square/3 lays out {show(strays[0])}, which is the place of no cell"
            )

    def of_the_state(self) -> Iterator[Fault]:
        """For a game whose state changes. The program must leave that state open, and have every move asked."""
        own, rules = self._own, self._rules
        for head in heads_of((each for each in own if grows_without_bound(each, self._outline)), BECOMES_TRUE):
            cause = "this state grows without end, so each move makes a log slower to read than the last"
            yield rules.fault(head, f"{cause}; bound it, as in N < 100", fatal=False)
        made = {head.arguments[0] for head in heads_of(own, AT_START, BECOMES_TRUE)}
        read = (mention for each in own for mention in each.body if mention.predicate == TRUE_NOW)
        for mention in () if None in made else (*heads_of(own, BECOMES_FALSE), *read):
            if (form := mention.arguments[0]) and form not in made:
                cause = f"no at_start/1 or becomes_true/1 gives {signature(form)}, so it is never true"
                yield rules.fault(mention, cause + nearest_hint(form, made), fatal=False)
        yield from self._hiding_nothing(SEEN_AS)
        yield from self._hiding_nothing(SEEN_BY_ONE)

    def _hiding_nothing(self, predicate: Predicate) -> Iterator[Fault]:
        alike = defaultdict(list)
        for *witness, move, seen in self._program.atoms(*predicate):
            if move in self._asked:
                alike[seen, *witness].append(move)
        for head in heads_of(self._own, predicate):
            own = [(seen, moves) for (seen, *_), moves in alike.items() if head.arguments[-1] in (None, form_of(seen))]
            if own and all(len(moves) == 1 for _, moves in own):
                seen, (move,) = own[0]
                cause = f"no two moves look alike, so whoever sees {show(seen)} knows it is {show(move)}"
                yield self._rules.fault(head, f"this hides nothing: {cause}", fatal=False)


def _by_move(program: Program, predicate: Predicate) -> defaultdict[Term, dict[Function, int]]:
    """The literals, by the move and then by the other arguments."""
    found: defaultdict[Term, dict[Function, int]] = defaultdict(dict)
    for of, literal in program.atoms(*predicate).items():
        found[of[0]][of[1:]] = literal
    return found
