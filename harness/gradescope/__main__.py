"""What setup.sh and run_autograder call: `python -m harness.gradescope (prepare | grade) ROOT`."""

import sys
from pathlib import Path

from harness.errors import HarnessError
from harness.gradescope import run
from harness.gradescope.container import ContainerPaths

if __name__ == "__main__":
    step, root = sys.argv[1:]
    try:
        {"prepare": run.prepare, "grade": run.grade}[step](ContainerPaths(Path(root)))
    except HarnessError as error:
        sys.exit(f"harness: {error}")
