"""Stops a student's test file that has more cases than could be run on every bug, before pytest builds them all."""

import os
from collections.abc import Sized
from typing import Any

import pytest

from harness.runner.events import TooManyCases
from harness.runner.in_pytest.grader_connection import GraderConnection


class CaseLimit:
    """A pytest plugin that ends the process as soon as there would be more than `max_cases` cases."""

    def __init__(self, max_cases: int, grader: GraderConnection) -> None:
        self._max_cases = max_cases
        self._grader = grader
        self._collected = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        parametrize = metafunc.parametrize
        cases = 1

        def counting_parametrize(argnames: Any, argvalues: Any, *args: Any, **options: Any) -> None:
            nonlocal cases
            if isinstance(argvalues, Sized):
                cases *= len(argvalues)
                self._stop_if_too_many(self._collected + cases)
            parametrize(argnames, argvalues, *args, **options)

        metafunc.parametrize = counting_parametrize  # type: ignore[method-assign]

    def pytest_itemcollected(self) -> None:
        self._collected += 1
        self._stop_if_too_many(self._collected)

    def _stop_if_too_many(self, cases: int) -> None:
        if cases > self._max_cases:
            self._grader.send_event(TooManyCases())
            os._exit(0)
