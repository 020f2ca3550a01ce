"""The marks and fixtures that any test of an assignment may use. Grading and plain pytest both load this plugin."""

import functools
import os
from collections.abc import Callable

import pytest

from . import scripts


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "weight(n): how much a test counts, against 1 for an unmarked test")
    config.addinivalue_line("markers", "time_limit(seconds): the CPU time that the grader gives each call of a test")


@pytest.fixture(scope="session")
def run_script() -> Callable[..., scripts.ScriptRun]:
    """Runs a script with typed input: `run_script("game.py", typed=["a", "b"]).expect("You won")`."""
    return functools.partial(scripts.run_script, os.getcwd())
