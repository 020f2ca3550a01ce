"""The Gradescope zip, its scripts, and the history of tokens."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers.student_side import GOSSIP, RIGHT, WRONG, Container, hours, leaked, seen_at_once, tiny_assignment
from helpers.support import harness, need_program, write_tree
from helpers.tiny_course import TinyCourse

from harness.assignment.bundled import TEMPLATE
from harness.assignment.find import load_assignment
from harness.errors import InputError
from harness.gradescope.bundle import autograder_zip
from harness.gradescope.metadata import read_history
from harness.results.tokens import TOKEN_REQUEST_FILE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's containers run Linux")
DEADLINE = "deadline: {due: 2027-03-01 06:00, timezone: America/New_York, percent_per_day: 10}\n"  # 11:00 UTC.


def container(folder, more_rubric=""):
    return Container(folder / "autograder", tiny_assignment(folder / "course", more_rubric)).use_python()


def asking(code):
    return {"twice.py": code, TOKEN_REQUEST_FILE: ""}


def assert_not_graded(results):
    assert results["output"].startswith("NOT GRADED") and results["extra_data"]["status"] == "held"
    assert not any("score" in test for test in results["tests"])
    assert any(test["visibility"] == "after_published" for test in results["tests"])  # That hides the total.
    assert leaked(seen_at_once(results)) == []


def test_hidden_results_wait_and_the_penalties_apply(tmp_path):
    box = container(tmp_path, DEADLINE)
    results = box.upload(asking(GOSSIP.replace("number * 2", "sum([number] * 2)")), hours(0))
    assert results["score"] == 22.95  # (20 + 50 / 4 - 7) * 0.9
    assert sum(test["score"] for test in results["tests"]) == pytest.approx(22.95)
    assert sum(test["max_score"] for test in results["tests"]) == 100
    shown = [test["name"] for test in results["tests"] if test["visibility"] == "visible"]
    assert shown == ["Public tests: test_two", "Public tests: test_three", "Style"]
    assert "1 of 4 passed" in results["output"] and "1 day late" in results["output"]
    assert leaked(seen_at_once(results)) == [] and "22.95" not in seen_at_once(results)
    assert "SAW 8001" in json.dumps(results)
    for name in ("source", "results", "submission", "submission_metadata.json"):
        assert (box.root / name).stat().st_mode & 0o077 == 0


def test_what_a_student_prints_stays_text(tmp_path):
    code = WRONG.replace("    return", "    print('<b>\\x1b[31m\\x00\\ud800', float('nan'))\n    return")
    results = container(tmp_path).upload({"twice.py": code, "<i>\x1b.py": ""}, hours(0), FORCE_COLOR="1")
    failed = next(test for test in results["tests"] if test["name"] == "Public tests: test_three")
    assert "<b>\\x1b[31m\\x00" in failed["output"] and "expected: 6" in failed["output"]
    assert "<i>\\x1b.py" in results["output"] and "\\u001b" not in json.dumps(results)
    assert "did not ask for a token" in results["output"]


@pytest.mark.slow
def test_no_mishap_looks_like_a_grade_or_loses_or_costs_a_token(tmp_path):
    box = container(tmp_path)
    ledger = box.upload(asking(RIGHT), hours(0))["extra_data"]["spends"]
    assert len(ledger) == 1

    def mishap(files, why, **variables):
        results = box.upload(files, hours(len(box.history)), **variables)
        assert_not_graded(results)
        assert why in results["output"] and results["extra_data"]["spends"] == ledger

    mishap({"a/twice.py": RIGHT, "b/twice.py": WRONG, TOKEN_REQUEST_FILE: ""}, "more than one candidate")
    mishap({}, "The upload is empty")
    mishap(asking(GOSSIP), "not caused by your work", HARNESS_ISOLATION="nonsense")
    suite = box.root / "source/assignment/release_tests/test_depth.py"
    suite.write_text(suite.read_text("utf-8").replace("14006", "1"), "utf-8")
    mishap(asking(GOSSIP), "not caused by your work")
    assert "test_third" in box.log
    write_tree(box.root, {"source/assignment/rubric.yaml": "format: 1"})
    mishap(asking(GOSSIP), "not caused by your work")


@pytest.mark.slow
def test_a_run_that_is_stopped_leaves_the_ledger_behind(tmp_path):
    box = container(tmp_path, "limits: {call_seconds: 60}\n")
    ledger = box.upload(asking(RIGHT), hours(0))["extra_data"]["spends"]
    # In place of a long wait: stop the run as `timeout` would, once it has carried the ledger forward.
    wait = 'for _ in $(seq 600); do grep -q answer "$AUTOGRADER_ROOT/results/results.json" && break; sleep 0.1; done'
    box.use_python(f'"{sys.executable}" "$@" & {wait}; kill $!; wait $!')
    results = box.upload(asking("import time\ntime.sleep(10)\n"), hours(1))
    assert_not_graded(results)
    assert results["extra_data"]["spends"] == ledger and "status 143" in box.log


def test_there_is_a_result_even_if_python_cannot_start(tmp_path):
    box = container(tmp_path)
    shutil.rmtree(box.root / "venv")
    assert_not_graded(box.upload(asking(RIGHT), hours(0)))
    assert "status 127" in box.log


def test_without_the_time_a_deadline_cannot_be_applied_so_there_is_no_grade(tmp_path):
    assert_not_graded(container(tmp_path, DEADLINE).upload(asking(RIGHT), hours(0), metadata="{"))


def upload(hour, spends=None, error=False, **carried):
    extra = {"format": 1, "status": "graded", "spends": [{"at": hours(h)} for h in spends or ()]} | carried
    results = None if spends is None else {"extra_data": extra}
    return {"submission_time": hours(hour), "autograder_error": error, "results": results}


NO_PYTHON = upload(2) | {"results": {"extra_data": {"format": 1, "status": "held", "spends": None}}}


@pytest.mark.parametrize(
    ("previous", "expected"),
    [
        ([], []),
        ([upload(1), upload(2), upload(3, [1])], [1]),
        ([upload(3, [1]), upload(1), upload(2)], [1]),
        ([upload(1), upload(2, error=True), upload(3)], [1, 3]),
        ([upload(1, []), upload(2)], [2]),
        ([upload(1), NO_PYTHON], [1]),
        ([upload(1), upload(11), upload(12, [1, 10, 12])], [1, 10]),
        ([upload(1, [], format=2)], [1]),
        ([upload(1) | {"results": {"extra_data": ["another", "autograder"]}}, upload(2) | {"results": {}}], [1, 2]),
    ],
    ids=["first", "carried", "unsorted", "lost", "still running", "fallback", "regrade", "newer format", "foreign"],
)
def test_tokens_are_recovered_from_the_history_and_a_doubt_counts_as_spent(tmp_path, previous, expected):
    text = json.dumps({"created_at": "2027-03-01T14:00:00.000000-08:00", "previous_submissions": previous})  # Hour 10.
    history = read_history(write_tree(tmp_path, {"m.json": text}) / "m.json")
    assert [spend.at.isoformat() for spend in history.spends] == [hours(hour) for hour in expected]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"created_at": 5}', '{"created_at": "today"}'])
def test_unreadable_metadata_is_never_taken_for_an_empty_history(tmp_path, text):
    with pytest.raises(InputError, match="cannot be read"):
        read_history(write_tree(tmp_path, {"m.json": text}) / "m.json")


def test_the_zip_is_reproducible_and_leaves_out_the_example_class(tmp_path):
    data = autograder_zip(load_assignment(TEMPLATE), 10)
    assert data == autograder_zip(load_assignment(TEMPLATE), 10)
    with zipfile.ZipFile(write_tree(tmp_path, {"a.zip": data}) / "a.zip") as archive:
        assert not [name for name in archive.namelist() if "examples" in name]
        assert b"\nseconds=570\n" in archive.read("run_autograder")


WINDOW = {"secret_tests/test_window.py": "import tkinter\n\ndef test_window():\n    tkinter.Tk()\n"}


@pytest.mark.parametrize(
    ("window", "lacks", "packages"),
    [
        (False, "nothing", None),
        (False, "ensurepip|tkinter", "python3-venv"),
        (True, "seccomp|tkinter", "libseccomp2 python3-tk xvfb"),
    ],
)
def test_setup_installs_only_what_is_missing(tmp_path, window, lacks, packages):
    course = tiny_assignment(tmp_path / "course", "libraries: ['numpy>=1.20,<3']\n")
    if window:
        rubric = write_tree(course, WINDOW) / "rubric.yaml"
        text = rubric.read_text("utf-8").replace("secret: {", "secret: {together: [test_window.py], ")
        rubric.write_text(text, "utf-8")
    box = Container(tmp_path / "autograder", course)
    box.use_python('for word; do printf "[%s]" "$word"; done')
    # A machine whose only programs are these: apt-get just repeats its arguments.
    fakes = {"apt-get": 'echo "apt-get $*"', "python3": f'[[ ! "$*" =~ {lacks} ]]'}
    programs = write_tree(
        tmp_path / "bin", {name: f"#!{need_program('bash')}\n{text}\n" for name, text in fakes.items()}
    )
    subprocess.run(["chmod", "-R", "+x", programs], check=True)
    for name in ("bash", "chmod"):
        (programs / name).symlink_to(need_program(name))
    box.run("source/setup.sh", PATH=str(programs))
    assert f"--no-install-recommends {packages}\n" in box.log if packages else "apt-get" not in box.log
    assert ".whl][numpy>=1.20,<3]" in box.log


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--out", "rubric.yaml"], "name of a .zip file"),
        (["--out", "public_tests/a.zip"], "would become part of"),
        (["--out", "a.zip", "--minutes", "0"], "from 1 to 40"),
        (["--out", "a.zip", "--assignment", TEMPLATE], "harness verify"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(tmp_path, words, cause):
    assert cause in harness("gradescope", *words, cwd=tiny_assignment(tmp_path), status=2).stderr
    assert not list(tmp_path.rglob("*.zip"))


def test_a_part_that_is_marked_by_hand_is_left_to_gradescope(tmp_path):
    course = tiny_assignment(tmp_path / "course")
    TinyCourse(course).edit("rubric.yaml", "parts:", "parts:\n  design: {points: 12, by_hand: true}")
    said = harness("gradescope", "--out", tmp_path / "autograder.zip", cwd=course).stdout
    assert "autograder worth 100 points" in said and "marked by hand: design (12 points)" in said
    results = Container(tmp_path / "autograder", course).use_python().upload({"twice.py": RIGHT}, hours(0))
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 100


def test_an_extension_moves_the_deadline_and_an_unreadable_one_gives_no_grade(tmp_path):
    box = container(tmp_path, DEADLINE)

    def upload_due(due):
        users = [{"assignment": {"due_date": due}}]
        metadata = {"created_at": hours(48), "assignment": {"due_date": hours(-1)}, "users": users}
        return box.upload({"twice.py": RIGHT}, hours(48), metadata=json.dumps(metadata))

    results = upload_due(hours(47))
    assert results["score"] == 90
    assert "Your extension on Gradescope moved" in results["output"] and "1 day late" in results["output"]
    assert_not_graded(upload_due("Friday"))
    assert "due_date 'Friday'" in box.log
