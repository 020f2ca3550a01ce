"""Wacky Poker, graded with the real command."""

import json
import re
import shutil

import pytest
from helpers.engine import with_some_bugs
from helpers.shown_points import check_results_folder
from helpers.support import ROOT, harness, write_tree

from harness.assignment.find import load_assignment

SOLUTION = {name: data.decode() for name, data in load_assignment(ROOT).solution_files().items()}


def results(folder):
    return {path.parent.name: json.loads(path.read_text()) for path in folder.glob("students/*/result.json")}


@pytest.mark.slow
def test_the_reference_earns_full_marks(tmp_path):
    harness("grade", ROOT / "reference", cwd=tmp_path)
    (result,) = results(tmp_path / "results").values()
    assert [part["earned"] for part in result["parts"].values()] == [20, 50, 15, 5, 10]


@pytest.mark.slow
def test_grades_do_not_depend_on_the_number_of_jobs(tmp_path):
    """Eight jobs keep a small machine busy. Among these students, esi_mensah has an endless loop."""
    write_tree(tmp_path, with_some_bugs(load_assignment(ROOT), lambda number, bug: number % 50 == 0))
    for student in sorted((tmp_path / "examples/submissions").iterdir())[8:]:
        shutil.rmtree(student)
    for jobs in (1, 8):
        harness("demo", "--jobs", jobs, "--results", jobs, cwd=tmp_path)
    grades = [(tmp_path / name / "grades.csv").read_text(encoding="utf-8-sig") for name in ("1", "8")]
    assert grades[0] == grades[1]
    assert grades[0].count(",graded,") == 8
    check_results_folder(tmp_path / "1")


@pytest.mark.slow
def test_an_endless_loop_in_every_function_is_graded_not_held(tmp_path):
    loop = r"\g<0>\1    for _ in range(10**9): pass\n"
    files = {name: re.sub(r"^( *)def .*:\n", loop, text, flags=re.MULTILINE) for name, text in SOLUTION.items()}
    write_tree(tmp_path / "looping", files | {"student_tests.py": (ROOT / "reference/student_tests.py").read_bytes()})
    harness("grade", "looping", cwd=tmp_path)
    result = results(tmp_path / "results")["looping"]
    assert result["status"] == "graded"
    for suite in ("public", "release", "secret"):
        assert {test["verdict"] for test in result["parts"][suite]["details"]["tests"]} == {"timed out"}
