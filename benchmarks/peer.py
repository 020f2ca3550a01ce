"""What an instructor would script without the harness: pytest on the suites, then mutmut with a student's tests."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks import ROOT
from benchmarks.processes import BenchmarkError, Command, run

_SUITES = ("public_tests", "release_tests", "secret_tests")
_TARGET = "poker_hand_evaluator.py"
_MEMORY_CAP = 2_000_000_000  # A mutant can fill a list for ever, and mutmut limits only time.
_SETTINGS = f"""\
[tool:pytest]
pythonpath = . {" ".join(_SUITES)}
markers = weight

[mutmut]
source_paths = {_TARGET}
also_copy = card.py
    student_tests.py
pytest_add_cli_args_test_selection = student_tests.py
"""


@dataclass(frozen=True)
class PeerRun:
    pytest_seconds: float
    mutmut_seconds: float
    mutants: int

    @property
    def seconds(self) -> float:
        return self.pytest_seconds + self.mutmut_seconds


def run_peer(submission: Path, folder: Path) -> PeerRun:
    """Grade one submission on one core, in a new folder. Copying the files is not charged."""
    shutil.copytree(submission, folder)
    shutil.copy(ROOT / "reference" / "card.py", folder)
    for suite in _SUITES:
        shutil.copytree(ROOT / suite, folder / suite, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "setup.cfg").write_text(_SETTINGS, encoding="utf-8")
    suites = run(Command(["pytest", "-q", "--tb=line", *_SUITES], folder, cores=1, statuses=(0, 1)))
    if not re.search(r"\d+ passed", suites.output):
        raise BenchmarkError(f"the peer's pytest passed no test:\n{suites.output[-2000:]}")
    mutation = run(Command(["mutmut", "run", "--max-children", "1"], folder, cores=1, memory_cap=_MEMORY_CAP))
    statuses = json.loads((folder / "mutants" / f"{_TARGET}.meta").read_bytes())["exit_code_by_key"].values()
    if None in statuses or 1 not in statuses:
        raise BenchmarkError(f"mutmut did not try every mutant, or caught none:\n{mutation.output[-2000:]}")
    return PeerRun(suites.seconds, mutation.seconds, len(statuses))
