"""What ruff reports about some sources. It ignores the student's configuration and `noqa` comments."""

import re
import tempfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from harness.assignment.ruff_program import run_ruff
from harness.files import write_files
from harness.parts.style.source import Source
from harness.pytest_support.notebooks.cells import SUFFIX, is_notebook

_OPTIONS = ("--ignore-noqa", "--no-cache", "--exit-zero")


@dataclass(frozen=True, order=True)
class Diagnostic:
    """One place at which a rule of ruff's is broken."""

    file: str
    line: int
    column: int
    code: str
    text: str  # The code that it points at, as far as that is on this line.
    message: str = ""  # Ruff's own.

    @property
    def quoted(self) -> str:
        """The first thing that the message has between backticks. For a rule about names, that is the name."""
        found = re.search(r"`(.+?)`", self.message)
        return found[1] if found else ""


class _Location(msgspec.Struct):
    """A place in a file, in ruff's JSON. Both numbers start at 1, and columns count characters."""

    row: int
    column: int


class _Report(msgspec.Struct):
    """One finding, in ruff's JSON."""

    code: str | None
    filename: str
    location: _Location
    end_location: _Location
    message: str


def ruff_diagnostics(sources: Sequence[Source], codes: Collection[str], neighbours: Iterable[str]) -> list[Diagnostic]:
    """Where the sources break these rules, from one run of ruff.

    `neighbours` are the names of the assignment's modules. Some rules look at which files lie beside a source.
    """
    if not (sources and codes):
        return []
    files = dict.fromkeys(map(_name_for_ruff, neighbours), b"")
    files |= {_name_for_ruff(source.name): source.text.encode("utf-8", "replace") for source in sources}
    paths = [f"./{_name_for_ruff(source.name)}" for source in sources]
    with tempfile.TemporaryDirectory(prefix="harness-style-") as name:
        folder = Path(name)
        write_files(folder, files)
        output = run_ruff(["check", *_OPTIONS, f"--select={','.join(sorted(codes))}", *paths], folder)
        reports = msgspec.json.decode(output, type=list[_Report])
        by_path = {(folder / _name_for_ruff(source.name)).resolve(): source for source in sources}
        by_filename = {path: by_path[Path(path).resolve()] for path in {report.filename for report in reports}}
    return [_diagnostic(report, by_filename[report.filename]) for report in reports if report.code in codes]


def _name_for_ruff(name: str) -> str:
    """Ruff gets a notebook's script, so that its lines are those that every other rule counts."""
    if is_notebook(name):
        return name.removesuffix(SUFFIX) + ".py"
    return name


def _diagnostic(report: _Report, source: Source) -> Diagnostic:
    start = report.location
    end = report.end_location
    text = "".join(source.lines[start.row - 1 : start.row])
    if end.row == start.row:
        text = text[: end.column - 1]
    text = text[start.column - 1 :]
    return Diagnostic(source.name, start.row, start.column, report.code or "", text, report.message)
