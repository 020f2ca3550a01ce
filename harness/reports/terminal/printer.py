"""Printing in which students' text stays text: no control sequences, reordering marks or markup."""

import io
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.text import printable, show_odd_spaces

_UNLIMITED_COLUMNS = 100_000
_MIN_COLUMNS = 20  # For the text beside a margin.


class _Console(Console):
    """A console that falls silent when its reader has gone, instead of ending the program."""

    def on_broken_pipe(self) -> None:
        # `harness grade | head` must still grade everyone.
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def _lines(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    return [printable(line.expandtabs(4)) for line in lines]


class Terminal:
    """The standard output or error, with methods that all take untrusted text.

    Lines are wrapped on a screen, and left whole in a pipe or a file.
    """

    def __init__(self, stderr: bool = False) -> None:
        stream = sys.stderr if stderr else sys.stdout
        width = None if stream.isatty() else _UNLIMITED_COLUMNS
        self.console = _Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)

    def say(self, text: str = "", style: str = "", indent: int = 0, label: str = "") -> None:
        """Print text after an optional label. Further lines start under the first, so none can pass for ours."""
        margin = Text.assemble(" " * indent, (printable(label), "dim"))
        room = max(_MIN_COLUMNS, self.console.width - margin.cell_len)
        for line in _lines(text):
            for piece in Text(line, style).wrap(self.console, room):
                piece.rstrip()
                self.console.print(margin + piece, soft_wrap=True)
                margin = Text(" " * margin.cell_len)

    def verbatim(self, text: str, indent: int = 0, label: str = "") -> None:
        """Like `say`, for code. Each line stays whole, so that it can be copied even if the screen folds it."""
        margin = Text.assemble(" " * indent, (printable(label), "dim"))
        for line in _lines(show_odd_spaces(text)):
            self.console.print(margin + Text(line), soft_wrap=True)
            margin = Text(" " * margin.cell_len)

    def item(self, text: str, style: str = "", indent: int = 2) -> None:
        self.say(text, style, indent, label="- ")

    def heading(self, text: str, style: str = "bold") -> None:
        self.say()
        self.say(printable(text), style)

    def section(self, title: str, items: Sequence[str], style: str = "bold", limit: int | None = None) -> None:
        """A heading and a list, or nothing if the list is empty."""
        if items:
            self.heading(title, style)
        for text in items[:limit]:
            self.item(text)
        if limit is not None and len(items) > limit:
            self.say(f"... and {len(items) - limit} more", "dim", indent=2)

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[str] = ()) -> None:
        """Print a table. Columns that `numeric` names are right-aligned and never cut; the others fold to fit."""
        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold")
        for column in columns:
            heading = Text(printable(column))
            if column in numeric:
                table.add_column(heading, justify="right", no_wrap=True, overflow="fold")
            else:
                table.add_column(heading, overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        for segments in self.console.render_lines(table, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)


def printed(write: Callable[[Terminal], object]) -> str:
    """What would be printed, so with control characters spelled out and long values cut."""
    terminal = Terminal()
    console = terminal.console
    console.file = io.StringIO()
    console.width = _UNLIMITED_COLUMNS
    console.record = True
    write(terminal)
    return textwrap.dedent(console.export_text()).strip("\n")
