"""`python -m benchmarks.real_faults`."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.processes import BenchmarkError, say
from benchmarks.real_faults.audit import measure_audit
from benchmarks.real_faults.dataset import Exercise, read_exercise
from benchmarks.real_faults.report import Measured, report
from benchmarks.real_faults.sample import DEFAULT_SUITES, INPUTS, draw_sample
from benchmarks.real_faults.scoring import measure_learning, measure_scoring

# Each name is also a field of Measured.
_MEASURES = {"scoring": measure_scoring, "learning": measure_learning, "audit": measure_audit}
_FEWEST_SUITES = 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.real_faults",
        description="Measure the scoring of tests, learning and the audit against the faults of real students.",
        epilog=(
            "The students' programs run on this machine with limits on time and memory, but in no sandbox. A missed "
            "target is not an error. The exit status is 1 if a measure could not be taken, and 2 for bad input."
        ),
    )
    parser.add_argument(
        "data_zip", type=Path, metavar="DATA_ZIP", help="your copy of data.zip from github.com/githubhuyang/refactory"
    )
    parser.add_argument(
        "--exercises", nargs="+", type=int, choices=INPUTS, default=list(INPUTS), metavar="N", help="default: 1 to 5"
    )
    parser.add_argument(
        "--suites", type=int, default=DEFAULT_SUITES, metavar="N", help="how many to draw (default: %(default)s)"
    )
    parser.add_argument("--only", nargs="+", choices=_MEASURES, default=list(_MEASURES), help="default: all three")
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="cache the ground truth here, and keep each run's files in a new folder",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="chooses calls, programs and suites (default: 0)"
    )
    return parser


def _measure_all(exercises: Sequence[Exercise], args: argparse.Namespace, cache: Path) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="run-", dir=cache))
    if args.keep:
        say(f"This run's files are in {folder}")
    status = 0
    outcomes = []
    for exercise in exercises:
        say(f"Exercise {exercise.number}: ground truth")
        measured = Measured(draw_sample(exercise, cache, args.seed, args.suites))
        outcomes.append(measured)
        for name, measure in _MEASURES.items():
            if name not in args.only:
                continue
            say(f"Exercise {exercise.number}: {name}")
            try:
                setattr(measured, name, measure(measured.sample, folder / f"exercise_{exercise.number}" / name))
            except BenchmarkError as error:  # The other measures may have taken minutes, and still stand.
                say(f"Exercise {exercise.number}: {name} could not be measured: {error}")
                status = 1
    print("\n".join(report(outcomes, args.seed)))
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(arguments)
    if args.suites < _FEWEST_SUITES:
        parser.error(f"--suites takes a number from {_FEWEST_SUITES} up")
    try:
        exercises = [read_exercise(args.data_zip, number) for number in sorted(set(args.exercises))]
        with tempfile.TemporaryDirectory(prefix="real-faults-") as scratch:
            return _measure_all(exercises, args, (args.keep or Path(scratch)).resolve())
    except (BenchmarkError, OSError) as error:
        say(f"{parser.prog}: {error}")
        return 2


if __name__ == "__main__":
    sys.exit(main())
