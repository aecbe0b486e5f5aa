"""The answers that a `Position` gives. Each prints as the command would, and imports its view only when it draws."""

from typing import TYPE_CHECKING, Any

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import sort_key
from pyreason.limits import MAX_SECRETS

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

    def solutions(self) -> "pandas.DataFrame":
        """A row for each thing that the secret may be, likeliest first and at most 10,000: solution, p."""
        import pandas

        found = self._sheet.solutions(MAX_SECRETS, as_data=True) if isinstance(self._sheet, Sheet) else []
        return pandas.DataFrame(found, columns=["solution", "p"])

    def pieces(self) -> "pandas.DataFrame":
        """A row for each atom of the secret, such as a card in the envelope: piece, state, p."""
        import pandas

        rows = []
        if isinstance(sheet := self._sheet, Sheet):
            game, atoms = sheet.log.game, sheet.log.program.secret_atoms
            tallies = dict(zip(atoms, sheet.knowledge.tally(list(atoms.values())), strict=True))
            in_order = dict.fromkeys(
                [*(item for item in game.item_names if item in atoms), *sorted(atoms, key=sort_key)]
            )
            rows = [(game.secret_name([term]), *tallies[term][:2]) for term in in_order]
        return pandas.DataFrame(rows, columns=["piece", "state", "p"])

    def to_chart(self) -> "altair.TopLevelMixin":
        """An Altair chart of the odds."""
        from pyreason.views.charts import sheet_chart

        if not isinstance(self._sheet, Sheet):
            raise ValueError(f"there is no sheet to draw.\n{self!r}")
        return sheet_chart(self._sheet)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        from pyreason.views.charts import chart_bundle

        return (chart_bundle(self.to_chart()) if self.consistent else {}) | {"text/plain": repr(self)}
