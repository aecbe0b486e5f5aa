"""Inputs that earlier releases got wrong, where they are beside this checkout. Each kind also has a test of its own."""

import json
import shutil

import pytest

from tests.support import CASES

FOLDERS = [folder for folder in (CASES / "reported", CASES / "faults") if folder.is_dir()]
REPORTED = [
    pytest.param(folder, case, id=case["name"])
    for folder in FOLDERS
    for case in json.loads((folder / "cases.json").read_bytes())
]


def holds(expected, run, cli):
    said = (run.out + run.err).lower()
    checks = [
        run.status == expected.get("status", run.status),
        all(text.lower() in said for text in expected.get("says", ())),
        not any(text.lower() in said for text in (*expected.get("not_says", ()), "traceback")),
        all(run.json[key] == value for key, value in expected.get("json", {}).items()),
        "same_as" not in expected or run.out == cli(*expected["same_as"]).out,
        "either" not in expected or any(holds(each, run, cli) for each in expected["either"]),
    ]
    if "p" in expected:
        odds = {f"{cell['place']}|{cell['item']}": cell["p"] for cell in run.json["cells"]}
        checks += [abs(odds[cell] - p) <= run.json.get("error", 1e-9) for cell, p in expected["p"].items()]
    return all(checks)


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "case"), REPORTED)
def test_a_reported_case(folder, case, cli, tmp_path, monkeypatch):
    for file in folder.iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    monkeypatch.chdir(tmp_path)
    run = cli(*case["run"])
    assert holds(case, run, cli), run
