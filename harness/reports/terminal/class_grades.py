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
from harness.results.next_steps import next_step_for_instructor
from harness.results.store import Store
from harness.results.wording import count, format_time, points, signed
from harness.text import listed, printable, shorten

_MAX_ROWS = 100
_MAX_NAME = 48  # Characters, in the table.
_MAX_TROUBLE = 600
_LOG_EVERY = 100  # Jobs.
_WAITING = "Waiting."  # At first the whole class is, so not every name is given.
_HEADINGS = {"student_tests": "own tests"}


def print_found(terminal: Terminal, intake: Intake) -> None:
    """Say how many submissions the sources hold."""
    missing = sum(submission.missing for submission in intake.submissions)
    line = f"Found {count(len(intake.submissions) - missing, 'submission')}"
    if intake.layout != ONE_SUBMISSION:
        line += f" ({intake.layout})"
    line += "."
    if missing:
        line += f" {missing} more on the roster submitted nothing."
    terminal.say(line)


def print_leftovers(terminal: Terminal, unmatched: Sequence[str], warnings: Sequence[str]) -> None:
    terminal.section("Files that matched nobody", [printable(line) for line in unmatched], "bold yellow")
    terminal.section("Warnings", [printable(line) for line in warnings], "bold yellow")


def print_dry_run(terminal: Terminal, intake: Intake) -> None:
    for submission in intake.submissions:
        terminal.heading(f"{_who(submission)}{_when(submission)}")
        if submission.missing:
            terminal.say("nothing was submitted", "yellow", indent=2, label="missing: ")
        if submission.held:
            terminal.say(submission.held, "yellow", indent=2, label="held: ")
        for name in sorted(submission.files):
            origin = submission.origins.get(name, name)
            line = name
            if origin != name:
                line += f"  <-  {origin}"
            terminal.say(printable(line), indent=2)
        for note in submission.notes:
            terminal.say(note, indent=2, label="note: ")
    print_leftovers(terminal, intake.unmatched, intake.warnings)
    terminal.heading("This was a dry run: nothing was graded or written.", "")


def _who(person: Submission | Result) -> str:
    if person.name in ("", person.student):
        return person.student
    return f"{person.student} ({person.name})"


def _when(submission: Submission) -> str:
    if when := submission.submitted_at:
        zone = "" if when.tzinfo else " in the course's time zone"
        return f", submitted {format_time(when)}{zone}"
    if submission.marked_late:
        return ", marked late"
    return ""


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
    if done and done % _LOG_EVERY == 0:
        Terminal(stderr=True).say(f"Graded {done} of {total}.")


def print_grades(terminal: Terminal, results: Sequence[Result]) -> None:
    """A table of these students, unless there are too many to read."""
    if not 0 < len(results) <= _MAX_ROWS:
        return
    parts = [_HEADINGS.get(name, name) for name in results[0].parts]
    extras = [title for title, cell in _EXTRA_COLUMNS.items() if any(map(cell, results))]
    numbers = [*parts, *extras, "total"]
    rows = [_row(result, extras) for result in results]
    terminal.say()
    terminal.table(["student", *numbers], rows, numeric=numbers)


def _net_change(result: Result) -> str:
    """What lateness, penalties and adjustments come to."""
    change = sum((step.change for step in result.steps[1:]), Fraction(0))
    if not change:
        return ""
    return signed(change)


def _days_late(result: Result) -> str:
    if result.steps and result.lateness and result.lateness.days:
        return f"{result.lateness.days}d"
    return ""


_EXTRA_COLUMNS = {"late": _days_late, "+/-": _net_change}  # Columns that explain a total, shown only if used.


def _row(result: Result, extras: Sequence[str]) -> list[str]:
    who = shorten(printable(_who(result)), _MAX_NAME)
    if not result.is_tested:
        blanks = [""] * (len(result.parts) + len(extras))
        return [who, *blanks, result.status.value]
    parts = [points(part.earned, part.possible) for part in result.parts.values()]
    extra_cells = [_EXTRA_COLUMNS[title](result) for title in extras]
    return [who, *parts, *extra_cells, points(result.total, result.possible) or result.status.value]


def print_grade_changes(terminal: Terminal, changes: Sequence[GradeChange]) -> None:
    lines = []
    for grade in changes:
        reasons = "; ".join(grade.reasons)
        lines.append(printable(f"{grade.student}: {grade.change}: {reasons}"))
    terminal.section(f"{count(len(changes), 'grade')} moved", lines)


def print_attention(terminal: Terminal, results: Sequence[Result]) -> None:
    """List who needs the instructor, held students first. Those with the same trouble share a line."""
    troubles: dict[str, list[str]] = {}
    for result in sorted(results, key=lambda result: result.status is not Status.HELD):
        for text in result.attention:
            troubles.setdefault(_trouble(result, text), []).append(_who(result))
    lines = []
    for trouble, students in troubles.items():
        one_line = " ".join(trouble.split())
        who = listed(students) if trouble.startswith(_WAITING) else ", ".join(students)
        lines.append(printable(f"{who}: {one_line}"))
    terminal.section("Needs attention", lines, "bold yellow")


def _trouble(result: Result, text: str) -> str:
    shown = shorten(text, _MAX_TROUBLE)
    if text == result.held:
        return f"Held. {shown} Next: {next_step_for_instructor(result)}"
    if result.status is Status.MISSING:
        return f"Missing. {shown}"
    if result.status is Status.WAITING and text == result.attention[0]:
        return f"{_WAITING} {shown} Next: {next_step_for_instructor(result)}"
    return shown


def print_class(terminal: Terminal, results: Sequence[Result]) -> None:
    """One line about the whole class: how many have each status, and the averages."""
    if not results:
        terminal.heading("There are no students.")
        return
    statuses = Counter(result.status for result in results)
    tally = ", ".join(f"{statuses[status]} {status.value}" for status in Status if statuses[status])
    line = f"{count(len(results), 'student')}: {tally}."
    totals = [result.total for result in results if result.total is not None]
    if len(totals) > 1:
        possible = max(result.possible for result in results)
        mean = points(statistics.mean(totals), possible)
        median = points(statistics.median(totals), possible)
        line += f" Mean {mean} and median {median}, out of {points(possible)}."
    terminal.heading(line)


def print_cross_check(terminal: Terminal, results: Sequence[Result]) -> None:
    checked = set()
    differing = set()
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
    """A function for `Store.lock` that says why the command has paused."""
    return lambda: Terminal(stderr=True).say(f"Waiting for another harness command to finish with {store.root} ...")
