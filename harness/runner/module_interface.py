"""Reads from an assignment's sources what its modules look like from outside."""

import ast
from collections.abc import Iterable, Iterator

from harness.assignment.syntax import parse_sources
from harness.bridge.protocol.messages import Interface
from harness.files import Files, module_name
from harness.pytest_support.notebooks.cells import is_notebook


def read_interface(provided: Files, solution: Files) -> Interface:
    """The names that an assignment's modules define and import. No code is run to find them."""
    trees = {module_name(path): tree for path, tree in parse_sources(solution).items()}
    provided_modules = tuple(module_name(path) for path in provided if path.endswith(".py"))
    top_level = {module.partition(".")[0] for module in (*trees, *provided_modules)}
    packages = _packages(solution, trees)

    names: dict[str, tuple[str, ...]] = dict.fromkeys(packages, ())
    imported: dict[str, tuple[str, ...]] = {}
    classes: list[str] = []
    for module, tree in trees.items():
        names[module] = _public(_defined_names(tree))
        imported[module] = _public(_imported_names(tree, top_level))
        classes += [node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    return Interface(
        provided=provided_modules,
        names=names,
        imported=imported,
        classes=tuple(classes),
        packages=packages,
        notebooks=tuple(module_name(path) for path in solution if is_notebook(path)),
    )


def _packages(solution: Files, modules: Iterable[str]) -> tuple[str, ...]:
    """Each package that has an `__init__.py`, or that holds one of these modules."""
    packages = {module_name(path) for path in solution if path.endswith("/__init__.py")}
    for module in modules:
        for depth in range(1, module.count(".") + 1):
            packages.add(module.rsplit(".", depth)[0])
    return tuple(sorted(packages))


def _public(names: Iterator[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if not name.startswith("_"))


def _defined_names(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id


def _imported_names(tree: ast.Module, top_level: set[str]) -> Iterator[str]:
    """What a module takes from the assignment's others. `top_level` has the first part of each one's name."""
    for node in tree.body:
        if not isinstance(node, ast.ImportFrom):
            continue
        is_relative = node.level > 0
        if is_relative or str(node.module).partition(".")[0] in top_level:
            for alias in node.names:
                if alias.name != "*":
                    yield alias.asname or alias.name
