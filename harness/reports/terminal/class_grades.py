"""What `harness grade` prints."""

import contextlib
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from harness.intake.model import Intake, Submission
from harness.intake.source_layout import ONE_SUBMISSION
from harness.reports.terminal.printer import Terminal
from harness.results.details import SuiteDetails
from harness.results.grade_changes import GradeChange
from harness.results.model import Result, Status
from harness.results.store import Store
from harness.results.wording import count, format_time, points, signed
from harness.text import printable, shorten

_MAX_ROWS = 100
_HEADINGS = {"student_tests": "own tests"}


def print_found(terminal: Terminal, intake: Intake) -> None:
    missing = sum(submission.missing for submission in intake.submissions)
    rest = f" {missing} more on the roster submitted nothing." if missing else ""
    layout = "" if intake.layout == ONE_SUBMISSION else f" ({intake.layout})"
    terminal.say(f"Found {count(len(intake.submissions) - missing, 'submission')}{layout}.{rest}")


def print_leftovers(terminal: Terminal, unmatched: Sequence[str], warnings: Sequence[str]) -> None:
    terminal.section("Files that matched nobody", [printable(line) for line in unmatched], "bold yellow")
    terminal.section("Warnings", [printable(line) for line in warnings], "bold yellow")


def print_dry_run(terminal: Terminal, intake: Intake) -> None:
    for submission in intake.submissions:
        terminal.heading(f"{_who(submission)}{_when(submission)}")
        if submission.missing:
            terminal.say("nothing was submitted", "yellow", 2, "missing: ")
        if submission.held:
            terminal.say(submission.held, "yellow", 2, "held: ")
        for name in sorted(submission.files):
            origin = submission.origins.get(name, name)
            terminal.say(printable(name if origin == name else f"{name}  <-  {origin}"), indent=2)
        for note in submission.notes:
            terminal.say(note, indent=2, label="note: ")
    print_leftovers(terminal, intake.unmatched, intake.warnings)
    terminal.heading("This was a dry run: nothing was graded or written.", "")


def _who(person: Submission | Result) -> str:
    return f"{person.student} ({person.name})" if person.name not in ("", person.student) else person.student


def _when(submission: Submission) -> str:
    if submission.submitted_at:
        return f", submitted {format_time(submission.submitted_at)} {submission.submitted_at.tzname() or ''}".rstrip()
    return ", marked late" if submission.marked_late else ""


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the jobs done and their number. In a log, it writes a line for every hundredth."""
    if not sys.stderr.isatty():
        yield _log_progress
        return
    from rich import progress

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    console = Terminal(stderr=True).console
    # No refreshing thread: one could hold a lock at the moment when a worker is forked.
    with progress.Progress("Grading", *columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _log_progress(done: int, total: int) -> None:
    if done and done % 100 == 0:
        Terminal(stderr=True).say(f"Graded {done} of {total}.")


def print_grades(terminal: Terminal, results: Sequence[Result]) -> None:
    """A table of these students, unless there are too many to read."""
    if not 0 < len(results) <= _MAX_ROWS:
        return
    extras = [title for title in _BEYOND if any(_BEYOND[title](result) for result in results)]
    numbers = [*(_HEADINGS.get(name, name) for name in results[0].parts), *extras, "total"]
    rows = [[shorten(printable(_who(result)), 48), *_cells(result, extras)] for result in results]
    terminal.say()
    terminal.table(["student", *numbers], rows, numeric=numbers)


def _beyond_the_parts(result: Result) -> str:
    """What lateness, penalties and adjustments come to."""
    change = sum((step.change for step in result.steps[1:]), Fraction(0))
    return signed(change) if change else ""


def _days_late(result: Result) -> str:
    return f"{result.lateness.days}d" if result.steps and result.lateness and result.lateness.days else ""


_BEYOND = {"late": _days_late, "+/-": _beyond_the_parts}  # Columns that explain a total, shown only if used.


def _cells(result: Result, extras: Sequence[str]) -> list[str]:
    if result.status is not Status.GRADED:
        return [*("" for _ in (*result.parts, *extras)), result.status.value]
    parts = (points(part.earned, part.possible) for part in result.parts.values())
    return [*parts, *(_BEYOND[title](result) for title in extras), points(result.total, result.possible)]


def print_grade_changes(terminal: Terminal, moves: Sequence[GradeChange]) -> None:
    lines = [printable(f"{move.student}: {move.change}: {'; '.join(move.reasons)}") for move in moves]
    terminal.section(f"{count(len(moves), 'grade')} moved", lines)


def print_attention(terminal: Terminal, results: Sequence[Result]) -> None:
    """Students with the same trouble share a line."""
    troubles: dict[str, list[str]] = {}
    for result in sorted(results, key=lambda result: result.status is not Status.HELD):
        for text in result.attention:
            prefix = "Held. " if text == result.held else "Missing. " if result.status is Status.MISSING else ""
            troubles.setdefault(prefix + shorten(text, 600), []).append(_who(result))
    lines = [printable(f"{', '.join(students)}: {' '.join(text.split())}") for text, students in troubles.items()]
    terminal.section("Needs attention", lines, "bold yellow")


def print_class(terminal: Terminal, results: Sequence[Result]) -> None:
    statuses = Counter(result.status for result in results)
    tally = ", ".join(f"{statuses[status]} {status.value}" for status in Status if statuses[status])
    line = f"{count(len(results), 'student')}: {tally}." if results else "There are no students."
    totals = [result.total for result in results if result.total is not None]
    if len(totals) > 1:
        possible = max(result.possible for result in results)
        mean, median = (points(middle(totals), possible) for middle in (statistics.mean, statistics.median))
        line += f" Mean {mean} and median {median}, out of {points(possible)}."
    terminal.heading(line)


def print_cross_check(terminal: Terminal, results: Sequence[Result]) -> None:
    checked, differing = set(), set()
    for result in results:
        for part in result.parts.values():
            if isinstance(part.details, SuiteDetails) and part.details.cross_check is not None:
                checked.add(result.student)
                if part.details.cross_check:
                    differing.add(result.student)
    students = count(len(checked), "student")
    if differing:
        terminal.say(f"Cross-check of {students}: {len(differing)} flagged, under Needs attention.", "bold yellow")
    else:
        terminal.say(f"Cross-check of {students}: plain pytest gives the same verdict on every test.")


def warn_if_unfinished(store: Store) -> None:
    if store.unfinished:
        advice = "is still running or was stopped, so some may be absent or out of date. If stopped, run it again."
        Terminal(stderr=True).say(f"Warning: a command that changes these grades {advice}", "yellow")


def waiting_notice(store: Store) -> Callable[[], None]:
    return lambda: Terminal(stderr=True).say(f"Waiting for another harness command to finish with {store.root} ...")
