"""The names that an assignment asks for, the ways that they get mangled, and the names that must have no effect."""

import functools
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from harness.assignment.model import HANDOUT_GRADER_FOLDER, SUITES, Assignment, library_name
from harness.assignment.starter import starter_files
from harness.files import module_name
from harness.intake.files.archives import is_archive
from harness.intake.files.listing import FileEntry, PathParts
from harness.pytest_support.notebooks.cells import SUFFIX, is_notebook
from harness.pytest_support.notebooks.script import python_of

HANDOUT_FOLDERS = {HANDOUT_GRADER_FOLDER, *(f"{suite}_tests" for suite in SUITES)}

# What browsers, file managers, Jupyter and Canvas add to a name that is taken. Canvas may put it before any dot.
_COPY_MARK = re.compile(r"(?<=.)( ?\(\d+\)|-(copy)?\d+|( -)? copy( \d+)?)(?=\.|$)|^copy[ _]of[ _]")
_SECOND_EXTENSION = re.compile(r"(\.\w+)(\.txt|\1)$")
# Those of a notebook or a Python file, also after saving one as the other: `lab.ipynb.json`, `deck.py.ipynb`.
_SOURCE_ENDING = re.compile(r"(\.py|[._]ipynb)+(\.json)?$")
_LONGEST_NAME = 255
_SETTINGS = {
    "conftest.py", "sitecustomize.py", "usercustomize.py",
    "pytest.ini", "pytest.toml", "tox.ini", "setup.cfg", "pyproject.toml", "ruff.toml",
}  # fmt: skip
_COMPILED = (".pyc", ".pyo", ".pyd", ".so", ".dylib", ".dll", ".pth", ".egg", ".egg-link")
_GRADER_MODULES = {
    "harness", "msgspec", "psutil", "sitecustomize", "usercustomize", "conftest", "__main__",
    "pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama",
    "exceptiongroup", "tomli", "tomllib", "typing_extensions",
    "pytest_jsonreport", "pytest_metadata",
}  # fmt: skip


@functools.lru_cache(maxsize=4096)
def normalised_name(name: str) -> str:
    """A file's name in lower case, without copy marks or a second extension: `Deck (1).py.txt` is `deck.py`."""
    name = name.strip().lower()
    while len(name) <= _LONGEST_NAME:
        shorter = _SECOND_EXTENSION.sub(r"\1", _COPY_MARK.sub("", name))
        if shorter == name:
            break
        name = shorter
    return name


def is_named_as_notebook(name: str) -> bool:
    return normalised_name(name).removesuffix(".json").endswith(SUFFIX)


def has_form_of(entry: FileEntry, target: str) -> bool:
    """Whether, by their names, both are notebooks or neither is."""
    return is_named_as_notebook(entry.path[-1]) == is_notebook(target)


def _without_separators(name: str) -> str:
    return re.sub(r"[-_ ]", "", normalised_name(name))


def _source_stem(name: str) -> str:
    """What a source file's name has before its extensions, without separators. It is empty for any other file."""
    stem, endings = _SOURCE_ENDING.subn("", normalised_name(name)[:_LONGEST_NAME])
    return _without_separators(stem) if endings else ""


def _lower(path: PathParts) -> PathParts:
    return tuple(name.lower() for name in path)


def has_side_effects(path: PathParts) -> bool:
    """Whether Python or pytest would act on this file without being asked to."""
    name = path[-1].lower()
    is_metadata = any(folder.lower().endswith((".dist-info", ".egg-info")) for folder in path[:-1])
    return name in _SETTINGS or name.endswith(_COMPILED) or is_metadata


def _project_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "_", library_name(requirement.strip())).lower()


@functools.cache
def _library_modules(libraries: tuple[str, ...]) -> frozenset[str]:
    """The import names of these libraries and of all that they need."""
    from importlib import metadata

    projects = set()
    pending = [_project_name(library) for library in libraries]
    while pending:
        project = pending.pop()
        if project in projects:
            continue
        projects.add(project)
        for distribution in metadata.distributions(name=project):
            for requirement in distribution.requires or ():
                markers = requirement.partition(";")[2]
                if "extra" not in markers:
                    pending.append(_project_name(requirement))
    modules = set(projects)
    for module, owners in metadata.packages_distributions().items():
        if any(_project_name(owner) in projects for owner in owners):
            modules.add(module)
    return frozenset(modules)


class FileLocation(NamedTuple):
    """Where a submitted file belongs."""

    target: str  # The path that it is graded under.
    root: PathParts  # The folder of the submission that stands for the top.


class ExpectedFiles:
    """The files and packages that one assignment wants from a submission, and those that it provides."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.rubric = assignment.rubric
        names = [name.strip("/") for name in self.rubric.submitted]
        solution = assignment.saved_solution_files()
        self.packages = [name for name in names if any(path.startswith(f"{name}/") for path in solution)]
        if self.rubric.student_tests:
            names.append(self.rubric.student_tests.file)
        self.names = list(dict.fromkeys(names))  # All that the student writes.
        self.files = [name for name in self.names if name not in self.packages]
        self.provided = assignment.provided_files()
        self.top_names = {module_name(name.split("/")[0]) for name in (*self.names, *self.provided)}
        self._package_files = list(assignment.source_files(self.packages))
        self._targets_by_file_name: dict[str, list[str]] = {}  # The deepest first.
        for target in sorted([*self.files, *self.provided], key=lambda target: -target.count("/")):
            file_name = target.lower().rpartition("/")[2]
            self._targets_by_file_name.setdefault(file_name, []).append(target)

    def locate(self, path: PathParts) -> FileLocation | None:
        """Which expected or provided file this is, by its name."""
        as_file = self._locate_as_file(path)
        in_package = self._locate_in_package(path)
        if as_file and in_package and in_package.target not in self._package_files:
            return as_file
        return in_package or as_file or self._locate_in_other_form(path)

    def locate_student_file(self, path: PathParts) -> FileLocation | None:
        """As `locate`, but only for the files that the student writes."""
        location = self.locate(path)
        if location and location.target not in self.provided:
            return location
        return None

    def targets(self, entries: Iterable[FileEntry]) -> set[str]:
        """Which of the files that the student writes are among these, by the paths that they are graded under."""
        locations = [self.locate_student_file(entry.path) for entry in entries]
        return {location.target for location in locations if location}

    def holds_work(self, entries: Iterable[FileEntry]) -> bool:
        """Whether any of these is a file that the student writes, or an archive, which may hold one."""
        return any(is_archive(entry.path[-1]) or self.locate_student_file(entry.path) for entry in entries)

    def nearest_target(self, name: str) -> str | None:
        """The one file that `name` can stand for when nothing better does: `LinkedList.py`, or a package sent flat."""
        wanted = _without_separators(name)
        targets = self.files + self._package_files
        near = [target for target in targets if _without_separators(target.rpartition("/")[2]) == wanted]
        if len(near) == 1 and near[0] not in self.provided:
            return near[0]
        return None

    def is_starter(self, target: str, data: bytes) -> bool:
        """Whether a file, as it would be graded, has no code but the starter's."""
        return target in self._starters and python_of(target, data).split() == self._starters[target].split()

    @functools.cached_property
    def _starters(self) -> dict[str, bytes]:
        return {name: python_of(name, data) for name, data in starter_files(self._assignment).items()}

    def shadows(self, module: str) -> bool:
        """Whether a student's module of this name would be imported in place of something that is not theirs."""
        if module in sys.stdlib_module_names or module in _GRADER_MODULES or module in self.top_names:
            return True
        return bool(self.rubric.libraries) and module in _library_modules(self.rubric.libraries)

    def _locate_as_file(self, path: PathParts) -> FileLocation | None:
        by_name = self._targets_by_file_name
        targets = by_name.get(path[-1].lower()) or by_name.get(normalised_name(path[-1]), [])
        for target in targets:
            folders = tuple(target.lower().split("/")[:-1])
            depth = len(path) - 1 - len(folders)
            if depth >= 0 and _lower(path[depth:-1]) == folders:
                return FileLocation(target, root=path[:depth])
        return None

    def _locate_in_other_form(self, path: PathParts) -> FileLocation | None:
        """A notebook for a Python file, or the other way round."""
        stem = _source_stem(path[-1])
        for target in self.files:
            name = target.rpartition("/")[2]
            if stem and stem == _source_stem(name) and (is_notebook(name) or is_named_as_notebook(path[-1])):
                return FileLocation(target, root=path[: max(len(path) - 1 - target.count("/"), 0)])
        return None

    def _locate_in_package(self, path: PathParts) -> FileLocation | None:
        for package in self.packages:
            wanted = tuple(package.lower().split("/"))
            # From the inside out, since a wrapper may have the package's own name.
            for depth in reversed(range(len(path) - len(wanted))):
                end = depth + len(wanted)
                folders = path[depth:end]
                if wanted in (_lower(folders), tuple(map(normalised_name, folders))):
                    return FileLocation(self._package_target(package, path[end:]), root=path[:depth])
        return None

    def _package_target(self, package: str, path: PathParts) -> str:
        """The path to grade a package's file under: as the reference spells it, if it has such a file."""
        target = "/".join((package, *path))
        if target in self._package_files:
            return target
        normalised = "/".join((package, *path[:-1], normalised_name(path[-1]))).lower()
        for name in self._package_files:
            if name.lower() in (normalised, normalised.removesuffix(SUFFIX) + ".py"):
                return name
        return target
