import pickle

import clingo
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyreason.engine.terms import name_term, parse, show, string_term, text_of

strings = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
terms = st.recursive(
    st.integers(-(2**31) + 1, 2**31 - 1) | st.sampled_from(["a", "b_1", "_c'"]) | strings.map(string_term),
    lambda inner: st.tuples(st.sampled_from(["", "f"]), st.lists(inner, min_size=1, max_size=3)).map(
        lambda pair: (pair[0], *pair[1])
    ),
)


@given(terms)
def test_terms_print_as_clingo_prints_them(term):
    assert str(clingo.parse_term(show(term))) == show(term)
    assert parse(show(term)) == pickle.loads(pickle.dumps(term))


@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("Billiard Room", "billiard_room"),
        ("12", 12),
        ("007", '"007"'),
        ("99999999999", '"99999999999"'),
        ("Not", '"Not"'),
        ("Küche", '"Küche"'),
        ("a). b(", '"a). b("'),
    ],
)
def test_names(name, term):
    assert name_term(name) == term


@given(strings)
def test_a_name_is_one_term_and_comes_back_whole(name):
    symbol = clingo.parse_term(show(name_term(name)))
    assert symbol.type != clingo.SymbolType.Function or not symbol.arguments
    assert text_of(string_term(name)) == name


@pytest.mark.parametrize("text", ["", "f(", "f(,)", "1 2", "X", "1+1", "a.b", "f())", "not", "4294967296", "(" * 500])
def test_what_is_no_ground_term_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        parse(text)


def test_text_cannot_pass_for_a_constant():
    with pytest.raises(ValueError, match="not a term"):
        show(("player", "a). b("))
