"""Every bug that the set could hold, before any is dropped: the written ones, mutmut's, and our operators'."""

import ast
import difflib
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from harness.assignment.syntax import parse_sources
from harness.authoring.bugs.mutmut_mutants import mutmut_mutants
from harness.authoring.bugs.operators import own_mutants
from harness.errors import InputError
from harness.parts.student_tests.bug_set import Bug, Edit, mutant_digests, written_bugs_source
from harness.parts.student_tests.targets import Targets
from harness.pytest_support.notebooks.cells import is_notebook

IsCalled = Callable[[str, str], bool]  # Whether the suites themselves call this file's function.


class _TargetFunction(NamedTuple):
    """A public function of a target file."""

    file: str
    name: str


def written_bugs(targets: Targets) -> list[Bug]:
    """The instructor's bugs: each public function of the bugs file.

    It must be named `function__label`, or `Class__method__label`, and its docstring's
    first paragraph is its hint.
    """
    bugs_file = targets.rule.bugs
    source = written_bugs_source(targets.context.assignment, targets.rule)
    tree = parse_sources({bugs_file: source})[bugs_file]
    functions = _functions_by_prefix(targets)
    bugs: dict[str, Bug] = {}
    for node in tree.body:
        if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
            continue
        place = f"{bugs_file}:{node.lineno}: {node.name}"
        function = functions[_longest_prefix(node.name, functions, place)]
        if function.name in targets.given_functions(function.file):
            raise InputError(f"{place} is a bug in {function.name}, which is given code and is not scored. Remove it.")
        first_paragraph = (ast.get_docstring(node) or "").partition("\n\n")[0]
        hint = " ".join(first_paragraph.split())
        if not hint:
            raise InputError(f"{place} needs a docstring, which is its hint.")
        if node.name in bugs:
            raise InputError(f"{place} is defined twice.")
        alone = targets.has_bugs_alone(function.file)
        bugs[node.name] = Bug(node.name, function.file, function.name, hint, alone=alone)
    return list(bugs.values())


def _functions_by_prefix(targets: Targets) -> dict[str, _TargetFunction]:
    """Each public function by how its written bugs' names start: `Deck.__init__` by `Deck__init__`."""
    functions = {}
    for file in targets.files:
        for name in [*targets.given_functions(file), *targets.public_functions(file)]:
            prefix = "".join(f"{part.strip('_')}__" for part in name.split("."))
            functions[prefix] = _TargetFunction(file, name)
    return functions


def _longest_prefix(bug_name: str, prefixes: Collection[str], place: str) -> str:
    matching = [prefix for prefix in prefixes if bug_name.startswith(prefix)]
    if matching:
        return max(matching, key=len)
    advice = "Use a name"
    if nearest := difflib.get_close_matches(bug_name, prefixes, n=1, cutoff=0):
        advice += f" such as {nearest[0]}label"
    raise InputError(f"{place} names no target function. {advice}, or start a helper's name with _.")


def mutants(targets: Targets, is_called: IsCalled) -> Iterator[Bug]:
    """Each different mutant that compiles and lies in a function, with the id "owner:name".

    A mutant of a private helper comes once for each public function that owns it, under
    one name.
    """
    for file in targets.files:
        yield from _mutants_of_file(targets, file, is_called)


def _mutants_of_file(targets: Targets, file: str, is_called: IsCalled) -> Iterator[Bug]:
    source = targets.source_text(file)
    called = [name for name in targets.public_functions(file) if is_called(file, name)]
    seen_trees = {ast.dump(targets.trees[file])}
    taken_names: set[str] = set()
    for mutation in [*mutmut_mutants(file, source), *own_mutants(source)]:
        tree = _dump_if_it_compiles(file, mutation.source)
        edit = Edit.between(source, mutation.source)
        function = _function_at(targets, file, edit.line)
        if tree is None or tree in seen_trees or function is None or function in targets.given_functions(file):
            continue
        seen_trees.add(tree)
        names = (f"{function}-{digest}" for digest in mutant_digests(file, source, edit))
        name = next(name for name in names if name not in taken_names)
        taken_names.add(name)
        for owner, alone in _owners(targets, file, function, called).items():
            yield Bug(f"{owner}:{name}", file, owner, mutation.hint, edit, alone)


def _owners(targets: Targets, file: str, function: str, called: list[str]) -> dict[str, bool]:
    """The functions that a fault in this one belongs to, and for each whether the bug is `alone`.

    A public function that no test calls is a helper too. Its bugs belong to the first function that uses it, and are
    not `alone`, so that a student may also catch them by testing the helper itself.
    """
    owners = targets.owners(file, function)
    if directly_tested := [owner for owner in owners if owner in called]:
        return dict.fromkeys(directly_tested, targets.has_bugs_alone(file))
    users = targets.users(file, function, called)
    return dict.fromkeys((users or owners)[:1], False)


def mutant_name(bug: Bug) -> str:
    """A mutant's id without its owner, as the rubric's `equivalent` lists it. For a written bug, its id."""
    return bug.id.rpartition(":")[2]


def _dump_if_it_compiles(file: str, source: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if not is_notebook(file):  # A notebook is compiled cell by cell, and a cell that fails is left out.
                compile(source, "<mutant>", "exec", dont_inherit=True)
            return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


def _function_at(targets: Targets, file: str, line: int) -> str | None:
    for name, nodes in targets.definitions(file).items():
        if any(node.lineno <= line <= (node.end_lineno or 0) for node in nodes):
            return name
    return None
