"""The rule files against known answers, and against a plain simulation."""

from functools import cache
from random import Random

import pytest

from pyreason.analysis.sheet import sheet_of
from pyreason.games.reading import read_log
from pyreason.games.werewolf.events import Claim, Part, Vote
from tests.games.werewolf import plain_night as plain
from tests.support import cases, plain_worlds

ARTICLE = ("Villager", "Mason", "Mason", "Werewolf", "Werewolf", "Seer")
TABLES = [
    ARTICLE,
    ("Doppelganger", "Werewolf", "Seer", "Robber", "Troublemaker", "Drunk"),
    ("Doppelganger", "Werewolf", "Minion", "Mason", "Mason", "Insomniac"),
    ("Doppelganger", "Werewolf", "Werewolf", "Robber", "Insomniac", "Tanner"),
    pytest.param(
        ("Werewolf", "Werewolf", "Seer", "Troublemaker", "Drunk", "Villager", "Villager"), marks=pytest.mark.slow
    ),
]
all_nights = cache(plain.all_nights)


def by_name(sheet, grid="holds"):
    return {(mark.place, mark.item): mark for mark in sheet.grid(grid).values()}


def assert_same_odds(sheet, weighted_nights):
    assert sheet.knowledge.exact
    for grid, side in (("holds", "cards"), ("dealt", "dealt")):
        expected = plain.odds(weighted_nights, side)
        marks = by_name(sheet, grid)
        assert {cell: mark.p for cell, mark in marks.items()} == pytest.approx({cell: expected[cell] for cell in marks})
        assert {cell for cell, mark in marks.items() if mark.state != "no"} == set(expected)


@pytest.mark.parametrize(
    ("entries", "player", "center"),
    [
        (["is dealt Mason"], (2 / 5, 1 / 5, 1 / 5, 1 / 5), (2 / 5, 1 / 5, 1 / 5, 1 / 5)),
        (["is dealt Mason", "wakes with nobody"], (1 / 2, 0, 1 / 4, 1 / 4), (1 / 3, 1 / 3, 1 / 6, 1 / 6)),
        (
            ["is dealt Werewolf", "wakes with nobody", "looks at center 1: Seer"],
            (0, 2 / 3, 1 / 3, 0),
            (1 / 2, 1 / 3, 1 / 6, 0),
        ),
    ],
)
def test_the_articles_table(entries, player, center):
    marks = by_name(sheet_of(read_log(plain.header(ARTICLE, "me: Ann", *(f"Ann {entry}" for entry in entries)))))
    for place, expected in (("Bob", player), ("center 2", center)):
        assert [marks[place, role].p for role in ("Werewolf", "Mason", "Villager", "Seer")] == pytest.approx(expected)


@pytest.mark.parametrize(("path", "known"), cases("werewolf"))
def test_outside_cases(path, known):
    marks = by_name(sheet_of(read_log(path.read_text("utf-8"))))
    expected = {(place, role): p for place, row in known["p_by_cell"].items() for role, p in row.items()}
    assert {cell: mark.p for cell, mark in marks.items()} == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("roles", TABLES)
def test_any_part_of_a_night_gives_the_simulations_odds(roles):
    random = Random(1)
    for _ in range(5):
        night = plain.random_night(roles, random)
        seen = random.choice([night.seen_by("Ann"), random.sample(night.events, 2), night.seen_by("Bob")[1:]])
        fitting = [(each, each.chance) for each in all_nights(roles) if set(seen) <= set(each.events)]
        sheet = sheet_of(read_log(plain.header(roles)).add_events(seen))
        assert_same_odds(sheet, fitting)
        changed = [
            chance
            for each, chance in fitting
            if plain.team(each.role_at_daybreak("Ann")) != plain.team(each.plays["Ann"])
        ]
        tally = sheet.tallies("changed_team", 1).get(("ann",))
        assert (tally.p if tally else 0) == pytest.approx(sum(changed) / sum(chance for _, chance in fitting))


@pytest.mark.parametrize("roles", TABLES)
def test_claims_are_weighed_as_the_model_says(roles):
    random = Random(2)
    for _ in range(5):
        night = plain.random_night(roles, random)
        seen, claims = night.seen_by("Ann"), []
        for player in list(night.plays)[1:]:
            role = random.choice(roles)
            claim = Claim(player, role, random.choice(plain.stories(role, player, roles))[0])
            claim = random.choice([claim, plain.honest_claim(night, player)])
            if chance := dict(plain.stories(claim.role, player, roles)).get(claim.parts):
                claims.append((claim, chance))
        fitting = [(each, each.chance) for each in all_nights(roles) if each.seen_by("Ann") == seen]
        for claim, chance in claims:
            fitting = [(each, p * plain.chance_of_claim(each, claim, chance, 0.8, 0.1, 0.6)) for each, p in fitting]
        log = read_log(plain.header(roles, "me: Ann", "wolves lie: 80%", "villagers lie: 0.1", "safe claims: 60"))
        assert_same_odds(sheet_of(log.add_events([*seen, *(claim for claim, _ in claims)])), fitting)


@pytest.mark.parametrize(
    ("told", "whole"),
    [
        ("Seer", lambda parts: True),
        ("Robber: Cat", lambda parts: parts[0].place == "Cat"),
        ("Troublemaker: Ann", lambda parts: Part("Ann") in parts),
        ("Seer: center 1 is Villager", lambda parts: Part("center 1", "Villager") in parts),
        (
            "Seer: center is Villager, center is Werewolf",
            lambda parts: sorted(part.card for part in parts) == ["Villager", "Werewolf"],
        ),
    ],
)
def test_part_of_a_story_weighs_as_all_the_stories_that_it_could_be(told, whole):
    roles = ("Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Villager", "Villager")
    log = read_log(plain.header(roles, "Dan is dealt Villager", f"Bob claims {told}"))
    role = log.events()[-1].role
    stories = {Claim("Bob", role, parts): p for parts, p in plain.stories(role, "Bob", roles) if whole(parts)}
    fitting = []
    for night in (night for night in all_nights(roles) if night.dealt["Dan"] == "Villager"):
        honest = plain.honest_claim(night, "Bob")
        claim = honest if honest in stories else next(iter(stories))
        fitting.append((night, night.chance * plain.chance_of_claim(night, claim, sum(stories.values()))))
    assert_same_odds(sheet_of(log), fitting)


@pytest.mark.parametrize("seed", range(16))
def test_a_whole_night_and_its_vote_end_as_in_the_simulation(seed):
    random = Random(seed)
    always = ["Doppelganger", "Werewolf", "Minion", "Hunter", "Tanner"]
    rest = ["Werewolf", "Mason", "Mason", "Seer", "Robber", "Troublemaker", "Drunk", "Insomniac", "Hunter"]
    roles = always + random.sample(rest, random.choice([1, 1, 2, 2, 3, 4, 8]))
    night = plain.random_night(roles, random)
    players = list(night.plays)
    pool = players[: random.choice([2, 3, 10])]
    votes = {player: random.choice([other for other in pool if other != player]) for player in players}
    sheet = sheet_of(read_log(plain.header(roles)).add_events([*night.events, *map(Vote, votes, votes.values())]))
    dealt_in_center = {night.dealt[place] for place in plain.CENTERS}
    for player in players:
        mark = by_name(sheet)[player, night.cards[player]]
        assert mark.state == "yes" or night.cards[player] in dealt_in_center
    for predicate, expected in zip(("dies", "final_winner"), plain.outcome(night, votes), strict=True):
        states = {sheet.log.game.place_name(of[0]): tally.state for of, tally in sheet.tallies(predicate, 1).items()}
        assert {player for player, state in states.items() if state == "yes"} <= expected
        assert expected <= {player for player, state in states.items() if state != "no"}


def test_the_engine_counts_the_worlds_that_clingo_lists():
    log = read_log(plain.header(TABLES[1], "Ann is dealt Seer", "Ann looks at Bob: Robber", "Bob claims Drunk"))
    assert log.knowledge.worlds == len(plain_worlds(log)) > 50


def test_a_changed_role_counts_against_its_player_and_a_repeat_does_not():
    def odds(*claims):
        sheet = sheet_of(read_log(plain.header(ARTICLE, *(f"Bob claims {claim}" for claim in claims))))
        return by_name(sheet)["Bob", "Werewolf"].p

    once = odds("Mason: Cat")
    assert odds("Mason", "Mason: Cat", "Mason: Cat", "Mason") == pytest.approx(once)
    assert odds("Seer", "Mason: Cat") > once + 0.3


def test_my_own_claim_tells_me_nothing():
    sheet = sheet_of(read_log(plain.header(ARTICLE, "me: Ann", "Ann claims Seer: Bob is Werewolf")))
    assert by_name(sheet)["Bob", "Werewolf"].p == pytest.approx(1 / 3)
