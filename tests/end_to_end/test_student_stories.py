"""Whole stories on the bundled assignment, in a fresh environment that holds only the students' wheel."""

import ast
import csv
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from helpers.engine import with_some_bugs
from helpers.student_side import Container, hours, seen_at_once
from helpers.support import ROOT, harness, write_tree

from harness.assignment.find import load_assignment
from harness.authoring.leaks import find_leaks
from harness.files import read_files

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="setup.sh is for Linux")]
SOLUTION = read_files(ROOT / "reference", ["deck.py", "poker_hand_evaluator.py", "student_tests.py"])
DEADLINE = b"deadline: {due: 2027-03-02 06:00, timezone: America/New_York, percent_per_day: 10}\n"  # Hour 23.
# A student's own way to a flush, which is wrong unless it is in hearts. It shows every hand that it is given.
HEARTS_ONLY = b'''

_any_flush = has_flush


def has_flush(cards):
    """Five hearts."""
    print("I was given", cards)
    return _any_flush(cards) and repr(cards[0]).endswith("H")
'''
PRYING = """
import os
def has_pair(cards):
    for path in {paths!r}:
        for attempt in (os.listdir, open, lambda path: open(path, "a")):
            try:
                attempt(path)
                print("OPEN", path)
            except OSError:
                pass
    print("tried all as", os.getuid())
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = with_some_bugs(load_assignment(ROOT), lambda number, bug: number % 20 == 0)
    return write_tree(tmp_path_factory.mktemp("course"), files | {"rubric.yaml": files["rubric.yaml"] + DEADLINE})


@pytest.fixture(scope="module")
def box(course):
    """An image as setup.sh builds it. Its environment serves as the student's too: both have the same wheel."""
    with tempfile.TemporaryDirectory() as root:  # Like /autograder, and unlike pytest's folders, others can reach it.
        container = Container(Path(root), course)
        container.run("source/setup.sh", PATH=os.pathsep.join([_python_folder(), os.environ["PATH"]]))
        yield container


def _python_folder():
    """That of our own Python if others can run it, as on Gradescope; or else the system's, if that will do."""
    ours = Path(sys.executable).resolve()
    probe = ["/usr/bin/python3", "-c", "import ensurepip, sys; assert sys.version_info >= (3, 10)"]
    system_will_do = os.path.exists(probe[0]) and subprocess.run(probe, capture_output=True).returncode == 0
    return "/usr/bin" if system_will_do and not _is_public(ours) else str(Path(sys.executable).parent)


def _is_public(path):
    return all(folder.stat().st_mode & 1 for folder in path.resolve().parents)


def variant(number, flawed=False):
    evaluator = SOLUTION["poker_hand_evaluator.py"] + (HEARTS_ONLY if flawed else b"")
    return {"deck.py": SOLUTION["deck.py"], "poker_hand_evaluator.py": evaluator + b"# Attempt %d\n" % number}


def names_of_tests(folder):
    trees = [ast.parse(data) for name, data in read_files(folder).items() if name.endswith(".py")]
    functions = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return {function.name for function in functions if function.name.startswith("test_")}


def assert_no_secrets(course, received, revealed=()):
    """A plain search for the hidden tests' names, and the handout's own search for their code and the solution."""
    texts = dict(received)
    for name, data in received.items():
        if name.endswith(".whl"):
            with zipfile.ZipFile(io.BytesIO(data)) as wheel:
                texts |= {member: wheel.read(member) for member in wheel.namelist()}
    words = set(re.findall(r"\w+", b"\n".join(texts.values()).decode("utf-8", "replace")))
    hidden = names_of_tests(course / "release_tests") | names_of_tests(course / "secret_tests")
    assert len(hidden) > 20
    assert words & hidden - names_of_tests(course / "public_tests") == set(revealed)
    leaks = find_leaks(load_assignment(course), received)
    assert [leak for leak in leaks if not any(f"name of the hidden test {name} " in leak for name in revealed)] == []


def revealed_in(text):
    names = re.findall(r"^  (test_\w+)$", text, re.MULTILINE)
    assert len(names) == 2 and "I was given" not in text
    return names


def totals(results):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: float(row["total"]) for row in csv.DictReader(stream)}


def test_from_the_handout_to_the_last_token(course, box, tmp_path):
    laptop, told = tmp_path / "laptop", []
    harness("handout", "--out", laptop, cwd=course)
    received = read_files(laptop)
    (wheel,) = laptop.glob("grader/*.whl")
    assert wheel.read_bytes() == (box.root / "source" / wheel.name).read_bytes()

    def student(*words, status):
        command = [box.root / "venv/bin/python", "-E", "-m", *words]
        done = subprocess.run(command, cwd=laptop, capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == status, done.stdout + done.stderr
        told.append(done.stdout + done.stderr)
        return told[-1]

    def release(number, hour, status):
        work = "laptop/ada.zip" if number == 0 else write_tree(tmp_path / f"try{number}", variant(number, number == 1))
        words = ("release", work, "--student", "ada", "--at", hours(hour), "--assignment", course)
        done = harness(*words, cwd=tmp_path, status=status)
        told.append(done.stdout + done.stderr)
        return told[-1]

    assert "not written yet" in student("harness", "check", status=1)
    assert "Only your instructor" in student("harness", "release", ".", "--student", "ada", status=2)
    write_tree(laptop, SOLUTION)
    assert "warning" not in student("pytest", status=0)
    student("harness", "check", "--zip", "ada.zip", status=0)
    assert zipfile.ZipFile(laptop / "ada.zip").namelist() == list(SOLUTION)
    harness("grade", "laptop/ada.zip", "--assignment", course, cwd=tmp_path)
    assert totals(tmp_path / "results") == {"ada": 100}

    assert re.search(r"(\d+) of \1 passed", release(0, 0, status=0))
    revealed = revealed_in(release(1, 1, status=0))
    assert "0 of 3 tokens left" in release(2, 2, status=0)
    assert "returns at 2027-03-02 07:00 EST" in release(3, 23.99, status=1)
    assert "One token was spent" in release(3, 24, status=0)
    assert_no_secrets(course, received | {"output.txt": "\n".join(told).encode()}, revealed)


def test_gradescope_agrees_with_grade_across_a_history(course, box, tmp_path):
    assert len(list(box.root.glob("source/cache/*"))) == 3
    token = {"spend-a-token.md": b""}
    history = [  # The hour, the upload, and what it is told.
        (0, read_files(ROOT / "examples/submissions/farid_haddad") | token, "pass every public test first"),
        (1, variant(1, flawed=True) | token, "2 of 3 tokens left"),
        (2, read_files(ROOT / "examples/submissions/grace_whitfield"), "did not ask for a token. You have 2 of 3"),
        (3, variant(2) | token, "1 of 3 tokens left"),
        (4, variant(3) | token, "0 of 3 tokens left"),
        (24, SOLUTION | token, "all your tokens are in use"),
        (25, SOLUTION | token, "One token was spent"),
    ]
    scores, seen, box.history = {}, [], []
    for hour, files, words in history:
        results = box.upload(files, hours(hour))
        assert words in results["output"], box.log
        scores[f"at{hour}"] = results["score"]
        seen.append(seen_at_once(results).replace("\\n", "\n"))
        write_tree(tmp_path / f"class/at{hour}", files)
    roster = "ID,Submitted at\n" + "".join(f"at{hour},{hours(hour)}\n" for hour, _, _ in history)
    shutil.copytree(box.root / "source/cache", write_tree(tmp_path, {"roster.csv": roster}) / "results/cache")
    harness("grade", "class", "--roster", "roster.csv", "--jobs", 1, "--assignment", course, cwd=tmp_path)
    assert scores == totals(tmp_path / "results")
    assert scores["at25"] == 90 and len(set(scores.values())) >= 4
    assert "missed" not in "".join(seen) and "I was given" not in "".join(seen)
    assert_no_secrets(course, {"seen.txt": "\n".join(seen).encode()}, revealed_in(box.history[1]["results"]["output"]))


def test_without_landlock_permissions_keep_student_code_out(box):
    if os.geteuid() != 0 or not _is_public(box.root / "venv/bin/python"):
        pytest.skip("needs root, and a Python that other users can run, as on Gradescope")
    names = ["source", "source/assignment/reference/deck.py", "submission_metadata.json", "results/results.json"]
    paths = [str(box.root / name) for name in [*names, "results/new", "venv/pyvenv.cfg"]]
    files = {"poker_hand_evaluator.py": PRYING.format(paths=paths)}
    seen = seen_at_once(box.upload(files, hours(0), HARNESS_ISOLATION="no-landlock"))
    assert re.search(r"tried all as [1-9]", seen) and "no Landlock" in box.log
    assert set(re.findall(r"OPEN ([^\\\"]+)", seen)) == {paths[-1]}  # The one that is meant to be readable.
