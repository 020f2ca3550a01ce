"""How new processes are started, and what is said when they cannot be."""

import sys

import pytest
from helpers.support import write_tree

from harness.errors import GraderFault
from harness.sandbox.sandbox import Sandbox
from harness.sandbox.time_budget import TimeBudget

PROBE = "harness.sandbox.inside.doctor_probe"


@pytest.mark.parametrize(
    ("system", "words"),
    [("windows", "Python ended with exit status 7"), ("macos", "the process that starts sandboxes has ended")],
)
def test_a_python_that_ends_at_once_is_reported_as_ended(tmp_path, monkeypatch, system, words):
    python = write_tree(tmp_path, {"python": "#!/bin/sh\nexit 7\n"}) / "python"
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("HARNESS_ISOLATION", system)
    with Sandbox() as sandbox, pytest.raises(GraderFault, match=words):
        sandbox.start(PROBE, tmp_path, TimeBudget(), 256, writable=None)
