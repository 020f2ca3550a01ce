"""Runs ruff once over a submission, deaf to the student's configuration and `noqa` comments."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from ruff import find_ruff_bin  # type: ignore[import-untyped]

from harness.errors import GraderFault
from harness.parts.style.rules import INDENTATION, NAMES
from harness.parts.style.source import LONGEST_NAME, Source
from harness.results.details import Finding
from harness.text import shorten

_LOWER = "Write the name `{}` in lower case, with underscores between the words."
_MESSAGES = {
    "N801": "Write the class name `{}` with a capital letter for each word and no underscores.",
    **dict.fromkeys(("N802", "N803", "N806", "N815", "N816"), _LOWER),
    "E702": "This line joins statements with `;`. Give each its own line.",
}
_OPTIONS = ("--isolated", "--ignore-noqa", "--no-cache", "--exit-zero", "--output-format=json")


class _Location(msgspec.Struct):
    row: int


class _Diagnostic(msgspec.Struct):
    code: str | None
    filename: str
    location: _Location
    message: str


def lint_findings(sources: Sequence[Source]) -> Iterator[tuple[str, Finding]]:
    """Each finding, after the name that it is about, if any."""
    for item in _run_ruff(sources) if sources else ():
        quoted = re.search(r"`(.+?)`", item.message)
        name = quoted[1] if quoted else ""
        is_constant = item.code == "N806" and name.isupper()  # Beginners keep them inside the function.
        if item.code in _MESSAGES and not is_constant:
            file, message = (
                sources[int(Path(item.filename).stem)].name,
                _MESSAGES[item.code].format(shorten(name, LONGEST_NAME)),
            )
            rule = NAMES if name else INDENTATION
            yield name, Finding(file=file, line=item.location.row, rule=rule, message=message)


def _run_ruff(sources: Sequence[Source]) -> list[_Diagnostic]:
    environment = {"RAYON_NUM_THREADS": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    with tempfile.TemporaryDirectory(prefix="harness-style-") as folder:
        names = [f"{number}.py" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            Path(folder, name).write_bytes(source.text.encode("utf-8", "replace"))
        try:
            command = [find_ruff_bin(), "check", *_OPTIONS, f"--select={','.join(_MESSAGES)}", *names]
            done = subprocess.run(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GraderFault(f"ruff could not check the style: {error}") from None
    if done.returncode:
        cause = shorten(done.stderr.decode("utf-8", "replace").strip(), 300)
        raise GraderFault(f"ruff could not check the style (exit status {done.returncode}): {cause}")
    return msgspec.json.decode(done.stdout, type=list[_Diagnostic])
