"""Options that several commands share."""

import argparse
import errno
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.results.store import Store

_HIGHEST_PORT = 65535


def user_path(text: str) -> Path:
    """A path on the command line. It need not exist, but its links must not form a loop."""
    path = Path(text)
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise argparse.ArgumentTypeError(f"{text!r} leads into a loop of symbolic links") from error
    return path


def add_assignment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        metavar="PATH_OR_NAME",
        help="a folder with rubric.yaml, or a bundled assignment's name (default: the nearest rubric.yaml)",
    )


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--results",
        type=user_path,
        default=Path("results"),
        metavar="DIR",
        help="where grades are kept (default: results)",
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, metavar="N", help="how many to run at once (default: one per core)")


def add_workers(parser: argparse.ArgumentParser) -> None:
    add_jobs(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to {_HIGHEST_PORT}, not {text!r}")
    return int(text)


def add_course(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("course", type=user_path, metavar="COURSE", help="the folder that holds course.yaml")


def add_assignment_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--assignment", metavar="PATH_OR_NAME", help="stop unless the results are this assignment's")


def open_results(args: argparse.Namespace) -> "Store":
    """The folder that --results names. It knows its assignment, so one is loaded only if the user names it."""
    from harness.results.store import Store

    store = Store.open(args.results)
    if args.assignment is not None:
        from harness.assignment.find import find_assignment

        store.refuse_other_assignment(find_assignment(args.assignment))
    return store
