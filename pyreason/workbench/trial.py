"""The faults of a game's rules under one header, most of which show only once the rules are grounded and solved."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path
from random import Random

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import undefined_operations
from pyreason.engine.ground.grounding import RULE, fact_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules import vocabulary as words
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules, asp_path, made_rules, rule_texts
from pyreason.engine.rules.outline import grows_without_bound, outline_of
from pyreason.engine.rules.scan import bare, names_in
from pyreason.engine.rules.statements import Mention, Predicate, Statement, heads_of, predicate_of, signature
from pyreason.engine.rules.vocabulary import form_of
from pyreason.engine.solving.cores import Prover, irreducible
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Function, Term, show, string_term, text_of
from pyreason.engine.worlds import Worlds
from pyreason.logs.names import nearest
from pyreason.logs.words import listing
from pyreason.model.lexicon import SWAPPED, capitalised, names_in_any_variant, nearest_hint, swapped
from pyreason.model.log import Log
from pyreason.play.host import Host
from pyreason.play.state import State

_FAULTS = made_rules("the faults", [Path(__file__).with_name("faults.lp").read_text("utf-8")])
_GAMES, _MOVES = 12, 40
_WORLDS_TRIED, _MOST_ASKED = 200, 500
_ABOUT_A_MOVE = dict.fromkeys([words.ASKED, words.ANSWER, words.PART, words.COST], 0) | words.MOVE_ARGUMENT


def own_statements(rules: Rules, named: Path) -> list[Statement]:
    """Those that the user wrote: in no shipped file, or edited in a copy of one. The `named` file may hold an edit."""
    left_out = asp_path(str(named))
    texts = (text for file, text in rule_texts().items() if file != left_out and "examples/" not in file)
    shipped = "".join(f".{bare(text)}" for text in texts)
    statements = (each for each in outline_of(rules).statements if not rules.source_at(each.line).shipped)
    return [each for each in statements if f".{bare(each.text)}" not in shipped]


def _reached_state(log: Log) -> list[Term]:
    """Play some random games. Returns a choice rule for each fact of the state that came up in them."""
    referee = Host.for_log(log).referee
    for luck in map(Random, range(_GAMES)):
        state = State(referee, referee.deal(luck)[0], luck)
        for decision in islice(iter(state.advance, None), _MOVES):
            state.apply(luck.choice(list(decision.moves)))
    return [(RULE, string_term(f"{{ {name} }}.")) for name in referee.inputs.names if name.startswith("true_now(")]


class Trial:
    """Tries the rules under a header, with a few moves of each form asked, and with a changing state left open."""

    def __init__(self, log: Log, named: Path, guessed: bool) -> None:
        """The log has no entries. `named` is the file to be checked. `guessed` says that the players are made up."""
        game = self._game = log.game
        self._rules = game.written
        self._outline = outline_of(game.written)
        self._own = own_statements(self._rules, named)
        self._of_variants = names_in_any_variant(asp_path(str(named))) if game.built_in else set()
        self._used = words.in_use(self._rules, game.setup.facts)
        self._changing = self._outline.following([words.LOGGED, words.ME, words.TRUE_NOW])
        self._has_state = not game.built_in and words.is_changing(self._rules)

        facts = game.private_facts()
        self._opening = self._with_faults(facts)
        if self._has_state and Prover(self._opening).satisfiable(()):
            facts = facts + _reached_state(log)
        offering = game.setup.ground(facts) if self._has_state else self._opening
        self._moves = [move for (move,) in offering.atoms(*words.MOVE)]
        self._asked = self._moves[:_MOST_ASKED] if self._has_state else words.some_moves(self._moves)
        self._facts = [*facts, *(("asked", move) for move in self._asked)]
        house = [each for each in self._own if self._rules.source_at(each.line).house]
        added = {head.arguments[0] for head in heads_of(house, words.MOVE)}
        marks = [("_added", move) for move in self._asked if form_of(move) in added]
        self._program = self._with_faults([*self._facts, *marks])
        self._players = {player for (player,) in self._program.atoms(*words.PLAYER)}
        self._made_up = set(map(show, self._players)) if guessed else set()

    def _with_faults(self, facts: Sequence[Term]) -> Program:
        answers = words.CHANCE in self._used or self._outline.defined & {words.ANSWER, words.PART}
        traits = {
            "_own_game": not self._game.built_in,
            "_steady_movers": words.MOVER not in self._changing,
            "_expects_answers": answers and not self._has_state,
        }
        inputs = [*facts, *compress(traits, traits.values()), *(("_in_use", name) for name, _ in self._used)]
        return replace(self._game.setup, rules=self._game.setup.rules.plus(_FAULTS)).ground(inputs)

    def faults(self) -> Iterator[Fault]:
        _ = self._program.weights  # raises LogError for one that is no fraction
        checks = [self._names, self._helpers, self._ignored_by_clingo, self._in_some_world, self._unsettled]
        checks += [self._moves_never_offered, self._swapped_cells]
        if self._game.header.get("players"):
            checks.append(self._strays_for_players)
        if not self._game.built_in:
            self._game.vocabulary()  # raises LogError for wording that a log could not hold
            checks += [self._idle_moves, self._idle_answers, self._idle_predicates, self._hearing, self._presentation]
        if self._has_state:
            checks += [self._state, self._hiding_nothing, self._reading_the_hidden]
        return (fault for check in checks for fault in check())

    def no_world(self) -> Fault:
        """Names constraints that leave no world, and would leave one if any were dropped."""
        game = self._game
        header = "; ".join(field.line.text for field in game.header.fields)
        cause = f"the rules admit no world under the header ({header})" if header else "the rules admit no world"
        tests = [each for each in self._own if each.kind == "constraint"]

        def if_clashing(kept: list[Statement]) -> list[Statement] | None:
            rules = game.rules.without(each.span for each in set(tests).difference(kept))
            program = replace(game.setup, rules=rules).ground(game.private_facts())
            return None if Prover(program).satisfiable(()) else kept

        if not (blamed := irreducible(tests, if_clashing)):
            return Fault(f"{cause}; a choice may ask for more than there is to choose from", self._rules.title)
        *others, last = blamed
        company = f", together with {listing(map(self._rules.where, others))}," if others else ""
        return self._rules.fault(last, f"{cause}: this constraint{company} rules out every one")

    def _at(self, place: Mention | Statement, cause: str) -> Fault:
        return self._rules.fault(place, cause, fatal=False)

    def _blaming(self, predicate: Predicate, cause: str, arguments: Function = ()) -> Fault:
        """A warning at one of the user's rules for this predicate: the one whose head best fits these arguments."""

        def fit(head: Mention) -> tuple[bool, int]:
            pairs = zip(head.arguments, map(form_of, arguments), strict=False)
            matches = [written == form for written, form in pairs if written]
            return all(matches), sum(matches)

        head = max(heads_of(self._own, predicate), key=fit, default=None)
        return self._at(head, cause) if head else Fault(cause, self._rules.title, fatal=False)

    def _forms(self, *predicates: Predicate) -> set[Predicate | None]:
        """Of the first argument in the user's heads. None stands for a variable."""
        return {head.arguments[0] for head in heads_of(self._own, *predicates)}

    def _is_for_the_reasoner(self, predicate: Predicate) -> bool:
        """False for a helper that only has the same name, which shows in that some rule reads it."""
        return self._game.built_in or predicate not in self._outline.read or predicate in self._used

    def _names(self) -> Iterator[Fault]:
        """A misspelt name is no error to clingo: the rule just never applies."""
        lexicon = self._game.lexicon
        told = list(lexicon.near_misses(self._own, self._made_up))
        yield from told
        on_the_sheet = {show(term) for cell in self._program.atoms(*words.CELL) for term in cell}
        yield from (self._at(each, cause) for each in self._own for cause in capitalised(each.text, on_the_sheet))
        for name, statement in lexicon.strangers(self._own)[0].items():
            use = next((each for each in statement.body if (name, 0) in each.arguments), None)
            fault = self._rules.fault_at(statement, name, "", fatal=False)
            if use and name not in self._of_variants and all(fault.where != each.where for each in told):
                there = sorted({show(of[use.arguments.index((name, 0))]) for of in self._program.atoms(*use.predicate)})
                if there and self._made_up.isdisjoint(there):
                    hint = listing(nearest(name, there), "or")
                    yield fault._replace(
                        cause=f"{signature(use.predicate)} never has {name} there; did you mean {hint}?"
                    )

    def _swapped_cells(self) -> Iterator[Fault]:
        if words.CELL not in self._changing:
            yield from (self._at(each, SWAPPED) for each in swapped(self._reading(words.HOLDS), self._program))

    def _helpers(self) -> Iterator[Fault]:
        """A built-in game's files list their inputs and outputs at their heads. What else they derive is their own."""
        base = [source for source in self._rules.sources if self._game.built_in and not source.house]
        listed = {name for source in base for name in re.findall(r"(\w+)[(/]", re.split(r"\n(?!%)", source.text)[0])}
        helpers = {head: source.name for source in base for each in source.statements for head in each.derives}
        house = [each for each in self._own if self._rules.source_at(each.line).house]
        for predicate in helpers.keys() - words.OUTPUTS:
            if predicate[0] not in listed and (heads := heads_of(house, predicate)):
                cause = f"{signature(predicate)} is a helper of {helpers[predicate]}, so this changes the game's rules"
                yield self._at(heads[0], f"{cause}; for a word of your own, choose another name")

    def _ignored_by_clingo(self) -> Iterator[Fault]:
        cause = "this has no effect in a game: every answer set is a world; weight/3 makes some likelier than others"
        yield from (self._at(each, cause) for each in self._own if each.kind == "preference")
        text = self._rules.text + fact_text([*self._game.setup.facts, *self._facts])
        cause = "this is undefined for some values (a name in arithmetic, or division by 0); the rule skips them"
        for at in sandbox.run(f"grounding {self._rules.title}", undefined_operations, text):
            if any(at in range(*each.span) for each in self._own):
                yield self._rules.locate(at, cause)._replace(fatal=False)

    def _in_some_world(self) -> Iterator[Fault]:
        """The first of each kind in `faults.lp`. An open state may be unreachable, so it proves no error."""
        for name, program in (("_seen_error", self._opening), ("_seen_warning", self._program)):
            prover = Prover(program)
            told = set()
            for (atom, (_, text, *terms)), literal in program.atoms(name, 2).items():
                if text not in told and prover.satisfiable([literal]):
                    told.add(text)
                    cause = text_of(text).format(*map(show, terms))
                    yield self._blaming(predicate_of(atom), cause, atom[1:])._replace(fatal=name == "_seen_error")

    def _unsettled(self) -> Iterator[Fault]:
        """A world has one secret, one weight, and one result for each move, however many answer sets make it."""
        program = self._program
        for predicate in [words.SECRET, words.WEIGHT, *self._used & {words.CHANCE, *words.GOALS}]:
            atoms = {of: literal for of, literal in program.atoms(*predicate).items() if literal != TRUE}
            can_be = Evaluator(program, [sign * literal for sign in (1, -1) for literal in atoms.values()])
            if can_be.direct:
                continue
            truth = Solver(program).listing((), _WORLDS_TRIED)
            if truth.size:
                true, false = np.split(can_be(Worlds.from_truth(list(program.world_atoms), truth)), 2)
                for of in islice(compress(atoms, map(np.any, true & false)), 1):
                    cause = f"{show((predicate[0], *of))} can be true or false with the same holds/2 and detail/1"
                    advice = "which make one world; derive a detail/1 for the choice that it depends on"
                    yield self._blaming(predicate, f"{cause}, {advice}", of)

    def _reading(self, predicate: Predicate) -> list[Mention]:
        return [mention for each in self._own for mention in each.body if mention.predicate == predicate]

    def _strays(self, mentions: Sequence[Mention], known: Collection[Predicate | None], cause: str) -> Iterator[Fault]:
        """The first use of each form of move or of state that is not `known`."""
        if None in known:
            return
        firsts = {each.arguments[_ABOUT_A_MOVE.get(each.predicate, 0)]: each for each in reversed(mentions)}
        for form, mention in firsts.items():
            if form and form not in known and form[0] not in self._rules.constant_names | self._of_variants:
                yield self._at(mention, cause.format(signature(form)) + nearest_hint(form, known))

    def _offered(self) -> set[Predicate | None]:
        """The forms of the moves that are offered now, or that some rule may offer later. None stands for any."""
        forms = words.move_forms(self._rules)
        if self._game.built_in:  # the referee has moves of its own, such as a roll
            of_play = (
                each for each in self._outline.statements if self._rules.place_of(each.line)[0].endswith("play.lp")
            )
            asked = {one.arguments[0] for each in of_play for one in each.body if one.predicate == words.ASKED}
            forms = asked - {None} | self._forms(words.MOVE)
        elif self._has_state:
            forms = forms - {None} | self._forms(words.MOVER) if None in forms else forms
        elif words.MOVE not in self._changing:
            forms -= {None}
        return forms | set(map(form_of, self._moves)) - {None}

    def _moves_never_offered(self) -> Iterator[Fault]:
        meant = [each for each in _ABOUT_A_MOVE if each not in words.MOVE_ARGUMENT or self._is_for_the_reasoner(each)]
        mentions = sorted([*heads_of(self._own, *meant), *self._reading(words.ASKED)], key=lambda each: each.start)
        if words.MOVE in self._outline.defined:
            yield from self._strays(mentions, self._offered(), "move/1 never offers {}, so this rule is ignored")

    def _strays_for_players(self) -> Iterator[Fault]:
        for predicate, place in words.PLAYER_ARGUMENT.items():
            stray = next((of for of in self._program.atoms(*predicate) if of[place] not in self._players), None)
            if stray and heads_of(self._own, predicate) and self._is_for_the_reasoner(predicate):
                cause = f"{show((predicate[0], *stray))} does not count, since {show(stray[place])} is no player"
                yield self._blaming(predicate, cause)

    def _idle_moves(self) -> Iterator[Fault]:
        """A rule that names a constant may apply under another header, and one that reads the log later in the game."""
        forms = {None, *map(form_of, self._moves)}
        constants = self._rules.constant_names
        fixed = (each for each in self._own if not (each.reads & self._changing or constants & names_in(each.text)))
        for head in heads_of(fixed, words.MOVE):
            if not self._moves or head.arguments[0] not in forms:
                yield self._at(head, "this rule never applies, so its move is never offered")
        goals = self._used & words.GOALS
        if goals and words.MOVE not in self._outline.defined:
            cause = "move/1 offers no move, so advice and the arena have none that could win or lose"
            yield self._blaming(max(goals), cause)

    def _idle_answers(self) -> Iterator[Fault]:
        """Several answers that are all possible in every world: the rules most likely forgot to look at holds/2."""
        answers = defaultdict(list)
        for (move, _), literal in self._program.atoms(*words.ANSWER).items():
            answers[move].append(literal)
        by_chance = {of[0] for of in self._program.atoms(*words.CHANCE)}
        telling = {
            form_of(move)
            for move in self._asked
            if move in by_chance or len(answers[move]) < 2 or {*answers[move]} != {TRUE}
        }
        for form, move in {form_of(move): move for move in reversed(self._asked)}.items():
            if form not in telling and words.ANSWER not in self._changing:
                cause = f"every answer to {show(move)} is possible in every world, so the sheet ignores them all"
                yield self._blaming(words.ANSWER, cause, (move,))

    def _idle_predicates(self) -> Iterator[Fault]:
        for predicate in self._outline.defined - self._outline.read - self._used:
            place = words.MOVE_ARGUMENT.get(predicate)
            name = signature(predicate)
            if predicate in words.OF_SEVERAL_PLAYERS and not self._game.header.get("players"):
                yield self._blaming(predicate, f'{name} counts only in a log that has "players:"')
            elif place is not None and not any(head.arguments[place] for head in heads_of(self._own, predicate)):
                found = [of[place] for of in self._program.atoms(*predicate)]
                if set(found).isdisjoint(self._moves):  # or else its player is what is wrong
                    instead = f"{show(found[0])} is no move" if found else "it is derived of none"
                    yield self._blaming(predicate, f"{name} counts only for a move, and {instead}")

    def _hearing(self) -> Iterator[Fault]:
        if words.SEES_AT_START in self._used & self._outline.following([words.ASKED, words.LOGGED]):
            cause = "sees_at_start/2 is of the time before any move, but depends on the moves"
            yield self._blaming(words.SEES_AT_START, cause)
        if words.HEARD in self._used and self._changing.isdisjoint({words.ANSWER, words.PART, words.CHANCE}):
            given = {(of[0], of[-1]) for each in (words.ANSWER, words.PART) for of in self._program.atoms(*each)}
            heard = [of[:2] for of in self._program.atoms(*words.HEARD) if of[0] in self._asked]
            if heard and given.isdisjoint(heard):
                cause = "{1} is no answer to {0}, so the others hear nothing; the arguments are Move, Answer and Heard"
                yield self._blaming(words.HEARD, cause.format(*map(show, heard[0])))

    def _presentation(self) -> Iterator[Fault]:
        for head in heads_of(self._own, *{words.WORDING} - self._outline.read):
            if head.arguments[0] and head.arguments[0][0] not in words.WORDING_KINDS:
                yield self._at(head, f"the kinds of wording/3 are {listing(words.WORDING_KINDS)}")
        for cell in [cell for cell, literal in self._program.atoms(*words.CELL).items() if literal != TRUE][:1]:
            cause = f"{show(('cell', *cell))} differs between worlds, but the sheet is the same for all"
            yield self._blaming(words.CELL, cause, cell)

    def _state(self) -> Iterator[Fault]:
        cause = "this state grows without end, so each move makes a log slower to read than the last"
        growing = (each for each in self._own if grows_without_bound(each, self._outline))
        for head in heads_of(growing, words.BECOMES_TRUE):
            yield self._at(head, f"{cause}; bound it, as in N < 100")
        mentions = [*heads_of(self._own, words.BECOMES_FALSE), *self._reading(words.TRUE_NOW)]
        cause = "no at_start/1 or becomes_true/1 gives {}, so it is never true"
        yield from self._strays(mentions, self._forms(words.AT_START, words.BECOMES_TRUE), cause)

    def _reading_the_hidden(self) -> Iterator[Fault]:
        hidden = {head.arguments[-2] for head in heads_of(self._own, words.SEEN_AS, words.SEEN_BY_ONE)} - {None}
        for mention in self._reading(words.LOGGED):
            if (form := mention.arguments[1]) and form in hidden:
                cause = f"seen_as hides {signature(form)}, so logged/3 differs from one player's log to another's"
                yield self._at(mention, f"{cause}; keep what you need in the state")

    def _hiding_nothing(self) -> Iterator[Fault]:
        # Beside seen_as/2, the point of seen_as/3 may be to show one player the whole move.
        hiding = words.SEEN_AS if words.SEEN_AS in self._outline.defined else words.SEEN_BY_ONE
        for head in heads_of(self._own, hiding):
            alike = defaultdict(list)
            for *witness, move, seen in self._program.atoms(*head.predicate):
                if move in self._asked and head.arguments[-1] in (None, form_of(seen)):
                    alike[seen, *witness].append(move)
            if set(map(len, alike.values())) == {1}:
                (seen, *_), (move,) = next(iter(alike.items()))
                cause = f"no two moves look alike, so whoever sees {show(seen)} knows it is {show(move)}"
                yield self._at(head, f"this hides nothing: {cause}")
