"""A hidden test may import from a less hidden test file."""

from helpers.engine import details_of, make_assignment

from harness.grading.assignment_grader import AssignmentGrader
from harness.parts.suites.suite_files import SuiteFiles

FILES = {
    "reference/m.py": "def one(): return 1",
    "public_tests/test_a.py": "from m import one\ndef make(): return one()\ndef test_a(): assert make() == 1",
    "public_tests/test_unused.py": "def test_unused(): assert True",
    "release_tests/test_b.py": "from test_a import make\ndef twice(): return 2 * make()\ndef test_b(): assert twice()",
    "secret_tests/test_c.py": "from test_b import twice\ndef test_c(): assert twice() == 2",
    "secret_tests/test_d.py": "from test_a import make\ndef test_d(): assert make() == 1",
}
PARTS = "public: {points: 1}, release: {points: 1}, secret: {points: 1, together: [test_d.py]}"


def test_the_imported_files_tests_are_not_the_hidden_suites(tmp_path):
    dotted = "from public_tests.test_a import make\ndef test_e(): assert make() > 0"
    assignment = make_assignment(tmp_path, FILES | {"secret_tests/test_e.py": dotted}, ["m.py"], parts=PARTS)
    with AssignmentGrader(assignment) as grader:
        tests = details_of(grader, {"m.py": "def one(): return 5"}, "secret").tests
    assert {test.name: test.verdict.value for test in tests} == {
        "test_c": "failed",
        "test_d": "failed",
        "test_e": "passed",
    }


def test_only_an_edit_of_an_imported_test_file_regrades_the_hidden_suite(tmp_path):
    def key(edited):
        files = FILES | {name: f"{FILES[name]}\nEDITED = 1" for name in edited}
        assignment = make_assignment(tmp_path, files, ["m.py"], parts=PARTS)
        return SuiteFiles(assignment, assignment.rubric.suite("secret")).key

    assert key([]) == key(["public_tests/test_unused.py"]) != key(["public_tests/test_a.py"])
