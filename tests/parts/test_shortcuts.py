"""Wherever a shortcut replaces a real run, both give the same details."""

import random

import pytest
from helpers.engine import as_files, failures, make_assignment, plain_verdicts, with_some_bugs
from helpers.generated_suites import GIVEN as GIVEN_STATE
from helpers.generated_suites import make_solution, make_suite
from helpers.long_run import sized
from helpers.support import need_program

from benchmarks.cohort import make_class
from harness.assignment.find import example_class, find_assignment
from harness.assignment.model import Assignment
from harness.authoring.bugs.operators import own_mutants
from harness.grading.assignment_grader import SHORTCUTS_SETTING, AssignmentGrader
from harness.grading.job import Job
from harness.intake.collect import collect


def both_ways(monkeypatch, assignment, jobs):
    found = []
    for setting in ("1", "0"):
        monkeypatch.setenv(SHORTCUTS_SETTING, setting)
        with AssignmentGrader(assignment) as grader:
            outcomes = {job.key: grader.grade(job) for job in jobs}
            assert bool(grader.shortcuts_taken) == (setting == "1")
        assert not any(outcome.held for outcome in outcomes.values())
        found.append({key: essence(outcome.details) for key, outcome in outcomes.items()})
    assert found[0] == found[1]
    return found[0]


def essence(details):
    """Verdicts and catches. Where a loop happened to be when it was stopped differs from run to run."""
    return {
        part: (found.rule, found.functions, found.wrong)
        if part == "student_tests"
        else [(test.id, test.verdict.value, test.failure and test.failure.call) for test in found.tests]
        for part, found in details.items()
    }


MORE_SEEDS = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, sized(usual=2, long=8))]


@pytest.mark.parametrize("seed", [0, *MORE_SEEDS])
def test_generated_suites_give_the_same_verdicts_with_shortcuts_without_and_under_pytest(seed, monkeypatch, tmp_path):
    chance = random.Random(seed)
    files = make_suite(chance) | {"reference/given.py": GIVEN_STATE, "reference/work.py": make_solution()}
    assignment = make_assignment(tmp_path / "assignment", files, ["work.py"], provided=["given.py"])
    solutions = [{"work.py": code} for code in (make_solution(), *(make_solution(chance) for _ in range(7)))]
    plain = [plain_verdicts(assignment, files, "public_tests", tmp_path / str(n)) for n, files in enumerate(solutions)]
    assert all(plain[0].values()) and not all(all(verdicts.values()) for verdicts in plain)
    for setting in ("1", "0"):
        monkeypatch.setenv(SHORTCUTS_SETTING, setting)
        with AssignmentGrader(assignment) as grader:
            for files, expected in zip(solutions, plain, strict=True):
                failed = {test.id for test in failures(grader, files).values()}
                assert {name: name not in failed for name in expected} == expected, files["work.py"]
            assert bool(grader.shortcuts_taken) == (setting == "1")


SEES_MORE = {
    "a file that it looks for": "import os; work.f(); assert not os.path.exists('notes.txt')",
    "the folder's names": "import os; work.f(); assert 'notes.txt' not in os.listdir()",
    "a file that it opens": "import pytest; work.f(); pytest.raises(OSError, open, 'notes.txt')",
}


@pytest.mark.parametrize("body", SEES_MORE.values(), ids=SEES_MORE)
def test_the_same_answers_are_not_enough_for_a_suite_that_sees_files(body, tmp_path):
    files = {"reference/work.py": "def f(): pass", "public_tests/test_a.py": f"import work\ndef test_it(): {body}"}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        assert failures(grader, {"work.py": "def f(): open('notes.txt', 'w').close()"})
        assert failures(grader, {"work.py": "def f(): pass", "notes.txt": ""})


def jobs_for(assignment, folder, parts, students):
    submissions = collect([folder], assignment).submissions
    jobs = [Job(found.student, found.files, parts) for found in submissions if found.student in students]
    assert len(jobs) == len(students)
    return jobs


SUITES = ("public", "release", "secret")


@pytest.mark.slow
def test_suites_on_the_example_class_of_video_poker(monkeypatch):
    need_program("Xvfb")
    assignment = find_assignment("video-poker")
    students = ["eli_novak", "noor_haidari", *sized(usual=[], long=["bruno_teixeira", "chiara_russo", "dev_malhotra"])]
    jobs = jobs_for(assignment, example_class(assignment), SUITES, students)
    reference = Job("reference", assignment.solution_files(), SUITES)  # No example student gets a shortcut.
    both_ways(monkeypatch, assignment, [*jobs, reference])


@pytest.mark.slow
def test_suites_on_example_students_generated_faults_and_mutants_of_wacky_poker(monkeypatch, tmp_path):
    assignment = find_assignment("wacky-poker")
    others = sized(usual=[], long=["amara_okafor", "grace_whitfield", "jamal_brooks", "mei_zhang"])
    jobs = jobs_for(assignment, example_class(assignment), SUITES, ["dmitri_volkov", *others])
    faulty = make_class(tmp_path / "class", sized(usual=3, long=9), seed=5)
    jobs += jobs_for(assignment, tmp_path / "class", ("release", "secret"), faulty)
    solution = assignment.solution_files()
    for name, source in solution.items():
        mutants = random.Random(1).sample(list(own_mutants(source.decode())), sized(usual=1, long=3))
        for number, (mutant, _) in enumerate(mutants):
            jobs.append(Job(f"{name} {number}", solution | {name: mutant.encode()}, ("release", "secret")))
    found = both_ways(monkeypatch, assignment, jobs)
    assert all(any(test[1] != "passed" for tests in found[key].values() for test in tests) for key in faulty)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "student"), [("wacky-poker", "carmen_ruiz"), ("video-poker", "noor_haidari")])
def test_student_tests_on_the_example_classes(monkeypatch, name, student):
    """The plain way takes a run for each bug, so one student is enough."""
    whole = find_assignment(name)
    files = with_some_bugs(whole, lambda number, bug: number % sized(usual=6, long=1) == 0)
    jobs = jobs_for(whole, example_class(whole), ("student_tests",), [student])
    found = both_ways(monkeypatch, Assignment(whole.root, whole.rubric, files), jobs)
    assert any(bug.caught for parts in found.values() for f in parts["student_tests"][1] for bug in f.bugs)


GIVEN = "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Coin:\n    cents: int\n"
WORK = "def total(coins):\n    return sum(coin.cents for coin in coins)\n"
TESTS = """
    from given import Coin
    from work import total

    SEEN = []

    def test_many():
        for count in range(5):
            assert total([Coin(2), Coin(1)] * count) == 3 * count

    def test_list_is_left_alone():
        coins = [Coin(2), Coin(1)]
        total(coins)
        assert coins == [Coin(2), Coin(1)]

    def test_remembers():
        SEEN.append(total([Coin(4)]))

    def test_needs_the_earlier_test():
        assert total([Coin(5)]) == SEEN[0] + 1
"""
SOLUTIONS = {
    "correct": (WORK, set()),
    "prints": (WORK.replace("    return", "    print(coins)\n    return"), set()),
    "sorts": (
        WORK.replace("    return", "    coins.sort(key=lambda c: c.cents)\n    return"),
        {"test_list_is_left_alone"},
    ),
    "another type for one test": (
        WORK + "whole = total\ntotal = lambda c: 5.0 if whole(c) == 5 else whole(c)\n",
        set(),
    ),
    "wrong once": (WORK.replace("coins)\n", "coins[:6])\n"), {"test_many"}),
    "wrong in the same way": (WORK.replace("coins)\n", "coins[0:6])\n"), {"test_many"}),
    # Its seventh call is wrong, but a real run makes only five, since test_many stops at the second.
    "counts its calls": (
        WORK
        + "old, calls = total, []\ndef total(c):\n    calls.append(1)\n    return old(c) + (len(calls) in (2, 7))\n",
        {"test_many"},
    ),
}


def test_state_order_and_prints(monkeypatch, tmp_path):
    files = {"reference/given.py": GIVEN, "reference/work.py": WORK, "public_tests/test_a.py": TESTS}
    assignment = make_assignment(tmp_path, files, ["work.py"], provided=["given.py"])
    jobs = [Job(name, as_files({"work.py": code}), ("public",)) for name, (code, _) in SOLUTIONS.items()]
    for name, parts in both_ways(monkeypatch, assignment, jobs).items():
        failed = {test.partition("::")[2] for test, verdict, _ in parts["public"] if verdict != "passed"}
        assert failed == SOLUTIONS[name][1], name


SHOP = """
    def summary(prices): return {"count": len(prices), "total": sum(prices)}
    def ticket(name): return len(name)
    def receipt(price): print("Paid", price)
"""
CHECKS = "def test_count({0}): assert {1}['count'] == 2\ndef test_total({0}): assert {1}['total'] == 3\n"
UNSEEN_BY_A_REPLAY = {
    "shared fixture": "@pytest.fixture(scope='module')\ndef made(): return shop.summary([1, 2])\n"
    + CHECKS.format("made", "made"),
    "cached helper": "@functools.cache\ndef made(): return shop.summary([1, 2])\n" + CHECKS.format("", "made()"),
    "setUpClass": """
class Summary(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.made = shop.summary([1, 2])
    def test_count(self): self.assertEqual(self.made["count"], 2)
    def test_total(self): self.assertEqual(self.made["total"], 3)
""",
    "answers kept in a set": """
seen = set()
@pytest.mark.parametrize("name", ["a", "bb"])
def test_total(name):
    ticket = shop.ticket(name)
    assert ticket not in seen
    seen.add(ticket)
""",
    "output patched by name": """
def test_total(monkeypatch):
    monkeypatch.setattr("sys.stdout", out := io.StringIO())
    shop.receipt(3)
    assert out.getvalue() == "Paid 3\\n"
""",
    "output read by a provided helper": "def test_total(): assert given.printed(shop.receipt, 3) == 'Paid 3\\n'",
}
READS_OUTPUT = """
    import contextlib, io
    def printed(function, *args):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            function(*args)
        return out.getvalue()
"""


@pytest.mark.parametrize("kind", UNSEEN_BY_A_REPLAY)
def test_a_test_fails_for_an_answer_that_reaches_it_indirectly(kind, tmp_path):
    test = f"import functools, io, pytest, unittest, given, shop\n{UNSEEN_BY_A_REPLAY[kind]}"
    given = READS_OUTPUT if "provided" in kind else ""
    files = {"reference/shop.py": SHOP, "reference/given.py": given, "public_tests/test_shop.py": test}
    wrong = SHOP.replace("sum(prices)", "0").replace("len(name)", "1").replace("Paid", "Owed")
    with AssignmentGrader(make_assignment(tmp_path, files, ["shop.py"], provided=["given.py"])) as grader:
        assert not failures(grader, {"shop.py": SHOP})
        assert [name.rpartition("::")[2] for name in failures(grader, {"shop.py": wrong})] == ["test_total"]


def test_a_module_with_a_function_named_like_a_test_may_still_keep_state(tmp_path):
    test = """
        import tally
        def test_first():
            assert tally.double(1) == 2
            assert tally.double(2) == 4
        def test_second():
            assert tally.double(3) == 6
    """
    files = {"reference/tally.py": "def double(n): return 2 * n", "public_tests/test_tally.py": test}
    second_call_only = """
        calls = []
        def double(n):
            calls.append(n)
            return 2 * n if len(calls) == 2 else 0
        def test_by_eye(): print(double(1))
    """
    with AssignmentGrader(make_assignment(tmp_path, files, ["tally.py"])) as grader:
        assert list(failures(grader, {"tally.py": second_call_only})) == ["test_first"]
