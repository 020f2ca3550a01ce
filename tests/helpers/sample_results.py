"""Small rubrics, details and results for the tests of scoring, views, storage and terminal output."""

from datetime import datetime, timezone
from fractions import Fraction
from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline, Rubric, StudentTestsRule, StyleRule, SuiteRule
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
from harness.results.marks import Comment, Signature
from harness.results.model import Action, Adjustment, Result
from harness.results.scores import score

NEW_YORK = ZoneInfo("America/New_York")
DEADLINE = Deadline(datetime(2027, 3, 1, 23, 59, tzinfo=NEW_YORK), "America/New_York", Fraction(10), 3)
RUBRIC = Rubric(
    name="Sums",
    provided=(),
    submitted=("sums.py",),
    suites=(SuiteRule("public", Fraction(20)), SuiteRule("release", Fraction(50)), SuiteRule("secret", Fraction(15))),
    style=StyleRule(Fraction(5), banned_penalty=Fraction(8)),
    student_tests=StudentTestsRule(Fraction(10)),
    deadline=DEADLINE,
)
BANNED = StyleDetails(
    share="0", findings=(Finding(file="sums.py", line=3, rule="banned", message="sorted is banned.", banned=True),)
)
HOSTILE = "\x1b[2J\x9b31m\x07\r\u202egnp.exe\u2066[bold]x[/nope] :smile:\x00"


def checked(word, passed, weight="1"):
    """A test in which every text holds `word`."""
    fields = {field: f"{word} {field}" for field in Failure.__struct_fields__}
    return CheckedTest(
        id=f"test_{word}.py::test_{word}",
        title=f"{word} title",
        weight=weight,
        verdict=Verdict.PASSED if passed else Verdict.FAILED,
        failure=None if passed else Failure(**fields),
    )


def suite(word, *passed):
    return SuiteDetails(tests=tuple(checked(word, flag) for flag in passed), notes=(f"{word} note",))


def own_tests(*caught):
    bugs = tuple(BugOutcome(id=f"b{n}", hint="BUGS hint", written=False, caught=flag) for n, flag in enumerate(caught))
    return StudentTestsDetails(
        rule=ScoringRule.SCORED,
        explanation="Your tests were scored.",
        notes=("OWN note",),
        wrong=(checked("BUGS", False),),
        functions=(FunctionBugs(function="BUGS_function", bugs=bugs),),
        bug_notes=("BUGS note",),
    )


def details():
    """Worth 10 + 25 + 5 + 5 + 5 = 50 points."""
    return {
        "public": suite("PUBLIC", True, False),
        "release": suite("RELEASE", True, False),
        "secret": suite("SECRET", True, False, False),
        "style": StyleDetails(share="1"),
        "student_tests": own_tests(True, False),
    }


def adjustment(action, amount=0, part="", student="ada", withdrawn=False):
    return Adjustment(
        number=1,
        student=student,
        action=Action(action),
        amount=Fraction(amount),
        part=part,
        reason="appeal",
        made_at=datetime(2027, 3, 9, tzinfo=timezone.utc),
        withdrawn=withdrawn,
    )


def scored(*adjustments, parts=None, rubric=RUBRIC, student="ada", **facts):
    return score(Result(student=student, **facts), details() if parts is None else parts, rubric, adjustments)


def signature(files=""):
    return Signature(marker="ta1", at=datetime(2027, 3, 5, tzinfo=timezone.utc), files=files)


def comment(part="", cost=0, text="Too long", **place):
    return Comment(id=f"{part}{cost}", text=text, part=part, cost=Fraction(cost), signature=signature(), **place)
