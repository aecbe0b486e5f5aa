import pytest

from pyreason.engine.rules.files import statements_in
from pyreason.engine.rules.stepping import stepped


@pytest.mark.parametrize(
    ("rule", "copy"),
    [
        ("p.", "_past_p(_Step) :- g."),
        ("p(1; 2) :- .", "_past_p(_Step, 1; _Step,  2)  :- g."),
        ("q(p(1)) :- not -p, p((1; 2)).", "q(p(1)) :- g; not _past_not_p(_Step), _past_p(_Step, (1; 2))."),
        ('q("é:-;") :- % p(é)\n  p("p(;").', 'q("é:-;") :- g; % p(é)\n  _past_p(_Step, "p(;").'),
        ("{ p(X) : q(X) } = 1.", "{ _past_p(_Step, X) : q(X) } = 1 :- g."),
    ],
)
def test_only_atoms_take_the_step(rule, copy):
    (statement,) = statements_in(f"  {rule}")
    assert stepped(statement, [("p", 0), ("-p", 0), ("p", 1)], "g") == copy
