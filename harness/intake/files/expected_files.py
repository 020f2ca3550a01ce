"""The names that an assignment asks for, the ways that they get mangled, and the names that must have no effect."""

import functools
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from harness.assignment.model import HANDOUT_GRADER_FOLDER, SUITES, Assignment, library_name
from harness.files import read_files
from harness.intake.files.listing import Parts

HANDOUT_FOLDERS = {HANDOUT_GRADER_FOLDER, *(f"{suite}_tests" for suite in SUITES)}

# What browsers, file managers and Canvas add to a name that is taken. Canvas may put it before any of the dots.
_COPY_MARK = re.compile(r"(?<=.)( ?\(\d+\)|-\d+|( -)? copy( \d+)?)(?=\.|$)|^copy of ")
_SECOND_EXTENSION = re.compile(r"(\.\w+)(\.txt|\1)$")
_SETTINGS = {
    *("conftest.py", "sitecustomize.py", "usercustomize.py"),
    *("pytest.ini", "pytest.toml", "tox.ini", "setup.cfg", "pyproject.toml", "ruff.toml"),
}
_COMPILED = (".pyc", ".pyo", ".pyd", ".so", ".dylib", ".dll", ".pth", ".egg", ".egg-link")
_GRADER_MODULES = {
    *("harness", "msgspec", "psutil", "sitecustomize", "usercustomize", "conftest", "__main__"),
    *("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama"),
    *("exceptiongroup", "tomli", "tomllib", "typing_extensions", "pytest_jsonreport", "pytest_metadata"),
}


@functools.lru_cache(maxsize=4096)
def normalised_name(name: str) -> str:
    """`Deck (1).py.txt` is `deck.py`."""
    name, before = name.strip().lower(), ""
    while name != before and len(name) < 256:
        before, name = name, _SECOND_EXTENSION.sub(r"\1", _COPY_MARK.sub("", name))
    return name


def _run_together(name: str) -> str:
    return re.sub(r"[-_ ]", "", normalised_name(name))


def has_side_effects(path: Parts) -> bool:
    """Whether Python or pytest would act on this file without being asked to."""
    name = path[-1].lower()
    metadata = any(folder.lower().endswith((".dist-info", ".egg-info")) for folder in path[:-1])
    return name in _SETTINGS or name.endswith(_COMPILED) or metadata


def _project(requirement: str) -> str:
    return re.sub(r"[-_.]+", "_", library_name(requirement.strip())).lower()


@functools.cache
def _library_modules(libraries: tuple[str, ...]) -> frozenset[str]:
    """The import names of these libraries and of all that they need."""
    from importlib import metadata

    projects, pending = set(), [_project(library) for library in libraries]
    while pending:
        if (project := pending.pop()) not in projects:
            projects.add(project)
            needs = [need for found in metadata.distributions(name=project) for need in found.requires or ()]
            pending += [_project(need) for need in needs if "extra" not in need.partition(";")[2]]
    owners = metadata.packages_distributions()
    return frozenset(projects | {module for module in owners if projects & set(map(_project, owners[module]))})


class Place(NamedTuple):
    target: str  # The path that a file is graded under.
    home: Parts  # The folder of the submission that stands for the top.


class ExpectedFiles:
    """What one assignment wants from a submission."""

    def __init__(self, assignment: Assignment) -> None:
        self.rubric = rubric = assignment.rubric
        names = [name.strip("/") for name in rubric.submitted]
        self.names = list(dict.fromkeys([*names, *([rubric.student_tests.file] if rubric.student_tests else [])]))
        self.packages = [name for name in names if (assignment.reference / name).is_dir()]
        self.files = [name for name in self.names if name not in self.packages]
        self.provided = assignment.provided_files()
        self._package_files = list(read_files(assignment.reference, self.packages))
        self._tails = self._by_tail([*self.files, *self.provided])
        self.top_names = {name.split("/")[0].removesuffix(".py") for name in (*self.names, *self.provided)}

    @staticmethod
    def _by_tail(names: Iterable[str]) -> dict[str, list[tuple[Parts, str]]]:
        tails: dict[str, list[tuple[Parts, str]]] = {}
        for name in sorted(names, key=lambda name: -name.count("/")):
            *folders, last = name.lower().split("/")
            tails.setdefault(last, []).append((tuple(folders), name))
        return tails

    def _as_file(self, path: Parts) -> Place | None:
        for folders, name in self._tails.get(path[-1].lower()) or self._tails.get(normalised_name(path[-1]), []):
            depth = len(path) - 1 - len(folders)
            if depth >= 0 and tuple(folder.lower() for folder in path[depth:-1]) == folders:
                return Place(name, path[:depth])
        return None

    def _in_package(self, path: Parts) -> Place | None:
        for package in self.packages:
            wanted = package.lower().split("/")
            for depth in reversed(range(len(path) - len(wanted))):  # A wrapper may have the package's own name.
                end = depth + len(wanted)
                if wanted in ([part.lower() for part in path[depth:end]], list(map(normalised_name, path[depth:end]))):
                    target = "/".join((package, *path[end:]))
                    repaired = "/".join((package, *path[end:-1], normalised_name(path[-1]))).lower()
                    known = [name for name in self._package_files if name == target or name.lower() == repaired]
                    return Place(target if target in known or not known else known[0], path[:depth])
        return None

    def locate(self, path: Parts) -> Place | None:
        """Which expected or provided file this is, by its name."""
        file, member = self._as_file(path), self._in_package(path)
        if file and member and member.target not in self._package_files:
            return file
        return member or file

    def locate_student_file(self, path: Parts) -> Place | None:
        """As `place`, for the files that the student writes."""
        place = self.locate(path)
        return place if place and place.target not in self.provided else None

    def guess(self, name: str) -> str | None:
        """The one file that `name` can stand for when nothing better does: `LinkedList.py`, or a package sent flat."""
        names = [*self.files, *self._package_files]
        close = [wanted for wanted in names if _run_together(wanted.rpartition("/")[2]) == _run_together(name)]
        return close[0] if len(close) == 1 and close[0] not in self.provided else None

    def shadows(self, module: str) -> bool:
        """Whether a helper of this name would be imported in place of something that is not the student's."""
        if module in sys.stdlib_module_names or module in _GRADER_MODULES or module in self.top_names:
            return True
        return bool(self.rubric.libraries) and module in _library_modules(self.rubric.libraries)
