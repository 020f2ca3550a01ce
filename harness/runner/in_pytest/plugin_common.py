"""What our pytest plugins have in common."""

from collections.abc import Generator
from typing import Any

import pytest

from harness.text import encodable

HookWrapper = Generator[None, Any, Any]  # What a hook with `wrapper=True` returns.


def case_id(item: pytest.Item) -> str:
    """The id by which the grader knows a test."""
    return encodable(item.nodeid)
