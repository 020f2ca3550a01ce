"""`harness handout`: write what students receive."""

import argparse

from harness.assignment.find import describe_assignment, find_assignment
from harness.authoring.handout import TEXT_FILE, handout_files, notes_on_given_code
from harness.authoring.handout_folder import write_handout
from harness.authoring.last_verify import failure_warning
from harness.cli import options
from harness.errors import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=options.user_path,
        required=True,
        metavar="DIR",
        help="a new or empty folder, or an untouched earlier handout",
    )
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    assignment = find_assignment(args.assignment)
    print(describe_assignment(assignment))
    files = handout_files(assignment)
    write_handout(assignment, files, args.out)
    print(f"Wrote the handout to {args.out}:")
    for name in sorted({"".join(name.partition("/")[:2]) for name in files}):
        print(f"  {name}")
    print("A search of it found no hidden test, written bug, model test or function body of the solution.")
    if TEXT_FILE not in files:
        print(f"It has no text for the assignment. To add one, write reference/{TEXT_FILE}.")
    print("Read the starter files before you hand it out: their docstrings are the reference's own.")
    for note in notes_on_given_code(assignment):
        print(note)
    if warning := failure_warning(assignment):
        print(warning)
    return Exit.DONE
