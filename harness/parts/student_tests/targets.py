"""The target files: those of the reference in which a student's tests must catch bugs."""

import ast
import functools
import math
from collections.abc import Sequence
from pathlib import Path

from harness.assignment.given import given_code, names_in_module
from harness.assignment.model import Limits, StudentTestsRule
from harness.assignment.syntax import FUNCTIONS, parse_sources
from harness.bridge.protocol.messages import CompiledBug, PlantingPoint, is_public
from harness.files import module_name
from harness.parts.student_tests.bug_compiler import BugCompiler
from harness.parts.student_tests.bug_set import Bug, written_bugs_source
from harness.parts.student_tests.changed_answers import ChangingProcess
from harness.parts.student_tests.kind_bug import KindBug
from harness.parts.student_tests.learned_bug import LearnedBug
from harness.pytest_support.notebooks.script import python_text
from harness.runner.module_process import ModuleProcess
from harness.runner.run_context import RunContext
from harness.sandbox.process import Process

Definitions = dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]]


class Targets:
    """An assignment's target files: their functions, and module processes that hold them with or without a bug."""

    def __init__(self, context: RunContext, rule: StudentTestsRule) -> None:
        self.context = context
        self.rule = rule
        self.trees = parse_sources(context.solution)
        self.files = rule.target_files(self.trees)
        written_bugs = written_bugs_source(context.assignment, rule)
        self._compiler = BugCompiler(context.solution, rule.bugs, written_bugs)

    @functools.cached_property
    def limits(self) -> Limits:
        """Those of a module process that holds the reference, or a bug."""
        with self.context.separate_budget(math.inf):
            return self.context.limits_for(self.context.solution)

    def start_module_process(self, bug: Bug | None, folder: Path, working_folder: Path) -> ModuleProcess:
        """A module process that holds the reference, or one bug. `folder` has the provided files alone."""
        if bug and bug.when:
            reference = self.start_module_process(None, folder, working_folder)
            return ChangingProcess(reference, KindBug(bug, bug.when, self.context.interface))
        if bug and bug.learned:
            reference = self.start_module_process(None, folder, working_folder)
            return ChangingProcess(reference, LearnedBug(bug.learned, self.context))
        compiled_bug = self.code_of(bug) if bug else None
        compiled = self._compiler.compiled_reference
        return self.context.reference_module_process(folder, working_folder, compiled, compiled_bug)

    def start_process_to_copy(self, point: PlantingPoint, folder: Path, working_folder: Path) -> Process:
        """A module process that holds the reference, for `BugForks`."""
        compiled = self._compiler.compiled_reference
        return self.context.reference_module_process(folder, working_folder, compiled, None, fork_at=point)

    def code_of(self, bug: Bug) -> CompiledBug | None:
        """What a module process plants, or None for a bug that the grader makes by changing the reference's answers."""
        if bug.when or bug.learned:
            return None
        return self._compiler.compiled_bug(bug)

    def source_text(self, file: str) -> str:
        return python_text(file, self.context.solution[file])

    def has_bugs_alone(self, file: str) -> bool:
        """Whether this file's bugs are `alone`, as they are in a file without classes.

        That is the rule of scoring: a function is scored by itself, while methods work together.
        """
        return not any(isinstance(node, ast.ClassDef) for node in ast.walk(self.trees[file]))

    @functools.cache  # noqa: B019
    def definitions(self, file: str) -> Definitions:
        """A file's functions and methods, by dotted name. A property has several definitions."""
        found: Definitions = {}
        for node in self.trees[file].body:
            if isinstance(node, FUNCTIONS):
                found.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.ClassDef):
                for member in node.body:
                    if isinstance(member, FUNCTIONS):
                        found.setdefault(f"{node.name}.{member.name}", []).append(member)
        return found

    def public_functions(self, file: str) -> list[str]:
        """Those that students' tests are scored on."""
        given = self.given_functions(file)
        return [name for name in self.definitions(file) if _can_be_tested(name) and name not in given]

    @functools.cache  # noqa: B019
    def given_functions(self, file: str) -> list[str]:
        """Those that students receive whole. They hold no bugs."""
        return given_code(self.trees[file], names_in_module(self.context.assignment.rubric.given, file)).functions

    def owners(self, file: str, function: str) -> list[str]:
        """The public functions that a fault in this one belongs to: itself, or those that use a private helper."""
        if _can_be_tested(function):
            return [function]
        users = self.users(file, function, self.public_functions(file))
        if self.has_bugs_alone(file):
            return users
        return users[:1]

    def users(self, file: str, helper: str, candidates: Sequence[str]) -> list[str]:
        """Those of the candidates that mention the helper, directly or through functions that are no candidates."""
        others = [name for name in self.definitions(file) if name not in candidates]
        return [name for name in candidates if helper in self._helpers(file, name, others)]

    def function_label(self, bug: Bug) -> str:
        """The name of a bug's function as a student reads it: with its module only if two have that name."""
        files = [file for file in self.files if bug.function in self.definitions(file)]
        if len(files) > 1:
            return f"{module_name(bug.file)}.{bug.function}"
        return bug.function

    def _helpers(self, file: str, function: str, possible: list[str]) -> set[str]:
        """Those of the possible helpers that this function mentions, directly or through one another."""
        definitions = self.definitions(file)
        helpers: set[str] = set()
        waiting = [function]
        while waiting:
            mentioned = _names_mentioned(definitions[waiting.pop()])
            for name in possible:
                if name not in helpers and mentioned.intersection(name.split(".")):
                    helpers.add(name)
                    waiting.append(name)
        return helpers


def _names_mentioned(definitions: list[ast.FunctionDef | ast.AsyncFunctionDef]) -> set[str]:
    names = set()
    for definition in definitions:
        for node in ast.walk(definition):
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                names.add(node.attr)
    return names


def _can_be_tested(function: str) -> bool:
    *classes, name = function.split(".")
    is_special_method = bool(classes) and name.endswith("__")
    return all(map(is_public, classes)) and (is_public(name) or is_special_method)
