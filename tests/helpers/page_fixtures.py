"""Invented results in a real results folder, for the tests of the pages."""

from fractions import Fraction

from harness.assignment.model import Assignment, Rubric, StudentTestsRule, StyleRule, SuiteRule
from harness.intake.model import Submission
from harness.records import Failure, Verdict
from harness.results.details import (
    BugOutcome,
    CheckedTest,
    Finding,
    FunctionBugs,
    ScoringRule,
    StudentTestsDetails,
    StyleDetails,
    SuiteDetails,
)
from harness.results.model import Result
from harness.results.scores import score
from harness.results.store import Store
from harness.results.work import Work

RUBRIC = Rubric(
    name="Stacks",
    provided=(),
    submitted=("stack.py",),
    suites=(SuiteRule("public", Fraction(20)), SuiteRule("release", Fraction(40)), SuiteRule("secret", Fraction(20))),
    style=StyleRule(Fraction(10), banned_penalty=Fraction(5)),
    student_tests=StudentTestsRule(Fraction(10)),
)
CODE = b"class Stack:\n    def peek(self):\n        sorted(self.items)\n"
HOSTILE = (
    "</title></style></script>\"'><script>window.pwned=1</script><img src=//x.invalid/a onerror=window.pwned=1>"
    "{{ 7*7 }} ]]> &amp; \x1b[2J \x00 \u202e \ufffe"
)


def checked(name, failure=None, **fields):
    verdict = fields.pop("verdict", Verdict.FAILED if failure else Verdict.PASSED)
    return CheckedTest(id=f"test_stack.py::{name}", verdict=verdict, failure=failure, **fields)


def suite(tier, failing=(), actual="None"):
    """Four tests, numbered from 0. Every text in them holds the tier's name, with `_only` after it."""
    mark = f"{tier}_only"
    failure = Failure(call=f"peek({mark})", expected=f"'{mark}'", actual=actual, where="stack.py, line 3", output=mark)
    tests = [checked(f"test_{mark}_{n}", failure if n in failing else None, title=f"Title {mark}") for n in range(4)]
    return SuiteDetails(tests=tuple(tests), notes=(f"Note {mark}",))


def own_tests(caught=2):
    bugs = tuple(BugOutcome(id=f"bug{n}", hint=f"hint_only {n}", written=False, caught=n < caught) for n in range(2))
    return StudentTestsDetails(
        rule=ScoringRule.SCORED, explanation="Scored.", functions=(FunctionBugs(function="peek", bugs=bugs),)
    )


def graded(student, adjustments=(), details=None, **fields):
    """Full marks, but for the parts that `details` replaces."""
    perfect = {tier: suite(tier) for tier in ("public", "release", "secret")}
    perfect |= {"style": StyleDetails(share="1"), "student_tests": own_tests()}
    return score(Result(student=student, **fields), perfect | (details or {}), RUBRIC, adjustments)


def ungraded(student, adjustments=(), **fields):
    return score(Result(student=student, **fields), {}, RUBRIC, adjustments)


def banned(message="sorted is banned", file="stack.py", line=3):
    return StyleDetails(share="0", findings=(Finding(file=file, line=line, rule="b", message=message, banned=True),))


def hostile(student, text=HOSTILE):
    """A result with `text` in every field that a student, or their LMS profile, can fill."""
    failure = Failure(**dict.fromkeys(Failure.__struct_fields__, text))
    test = checked(text, failure, title=text)
    own = StudentTestsDetails(
        rule=ScoringRule.OWN_CODE_FAILS, explanation=text, failing=(test,), wrong=(test,), notes=(text,)
    )
    details = {"public": SuiteDetails(tests=(test,), notes=(text,)), "style": banned(text), "student_tests": own}
    return graded(student, details=details, name=text, aliases=(text,), notes=(text,))


def new_store(folder):
    return Store.create(folder / "results", Assignment(folder, RUBRIC))


def store_of(folder, results, files=None):
    store = new_store(folder)
    for result in results:
        theirs = (files or {"stack.py": CODE}) if result.submitted else {}
        store.save(result, Work(submission=Submission(result.student, files=theirs)))
    return store
