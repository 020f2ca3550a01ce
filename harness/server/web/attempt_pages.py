"""The pages about one attempt."""

from django.http import HttpResponse

from harness.checking.report import TITLES, mark_of
from harness.files import zipped
from harness.reports.pages.student_page import alike, without_cost
from harness.reports.terminal.one_part import line_ranges
from harness.results.costs import findings_without_cost, part_costs
from harness.results.scores import score_parts
from harness.server import progress
from harness.server.attempts import ask_for_token
from harness.server.editions import edition_of
from harness.server.replies import reply_to
from harness.server.student_work import StudentWork
from harness.server.web.pages import done, download, page
from harness.server.web.visit import Visit


def attempt(visit: Visit, receipt: str) -> HttpResponse:
    work, found = visit.attempt(receipt)
    check, tokens = progress.requests_seen_by(work, found)
    is_own = found in work.attempts
    if not is_own:  # Staff see its timing as its sender does.
        work = StudentWork(found.sender, work.assignment, visit.course, visit.now)
    reply = reply_to(check)
    checked = reply.details if reply else {}
    details = {part: one for part, one in checked.items() if part in work.rubric.automatic_points}
    scored = score_parts(details, work.rubric)
    is_outdated = reply and reply.check_fingerprint not in ("", edition_of(work.assignment).check_fingerprint)
    return page(
        visit,
        "attempt.html",
        ["live.js"],
        work=work,
        attempt=found,
        is_own=is_own,
        timing=progress.describe_timing(work, found),
        files=found.files.values("name", "sha256"),
        check=progress.progress_of(check),
        reply=reply,
        is_outdated=is_outdated,
        parts=[(TITLES[part], part, details[part], part_costs(scored[part], work.rubric)) for part in details],
        tokens=[(token, progress.progress_of(token)) for token in tokens],
        poll_seconds=progress.poll_seconds([check, *tokens]),
        mark_of=mark_of,
        line_ranges=line_ranges,
        alike=alike,
        without_cost=without_cost,
        findings_without_cost=findings_without_cost,
        anchor=lambda place: "",
    )


def download_attempt(visit: Visit, receipt: str) -> HttpResponse:
    """One file comes as it was sent, and several in a zip."""
    _, found = visit.attempt(receipt)
    files = {file.name: bytes(file.content) for file in found.files.all()}
    if len(files) == 1:
        return download(*files.popitem())
    return download(f"attempt-{found.number}-{found.receipt}.zip", zipped(files), "application/zip")


def spend_token(visit: Visit, receipt: str) -> HttpResponse:
    work, found = visit.attempt(receipt, own_only=True)
    ask_for_token(work, found)
    return done(visit, "", "attempt", receipt)
