"""`harness export`: fills in a column of the LMS's own gradebook file."""

import argparse
from fractions import Fraction

from harness.atomic import write_atomically
from harness.cli.options import add_assignment, add_results, open_results, user_path
from harness.errors import Exit, InputError
from harness.intake.roster.roster import Roster
from harness.reports.gradebooks.column import find_column
from harness.reports.gradebooks.fill import describe_scaling, fill, filled_file
from harness.reports.gradebooks.numbers import parse_number
from harness.reports.terminal.printer import Terminal
from harness.results.wording import count


def _maximum(text: str) -> Fraction:
    if number := parse_number(text):
        return number
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of points above 0")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--into", type=user_path, required=True, metavar="GRADEBOOK", help="the file that the LMS exported"
    )
    parser.add_argument("--column", required=True, metavar="TITLE", help="the column to fill (for Moodle: Grade)")
    parser.add_argument("--out", type=user_path, required=True, metavar="FILE", help="where to write the filled copy")
    parser.add_argument("--missing-zero", action="store_true", help="give 0 to students who are missing")
    parser.add_argument(
        "--out-of", type=_maximum, metavar="POINTS", help="the column's maximum, if the file does not give it"
    )
    parser.add_argument(
        "--comments",
        default="",
        metavar="TITLE",
        help="a column for the markers' comments (for Moodle: Feedback comments)",
    )
    add_results(parser)
    add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    args.assignment = args.assignment or None  # Here an empty value names no assignment.
    store = open_results(args)
    if store.unfinished:
        raise InputError(f"grading into {args.results} has not finished. Let it end, or run `harness grade` again.")
    results = store.read_all()
    if not results:
        raise InputError(f"{args.results} holds no students yet.")
    book = Roster(args.into)
    if args.out.is_dir():
        raise InputError(f"{args.out} is a folder. --out takes the name of a new file.")
    if args.out.exists() and args.out.samefile(args.into):
        raise InputError(f"--out would overwrite {args.into}, your record of the grades before. Name a new file.")
    if store.owns(args.out):
        raise InputError(f"{args.out} belongs to the results themselves. Name a new file with --out.")
    column = find_column(book, args.column, args.out_of, args.comments)
    filled = fill(book, column, results, args.missing_zero)
    write_atomically(args.out, filled_file(book, column, filled))
    terminal = Terminal()
    terminal.say(f"Wrote {args.out}, to import into {column.system.value}.", "bold")
    share = f"{len(filled.cells)} of {count(len(book.students), 'student')}"
    terminal.say(f"Filled '{column.title}' with the grades of {store.rubric.name}, for {share}.")
    terminal.say(describe_scaling(column, store.rubric.total_points))
    for heading, students in filled.remarks.items():
        terminal.section(f"{heading} ({len(students)})", students)
    return Exit.DONE
