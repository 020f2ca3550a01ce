"""A call of one of an exercise's functions, and the pytest file that checks some calls."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

MODULE = "answer"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Any, ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(repr, self.arguments))})"


@dataclass(frozen=True)
class Check:
    call: Call
    expected: str  # The right answer, as a Python literal.


def pytest_source(checks: Iterable[Check]) -> str:
    """A test file in which each check is a test of its own."""
    blocks = [f"import {MODULE}\n"]
    for number, check in enumerate(checks, start=1):
        blocks.append(f"def test_{number:03}():\n    assert {MODULE}.{check.call} == {check.expected}\n")
    return "\n\n".join(blocks)
