"""What an assignment's files import, as far as their text shows. This chooses what to pack, and decides no verdict."""

import ast
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath


def imported_modules(tree: ast.Module) -> set[str]:
    """The top-level names of all that a file imports."""
    found: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found.add(node.module)
    return {name.partition(".")[0] for name in found}


def reachable(start: Iterable[str], trees: Mapping[str, ast.Module]) -> set[str]:
    """These files, and those of `trees` that they import, directly or not."""
    found = set()
    waiting = [path for path in start if path in trees]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            tree = trees[path]
            wanted = imported_modules(tree) | _relative_imports(tree) | _plugins(tree)
            waiting += [other for other in trees if wanted & import_names(other)]
    return found


def import_names(path: str) -> set[str]:
    """The names by which an import could reach this file: its own and its folders'."""
    return set(PurePosixPath(path).with_suffix("").parts)


def _relative_imports(tree: ast.Module) -> set[str]:
    """Every name in the file's relative imports. Any of them may be a module."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            names.update(str(node.module).split("."))
            names.update(alias.name for alias in node.names)
    return names


def _plugins(tree: ast.Module) -> set[str]:
    """The modules that `pytest_plugins` names."""
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id="pytest_plugins")], value=value):
                names = [str(part.value) for part in ast.walk(value) if isinstance(part, ast.Constant)]
                return {name.rpartition(".")[2] for name in names}
    return set()
