"""Chooses a command, runs it, and turns errors into an exit status."""

import argparse
import contextlib
import importlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import NoReturn

from harness import INSTRUCTORS_LIBRARIES, __version__
from harness.errors import Exit, HarnessError
from harness.text import printable

# Each is a module of this package with `add_arguments(parser)` and `run(args) -> Exit`, imported only when it runs.
COMMANDS = {
    "grade": "Grade a submission, a folder of submissions, or an LMS download",
    "demo": "Grade the bundled example class",
    "check": "For students: run the public tests, your own tests and the style check",
    "submit": "For students: upload your work to the course's server",
    "verify": "Build the bug set and check an assignment before it is released",
    "handout": "Write what students receive",
    "release": "Spend a release token and print what it reveals",
    "gradescope": "Write a Gradescope autograder",
    "show": "Explain one grade",
    "audit": "Find the faults that the suites miss in the graded class",
    "learn": "Turn the graded class's faults into bugs that score students' tests",
    "marks": "Write a sheet for marking by hand, or read one back",
    "similar": "Rank pairs of submissions by the rare code that they share",
    "adjust": "Set a mark by hand, add a bonus or penalty, extend a deadline, or excuse a student",
    "feedback": "Write one page per student, to hand back",
    "export": "Fill in a column of the LMS's own gradebook file",
    "serve": "Run a course's submit server",
    "links": "Write everyone's link for signing in to the server",
    "backup": "Copy a course, with all that its server has stored, into a zip",
    "new": "Start an assignment, blank or from a bundled one",
    "doctor": "Say, by trying it, what this machine isolates",
}
_WRONG_PATH = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="harness", description="An autograder for Python courses.")
    parser.add_argument("--version", action="version", version=f"harness {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        if words and words[0] == name:
            module = importlib.import_module(f"harness.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _complain(message: str, status: Exit) -> int:
    # A message may quote a student's file name, which must not drive the terminal.
    shown = "\n".join(map(printable, message.split("\n")))
    print(f"harness: {shown}", file=sys.stderr)
    return status


@contextlib.contextmanager
def _exit_at_once_on_interrupt() -> Iterator[None]:
    """For imports, which leave nothing to tidy up, and may swallow a KeyboardInterrupt or make another error of it."""

    def exit_at_once(*_: object) -> NoReturn:
        os._exit(_complain("interrupted.", Exit.INTERRUPTED))

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # A background job ignores Ctrl-C.
        yield
        return
    signal.signal(signal.SIGINT, exit_at_once)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A legacy Windows console cannot encode every name.
            stream.reconfigure(errors="backslashreplace")
    try:
        with _exit_at_once_on_interrupt():
            parser = _parser(words)
        args = parser.parse_args(words or ["--help"])
        return int(args.run(args))
    except HarnessError as error:
        return _complain(str(error), error.status)
    except KeyboardInterrupt:
        return _complain("interrupted. Run the same command again to carry on.", Exit.INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.DONE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        status = Exit.BAD_INPUT if isinstance(error, _WRONG_PATH) else Exit.FAULT
        return _complain(f"{place}{error.strerror or error}", status)
    except Exception as error:
        if os.environ.get("HARNESS_DEBUG"):
            raise
        if isinstance(error, ModuleNotFoundError) and error.name in INSTRUCTORS_LIBRARIES:
            return _complain(
                f"`harness {words[0]}` is for instructors. It needs {error.name}, which the students' copy of the "
                "harness does not install. To check your own work, run `harness check`.",
                Exit.BAD_INPUT,
            )
        advice = "Set HARNESS_DEBUG=1 to see where."
        return _complain(f"a fault of the harness: {type(error).__name__}: {error}. {advice}", Exit.FAULT)
