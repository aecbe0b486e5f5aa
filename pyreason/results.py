"""The answers that a `Position` gives. Each prints as the command would, and imports its view only when it draws."""

from typing import TYPE_CHECKING, Any

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet

if TYPE_CHECKING:
    import altair
    import pandas

    from pyreason.views.render import Answer


class Result:
    def __init__(self, answer: "Answer") -> None:
        self._answer = answer

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._answer.to_dict()

    def __repr__(self) -> str:
        from pyreason.views.render import render
        from pyreason.views.terminal import as_text

        return as_text(render(self._answer))


class AskResult(Result):
    def to_frame(self) -> "pandas.DataFrame":
        """A column a variable, then state and p. It has no rows on a contradiction."""
        import pandas

        from pyreason.analysis.ask import Reply

        variables = self._answer.condition.variables if isinstance(self._answer, Reply) else ()
        rows = [(*row["bindings"].values(), row["state"], row["p"]) for row in self.to_dict().get("rows", [])]
        return pandas.DataFrame(rows, columns=[*variables, "state", "p"])


class SheetResult(Result):
    def __init__(self, sheet: Sheet | Conflict) -> None:
        super().__init__(sheet)
        self._sheet = sheet
        if isinstance(sheet, Sheet):
            sheet.settle()  # now, while the question's clock runs

    @property
    def consistent(self) -> bool:
        return isinstance(self._sheet, Sheet)

    def to_frame(self) -> "pandas.DataFrame":
        """A row a cell: place, item, state, p. It has no rows on a contradiction."""
        import pandas

        return pandas.DataFrame(self.to_dict().get("cells", []), columns=["place", "item", "state", "p"])

    def to_chart(self) -> "altair.TopLevelMixin":
        """An Altair chart of the odds."""
        from pyreason.views.charts import sheet_chart

        if not isinstance(self._sheet, Sheet):
            raise ValueError(f"there is no sheet to draw.\n{self!r}")
        return sheet_chart(self._sheet)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        from pyreason.views.charts import chart_bundle

        return (chart_bundle(self.to_chart()) if self.consistent else {}) | {"text/plain": repr(self)}
