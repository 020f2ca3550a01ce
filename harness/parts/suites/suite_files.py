"""The files of one suite."""

import ast
import functools
from collections.abc import Collection
from pathlib import PurePosixPath

from harness.assignment.imports import reachable
from harness.assignment.model import SUITES, Assignment, SuiteRule
from harness.assignment.syntax import parse_sources
from harness.assignment.windows import opens_window
from harness.fingerprint import fingerprint, with_exact_data
from harness.runner.events import Case


def is_test_file(path: str) -> bool:
    name = PurePosixPath(path).name
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


class SuiteFiles:
    """Paths are relative to the assignment's root. A suite may import the helpers of a less hidden one."""

    def __init__(self, assignment: Assignment, rule: SuiteRule) -> None:
        self.rule, self._assignment = rule, assignment
        self.folders = tuple(f"{name}_tests" for name in reversed(SUITES[: SUITES.index(rule.name) + 1]))
        self.together = tuple(f"{rule.folder}/{name}" for name in rule.together)
        shared = assignment.read(["conftest.py", *self.folders[1:]])
        self.files = {path: data for path, data in shared.items() if not is_test_file(path)}
        self.files |= assignment.read([rule.folder])
        self.bridged = tuple(path for path in self.files if is_test_file(path) and path not in self.together)

    @functools.cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return parse_sources(self.files)

    def _used_by(self, paths: tuple[str, ...]) -> set[str]:
        folders = ("conftest.py", f"{self.rule.folder}/")
        conftests = [path for path in self.files if path.startswith(folders) and path.endswith("conftest.py")]
        packages = [path for path in self.files if path.endswith("/__init__.py")]
        return reachable((*paths, *conftests, *packages), self._trees)

    @functools.cached_property
    def key(self) -> str:
        """Changes with any file that the suite could reach, but not with a test's weight."""
        tests = {path: _without_weights(path, self.files[path]) for path in (*self.bridged, *self.together)}
        return fingerprint(with_exact_data(self.files) | tests, *self.together)

    def files_for(self, path: str) -> dict[str, bytes]:
        """What a `together` file takes into the sandbox: itself, the helpers that it imports, and data files."""
        used = self._used_by((path,))
        return {name: data for name, data in self.files.items() if name in used or name not in self._trees}

    @functools.cached_property
    def window_files(self) -> tuple[str, ...]:
        """The `together` files for which a display is made ready."""
        files = self.files | self._assignment.provided_files() | self._assignment.solution_files()
        return tuple(path for path in self.together if opens_window(self._used_by((path,)), files))

    def cases_in(self, path: str) -> list[Case]:
        """The tests of a file that pytest could not import, as far as its text shows."""
        cases = []
        for node in self._trees[path].body:
            members = [(f"{node.name}::", m) for m in node.body] if isinstance(node, ast.ClassDef) else [("", node)]
            for prefix, member in members:
                if isinstance(member, ast.FunctionDef) and member.name.startswith("test"):
                    title = (ast.get_docstring(member) or "").partition("\n")[0]
                    marks = [mark for mark in member.decorator_list if _is_weight(mark)]
                    weight = next((ast.unparse(mark.args[0]) for mark in marks if getattr(mark, "args", None)), "1")  # type: ignore[attr-defined]
                    cases.append(Case(f"{path}::{prefix}{member.name}", title, weight))
        return cases


def _is_weight(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("mark.weight")


def _without_weights(path: str, source: bytes) -> bytes:
    """A test file's syntax tree, less its `@pytest.mark.weight(NUMBER)` lines and the import that they need."""
    tree = parse_sources({path: source})[path]
    tree.body = [statement for statement in tree.body if not _imports_pytest(statement)]
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            node.decorator_list = [mark for mark in node.decorator_list if not _is_plain_weight(mark)]
    return ast.dump(tree).encode("utf-8", "surrogatepass")


def _imports_pytest(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import) and ast.unparse(statement) == "import pytest"


def _is_plain_weight(decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(func=function, args=[ast.Constant()], keywords=[]):
            return ast.unparse(function) == "pytest.mark.weight"
    return False


def needs_display(assignment: Assignment, parts: Collection[str]) -> bool:
    """Whether a suite among these parts has a file that opens a window."""
    rules = [rule for rule in assignment.rubric.suites if rule.name in parts]
    return any(SuiteFiles(assignment, rule).window_files for rule in rules)
