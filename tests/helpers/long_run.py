"""The switch HARNESS_LONG_TESTS=1, which adds what takes too long for CI: more seeds, students and bugs."""

import os

import pytest

IS_LONG_RUN = bool(os.environ.get("HARNESS_LONG_TESTS"))
long_run_only = pytest.mark.skipif(not IS_LONG_RUN, reason="it takes long: set HARNESS_LONG_TESTS=1")


def sized(*, usual, long):
    """The size of a sample, or whatever else is larger in a long run."""
    return long if IS_LONG_RUN else usual
