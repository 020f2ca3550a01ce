"""One grade, explained in the terminal."""

from harness.assignment.model import Rubric, View
from harness.reports.terminal.one_part import print_part
from harness.reports.terminal.printer import Terminal
from harness.results.late_wording import describe_lateness
from harness.results.marking_wording import comment_line, comments_outside_parts, describe_markers
from harness.results.model import Part, Result, Status
from harness.results.next_steps import next_step_for_instructor, next_step_for_student
from harness.results.sum_lines import sum_lines
from harness.results.views import visible
from harness.results.wording import describe_adjustment, out_of, part_title, points
from harness.text import printable


def print_result(terminal: Terminal, result: Result, rubric: Rubric, view: View = View.ALL) -> None:
    """The full view speaks to the instructor, and any other to the student."""
    result = visible(result, view, rubric)
    terminal.say(printable(_headline(result)), "bold")
    terminal.section("Needs attention", result.attention, "bold yellow")
    next_step = next_step_for_instructor(result) if view is View.ALL else next_step_for_student(result)
    if next_step:
        terminal.say(next_step, indent=2, label="next: ")
    terminal.section("Notes", result.notes)
    for name, part in result.parts.items():
        if part.earned is not None:
            _print_heading(terminal, name, part)
            print_part(terminal, part, rubric)
        elif result.submitted:
            terminal.heading(f"{part_title(name)}: {'not marked yet' if part.items else 'not graded'}")
    comments = [comment_line(comment, result) for comment in comments_outside_parts(result)]
    terminal.section("The marker's comments", comments)
    if view is View.ALL and (markers := describe_markers(result)):
        terminal.heading(markers, style="")
    changes = [f"#{made.number} {describe_adjustment(made)}: {made.reason}" for made in result.adjustments]
    terminal.section("Adjustments", changes)
    if lateness := describe_lateness(result, rubric.deadline):
        terminal.heading(lateness, style="")
    if result.steps:
        print_total(terminal, result)


def _headline(result: Result) -> str:
    who = result.student
    if result.name:
        who += f" ({result.name})"
    if result.status is Status.GRADED:
        return f"{who}: {out_of(result.total, result.possible)}"
    return f"{who}: {result.status.value}"


def _print_heading(terminal: Terminal, name: str, part: Part) -> None:
    colour = "green" if part.earned == part.possible else "red"
    heading = f"{part_title(name)}: {out_of(part.earned, part.possible)}"
    if part.by_hand:
        heading += " (set by hand)"
    terminal.heading(heading, f"bold {colour}")


def print_total(terminal: Terminal, result: Result) -> None:
    """Print the sum that leads to the total of a graded result."""
    terminal.heading(f"Total: {out_of(result.total, result.possible)}")
    rows = [(points(part.earned, part.possible) or "-", part_title(name)) for name, part in result.parts.items()]
    rows += [(line.number, line.label) for line in sum_lines(result)]
    rows.append((points(result.total, result.possible), "Total"))
    for number, label in rows:
        terminal.say(f"{number:>7}  {printable(label)}")
