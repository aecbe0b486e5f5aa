"""The notation of grammars, and the grammars that the games declare."""

import pytest

from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.logs.grammar import Reader
from pyreason.logs.names import Names
from tests.support import EXAMPLES


class Orders(Reader):
    grammar = (
        Reader.grammar
        + """
    ENTRY = player=SOMEONE (wants | orders) dishes+=PORTION {SEP dishes+=PORTION} [for player=PLAYER] @order
          | player=PLAYER pays !`{player} is a guest`
    PORTION = (count=NUMBER | ARTICLE) dish=DISH* [with ^sauce=(salt <salt> | ?`no {dish} with {found}`)] @portion
    """
    )
    player, dish = Names("player", ["Ann", "Wants"]), Names("dish", ["Pea Soup", "Pear", "Tea"])
    order = portion = dict


def test_fields_lists_and_methods():
    assert Orders().parse("Wants wants two PEA-SOUP with salt, a t.") == {
        "player": "Wants",
        "sauce": "salt",
        "dishes": [{"count": 2, "dish": "Pea Soup"}, {"dish": "Tea"}],
    }


def test_a_reading_may_be_barred_where_a_name_comes():
    class Choosy(Orders):
        grammar = Orders.grammar + "WORD = ~PLAYER /.+/ | PLAYER <a player>"

    assert [Choosy().parse(word, "WORD") for word in ("tea", "ann")] == ["tea", "a player"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ann odrers a tea", 'unknown word "odrers"; the nearest is orders'),
        ("Ann sings", 'expected "wants", "orders" or "pays", found "sings"'),
        ("Ann wants a pea", '"pea" could be Pea Soup or Pear'),
        ("Ann wants a paer", 'unknown dish "paer"; the nearest is Pear'),
        ("Ann wants a", "expected a dish, found the end of the line"),
        ("Ann wants a tea with milk", 'no Tea with "milk"'),
        ("Ann wants a tea for Wants", "the answer names another player than the move does"),
        ("Ann pays whatever follows", "Ann is a guest"),
    ],
)
def test_a_refusal_explains_the_furthest_word(line, cause):
    with pytest.raises(LogError) as refusal:
        Orders().parse(line)
    assert refusal.value.cause == cause


@pytest.mark.parametrize("game", ["clue", "planet-x", "werewolf"])
def test_a_grammar_names_only_what_its_reader_has(game):
    reader = read_log((EXAMPLES / f"{game}.log").read_text()).game.reader
    rules = reader.grammar._rules
    for kind, text in (piece for rule in rules.values() for choice in rule for piece in choice):
        if kind == "method":
            assert callable(getattr(reader, text)), text
        elif kind in ("rule", "prefix", "unless") and text not in rules:
            assert isinstance(getattr(reader, text.lower()), Names), text


@pytest.mark.parametrize(
    ("game", "start", "repeated"),
    [
        ("clue", "Ann suggests", ", Plum"),
        ("planet-x", "target 4", " ,"),
        ("werewolf", "Bob claims Seer", " rob I"),
    ],
)
def test_the_longest_line_is_refused_without_trying_every_reading(game, start, repeated):
    log = read_log((EXAMPLES / f"{game}.log").read_text())
    with pytest.raises(LogError):
        log.add(start + repeated * (3_900 // len(repeated)) + " xyzzy")
