"""What a student may see. Every report that a student can receive starts from `visible`."""

from msgspec.structs import replace

from harness.assignment.model import Rubric, View
from harness.results.details import Details, StudentTestsDetails, SuiteDetails
from harness.results.model import Cause, GradedWith, Hold, Result

# The first view that shows each part's details. For any other part it is View.ALL.
_FIRST_VIEW = {
    "public": View.PUBLIC,
    "release": View.RELEASE,
    "style": View.PUBLIC,
    "student_tests": View.PUBLIC,
}
_HOLD_FOR_STUDENTS = "Grading did not finish. The instructor will look at this submission."


def visible(result: Result, view: View, rubric: Rubric) -> Result:
    """The result without anything that is more hidden than `view`. Points stay; a hidden part's details are None."""
    if view is View.ALL:
        return result
    parts = {}
    for name, part in result.parts.items():
        details = _visible_details(name, part.details, view, rubric)
        parts[name] = replace(part, details=details)
    graded_with = GradedWith(mended=result.graded_with.mended)
    return replace(result, parts=parts, hold=_visible_hold(result.hold), flags=(), graded_with=graded_with)


def _visible_details(part: str, details: Details | None, view: View, rubric: Rubric) -> Details | None:
    if not view.includes(_FIRST_VIEW.get(part, View.ALL)):
        return None
    if isinstance(details, SuiteDetails):
        return SuiteDetails(tests=details.tests, notes=details.notes)
    hints = View.ALL
    if rubric.student_tests:
        hints = rubric.student_tests.hints
    if isinstance(details, StudentTestsDetails) and not view.includes(hints):
        return replace(details, wrong=(), functions=(), bug_notes=())
    return details


def _visible_hold(hold: Hold | None) -> Hold | None:
    # Intake speaks only of the student's own files. Any other reason may name a hidden test.
    if hold is None or hold.cause is Cause.INTAKE:
        return hold
    return replace(hold, reason=_HOLD_FOR_STUDENTS)
