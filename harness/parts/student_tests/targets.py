"""The reference's target files: their public functions, and each bug in a form that a module process can load."""

import __future__

import ast
import functools
import importlib.util
import marshal
from collections.abc import Iterator
from pathlib import Path

from harness.assignment.model import StudentTestsRule
from harness.assignment.syntax import parse_sources
from harness.bridge.protocol.messages import CompiledBug, is_public
from harness.files import module_name
from harness.parts.student_tests.bug_set import Bug, Edit, written_source
from harness.runner.run_context import RunContext
from harness.sandbox.process import Process

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_OPPOSITE = "from {module} import {name} as correct\ndef opposite(*args, **kwargs): return not correct(*args, **kwargs)"


class Targets:
    def __init__(self, context: RunContext, rule: StudentTestsRule) -> None:
        self.context, self.rule = context, rule
        self.trees = parse_sources(context.solution)
        self.files = rule.target_files(self.trees)
        self._written = written_source(context.assignment, rule)
        self._bug_codes: dict[Bug, CompiledBug] = {}

    def text(self, file: str) -> str:
        return importlib.util.decode_source(self.context.solution[file])

    @functools.cached_property
    def _compiled(self) -> dict[str, bytes]:
        return {module_name(path): _compile(self.context.solution[path], path) for path in self.trees}

    def start(self, bug: Bug | None, folder: Path, working_folder: Path) -> Process:
        """A module process that holds the reference, or one bug. `folder` has the provided files alone."""
        if bug and bug not in self._bug_codes:
            self._bug_codes[bug] = self._bug_code(bug)
        bug_code = self._bug_codes[bug] if bug else None
        return self.context.reference_module_process(folder, working_folder, self._compiled, bug_code)

    def has_bugs_alone(self, file: str) -> bool:
        """The rule of scoring: in a file of plain functions each is scored by itself, while methods work together."""
        return not any(isinstance(node, ast.ClassDef) for node in ast.walk(self.trees[file]))

    @functools.cache  # noqa: B019
    def definitions(self, file: str) -> dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]]:
        """Functions and methods by dotted name. A property has several definitions."""
        found: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = {}
        for node in self.trees[file].body:
            members = [(f"{node.name}.", m) for m in node.body] if isinstance(node, ast.ClassDef) else [("", node)]
            for prefix, member in members:
                if isinstance(member, _FUNCTIONS):
                    found.setdefault(prefix + member.name, []).append(member)
        return found

    def public_functions(self, file: str) -> list[str]:
        return [name for name in self.definitions(file) if _can_be_tested(name)]

    def owners(self, file: str, function: str) -> list[str]:
        """The public functions that a fault in this one belongs to: itself, or those that use a private helper."""
        if _can_be_tested(function):
            return [function]
        users = [name for name in self.public_functions(file) if function in set(self._helpers(file, name, set()))]
        return users if self.has_bugs_alone(file) else users[:1]

    def _helpers(self, file: str, function: str, seen: set[str]) -> Iterator[str]:
        nodes = [part for node in self.definitions(file)[function] for part in ast.walk(node)]
        mentioned = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        for name in self.definitions(file):
            if name not in seen and not _can_be_tested(name) and not mentioned.isdisjoint(name.split(".")):
                seen.add(name)
                yield name
                yield from self._helpers(file, name, seen)

    def only_rewords(self, file: str, edit: Edit) -> bool:
        """Whether a mutant changes nothing but the arguments of an exception that is raised."""
        trees = [ast.parse(text) for text in (self.text(file), edit.applied_to(self.text(file)))]
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
                node.exc.args = []
        return ast.dump(trees[0]) == ast.dump(trees[1])

    def label(self, bug: Bug) -> str:
        """The function's name as a student reads it."""
        twins = sum(bug.function in self.definitions(file) for file in self.files) > 1
        return f"{module_name(bug.file)}.{bug.function}" if twins else bug.function

    def _bug_code(self, bug: Bug) -> CompiledBug:
        module = module_name(bug.file)
        if bug.edit:
            mutated = bug.edit.applied_to(self.text(bug.file))
            code = _function_at(mutated, bug.edit.line, bug.file) if bug.alone else _compile(mutated, bug.file)
            replacement = ""
        elif bug.id:
            code, replacement = self._written_code, bug.id
        else:
            code, replacement = _compile(_OPPOSITE.format(module=module, name=bug.function), bug.file), "opposite"
        return CompiledBug(module, bug.function, code, replacement, bug.alone)

    @functools.cached_property
    def _written_code(self) -> bytes:
        return _compile(self._written, self.rule.bugs)


def opposite(file: str, function: str) -> Bug:
    """Not a bug that scores: it always gives the other answer, so any test that knows a right answer fails."""
    return Bug("", file, function, "", alone=True)


def _compile(source: str | bytes, name: str) -> bytes:
    return marshal.dumps(compile(source, f"<{name}>", "exec", dont_inherit=True))


def _function_at(source: str, line: int, name: str) -> bytes:
    """The compiled definition of the top-level function at this line, without its decorators."""
    functions = [node for node in ast.parse(source).body if isinstance(node, _FUNCTIONS) and node.lineno <= line]
    functions[-1].decorator_list = []
    lazy_annotations = __future__.annotations.compiler_flag
    tree = ast.Module([functions[-1]], [])
    return marshal.dumps(compile(tree, f"<{name}>", "exec", flags=lazy_annotations, dont_inherit=True))


def _can_be_tested(function: str) -> bool:
    *classes, name = function.split(".")
    return all(map(is_public, classes)) and (is_public(name) or (bool(classes) and name.endswith("__")))
