"""Shows in the terminal how a use case is getting on."""

import contextlib

from harness.grading.observer import Observer, OnProgress
from harness.reports.terminal import class_grades
from harness.results.store import Store


class TerminalObserver(Observer):
    """An observer that prints a notice while it waits, and a progress bar."""

    def waiting_for_lock(self, store: Store) -> None:
        class_grades.waiting_notice(store)()

    def progress(self) -> contextlib.AbstractContextManager[OnProgress]:
        return class_grades.progress_bar()
