"""`python -m benchmarks.bluffer` evolves the Werewolf bluffer from nothing, and writes the preferences that ship.

The method is that of the `werewolf` report: its notebook is run with its default parameters, as far as the result.
"""

import json
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from pyreason.files import shipped
from pyreason.games.werewolf.strategies import EVOLVED_FILE


def evolved() -> dict[str, float]:
    names: dict[str, Any] = {"__name__": "notebook"}
    for cell in json.loads((shipped("notebooks") / "werewolf.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code" and "EVOLVED" not in names:
            with redirect_stdout(StringIO()):
                exec("".join(cell["source"]), names)
    preferences = (each.split("=") for each in names["EVOLVED"].split(":")[1:])
    return {name: float(weight) for name, weight in preferences}


if __name__ == "__main__":
    EVOLVED_FILE.write_text(json.dumps(evolved(), indent=2) + "\n", "utf-8")
