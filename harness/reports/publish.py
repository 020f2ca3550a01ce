"""Keeps grades.csv and the pages in step with the stored results."""

import contextlib
from collections.abc import Iterator, Sequence

from harness.errors import HarnessError
from harness.reports.gradebooks.grades_csv import grades_csv
from harness.results.json_files import write_if_changed
from harness.results.model import Result
from harness.results.store import GRADES_FILE, Store


def publish(store: Store, results: Sequence[Result], changed: set[str]) -> None:
    """Write grades.csv, the class report, and the pages of the students in `changed`."""
    write_if_changed(store.root / GRADES_FILE, grades_csv(results))
    from harness.reports.pages.results_pages import write_pages  # Jinja2 is slow to import.

    write_pages(store, results, changed)


@contextlib.contextmanager
def grades_kept_current(store: Store) -> Iterator[None]:
    """If the block stops midway, make grades.csv say what was stored by then, as far as the disk allows."""
    try:
        yield
    except BaseException:
        if store.unfinished:
            with contextlib.suppress(OSError, HarnessError):
                write_if_changed(store.root / GRADES_FILE, grades_csv(store.read_all()))
        raise
