"""Any answer in a terminal. A sheet, the usual one, imports none of the others."""

from typing import TYPE_CHECKING, TypeAlias, cast

from rich.console import RenderableType

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet
from pyreason.views.sheet import drawing_of
from pyreason.views.terminal import stacked

if TYPE_CHECKING:
    from pyreason.advice.base import Advice
    from pyreason.analysis.ask import Reply, Verdict
    from pyreason.analysis.why import Explanation
    from pyreason.analysis.worlds import Selection
    from pyreason.play.turn import Turn

Answer: TypeAlias = "Sheet | Conflict | Explanation | Advice | Reply | Verdict | Selection | Turn"


def render(answer: Answer) -> RenderableType:
    if isinstance(answer, Sheet):
        return drawing_of(answer)
    if isinstance(answer, Conflict):
        from pyreason.views.why import conflict_parts

        return stacked(*conflict_parts(answer))

    from pyreason.views.answers import DRAWINGS

    if draw := DRAWINGS.get(type(answer)):
        return stacked(*draw(answer))

    from pyreason.views.why import explanation_parts

    return stacked(*explanation_parts(cast("Explanation", answer)))
