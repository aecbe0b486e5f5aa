"""What a ground program can be made of. Each fast path lists those that it understands, and declines the rest."""

from enum import StrEnum


class Construct(StrEnum):
    RULE = "normal rules"
    CHOICE = "choice rules"
    CONSTRAINT = "constraints"
    SUM = "aggregates"
    DISJUNCTION = "disjunction"
    EXTERNAL = "#external"
    RECURSION = "positive recursion"
    LOOP = "positive recursion that is entangled with a choice, a disjunction or a negation"
    DERIVED_EXTERNAL = "an #external atom that also has a rule or a second value"
    EDGE = "#edge"
    LARGE_SUM = "a sum past clingo's 32 bits"
    UNKNOWN = "a statement that only clingo can read"


COMPLETION = frozenset(
    {Construct.RULE, Construct.CHOICE, Construct.CONSTRAINT, Construct.SUM, Construct.DISJUNCTION, Construct.EXTERNAL}
)
"""The circuit's solutions are the answer sets."""
FIXPOINT = COMPLETION | {Construct.RECURSION}
"""They are, once atoms on a loop are computed as a least fixpoint."""
RELAXATION = FIXPOINT | {Construct.LOOP, Construct.DERIVED_EXTERNAL, Construct.EDGE}
"""Every answer set is a solution, and so every gate is right in it. Only clingo can say which solutions are."""
ANYTHING = frozenset(Construct)
