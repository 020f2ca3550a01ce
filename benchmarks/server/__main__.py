"""`python -m benchmarks.server`."""

import argparse
import contextlib
import csv
import io
import math
import random
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import ROOT
from benchmarks.cohort import make_class
from benchmarks.processes import MEMORY_KIND, BenchmarkError, Command, hardware, run, say
from benchmarks.report import markdown_table
from benchmarks.server.browser import Browser, Receipt
from benchmarks.server.piggy_class import make_piggy_class
from benchmarks.server.watched_server import WatchedServer
from benchmarks.trials import unit_seconds
from harness.assignment.bundled import assignment_files
from harness.files import Files, read_files, write_files

_RUSH_SECONDS = 60
_UNIT_RUNS = 7
_MOST_UNITS = 2
_MOST_BYTES = 10**9
_STALL_SECONDS = 900  # With no new grade for this long, the run has failed.
_COURSE = b"format: 1\nname: Rush\nroster: roster.csv\nstaff: [{id: prof, role: instructor}]\nassignments: [work]\n"

Row = tuple[str, str, str, bool]  # What was measured, the figure, the target, and whether that was met.


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.server",
        description="A class uploads within a minute, on two cores, and the server is killed halfway.",
        epilog="The exit status is 1 if a receipt was lost or a grade was wrong. Another missed target is no error.",
    )
    parser.add_argument("--students", type=int, default=600, metavar="N", help="(default: 600)")
    parser.add_argument("--poker", action="store_true", help="use Wacky Poker, whose grading takes hours")
    parser.add_argument("--rush-only", action="store_true", help="do not wait for the grades, nor compare them")
    return parser


def _make_course(scratch: Path, size: int, poker: bool) -> dict[str, Files]:
    """Returns each student's files."""
    assignment = scratch / "course" / "work"
    if poker:
        write_files(assignment, assignment_files(ROOT))
        make_class(scratch / "class", size)
    else:
        run(Command(["harness", "new", assignment], scratch, cores=2))
        run(Command(["harness", "verify"], assignment, cores=2))
        make_piggy_class(assignment, scratch / "class", size)
    works: dict[str, Files] = {path.name: read_files(path) for path in sorted((scratch / "class").iterdir())}
    write_files(scratch / "course", {"course.yaml": _COURSE, "roster.csv": "\n".join(["ID", *works]).encode()})
    return works


def _read_rows(path: Path, key: str) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return {row[key]: row for row in csv.DictReader(stream)}


def _rush(server: WatchedServer, browsers: Mapping[str, Browser], works: Mapping[str, Files]) -> dict[str, Receipt]:
    chance = random.Random(0)
    began = time.monotonic()

    def upload_at(seconds: float, student: str) -> Receipt:
        time.sleep(max(0, began + seconds - time.monotonic()))
        return browsers[student].upload(works[student])

    with ThreadPoolExecutor(len(works)) as threads:
        uploads = {one: threads.submit(upload_at, chance.uniform(0, _RUSH_SECONDS), one) for one in works}
        time.sleep(_RUSH_SECONDS / 2)
        server.kill_and_start_again()
    for browser in browsers.values():
        browser.close()
    return {student: upload.result() for student, upload in uploads.items()}


def _is_kept(browser: Browser, receipt: Receipt, files: Files) -> bool:
    with contextlib.closing(browser):
        response = browser.get(f"{receipt.page}download/")
    if response.status_code != 200:
        return False
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return {name: archive.read(name) for name in archive.namelist()} == files


def _wait_for_grades(path: Path) -> dict[str, dict[str, str]]:
    most = 0
    last_progress = time.monotonic()
    while time.monotonic() - last_progress < _STALL_SECONDS:
        rows = _read_rows(path, "student")
        graded = sum(row["status"] == "graded" for row in rows.values())
        if graded == len(rows):
            return rows
        if graded > most:
            most = graded
            last_progress = time.monotonic()
        time.sleep(2)
    raise BenchmarkError(f"grading stopped after {most} students.")


def _speed_row(receipts: Mapping[str, Receipt], unit: float) -> Row:
    seconds = sorted(receipt.seconds for receipt in receipts.values())
    most = seconds[math.ceil(0.95 * len(seconds)) - 1] / unit
    figure = f"{most:.2f} units (median {statistics.median(seconds) / unit:.2f}, longest {seconds[-1] / unit:.2f})"
    return ("95% of receipts within", figure, f"{_MOST_UNITS} units", most <= _MOST_UNITS)


def _grades_row(scratch: Path, served: Mapping[str, object]) -> Row:
    say("Grading the same class with `harness grade` ...")
    run(Command(["harness", "grade", "class", "--assignment", "course/work", "--jobs", "2"], scratch, cores=2))
    expected = _read_rows(scratch / "results" / "grades.csv", "student")
    same = sum(served.get(student) == row for student, row in expected.items())
    totals = len({row["total"] for row in expected.values()})
    figure = f"{same} of {len(expected)}, with {totals} different totals"
    return ("Rows of grades.csv equal to `harness grade`'s", figure, "all", same == len(expected))


def _measure(scratch: Path, args: argparse.Namespace) -> bool:
    """Print the report, and say whether nothing was lost or wrong."""
    say("Making the course ...")
    works = _make_course(scratch, args.students, args.poker)
    units = [unit_seconds(Path(tempfile.mkdtemp(dir=scratch))) for _ in range(_UNIT_RUNS)]
    unit = statistics.median(units)
    with contextlib.closing(WatchedServer(scratch / "course")) as server:
        server.wait_until_ready()
        run(Command(["harness", "links", "course", "--url", server.url, "--out", "links.csv"], scratch, cores=2))
        links = _read_rows(scratch / "links.csv", "id")
        browsers = {student: Browser(server.url, links[student]["link"]) for student in works}
        say("The class uploads ...")
        began = time.monotonic()
        receipts = _rush(server, browsers, works)
        kept = sum(_is_kept(browsers[student], receipts[student], works[student]) for student in works)
        served = None
        if not args.rush_only:
            say("Waiting for the grades ...")
            served = _wait_for_grades(scratch / "course" / "results" / "work" / "grades.csv")
        grading_units = (time.monotonic() - began) / unit
    rightness: list[Row] = [("Receipts whose files are kept", f"{kept} of {len(works)}", "all", kept == len(works))]
    if served:
        rightness.append(_grades_row(scratch, served))
    megabytes = f"{server.peak_bytes / 1e6:.0f} MB"
    memory = (f"Peak memory of all processes ({MEMORY_KIND})", megabytes, "1,000 MB", server.peak_bytes < _MOST_BYTES)
    rows = [*rightness, _speed_row(receipts, unit), memory]

    print(f"- Hardware: {hardware()}")
    print(f"- Unit: {unit:.3f} s (the median of {len(units)} runs, from {min(units):.3f} to {max(units):.3f} s)")
    print(f"- Uploads that met the kill, and were sent again: {sum(one.tries > 1 for one in receipts.values())}")
    if served:
        print(f"- From the first upload to the last grade: {grading_units:.0f} units")
    cells = [(*row[:3], "met" if row[3] else "NOT MET") for row in rows]
    print("", *markdown_table([("Work", "Measured", "Target", "Result"), *cells]), sep="\n")
    return all(row[3] for row in rightness)


def main() -> int:
    args = _parser().parse_args()
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        try:
            return 0 if _measure(Path(scratch), args) else 1
        except BenchmarkError as error:
            print(f"The benchmark failed: {error}", file=sys.stderr)
            return 1


if __name__ == "__main__":
    sys.exit(main())
