import compileall
import re
import signal
from pathlib import Path

collect_ignore = ["data", "released"]  # Assignments that the tests grade, not tests of the harness.


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would every command that a test starts and then interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):
        # Where PYTHONDONTWRITEBYTECODE is set, every command that a test starts would compile the harness anew.
        compileall.compile_dir(Path(__file__).parents[1] / "harness", rx=re.compile(r"authoring.template"), quiet=2)
