"""The files that students start from: derived from the reference, unless the instructor supplies them."""

import ast
import functools
import warnings
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import PurePosixPath

from harness.assignment.given import names_in_module
from harness.assignment.model import STARTER_FOLDER, Assignment, Handout, StudentTestsRule
from harness.assignment.names import public_variables
from harness.assignment.notebook_files import without_outputs
from harness.assignment.outline import NeededNames, outline
from harness.assignment.starter_notebook import starter_notebook
from harness.assignment.syntax import FUNCTIONS, parse_quietly, parse_valid_sources
from harness.errors import InputError
from harness.files import Files, module_name
from harness.pytest_support.notebooks.cells import is_notebook

_TESTS_STARTER = '''\
"""Your tests of {targets}. Only tests in this file count. Run them with: pytest {file}"""
{imports}
# A test is a function whose name starts with test_. It calls your code and asserts what the answer must be:
#
# def test_what_should_happen():
#     assert what_your_code_gives == the_right_answer
'''


@functools.singledispatch
def starter_files(assignment: Assignment) -> dict[str, bytes]:
    """A starter for each submitted file, and one for the student's tests if the rubric has that part."""
    tests = assignment.rubric.student_tests
    solution = assignment.solution_files()
    starters = {name: b"" for name in solution if not name.endswith(".py")}
    starters |= _outlines(assignment, solution)
    if tests:
        starters[tests.file] = _tests_starter(tests, starters).encode()
    supplied = assignment.read(["."], inside=STARTER_FOLDER)
    for name, data in supplied.items():
        if name in starters or name in solution:
            starters[name] = without_outputs(f"{STARTER_FOLDER}/{name}", data)
    return dict(sorted(starters.items()))


@starter_files.register
def _untouched_starter_files(handout: Handout) -> dict[str, bytes]:
    starters = handout.solution_files()
    if tests := handout.rubric.student_tests:
        starters |= handout.source_files([tests.file])
    return starters


def _outlines(assignment: Assignment, solution: Files) -> dict[str, bytes]:
    """The starter for each of the solution's modules that is not a private helper."""
    tested = _tested_names(assignment, solution)
    provided = parse_valid_sources(assignment.provided_files())
    imported = _names_imported(provided.values())
    while True:  # What one starter imports, another must define.
        texts = {}
        for name, data in solution.items():
            needed = NeededNames(tested, imported, names_in_module(assignment.rubric.given, name))
            is_wanted = name in assignment.rubric.submitted or needed.given or _is_interface(name, imported)
            if name.endswith(".py") and is_wanted:
                texts[name] = _outline(name, data, needed).encode()
            elif is_notebook(name):
                with_images = assignment.source_files([name])[name]
                texts[name] = starter_notebook(with_images, needed)
        more = _names_imported(parse_valid_sources(texts).values())
        if more <= imported:
            return texts
        imported |= more


def _is_interface(name: str, imported: frozenset[str]) -> bool:
    """Whether a package's module gets a starter. A private one does only if a starter imports it."""
    parts = PurePosixPath(name).with_suffix("").parts[1:]
    return all(not part.startswith("_") or part.endswith("__") or part in imported for part in parts)


def _outline(name: str, data: bytes, needed: NeededNames) -> str:
    try:
        parse_quietly(data)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        cause = getattr(error, "msg", error)
        raise InputError(f"reference/{name}:{line}: this is not valid Python: {cause}.") from None
    package = ""
    if name.endswith("/__init__.py"):
        package = name.partition("/")[0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return outline(decode_source(data), needed, package=package)


def _names_imported(trees: Iterable[ast.Module]) -> frozenset[str]:
    """Every name in these files' `from ... import ...` statements, the modules' too."""
    names: set[str] = set()
    for node in _nodes(trees):
        if isinstance(node, ast.ImportFrom):
            names.update((node.module or "").split("."))
            names.update(alias.name for alias in node.names)
    return frozenset(names)


def _nodes(trees: Iterable[ast.Module]) -> Iterator[ast.AST]:
    for tree in trees:
        yield from ast.walk(tree)


def _tested_names(assignment: Assignment, solution: Files) -> frozenset[str]:
    """The names that the suites may take from a submitted module or class. Only its constants matter."""
    constants = []
    for tree in parse_valid_sources(solution).values():
        constants += [name.encode() for name in public_variables(tree.body)]
    suites = assignment.read(suite.folder for suite in assignment.rubric.suites)
    mentioning = {name: data for name, data in suites.items() if any(word in data for word in constants)}
    names = set()
    for node in _nodes(parse_valid_sources(mentioning).values()):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom):
            names.update(alias.name for alias in node.names)
    return frozenset(names)


def _tests_starter(rule: StudentTestsRule, starters: Files) -> str:
    targets = {name: starters[name] for name in rule.targets if name in starters}
    trees = parse_valid_sources(targets)
    imports = ""
    for name, tree in trees.items():
        module = module_name(name)
        # A file that defines nothing is a script, and importing it would run it.
        has_definitions = any(isinstance(node, (*FUNCTIONS, ast.ClassDef)) for node in tree.body)
        if has_definitions and module.replace(".", "_").isidentifier():
            imports += f"import {module}\n"
    if imports:
        imports = f"\n{imports}"
    return _TESTS_STARTER.format(targets=", ".join(trees), file=rule.file, imports=imports)
