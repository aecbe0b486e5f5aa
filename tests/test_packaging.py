"""The package away from its checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import EXAMPLES, ROOT

pytestmark = pytest.mark.slow


def installed(requirement, folder):
    """Returns a way to run the installed command. It borrows only the libraries of this environment."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "site", requirement], check=True)
    shutil.copy(EXAMPLES / "clue.log", folder)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(folder / "site")}
        return subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True
        )

    rules = run("-c", "from pyreason.files import shipped; print(shipped('asp'))").stdout.decode()
    assert rules.startswith(str(folder.resolve()))
    return lambda *arguments: run(folder / "site" / "bin" / "pyreason", *arguments).stdout


def test_from_a_wheel(tmp_path, cli):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    pyreason = installed(next(tmp_path.glob("*.whl")), tmp_path)
    assert json.loads(pyreason("sheet", "clue.log", "--json")) == cli("sheet", EXAMPLES / "clue.log", "--json").json
    pyreason("report", "kripke-strategies", "-p", "games", "4", "--out", "out")
    assert (tmp_path / "out" / "kripke-strategies.html").stat().st_size > 10_000


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_a_git_url(tmp_path):
    assert b"Likeliest solutions" in installed(f"git+{ROOT.as_uri()}", tmp_path)("sheet", "clue.log")
