"""For each predicate of play, a house rule changes the arena, the advice and `turn` alike."""

import pytest

import pyreason
from pyreason.games.clue.events import Accusation, CardQuestion, Suggestion
from pyreason.games.matches import match_of
from tests.games.clue.played import column, hands, house, moves, winners

DECK = "suspects: Plum, Green, White\nweapons: Rope, Pipe, Axe, Wrench, Dagger\n"
ROOMS = "rooms: A1, B2, C3, D4, E5, F6, G7, H8\n"
SETUPS = {
    "kripke-clue": DECK,
    "clue": DECK + "rooms: Hall\n",
    "ultimate-detective": DECK + ROOMS + "hands: 5, 4, 4\n",
    "generalized-clue": "hands: 2\nhidden: 2\n",
}
ROUND = "Ann suggests Green, Pipe: Bob passes\nBob suggests White, Axe: Cat shows\n"
SOLVED = "envelope has Green, Dagger\n"


def played(rule, game="kripke-clue", seat="unknown", count=6):
    match = match_of(game, [seat] * 3, 1, setup=SETUPS[game], options=house(rule))
    return [match.play(number) for number in range(1, count + 1)]


def stands(rule, entries="", game="kripke-clue", me="me: Ann\n", **options):
    """(turn, advice)."""
    position = pyreason.loads(f"game: {game}\nplayers: Ann, Bob, Cat\n{SETUPS[game]}{me}{entries}", program=rule)
    return position.turn().to_dict(), position.advise(top=500, **options).to_dict()


def advised(advice):
    return [move["move"] for move in advice["moves"]]


def test_without_a_house_rule():
    turn, advice = stands("")
    assert (turn["over"], turn["player"], turn["decision"], turn["scores"]) == (False, "Ann", "suggest", {})
    assert sorted(move for move in turn["moves"] if "suggests" in move) == sorted(advised(advice))
    assert len(advised(advice)) == 15
    assert stands("", ROUND)[0] | {"player": "Cat", "moves": []} == stands("", ROUND)[0]
    assert advised(stands("", SOLVED)[1]) == ["Ann accuses Green, Dagger"]
    assert "Ann accuses Green, Dagger" in stands("", SOLVED)[0]["moves"]


def test_forbidden_suggestions():
    rule = "forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), names(Cards, rope)."
    assert not any("Rope" in move.cards for game in played(rule) for move in moves(game))
    turn, advice = stands(rule)
    assert sorted(move for move in turn["moves"] if "suggests" in move) == sorted(advised(advice))
    assert len(advised(advice)) == 12


def test_forbidden_accusations():
    rule = "forbidden(accuse(P, Cards)) :- proposed(accuse(P, Cards))."
    [game] = played(rule, count=1)
    assert (moves(game, Accusation), winners(game), column(game, "rounds")[0]) == ([], [], 100)
    turn, advice = stands(rule, SOLVED)
    assert not any("accuses" in move for move in (*turn["moves"], *advised(advice)))
    assert not advice["accusation"]["now"]


def test_a_player_with_no_legal_suggestion_is_skipped():
    rule = "forbidden(suggest(ann, Cards)) :- proposed(suggest(ann, Cards))."
    assert {move.player for game in played(rule) for move in moves(game)} == {"Bob", "Cat"}
    turn, advice = stands(rule)
    assert (turn["decision"], advised(advice)) == ("skip", [])


@pytest.mark.parametrize("name", ["rope", "bob"])
def test_a_constant_may_not_have_the_name_of_a_card_or_a_player(name):
    with pytest.raises(pyreason.LogError, match=f"the #const {name} has the name of"):
        played(f"#const {name} = 3.", count=1)


def test_next_turn():
    rule = "next_turn(cat) :- refereeing, not last_turn(_)."
    assert [move.player for move in moves(played(rule)[0])[:3]] == ["Cat", "Ann", "Bob"]
    turn, advice = stands(rule, me="")
    assert (turn["player"], advised(advice)[0].split()[0]) == ("Cat", "Cat")


def test_winning():
    rule = "winning(Move) :- answer(Move, nobody)."
    assert all(winners(game) == [moves(game, Suggestion | Accusation)[-1].player] for game in played(rule))
    assert any(not moves(game, Accusation) for game in played(rule))
    assert stands(rule)[1]["moves"][0]["p_win"] > 0
    turn, advice = stands(rule, ROUND)
    assert (turn["over"], turn["winners"], advised(advice)) == (True, ["Ann"], [])
    assert advice["notes"] == ["The game is over: Ann won by a house rule."]


def test_losing():
    rule = "losing(suggest(ann, Cards)) :- asked(suggest(ann, Cards))."
    assert all(column(game, "suggestions")[0] == 1 and "Ann" not in winners(game) for game in played(rule))
    assert {move["p_lose"] for move in stands(rule)[1]["moves"]} == {1}
    turn, advice = stands(rule, ROUND + "Cat suggests Plum, Rope: Ann shows\n")
    assert (turn["player"], advised(advice)) == ("Bob", [])


def test_game_over_and_final_score():
    rule = "game_over :- last_turn(bob). final_score(P, Seat) :- seat(P, Seat), game_over."
    for game in played(rule):
        assert (column(game, "suggestions"), winners(game)) == ([1, 1, 0], ["Cat"])
    turn, advice = stands(rule, ROUND + "Cat suggests Plum, Rope\n")
    assert (turn["over"], turn["scores"], turn["winners"]) == (True, {"Ann": 1, "Bob": 2, "Cat": 3}, ["Cat"])
    assert advised(advice) == []


def test_round_limit():
    rule = "round_limit(1) :- refereeing."
    assert column(played(rule, seat="random:accuse=false")[0], "suggestions") == [1, 1, 1]
    assert not stands(rule, ROUND)[0]["over"]
    turn, advice = stands(rule, ROUND + "Cat suggests Plum, Rope: Ann shows\n")
    assert (turn["over"], advised(advice)) == (True, [])


def test_who_may_accuse_and_when():
    rule = "may_accuse_after(P, 1) :- still_playing(P), last_turn(_)."

    def out_of_turn(game):
        *_, before, last = moves(game, Suggestion | Accusation)
        return last.player == {"Ann": "Cat", "Bob": "Ann", "Cat": "Bob"}[before.player]

    assert any(map(out_of_turn, played(rule, "clue", count=30)))
    assert not any(map(out_of_turn, played("", "clue", count=30)))
    wrong = "Ann suggests Green, Pipe, Hall: Bob shows\nCat accuses Plum, Rope, Hall: wrong"
    assert [stands(each, wrong, "clue")[0]["player"] for each in ("", rule)] == ["Ann", "Bob"]


def test_answers():
    rule = "answers(ann, cat, 2) :- player(cat)."
    assert "Cat" in {reply.player for game in played(rule) for move in moves(game)[::3] for reply in move.replies}
    told = [answer["answer"] for move in stands(rule)[1]["moves"] for answer in move["answers"]]
    assert any("Cat shows" in answer for answer in told)


def test_cost():
    rule = "cost(suggest(P, Cards), 2) :- proposed(suggest(P, Cards))."
    [game] = played(rule, count=1)
    assert game.state.costs["bob"] == 2 * column(game, "suggestions")[1] + ("Bob" in winners(game))
    assert stands(rule)[1]["moves"][0]["score"] == pytest.approx(stands("")[1]["moves"][0]["score"] / 2)


def test_what_is_seen_and_heard():
    for game in played("heard(Move, A, A) :- answer(Move, A). sees_at_start(cat, holds(ann, C)) :- holds(ann, C)."):
        assert [move for move in game.view(2).events if isinstance(move, Suggestion)] == moves(game)
        assert f"Ann has {', '.join(hands(game)['Ann'])}" in game.log(2)


def test_the_die_and_the_keys():
    rule = "#const highest_roll = 1. [override] #const keys_each = 0. [override]"
    for game in played(rule, "ultimate-detective", count=2):
        assert (moves(game, CardQuestion), "roll of 1" in game.story(), "roll of 2" in game.story()) == (
            [],
            True,
            False,
        )
    entries, me = "Ann is in A1\n", "me: Ann\nmy pawn: Plum\n"
    turn, advice = stands(rule, entries, "ultimate-detective", me)
    assert sorted(move for move in turn["moves"] if "suggests" in move) == sorted(advised(advice))
    assert ({move[-2:] for move in advised(advice)}, advice["keys"]["Ann"]) == ({"H8", "A1", "B2"}, 0)


def test_finishing_and_the_hand_that_is_shown():
    rule = "finishing(ask(ann, P, Cards)) :- asked(ask(ann, P, Cards))."
    [game] = played(rule, "generalized-clue", "forcing", 1)
    assert (column(game, "turns")[0], column(game, "rank")[0]) == (1, 1)
    assert f"Ann has {', '.join(hands(game)['Ann'])}" in game.log(1)
    asked = "Ann asks Bob about 1: no\nBob asks Cat about 2: no\nCat asks Bob about 3: no"
    turn, advice = stands(rule, asked, "generalized-clue")
    assert (turn["player"], turn["decision"], turn["scores"], advised(advice)) == ("Bob", "ask", {"Ann": 3}, [])


PEEK = "move(peek(Card)) :- card(Card, weapon). answer(peek(Card), Place) :- asked(peek(Card)), holds(Place, Card)."


def test_a_move_that_a_house_rule_adds():
    class Peeking(pyreason.Strategy):
        def move(self, view):
            unknown = [move for move in view.added_moves if not view.knows(move[5:-1].title())]
            return unknown[0] if unknown else view.random.choice(view.suggestions)

    for game in (*played(PEEK, seat=Peeking, count=2), *played(PEEK, seat="random", count=2)):
        lines = game.log(0).splitlines()
        peeks = [at for at, line in enumerate(lines) if line.startswith("peek(")]
        assert peeks
        assert not any(at + 1 in peeks for at in peeks), "once a turn"
        known = pyreason.loads("\n".join(lines), program=PEEK).add(f"envelope has {', '.join(hands(game)['envelope'])}")
        assert known.sheet().consistent
    turn, advice = stands(PEEK)
    assert "peek(rope)" in {*turn["moves"]} & {*advised(advice)}
    turn = stands(PEEK, "peek(rope): bob")[0]
    assert (turn["player"], "peek(pipe)" in turn["moves"]) == ("Ann", False)


def test_one_bluff_each():
    rule = "{ bluff(P, Cards) : put_to(P, Cards) } 1 :- player(P). may_pass(P, Cards) :- bluff(P, Cards)."
    bluffs = []
    for game in played(rule, count=2):
        passed = {
            (reply.player, move.cards) for move in moves(game) for reply in move.replies if reply.kind == "passes"
        }
        bluffs.append([player for player, cards in passed if {*cards} & {*hands(game)[player]}])
        assert pyreason.loads(game.log(0), program=rule).sheet().consistent
    assert any(bluffs)
    assert all(len(each) == len(set(each)) for each in bluffs)
