"""A folder of pages to hand back, one for each student."""

from collections.abc import Sequence
from pathlib import Path

from harness.assignment.model import View
from harness.errors import InputError
from harness.reports.pages import junit, rendering
from harness.reports.pages.student_page import feedback_page
from harness.results.json_files import write_if_changed
from harness.results.model import Result
from harness.results.store import Store
from harness.results.views import visible

_SIGNATURES = {".html": rendering.SIGNATURE.encode(), ".xml": junit.SIGNATURE.encode()}
_HEAD_BYTES = 1000


def write_feedback(store: Store, results: Sequence[Result], view: View, out: Path, with_junit: bool) -> list[Path]:
    """Write `out`/ID.html, and ID.xml if asked. Return the files of an earlier run that this one did not replace."""
    _check_folder(store, out)
    names = {result.student: store.folder(result.student).name for result in results}
    targets = {out / f"{name}.html" for name in names.values()}
    if with_junit:
        targets |= {out / f"{name}.xml" for name in names.values()}
    for path in sorted(targets):
        if path.exists() and not _is_ours(path):
            raise InputError(f"{path} is not feedback, and would be overwritten. Name another folder with --out.")
    out.mkdir(parents=True, exist_ok=True)
    for result in results:
        name = names[result.student]
        page = feedback_page(result, store.files(result.student), store.rubric, view)
        write_if_changed(out / f"{name}.html", page)
        if with_junit:
            shown = visible(result, view, store.rubric)
            write_if_changed(out / f"{name}.xml", junit.junit_xml(shown, store.rubric, store.seconds(result.student)))
    return sorted(path for path in out.iterdir() if path not in targets and _is_ours(path))


def _check_folder(store: Store, out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out takes a folder.")
    folder = out.resolve()
    results = store.root.resolve()
    if folder == results or folder.is_relative_to(results / "students"):
        raise InputError(
            f"{out} holds the instructor's own reports, which show every hidden test. "
            f"Name a folder for the pages alone with --out, such as {store.root / 'feedback'}."
        )


def _is_ours(path: Path) -> bool:
    if path.suffix not in _SIGNATURES or not path.is_file():
        return False
    with path.open("rb") as stream:
        return _SIGNATURES[path.suffix] in stream.read(_HEAD_BYTES)
