"""Reads from an assignment's sources what its modules look like from outside."""

import ast
from collections.abc import Iterator

from harness.assignment.syntax import parse_sources
from harness.bridge.protocol.messages import Interface
from harness.files import Files, module_name


def read_interface(provided: Files, solution: Files) -> Interface:
    trees = {module_name(path): tree for path, tree in parse_sources(solution).items()}
    given = tuple(module_name(path) for path in provided if path.endswith(".py"))
    own = {name.partition(".")[0] for name in (*trees, *given)}
    names = {module: _public(_defined(tree)) for module, tree in trees.items()}
    packages = {module_name(path) for path in solution if path.endswith("/__init__.py")}
    packages |= {module.rsplit(".", depth)[0] for module in trees for depth in range(1, module.count(".") + 1)}
    return Interface(
        provided=given,
        names=dict.fromkeys(sorted(packages), ()) | names,
        imported={module: _public(_imported(tree, own)) for module, tree in trees.items()},
        classes=tuple(
            node.name for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
        ),
        packages=tuple(sorted(packages)),
    )


def _public(names: Iterator[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if not name.startswith("_"))


def _defined(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id


def _imported(tree: ast.Module, own: set[str]) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and (node.level or str(node.module).partition(".")[0] in own):
            yield from (alias.asname or alias.name for alias in node.names if alias.name != "*")
