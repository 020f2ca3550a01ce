"""Keeps the results folder's pages up to date: the class report, and each student's page and JUnit file."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import quote

from harness.reports.pages import class_summary
from harness.reports.pages.common_mistakes import common_mistakes
from harness.reports.pages.junit import junit_xml
from harness.reports.pages.rendering import render
from harness.reports.pages.student_page import instructor_page
from harness.results.audit import DISPUTED, class_fingerprint
from harness.results.json_files import write_if_changed
from harness.results.model import Result
from harness.results.store import CLASS_REPORT, Store

STUDENT_PAGE = "report.html"
JUNIT_FILE = "junit.xml"
_MISTAKES_SHOWN = 10


def write_pages(store: Store, results: Sequence[Result], changed: Collection[str]) -> None:
    """Write the class report, and the files of each student whose id is in `changed` or who has none yet."""
    changed = set(changed)
    folders = {result.student: store.folder(result.student) for result in results}
    for result in results:
        page = folders[result.student] / STUDENT_PAGE
        junit = folders[result.student] / JUNIT_FILE
        if result.student in changed or not (page.is_file() and junit.is_file()):
            files = store.files(result.student)
            write_if_changed(page, instructor_page(result, files, store.rubric, f"../../{CLASS_REPORT}"))
            write_if_changed(junit, junit_xml(result, store.rubric, store.seconds(result.student)))
    write_if_changed(store.root / CLASS_REPORT, _class_report(store, results, folders))


def _class_report(store: Store, results: Sequence[Result], folders: dict[str, Path]) -> bytes:
    audit = store.audit()
    return render(
        "class.html",
        scripts=("search.js", "table.js"),
        assignment=store.rubric.name,
        worth=store.rubric.points,
        results=results,
        links={student: f"students/{quote(folder.name)}/{STUDENT_PAGE}" for student, folder in folders.items()},
        statuses=Counter(result.status.value for result in results),
        attention=class_summary.attention(results),
        distribution=class_summary.distribution(results),
        mistakes=common_mistakes(results, _MISTAKES_SHOWN),
        pass_rates=class_summary.pass_rates(results),
        catch_rates=class_summary.catch_rates(results),
        audit=audit,
        audit_is_current=audit is not None and audit.graded == class_fingerprint(results),
        disputed=DISPUTED,
    )
