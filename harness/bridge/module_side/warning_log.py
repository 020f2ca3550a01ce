"""Keeps the warnings that student code gives, so that the test's side can give them again."""

import warnings
from typing import Any

_MOST_WARNINGS = 100


class WarningLog:
    """The warnings given since the last answer."""

    def __init__(self) -> None:
        self._warnings: list[Warning] = []

    def install(self) -> None:
        warnings.simplefilter("always")  # The test's own filters decide.
        warnings.simplefilter("ignore", ResourceWarning)  # When these come is up to the garbage collector.
        warnings.showwarning = self._keep

    def _keep(self, message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, Warning) and len(self._warnings) < _MOST_WARNINGS:
            self._warnings.append(message)

    def take(self) -> list[Warning]:
        """Empty the log, and return what it held."""
        taken = self._warnings
        self._warnings = []
        return taken
