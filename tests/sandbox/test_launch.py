"""How new processes are started, and what is said when they cannot be."""

import sys

import pytest
from helpers.engine import make_assignment
from helpers.support import harness, need_program, write_tree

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


def test_on_macos_a_window_opens_in_a_process_that_was_not_forked(tmp_path):
    """Nothing shows beforehand that these tests open a window, so they first start in a fork."""
    need_program("Xvfb")
    test = """
        import importlib, sys

        def test_window():
            importlib.import_module("tk" + "inter").Tk().destroy()
            assert "harness.sandbox.inside.fork_server" not in sys.modules
        """
    files = {"reference/work.py": "ANSWER = 1\n", "public_tests/test_window.py": test}
    make_assignment(tmp_path, files, ["work.py"], parts="public: {points: 1, together: [test_window.py]}")
    done = harness("check", "reference", cwd=tmp_path, env={"HARNESS_ISOLATION": "macos"})
    assert "1 of 1" in done.stdout
