"""What a released version stored opens whole, and gives the same grades, with no new `verify`."""

import json
import shutil
import sys

import pytest
from helpers.shown_points import check_results_folder
from helpers.student_side import Container
from helpers.support import RELEASED, harness, write_tree

from harness.results import json_files
from harness.results.store import Store
from harness.results.tokens import TOKEN_REQUEST_FILE

ASSIGNMENT = ("--assignment", "assignment")


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "course")


def read_json(path):
    return json.loads(path.read_bytes())


def holds(new, old):
    """Whether every stored value is still there. A later version may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_stored_field_is_read():
    store = Store.open(RELEASED / "results")
    assert len(store.folders()) == 4
    for folder in store.folders():
        for name, record in (("result.json", store.result_in(folder)), ("submission.json", store.work_in(folder))):
            assert holds(json.loads(json_files.encode(record)), read_json(folder / name)), folder / name
    adjustments = json.loads(json_files.encode(store.adjustments()))
    assert holds(adjustments, read_json(store.root / "adjustments.json")["adjustments"])
    assert holds(
        json.loads(json_files.encode(store.stored_assignment, exact=True)), read_json(store.root / "assignment.json")
    )


def test_the_results_serve_the_commands_that_run_nothing(course):
    shown = harness("show", "cy", cwd=course).stdout
    assert "86.67 / 100" in shown and "Typo fixed" in shown and "mended copy of piggy_bank.py" in shown
    assert "(withdrawn)" in harness("adjust", "ben", "--list", cwd=course).stdout
    harness("feedback", "--view", "all", "--out", "pages", cwd=course)
    assert "71.1" in (course / "pages/ben.html").read_text("utf-8")


def test_a_regrade_keeps_every_grade_verdict_and_catch(course):
    for result in course.glob("results/students/*/result.json"):  # So that no version can skip running the code.
        result.unlink()
    assert "3 graded, 1 missing" in harness("grade", *ASSIGNMENT, cwd=course).stdout
    assert (course / "results/grades.csv").read_bytes() == (RELEASED / "results/grades.csv").read_bytes()
    assert (course / "assignment/bug_set.json").read_bytes() == (RELEASED / "assignment/bug_set.json").read_bytes()
    for student in ("ada", "ben", "cy"):
        new, old = (read_json(top / "results/students" / student / "result.json") for top in (course, RELEASED))
        assert holds(judged(new), judged(old))
    check_results_folder(course / "results")


def judged(result):
    details = {name: part["details"] for name, part in result["parts"].items()}
    verdicts = [(test["id"], test["verdict"]) for part in details.values() for test in part.get("tests", ())]
    return [verdicts, details["student_tests"]["functions"]]


@pytest.mark.slow
def test_grading_over_the_stored_results_moves_nothing(course):
    assert "No grade moved." in harness("grade", *ASSIGNMENT, cwd=course).stdout
    assert (course / "results/grades.csv").read_bytes() == (RELEASED / "results/grades.csv").read_bytes()


def test_a_spent_token_stays_spent_and_is_not_paid_twice(course):
    work = shutil.copytree(course / "results/students/ada/files", course / "work")
    ask = ("release", work, "--student", "ada", "--at", "2027-03-01 11:00", *ASSIGNMENT)
    again = harness(*ask, cwd=course).stdout
    assert "6 of 6 passed" in again and "No token was spent" in again and "2 of 3 tokens left" in again
    write_tree(work, {"change.py": (work / "change.py").read_bytes() + b"# Edited.\n"})
    assert "1 of 3 tokens left" in harness(*ask, cwd=course).stdout


def test_the_handout_can_be_checked_and_replaced(course):
    theirs = shutil.copytree(course / "handout", course / "theirs")
    shutil.copytree(course / "results/students/ada/files", theirs, dirs_exist_ok=True)
    checked = harness("check", cwd=theirs).stdout
    assert "2 of 2 tests passed" in checked and "You have changed" not in checked
    assert "Wrote the handout" in harness("handout", "--out", "handout", *ASSIGNMENT, cwd=course).stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's containers run Linux")
def test_gradescope_carries_the_ledger_on_and_gives_the_same_score(course):
    earlier = read_json(course / "gradescope_results.json")
    box = Container(course / "autograder", course / "assignment").use_python()
    box.history.append({"submission_time": "2027-03-01T10:00:00-05:00", "results": earlier})
    files = {path.name: path.read_bytes() for path in (course / "results/students/ada/files").iterdir()}
    files["change.py"] += b"# Edited.\n"
    results = box.upload(files | {TOKEN_REQUEST_FILE: ""}, "2027-03-01T11:00:00-05:00")
    assert results["score"] == earlier["score"] == 96.67
    first, second = results["extra_data"]["spends"]
    assert [first] == earlier["extra_data"]["spends"] and second["answer"]["passed"] == 6
