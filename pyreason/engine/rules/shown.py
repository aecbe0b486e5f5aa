"""A plain clingo program as the rules of a game, whose cells are the atoms and terms that the program shows."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import least_cost
from pyreason.engine.ground.grounding import ground
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Mention, Predicate, Span, predicate_of, signature, spliced
from pyreason.engine.rules.stepping import pattern
from pyreason.engine.terms import Term, parse, show, string_term
from pyreason.errors import LogError

_OWN = "_entry_own_"
SHOWN = "_entry_shown"
OPTIMUM = "the optimum"
_OBJECTIVE = f"{_OWN}objective"
_RESERVED = {("cell", 2), ("holds", 2), ("detail", 1), ("secret", 1), ("weight", 3)}
"""What the engine reads. To a plain program these are names like any other, so its own get a prefix."""
SIGNATURE = re.compile(r"(-? ?_*[a-z][\w']*) ?/ ?(\d+)")
_OPTIMIZES = re.compile(r":~|#m(?:in|ax)imi[sz]e")


class PlainProgram:
    def __init__(self, written: Rules) -> None:
        """Each `#show TERM : BODY` must already have a rule for `SHOWN` in its place."""
        shows = list(map(what_is_shown, written.shows))
        predicates = {(found[1].replace(" ", ""), int(found[2])) for found in map(SIGNATURE.fullmatch, shows) if found}
        shows_all = not predicates and "" not in shows
        objective = []
        optimizes = written.optimal and _OPTIMIZES.search(without_comments(written.text))
        if optimizes:
            from pyreason.engine.rules.syntax import weak_constraints  # slow to import

            objective.append(sandbox.run(f"reading {written.title}", weak_constraints, written.text, _OBJECTIVE))
        whole = _out_of_the_way(written.plus(made_rules("the rules for #minimize", objective)))
        self._terms: set[Term] = set()
        self._atoms: set[str] = set()
        costs = {}
        self.grounded: Program | None = None
        """That of `rules`, where the first grounding lacks only the names of the cells."""
        if shows_all or optimizes or SHOWN in written.text:  # only clingo can say what is shown, and the optimum
            program = ground(whole)
            self._terms = {term for (term,) in program.atoms(SHOWN, 1)}
            self._atoms = {as_typed(each) for each in program.literals if not each.startswith((SHOWN, _OBJECTIVE))}
            predicates |= {predicate_of(parse(atom)) for atom in self._atoms if shows_all}
            is_as_written = whole == written and not self._terms
            if is_as_written and written.constant_names.isdisjoint(name.lstrip("-") for name, _ in predicates):
                self.grounded = _with_cells(program)
            if optimizes:
                costs = sandbox.run(f"optimizing {written.title}", least_cost, program.aspif)
        self.cost = list(costs.values())
        """Of an optimal answer set, as clingo prints it. It is empty where nothing is optimized."""
        self._places = {_place_of(term) for term in self._terms}
        own = len(written.sources)
        self.cited = replace(whole, sources=whole.sources[:own]).plus(_optimum(costs, written.title))
        """The program with its names out of the engine's way, and with the bounds on its cost."""
        cells = {_atom_cell(each, written.constant_names) for each in predicates} | set(map(_term_cell, self._terms))
        lines = ["cell(Place, Item) :- holds(Place, Item).", *sorted(cells)]
        self.rules = self.cited.plus(Rules(whole.sources[own:])).plus(made_rules("the rules for the cells", lines))

    def shown_term(self, text: str) -> str | None:
        """The atom that stands for this text, if it is a term that `#show` makes."""
        with suppress(ValueError):
            if (term := parse(text)) in self._terms:
                return show(("holds", string_term(_place_of(term)), term))
        return None

    def translated(self, condition: Condition) -> Condition:
        """The condition with its atoms renamed as in `rules`. Only the program's own atoms stay among its mentions."""
        atoms = []
        edits = {}
        for mention in condition.mentions:
            typed = bare(condition.body[mention.start : mention.end])
            place = signature(mention.predicate)
            if place in self._places and (typed not in self._atoms or self.shown_term(typed)):
                edits[mention.start, mention.end] = f"holds({string_term(place)}, {typed})"
            else:
                atoms.append(mention)
        body = spliced(condition.body, edits | _prefixes(condition.body, atoms))
        return replace(condition, body=body, mentions=tuple(atoms))


plain_program = lru_cache(maxsize=16)(PlainProgram)


def as_typed(text: str) -> str:
    return text.replace(_OWN, "")


def _with_cells(program: Program) -> Program:
    """Each atom is named as a cell too. clingo would take longer over rules for that than over the program."""
    cells = {f'("{_place_of(parse(atom))}",{atom})': literal for atom, literal in program.literals.items()}
    names = "".join(f"4 0 cell{cell} 0\n4 0 holds{cell} 1 {literal}\n" for cell, literal in cells.items())
    return Program(f"{program.aspif[:-2]}{names}0\n")


def _is_reserved(predicate: Predicate) -> bool:
    return (predicate[0].lstrip("-"), predicate[1]) in _RESERVED


def _out_of_the_way(rules: Rules) -> Rules:
    """Put a prefix on each atom that the engine would read. Every line keeps its number."""
    if not re.search(rf"\b(?:{'|'.join(name for name, _ in _RESERVED)})\b", rules.text):
        return rules
    statements = [each for each in outline_of(rules).statements if each.kind != "declaration"]
    mentions = [mention for each in statements for mention in (*each.heads, *each.body)]
    return rules.with_text(spliced(rules.text, _prefixes(rules.text, mentions)))


def _prefixes(text: str, mentions: Iterable[Mention]) -> dict[Span, str]:
    """Where to insert the prefix on each reserved atom: after its classical negation, if it has one."""
    starts = (text.index(name.lstrip("-"), at) for (name, arity), at, *_ in mentions if _is_reserved((name, arity)))
    return {(at, at): _OWN for at in starts}


def what_is_shown(statement: str) -> str:
    return bare(statement, " ").removeprefix("#show")[:-1].strip()


def _optimum(costs: Mapping[int, int], title: str) -> Rules:
    """No answer set is better than the optimum, so these bounds leave those that equal it at every priority."""
    lines = []
    for priority, cost in costs.items():
        if abs(cost) >= 2**31:
            raise LogError(f"the optimal cost, {cost:,}, does not fit clingo's 32-bit numbers", source=title)
        lines += [
            f"% Only the optimal answer sets count, and at priority {priority} they cost {cost}.",
            f":- #sum {{ Weight, Terms : {_OBJECTIVE}({priority}, Weight, Terms) }} > {cost}.",
        ]
    return made_rules(OPTIMUM, lines)


def _place_of(term: Term) -> str:
    """A number or a string has no signature."""
    return "terms" if re.match(r'-?[\d"#]', show(term)) else signature(predicate_of(term))


def _atom_cell(predicate: Predicate, constants: set[str]) -> str:
    """As a term, the name of a constant would be replaced by its value, so there it gets the prefix."""
    name, arity = predicate
    plain = pattern(predicate)
    prefixed = re.sub("^-?", rf"\g<0>{_OWN}", plain)
    item = prefixed if not arity and name.lstrip("-") in constants else plain
    return f"holds({string_term(signature(predicate))}, {item}) :- {prefixed if _is_reserved(predicate) else plain}."


def _term_cell(term: Term) -> str:
    place = _place_of(term)
    item = show(term) if place == "terms" else pattern(predicate_of(term))
    item = re.sub(r"^(-?\(X0)\)", r"\1,)", item)  # a tuple of one needs its comma
    return f"holds({string_term(place)}, {item}) :- {SHOWN}({item})."
