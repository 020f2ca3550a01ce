"""`harness verify` with given code, on what `handout` would refuse, and the warnings after it has failed."""

import json

import pytest
from helpers.engine import make_assignment
from helpers.support import harness, write_tree

from harness.authoring.bugs.candidates import mutants, written_bugs
from harness.errors import InputError
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import current_fingerprint

WORK = """
def _limit():
    return 2 + 1

def is_long(word):
    return len(word) > _limit()

def shout(word):
    return word.upper() if is_long(word) else word
"""
TESTS = """
from work import *

def test_shout():
    assert [shout(word) for word in ("", "abc", "abcd")] == ["", "abc", "ABCD"]
    assert is_long("abcd") is True and is_long("abc") is False
"""
FILES = {"reference/work.py": WORK, "reference/student_tests.py": TESTS, "public_tests/test_a.py": TESTS}


def course(folder, more="given: [work.is_long]", files=None):
    parts = "public: {points: 1}, student_tests: {points: 1}"
    return make_assignment(folder, FILES | (files or {}), ["work.py"], parts=parts, more=more)


@pytest.mark.slow
def test_given_code_holds_no_bug_of_any_kind_and_no_lines_to_cover(tmp_path):
    harness("verify", cwd=course(tmp_path / "course").root)
    bug_set = json.loads((tmp_path / "course/bug_set.json").read_text())
    assert {bug["function"] for bug in bug_set["bugs"] + bug_set["answer_checks"]} == {"shout"}
    assert {"edit", "when"} <= {key for bug in bug_set["bugs"] for key in bug}
    own_code = WORK.replace("word.upper() if is_long(word) else word", "word") + "def more():\n    return 1\n"
    own_tests = "from work import *\ndef test_it(): assert shout('a') == 'a'"
    write_tree(tmp_path / "ada", {"work.py": own_code, "student_tests.py": own_tests})
    assert "never run: 10\n" in harness("check", tmp_path / "ada", cwd=tmp_path / "course", status=1).stdout


def test_neither_given_code_nor_its_private_helper_is_mutated_or_takes_a_written_bug(tmp_path):
    bug = 'def is_long__always(word):\n    """Try a short word."""\n    return True'
    with SubmissionGrader(course(tmp_path, files={"reference/bugs.py": bug}), (), None, True) as grader:
        assert {bug.edit.line for bug in mutants(grader.targets, lambda *_: True)} == {8}
        assert grader.targets.public_functions("work.py") == ["shout"]
        with pytest.raises(InputError, match="is_long__always is a bug in is_long, which is given code"):
            written_bugs(grader.targets)


def test_a_change_to_given_makes_the_bug_set_stale(tmp_path):
    one, other = course(tmp_path / "one"), course(tmp_path / "other", more="")
    assert current_fingerprint(one, one.rubric.student_tests) != current_fingerprint(other, other.rubric.student_tests)


@pytest.mark.slow
def test_verify_says_what_handout_would_refuse_and_later_commands_warn_until_it_passes(tmp_path):
    files = FILES | {"reference/ASSIGNMENT.md": WORK, "class/ada/work.py": WORK}
    make_assignment(tmp_path, files, ["work.py"])
    warning = "Warning: the last `harness verify` failed"
    assert warning not in harness("grade", "class", "--jobs", 1, cwd=tmp_path).stdout
    shown = harness("verify", cwd=tmp_path, status=1).stdout
    assert "`harness handout` would refuse" in shown and "ASSIGNMENT.md holds the solution" in shown

    write_tree(tmp_path, {"reference/ASSIGNMENT.md": "Shout."})
    commands = [("grade", "class", "--jobs", 1), ("handout", "--out", "out")]
    assert all(warning in harness(*words, cwd=tmp_path).stdout for words in commands)
    harness("verify", cwd=tmp_path)
    assert not any(warning in harness(*words, cwd=tmp_path).stdout for words in commands)
