"""What a student may see. Every report that a student can receive starts from `visible`."""

from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.results.details import ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.model import Cause, GradedWith, Hold, Part, Result
from harness.results.scores import graded_points

# The first view that shows each part's details. For any other part it is View.ALL.
_FIRST_VIEW = {
    "public": View.PUBLIC,
    "release": View.RELEASE,
    "style": View.PUBLIC,
    "student_tests": View.PUBLIC,
}
_HOLD_FOR_STUDENTS = "Grading did not finish."


class WithheldPart(Part, frozen=True, kw_only=True):
    """A part of which a view withholds some or all details, with the totals that may be told. It is never stored."""

    graded: Fraction | None  # What grading gave, before any mark by hand.
    bug_counts: tuple[int, int] = (0, 0)  # Of the student's tests: the bugs caught, and all the bugs.


def visible(result: Result, view: View, rubric: Rubric) -> Result:
    """The result without anything that is more hidden than `view`. Points stay; a hidden part's details are None."""
    if view is View.ALL:
        return result
    parts = {name: _visible_part(name, part, view, rubric) for name, part in result.parts.items()}
    graded_with = GradedWith(files=result.graded_with.files, mended=result.graded_with.mended)
    return replace(result, parts=parts, hold=_visible_hold(result.hold), flags=(), graded_with=graded_with)


def _visible_part(name: str, part: Part, view: View, rubric: Rubric) -> Part:
    details = part.details
    if details is None:
        return part
    if not view.includes(_FIRST_VIEW.get(name, View.ALL)):
        return _withheld(part, rubric)
    if isinstance(details, SuiteDetails):
        return replace(part, details=SuiteDetails(tests=details.tests, notes=details.notes))
    hints = View.ALL
    if rubric.student_tests:
        hints = rubric.student_tests.hints
    if not isinstance(details, StudentTestsDetails) or view.includes(hints):
        return part
    without_hints = replace(details, wrong=(), functions=(), bug_notes=())
    if details.rule is not ScoringRule.SCORED:  # No bugs were tried, so there are no hints to speak of.
        return replace(part, details=without_hints)
    return replace(_withheld(part, rubric), details=without_hints, bug_counts=details.bug_counts)


def _withheld(part: Part, rubric: Rubric) -> WithheldPart:
    graded = graded_points(part, rubric)
    return WithheldPart(earned=part.earned, possible=part.possible, by_hand=part.by_hand, graded=graded)


def _visible_hold(hold: Hold | None) -> Hold | None:
    # Intake speaks only of the student's own files. Any other reason may name a hidden test.
    if hold is None or hold.cause is Cause.INTAKE:
        return hold
    return replace(hold, reason=_HOLD_FOR_STUDENTS)
