"""A plain clingo program opens as it is, and gives what clingo alone gives."""

import random
from collections import Counter

import pytest

import pyreason
from pyreason import LogError
from tests.engine.differential.oracle import shown_by_clingo
from tests.support import ROOT

PETS = """\
house(1..3). pet(dog; cat; zebra).
{ lives(Pet, House) : house(House) } = 1 :- pet(Pet).
:- house(House), #count { Pet : lives(Pet, House) } != 1.
:- lives(cat, House), not lives(dog, House + 1).
:- lives(zebra, 1), lives(zebra, 2).
#show lives/2.
"""
RULES = [
    "{ p(1..3) }.",
    "1 { q(X) : n(X) } 2.",
    "a :- not b. b :- not a.",
    "-p(X) :- n(X), not p(X).",
    "c ; d :- q(1).",
    "holds(X, Y) :- p(X), q(Y), X < Y.",
    "weight(X, 1, 2) :- q(X).",
    "detail(X) :- p(X). secret(1..2).",
    "r(X) :- q(X). r(X + 1) :- r(X), p(X).",
    ":- p(X), q(X), a.",
    ":- not r(2), not b.",
    "#minimize { X : q(X) }.",
    'name("Zoë", holds(1, 2)) :- not holds(1, 2).',
]
SHOWS = [
    "#show p/1.",
    "#show q/1. #show -p/1.",
    "#show.",
    "#show holds/2. #show a/0.",
    "#show pair(X, Y) : holds(X, Y).",
    "#show X : q(X).",
    '#show (X, "a:b") : p(X). #show (1,).',
    "#show weight/3. % and a comment",
]


@pytest.mark.parametrize("seed", range(30))
def test_against_clingo(write, seed):
    rng = random.Random(seed)
    text = "\n".join(["n(1..3).", *rng.sample(RULES, 8), *rng.sample(SHOWS, seed % 4)])
    position, expected = pyreason.load(write("random.lp", text)), shown_by_clingo(text)[0]
    sheet = position.sheet().to_dict()
    assert sheet.get("worlds", 0) == len(expected), text
    if expected:
        counts = Counter(atom for world in expected for atom in world)
        odds = {cell["item"]: cell["p"] for cell in sheet["cells"] if cell["state"] != "no"}
        assert odds == pytest.approx({atom: count / len(expected) for atom, count in counts.items()}), text
        listed = position.worlds(all=True).to_dict()["worlds"]
        assert {frozenset(cell["item"] for cell in world["cells"]) for world in listed} == expected
        for cell in rng.sample(sheet["cells"], min(2, len(sheet["cells"]))):
            assert position.why(cell["place"], cell["item"]).to_dict()["state"] == cell["state"]


def test_a_cell_is_a_signature_and_an_atom(cli, write):
    sheet = cli("sheet", write("pets.lp", PETS), "--json").json
    assert sheet["worlds"] == 2
    assert {"place": "lives/2", "item": "lives(zebra,2)", "state": "no", "p": 0} in sheet["cells"]
    assert "50% lives(cat,1) lives(cat,2)" in cli("sheet", "pets.lp").out
    assert cli("advise", "pets.lp").status == 2
    assert "no faults, checked as a plain program" in cli("rules", "check", "pets.lp").out


def test_why_cites_the_rules_that_it_uses(cli, write):
    write("pets.lp", PETS)
    why = cli("why", "pets.lp", "lives(zebra, 2)", "--json").json
    assert {rule["line"] for step in why["argument"] for rule in step["rules"]} == {2, 3, 4}
    assert why["steps"] == cli("why", "pets.lp", "lives/2", "lives(zebra,2)", "--json").json["steps"]
    assert "pets.lp, line 4: :- lives(cat, House)" in cli("why", "pets.lp", "lives(cat,3)").out


def test_why_cites_a_fact(write):
    position = pyreason.load(write("facts.lp", "n(1; 3).\nn(2; 4).\nm(X) :- n(X)."))
    cited = [position.why(atom).to_dict()["argument"][0]["rules"] for atom in ("n(2)", "m(1)")]
    assert [[rule["line"] for rule in rules] for rules in cited] == [[2], [3]]


def test_an_instance_is_never_taken_away(write):
    write("walk.lp", "time(0). time(T + 1) :- time(T), not last(T).\n{ at(T) : time(T) } = 1.\n:- at(0). #show at/1.")
    position = pyreason.load("walk.lp", rules=write("instance.lp", "last(1)."), time_limit=20)
    assert {rule["line"] for step in position.why("at(1)").to_dict()["argument"] for rule in step["rules"]} == {2, 3}


def test_a_log_may_name_it(write):
    write("pets.lp", PETS + "holds(Pet, home) :- lives(Pet, House), home(House).")
    position = pyreason.loads("game: pets.lp\nfact: home(1)\ngiven: holds(cat, home)")
    assert position.ask("lives(zebra, House)").to_dict()["rows"] == [
        {"bindings": {"House": "3"}, "state": "yes", "p": 1}
    ]
    assert position.why("lives(dog,2)").to_dict()["lines"] == [3]
    with pytest.raises(LogError, match=r"line 4.*plain program"):
        position.add("look(1): cat")


def test_a_program_without_an_answer_set_names_its_rules(cli, write):
    run = cli("sheet", write("none.lp", "{ a; b }.\n:- a.\n:- b, a.\n:- not a."), "--json")
    assert (run.status, {rule["line"] for step in run.json["argument"] for rule in step["rules"]}) == (1, {2, 4})


def test_an_error_names_the_programs_line(cli, write):
    run = cli("sheet", write("bad.lp", "a.\n#show X : not b(X)."))
    assert (run.status, "bad.lp, line 2" in run.err) == (2, True)


@pytest.mark.parametrize("example", ["mastermind", "logic_grid"])
def test_an_argument_about_a_users_game_is_short_and_cites_its_lines(example):
    position = pyreason.load(ROOT / "asp" / "examples" / f"{example}.log")
    settled = [cell for cell in position.sheet().to_dict()["cells"] if cell["state"] != "open"]
    for cell in random.Random(0).sample(settled, 4):
        argument = position.why(cell["place"], cell["item"]).to_dict()["argument"]
        rules = [rule for step in argument for rule in step["rules"]]
        assert len(argument) <= 10
        assert rules
        for rule in rules:
            line = (ROOT / rule["file"]).read_text("utf-8").split("\n")[rule["line"] - 1]
            assert line.split()[0] == rule["text"].split()[0]


def test_a_plain_program_has_no_players(write):
    write("pets.lp", PETS)
    with pytest.raises(LogError, match=r'line 2: pets\.lp is a plain program, and has no "players:"'):
        pyreason.loads("game: pets.lp\nplayers: Ann, Bob")


SEATS = "{ at(ada, 1..3) } = 1. :- at(ada, 1). #show. #show seat(C, G) : at(G, C). #show (G, C) : at(G, C)."
BAG = "item(a, 4, 7; b, 2, 4; c, 3, 5). { pack(I) : item(I, _, _) }. :- #sum { W, I : pack(I), item(I, W, _) } > 5."


def odds(run):
    return {cell["item"]: round(cell["p"], 2) for cell in run.json["cells"]}


def test_files_that_differ_only_in_what_they_show_are_two_files(cli, write):
    files = write("three.lp", "{ a; b; c }."), write("a.lp", "#show a/0."), write("b.lp", "#show b/0.")
    assert cli("sheet", *files, "--json").json["worlds"] == 4
    digests = {pyreason.load("three.lp", rules=name)._log.game.written.digest for name in files[1:]}
    assert len(digests) == 2  # which is how the page notices an edit


@pytest.mark.parametrize(
    ("program", "condition", "p"),
    [
        (SEATS, "seat(2, ada)", 1 / 2),
        (SEATS, "(ada, 3)", 1 / 2),
        (SEATS, "seat(C, ada), at(ada, C), not seat(3, _)", 1 / 2),
        (SEATS, "seat(7, ada)", 0),
        ("{ at(1..3) } = 1. #show. #show at(X + 1) : at(X).", "at(4)", 1 / 3),
        ("{ at(1..3) } = 1. #show. #show at(X + 1) : at(X).", "at(X), X > 2", 2 / 3),
        ("{ p(1..3) } = 1. #show. #show p(X) : p(X), X > 1.", "p(1), not p(2)", 1 / 3),
        ("#const strict = 1. strict :- strict = 1. { a; b }. :- strict, a, b.", "strict", 1),
        (
            "{ -holds(1, 2) }. holds(1). #show weight(1, 2, 3) : -holds(1, 2).",
            "-holds(1, 2), holds(1), weight(1, 2, 3)",
            1 / 2,
        ),
    ],
)
def test_a_condition_may_name_what_the_sheet_shows(write, program, condition, p):
    position = pyreason.load(write("shown.lp", program))
    assert position.ask(condition).to_dict()["any"]["p"] == pytest.approx(p)
    assert position.why(condition).to_dict()["p"] == pytest.approx(p)
    assert "never mention" not in str(position.ask(condition))


def test_a_constant_does_not_rename_an_atom(cli, write):
    program = write("strict.lp", "#const strict = 1. strict :- strict = 1. { a }.")
    assert odds(cli("sheet", program, "--json")) == {"a": 0.5, "strict": 1}
    assert odds(cli("sheet", program, "-c", "strict=0", "--json")) == {"a": 0.5}
    assert cli("why", program, "strict/0", "strict", "--json").json["state"] == "yes"


def test_the_worlds_are_the_optimal_answer_sets(cli, write):
    bag = write("bag.lp", f"{BAG} #maximize {{ V, I : pack(I), item(I, _, V) }}. :~ pack(I). [1@-1, I] #show pack/1.")
    best = cli("sheet", bag, "--json")
    assert (best.json["worlds"], best.json["cost"]) == (1, [-9, 2])
    assert odds(best) == {"pack(a)": 0, "pack(b)": 1, "pack(c)": 1}
    assert "1 optimal answer set, told apart by the shown atoms. The cost is -9 2." in cli("sheet", bag).out
    assert "Only the optimal answer sets count" in " ".join(cli("why", bag, "pack(b)").out.split())
    every = cli("sheet", bag, "--opt-mode", "ignore", "--json").json
    assert (every["worlds"], "cost" in every) == (5, False)


@pytest.mark.parametrize("suffix", [".lp", ".lp4", ".asp", ".CLINGO"])
def test_several_files_and_constants_go_as_in_clingo(cli, write, suffix):
    files = write(f"enc{suffix}", "{ lead(P) : member(P) } = 1. #show lead/1."), write(f"in{suffix}", "member(1..n).")
    assert cli("sheet", *files, "-c", "n=3", "--json").json["worlds"] == 3
    assert len(cli("worlds", files[0], "-c", "n=2", files[1], "--all", "--json").json["worlds"]) == 2
    assert cli("ask", files[0], "--const", "n=4", files[1], "lead(2)", "--json").json["any"]["p"] == 1 / 4
    for question in (["lead(1)"], ["lead/1", "lead(1)"]):
        assert cli("why", *files, *question, "-cn=1", "--json").json["state"] == "yes"
    assert cli("ask", files[0], "-c", "n=2*3-1", files[1], "lead(2)", "--json").json["any"]["p"] == 1 / 5
    assert cli("sheet", *files, "-c", "n=1/0").status == 2
    assert 'unknown constant "m"' in cli("sheet", *files, "-c", "m=3").err
    assert cli("sheet", *files, "-c", "n").status == cli("sheet", *files, "-c", "n=X").status == 2


def test_a_constant_on_the_command_line_wins_over_the_headers(cli, write):
    write("dial.lp", "#const n = 2. cell(dial, 1..n). { holds(dial, 1..n) } = 1.")
    log = write("dial.log", "game: dial.lp\nconst n: 3")
    assert cli("sheet", log, "-c", "n=5", "--json").json["worlds"] == 5
    assert cli("rules", "diff", log, "-c", "n=5").out.startswith("From 3 worlds and 3 solutions to 5")


def test_incmode_is_refused_with_a_way_round_that_works(cli, write):
    run = cli("sheet", write("inc.lp", "#include <incmode>.\n#program step(t).\n{ at(t) }."))
    assert (run.status, "inc.lp, line 1" in run.err, "T = 1..n" in run.err) == (2, True, True)
    fixed = "at(0,0). { at(P+1,T); at(P+2,T) } = 1 :- at(P,T-1), T = 1..n. :- not at(3,T), T = n."
    assert cli("sheet", write("fixed.lp", fixed), "-c", "n=2", "--json").json["worlds"] == 2


@pytest.mark.parametrize(
    ("program", "atom", "line"),
    [
        ("{ a; b }. :- not a.\n#show.\n#show good : a.\n#show good(1) : b.", "good", 3),
        ("{ a }.\n\n#show fixed.", "fixed", 3),
        ("{ a }. b :- a, e.\n#external e.", "b", 2),
        ("{ a }.\n#external f. [true]", "f", 2),
        ("{ a; b }. :- not a, not b.\n\n#minimize { 2 : a; 1 : b }.\n#show a/0.", "a", 3),
    ],
)
def test_an_argument_cites_the_directive_that_it_rests_on(cli, write, program, atom, line):
    file = write("mine.lp", program)
    rules = [rule for step in cli("why", file, atom, "--json").json["argument"] for rule in step["rules"]]
    cited = {rule["line"]: rule["text"] for rule in rules}
    assert {rule["file"] for rule in rules} == {"mine.lp"}
    assert cited[line] == program.splitlines()[line - 1]
    assert 4 not in cited


def test_an_argument_from_the_optimum_cites_the_whole_objective(cli, write):
    objective = [":~ a. [2@1]", ":~ b. [3@1]", "#minimize {\n1 : c }."]
    file = write("mine.lp", "\n".join(['{ a; b; c }. :- not a, not b. said(":~"). % :~', *objective]))
    for atom in "bc":
        rules = [rule for step in cli("why", file, atom, "--json").json["argument"] for rule in step["rules"]]
        cited = {rule["line"]: rule["text"] for rule in rules if rule["line"] > 1}
        assert cited == {2: ":~ a. [2@1]", 3: ":~ b. [3@1]", 4: "#minimize { 1 : c }."}
