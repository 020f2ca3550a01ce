import dataclasses
import io
import os
import subprocess
import sys
import zipfile

import pytest
from helpers.support import ROOT, harness, write_tree

from harness.assignment.find import find_assignment, load_assignment
from harness.assignment.starter import starter_files
from harness.authoring.handout import handout_files
from harness.authoring.handout_folder import write_handout
from harness.authoring.leaks import find_leaks
from harness.authoring.new import start_assignment
from harness.errors import InputError
from harness.files import read_files
from harness.parts.style.check import check_style


@pytest.fixture
def piggy(tmp_path):
    start_assignment(tmp_path / "piggy", None)
    return tmp_path / "piggy"


def hand_out(root, out):
    assignment = load_assignment(root)
    write_handout(assignment, handout_files(assignment), out)
    return load_assignment(out)


def append(path, text):
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as stream:
        stream.write(f"\n{text}\n")


def plain_pytest(folder, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", *words]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120).stdout


def test_plain_pytest_runs_the_public_tests_and_the_students_own(piggy, tmp_path):
    append(piggy / "public_tests/test_basics.py", "import pytest\n@pytest.mark.easy\n@pytest.mark.weight(2)")
    append(piggy / "public_tests/test_basics.py", "def test_marked(): assert not total_cents([])")
    out = tmp_path / "out"
    assert "Assignment: Piggy Bank" in harness("handout", "--out", out, cwd=piggy).stdout
    assert plain_pytest(out).splitlines()[-1].startswith("3 failed in")
    write_tree(out, read_files(piggy / "examples/submissions/ada"))
    assert plain_pytest(out, ".").splitlines()[-1].startswith("5 passed in")


@pytest.mark.parametrize("name", ["wacky-poker", "video-poker"])
def test_a_bundled_handout_loads_and_marks_style_as_grading_does(name, tmp_path):
    assignment = find_assignment(name)
    handout = hand_out(assignment.root, tmp_path)
    assert handout.rubric.handout and handout.rubric.points == assignment.rubric.points
    assert starter_files(handout) == starter_files(assignment)
    assert handout.provided_files() == assignment.provided_files()
    for files in (starter_files(assignment), assignment.solution_files()):
        assert check_style(handout, files) == check_style(assignment, files)
    text = (tmp_path / "ASSIGNMENT.md").read_text(encoding="utf-8")
    assert "| Duplicated code |" in text and "<!-- style" not in text
    (wheel,) = tmp_path.glob("grader/*.whl")
    assert f"pip install grader/{wheel.name}\n" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_the_students_rubric_keeps_the_settings_and_drops_the_secrets(piggy, tmp_path):
    text = (piggy / "rubric.yaml").read_text(encoding="utf-8")
    text = text.replace("{points: 20}", "{points: 1/3, weights: {test_new_bank_is_empty: 0}}")
    text = text.replace("{points: 40}", "{points: 2.5, weights: {test_savings_add_up: 2}}")
    text = text.replace("points: 15", "points: 15\n    equivalent: [mutant-7]\n    bugs: bugs.py\n    max_calls: 9")
    text += "deadline: {due: 2027-03-01 23:59, timezone: Asia/Tokyo, max_days: 0}\ntokens: {count: 0, hours: 0.5}\n"
    write_tree(piggy, {"rubric.yaml": text + "limits: {call_seconds: 0.00001}\nlibraries: ['numpy>=2']\n"})
    ours, theirs = load_assignment(piggy).rubric, hand_out(piggy, tmp_path / "out").rubric
    for field in ("points", "deadline", "tokens", "limits", "libraries"):
        assert getattr(theirs, field) == getattr(ours, field)
    assert theirs.suite("public") == ours.suite("public")
    assert theirs.student_tests == dataclasses.replace(ours.student_tests, equivalent=())
    written = (tmp_path / "out/rubric.yaml").read_text(encoding="utf-8")
    assert [word for word in ("test_savings", "test_reuse", "mutant-7", "bugs") if word in written] == []


SPEND = "if cents > self._cents:  # Too few.\n  return False\nself._cents -= cents\nreturn (True)"


@pytest.mark.parametrize(
    ("place", "content", "named"),
    [
        ("starter/piggy_bank.py", "reference/piggy_bank.py", "the body of total_cents"),
        ("starter/student_tests.py", "reference/student_tests.py", "the model tests"),
        ("public_tests/test_more.py", "secret_tests/test_edges.py", "the hidden file secret_tests/test_edges.py"),
        ("public_tests/old.txt", "reference/bugs.py", "the written bug total_cents__counts_each_kind_once"),
        ("reference/ASSIGNMENT.md", f"```\n{SPEND}\n```", "the body of spend"),
        ("reference/coins.py", "# " + SPEND.replace("  # Too few.", "").replace("\n", "\n# "), "the body of spend"),
        ("reference/ASSIGNMENT.md", "Beware of `test_spending_too_much`.", "the name of the hidden test"),
        ("conftest.py", "collect_ignore = ['test_reuse.py']", "the name of the hidden file"),
    ],
)
def test_a_leak_is_named_and_nothing_is_written(piggy, tmp_path, place, content, named):
    append(piggy / place, (piggy / content).read_text(encoding="utf-8") if content.endswith(".py") else content)
    with pytest.raises(InputError, match=f"{place.removeprefix('starter/').removeprefix('reference/')} holds {named}"):
        hand_out(piggy, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_one_hidden_test_pasted_into_the_public_suite_is_a_leak(piggy):
    hidden = (piggy / "secret_tests/test_edges.py").read_text(encoding="utf-8")
    append(piggy / "public_tests/test_basics.py", hidden[hidden.rindex("def ") :])
    with pytest.raises(InputError, match="holds the hidden test test_spending_too_much"):
        handout_files(load_assignment(piggy))


def test_a_copy_of_a_recording_is_a_leak(piggy):
    recording = (ROOT / "tests/released/d67c27a/assignment/recordings/release.xz").read_bytes()
    write_tree(piggy, {"recordings/secret.xz": recording, "public_tests/data.bin": recording})
    with pytest.raises(InputError, match="public_tests/data.bin holds the recording recordings/secret.xz"):
        handout_files(load_assignment(piggy))


def test_a_leak_inside_the_wheel_is_found(piggy):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.write(piggy / "reference/piggy_bank.py", "harness/x.py")
    leaks = find_leaks(load_assignment(piggy), {"a.whl": buffer.getvalue()}, generated=["a.whl"])
    assert "a.whl/harness/x.py holds the body of spend (reference/piggy_bank.py)" in leaks


def test_shared_names_helpers_and_trivial_bodies_are_no_leak(piggy):
    looping = "def test_cases():\n    for coins, cents in CASES:\n        assert total_cents(list(coins)) == cents + 0"
    helper = (piggy / "reference/coins.py").read_text(encoding="utf-8") * 3
    append(piggy / "public_tests/test_basics.py", f"CASES = [([], 0)]\n{looping}")
    append(piggy / "secret_tests/test_basics.py", f"CASES = [(['dime'], 10)]\n{looping}")
    append(
        piggy / "secret_tests/test_basics.py", "def test_new_bank_is_empty(): assert 1\ndef test_seconds(): assert 2"
    )
    append(piggy / "reference/ASSIGNMENT.md", "A method may end with `return self._cents`.")
    write_tree(piggy, {"public_tests/helper.py": helper, "secret_tests/helper.py": helper})
    assert "public_tests/helper.py" in handout_files(load_assignment(piggy))


def test_an_untouched_handout_is_replaced(piggy, tmp_path):
    out = tmp_path / "out"
    write_tree(piggy, {"public_tests/old.py": "OLD = 1\n"})
    hand_out(piggy, out)
    write_tree(out, {"__pycache__/piggy_bank.pyc": b"solution", ".git/HEAD": "main"})
    (piggy / "public_tests/old.py").unlink()
    append(piggy / "reference/coins.py", "NEW = 1")
    hand_out(piggy, out)
    assert b"NEW" in (out / "coins.py").read_bytes() and (out / ".git/HEAD").exists()
    assert not (out / "public_tests/old.py").exists() and not (out / "__pycache__").exists()


@pytest.mark.parametrize("name", ["piggy_bank.py", "notes.txt"])
def test_someones_work_is_never_overwritten(piggy, tmp_path, name):
    out = tmp_path / "out"
    hand_out(piggy, out)
    append(out / name, "# Mine.")
    before = read_files(out)
    with pytest.raises(InputError, match=f"holds work .*{name}"):
        hand_out(piggy, out)
    assert read_files(out) == before


@pytest.mark.parametrize(
    ("out", "cause"), [(".", "the assignment itself"), ("public_tests/out", "lies in"), ("rubric.yaml", "is a file")]
)
def test_the_assignments_own_folders_are_refused(piggy, out, cause):
    with pytest.raises(InputError, match=cause):
        write_handout(load_assignment(piggy), {}, piggy / out)


@pytest.mark.parametrize("words", [("grade", "."), ("demo",)])
def test_a_handout_gives_no_grade(piggy, tmp_path, words):
    out = hand_out(piggy, tmp_path / "out").root
    assert "cannot give a grade" in harness(*words, cwd=out, status=2).stderr
    assert not list(out.glob("*results"))


def test_an_instructors_command_in_the_students_copy_points_to_check(piggy, tmp_path):
    blockers = {f"{name}.py": f"raise ModuleNotFoundError(name={name!r})" for name in ("libcst", "mutmut")}
    done = harness("verify", cwd=piggy, env={"PYTHONPATH": str(write_tree(tmp_path / "absent", blockers))}, status=2)
    assert "is for instructors" in done.stderr and "harness check" in done.stderr


def test_a_misnamed_starter_is_an_error(piggy):
    write_tree(piggy, {"starter/piggybank.py": ""})
    with pytest.raises(InputError, match="Did you mean 'piggy_bank.py'"):
        handout_files(load_assignment(piggy))
