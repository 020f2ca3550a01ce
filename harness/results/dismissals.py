"""Style without the findings that markers have dismissed. Pure."""

from collections.abc import Sequence

from msgspec.structs import replace

from harness.assignment.model import StyleRule
from harness.assignment.style_rules import UNMARKED, costs_in_force
from harness.results.details import Finding, StyleDetails
from harness.results.marks import Dismissal
from harness.results.style_score import style_score


def can_be_dismissed(finding: Finding, details: StyleDetails) -> bool:
    """A file that was not checked would get full marks unseen. Older results lack what scoring again takes."""
    return finding.rule != UNMARKED and bool(details.marked_files)


def dismissed_finding(dismissal: Dismissal, details: StyleDetails, version: str) -> Finding | None:
    """The finding that a dismissal is about, in this version of the files, if it is still there.

    In another version lines have moved, so there it is the only finding in that file with the same words.
    """
    wanted = dismissal.finding
    findings = [found for found in details.findings if can_be_dismissed(found, details)]
    if wanted in findings:
        return wanted
    if dismissal.signature.files == version:
        return None
    alike = [found for found in findings if replace(found, line=wanted.line, cell=wanted.cell) == wanted]
    return alike[0] if len(alike) == 1 else None


def without_dismissed(
    details: StyleDetails, dismissals: Sequence[Dismissal], version: str, rule: StyleRule
) -> StyleDetails:
    """The details scored again, with a note on each finding that was dismissed."""
    dismissed = {dismissed_finding(dismissal, details, version) for dismissal in dismissals}
    kept = tuple(found for found in details.findings if found not in dismissed)
    if kept == details.findings:
        return details
    score = style_score(details.marked_files, kept, details.unlisted, costs_in_force(rule))
    notes = [f"A marker dismissed: {found.place}: {found.message}" for found in details.findings if found in dismissed]
    return replace(
        details, share=str(score.share), findings=kept, losses=tuple(score.losses), notes=(*score.notes, *notes)
    )
