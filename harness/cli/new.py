"""`harness new`: start an assignment."""

import argparse
from pathlib import Path

from harness.assignment.find import describe_assignment, load_assignment
from harness.authoring.new import start_assignment
from harness.cli import options
from harness.errors import Exit

_NEXT = """\
Next, in that folder:
  harness verify                  checks the assignment; run it after each change
  harness demo                    grades the example submissions
  harness handout --out handout   writes what students receive"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=options.user_path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--from", dest="source", metavar="NAME", help="copy a bundled assignment, or the one in a folder"
    )


def run(args: argparse.Namespace) -> Exit:
    names = start_assignment(args.folder, args.source)
    print(describe_assignment(load_assignment(args.folder)))
    for name in sorted({"".join(name.partition("/")[:2]) for name in names}):
        print(f"  {name}")
    print(_NEXT)
    if args.source is None or not Path(args.source).is_dir():
        print("Anyone can read the assignments that come with the harness. Change the hidden tests before you use one.")
    return Exit.DONE
