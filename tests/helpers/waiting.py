"""Stops grading at a known point, so that a test can kill or overtake it there without racing a clock."""

import time

import psutil

from helpers.support import write_tree

# The instructor's tests run unconfined, so they can see the gate's files.
_CONFTEST = """
    import os, pathlib, time
    import pytest

    GATE = pathlib.Path({folder!r})

    @pytest.fixture(autouse=True)
    def wait_at_the_gate():
        import twice
        name = getattr(twice, "WAITS_AS", None)
        if name and (GATE / "closed").exists():
            (GATE / f"{{name}}.{{os.getpid()}}.waiting").touch()
            while (GATE / "closed").exists():
                time.sleep(0.02)
    """


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return found


def gated(name, code):
    """A TinyCourse submission whose tests wait while the gate is closed."""
    return f"WAITS_AS = {name!r}\n{code}"


class Gate:
    """Added to a TinyCourse. It starts closed."""

    def __init__(self, course):
        self._folder = course.folder / "gate"
        write_tree(course.folder, {"conftest.py": _CONFTEST.format(folder=str(self._folder))})
        course.extend_rubric("limits: {test_seconds: 100, submission_seconds: 600}")
        self.close()

    def close(self):
        write_tree(self._folder, {"closed": ""})

    def open(self):
        (self._folder / "closed").unlink()

    def wait_for(self, name="*"):
        """The test process of a submission that has newly reached the gate."""
        arrival = wait_until(lambda: next(self._folder.glob(f"{name}.*.waiting"), None))
        arrival.unlink()
        return psutil.Process(int(arrival.name.split(".")[1]))
