"""The files of one suite."""

import ast
import functools
from collections.abc import Collection
from pathlib import PurePosixPath

from harness.assignment.imports import import_names, reachable
from harness.assignment.model import SUITES, Assignment, SuiteRule
from harness.assignment.syntax import parse_sources, parse_valid_sources
from harness.assignment.windows import opens_window
from harness.files import Files
from harness.fingerprint import fingerprint, with_exact_data
from harness.parts.suites.weight_marks import marked_weight, without_weights
from harness.runner.events import Case


def is_test_file(path: str) -> bool:
    name = PurePosixPath(path).name
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


class SuiteFiles:
    """One suite's test files, and the helpers and data that they can reach.

    Paths are relative to the assignment's root. A suite may import the helpers and the
    test files of a less hidden one.
    """

    def __init__(self, assignment: Assignment, rule: SuiteRule) -> None:
        self.rule = rule
        self._assignment = assignment

        less_hidden = SUITES[: SUITES.index(rule.name)]
        helper_folders = [f"{name}_tests" for name in reversed(less_hidden)]
        self.folders = (rule.folder, *helper_folders, ".")  # In the order of the import path.

        shared = assignment.read(["conftest.py", *helper_folders])
        self.files = {path: data for path, data in shared.items() if not is_test_file(path)}
        self.files |= assignment.read([rule.folder])
        tests = list(filter(is_test_file, self.files))
        self.files |= _imported_test_files(self.files, shared)

        # A test file runs either in one process with student code, or across the bridge.
        self.together = tuple(f"{rule.folder}/{name}" for name in rule.together)
        self.bridged = tuple(path for path in tests if path not in self.together)
        self.test_files = self.bridged + self.together

    @functools.cached_property
    def key(self) -> str:
        """A fingerprint that changes with any file that the suite could reach, but not with a test's weight."""
        tests = {path: without_weights(path, self.files[path]) for path in filter(is_test_file, self.files)}
        return fingerprint(with_exact_data(self.files) | tests, *self.together)

    def files_for(self, path: str) -> dict[str, bytes]:
        """What a `together` file takes into the sandbox: itself, the helpers that it imports, and data files."""
        unused_sources = self._trees.keys() - self._sources_used_by(path)
        return {name: data for name, data in self.files.items() if name not in unused_sources}

    @functools.cached_property
    def window_files(self) -> tuple[str, ...]:
        """The `together` files for which a display is made ready."""
        assignment = self._assignment
        files = self.files | assignment.provided_files() | assignment.solution_files()
        return tuple(path for path in self.together if opens_window(self._sources_used_by(path), files))

    def cases_in(self, path: str) -> list[Case]:
        """The tests of a file that pytest could not import, as far as its text shows."""
        cases = []
        for node in self._trees[path].body:
            if isinstance(node, ast.ClassDef):
                cases += _cases_among(node.body, f"{path}::{node.name}")
            else:
                cases += _cases_among([node], path)
        return cases

    @functools.cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return parse_sources(self.files)

    def _sources_used_by(self, test_file: str) -> set[str]:
        """The Python files that a run of this test file could import."""
        places = ("conftest.py", f"{self.rule.folder}/")
        nearby = [path for path in self.files if path.startswith(places)]
        conftests = [path for path in nearby if path.endswith("conftest.py")]
        packages = [path for path in self.files if path.endswith("/__init__.py")]
        return reachable((test_file, *conftests, *packages), self._trees)


def _imported_test_files(files: Files, shared: Files) -> dict[str, bytes]:
    """The test files of other suites that these files import. With the rest left out, editing one regrades less.

    One that is missed here cannot be imported in the reference's run, which stops the grading.
    """
    others = {path: data for path, data in shared.items() if path not in files}
    names = [name.encode() for path in others for name in import_names(path)]
    if not any(name in data for path, data in files.items() if path.endswith(".py") for name in names):
        return {}  # Parsing is slow.
    imported = reachable(files, parse_valid_sources({**files, **others}))
    return {path: data for path, data in others.items() if path in imported}


def _cases_among(statements: list[ast.stmt], parent_id: str) -> list[Case]:
    cases = []
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            docstring = ast.get_docstring(node) or ""
            title = docstring.partition("\n")[0]
            cases.append(Case(f"{parent_id}::{node.name}", title, marked_weight(node)))
    return cases


def needs_display(assignment: Assignment, parts: Collection[str]) -> bool:
    """Whether a suite among these parts has a file that opens a window."""
    rules = [rule for rule in assignment.rubric.suites if rule.name in parts]
    return any(SuiteFiles(assignment, rule).window_files for rule in rules)
