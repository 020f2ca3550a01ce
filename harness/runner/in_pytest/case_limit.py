"""Stops a student's test file that has more cases than could be run on every bug, before pytest builds them all."""

import os
from collections.abc import Callable, Sized
from typing import Any

import pytest

from harness.runner.events import Event, TooManyCases


class CaseLimit:
    """A pytest plugin."""

    def __init__(self, most: int, tell: Callable[[Event], None]) -> None:
        self._most, self._tell = most, tell
        self._collected = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        parametrize = metafunc.parametrize
        cases = 1

        def counting(argnames: Any, argvalues: Any, *args: Any, **options: Any) -> None:
            nonlocal cases
            if isinstance(argvalues, Sized):
                cases *= len(argvalues)
                self._allow(self._collected + cases)
            parametrize(argnames, argvalues, *args, **options)

        metafunc.parametrize = counting  # type: ignore[method-assign]

    def pytest_itemcollected(self) -> None:
        self._collected += 1
        self._allow(self._collected)

    def _allow(self, cases: int) -> None:
        if cases > self._most:
            self._tell(TooManyCases())
            os._exit(0)
