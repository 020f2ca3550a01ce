"""`harness check`: in a handout, in an instructor's folder, and what it packs."""

import shutil
import zipfile

import pytest
from helpers.student_side import GOSSIP, RIGHT, leaked, tiny_assignment
from helpers.support import harness, write_tree

from harness.assignment.bundled import TEMPLATE
from harness.assignment.find import load_assignment
from harness.checking.changed_files import notes_on_changes
from harness.checking.failures import FailurePrinter
from harness.checking.public_copy import public_copy
from harness.checking.work_folder import pack, read_work
from harness.errors import InputError
from harness.files import read_files
from harness.intake.collect import read_submission
from harness.records import Failure, Verdict
from harness.reports.terminal.printer import Terminal
from harness.results.costs import FailedTest
from harness.results.details import CheckedTest

SOLUTION = read_files(TEMPLATE / "reference", ["piggy_bank.py", "student_tests.py"])
BANK = SOLUTION["piggy_bank.py"].decode()
ONE_TEST = "from piggy_bank import total_cents\n\ndef test_dime():\n    assert total_cents(['dime']) == 10\n"


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    harness("handout", "--out", folder, "--assignment", TEMPLATE)
    return folder


@pytest.fixture
def handout(issued, tmp_path):
    return shutil.copytree(issued, tmp_path / "handout")


def check(folder, *words, status):
    done = harness("check", *words, cwd=folder, status=status)
    assert "Traceback" not in done.stdout + done.stderr and "harness/" not in done.stdout
    return done.stdout + done.stderr


def test_starter_files_fail_for_one_cause_and_are_still_packed(handout):
    (handout / "student_tests.py").unlink()
    text = check(handout / "public_tests", "--zip", "../out.zip", "--token", status=1)
    assert text.count("not written yet") == 1 and "0 of 2 tests passed" in text
    assert "Missing from it: student_tests.py" in text and "declined at no cost" in text
    assert zipfile.ZipFile(handout / "out.zip").namelist() == ["piggy_bank.py", "spend-a-token.md"]


def test_a_solution_passes_and_is_told_which_lines_its_tests_miss(handout, tmp_path):
    write_tree(handout, {"piggy_bank.py": BANK, "student_tests.py": ONE_TEST})
    text = check(tmp_path, "handout", status=0)  # The rubric is found from DIR.
    assert "Lines of piggy_bank.py that these tests never run: 19, 23, 27, 31-34" in text
    assert "Notes" not in text and "FAILED" not in text and "isolat" not in text


def test_a_failure_gives_the_call_the_values_the_line_and_the_prints(handout):
    broken = BANK.replace("total += worth(coin)", "print('adding', coin, '\\x1b[2J')\n        total += coin")
    write_tree(handout, {"piggy_bank.py": broken})
    text = " ".join(check(handout, status=1).split())
    assert "import total_cents total_cents(['dime', 'penny']) expected: 11 actual: raised TypeError" in text
    assert "where: piggy_bank.py, line 11 code: total += coin printed: adding dime \\x1b[2J" in text


def test_a_test_that_has_not_imported_a_function_is_told_how_to(handout):
    tests = ONE_TEST.replace("from piggy_bank import total_cents", "import piggy_bank")
    tests += "def test_library():\n    assert math.isclose(1, 1)\n"
    write_tree(handout, {"piggy_bank.py": BANK + "import math\n", "student_tests.py": tests})
    text = " ".join(check(handout, status=1).split())
    assert "write `from piggy_bank import total_cents` there" in text
    assert "name 'math' is not defined" in text and text.count("To use it in another file") == 1


def test_a_syntax_error_is_explained_once_for_all_the_tests(handout):
    write_tree(handout, {"piggy_bank.py": BANK.replace("]) -> int:", "]) -> int"), "student_tests.py": ONE_TEST})
    text = check(handout, status=1)
    assert text.count("def total_cents(") == 1 and "The same cause fails 1 more test" in text


@pytest.mark.slow
def test_an_endless_loop_fails_only_its_own_tests(handout):
    write_tree(handout, {"piggy_bank.py": BANK.replace("for coin in coins:", "while coin := coins[0]:")})
    text = check(handout, status=1)
    assert "endless loop" in text and "1 of 2 tests passed" in text


def test_in_an_instructors_folder_only_what_students_have_is_used(tmp_path):
    course = tiny_assignment(tmp_path / "course")
    write_tree(course, {"work/twice.py": GOSSIP})
    text = check(course, "work", status=0)
    assert "2 of 2 tests passed" in text and leaked(text.partition("\n")[2]) == []
    assert "Name the work" in check(course, status=2)


def test_the_public_copy_needs_no_bug_set_and_holds_what_the_handout_holds(handout):
    with public_copy(load_assignment(TEMPLATE)) as ours, public_copy(load_assignment(handout)) as theirs:
        assert read_files(ours.root) == read_files(theirs.root)
        assert ours.rubric == theirs.rubric


def test_a_banned_construct_fails_the_check_and_its_penalty_is_named(tmp_path):
    course = write_tree(tiny_assignment(tmp_path), {"work/twice.py": RIGHT.replace("number * 2", "sum([number] * 2)")})
    assert "also takes 7 off your total" in check(course, "work", status=1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--token"], "--token goes with --zip"),
        (["--zip", "piggy_bank.py"], "name of a .zip file"),
        (["nowhere"], "no such file"),
        (["public_tests"], "holds none of the files to submit"),
    ],
)
def test_bad_usage_names_the_cause_and_changes_nothing(handout, issued, words, cause):
    assert cause in check(handout, *words, status=2)
    assert read_files(handout) == read_files(issued)


def test_exactly_the_work_is_packed_from_a_cluttered_folder(handout, tmp_path):
    assignment = load_assignment(handout)
    work = {
        "piggy_bank.py": f"import tools\n{BANK}\nRATES = 'rates.csv'\n".encode(),
        "rates.csv": b"1,2\n",
        "student_tests.py": ONE_TEST.encode(),
        "tools.py": b"SIZE = 1\n",
    }
    clutter = ["old/piggy_bank.py", "piggy_bank (1).py", "scratch.py", "notes.txt", ".venv/x.py", "spend-a-token.md"]
    write_tree(handout, work | dict.fromkeys(clutter, "other = 1\n"))
    pack(SOLUTION, handout / "submission.zip", token=False)
    found = read_work(handout, assignment)
    assert found.files == work
    assert "Left out, as spare copies: old/piggy_bank.py, piggy_bank (1).py." in found.notes
    pack(found.files, tmp_path / "up.zip", token=True)
    graded = read_submission(tmp_path / "up.zip", load_assignment(TEMPLATE), "ada")
    assert graded.files == work and "token" not in " ".join(graded.notes)


def test_changes_to_what_was_handed_out_are_noted(handout):
    assignment = load_assignment(handout)
    assert notes_on_changes(assignment, handout) == [] and read_work(handout, assignment).notes == ()
    passing = "def test_nothing():\n    pass\n"
    write_tree(handout, {"coins.py": "x = 1", "conftest.py": "x = 1", "public_tests/test_mine.py": passing})
    write_tree(handout, {"public_tests/test_basics.py": passing})
    assert "changes had no effect: coins.py" in " ".join(read_work(handout, assignment).notes)
    for rubric_of in (assignment, load_assignment(TEMPLATE)):
        edited, added = notes_on_changes(rubric_of, handout)
        assert "public_tests/test_basics.py" in edited and "public_tests/test_mine.py" in added
    with public_copy(assignment) as copy:
        assert [name for name in read_files(copy.root) if "grader/" not in name] == ["public_tests/test_basics.py"]
    write_tree(handout, {"public_tests/test_basics.py": "def ("})
    with pytest.raises(InputError, match="cannot read public_tests/test_basics.py"), public_copy(assignment):
        pass


def test_only_failures_with_one_cause_are_joined(capsys):
    raised = {"message": "Boom.", "actual": "raised KeyError", "where": "a.py, line 3"}
    failures = [
        Failure(call="f(1)", expected="2", **raised),
        Failure(call="f(2)", expected="4", **raised),
        Failure(call="f(3)", **raised | {"where": "a.py, line 9"}),
        Failure(call="g(1)", expected="True", actual="False"),
        Failure(call="g(2)", expected="True", actual="False"),
        Failure(expected="1", actual="0"),
        Failure(expected="1", actual="0"),
    ]
    tests = [CheckedTest(id=f"t.py::test_{n}", verdict=Verdict.FAILED, failure=f) for n, f in enumerate(failures)]
    FailurePrinter(Terminal()).explain([FailedTest(test) for test in tests])
    text = capsys.readouterr().out
    assert text.count("FAILED") == 6 and "- test_1: f(2), expected 4\n" in text
