"""The flags on a result: what the instructor should look at, although the grade stands. Pure."""

from collections.abc import Sequence

from msgspec.structs import replace

from harness.assignment.model import Rubric
from harness.pytest_support.notebooks.script import Place
from harness.results.details import SuiteDetails
from harness.results.late_wording import describe_late_rule
from harness.results.model import Action, Concern, Flag, Result, Status
from harness.text import first_few, listed

_MOST_IN_A_FLAG = 10


def flags_for(result: Result, rubric: Rubric) -> tuple[Flag, ...]:
    """The flags of a result whose parts, status and lateness have been worked out."""
    if result.status is Status.EXCUSED:
        return ()
    messages = {  # Each is empty if there is no cause for it.
        Concern.BANNED: _banned_construct(result),
        Concern.LATE: _late_without_a_time(result, rubric),
        Concern.OUTDATED_MEND: _outdated_copy(result),
        Concern.DOUBT: _verdicts_in_doubt(result),
        Concern.CROSS_CHECK: _cross_check_differences(result),
        Concern.UNTOUCHED: _untouched_starters(result),
        Concern.UNPARSED: _parse_errors(result),
        Concern.LATE_ZERO: _zero_for_lateness(result, rubric),
        Concern.EARLY_MARK: _marked_before_upload(result),
        Concern.SECOND_LOOK: _marking_out_of_date(result),
    }
    return tuple(Flag(concern=concern, message=text) for concern, text in messages.items() if text)


def _banned_construct(result: Result) -> str:
    banned = [finding for finding in result.style_findings if finding.banned]
    if not banned:
        return ""
    first, *others = banned
    message = f"Banned construct in {first.place}: {first.message}"
    if others:
        message += f" ({len(others)} more)"
    return message


def _late_without_a_time(result: Result, rubric: Rubric) -> str:
    if not result.marked_late or result.lateness is not None:
        return ""
    if rubric.deadline is None:
        return "Marked late by the LMS. The rubric has no deadline, so no late penalty was applied."
    return (
        "Marked late by the LMS, with no time, so no late penalty was applied. "
        "Give the time in the roster, or use `harness adjust --add`."
    )


def _zero_for_lateness(result: Result, rubric: Rubric) -> str:
    late = result.lateness
    if late is None or rubric.deadline is None or late.percent < 100 or result.has_total_by_hand:
        return ""
    return (
        f"The late rule takes all the points. {describe_late_rule(late, rubric.deadline)} "
        "To excuse the delay, use `harness adjust --extend`."
    )


def _marked_before_upload(result: Result) -> str:
    if not result.receipt or result.submitted_at is None:
        return ""
    uploaded = result.submitted_at.replace(microsecond=0)  # As exact as an adjustment's time.
    latest_marks = {made.part: made for made in result.adjustments if made.action is Action.SET}
    early = [part for part, mark in latest_marks.items() if mark.made_at < uploaded]
    if not early:
        return ""
    return (
        f"Set by hand before this upload arrived, and still in force: {listed(early)}. Withdraw that, or set it anew."
    )


def _marking_out_of_date(result: Result) -> str:
    if not result.has_work:
        return ""
    marking = result.marking
    if marking.marks:  # Once the points are given anew, old remarks need no look of their own.
        marking = replace(marking, comments=tuple(comment for comment in marking.comments if comment.cost))
    markers = [one.marker for one in marking.signatures if one.files != result.files_version]
    if markers:
        return f"The files have changed since {listed(markers)} marked them. The marking stands, until a second look."
    if _dismissed_finding_is_reworded(result):
        return "A style finding that was dismissed is back in other words. It counts, until a second look."
    return ""


def _dismissed_finding_is_reworded(result: Result) -> bool:
    style = result.found_style
    if style is None:
        return False
    gone = [dismissal.finding for dismissal in result.marking.dismissals if dismissal.finding not in style.findings]
    counted = {(found.place, found.rule) for found in result.style_findings}
    return any((found.place, found.rule) in counted for found in gone)


def _untouched_starters(result: Result) -> str:
    if not result.file_faults.untouched:
        return ""
    return f"Still the starter, so perhaps the wrong file was handed in: {listed(result.file_faults.untouched)}."


def _parse_errors(result: Result) -> str:
    errors = []
    for error in result.file_faults.parse_errors:
        errors.append(f"{Place(error.line, error.cell).in_file(error.file)}: {error.message}")
    return " ".join(first_few(errors, _MOST_IN_A_FLAG))


def _outdated_copy(result: Result) -> str:
    if not result.graded_with.mend_outdated:
        return ""
    return (
        "A newer submission arrived after the mended copy was made, and the copy is still what is graded. "
        "Use `harness grade --unmend`, or make a new mended copy."
    )


def _verdicts_in_doubt(result: Result) -> str:
    doubts: list[str] = []
    for suite in _suites(result):
        doubts += suite.doubts
    if not doubts:
        return ""
    return f"Plain pytest might pass what failed here; --cross-check tells. {_joined(doubts)}"


def _cross_check_differences(result: Result) -> str:
    differences: list[str] = []
    for suite in _suites(result):
        differences += suite.cross_check or ()
    if not differences:
        return ""
    return f"Cross-check: {_joined(differences)}"


def _suites(result: Result) -> list[SuiteDetails]:
    details = [part.details for part in result.parts.values()]
    return [suite for suite in details if isinstance(suite, SuiteDetails)]


def _joined(clauses: Sequence[str]) -> str:
    text = "; ".join(first_few(clauses, _MOST_IN_A_FLAG))
    if len(clauses) > _MOST_IN_A_FLAG:
        text += ", in result.json"
    return f"{text}."
