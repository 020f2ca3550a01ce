"""Options that several commands share."""

import argparse
from pathlib import Path


def add_assignment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        metavar="PATH_OR_NAME",
        help="a folder with rubric.yaml, or a bundled assignment's name (default: the nearest rubric.yaml)",
    )


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--results", type=Path, default=Path("results"), metavar="DIR", help="where grades are kept (default: results)"
    )
