"""`harness check`."""

import argparse
from pathlib import Path

from harness.assignment.find import describe_assignment, find_students_assignment
from harness.assignment.model import Assignment, Rubric
from harness.checking.changed_files import notes_on_changes
from harness.checking.handout_grader import check_files
from harness.checking.public_copy import public_copy
from harness.checking.report import (
    TITLES,
    Summary,
    checked_parts,
    print_hidden_points,
    print_parts,
    print_summary,
    summarise_check,
)
from harness.checking.work_folder import find_work, missing_files, pack, read_work
from harness.cli import options
from harness.errors import Exit, GraderFault, InputError
from harness.files import Files
from harness.reports.terminal.printer import Terminal
from harness.text import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=options.user_path, metavar="DIR", help="your work (default: this folder)"
    )
    parser.add_argument(
        "--zip", type=options.user_path, metavar="FILE", help="also pack the files to submit, as in submission.zip"
    )
    parser.add_argument("--token", action="store_true", help="with --zip: the upload asks to spend a release token")
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_students_assignment(args.assignment, args.folder)
    _check_usage(args, assignment.rubric)
    source = find_work(assignment, args.folder)
    terminal.say(describe_assignment(assignment))
    work = read_work(source, assignment)
    if work.held:
        terminal.section("The grader could not use these files, so nothing was run or packed", [work.held], "bold red")
        return Exit.FAILED
    if not work.files:
        wanted = listed(missing_files({}, assignment))
        raise InputError(f"{source} holds none of the files to submit ({wanted}). Is it the right folder?")
    terminal.section("Notes", [*work.notes, *notes_on_changes(assignment, source)], "bold yellow")
    if args.zip:  # First, so that nothing that happens in the tests can keep a student from submitting.
        pack(work.files, args.zip, args.token)
    summaries: dict[str, Summary] = {}
    try:
        summaries = _check(terminal, assignment, work.files, source)
    finally:
        if args.zip:
            _print_packed(terminal, args, assignment, work.files, summaries.get(TITLES["public"]))
    return Exit.FAILED if any(summary.failed for summary in summaries.values()) else Exit.DONE


def _check_usage(args: argparse.Namespace, rubric: Rubric) -> None:
    if args.token and not args.zip:
        raise InputError("--token goes with --zip: harness check --zip submission.zip --token")
    if args.token and not (rubric.suite("release") and rubric.tokens.count):
        raise InputError(f"{rubric.name} has no release tokens. Leave out --token.")
    # A slip such as `--zip deck.py` must not overwrite the student's work.
    if args.zip and (args.zip.suffix.lower() != ".zip" or args.zip.is_dir()):
        raise InputError(f"--zip takes the name of a .zip file to write, as in submission.zip, not {args.zip}.")


def _check(terminal: Terminal, assignment: Assignment, files: Files, source: Path) -> dict[str, Summary]:
    rubric = assignment.rubric
    with public_copy(assignment) as handout:
        outcome = check_files(handout, files, checked_parts(rubric), hidden=[assignment.root, source.resolve()])
    print_parts(terminal, outcome.details, rubric)
    if outcome.fault:
        raise GraderFault(outcome.held)
    summaries = summarise_check(outcome, files, assignment)
    print_summary(terminal, summaries)
    print_hidden_points(terminal, rubric)
    return summaries


def _print_packed(
    terminal: Terminal, args: argparse.Namespace, assignment: Assignment, files: Files, public: Summary | None
) -> None:
    terminal.section(f"Packed {args.zip}, ready to upload", list(files))
    if missing := missing_files(files, assignment):
        terminal.say(f"Missing from it: {listed(missing)}.", "bold red", indent=2)
    if args.token and public and public.failed:
        terminal.say("It asks for a release token, which is declined at no cost while a public test fails.", indent=2)
    elif args.token:
        terminal.say("It asks to spend a release token when you upload it.", indent=2)
