"""When work arrived, and which of the late rules applied to it, in words."""

from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline
from harness.results.deadlines import due_date, extension_days, in_utc, is_past_last_day
from harness.results.model import Lateness, Result
from harness.results.wording import count, format_time, points


def describe_lateness(result: Result, deadline: Deadline | None) -> str:
    """It is nothing if lateness was not worked out, or not under this deadline."""
    late = result.lateness
    is_outdated = result.hold is not None and result.hold.cause.needs_only_grading
    if late is None or deadline is None or is_outdated:
        return ""
    sentences = [_times(late, deadline)]
    if extension := extension_days(result.adjustments):
        original = format_time(due_date(deadline))
        sentences.append(f"An extension of {count(extension, 'day')} moved the deadline from {original}.")
    if in_utc(late.submitted_at) > in_utc(late.due) and deadline.grace_minutes:
        sentences.append(_grace(late, deadline))
    if late.days:
        sentences.append(describe_late_rule(late, deadline))
    return " ".join(sentences)


def _times(late: Lateness, deadline: Deadline) -> str:
    zone = ZoneInfo(deadline.timezone)  # A stored time keeps its offset, but not the name of its zone.
    submitted = format_time(late.submitted_at.astimezone(zone))
    due = format_time(late.due.astimezone(zone))
    verdict = f"{count(late.days, 'day')} late" if late.days else "on time"
    return f"Submitted {submitted}, due {due}: {verdict}."


def _grace(late: Lateness, deadline: Deadline) -> str:
    period = f"the grace period of {count(deadline.grace_minutes, 'minute')}"
    if late.days:
        return f"It came after {period}, so the days count from the due time."
    return f"It came within {period}."


def describe_late_rule(late: Lateness, deadline: Deadline) -> str:
    """The rule that decided the penalty for work that is late."""
    if is_past_last_day(deadline, late.days):
        if not deadline.max_days:
            return "Late work earns nothing."
        return f"Work that is more than {count(deadline.max_days, 'day')} late earns nothing."
    if not deadline.percent_per_day:
        return "The late rule takes nothing off for that."
    rule = f"Each day or part of a day costs {points(deadline.percent_per_day)}% of the points earned"
    if late.days * deadline.percent_per_day > 100:
        return f"{rule}, up to the cap of 100%."
    return f"{rule}, which makes {points(late.percent)}%."
