"""The versions of all on this machine that can change a grade."""

import importlib.metadata
import sys
from collections.abc import Iterable

from harness import __version__
from harness.assignment.model import Rubric, library_name
from harness.files import PACKAGE
from harness.fingerprint import fingerprint

ABSENT = "none"
_DECIDING_LIBRARIES = ("pytest", "ruff")  # Another version of these could give another verdict or finding.


def harness_on_disk() -> str:
    """The version, with a fingerprint of the code: two checkouts can differ under one version number."""
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    not_grading = ("bundled/", "authoring/template/", "server/")
    code = {name: path.read_bytes() for name, path in paths.items() if not name.startswith(not_grading)}
    return f"{__version__} (code {fingerprint(code)[:12]})"


LOADED_HARNESS = harness_on_disk()


def versions_of(names: Iterable[str]) -> dict[str, str]:
    """The versions of these libraries, of the harness and of Python, by name."""
    own = {"harness": harness_on_disk(), "Python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    return {name: own.get(name) or _library_version(name) for name in (*own, *names)}


def versions_for(rubric: Rubric) -> dict[str, str]:
    return versions_of([*_DECIDING_LIBRARIES, *map(library_name, rubric.libraries)])


def _library_version(name: str) -> str:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return ABSENT
