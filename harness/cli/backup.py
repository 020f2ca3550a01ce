"""`harness backup`."""

import argparse

from harness.cli import options
from harness.cli.observer import TerminalObserver
from harness.cli.server_extra import require_server_extra
from harness.errors import Exit
from harness.reports.terminal.printer import Terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_course(parser)
    parser.add_argument("--out", type=options.user_path, required=True, metavar="FILE.zip", help="the file to write")


def run(args: argparse.Namespace) -> Exit:
    require_server_extra()
    from harness.server.backup import write_backup
    from harness.server.course_folder import CourseFolder

    write_backup(CourseFolder.find(args.course), args.out, TerminalObserver())
    terminal = Terminal()
    terminal.say(f"Wrote {args.out}. It holds the hidden tests, the grades and everyone's link, so keep it private.")
    terminal.say("To restore it, unpack it into a new folder and run `harness serve` on that.")
    return Exit.DONE
