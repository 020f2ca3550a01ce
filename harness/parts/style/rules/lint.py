"""The faults that ruff finds: how names are capitalised, and statements joined with `;`.

Ruff runs once over a submission, and ignores the student's configuration and `noqa` comments.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from ruff import find_ruff_bin  # type: ignore[import-untyped]

from harness.errors import GraderFault
from harness.parts.style.rules.names import NameFinding
from harness.parts.style.rules.table import INDENTATION, NAMES
from harness.parts.style.source import LONGEST_NAME, Source
from harness.results.details import Finding
from harness.text import shorten

_LOWER = "Write the name `{}` in lower case, with underscores between the words."
_MESSAGES = {
    "N801": "Write the class name `{}` with a capital letter for each word and no underscores.",
    "N802": _LOWER,  # A function.
    "N803": _LOWER,  # A parameter.
    "N806": _LOWER,  # A variable in a function.
    "N815": _LOWER,  # In a class.
    "N816": _LOWER,  # In a module.
    "E702": "This line joins statements with `;`. Give each its own line.",
}
_OPTIONS = ("--isolated", "--ignore-noqa", "--no-cache", "--exit-zero", "--output-format=json")
_TIMEOUT_SECONDS = 120


class _Location(msgspec.Struct):
    """A place in a file, in ruff's JSON."""

    row: int


class _Diagnostic(msgspec.Struct):
    """One finding, in ruff's JSON."""

    code: str | None
    filename: str
    location: _Location
    message: str


def lint_findings(sources: Sequence[Source]) -> Iterator[NameFinding]:
    if not sources:
        return
    for item in _run_ruff(sources):
        quoted = re.search(r"`(.+?)`", item.message)
        name = quoted[1] if quoted else ""
        is_constant = item.code == "N806" and name.isupper()  # Beginners keep them inside the function.
        if item.code in _MESSAGES and not is_constant:
            source = sources[int(Path(item.filename).stem)]
            rule = NAMES if name else INDENTATION
            message = _MESSAGES[item.code].format(shorten(name, LONGEST_NAME))
            finding = Finding(file=source.name, line=item.location.row, rule=rule, message=message)
            yield NameFinding(name, finding)


def _run_ruff(sources: Sequence[Source]) -> list[_Diagnostic]:
    """Ruff's findings in copies of the sources, each named by its index: 0.py, 1.py."""
    environment = {"RAYON_NUM_THREADS": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    with tempfile.TemporaryDirectory(prefix="harness-style-") as folder:
        names = [f"{number}.py" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            Path(folder, name).write_bytes(source.text.encode("utf-8", "replace"))
        try:
            command = [find_ruff_bin(), "check", *_OPTIONS, f"--select={','.join(_MESSAGES)}", *names]
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GraderFault(f"ruff could not check the style: {error}") from None
    if done.returncode:
        cause = shorten(done.stderr.decode("utf-8", "replace").strip(), 300)
        raise GraderFault(f"ruff could not check the style (exit status {done.returncode}): {cause}")
    return msgspec.json.decode(done.stdout, type=list[_Diagnostic])
