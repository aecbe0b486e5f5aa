import nbformat
import pytest
from nbformat import v4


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
