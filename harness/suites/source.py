"""The files of one suite, and what can be told from reading them."""

import ast
import functools
from collections.abc import Iterator
from pathlib import PurePosixPath

from harness import __version__
from harness.assignment.model import SUITES, Assignment, SuiteRule, module_name, read_files
from harness.bridge.interface import imported_modules, parse_sources
from harness.fingerprint import fingerprint
from harness.suites.events import Case
from harness.suites.purity import changed_globals, is_pure, reachable, words


def is_test_file(path: str) -> bool:
    name = PurePosixPath(path).name
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def running_key(assignment: Assignment) -> str:
    """Covers what every run depends on. The overall time limit is left out: it only ever holds a submission."""
    limits, libraries = assignment.rubric.limits, assignment.rubric.libraries
    settings = (limits.call_seconds, limits.test_seconds, limits.memory_mb, limits.output_kb, libraries)
    return fingerprint(__version__, repr(settings), assignment.provided_files(), assignment.solution_files())


class SuiteSource:
    """Paths are relative to the assignment's root. A suite may import the helpers of a less hidden one."""

    def __init__(self, assignment: Assignment, rule: SuiteRule) -> None:
        self.rule, self._assignment = rule, assignment
        self.folders = tuple(f"{name}_tests" for name in reversed(SUITES[: SUITES.index(rule.name) + 1]))
        self.together = tuple(f"{rule.folder}/{name}" for name in rule.together)
        shared = read_files(assignment.root, ("conftest.py", *self.folders[1:]))
        self.files = {path: data for path, data in shared.items() if not is_test_file(path)}
        self.files |= read_files(assignment.root, [rule.folder])
        self.bridged = tuple(path for path in self.files if is_test_file(path) and path not in self.together)

    @functools.cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return parse_sources(self.files)

    @functools.cached_property
    def _provided(self) -> dict[str, ast.Module]:
        return parse_sources(self._assignment.provided_files())

    def _used_by(self, paths: tuple[str, ...]) -> set[str]:
        folders = ("conftest.py", f"{self.rule.folder}/")
        conftests = [path for path in self.files if path.startswith(folders) and path.endswith("conftest.py")]
        packages = [path for path in self.files if path.endswith("/__init__.py")]
        return reachable((*paths, *conftests, *packages), self._trees)

    @functools.cached_property
    def key(self) -> str:
        """Changes with whatever could change a verdict, but not with a weight."""
        used = self._used_by((*self.bridged, *self.together))
        code = {path: _without_weights(self.files[path], self._trees[path]) for path in used}
        data = {path: content for path, content in self.files.items() if path not in self._trees}
        return fingerprint(code, data, *self.together)

    @functools.cached_property
    def recording_key(self) -> str:
        """A recording holds the weights too."""
        weights = repr(sorted(self.rule.weights.items()))
        return fingerprint(running_key(self._assignment), self.files, weights, *self.together)

    @functools.cached_property
    def pure(self) -> bool:
        trees = self._trees | self._provided
        submitted = {module_name(path).partition(".")[0] for path in self._assignment.solution_files()}
        return is_pure(self._used_by(self.bridged), trees, submitted)

    @property
    def remembers(self) -> bool:
        """Whether one test could leave something in a variable for another."""
        return any(changed_globals(self._trees[path]) for path in self._used_by(self.bridged))

    def provided_state_in(self, path: str) -> str:
        """A changing variable of the provided code, such as a count of comparisons, that this test file reads."""
        read = {name for used in self._used_by((path,)) for name in _dotted_names(self._trees[used])}
        for file, tree in self._provided.items():
            for name in sorted(changed_globals(tree)):
                if read & {f"{module_name(file)}.{name}", name if "." in name else ""}:
                    return name
        return ""

    @functools.cached_property
    def _words(self) -> set[str]:
        return set().union(*map(words, self._trees.values()))

    @property
    def uses_logging(self) -> bool:
        return "caplog" in self._words

    @property
    def filters_warnings(self) -> bool:
        return "filterwarnings" in self._words

    @functools.cached_property
    def reads_output(self) -> bool:
        trees = self._trees | self._provided
        used = self._words.union(*(words(trees[path]) for path in reachable(self._used_by(self.bridged), trees)))
        return any(word.startswith(("capsys", "capfd", "captee", "redirect_", "stdout", "stderr")) for word in used)

    @functools.cached_property
    def needs_little(self) -> bool:
        """Whether the tests need none of pytest's set-up that depends on their folder."""
        if self.filters_warnings or any(path.endswith(("conftest.py", "__init__.py")) for path in self.files):
            return False
        return not any(word.startswith(("tmp", "caplog", "pytest_", "pytestconfig")) for word in self._words)

    def files_for(self, path: str) -> dict[str, bytes]:
        """What a `together` file takes into the sandbox: itself, the helpers that it imports, and data files."""
        used = self._used_by((path,))
        return {name: data for name, data in self.files.items() if name in used or name not in self._trees}

    @functools.cached_property
    def needs_display(self) -> bool:
        return any(map(self.opens_window, self.together))

    def opens_window(self, path: str) -> bool:
        assignment = self._assignment
        trees = self._trees | parse_sources(assignment.provided_files() | assignment.solution_files())
        return any(
            imported_modules(trees[name]) & {"tkinter", "turtle"} for name in reachable(self._used_by((path,)), trees)
        )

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


def _dotted_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield ast.unparse(node)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _is_weight(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("mark.weight")


def _without_weights(source: bytes, tree: ast.Module) -> bytes:
    dropped: set[int] = set()
    for node in ast.walk(tree):
        for mark in filter(_is_weight, getattr(node, "decorator_list", ())):
            dropped.update(range(mark.lineno, (mark.end_lineno or mark.lineno) + 1))
    lines = [line for number, line in enumerate(source.splitlines(), 1) if number not in dropped]
    # A file's first weight brings `import pytest` with it.
    return b"\n".join(line for line in lines if line.strip() != b"import pytest" and (line.strip() or _has_text(tree)))


@functools.lru_cache(maxsize=1)
def _has_text(tree: ast.Module) -> bool:
    """Whether a blank line could lie inside a string that matters."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = [node for node in ast.walk(tree) if isinstance(node, (ast.Constant, ast.JoinedStr))]
    return any(node.end_lineno != node.lineno and id(node) not in docstrings for node in strings)
