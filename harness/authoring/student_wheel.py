"""Packs the running harness as a wheel that holds no assignment, for students and for Gradescope.

An installed harness has neither its pyproject.toml nor a build tool, and the wheel's
bytes must not depend on when or where it is packed. So it is written with zipfile, which
does that better than the libraries for wheels:

- distlib 0.4 copies each file's time from the disk, so no two wheels are the same.
- `wheel.wheelfile.WheelFile` (wheel 0.48) stamps RECORD with the clock and with the kind
  of system, whatever it is told of the other files. Only a subclass that overrides its
  `writestr` prevents that, and the project supports nothing but its command line. All
  that it would save is `_record`.
"""

import base64
import hashlib
import importlib.metadata
import io
import stat
import zipfile

from harness import INSTRUCTORS_LIBRARIES, __version__
from harness.assignment.bundled import INSTALLED, TEMPLATE
from harness.assignment.model import library_name
from harness.errors import GraderFault
from harness.files import PACKAGE, Files, read_files

_DISTRIBUTION = "grading-harness"
_WHEEL = "Wheel-Version: 1.0\nGenerator: harness\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_LEFT_OUT = (INSTALLED, TEMPLATE, PACKAGE / "server")
_MADE_ON_UNIX = 3
_FILE_MODE = stat.S_IFREG | 0o644


def student_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. The same harness always gives the same bytes."""
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{__version__}"
    files = _package_files()
    for name, text in _dist_info().items():
        files[f"{stem}.dist-info/{name}"] = text.encode()
    record_path = f"{stem}.dist-info/RECORD"
    files[record_path] = _record(files, record_path).encode()
    return f"{stem}-py3-none-any.whl", _zipped(files)


def _package_files() -> dict[str, bytes]:
    """The harness's own files, less the bundled assignments, the template and the server."""
    files = {}
    for name, data in read_files(PACKAGE).items():
        path = PACKAGE / name
        if not any(map(path.is_relative_to, _LEFT_OUT)):
            files[f"harness/{name}"] = data
    return files


def _dist_info() -> dict[str, str]:
    """The files of the .dist-info folder but for RECORD, from those of the installed harness."""
    try:
        installed = importlib.metadata.distribution(_DISTRIBUTION)
    except importlib.metadata.PackageNotFoundError:
        raise GraderFault("the harness must be installed before it can pack itself. Run: pip install -e .") from None
    metadata = [
        "Metadata-Version: 2.1",
        f"Name: {_DISTRIBUTION}",
        f"Version: {__version__}",
        "Summary: The students' copy of the grading harness. It holds no assignment.",
        f"Requires-Python: {installed.metadata['Requires-Python']}",
    ]
    for requirement in installed.requires or []:
        if _students_need(requirement):
            metadata.append(f"Requires-Dist: {requirement}")
    texts = {
        "METADATA": "\n".join(metadata) + "\n",
        "WHEEL": _WHEEL,
        "entry_points.txt": _commands(installed),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE"),
    }
    return {name: text for name, text in texts.items() if text}


def _commands(installed: importlib.metadata.Distribution) -> str:
    """The entry points but for the pytest plugin, which would take the place of each handout's own copy."""
    scripts = installed.entry_points.select(group="console_scripts")
    return "[console_scripts]\n" + "".join(f"{script.name} = {script.value}\n" for script in scripts)


def _students_need(requirement: str) -> bool:
    is_of_an_extra = "extra ==" in requirement
    is_for_instructors = library_name(requirement).lower() in INSTRUCTORS_LIBRARIES
    return not (is_of_an_extra or is_for_instructors)


def _record(files: Files, record_path: str) -> str:
    """The RECORD file: each file's hash and size, and then its own path with neither."""
    lines = []
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest())
        lines.append(f"{name},sha256={digest.decode().rstrip('=')},{len(data)}\n")
    lines.append(f"{record_path},,\n")
    return "".join(lines)


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # Dated 1980.
            member.create_system = _MADE_ON_UNIX
            member.external_attr = _FILE_MODE << 16  # Where a zip keeps a Unix mode.
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
