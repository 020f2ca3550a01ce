"""The zip that an instructor uploads to Gradescope."""

import io
import re
import shlex
import zipfile
from pathlib import Path

from harness.assignment.bundled import EXAMPLE_CLASS, assignment_files
from harness.assignment.imports import imports_a_window
from harness.assignment.model import Assignment
from harness.assignment.starter import parse_all
from harness.assignment.wheel import student_wheel
from harness.gradescope.layout import ASSIGNMENT_FOLDER
from harness.gradescope.report import encode, not_graded
from harness.suites.source import SuiteSource

_TEMPLATES = Path(__file__).resolve().parent / "templates"
_SPARE_SECONDS = 30  # Of Gradescope's time limit, for its own work before and after ours.


def autograder_zip(assignment: Assignment, minutes: int) -> bytes:
    """The same assignment and harness always give the same bytes."""
    wheel_name, wheel = student_wheel()
    values = {
        "WHEEL": wheel_name,
        "WINDOW": "true" if _opens_window(assignment) else "false",
        "LIBRARIES": shlex.join(assignment.rubric.libraries),
        "SECONDS": str(60 * minutes - _SPARE_SECONDS),
        "FALLBACK": encode(not_graded(None)).decode().strip(),
    }
    scripts = {name: _script(name, values) for name in ("setup.sh", "run_autograder")}
    files = {
        f"{ASSIGNMENT_FOLDER}/{name}": data
        for name, data in assignment_files(assignment.root).items()
        if not name.startswith(f"{EXAMPLE_CLASS}/")
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in (scripts | {wheel_name: wheel} | files).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes count even if the zip was made on Windows.
            member.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _script(name: str, values: dict[str, str]) -> bytes:
    text = (_TEMPLATES / name).read_text(encoding="utf-8")  # As text, since bash cannot run a checkout's CRLF.
    return re.sub(r"@([A-Z]+)@", lambda found: values[found[1]], text).encode()


def _opens_window(assignment: Assignment) -> bool:
    """Whether a `together` file, or the code that students write, needs Tk."""
    sources = [SuiteSource(assignment, rule) for rule in assignment.rubric.suites]
    solution = assignment.solution_files()
    trees = parse_all(assignment.provided_files() | solution)
    return imports_a_window(solution, trees) or any(source.needs_display for source in sources)
