from types import SimpleNamespace

import nbformat
import pytest
from nbformat import v4

from pyreason.reports import kit, playing
from pyreason.reports.kernel import PART
from pyreason.reports.notebooks import open_notebook


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Write NAME.ipynb in a new working directory. A cell that starts with "# " is Markdown."""
    monkeypatch.chdir(tmp_path)

    def write(*cells, parameters="seed = 1  # the luck\ngames = 10\nstrategies = ['a']\nasp = None", name="mine"):
        made = [(v4.new_markdown_cell if cell.startswith("# ") else v4.new_code_cell)(cell) for cell in cells]
        if parameters:
            made.insert(0, v4.new_code_cell(parameters, metadata={"tags": ["parameters"]}))
        nbformat.write(v4.new_notebook(cells=made), tmp_path / f"{name}.ipynb")
        return f"{name}.ipynb"

    return write


@pytest.fixture
def contents():
    return lambda folder: {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def study(monkeypatch):
    """Run a shipped notebook's cells in this process, and give its variables. `said` has its answer."""
    monkeypatch.setattr(playing, "cores", lambda: 1)
    monkeypatch.setattr(kit, "in_report", lambda: True)

    def run(name, **parameters):
        shown, variables = [], {}
        monkeypatch.setattr(kit, "display", lambda data, raw: shown.append(data))
        for cell in open_notebook(name).node.cells:
            if cell.cell_type == "code":
                exec(cell.source, variables)
                variables |= parameters if "parameters" in cell.metadata.get("tags", ()) else {}
        said = " ".join(each[PART]["text"] for each in shown if each.get(PART, {}).get("kind") == "answer")
        return SimpleNamespace(**variables, said=said, printed="\n".join(each.get("text/plain", "") for each in shown))

    return run
