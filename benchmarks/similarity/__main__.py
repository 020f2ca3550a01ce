"""`python -m benchmarks.similarity`."""

import argparse
import importlib.metadata
import random
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.processes import BenchmarkError, hardware, say
from benchmarks.real_faults.dataset import read_exercise
from benchmarks.real_faults.sample import INPUTS
from benchmarks.similarity.accuracy import copies_table, draw_settings, false_alarms_table
from benchmarks.similarity.classes import HALVES
from benchmarks.similarity.speed import speed_table

_MEASURES = ("copies", "false-alarms", "speed")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.similarity",
        description="Measure `harness similar` and copydetect on synthetic copies among real students' programs.",
    )
    parser.add_argument("data_zip", type=Path, metavar="DATA_ZIP", help="from github.com/githubhuyang/refactory")
    parser.add_argument("--only", nargs="+", choices=_MEASURES, default=_MEASURES, help="default: all three")
    parser.add_argument("--half", choices=HALVES, default="held-out", help="of the programs (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=10, help="classes of each kind (default: %(default)s)")
    parser.add_argument("--students", type=int, default=1000, help="in the class that is timed (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the classes and the disguises (default: 0)")
    return parser


def _copydetect_version() -> str:
    try:
        return importlib.metadata.version("copydetect")
    except importlib.metadata.PackageNotFoundError:
        raise BenchmarkError("the measure `copies` needs copydetect. Run: pip install copydetect") from None


def _print_table(heading: str, lines: Iterable[str]) -> None:
    print("\n".join(["", heading, "", *lines]), flush=True)


def _measure(args: argparse.Namespace) -> None:
    exercises = [read_exercise(args.data_zip, number) for number in INPUTS]
    settings = draw_settings(exercises, args.half, args.rounds, random.Random(args.seed))
    print(f"{hardware()}; seed {args.seed}; the {args.half} half of the programs")
    if "copies" in args.only:
        heading = f"Synthetic copies whose nearest match is their source, with copydetect {_copydetect_version()}:"
        _print_table(heading, copies_table(settings, random.Random(args.seed)))
    if "false-alarms" in args.only:
        _print_table("The same classes without synthetic copies:", false_alarms_table(settings))
    if "speed" in args.only:
        with tempfile.TemporaryDirectory(prefix="similarity-") as scratch:
            lines = speed_table(exercises, args.students, Path(scratch), random.Random(args.seed))
            _print_table("Time on one core:", lines)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(arguments)
    if args.rounds < 1 or args.students < 2:
        parser.error("--rounds takes a number from 1 up, and --students one from 2 up")
    try:
        _measure(args)
    except (BenchmarkError, OSError) as error:
        say(f"{parser.prog}: {error}")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
