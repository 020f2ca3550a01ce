"""`harness similar`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from harness.assignment.find import describe_assignment, find_assignment, load_assignment
from harness.assignment.model import RUBRIC_FILE, Assignment
from harness.cli import options
from harness.errors import Exit, InputError
from harness.insight.similarity.comparison import compare_class
from harness.reports.similarity import print_similarity, write_similarity
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with",
        dest="earlier",
        nargs="+",
        action="extend",
        default=[],
        type=options.user_path,
        metavar="RESULTS",
        help="also compare with these results folders of earlier terms, which are only read",
    )
    parser.add_argument(
        "--within-groups",
        action="store_true",
        help="also compare students who are in one group of the roster, but handed in separately",
    )
    options.add_assignment(parser)
    options.add_results(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment, store = _open_class(args)
    terminal.say(describe_assignment(assignment))
    earlier = _open_earlier(args.earlier, store)
    with terminal.console.status("Comparing"):
        found = compare_class(assignment, store, earlier, trusts_roster=not args.within_groups)
    with store.lock(class_grades.waiting_notice(store)):
        write_similarity(store, found)
    print_similarity(terminal, store, found)
    return Exit.DONE


def _open_class(args: argparse.Namespace) -> tuple[Assignment, Store]:
    """Without --assignment, the class's own folder comes first, since a namesake may hand out other code."""
    store = Store.open(args.results)
    graded_with = Path(store.stored_assignment.folder)
    if args.assignment is None and (graded_with / RUBRIC_FILE).is_file():
        assignment = load_assignment(graded_with)
    else:
        assignment = find_assignment(args.assignment)
    assignment.refuse_handout("`harness similar` is for instructors.")
    store.refuse_other_assignment(assignment)
    return assignment.with_snapshot(), store


def _open_earlier(folders: Sequence[Path], store: Store) -> list[Store]:
    stores = {}
    for folder in folders:
        if not Store.exists(folder):
            raise InputError(
                f"--with takes results folders, and {folder} is not one. "
                "To make one of earlier submissions, run `harness grade SUBMISSIONS --results FOLDER`."
            )
        if folder.resolve() == store.root.resolve():
            raise InputError(f"{folder} holds the results that are being compared. --with takes those of other terms.")
        stores[folder.resolve()] = Store.open(folder)
    return list(stores.values())
