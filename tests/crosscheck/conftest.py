import shutil

import pytest

from tests.support import ROOT


@pytest.fixture
def edited_asp(tmp_path):
    """edited_asp("clue/deal.lp", old, new) gives a copy of asp/ with that one edit."""

    def edit(file, old, new=""):
        folder = shutil.copytree(ROOT / "asp", tmp_path / "asp")
        text = (folder / file).read_text("utf-8")
        assert old in text
        (folder / file).write_text(text.replace(old, new), "utf-8")
        return folder

    return edit
