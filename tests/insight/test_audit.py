"""`harness audit`."""

import csv
import shutil

import pytest
from helpers.engine import make_assignment
from helpers.list_course import (
    LINE,
    LINE_IGNORES_REPEATS,
    RIGHT,
    UNIQUE,
    UNIQUE_BY_DICT,
    UNIQUE_DROPS_ONE,
    UNIQUE_SORTS,
    UNIQUE_TESTS,
    grade_programs,
    list_assignment,
    read_json,
)
from helpers.made_once import made_once
from helpers.support import harness, write_tree

WRONG = {
    "dee": UNIQUE_DROPS_ONE + LINE,
    "eve": UNIQUE_SORTS + LINE,
    "fay": UNIQUE + LINE_IGNORES_REPEATS,
    "gil": "def unique(items)\n",
}
HEADER = "from hypothesis import strategies as st\n"


def grade_and_audit(folder):
    grade_programs(list_assignment(folder, with_line=True), RIGHT | WRONG)
    grades = (folder / "results/grades.csv").read_bytes().decode()
    return harness("audit", "--out", "found.py", cwd=folder).stdout, grades


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder, (said, grades) = made_once(tmp_path_factory, "audited", grade_and_audit)
    return folder, said, grades.encode()


@pytest.fixture
def folder(audited, tmp_path):
    return shutil.copytree(audited[0], tmp_path / "copy")


def faults_in(folder):
    return read_json(folder / "results/audit.json")["faults"]


def totals(folder):
    with (folder / "results/grades.csv").open(encoding="utf-8", newline="") as stream:
        return {row["student"]: float(row["total"]) for row in csv.DictReader(stream)}


@pytest.mark.slow
def test_each_missed_fault_has_its_smallest_input_both_answers_and_its_students(audited):
    folder, said, _ = audited
    assert "unique([1, 1, 1])\n  The reference returns [1].\n  The code of dee returns [1, 1]." in said
    assert "line = Line(); line.join(2); line.join(2); len(line)\n  The reference returns 2." in said
    assert [fault["answers"] for fault in faults_in(folder)] == [
        [{"answer": "returns [1, 1]", "students": ["dee"]}],
        [{"answer": "returns 1", "students": ["fay"]}],
    ]
    assert "each item of items is from 1 to 9" in said


@pytest.mark.slow
def test_only_the_class_report_shows_the_findings_and_no_grade_changes(audited):
    folder, _, grades = audited
    assert (folder / "results/grades.csv").read_bytes() == grades
    pages = [page for page in folder.glob("results/**/*.html") if "unique([1, 1, 1])" in page.read_text("utf-8")]
    assert pages == [folder / "results/index.html"]


@pytest.mark.slow
def test_the_written_tests_fail_those_students_and_no_other(folder):
    before = totals(folder)
    shutil.copy(folder / "found.py", folder / "secret_tests/test_found.py")
    assert "Run `harness grade` first" in harness("audit", cwd=folder, status=2).stderr
    harness("grade", "--jobs", 1, cwd=folder)
    assert {student for student, total in totals(folder).items() if total < before[student]} == {"dee", "fay"}
    assert "out of date" in (folder / "results/index.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("out", "words"),
    [
        ("found.txt", "the name of a .py file"),
        ("public_tests/test_lists.py", "is not as `harness audit` wrote it"),
        ("edited.py", "is not as `harness audit` wrote it"),
        ("results/students/ada/files/lists.py", "part of the results"),
    ],
)
def test_out_overwrites_nothing_of_the_users(folder, out, words):
    (folder / "edited.py").write_bytes((folder / "found.py").read_bytes().replace(b"case_1", b"three_times"))
    assert words in harness("audit", "--out", out, cwd=folder, status=2).stderr


@pytest.mark.parametrize("command", ["audit", "learn"])
def test_without_results_the_commands_say_what_is_needed(tmp_path, command):
    assert "harness grade" in harness(command, cwd=list_assignment(tmp_path, settings=""), status=2).stderr


@pytest.mark.slow
def test_a_second_audit_in_a_pool_finds_the_same(folder):
    files = ("results/audit.json", "found.py")
    before = [(folder / name).read_bytes() for name in files]
    write_tree(folder / "class", {f"twin{number}/lists.py": RIGHT["ada"] for number in range(30)})
    harness("audit", "--out", "found.py", "--jobs", 1, cwd=folder)
    assert [(folder / name).read_bytes() for name in files] == before
    answers = [fault["answers"] for fault in faults_in(folder)]
    harness("grade", "class", cwd=folder)
    assert "Tried 37 submissions" in harness("audit", "--jobs", 2, cwd=folder).stdout
    assert [fault["answers"] for fault in faults_in(folder)] == answers


@pytest.mark.slow
def test_where_most_of_the_class_disagrees_the_reference_is_doubted_and_nobody_is_blamed(tmp_path):
    folder = list_assignment(tmp_path, {"reference/lists.py": UNIQUE_DROPS_ONE})
    grade_programs(folder, RIGHT)
    said = harness("audit", "--out", "found.py", cwd=folder).stdout
    assert "The input may be invalid, or the reference wrong. (3 of 3 differ.)" in said
    assert "Wrote 0 tests" in said and "@pytest.mark.skip" in (folder / "found.py").read_text()


@pytest.mark.slow
def test_other_answers_that_the_suites_accept_are_no_fault(tmp_path):
    tests = "from lists import unique\ndef test_any_order(): assert sorted(unique([3, 1, 3, 2])) == [1, 2, 3]\n"
    files = {"reference/lists.py": UNIQUE, "public_tests/test_lists.py": tests}
    folder = make_assignment(tmp_path, files, ["lists.py"]).root
    grade_programs(folder, RIGHT | {"eve": UNIQUE_SORTS})
    said = harness("audit", "--out", "found.py", cwd=folder).stdout
    assert "Found no fault that the suites miss." in said and "the suites accept other answers" in said
    assert not (folder / "found.py").exists()


@pytest.mark.slow
def test_a_program_that_loops_on_a_new_input_is_found(tmp_path):
    loops = UNIQUE.replace("    kept = []", "    kept = []\n    while len(items) == 1: pass")
    folder = list_assignment(tmp_path)
    grade_programs(folder, RIGHT | {"hal": loops})
    assert "The code of hal never finishes, or crashes." in harness("audit", cwd=folder).stdout


@pytest.mark.slow
def test_an_empty_input_that_no_test_has_is_valid_only_if_nearly_all_the_class_agrees(tmp_path):
    tests = UNIQUE_TESTS.replace("unique([]) == []", "unique([5]) == [5]")
    folder = list_assignment(tmp_path, {"public_tests/test_lists.py": tests})
    grade_programs(folder, RIGHT | {"zed": UNIQUE.replace("kept = []", "kept = [items[0]]")})
    said = harness("audit", cwd=folder).stdout
    assert "1 of 4 submissions differ from the reference on unique([])" in said
    assert "items is not empty" in said and "Found no fault" in said
    grade_programs(folder, {f"twin{number}": UNIQUE for number in range(6)})
    said = harness("audit", cwd=folder).stdout
    assert "unique([])\n  The reference returns [].\n  The code of zed raises IndexError." in said
    assert "items is not empty" not in said


@pytest.mark.slow
def test_inputs_py_reaches_beyond_the_suites_and_stays_out_of_the_handout(tmp_path):
    drops_zero = UNIQUE_BY_DICT.replace("(items))", "(filter(None, items)))")
    folder = list_assignment(tmp_path)
    grade_programs(folder, RIGHT | {"zed": drops_zero})
    assert "Found no fault" in harness("audit", cwd=folder).stdout
    write_tree(folder, {"reference/inputs.py": f"{HEADER}unique = st.tuples(st.lists(st.integers(-3, 3)))\n"})
    said = harness("audit", cwd=folder).stdout
    assert "unique([0])\n  The reference returns [0].\n  The code of zed returns []." in said
    assert "as reference/inputs.py draws them" in said
    harness("handout", "--out", "handout", cwd=folder)
    assert not list(folder.glob("handout/**/inputs.py"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("unique = (", "reference/inputs.py:2: "),
        ("uniqe = st.none()", "Did you mean 'unique'?"),
        ("unique = [1, 2]", "`unique` cannot be used. It is not a Hypothesis strategy."),
        ("unique = st.lists(st.integers())", "not a tuple of arguments"),
        ("unique = st.tuples(numbers)", "numbers"),
        ("unique = st.tuples(st.integers(), st.integers())", "fails on every input"),
    ],
)
def test_a_mistake_in_inputs_py_is_named(folder, source, words):
    write_tree(folder, {"reference/inputs.py": f"{HEADER}{source}\n"})
    assert words in harness("audit", cwd=folder, status=2).stderr
