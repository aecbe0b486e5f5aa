"""What the referees of suggestions and of Generalized Clue share: a rulebook's base, and a game's turns and result."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from pyreason.arena.loop import Decision
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.arena.answers import Move
from pyreason.games.clue.arena.columns import Deal
from pyreason.games.clue.events import move_term, names_facts
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import (
    OF_THE_LOG,
    OF_THE_STORY,
    PUT_TO,
    REFEREEING,
    Standings,
    Story,
    answers_follow_log,
)

Cards = tuple[str, ...]
Play = Generator[Decision, Any, None]
"""Yields each decision, and is sent the choice."""

_OF_THE_RING = (("keys", 2), ("out_of_reach", 2))


class BaseRulebook:
    """What the rule files say of one header. Everything here is common knowledge."""

    program: Program
    """The grounding whose literals `cells` and `sights` hold."""

    def __init__(self, game: Clue, fixed_facts: Sequence[Term] = ()) -> None:
        self.game, self.table, self._fixed_facts = game, game.table, fixed_facts
        self.header = game.setup.ground(fixed_facts)
        """The deals alone. Their order, and so each seed's deal, hangs on no rule of play."""
        self.follows_log = follows_log(game.rules)
        self.standings = Standings(game.setup, game.table.players)

    def read_cells(self, program: Program) -> None:
        self.program, table, source = program, self.table, program.circuit.source
        self.cells = {
            card: {place: program.literal(("holds", name_term(place), name_term(card))) for place in table.places}
            for card in table.deck.cards
        }
        seen = {of: source(literal) for of, literal in program.atoms("sees_at_start", 2).items()}
        self.sights = {
            player: [literal for (who, _), literal in seen.items() if who == name_term(player)]
            for player in table.players
        }
        """A player starts out knowing whether each of these literals is true."""
        self._cells_in_sight = {
            player: [
                (place, card, cell[place], literal)
                for place in table.places
                for card, cell in self.cells.items()
                if (literal := seen.get((name_term(player), ("holds", name_term(place), name_term(card)))))
            ]
            for player in table.players
        }

    def ground(self, facts: Iterable[Term]) -> Program:
        return self.game.setup.ground([REFEREEING, *self._fixed_facts, *facts])

    def ground_answers(self, moves: Sequence[Move], facts: Iterable[Term] = ()) -> Program:
        asked = [fact for move in moves for fact in (("asked", move_term(move)), *names_facts(move.cards))]
        return self.ground([*facts, *dict.fromkeys(asked), "overhearing"])

    def cards_at(self, place: str, deal: Deal) -> Cards:
        at, world = deal.columns.at, deal.world
        return tuple([card for card, cell in self.cells.items() if at(cell[place], world)])

    def seen_by(self, player: str, deal: Deal) -> dict[str, Cards]:
        """The cards that the player sees at the start, by place."""
        at, world, seen = deal.columns.at, deal.world, dict[str, Cards]()
        for place, card, cell, sight in self._cells_in_sight[player]:
            if at(sight, world) and at(cell, world):
                seen[place] = (*seen.get(place, ()), card)
        return seen

    def sees_own_hand(self, player: str) -> bool:
        """All of it, in every deal."""
        source = self.program.circuit.source
        sure = {card for at, card, cell, sight in self._cells_in_sight[player] if (at, sight) == (player, source(cell))}
        return all(card in sure or cell[player] < 0 for card, cell in self.cells.items())


@lru_cache(maxsize=16)
def follows_log(rules: Rules) -> bool:
    """Whether each turn must be grounded: the rules read more of the log than accusations, who is out and the ring."""
    outline, changing = outline_of(rules), (*OF_THE_LOG, *OF_THE_STORY)
    followed = [PUT_TO, ("still_playing", 1), *_OF_THE_RING * (("ring", 2) in outline.read)]
    legality = outline.needed_for([("move", 1)], but=followed)
    read = (mention for each in outline.statements if each.derives & legality for mention in each.body)
    return answers_follow_log(rules) or any(
        each.predicate in changing and each.arguments[1:2] != (("accuse", 2),) for each in read
    )


class TurnTaking(ABC):
    """The `State` of a game that is written as a generator. The rules say who moves, when it ends and who has won."""

    def __init__(self, rulebook: BaseRulebook, deal: Deal) -> None:
        self.players: Sequence[str] = rulebook.table.players
        self.rounds = 0
        self._standings, self._deal = rulebook.standings, deal
        self._seats = {player: seat for seat, player in enumerate(self.players)}
        self._update(Story())
        self._play = self._turns()
        self._decision = next(self._play, None)

    def decision(self) -> Decision | None:
        return self._decision

    def apply(self, choice: Any) -> None:
        try:
            self._decision = self._play.send(choice)
        except StopIteration:
            self._decision = None

    @abstractmethod
    def _turns(self) -> Play:
        """The whole game, with a turn for each of `_movers`."""

    @abstractmethod
    def _logged(self) -> list[Term]:
        """The facts of the log so far, with nothing hidden."""

    def _movers(self) -> Iterator[str]:
        """A round begins whenever someone is to move again."""
        moved = set(self.players)
        while player := self._standing.next_turn:
            if player in moved:
                if self.rounds == self._standing.round_limit:
                    return
                self.rounds, moved = self.rounds + 1, set()
            moved.add(player)
            yield player

    def _update(self, story: Story) -> None:
        self._story, self._standing = story, self._standings.after(story, self._logged, self._deal.atoms)

    def _is_in(self, player: str) -> bool:
        return not self._standing.over and player in self._standing.playing

    def _ranks(self) -> dict[str, int]:
        """Of the players who have a score. Equals share a rank, and all who rank first have won."""
        scores = self._standings.scores(self._story, self._logged, self._deal.atoms)
        return {player: 1 + sum(other > score for other in scores.values()) for player, score in scores.items()}
