"""Which calls each program gets wrong, found without the harness."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import BenchmarkError
from benchmarks.real_faults.calls import Call, Check
from benchmarks.real_faults.dataset import Exercise

_RUNNER = Path(__file__).with_name("call_runner.py")


@dataclass(frozen=True)
class GroundTruth:
    pool: tuple[Check, ...]  # Valid calls, with the reference's answers.
    wrong_calls: Mapping[str, frozenset[int]]  # For each program, as indexes into the pool. Empty for a right one.


def find_ground_truth(exercise: Exercise, calls: Sequence[Call], cache: Path) -> GroundTruth:
    """Run every program on the calls, unless the cache folder holds the outcome of just the same work."""
    job = json.dumps({"reference": exercise.reference, "calls": list(map(str, calls)), "programs": exercise.programs})
    digest = hashlib.sha256(job.encode() + _RUNNER.read_bytes() + sys.version.encode()).hexdigest()
    path = cache / f"ground_truth_{exercise.number}_{digest[:16]}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(_run(job))
        unfinished.replace(path)
    outcome = json.loads(path.read_bytes())
    pool = tuple(map(Check, calls, outcome["answers"]))
    return GroundTruth(pool, {name: frozenset(indexes) for name, indexes in outcome["wrong"].items()})


def _run(job: str) -> bytes:
    if sys.platform != "linux":
        raise BenchmarkError("the students' programs are run with limits that need Linux.")
    with tempfile.TemporaryDirectory(prefix="ground-truth-") as folder:
        finished = subprocess.run(
            [sys.executable, "-S", "-s", "-W", "ignore", _RUNNER],
            input=job.encode(),
            capture_output=True,
            cwd=folder,
            env={"PYTHONHASHSEED": "0"},
            check=False,
        )
    if finished.returncode:
        last_line = finished.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise BenchmarkError(f"the reference could not answer the calls (status {finished.returncode}). {last_line}")
    return finished.stdout
