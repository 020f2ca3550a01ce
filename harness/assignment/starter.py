"""The files that students start from: derived from the reference, unless the instructor supplies them."""

import ast
import functools
import warnings
from collections.abc import Iterable
from importlib.util import decode_source
from pathlib import PurePosixPath

from harness.assignment.model import STARTER_FOLDER, Assignment, Handout, StudentTestsRule
from harness.assignment.outline import NeededNames, outline, public_variables
from harness.assignment.syntax import FUNCTIONS, parse_quietly, parse_valid_sources
from harness.errors import InputError
from harness.files import Files, module_name

_TESTS = '''\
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
    starters |= {name: text.encode() for name, text in _derive(assignment, solution).items()}
    if tests:
        starters[tests.file] = _tests_starter(tests, starters).encode()
    supplied = assignment.read(["."], inside=STARTER_FOLDER)
    starters |= {name: data for name, data in supplied.items() if name in starters or name in solution}
    return dict(sorted(starters.items()))


@starter_files.register
def _untouched_starter_files(handout: Handout) -> dict[str, bytes]:
    starters = handout.solution_files()
    if tests := handout.rubric.student_tests:
        starters |= handout.reference_files([tests.file])
    return starters


def _derive(assignment: Assignment, solution: Files) -> dict[str, str]:
    tested = _tested_names(assignment, solution)
    imported = _names_imported(parse_valid_sources(assignment.provided_files()).values())
    while True:  # What one starter imports, another must define.
        texts = {
            name: _outline(name, data, NeededNames(tested, imported))
            for name, data in solution.items()
            if name.endswith(".py") and (name in assignment.rubric.submitted or _is_interface(name, imported))
        }
        more = _names_imported(map(parse_quietly, texts.values()))
        if more <= imported:
            return texts
        imported |= more


def _is_interface(name: str, imported: frozenset[str]) -> bool:
    """A package's private modules are helpers, unless a starter imports them."""
    parts = PurePosixPath(name).with_suffix("").parts[1:]
    return all(not part.startswith("_") or part.endswith("__") or part in imported for part in parts)


def _outline(name: str, data: bytes, demand: NeededNames) -> str:
    try:
        parse_quietly(data)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise InputError(f"reference/{name}:{line}: this is not valid Python: {cause}.") from None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        package = name.partition("/")[0] if name.endswith("/__init__.py") else ""
        return outline(decode_source(data), demand, package=package)


def _names_imported(trees: Iterable[ast.Module]) -> frozenset[str]:
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules = {part for node in imports for part in (node.module or "").split(".")}
    return frozenset(modules | {alias.name for node in imports for alias in node.names})


def _tested_names(assignment: Assignment, solution: Files) -> frozenset[str]:
    """The names that the suites may take from a submitted module or class. Only its constants matter."""
    constants = [
        name.encode() for tree in parse_valid_sources(solution).values() for name in public_variables(tree.body)
    ]
    suites = assignment.read(suite.folder for suite in assignment.rubric.suites)
    trees = parse_valid_sources(
        {name: data for name, data in suites.items() if any(word in data for word in constants)}
    ).values()
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom):
            names.update(alias.name for alias in node.names)
    return frozenset(names)


def _tests_starter(rule: StudentTestsRule, starters: Files) -> str:
    trees = parse_valid_sources({name: starters[name] for name in rule.targets if name in starters})
    # Importing a script would run it.
    modules = [
        module_name(name)
        for name, tree in trees.items()
        if any(isinstance(node, (*FUNCTIONS, ast.ClassDef)) for node in tree.body)
    ]
    imports = "".join(f"import {module}\n" for module in modules if module.replace(".", "_").isidentifier())
    return _TESTS.format(targets=", ".join(trees), file=rule.file, imports=imports and f"\n{imports}")
