"""How a use case that changes grades keeps its caller up to date."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Protocol

from harness.results.model import Result
from harness.results.store import Store

OnProgress = Callable[[int, int], None]  # Takes how many jobs are done, and out of how many.


class Publisher(Protocol):
    """What keeps grades.csv and the pages in step with the stored results. The module `reports.publish` is one."""

    def publish(self, store: Store, results: Sequence[Result], changed: set[str]) -> None: ...

    def grades_kept_current(self, store: Store) -> contextlib.AbstractContextManager[None]: ...


class Observer:
    """Whoever waits for a use case. This one shows nothing."""

    def waiting_for_lock(self, store: Store) -> None:
        """Another command must finish with the results folder first."""

    def progress(self) -> contextlib.AbstractContextManager[OnProgress]:
        """Entered for as long as jobs are being graded."""
        return contextlib.nullcontext(lambda done, total: None)
