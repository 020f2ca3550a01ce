"""Compiles the reference and its bugs into the form that a module process loads."""

import __future__

import ast
import functools
import marshal

from harness.assignment.syntax import FUNCTIONS
from harness.bridge.interpreter.notebook_cells import without_source
from harness.bridge.protocol.messages import CompiledBug
from harness.files import Files, module_name
from harness.parts.student_tests.bug_set import Bug, Edit
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.running import compile_cells
from harness.pytest_support.notebooks.script import is_source, python_text

_INVERTING_FUNCTION = "opposite"
_INVERTING_SOURCE = """\
from {module} import {function} as correct
def opposite(*args, **kwargs): return not correct(*args, **kwargs)"""


def inverted_answer_bug(file: str, function: str) -> Bug:
    """A bug that makes a yes-or-no function always give the other answer.

    It earns no points itself. Any test that knows one right answer catches it.
    """
    return Bug(id="", file=file, function=function, hint="", alone=True)


class BugCompiler:
    """The compiled code of the reference and of its bugs. Each is compiled once, when it is first needed."""

    def __init__(self, solution: Files, written_bugs_file: str, written_bugs_source: bytes) -> None:
        self._solution = solution
        self._written_bugs_file = written_bugs_file
        self._written_bugs_source = written_bugs_source
        self._compiled_bugs: dict[Bug, CompiledBug] = {}

    @functools.cached_property
    def compiled_reference(self) -> dict[str, bytes]:
        """The code of each of the reference's modules, by the module's name."""
        modules = {}
        for path, source in self._solution.items():
            if is_source(path):
                modules[module_name(path)] = _compile_module(python_text(path, source), path)
        return modules

    def compiled_bug(self, bug: Bug) -> CompiledBug:
        if bug not in self._compiled_bugs:
            self._compiled_bugs[bug] = self._compile_bug(bug)
        return self._compiled_bugs[bug]

    def _compile_bug(self, bug: Bug) -> CompiledBug:
        module = module_name(bug.file)
        if bug.edit:
            code = self._compile_mutant(bug, bug.edit)
            replacement = ""
        elif bug.id:  # A written bug.
            code = self._compiled_written_bugs
            replacement = bug.id
        else:  # From `inverted_answer_bug`.
            source = _INVERTING_SOURCE.format(module=module, function=bug.function)
            code = _compile_python(source, bug.file)
            replacement = _INVERTING_FUNCTION
        return CompiledBug(module, bug.function, code, replacement, bug.alone)

    def _compile_mutant(self, bug: Bug, edit: Edit) -> bytes:
        mutated = edit.applied_to(python_text(bug.file, self._solution[bug.file]))
        if bug.alone:
            return _compile_function_at(mutated, edit.line, bug.file)
        return _compile_module(mutated, bug.file)

    @functools.cached_property
    def _compiled_written_bugs(self) -> bytes:
        return _compile_python(self._written_bugs_source, self._written_bugs_file)


def _compile_module(source: str, file: str) -> bytes:
    if is_notebook(file):
        return marshal.dumps(without_source(compile_cells(source, f"<{file}>")))
    return _compile_python(source, file)


def _compile_python(source: str | bytes, file: str) -> bytes:
    return marshal.dumps(compile(source, f"<{file}>", "exec", dont_inherit=True))


def _compile_function_at(source: str, line: int, file: str) -> bytes:
    """The compiled definition of the top-level function at this line, without its decorators."""
    functions = [node for node in ast.parse(source).body if isinstance(node, FUNCTIONS)]
    begun = [node for node in functions if node.lineno <= line]
    function = begun[-1]
    function.decorator_list = []
    tree = ast.Module(body=[function], type_ignores=[])
    lazy_annotations = __future__.annotations.compiler_flag
    return marshal.dumps(compile(tree, f"<{file}>", "exec", flags=lazy_annotations, dont_inherit=True))
