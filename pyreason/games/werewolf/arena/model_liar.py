"""Draws a claim as `asp/werewolf/lying.lp` describes. The rules only weigh claims, so each checks the other."""

from collections.abc import Mapping

from pyreason.games.werewolf.advice.stories import Story, places_of
from pyreason.games.werewolf.arena.view import View
from pyreason.games.werewolf.events import CENTERS, DID_NOTHING, NOBODY, Claim, Part
from pyreason.games.werewolf.roles import VILLAGE, WEREWOLF


def model_claim(view: View) -> Claim:
    rates, roles, truth = view.common_knowledge.rates, view.table.roles, view.truth
    if view.random.random() >= rates["wolves" if view.hiding else "villagers"]:
        return truth
    role = _draw(view, view.common_knowledge.bluff_shares)
    seen = truth.parts[-1].card if roles[truth.role].term == WEREWOLF else None
    if seen and roles[seen].team == roles[role].team == VILLAGE and view.random.random() < rates["safe"]:
        role = seen
    return Claim(view.me, role, _story(view, role))


def _draw(view: View, shares: Mapping[str, int]) -> str:
    return view.random.choices(list(shares), list(shares.values()))[0]


def _story(view: View, name: str) -> Story:
    role = view.table.roles[name]
    story: Story = ()
    if role.meets:
        fellow = view.random.choice([*view.others, *[NOBODY] * len(CENTERS)])
        story = (Part(fellow),)
        if role.acts_alone and fellow != NOBODY:
            return story
    declines = view.common_knowledge.rates["declines"]
    if role.may_decline and declines and view.random.random() < declines:
        return (*story, Part(DID_NOTHING))
    if options := role.options.get(view.me):
        option, shares = view.random.choice(options), view.common_knowledge.story_shares[name]
        story += tuple(Part(at, _draw(view, shares) if at in option.revealed else None) for at in places_of(option))
    copied = story[-1].card if role.copies else None
    return story + _story(view, copied) if copied else story
