"""Wacky Poker, graded with the real command."""

import json
import re
import shutil

import pytest
from helpers.engine import with_some_bugs
from helpers.long_run import sized
from helpers.pasting import is_pasteable, untrue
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
def test_the_demo_class_has_true_explanations_and_the_same_grades_with_any_number_of_jobs(tmp_path):
    """Eight jobs keep a small machine busy. The fifth student, esi_mensah, has an endless loop."""
    graded_twice = sized(usual=5, long=8)
    write_tree(tmp_path, with_some_bugs(load_assignment(ROOT), lambda number, bug: number % 50 == 0))
    harness("demo", "--jobs", 8, "--results", 8, cwd=tmp_path)
    for student in sorted((tmp_path / "examples/submissions").iterdir())[graded_twice:]:
        shutil.rmtree(student)
    harness("demo", "--jobs", 1, "--results", 1, cwd=tmp_path)
    one, eight = [(tmp_path / name / "grades.csv").read_text(encoding="utf-8-sig") for name in ("1", "8")]
    assert eight.startswith(one)
    assert one.count(",graded,") == graded_twice
    check_results_folder(tmp_path / "8")

    pasted = 0
    for student, result in results(tmp_path / "8").items():
        folder = tmp_path / "8/students" / student / "files"
        shutil.copy(ROOT / "reference/card.py", folder)
        parts = [part["details"] for part in result["parts"].values()]
        tests = [test for details in parts for test in details.get("tests", details.get("failing", []))]
        failures = [test["failure"] for test in tests if test["failure"]]
        assert not untrue(failures, folder), student
        pasted += sum(map(is_pasteable, failures))
    assert pasted > 50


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
