"""The zip that an instructor uploads to Gradescope."""

import io
import re
import shlex
import zipfile
from pathlib import Path

from harness.assignment.bundled import EXAMPLE_CLASS, assignment_files
from harness.assignment.model import LEARNED_FILE, SUITES, Assignment
from harness.assignment.windows import opens_window
from harness.authoring.student_wheel import student_wheel
from harness.gradescope.container import ASSIGNMENT_FOLDER
from harness.gradescope.results_json import encode, not_graded
from harness.parts.suites.suite_files import needs_display

_TEMPLATES = Path(__file__).resolve().parent / "templates"
_SPARE_SECONDS = 30  # Of Gradescope's time limit, for its own work before and after ours.


def autograder_zip(assignment: Assignment, minutes: int) -> bytes:
    """The same assignment and harness always give the same bytes."""
    wheel_name, wheel = student_wheel()
    values = {
        "WHEEL": wheel_name,
        "WINDOW": "true" if _needs_tk(assignment) else "false",
        "LIBRARIES": shlex.join(assignment.rubric.libraries),
        "SECONDS": str(60 * minutes - _SPARE_SECONDS),
        "FALLBACK": encode(not_graded(None)).decode().strip(),
    }
    scripts = {name: _script(name, values) for name in ("setup.sh", "run_autograder")}
    files = {
        f"{ASSIGNMENT_FOLDER}/{name}": data
        for name, data in assignment_files(assignment.root).items()
        if not name.startswith((f"{EXAMPLE_CLASS}/", LEARNED_FILE))
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in (scripts | {wheel_name: wheel} | files).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes count even if the zip was made on Windows.
            mode = 0o100755 if name in scripts else 0o100644
            member.external_attr = mode << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _script(name: str, values: dict[str, str]) -> bytes:
    text = (_TEMPLATES / name).read_text(encoding="utf-8")  # As text, since bash cannot run a checkout's CRLF.
    return re.sub(r"@([A-Z]+)@", lambda found: values[found[1]], text).encode()


def _needs_tk(assignment: Assignment) -> bool:
    """A student's own tests may open the window of the code that they write, even if no suite does."""
    solution = assignment.solution_files()
    return opens_window(solution, assignment.provided_files() | solution) or needs_display(assignment, SUITES)
