"""What a cluster's workers are sent, and what they must have to grade as this machine would."""

import importlib.metadata
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from harness import __version__
from harness.assignment.bundled import STARTER_FOLDER
from harness.assignment.model import Assignment, Files, Rubric, library_name, read_files
from harness.errors import HarnessError
from harness.fingerprint import fingerprint
from harness.sandbox import kernel
from harness.sandbox.display import require_display
from harness.sandbox.folders import PACKAGE
from harness.suites.recording import Recording
from harness.suites.source import SuiteSource
from harness.thoroughness.bugset import BugSet

_ABSENT = "none"
_DECIDING_LIBRARIES = ("pytest", "ruff")  # Another version of these could give another verdict or finding.


@dataclass(frozen=True)
class Shipment:
    rubric: Rubric
    files: Files
    bug_set: BugSet | None
    recordings: Mapping[str, Recording]
    hidden: tuple[str, ...]  # The instructor's own folders, in case a worker shares that disk.


def assignment_files(assignment: Assignment) -> dict[str, bytes]:
    """Only what grading reads: an assignment's folder may also hold submissions, grades or a whole repository."""
    rubric, tests = assignment.rubric, assignment.rubric.student_tests
    names = [*rubric.provided, *rubric.submitted, *([tests.file if rubric.handout else tests.bugs] if tests else [])]
    files = read_files(assignment.root, [STARTER_FOLDER, *(f"{assignment.reference.name}/{name}" for name in names)])
    for rule in rubric.suites:
        files |= SuiteSource(assignment, rule).files
    return files


def opens_window(assignment: Assignment, parts: Collection[str]) -> bool:
    sources = [SuiteSource(assignment, rule) for rule in assignment.rubric.suites if rule.name in parts]
    return any(source.needs_display for source in sources)


def _harness_version() -> str:
    """Two checkouts can differ under one version number, so the code counts too."""
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    code = {name: path.read_bytes() for name, path in paths.items() if not name.startswith("bundled/")}
    return f"{__version__} (code {fingerprint(code)[:8]})"


_LOADED = _harness_version()


def _library_version(name: str) -> str:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return _ABSENT


def _versions(libraries: Iterable[str]) -> dict[str, str]:
    own = {"harness": _harness_version(), "Python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    return {name: own.get(name) or _library_version(name) for name in (*own, *libraries)}


def versions_for(rubric: Rubric) -> dict[str, str]:
    """This machine's version of everything that can change a grade."""
    return _versions([*_DECIDING_LIBRARIES, *map(library_name, rubric.libraries)])


def objection(wanted: Mapping[str, str], needs_display: bool) -> str:
    """Why this machine must not grade, or nothing. Other versions call it, so keep its name and its plain arguments."""
    found = _versions(wanted)
    if differences := [
        f"it lacks {name} {version}" if found[name] == _ABSENT else f"it has {name} {found[name]}, not {version}"
        for name, version in wanted.items()
        if found[name] != version
    ]:
        return f"{'; '.join(differences)}. Install there what is installed here, and restart it."
    if found["harness"] != _LOADED:
        return "its harness has changed since it started. Restart it."
    try:
        kernel.mode()
        if needs_display:
            require_display(allow_desktop=False)
    except HarnessError as error:
        return str(error)
    return ""
