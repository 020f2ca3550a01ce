"""A suite means the same behind the bridge as under plain pytest."""

import shutil

import pytest
from engine import details_of, failures, make_assignment, plain_verdicts
from support import ROOT, harness

from harness.assignment.find import load_assignment
from harness.errors import GraderFault
from harness.grading.grader import Grader
from harness.results.details import Verdict

FOLDER = ROOT / "tests" / "conformance"


def solution(assignment, wrong):
    files = assignment.solution_files()
    return {name: data.replace(b"WRONG = False", b"WRONG = %r" % wrong) for name, data in files.items()}


def bridged_verdicts(grader, files):
    return {test.id: test.verdict is Verdict.PASSED for test in details_of(grader, files).tests}


@pytest.fixture(scope="module")
def grader():
    with Grader(load_assignment(FOLDER)) as opened:
        yield opened


@pytest.mark.parametrize("wrong", [False, True])
def test_verdicts_are_those_of_plain_pytest(grader, wrong, tmp_path):
    files = solution(grader.assignment, wrong)
    plain = plain_verdicts(grader.assignment, files, "public_tests", tmp_path)
    if wrong:  # The JSON report hides a failed subTest, though pytest counts it.
        plain["test_values.py::OldStyle::test_subtests"] = False
    assert len(plain) > 85
    assert {name for name, passed in plain.items() if passed == wrong} == set()
    assert bridged_verdicts(grader, files) == plain


@pytest.mark.parametrize("wrong", [False, True])
def test_replayed_suites_give_the_same_verdicts(wrong, tmp_path):
    """Without the tests that use files, the suite is replayed instead of being run live."""
    folder = shutil.copytree(FOLDER, tmp_path / "pure", ignore=shutil.ignore_patterns("test_world.py", "__pycache__"))
    with Grader(load_assignment(folder)) as grader:
        assert set(bridged_verdicts(grader, solution(grader.assignment, wrong)).values()) == {not wrong}
        assert grader._recordings["public"].replayable


@pytest.mark.slow
@pytest.mark.parametrize("system", ["macos", "windows", "no-landlock"])
def test_other_systems_give_the_same_verdicts(system, tmp_path):
    assignment = load_assignment(FOLDER)
    for name, wrong in (("right", False), ("wrong", True)):
        for path, data in solution(assignment, wrong).items():
            (tmp_path / "class" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "class" / name / path).write_bytes(data)
    done = harness("grade", "class", "--assignment", FOLDER, cwd=tmp_path, env={"HARNESS_ISOLATION": system})
    rows = [line.split(",") for line in (tmp_path / "results/grades.csv").read_text("utf-8-sig").splitlines()]
    assert [float(row[rows[0].index("total")]) for row in rows[1:]] == [10, 0]
    assert ("no Landlock" if system == "no-landlock" else "not isolated on this system") in done.stdout + done.stderr


NEEDS_TOGETHER = {
    "assert work.apply(lambda n: n) == 1": "the test's own function <lambda>",
    "assert work.apply(mock.Mock(return_value=1)) == 1": "an object of type Mock",
    "monkeypatch.setattr(work, 'apply', abs); assert work.apply(-1) == 1": "an object of type builtin_function",
    "monkeypatch.setattr(random, 'random', lambda: 1); assert work.chance() >= 0": "a patch of random.random",
    "mock.patch('random.random').start(); assert work.chance() is not None": "a patch of random.random",
    "assert work.pattern().group() == 'a'": "the attribute group of an object of type Match",
    "assert work.pattern()": "a result of type Match",
    "type('Mine', (work.Thing,), {})": "Mine, a subclass of a submitted class",
    "assert work._secret == 1": "the private name _secret",
}
WORK = """
    import random, re
    _secret = 1
    class Thing: pass
    def apply(function): return function(1)
    def chance(): return random.random()
    def pattern(): return re.match("a", "a")
"""


@pytest.mark.parametrize("body", NEEDS_TOGETHER)
def test_a_test_that_needs_one_process_stops_grading_and_names_the_line_to_add(body, tmp_path):
    test = f"import random, work\nfrom unittest import mock\ndef test_it(monkeypatch):\n    {body}\n"
    assignment = make_assignment(tmp_path, {"reference/work.py": WORK, "public_tests/test_a.py": test}, ["work.py"])
    with Grader(assignment) as grader, pytest.raises(GraderFault) as caught:
        failures(grader, {"work.py": WORK})
    for expected in ("public_tests/test_a.py::test_it", NEEDS_TOGETHER[body], "together: [test_a.py]"):
        assert expected in str(caught.value)
