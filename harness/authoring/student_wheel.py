"""Packs the running harness as a wheel that holds no assignment, for students and for Gradescope.

The wheel is written directly, since an installed harness has neither its pyproject.toml nor a build tool.
"""

import base64
import hashlib
import importlib.metadata
import io
import zipfile

from harness import INSTRUCTORS_LIBRARIES, __version__
from harness.assignment.bundled import INSTALLED, TEMPLATE
from harness.assignment.model import library_name
from harness.errors import GraderFault
from harness.files import PACKAGE, Files, read_files

_DISTRIBUTION = "grading-harness"
_WHEEL = "Wheel-Version: 1.0\nGenerator: harness\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def student_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. The same harness always gives the same bytes."""
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{__version__}"
    files = {
        f"harness/{name}": data
        for name, data in read_files(PACKAGE).items()
        if not any((PACKAGE / name).is_relative_to(folder) for folder in (INSTALLED, TEMPLATE))
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in _dist_info().items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = f"{_record(files)}{record},,\n".encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # Dated 1980.
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", buffer.getvalue()


def _dist_info() -> dict[str, str]:
    try:
        installed = importlib.metadata.distribution(_DISTRIBUTION)
    except importlib.metadata.PackageNotFoundError:
        raise GraderFault("the harness must be installed before it can pack itself. Run: pip install -e .") from None
    needs = [
        need
        for need in installed.requires or []
        if "extra ==" not in need and library_name(need).lower() not in INSTRUCTORS_LIBRARIES
    ]
    metadata = [
        "Metadata-Version: 2.1",
        f"Name: {_DISTRIBUTION}",
        f"Version: {__version__}",
        "Summary: The students' copy of the grading harness. It holds no assignment.",
        f"Requires-Python: {installed.metadata['Requires-Python']}",
        *(f"Requires-Dist: {need}" for need in needs),
    ]
    texts = {
        "METADATA": "\n".join(metadata) + "\n",
        "WHEEL": _WHEEL,
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE"),
    }
    return {name: text for name, text in texts.items() if text}


def _record(files: Files) -> str:
    def digest(data: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()

    return "".join(f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items())
