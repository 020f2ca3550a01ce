"""`harness verify`, and the frozen bug set."""

import csv
import json
import shutil

import pytest
from helpers.engine import make_assignment
from helpers.long_run import long_run_only
from helpers.support import ROOT, harness, need_program, write_tree

from harness.assignment.bundled import assignment_files
from harness.assignment.find import load_assignment
from harness.authoring.bugs.operators import own_mutants
from harness.parts.student_tests.bug_set import FORMAT, Edit, load_bug_set

WORK = '''
    def is_teen(age):
        """Return whether the age is 13 to 19."""
        return age >= 13 and age <= 19
'''
BUGS = '''
    def is_teen__forgets_the_old(age):
        """Try a much higher age."""
        return 13 <= age <= 19 or age > 50
'''
CHECKS = """
    from work import is_teen

    def test_ends():
        assert [is_teen(age) for age in (12, 13, 19, 20)] == [False, True, True, False]

    def test_far_away():
        assert is_teen(5) is False
        assert is_teen(60) is False
"""
FILES = {
    "reference/work.py": WORK,
    "reference/bugs.py": BUGS,
    "reference/student_tests.py": CHECKS,
    "public_tests/test_ages.py": CHECKS,
}


def assignment(folder, changes=None, settings=""):
    parts = f"public: {{points: 5}}, student_tests: {{points: 5{settings}}}"
    return make_assignment(folder, FILES | (changes or {}), ["work.py"], parts=parts).root


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    folder = assignment(tmp_path_factory.mktemp("verified"))
    assert "ready to release" in harness("verify", cwd=folder).stdout
    return folder


def test_the_set_holds_written_bugs_and_mutants_without_repeats(verified):
    bugs = json.loads((verified / "bug_set.json").read_text())["bugs"]
    assert bugs[0].pop("weight") > 0
    assert bugs[0] == {
        "id": "is_teen__forgets_the_old",
        "file": "work.py",
        "function": "is_teen",
        "hint": "Try a much higher age.",
        "alone": True,
    }
    changed = [bug["edit"]["inserted"].strip() for bug in bugs if "edit" in bug]
    assert "return (age <= 19)" in changed  # From our own operators.
    assert len({"return age > 13 and age <= 19", "return age >= 14 and age <= 19"}.intersection(changed)) == 1
    assert "pass" not in changed


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"public_tests/test_ages.py": CHECKS.replace("60", "70")}, 0, "1 graded"),
        ({"reference/work.py": WORK.replace("age >= 13", "13 <= age")}, 2, "stale"),
        ({"reference/bugs.py": BUGS.replace("50", "40")}, 2, "stale"),
        ({"bug_set.json": "{"}, 2, "cannot be read"),
        ({"bug_set.json": f'{{"format": {FORMAT + 1}}}'}, 2, "newer harness"),
        (None, 2, "missing"),
    ],
)
def test_grading_needs_a_current_set(verified, tmp_path, change, status, words):
    folder = write_tree(shutil.copytree(verified, tmp_path / "copy"), change or {})
    if change is None:
        (folder / "bug_set.json").unlink()
    done = harness("grade", "reference", cwd=folder, status=status)
    assert words in done.stdout + done.stderr
    assert status == 0 or "newer" in words or "harness verify" in done.stderr


@pytest.mark.slow
def test_a_set_of_format_2_gives_the_score_that_it_gave_until_verify_is_run(tmp_path):
    tests = "from work import is_teen\ndef test_it(): assert is_teen(13) and not is_teen(12)\n"
    folder = assignment(tmp_path, {"class/ada/work.py": WORK, "class/ada/student_tests.py": tests})
    shutil.copy(ROOT / "tests/data/bug_set_format2.json", folder / "bug_set.json")
    harness("grade", "class", cwd=folder)
    with (folder / "results/grades.csv").open(encoding="utf-8-sig") as grades:
        assert [row["student_tests"] for row in csv.DictReader(grades)] == ["1.67"]
    assert "may move test scores" in harness("verify", cwd=folder).stdout


ORDERED = CHECKS + "\n    SEEN = []\n    def test_one(): SEEN.append(is_teen(1))\n    def test_two(): assert SEEN\n"
FAULTS = {
    "hole": ({"public_tests/test_ages.py": CHECKS.replace("19, 20", "18, 20")}, "+    return age >= 13 and age < 19"),
    "order": ({"public_tests/test_ages.py": ORDERED}, "opposite order"),
    "reference fails": ({"public_tests/test_ages.py": CHECKS.replace("(5)", "(15)")}, "expected False, got True"),
    "weak model": ({"reference/student_tests.py": CHECKS.replace("60", "30")}, "is_teen__forgets_the_old (written)"),
    "broken bug": ({"reference/bugs.py": BUGS.replace("13 <=", "low <=")}, "NameError"),
    "harmless bug": ({"reference/bugs.py": BUGS.replace("50", "500")}, "catches 1 of the bugs"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_of_an_assignment_is_named(tmp_path, fault):
    change, words = FAULTS[fault]
    assert words in harness("verify", cwd=assignment(tmp_path, change), status=1).stdout


@pytest.mark.slow
@long_run_only
@pytest.mark.parametrize("folder", [".", "examples/video_poker"])
def test_the_bundled_assignments_verify_clean_and_are_current(tmp_path, folder):
    if folder != ".":
        need_program("Xvfb")
    files = assignment_files(ROOT / folder)
    assert "Kept bug_set.json" in harness("verify", cwd=write_tree(tmp_path, files)).stdout
    assert {name for name, data in files.items() if (tmp_path / name).read_bytes() != data} == set()


@pytest.mark.parametrize("folder", [".", "examples/video_poker", "examples/data_lab"])
def test_the_bundled_bug_sets_are_what_verify_wrote_for_todays_reference(folder):
    bundled = load_assignment(ROOT / folder)
    assert load_bug_set(bundled, bundled.rubric.student_tests).format == FORMAT


def test_no_hint_shows_the_attributes_of_an_object_that_a_test_made():
    bundled = load_assignment(ROOT / "examples/video_poker")
    hints = [bug.hint for bug in load_bug_set(bundled, bundled.rubric.student_tests).bugs]
    assert any("PokerDeck(...)" in hint for hint in hints)
    assert not any("_stacked" in hint for hint in hints)


def test_our_operators_leave_things_out():
    source = "def f(items):\n    for item in items:\n        if item and item < 5:\n            print(item)\n"
    lines = {Edit.between(source, mutant).inserted.strip() for mutant, _ in own_mutants(source)}
    loops = {"for item in [*(items)][1:]:", "for item in [*(items)][:-1]:"}
    assert lines == loops | {"if True:", "if False:", "if (item):", "if (item < 5):", "pass"}


def test_the_harness_knows_no_assignment():
    sources = [path for path in (ROOT / "harness").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert [path.name for path in sources if b"poker" in path.read_bytes().lower()] == ["bundled.py"]
