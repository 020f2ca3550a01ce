"""Every bug that the set could hold, before it is cleaned: the written ones, mutmut's, and our operators'."""

import ast
import difflib
import warnings
from collections.abc import Iterator

from harness.assignment.syntax import parse_sources
from harness.authoring.bugs.mutmut_mutants import mutmut_mutants
from harness.authoring.bugs.operators import own_mutants
from harness.errors import InputError
from harness.parts.student_tests.bug_set import Bug, Edit, mutant_digests, written_bugs_source
from harness.parts.student_tests.targets import Targets


def written_bugs(targets: Targets) -> list[Bug]:
    """Each public function of the bugs file is named `function__label`, or `Class__method__label`."""
    name = targets.rule.bugs
    tree = parse_sources({name: written_bugs_source(targets.context.assignment, targets.rule)})[name]
    prefixes = {
        "__".join(part.strip("_") for part in function.split(".")) + "__": (file, function)
        for file in targets.files
        for function in targets.public_functions(file)
    }
    bugs: dict[str, Bug] = {}
    for node in tree.body:
        if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
            continue
        place = f"{name}:{node.lineno}: {node.name}"
        prefix = max(filter(node.name.startswith, prefixes), key=len, default=None)
        if prefix is None:
            near = difflib.get_close_matches(node.name, prefixes, 1, 0)
            example = f" such as {near[0]}label" if near else ""
            raise InputError(f"{place} names no target function. Use a name{example}, or start a helper's name with _.")
        hint = " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
        if not hint or node.name in bugs:
            raise InputError(f"{place} " + ("is defined twice." if hint else "needs a docstring, which is its hint."))
        file, function = prefixes[prefix]
        bugs[node.name] = Bug(node.name, file, function, hint, alone=targets.has_bugs_alone(file))
    return list(bugs.values())


def mutants(targets: Targets) -> Iterator[Bug]:
    """A mutant of a private helper comes once for each function that it belongs to, with one id after the colon."""
    for file in targets.files:
        source, seen = targets.source_text(file), {ast.dump(targets.trees[file])}
        ids: set[str] = set()
        for mutated, hint in (*mutmut_mutants(file, source), *own_mutants(source)):
            shape, edit = _shape(mutated), Edit.between(source, mutated)
            function = _function_at(targets, file, edit.line)
            if shape is None or shape in seen or function is None:
                continue
            seen.add(shape)
            names = (f"{function}-{digest}" for digest in mutant_digests(file, source, edit))
            name = next(name for name in names if name not in ids)
            ids.add(name)
            for owner in targets.owners(file, function):
                yield Bug(f"{owner}:{name}", file, owner, hint, edit, targets.has_bugs_alone(file))


def mutant_name(bug: Bug) -> str:
    return bug.id.rpartition(":")[2]


def _shape(source: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "<mutant>", "exec", dont_inherit=True)
            return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


def _function_at(targets: Targets, file: str, line: int) -> str | None:
    for name, nodes in targets.definitions(file).items():
        if any(node.lineno <= line <= (node.end_lineno or 0) for node in nodes):
            return name
    return None
