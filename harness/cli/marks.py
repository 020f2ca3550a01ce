"""`harness marks`."""

import argparse
import contextlib
import getpass
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from harness.atomic import write_atomically
from harness.cli import options
from harness.errors import Exit, InputError
from harness.marking import shares
from harness.marking.import_marks import import_marks
from harness.marking.sheet_import import ImportSettings
from harness.marking.sheet_writer import marks_sheet
from harness.marking.unimported import require_nothing_to_lose
from harness.reports import publish
from harness.reports.terminal.class_grades import waiting_notice, warn_if_unfinished
from harness.reports.terminal.printer import Terminal
from harness.results.model import Result
from harness.results.store import Store
from harness.results.wording import count
from harness.text import listed, printable

_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--out", type=options.user_path, metavar="CSV", help="write a sheet, with the marks so far")
    what.add_argument(
        "--import", dest="sheets", type=options.user_path, nargs="+", metavar="CSV", help="read filled sheets back"
    )
    parser.add_argument(
        "--markers", nargs="+", metavar="NAME", help="with --out: divide the work, and also write a sheet for each"
    )
    parser.add_argument("--by", metavar="NAME", help="with --import: who marked, in place of the column `marker`")
    parser.add_argument(
        "--replace", action="store_true", help="with --import: replace what others have marked in the meantime"
    )
    options.add_results(parser)
    options.add_assignment_check(parser)


def run(args: argparse.Namespace) -> Exit:
    if (args.out and (args.by or args.replace)) or (args.sheets and args.markers):
        raise InputError("--markers goes with --out, and --by and --replace with --import.")
    store = options.open_results(args)
    terminal = Terminal()
    terminal.say(printable(f"Assignment: {store.rubric.name}"))
    if args.out:
        _write_sheets(terminal, store, args.out, _marker_names(args.markers or ()))
    else:
        _import_sheets(terminal, store, args)
    warn_if_unfinished(store)
    return Exit.DONE


def _marker_names(words: Sequence[str]) -> list[str]:
    names = [" ".join(name.split()) for word in words for name in word.split(",")]
    return list(dict.fromkeys(filter(None, names)))


def _write_sheets(terminal: Terminal, store: Store, out: Path, markers: Sequence[str]) -> None:
    results = store.read_for_marking()
    teams = shares.teams(results)
    paths = {marker: out.with_name(f"{out.stem}-{_file_name(marker)}{out.suffix}") for marker in markers}
    if len({str(path).casefold() for path in paths.values()}) < len(paths):
        raise InputError("two of the --markers have nearly the same name, and would get the same file.")
    for path in (out, *paths.values()):
        require_nothing_to_lose(path, store, results)
    with store.marks.lock():
        shared = store.marks.shared()
        if markers:
            shared = shares.divided(shared, teams, markers)
            store.marks.save_shared(shared)
    write_atomically(out, marks_sheet(teams, store.rubric, shared))
    terminal.say(printable(f"Wrote {out}, with {count(sum(map(len, teams)), 'student')}."))
    for marker, path in paths.items():
        share = [team for team in teams if shares.marker_of(team, shared) == marker]
        write_atomically(path, marks_sheet(share, store.rubric, shared))
        terminal.say(printable(f"Wrote {path}, with {count(sum(map(len, share)), 'student')} for {marker}."))
    if not store.rubric.hand_parts:
        terminal.say("The rubric has no part with `by_hand: true`, so the sheet takes only comments.", "yellow")
    terminal.say(printable(f"Each student's code and results are linked from {store.root / 'index.html'}."))
    _print_what_is_left(terminal, results)


def _file_name(marker: str) -> str:
    return re.sub(r"[^\w.-]+", "_", marker)


def _import_sheets(terminal: Terminal, store: Store, args: argparse.Namespace) -> None:
    now = datetime.now().astimezone().replace(microsecond=0)
    settings = ImportSettings(now, marker=printable(args.by or ""), login=_login(), replaces_others=args.replace)
    with store.lock(waiting_notice(store)):
        imported = import_marks(store, args.sheets, settings, publish)
    if imported.changed:
        terminal.say(f"Imported the marking of {count(len(imported.changed), 'student')}.", "bold")
    else:
        terminal.say("Nothing has changed: there is no new mark or comment.", "bold")
    terminal.section("Replaced", [printable(line) for line in imported.replaced], "bold yellow")
    terminal.section("Columns that were not read", imported.ignored_columns, "bold yellow")
    overridden = [
        result.student for result in imported.results if result.student in imported.changed and _is_set(result)
    ]
    terminal.section("An adjustment still takes the place of their marks", overridden, "bold yellow", _LISTED)
    _print_what_is_left(terminal, imported.results)


def _login() -> str:
    with contextlib.suppress(KeyError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return "the command line"


def _is_set(result: Result) -> bool:
    return result.has_total_by_hand or any(part.by_hand and part.items for part in result.parts.values())


def _print_what_is_left(terminal: Terminal, results: Sequence[Result]) -> None:
    left = list(filter(shares.needs_a_marker, results))
    unmarked = [result.student for result in left if result.unmarked_parts]
    outdated = [result.student for result in left if result.needs_second_look]
    if unmarked:
        terminal.say(printable(f"Waiting for a mark ({len(unmarked)}): {listed(unmarked)}."))
    if outdated:
        terminal.say(printable(f"Needing a second look ({len(outdated)}): {listed(outdated)}."))
        terminal.say("Once you have looked, write 'done' in the column second_look of a new sheet.", indent=2)
    if not left:
        terminal.say("Nobody is waiting for a mark.")
