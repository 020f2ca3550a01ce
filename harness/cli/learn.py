"""`harness learn`."""

import argparse

from harness.assignment.model import LEARNED_FILE
from harness.cli import class_probing
from harness.errors import Exit
from harness.insight.learn import Lesson, Omission, learn_from_class
from harness.reports.terminal.printer import Terminal
from harness.results.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    class_probing.add_arguments(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment, store = class_probing.open_class(terminal, args, "learn")
    with class_probing.shown_progress(terminal) as progress:
        lesson = learn_from_class(assignment, store, args.jobs, progress)
    terminal.say(f"Tried {count(lesson.submissions, 'submission')}.")
    if lesson.omitted:
        reasons = [f"{lesson.omitted[why]} ({why.value})" for why in Omission if lesson.omitted[why]]
        terminal.say(f"Behaviours left out: {', '.join(reasons)}.")
    if not lesson.faults:
        terminal.say("No fault of this class can be used as a bug. Grade more submissions, and learn again.", "bold")
        return Exit.DONE
    _print_functions(terminal, lesson)
    before = f" It had {lesson.known_before}." if lesson.known_before else ""
    terminal.say(f"{assignment.root / LEARNED_FILE} has {count(len(lesson.faults), 'learned bug')}.{before}", "bold")
    terminal.say("It holds students' code, so keep it private. No score changes until you run `harness verify`.")
    return Exit.DONE


def _print_functions(terminal: Terminal, lesson: Lesson) -> None:
    rows = []
    for function in sorted({fault.function for fault in lesson.faults}):
        faults = [fault for fault in lesson.faults if fault.function == function]
        students = {student for fault in faults for student in fault.students}
        rows.append((function, str(len(faults)), str(len(students))))
    terminal.say()
    terminal.table(("function", "bugs", "students"), rows, numeric=("bugs", "students"))
    terminal.say()
