"""What a rule file may hold and include, and how its mistakes are told."""

import pickle
from pathlib import Path

import pytest
from clingo import ast
from hypothesis import given, settings
from hypothesis import strategies as st

import pyreason
from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, Source, user_rules
from pyreason.engine.rules.scan import scan, without_comments
from pyreason.errors import LimitError

RULE = ":- holds(envelope, plum).\n"  # leaves 200 of the 300 worlds


def worlds(log, rules):
    return pyreason.load(log, rules=[rules]).sheet().to_dict()["worlds"]


def fault(write, text):
    with pytest.raises(RuleError) as refusal:
        user_rules(Path(write("rules/house.lp", text)))
    return refusal.value.faults[0]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("#script (python)\nopen('ran', 'w')\n#end.", 1, 1, "#script"),
        ("a. %* x *%#script(lua) #end.", 1, 11, "#script"),
        ('a("%").\n  #script (python) #end.', 2, 3, "#script"),
        ("%* %* *% *% #script (python) #end.", 1, 13, "#script"),
        ("% x\r#script (python) #end.", 2, 1, "#script"),
        ("p(@f(1)).", 1, 3, "@ call"),
        ("p(X) :- X = @ f.", 1, 13, "@ call"),
        ("#include <incmode>.", 1, 1, "#include"),
        ('a :- #include "b.lp". c.', 1, 6, "between two rules"),
        ('#include "../secret.lp".', 1, 1, "outside"),
        ('a.#include %* *%\n"sub/../../secret.lp" .', 1, 3, "outside"),
        ('#include "..\\\\secret.lp".', 1, 1, "outside"),
        ('#include "notes.txt".', 1, 1, "end in .lp"),
        ('#include "missing.lp".', 1, 1, "no such file"),
        (f'#include "{"x" * 5000}.lp".', 1, 1, "cannot #include"),
        ('p("\\q #include ").', 1, 3, "string"),
        ('p("open).\nq.', 1, 3, "string"),
        ("p.\n%* open\nq.", 2, 1, "never closed"),
        ("%* 50% *%\nq.", 1, 1, "never closed"),
        ("% ground\nasp 1 0 0\n0\n", 2, 1, "aspif"),
        ("zoë(1).", 1, 3, "double quotes"),
        ("p.\0q.", 1, 3, "double quotes"),
        ("#program step(t).\np(t).", 1, 1, "base program"),
        ("#theory t { }.", 1, 1, "#theory"),
        ("_entry(7).", 1, 1, "keeps this name"),
        (":- holds(envelope, rope)\n% the end", 1, 25, "full stop is missing"),
        ("a :- b % why\n\n:- c.", 3, 1, "end of line 1"),
        ("#show holds/2\n:- c.", 2, 1, "end of line 1"),
        (":- holds(envelope, rope.", 1, 24, '")" is missing'),
        (":- holds(envelope, rope", 1, 24, '")" is missing'),
        ("a :- b(1)\n{ c } = 1 :- a.", 2, 11, "end of line 1"),
        (":- Holds(a, b).", 1, 9, "small letter"),
        ('p("é", Rope) :- q.', 1, 8, "unsafe variable Rope"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_told_with_its_place(write, text, line, column, cause):
    write("secret.lp", "secret(1).")
    write("rules/notes.txt", "notes.")
    found = fault(write, text)
    assert (Path(found.file).name, found.line, found.column) == ("house.lp", line, column)
    assert cause in found.cause
    assert not Path("ran").exists()


def test_an_absolute_path_is_outside_too(write, tmp_path):
    write("secret.lp", "secret(1).")
    assert "outside" in fault(write, f'#include "{(tmp_path / "secret.lp").as_posix()}".').cause


def test_links_do_not_lead_out_of_the_folder(cli, write, tmp_path):
    write("secret.lp", "private words")
    write("secret.txt", "private words")
    write("rules/a.lp", "")
    (tmp_path / "rules/link.lp").symlink_to(tmp_path / "secret.lp")
    (tmp_path / "rules/text.lp").symlink_to(tmp_path / "secret.txt")
    (tmp_path / "rules/up").symlink_to(tmp_path)
    (tmp_path / "rules/loop.lp").symlink_to(tmp_path / "rules/loop.lp")
    for name in ("link.lp", "up/secret.lp", "loop.lp"):
        assert "cannot #include" in fault(write, f'#include "{name}".').cause
        run = cli("sheet", write("rules/a.log", f"game: clue\nplayers: A, B, C\nrules: {name}"))
        assert (run.status, "private" in run.err) == (2, False)
    run = cli("rules", "check", "rules/text.lp")
    assert (run.status, "private" in run.err) == (2, False)


@pytest.mark.parametrize(
    "content",
    [
        RULE.encode("utf-8-sig"),
        RULE.encode("utf-16"),
        f"% Zoë’s rule\r\n{RULE[:-1]}\r\n".encode("cp1252"),
        ":–\xa0holds(envelope, plum), not player(“Zoë”).",
        f'% #include "../secret.lp". #script\n%* "\n#script (python) *% p("#script @f %*"). {RULE}',
        f"#program base. #show. #show holds/2. #show -p/1. #show holds(envelope, rope) : X = 1..2. {RULE}",
        f"#project player/1. #minimize {{ 1@2, C : holds(bob, C) }}. :~ holds(cat, C). [1 @ 1, C] {RULE}",
        f"{RULE}% no line break after this comment",
    ],
)
def test_a_file_as_people_write_it_means_the_same(write, kripke, content):
    assert worlds(kripke, write("house.lp", content)) == 200


def test_includes_reach_below_the_folder_and_the_shipped_files_each_once(write, kripke):
    write("rules/parts/one.lp", '#include "../two.lp". #include "../house.lp".')
    write("rules/two.lp", RULE)
    house = write("rules/house.lp", '#include\t"parts\\\\one.lp" . #include "two.lp". #include "clue/ring.lp".')
    assert worlds(kripke, house) == 200
    assert len(user_rules(Path(house)).sources) == 4


def test_a_text_that_was_never_scanned_still_includes_nothing(write):
    write("secret.lp", "secret(1).")
    with pytest.raises(RuleError, match="#include is not allowed"):
        ground(Rules((Source("pieced together", '#include "secret.lp".', shipped=False),)))


def test_a_chain_of_includes_has_a_limit(write):
    for number in range(210):
        write(f"{number}.lp", f'#include "{number + 1}.lp".')
    with pytest.raises(LimitError, match="200 included"):
        user_rules(Path("0.lp"))


def test_a_mistake_between_two_files_names_both(cli, write, kripke):
    run = cli("sheet", kripke, "--rules", write("a.lp", "#const n = 1."), "--rules", write("b.lp", "\n#const n = 2."))
    assert run.status == 2
    assert "b.lp, line 2, column 1: this constant is also defined in a.lp, line 1" in run.err


def test_a_rule_error_is_a_log_error_that_survives_pickling(write, kripke):
    with pytest.raises(pyreason.LogError) as refusal:
        worlds(kripke, write("house.lp", "\np(X)."))
    again = pickle.loads(pickle.dumps(refusal.value))
    assert (again.line, str(again)) == (2, str(refusal.value))


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(["%", "%*", "*%", "*", "\n", " ", "p.", 'q("', '").', '"', "\\", "#!", "n"]), max_size=9)
)
def test_comments_and_strings_end_where_clingo_ends_them(pieces):
    def rules(text):
        found = []
        try:
            ast.parse_string(text, found.append, logger=lambda *_: None)
        except RuntimeError:
            return None
        return [node.location.begin for node in found if node.ast_type == ast.ASTType.Rule]

    text = "".join(pieces) + "\nlast."
    try:
        ours = rules(without_comments(scan(text, "file").text))
    except RuleError:
        ours = None
    assert ours == rules(text)


@given(st.text(max_size=30))
def test_a_scan_keeps_every_place_and_lets_only_plain_code_through(text):
    try:
        scanned = scan(f"p.{text}", "file")
    except RuleError:
        return
    code = without_comments(scanned.text)
    assert len(code) == len(scanned.typed)
    assert all(letter in "\n\t" or " " <= letter <= "~" for letter in code)
