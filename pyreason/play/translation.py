"""What the referee must be told of a game: its rules, and how its moves and its log are written as facts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyreason.engine.rules import vocabulary
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import UNSEEN
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.model.game import Game
from pyreason.play.listing import Rows

Offer = Mapping[Term, float]
"""Legal moves, with their costs."""
SAID = "_said"
"""The answer that `spell` gives the move of a `Speech`, where the rules are not told its words."""


class Step(NamedTuple):
    """A move as someone saw it."""

    player: Term | None
    """None where a log does not say."""
    move: Term
    answer: Term | None = None
    """None if there is none, or none was heard. One in parts is their tuple, with `unseen` for a part not heard."""
    decision: str = "move"
    line: int | None = None
    """Of its entry, if it comes from a log."""


class Decision(NamedTuple):
    """What a game waits for."""

    seat: int | None
    """From 0. None where the referee itself draws one of the moves."""
    player: Term
    word: str
    moves: Offer
    """The legal ones, with their costs. Equal offers are one object, which nobody may change."""
    about: Term | None = None
    """The move that is being answered, where this decision picks its answer."""
    optional: bool = False
    summary: Mapping[Any, Sequence[Any]] = {}
    """What the rules make of the log for this decision, in a game that keeps tallies."""


class Speech(NamedTuple):
    """A move whose answer its mover makes up, such as a claim. The words are free, so only the move must be legal."""

    move: Term
    words: Term

    def filling(self, whole: Step, seen: Sequence[Sequence[Step]]) -> tuple[Step, list[list[Step]]]:
        """The steps that the referee made of it, with the move where it was seen whole, and the words where heard."""

        def filled(step: Step) -> Step:
            move = self.move if step.move == whole.move else step.move
            return Step(step.player, move, self.words if step.answer == SAID else step.answer, step.decision)

        own = [filled(whole)]
        in_full = [whole]
        return own[0], [own if ways == in_full else list(map(filled, ways)) for ways in seen]


class Words(NamedTuple):
    """The predicates that the referee reads. None is one that the game does without."""

    due: Predicate = ("due", 2)
    """(Player, Decision). Of several, the first with a legal move decides, in the order of any further arguments."""
    invited: Predicate | None = ("invited", 3)
    """(Player, Decision, Order): a decision that comes before the due one, and that its player may decline."""
    legal: Predicate = ("legal", 2)
    over: Predicate = vocabulary.GAME_OVER
    round_limit: Predicate = ("round_limit", 1)
    picks: Predicate | None = ("picks", 4)
    chance: Predicate | None = vocabulary.CHANCE
    seen: Predicate | None = vocabulary.SEEN_AS
    seen_by_one: Predicate | None = vocabulary.SEEN_BY_ONE
    heard: Predicate | None = vocabulary.HEARD
    """Without it, every answer is public."""
    heard_by_one: Predicate | None = vocabulary.HEARD_BY_ONE
    sees: Predicate | None = vocabulary.SEES_AT_START
    score: Predicate = vocabulary.FINAL_SCORE
    winner: Predicate = ("winner", 1)
    made_by: Predicate | None = None
    """Who makes the asked move, for a log that does not say."""
    knows: Predicate | None = None
    """Given to the rules of each player who knows the secret."""
    allowed: Predicate | None = None
    """Where hidden state changes: the moves that can be made now. Beliefs then follow that state."""
    broken: Predicate | None = None
    """True in a state that a constraint rules out."""
    states: tuple[str, ...] = ("",)
    """What comes before `true_now`, `becomes_true` and the like, for each state that the rules keep."""


class Translation:
    """Of one header. It holds no rule of the game, and nothing of any one deal."""

    words = Words()
    log_predicates: Collection[Predicate] = (vocabulary.LOGGED,)
    """Those of `logged`, and of any facts that are dealt with the world."""
    move_predicates: Collection[Predicate] = ()
    """Those of `spell` and `proposals`, beside `asked/1` and `proposed/1`."""
    evidence_only: Collection[Predicate] = ()
    """Those that only read the log as evidence. Play does without them, and so need not ground every turn."""
    watched: Collection[Predicate] = ()
    """Those that `State.true` may be asked for."""
    unlisted: Collection[str] = ()
    """The decisions whose moves are too many to list. Each is checked when it is made."""
    unlisted_forms: Sequence[Term] = ()
    """One such move of each form that `spell` gives, so that the forms can be grounded in batches."""
    turn_words: Collection[str] = ("move",)
    """The decisions that count as a turn, for the rounds and their limit."""
    reads_speech = False
    """Whether `spell` is given a whole `Speech`. If not, all words share one circuit."""
    moves_repeat = True
    """Whether the terms that `spell` gives come up again, so that it pays to ground them for every world."""
    serves_logs = False
    """Whether it follows logs. A command asks about one state, where a run of games asks about many."""
    state_is_public = False
    """Whether every player knows all of `true_now/1`, so that a seat may be told it."""
    narrows = True
    """Whether a log does no more than rule out the worlds that cannot give its answers."""

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        if names := game.rules.constant_names.intersection([*game.place_names, *game.item_names]):
            raise LogError(f"the #const {min(names)} has the name of a player or a card; rename one", source=game.name)
        self.game = game
        self.players = tuple(players)
        self.seats: tuple[Term, ...] = tuple(map(name_term, players))
        """The players, as the rules know them."""
        self.rules: Rules = game.rules
        self.facts: Sequence[Term] = ()
        """Public facts that play needs, beside the header's."""
        self.open_facts: Sequence[Term] = ()
        """Facts of `spell` or of a deal that are inputs of the circuits, and so need no grounding."""

    def opening(self) -> Setup:
        """Its worlds are the deals."""
        return self.game.setup

    def proposals(self, player: Term, decision: str) -> Iterable[Term]:
        """The facts with which the rules list this player's moves."""
        return ()

    def fitting(self, step: Step, rows: Rows) -> int | None:
        """The column of the rows that fit a step as it was seen, if the game has a quicker way than the referee's."""
        return None

    def describe(self, move: Term) -> Iterable[Term]:
        """The facts that go with a move as it stands, even where `spell` puts a placeholder in it."""
        return self.spell(move)[1]

    def spell(self, move: Term) -> tuple[Term, Iterable[Term]]:
        """The move as the rules are given it, and the facts that go with it."""
        return move, ()

    def is_talk(self, step: Step) -> bool:
        """Whether a step rules out no world that was possible at the start. The sheet may still weigh it."""
        return False

    def logged(self, steps: Sequence[Step]) -> Iterable[Term]:
        """A history as the facts of a log."""
        for number, step in enumerate(steps, 1):
            yield "logged", number, step.move, UNSEEN if step.answer is None else step.answer
