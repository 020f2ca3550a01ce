"""`python -m benchmarks`."""

import argparse
import dataclasses
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import BenchmarkError
from benchmarks.report import report
from benchmarks.rows import ROWS, Row
from benchmarks.trials import Plan, Trials

_QUICK = Plan(few=3, small=12, large=30, peers=1, repeats=3)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Measure the harness on a generated Wacky Poker class, and print each figure beside its target.",
        epilog="A missed target is not an error. The exit status is 1 if a command failed or a grade was wrong.",
    )
    parser.add_argument("--only", nargs="+", choices=ROWS, metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--quick", action="store_true", help="small classes and few repeats, for a first look")
    parser.add_argument(
        "--sizes",
        nargs=3,
        type=int,
        metavar=("FEW", "SMALL", "LARGE"),
        help="the slope runs from FEW to SMALL, and the scaling from SMALL to LARGE (default: 10 100 1000)",
    )
    parser.add_argument("--peers", type=int, metavar="N", help="how many submissions the peer grades (default: 3)")
    parser.add_argument("--repeats", type=int, metavar="N", help="how often a short command is run (default: 5)")
    parser.add_argument("--seed", type=int, help="chooses the class (default: 0)")
    return parser


def _plan(parser: argparse.ArgumentParser, args: argparse.Namespace) -> Plan:
    given = dict(zip(("few", "small", "large"), args.sizes or (), strict=False))
    given |= {name: value for name in ("peers", "repeats", "seed") if (value := getattr(args, name)) is not None}
    plan = dataclasses.replace(_QUICK if args.quick else Plan(), **given)
    if not 0 < plan.few < plan.small < plan.large:
        parser.error("--sizes takes three rising numbers, from 1 up")
    if min(plan.peers, plan.repeats) < 1:
        parser.error("--peers and --repeats take a number from 1 up")
    return plan


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    plan = _plan(parser, args)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        trials = Trials(plan, Path(scratch))
        rows: list[Row] = []
        for name in (name for name in ROWS if name in (args.only or ROWS)):
            try:
                rows.append(ROWS[name](trials))
            except BenchmarkError as error:  # The other rows may have taken minutes, and still stand.
                trials.doubts[f"the row '{name}' could not be measured: {error}"] = None
        trials.measure_unit()
        print("\n".join(report(trials, rows)))
    return 1 if trials.doubts else 0


if __name__ == "__main__":
    sys.exit(main())
