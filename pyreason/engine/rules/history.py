"""Rules that hold each entry of a log to `answer/2` as it was when the move was made.

An answer may depend on `logged/3`, which then must hold only the earlier entries. So the rules that lead from
`asked/1` or `logged/3` to `answer/2` are copied, with the step as a further argument, as in
`_past_answer(Step, Move, Answer)`. The originals are left for the next move, and a log is still one program.
Where state changes, so are the rules that read `true_now/1`, and the state is carried from each step to the next.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import compress

from pyreason.engine.ground.grounding import MADE, RULE, ground
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, made_rules, shipped_rules, statements_in
from pyreason.engine.rules.outline import Outline, outline_of, sliced, without_rules_for
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.rules.stepping import STEP, past, pattern, stepped, with_heads_prefixed
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    AT_START,
    CHANCE,
    HAPPENED,
    HEARD,
    HEARING,
    LOGGED,
    ME,
    MOVE,
    NEXT_TURN,
    PART,
    PLAYER,
    SEAT,
    SEEN_AS,
    SEEN_BY_ONE,
    SEES_AT_START,
    TRUE_NOW,
    WEIGHT,
    WORLD,
    in_use,
    is_changing,
    only_answers_count,
)
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Term, string_term, text_of

UNSEEN, DONE = "unseen", "done"
OWN_STATE, ALLOWED, IN_PLAY = ("_true_now", 1), ("_allowed", 1), ("_in_play", 1)
"""Of `asp/play.lp`."""
TOLD = ("_seen_by", 4)
"""(Listener, Move, Answer, Heard), for each listener in the facts; `()` is a spectator."""
SPECTATOR: Term = ("",)

_PREAMBLE = f"""\
% The entries, each held to the rules as they stood at its step. Made from the rules above.
#defined logged/3. #defined asked/1. #defined {MADE}/3. #defined _seen/1."""
_IN_PLAY = (ASKED, LOGGED, TRUE_NOW, HAPPENED)
_AT_STEP = {False: f"{MADE}({STEP},_,_)", True: f"_made_step({STEP})"}
CHANCE_ANSWERS = "answer(Move, Answer) :- asked(Move), chance(Move, Answer, N), N + 0 > 0."
_LISTENERS = """\
#defined _seen_listener/1. #defined answer/2. #defined answer/3. #defined heard/4.
_seen_given(Move, Answer) :- asked(Move), answer(Move, Answer).
_seen_given(Move, Answer) :- asked(Move), answer(Move, _, Answer).
_seen_by(Who, Move, Answer, Heard) :- _seen_listener(Who), _seen_given(Move, Answer), heard(Who, Move, Answer, Heard).
_seen_by(Who, Move, Answer, Heard) :-
    _seen_listener(Who), _seen_given(Move, Answer), not heard(Who, Move, Answer, _), {public}."""

# In these, a name in braces opens an atom of that predicate as it stood at Step.
_MY_MOVES = "_made_mine(Step) :- _made(Step, _, _), {_mover}Player), me(Player)."
_INERTIA = """\
% What a move does not change stays as it is, and true wins over false.
NEXT(Step + 1, Fact) :- _made(Step, _, _), _past_asked(Step, _), {STATEbecomes_true}Fact).
NEXT(Step + 1, Fact) :- _past_STATEtrue_now(Step, Fact), _made(Step, _, _), not _made_false(Step, STATEtrue_now(Fact)).
_made_false(Step, STATEtrue_now(Fact)) :- _past_asked(Step, _), {STATEbecomes_false}Fact)."""
_BOUNDS = """\
% A long log comes with the facts that can be true at each step. The grounder would keep every value of a counter.
#defined _made_bounded/1. #defined _made_may/2.
_past_true_now(Step, Fact) :- _made_next(Step, Fact), not _made_bounded(Step).
_past_true_now(Step, Fact) :- _made_next(Step, Fact), _made_may(Step, Fact).
:- _made_next(Step, Fact), _made_bounded(Step), not _made_may(Step, Fact)."""
_CHANGING = f"""\
% The state at each step, and now. A world is one present state.
#defined at_start/1. #defined secret/1. #defined _made_point/1. #defined _seen_listener/1. #defined _made_mine/1.
_made_point(1).
_made_step(Step) :- _made(Step, _, _).
_made_step(1).
_past_true_now(1, Fact) :- at_start(Fact).
_made_now(Last + 1) :- Last = #count {{{{ Step : _made(Step, _, _) }}}}.
true_now(Fact) :- _made_now(Step), _past_true_now(Step, Fact).
detail(true_now(Fact)) :- true_now(Fact).
detail(secret(Term)) :- secret(Term).
% An entry stands for one legal move that looks so, with one of its answers. One that is left out need not be made.
:- logged(Step, _, _), not _past_asked(Step, _).
_made_answer(Step, Move, Answer) :- _past_asked(Step, Move), {{answer}}Move, Answer).
{{{{ _past_happened(Step, Move, Answer) : _made_answer(Step, Move, Answer) }}}} = 1 :- _made_answer(Step, Move, _).
_past_happened(Step, Move, {DONE}) :- _past_asked(Step, Move), not _made_answer(Step, Move, _).
_seen_fits(Step) :- _made(Step, _, {DONE}), _past_asked(Step, Move), not _made_answer(Step, Move, _).
_seen_fits(Step) :- _made(Step, _, Heard), _past_happened(Step, _, Answer), {{fits}}.
:- logged(Step, _, _), _seen(Step), not _seen_fits(Step)."""
_IN_VIEW = "{{ _past_asked(Step, Move) }} :- _made(Step, Move, _), {_allowed}Move)."
_OUT_OF_VIEW = """\
#defined seen_as/2. #defined seen_as/3.
{{ _past_asked(Step, Move) : {_allowed}Move) }} 1 :- _made(Step, _, _).
_seen_by_me(Step, Seen) :- _past_asked(Step, Move), _seen_listener(Who), {seen_by_one}Who, Move, Seen).
_seen_in_part(Step, Seen) :- _seen_by_me(Step, Seen).
_seen_in_part(Step, Seen) :- _past_asked(Step, Move), {seen_as}Move, Seen), not _seen_by_me(Step, _).
_seen_move(Step, Seen) :- _seen_in_part(Step, Seen), not _made_mine(Step).
_seen_move(Step, Move) :- _past_asked(Step, Move), _made_mine(Step).
_seen_move(Step, Move) :- _past_asked(Step, Move), not _seen_in_part(Step, _).
:- _made(Step, Seen, _), _past_asked(Step, _), not _seen_move(Step, Seen)."""
_PRIVATE = """\
% I get the whole answer to my own move, and of another's only what I hear.
_seen_as(Step, Answer, Answer) :- _made_mine(Step), _past_asked(Step, Move), {_seen_given}Move, Answer).
_seen_as(Step, Answer, Heard) :- _past_asked(Step, Move), not _made_mine(Step), {_seen_by}_, Move, Answer, Heard)."""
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
:- _seen_start(Term), me(Player), not {first_sight}Player, Term).
:- _seen_start, me(Player), {first_sight}Player, Term), not _seen_start(Term)."""
_MOST_DISTRIBUTIONS, _CONFLICTS = 2_000, 20_000


def entry_facts(step: int, move: Term, answer: Term | None, in_parts: bool = False) -> list[Term]:
    """Where the rules answer `in_parts`, a tuple may be the parts' answers, in the order of the parts."""
    facts: list[Term] = [(name, step, move, UNSEEN if answer is None else answer) for name in ("logged", MADE)]
    if answer is None:
        return facts
    parts = answer[1:] if isinstance(answer, tuple) and not answer[0] else (answer,)
    return [*facts, ("_seen", step), *(("_seen_part", step, *part) for part in enumerate(parts, 1) if in_parts)]


def bound_facts(step: int, possible: Iterable[Term]) -> list[Term]:
    """No other fact of the state is true before this step, in any world that fits the log."""
    return [("_made_bounded", step), *(("_made_may", step, fact) for fact in possible)]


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
    added = [CHANCE_ANSWERS] * (CHANCE in used) + [_LISTENERS.format(public=public)] * bool(used & HEARING)
    return rules.plus(made_rules("the rules for the answers", added))


def with_first_sight(rules: Rules) -> Rules:
    """The rules before the first move, held to `I see:`."""
    return rules.plus(made_rules("what I see", ["#defined me/1.", _AT_START.format(first_sight="sees_at_start(")]))


def with_defaults(rules: Rules, seating: tuple[Term, ...] = ()) -> Rules:
    """The rules, and `asp/play.lp` with the facts that fit them."""
    lines = ["_several. _seat(Player, Seat) :- seat(Player, Seat)." if seating else "_seat(me, 1)."]
    if NEXT_TURN in in_use(rules, seating):
        lines.append("_calls_each_turn.")
    if is_changing(rules):
        outline = outline_of(rules)
        moving = outline.following([ASKED, HAPPENED])
        lines.append("_changing.")
        for test in _tests_in_play(outline):
            if test.reads & moving:
                lines += [f"_becomes_true(broken) {test.text}", "_broken :- _true_now(broken)."]
            else:
                lines.append(f"_broken {test.text}")
    return rules.plus(shipped_rules("play.lp")).plus(made_rules("the kind of game", lines))


def with_choices_apart(rules: Rules) -> Rules:
    """Where state changes, give each predicate that is both chosen and derived a twin that is only chosen.

    Raises RuleError for what the language of changing state does not have.
    """
    outline = outline_of(rules)
    changing = outline.following(_IN_PLAY)
    of_moves = outline.following([ASKED, HAPPENED, LOGGED], but=WORLD)
    of_one_player = outline.following({ME} - outline.defined)
    for each in outline.statements:
        if each.kind == "choice" and each.reads & changing:
            cause = "this choice hangs on the state or a move, but only the start is chosen; later luck is chance/3"
        elif AT_START in each.derives and each.reads & changing:
            cause = "at_start/1 cannot hang on the state or on a move, as it comes before them"
        elif WEIGHT in each.derives and each.reads & of_moves:
            cause = "where state changes, weight/3 weighs the starts and cannot hang on a move; later luck is chance/3"
        elif each.kind == "constraint" and each.reads & changing and not each.text.startswith(":-"):
            cause = 'a constraint on the state or a move must have an empty head, as in ":- BODY."'
        elif MOVE in each.derives and each.reads & of_one_player:
            cause = "where state changes, every player's move must be legal, so move/1 cannot hang on me/1; use mover/2"
        elif PART in each.derives and (ASKED in each.reads or each.reads & changing):
            cause = "where state changes, an answer has no parts; make it one tuple, with answer/2"
        else:
            continue
        raise RuleError(rules.fault(each, cause))
    mixed = outline.chosen & changing
    choices = [each for each in outline.statements if each.kind == "choice" and each.derives & mixed]
    lines = [f"{bare(with_heads_prefixed(each, mixed, '_made_'), ' ')} % line {each.line}" for each in choices]
    lines += [f"{pattern(each)} :- {pattern(each, f'_made_{each[0]}')}." for each in sorted(mixed)]
    return rules.without(each.span for each in choices).plus(made_rules("the choices", lines))


def condition_at(rules: Rules, step: int, facts: Iterable[Term]) -> list[Term]:
    """The facts of a condition, made to hold just before an earlier step of a changing game."""
    changing = outline_of(rules).following(_IN_PLAY)
    moved = list[Term]([("_made_point", step)])
    for fact in facts:
        if isinstance(fact, tuple) and fact[0] == RULE:
            (statement,) = statements_in(text_of(fact[1]))
            fact = RULE, string_term(stepped(statement, changing, f"{STEP} = {step}"))
        moved.append(fact)
    return moved


@lru_cache(maxsize=16)
def with_evidence(rules: Rules, seating: tuple[Term, ...] = ()) -> Rules:
    """The rules, and those that make `entry_facts` count. `seating` is `player/1` and `seat/2`, for several players."""
    used = in_use(rules, seating)
    changes = is_changing(rules)
    templates = list(_templates(rules, seating))
    own = with_answers(without_rules_for(rules, {WEIGHT}) if changes else rules, seating)
    named = {each[0]: each for each in (ANSWER, CHANCE, TOLD, ("_seen_given", 2), ("_mover", 1), ALLOWED, SEEN_AS)}
    named |= {name: (name, 1) for name in ("becomes_true", "becomes_false", "_becomes_true", "_becomes_false")}
    named |= {"part": PART, "seen_by_one": SEEN_BY_ONE}
    wanted = {predicate for name, predicate in named.items() if any(f"{{{name}}}" in each for each in templates)}
    steps, copies = _copies(with_defaults(own, seating) if seating or changes else own, own, wanted, changes)
    atoms = {name: f"{past(each[0])}(Step, " if each in steps else f"{each[0]}(" for name, each in named.items()}
    atoms["fits"] = "_seen_as(Step, Answer, Heard)" if used & HEARING else "Answer = Heard"
    atoms["first_sight"] = "_past_sees_at_start(1, " if changes and SEES_AT_START in steps else "sees_at_start("
    lines = [_PREAMBLE, *copies, *(template.format_map(atoms) for template in templates)]
    return own.plus(made_rules("the rules for the entries", lines))


def _templates(rules: Rules, seating: tuple[Term, ...]) -> Iterator[str]:
    used = in_use(rules, seating)
    outline = outline_of(rules)
    changes = is_changing(rules)
    private = bool(used & HEARING)
    answers = outline.defined & {ANSWER, PART} | ({ANSWER} if CHANCE in used else set())
    yield from ["#defined me/1."] * bool(seating) + [_MY_MOVES] * bool(seating and (private or changes))
    if private or changes:
        yield _INERTIA.replace("STATE", "_").replace("NEXT", "_past__true_now")
    yield from [_AT_START] * (SEES_AT_START in used) + [_PRIVATE] * private
    if changes:
        hidden = seating and outline.defined & {SEEN_AS, SEEN_BY_ONE}
        yield _INERTIA.replace("STATE", "").replace("NEXT", "_made_next")
        yield from (_BOUNDS, _CHANGING, _OUT_OF_VIEW if hidden else _IN_VIEW)
        return
    yield "_past_asked(Step, Move) :- _made(Step, Move, _)."
    if CHANCE in used:
        yield _LIKELIHOOD
    if private:
        yield from [_HEARD_WHOLE] * (ANSWER in answers) + [_UNHEARD_PART] * (PART in answers)
    if PART in answers:
        yield _IN_PARTS.replace("{fits}", "_seen_part_as(Step, Answer, Heard)") if private else _IN_PARTS
    misfits = ["not {answer}Move, Answer)"] if ANSWER in answers and not private else []
    if PART in answers or (private and bool(answers)):
        misfits.append("not _seen_fits(Step)")
    if misfits:
        yield f":- logged(Step, Move, Answer), _seen(Step), {', '.join(misfits)}."


def _copies(rules: Rules, own: Rules, wanted: set[Predicate], changes: bool) -> tuple[set[Predicate], list[str]]:
    """The predicates that take a step, and copies of the rules for them. Each copy names its original's line.

    `own` are those of the `rules` that stay in the program. Of the others, it has only what the copies need.
    """
    whole = outline_of(rules)
    kept = len(outline_of(own).statements)
    known = whole.defined | {*_IN_PLAY, OWN_STATE, PLAYER, SEAT, ME}
    outline = Outline([*whole.statements[:kept], *(each for each in whole.statements[kept:] if each.needs <= known)])
    asking = outline.following([ASKED], but=outline.chosen & WORLD)
    # What is chosen for a move is chosen anew each time that it is made. Any other choice is made once a game.
    changing = outline.following([*(_IN_PLAY if changes else (ASKED, LOGGED)), OWN_STATE], but=outline.chosen - asking)
    tests = [each for each in outline.statements if each.kind == "constraint" and each.reads & asking]
    tests += [each for each in _tests_in_play(outline) if changes and each not in tests]
    needed = outline.needed_for(wanted.union(*(test.reads for test in tests)), but=outline.defined - changing)
    steps = changing if changes else needed & changing
    lines = []
    for index, each in enumerate(outline.statements):
        # A test binds only while its entry is switched on; a definition can stay, and so be simplified by the grounder.
        if each in tests:
            guard = f"logged({STEP},_,_)"
        elif each.kind in ("rule", "choice") and each.derives & steps and (index < kept or each.derives & needed):
            guard = f"_made_point({STEP})" if not each.derives & needed else _AT_STEP[changes]
        else:
            if index >= kept and not each.derives & changing:
                lines.append(each.text)
            continue
        lines.append(bare(stepped(each, steps, guard), " ") + f" % line {each.line}" * (index < kept))
    if LOGGED in steps & outline.read:
        lines.append(f"_past_logged(Step, Earlier, M, A) :- {MADE}(Step, _, _), {MADE}(Earlier, M, A), Earlier < Step.")
    return steps, lines


def _tests_in_play(outline: Outline) -> list[Statement]:
    """The constraints that every state and every move must meet."""
    changing = outline.following(_IN_PLAY)
    return [each for each in outline.statements if each.kind == "constraint" and each.reads & changing]


def sum_facts(rules: Rules, seating: tuple[Term, ...], step: int, move: Term, answer: Term) -> list[Term]:
    """Facts for an entry that list the values which the sums of its move's `chance/3` weights can take.

    Without them the grounder makes a rule for every sum of any of the weights: thousands, where the worlds give a
    dozen. There are no facts where the header alone does not tell the values.
    """
    totals = set()
    shares = set()
    for weights in _distributions(rules, seating, move):
        totals.add(weights.total())
        own = {weights[answer]}
        if in_use(rules, seating) & HEARING:  # what I heard may stand for any of the answers
            own = {0}
            for weight in weights.values():
                own |= {share + weight for share in own}
        shares |= own
    return [
        (name, step, each) for name, sums in (("_made_total", totals), ("_made_share", shares)) for each in sorted(sums)
    ]


@lru_cache(maxsize=1024)
def _distributions(rules: Rules, seating: tuple[Term, ...], move: Term) -> list[Counter[Term]]:
    """Each way in which some world weighs the move's answers."""
    if CHANCE in outline_of(rules).following([LOGGED, ME]) or not only_answers_count(rules):
        return []
    program = ground(sliced(rules, [CHANCE]), [*seating, ("asked", move)])
    atoms = {
        (answer, weight): literal
        for (own, answer, weight), literal in program.atoms(*CHANCE).items()
        if own == move and isinstance(weight, int) and weight > 0
    }
    try:
        truth = Solver(program, atoms.values()).listing((), _MOST_DISTRIBUTIONS + 1, _CONFLICTS)
    except OutOfBudgetError:
        return []
    if truth.shape[1] > _MOST_DISTRIBUTIONS:
        return []
    return [sum((Counter({answer: weight}) for answer, weight in compress(atoms, true)), Counter()) for true in truth.T]
