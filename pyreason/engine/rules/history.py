"""Rules that hold each entry of a log to `answer/2` as it was when the move was made.

An answer may depend on `logged/3`, which then must hold only the earlier entries. So the rules that lead from
`asked/1` or `logged/3` to `answer/2` are copied, with the step as a further argument, as in
`_past_answer(Step, Move, Answer)`. The originals are left for the next move, and a log is still one program.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache

from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounding import MADE
from pyreason.engine.rules import syntax
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.outline import Outline, outline_of
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    CHANCE,
    HEARD,
    HEARING,
    LOGGED,
    LOSING,
    MOVER,
    NEXT_TURN,
    PART,
    SEES_AT_START,
    WORLD,
    in_use,
)
from pyreason.engine.terms import Term

UNSEEN = "unseen"
MADE_BY, PUT_OUT = ("_made_by", 2), ("_made_out", 2)
"""With several players: (Step, Player) for who made each move, and for who was put out by it."""
TOLD = ("_seen_by", 4)
"""(Listener, Move, Answer, Heard), for each listener in the facts; `()` is a spectator."""
SPECTATOR: Term = ("",)

_PREAMBLE = f"""\
% The entries, each held to the rules as they stood at its step. Made from the rules above.
#defined logged/3. #defined asked/1. #defined {MADE}/3. #defined _seen/1."""
_CHANCE_ANSWERS = "answer(Move, Answer) :- asked(Move), chance(Move, Answer, N), N + 0 > 0."
_LISTENERS = """\
#defined _seen_listener/1. #defined answer/2. #defined answer/3. #defined heard/4.
_seen_given(Move, Answer) :- asked(Move), answer(Move, Answer).
_seen_given(Move, Answer) :- asked(Move), answer(Move, _, Answer).
_seen_by(Who, Move, Answer, Heard) :- _seen_listener(Who), _seen_given(Move, Answer), heard(Who, Move, Answer, Heard).
_seen_by(Who, Move, Answer, Heard) :-
    _seen_listener(Who), _seen_given(Move, Answer), not heard(Who, Move, Answer, _), {public}."""

# In these, a name in braces opens an atom of that predicate as it stood at Step.
_MOVERS = """\
% Who made each move: its one mover, or else whoever of its movers came first in turn.
_made_may(Step, Player) :- _made(Step, Move, _), {mover}Move, Player), player(Player).
_made_among(Step, Player) :- _made_may(Step, Player).
_made_among(Step, Player) :- _made(Step, _, _), player(Player), not _made_may(Step, _).
_made_shared(Step) :- _made_among(Step, One), _made_among(Step, Other), One < Other.
_made_by(Step, Player) :- _made_among(Step, Player), not _made_shared(Step).
_made_by(Step, Player) :-
    _made_shared(Step), _made_among(Step, Player), _made_before(Step, Player, Rival) : _made_among(Step, Rival).
_made_out(Step, Player) :- _made_by(Step, Player), _made(Step, Move, _), {losing}Move).
% No `not` stands on the way from one step to the next, so the grounder settles all that the log does.
_made_by_turn :- _made_shared(_).
_made_after(1, 0) :- _made_by_turn.
_made_after(Step + 1, Seat) :- _made_by_turn, _made_by(Step, Player), seat(Player, Seat).
_made_in(1, Player) :- _made_by_turn, player(Player).
_made_in(Step + 1, Player) :- _made_in(Step, Player), _made_by(Step, Other), Other != Player.
_made_in(Step + 1, Player) :- _made_in(Step, Player), _made(Step, Move, _), not {losing}Move).
_made_gone(Step + 1, Player) :- _made_by_turn, _made_out(Step, Player).
_made_gone(Step + 1, Player) :- _made_gone(Step, Player), _made(Step, _, _).
_made_before(Step, Player, Rival) :-
    _made_shared(Step), _made_waits(Step, Player, Wait), _made_waits(Step, Rival, Other), Wait <= Other.
_made_rank(Step, Player, 0) :- _made_in(Step, Player), {next_turn}Player).
_made_rank(Step, Player, 1) :- _made_in(Step, Player), not {next_turn}Player).
_made_rank(Step, Player, 2) :- _made_gone(Step, Player).
_made_waits(Step, Player, (Rank, Seat + Seats * (1 - Later))) :-
    _made_rank(Step, Player, Rank), _made_after(Step, Last), seat(Player, Seat),
    Seats = #count {{ Other : player(Other) }}, Later = #count {{ 1 : Seat > Last }}."""
_PRIVATE = """\
% I get the whole answer to my own move, and of another's only what I hear.
_made_mine(Step) :- _made_by(Step, Player), me(Player).
_seen_as(Step, Answer, Answer) :- _made_mine(Step), _made(Step, Move, _), {_seen_given}Move, Answer).
_seen_as(Step, Answer, Heard) :- _made(Step, Move, _), not _made_mine(Step), {_seen_by}_, Move, Answer, Heard)."""
_HEARD_WHOLE = "_seen_fits(Step) :- _made(Step, Move, Heard), {answer}Move, Answer), _seen_as(Step, Answer, Heard)."
_IN_PARTS = """\
#defined _seen_part/3.
_seen_turn(Step, Part) :- _made(Step, Move, _), {part}Move, Part, _).
_seen_fits(Step, N) :-
    _seen_part(Step, N, Heard), _made(Step, Move, _), {part}Move, Part, Answer), {fits},
    #count {{ Other : _seen_turn(Step, Other), Other <= Part }} = N.
_seen_fits(Step) :-
    _seen_part(Step, Last, _), not _seen_part(Step, Last + 1, _), #count {{ Part : _seen_turn(Step, Part) }} = Last,
    _seen_fits(Step, N) : N = 1..Last."""
_UNHEARD_PART = """\
_seen_part_as(Step, Answer, Heard) :- _seen_as(Step, Answer, Heard).
_seen_part_as(Step, Answer, unseen) :- _made(Step, Move, _), {part}Move, _, Answer), not _seen_as(Step, Answer, _)."""
_LIKELIHOOD = """\
% The chance of what was seen, over that of every answer. As two factors, these ground to far fewer atoms than as one.
#defined _made_share/2. #defined _made_total/2.
_seen_chance(Step, Answer, N) :- _seen(Step), _made(Step, Move, _), {chance}Move, Answer, N), N + 0 > 0.
_seen_fitting(Step, Answer, N) :- _seen_chance(Step, Answer, N), _made(Step, _, Heard), {fits}.
_seen_share(Step, Sum) :- _made_share(Step, Sum), #sum {{ N, Answer : _seen_fitting(Step, Answer, N) }} = Sum.
_seen_total(Step, Sum) :- _made_total(Step, Sum), #sum {{ N, Answer : _seen_chance(Step, Answer, N) }} = Sum.
_seen_any_sum(Step) :- _seen(Step), not _made_total(Step, _).
_seen_share(Step, Sum) :- _seen_any_sum(Step), Sum = #sum {{ N, Answer : _seen_fitting(Step, Answer, N) }}.
_seen_total(Step, Sum) :- _seen_any_sum(Step), Sum = #sum {{ N, Answer : _seen_chance(Step, Answer, N) }}.
weight(_seen_share(Step), Share, 1) :- _seen_share(Step, Share), Share > 0.
weight(_seen_total(Step), 1, Total) :- _seen_total(Step, Total), Total > 0, _seen_fitting(Step, _, _)."""
_AT_START = """\
% "I see:" is all that I see.
#defined _seen_start/0. #defined _seen_start/1.
:- _seen_start(Term), me(Player), not sees_at_start(Player, Term).
:- _seen_start, me(Player), sees_at_start(Player, Term), not _seen_start(Term)."""


def entry_facts(step: int, move: Term, answer: Term | None, in_parts: bool = False) -> list[Term]:
    """Where the rules answer `in_parts`, a tuple may be the parts' answers, in the order of the parts."""
    facts: list[Term] = [(name, step, move, UNSEEN if answer is None else answer) for name in ("logged", MADE)]
    if answer is None:
        return facts
    parts = answer[1:] if isinstance(answer, tuple) and not answer[0] else (answer,)
    return [*facts, ("_seen", step), *(("_seen_part", step, *part) for part in enumerate(parts, 1) if in_parts)]


def view_facts(me: Term | None, seen_at_start: Collection[Term] | None = None) -> list[Term]:
    """Whose log it is, in a game for several: a player's, or with None a spectator's."""
    facts: list[Term] = [listener_fact(me)] if me is None else [("me", me), listener_fact(me)]
    if seen_at_start is not None:
        facts += ["_seen_start", *(("_seen_start", term) for term in seen_at_start)]
    return facts


def listener_fact(player: Term | None) -> Term:
    return "_seen_listener", SPECTATOR if player is None else player


def with_answers(rules: Rules, seating: tuple[Term, ...] = ()) -> Rules:
    """The rules, and those that derive `answer/2` from `chance/3`, and `TOLD` from `heard/3` and `heard/4`."""
    used = in_use(rules, seating)
    public = "heard(Move, Answer, Heard)" if HEARD in used else "Heard = Answer"
    added = [_CHANCE_ANSWERS] * (CHANCE in used) + [_LISTENERS.format(public=public)] * bool(used & HEARING)
    return _plus(rules, "the rules for the answers", added) if added else rules


@lru_cache(maxsize=16)
def with_evidence(rules: Rules, seating: tuple[Term, ...] = ()) -> Rules:
    """The rules, and those that make `entry_facts` count. `seating` is `player/1` and `seat/2`, for several players."""
    used = in_use(rules, seating)
    private, templates = bool(used & HEARING), _templates(rules, seating)
    rules = with_answers(rules, seating)
    wanted = {ANSWER, PART, *used & {CHANCE}, *([TOLD] if private else []), *([MOVER, NEXT_TURN] if seating else [])}
    stepped, copies = _copies(rules, wanted | (used & {LOSING} if seating else set()))

    def opening(predicate: Predicate) -> str:
        return f"{_renamed(predicate)}(Step, " if predicate in stepped else f"{predicate[0]}("

    atoms = {each[0]: opening(each) for each in (ANSWER, CHANCE, MOVER, NEXT_TURN, LOSING, TOLD, ("_seen_given", 2))}
    atoms |= {"part": opening(PART), "fits": "_seen_as(Step, Answer, Heard)" if private else "Answer = Heard"}
    lines = [_PREAMBLE, *copies, *(template.format_map(atoms) for template in templates)]
    return _plus(rules, "the rules for the entries", lines)


def _plus(rules: Rules, name: str, lines: list[str]) -> Rules:
    return rules.plus(Rules((Source(name, "\n".join(lines), shipped=True),)))


def _templates(rules: Rules, seating: tuple[Term, ...]) -> Iterator[str]:
    used, outline = in_use(rules, seating), outline_of(rules)
    private = bool(used & HEARING)
    answers = outline.defined & {ANSWER, PART} | ({ANSWER} if CHANCE in used else set())
    if seating:
        yield "#defined me/1. #defined mover/2. #defined next_turn/1. #defined losing/1."
        yield _MOVERS
    if SEES_AT_START in used:
        yield _AT_START
    if CHANCE in used:
        yield _LIKELIHOOD
    if private:
        yield _PRIVATE
        yield from [_HEARD_WHOLE] * (ANSWER in answers) + [_UNHEARD_PART] * (PART in answers)
    if PART in answers:
        yield _IN_PARTS.replace("{fits}", "_seen_part_as(Step, Answer, Heard)") if private else _IN_PARTS
    misfits = ["not {answer}Move, Answer)"] * (ANSWER in answers and not private)
    misfits += ["not _seen_fits(Step)"] * (PART in answers or (private and bool(answers)))
    if misfits:
        yield f":- logged(Step, Move, Answer), _seen(Step), {', '.join(misfits)}."


def _renamed(predicate: Predicate) -> str:
    return f"_past_{predicate[0].lstrip('-')}"


def _copies(rules: Rules, wanted: set[Predicate]) -> tuple[set[Predicate], list[str]]:
    """(the predicates that take a step, the rules for them). A copy ends in a comment with its original's line."""
    outline = outline_of(rules)
    stepped, tests = _stepped(outline, wanted)
    step = "Step"
    while step in rules.text:
        step += "'"
    # A test binds only while its entry is switched on; a definition can stay, and so be simplified by the grounder.
    chosen = dict.fromkeys(tests, f"logged({step},_,_)")
    for index, statement in enumerate(outline.statements):
        if statement.kind in ("rule", "choice") and statement.derives & stepped:
            chosen[index] = f"{MADE}({step},_,_)"
    lines = []
    if ASKED in stepped:
        lines.append(f"_past_asked(Step, Move) :- {MADE}(Step, Move, _).")
    if LOGGED in stepped:
        lines.append(f"_past_logged(Step, Earlier, M, A) :- {MADE}(Step, _, _), {MADE}(Earlier, M, A), Earlier < Step.")
    renamed = {predicate: _renamed(predicate) for predicate in stepped}
    copies = sandbox.run(f"reading {rules.title}", syntax.with_step, rules.text, chosen, renamed, step)
    lines += [f"{copy} % line {outline.statements[index].line}" for index, copy in zip(chosen, copies, strict=True)]
    return stepped, lines


def _stepped(outline: Outline, wanted: set[Predicate]) -> tuple[set[Predicate], list[int]]:
    """(the predicates that need a step, the constraints that must hold at each step)."""
    chosen = {head for statement in outline.statements if statement.kind == "choice" for head in statement.derives}
    asking = outline.following([ASKED], but=chosen & WORLD)
    # What is chosen for a move is chosen anew each time that it is made. Any other choice is made once a game.
    changing = outline.following([ASKED, LOGGED], but=chosen - asking)
    tests = {
        index: statement
        for index, statement in enumerate(outline.statements)
        if statement.kind == "constraint" and statement.reads & asking
    }
    wanted = wanted.union(*(test.reads for test in tests.values()))
    return outline.needed_for(wanted, but=outline.defined - changing) & changing, list(tests)
