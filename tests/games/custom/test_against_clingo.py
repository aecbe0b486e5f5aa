"""Made-up games with every optional predicate, against plain clingo run on one world and one move at a time."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from random import Random

import clingo
import pytest

from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.play.host import Seeds
from pyreason.play.turn import turn_of

PLAYERS = ("ann", "bob", "cat")
WORLDS = [tuple(zip((*PLAYERS, "table"), cards, strict=True)) for cards in permutations(range(1, 5))]
DEAL = """
place(ann; bob; cat; table). cell(P, 1..4) :- place(P).
{ holds(P, N) : cell(P, N) } = 1 :- place(P). :- N = 1..4, not holds(_, N).
"""
MOVES = """
act(P, ask(P, Q, 1..3); P, roll(P); P, name(P, 1..4)) :- player(P), player(Q), P != Q.
move(M) :- act(_, M).
answer(ask(P, Q, N), over(K)) :- asked(ask(P, Q, N)), holds(Q, K), K > N.
answer(ask(P, Q, N), no) :- asked(ask(P, Q, N)), holds(Q, K), K <= N.
answer(name(P, N), right) :- asked(name(P, N)), holds(table, N).
answer(name(P, N), wrong) :- asked(name(P, N)), not holds(table, N).
"""
OPTIONS = [
    (
        "answer(roll(P), over(1..K)) :- asked(roll(P)), holds(table, K).",
        "chance(roll(P), over(1), K; roll(P), over(2), 2; roll(P), no, K / 2) :- asked(roll(P)), holds(table, K).",
        "chance(roll(P), over(K), 3; roll(P), no, 1 + S) :- holds(table, K), player(P), S = { logged(_, _, no) }.",
    ),
    ("", "sees_at_start(P, N) :- player(P), holds(P, N).", "sees_at_start(P, N) :- player(P), holds(P, N), N > 2."),
    ("", "mover(M, P) :- act(P, M).", "mover(M, (P; bob)) :- act(P, M)."),
    (
        "",
        "heard(M, over(1..4), yes; M, no, no; M, wrong, wrong) :- asked(M).",
        "heard(M, over(K), K \\ 2) :- answer(M, over(K)). heard(M, no, (0; 1)) :- asked(M).",
    ),
    ("", "heard(Q, ask(P, Q, N), A, A) :- answer(ask(P, Q, N), A).", "heard(cat, M, A, noise) :- answer(M, A)."),
    ("", "next_turn(Q) :- logged(S, ask(_, Q, 2), _), not logged(S + 1, _, _)."),
    ("", "winning(M) :- answer(M, right). losing(M) :- answer(M, wrong)."),
]


def made_up(seed):
    draw = Random(seed)
    return DEAL + MOVES + "\n".join(draw.choice(options) for options in OPTIONS)


@cache
def atoms(rules, world, history, move=None):
    """By predicate, each as a tuple of printed arguments."""
    facts = [f"player({each}). seat({each}, {seat})." for seat, each in enumerate(PLAYERS, 1)]
    facts += [f"holds({place}, {card})." for place, card in world] + [f"asked({move})."] * bool(move)
    facts += [f"logged({step}, {made}, {answer or 'unseen'})." for step, (made, answer) in enumerate(history, 1)]
    control = clingo.Control(["--warn=none"])
    control.add(rules.replace(DEAL, "") + " ".join(facts))
    control.ground([("base", [])])
    found = {}
    with control.solve(yield_=True) as models:
        for symbol in next(iter(models)).symbols(atoms=True):
            found.setdefault(f"{symbol.name}/{len(symbol.arguments)}", []).append(tuple(map(str, symbol.arguments)))
    return found


def mover_of(true, move, last, out):
    movers = [player for own, player in true.get("mover/2", ()) if own == move] or PLAYERS
    start = PLAYERS.index(last) + 1 if last else 0
    order = [player for player in (PLAYERS * 2)[start : start + 3] if player in movers]
    return min(order, key=lambda player: 2 if player in out else (player,) not in true.get("next_turn/1", ()))


def heard_of(rules, true, move, answer, listener):
    own = [heard for *of, heard in true.get("heard/4", ()) if of == [listener, move, answer]]
    public = [heard for *of, heard in true.get("heard/3", ()) if of == [move, answer]]
    return own or (public if "heard(M" in rules else [answer])


def likelihood(rules, world, me, seen, entries):
    if seen is not None and seen != {
        term for who, term in atoms(rules, world, ()).get("sees_at_start/2", ()) if who == me
    }:
        return 0
    weight, last, out = Fraction(1), None, set()
    for step, (move, got) in enumerate(entries):
        true = atoms(rules, world, entries[:step], move)
        last = mover_of(true, move, last, out)
        out |= {last} if (move,) in true.get("losing/1", ()) else set()
        chances = {answer: int(n) for own, answer, n in true.get("chance/3", ()) if own == move and int(n)}
        answers = chances or [answer for own, answer in true["answer/2"] if own == move]
        # Rules that read answer/2 see those of chance/3 too.
        true = (
            atoms(rules + "answer(M, A) :- asked(M), chance(M, A, N), N > 0.", world, entries[:step], move)
            if chances
            else true
        )
        fitting = [each for each in answers if got in ([each] if last == me else heard_of(rules, true, move, each, me))]
        if got is not None:
            weight *= (
                Fraction(sum(chances[each] for each in fitting), sum(chances.values())) if chances else bool(fitting)
            )
    return weight


def odds_by_clingo(rules, text):
    header = dict(line.split(": ") for line in text.split("\n\n")[0].splitlines())
    entries = tuple(
        (move, answer or None)
        for move, _, answer in (line.partition(": ") for line in text.split("\n\n")[1].splitlines())
    )
    seen = set(header["I see"].split("; ")) - {"nothing"} if "I see" in header else None
    weights = {world: likelihood(rules, world, header.get("me", "").lower(), seen, entries) for world in WORLDS}
    cells = Counter()
    for world, weight in weights.items():
        cells.update(dict.fromkeys(world, weight))
    return {cell: float(weight / sum(weights.values())) for cell, weight in cells.items() if weight}


def odds_of(knowledge):
    cells = knowledge.program.atoms("holds", 2)
    return {cell: tally.p for cell, tally in zip(cells, knowledge.tally(list(cells.values())), strict=True) if tally.p}


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 60))])
def test_every_seat_knows_what_clingo_gives_for_its_log(seed, tmp_path):
    rules, draw = made_up(seed), Random(seed)
    (tmp_path / "game.lp").write_text(rules)
    match = match_of(str(tmp_path / "game.lp"), "random,random,random", seed, setup="players: Ann, Bob, Cat\n")
    state = (host := match.host).start(Seeds(seed, 1))
    for _ in range(4):
        if state.decision:
            kind = draw.choice(["ask", "ask", "roll", "roll", "name"])
            state.apply(draw.choice([move for move in state.decision.moves if move[0] == kind]))
    for seat in (seed % 3, None):
        log = read_log(text := host.log_text(state, seat), folder=tmp_path)
        expected = odds_by_clingo(rules, text)
        assert odds_of(log.knowledge) == pytest.approx(expected)
        assert {("holds", *cell) for cell in expected} >= set(state.world())
        if seat is not None:
            assert odds_of(host.view(state.seats[seat]).sheet.knowledge) == pytest.approx(expected)
            assert {cell: state.seats[seat].belief.odds(cell) for cell in expected} == pytest.approx(expected)
        if state.decision and "losing" not in rules:
            assert turn_of(log).player == host.name(state.decision.player)
