"""`harness audit`."""

import argparse
from pathlib import Path

from harness.assignment.model import SUITE_FOLDERS, Assignment
from harness.atomic import write_atomically
from harness.cli import class_probing, options
from harness.errors import Exit, InputError
from harness.insight.audit import audit_class
from harness.insight.audit_tests import AuditTests, is_untouched_audit_file
from harness.reports import publish
from harness.reports.terminal import class_grades
from harness.reports.terminal.audit import print_audit
from harness.reports.terminal.printer import Terminal
from harness.results.store import CLASS_REPORT, Store
from harness.results.wording import count
from harness.text import listed, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=options.user_path, metavar="FILE.py", help="write pytest tests that catch the faults found"
    )
    class_probing.add_arguments(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment, store = class_probing.open_class(terminal, args, "audit")
    if args.out:
        _check_out(args.out, store)
    with class_probing.shown_progress(terminal) as progress:
        audit, tests = audit_class(assignment, store, args.jobs, progress)
    with store.lock(class_grades.waiting_notice(store)):
        store.save_audit(audit)
        publish.publish(store, store.read_all(), changed=set())
    print_audit(terminal, audit)
    terminal.say(f"No grade has changed. The class report has every name: {args.results / CLASS_REPORT}")
    if args.out:
        _write_tests(terminal, assignment, args.out, tests)
    elif audit.students:
        terminal.say("To get tests that catch them, add --out FILE.py.")
    return Exit.DONE


def _check_out(path: Path, store: Store) -> None:
    if path.suffix != ".py" or path.is_dir():
        raise InputError(f"--out takes the name of a .py file, such as secret_tests/test_audit.py, not {path}.")
    if store.owns(path):
        raise InputError(f"{path} is part of the results. Name another file with --out.")
    if path.exists() and not is_untouched_audit_file(path.read_text(encoding="utf-8", errors="replace")):
        raise InputError(f"{path} exists, and is not as `harness audit` wrote it. Name a new file with --out.")


def _write_tests(terminal: Terminal, assignment: Assignment, path: Path, tests: AuditTests) -> None:
    if tests.uncaught:
        terminal.say(printable(f"No test could be written for the faults of {listed(tests.uncaught)}."), "yellow")
    if not tests.text:
        terminal.say(f"There is no test to write, so {path} was not written.")
        return
    is_in_a_suite = any(path.resolve().is_relative_to(assignment.root.resolve() / name) for name in SUITE_FOLDERS)
    if is_in_a_suite and path.exists() and path.read_text(encoding="utf-8") != tests.text:
        raise InputError(f"{path} holds an earlier audit's tests, which are in use. Name a new file with --out.")
    write_atomically(path, tests.text.encode())
    terminal.say(f"Wrote {count(tests.tests, 'test')} to {path}.", "bold")
    terminal.say("Check that each input is one that the assignment allows. In a suite, they count from the next grade.")
