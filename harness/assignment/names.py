"""The names that the statements of an instructor's module define and use."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence


def is_public(name: str) -> bool:
    return not name.startswith("_")


def is_main_guard(node: ast.stmt) -> bool:
    """Whether this is `if __name__ == "__main__":`, either way round."""
    if not isinstance(node, ast.If):
        return False
    words = ast.unparse(node.test).split()
    return "__name__" in words and "'__main__'" in words


def last_name(node: ast.expr) -> str:
    """`cache` for each of `cache`, `functools.cache` and `functools.cache()`."""
    if isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Name):
        return node.id
    return ""


def bound_name(alias: ast.alias) -> str:
    """The name that an import gives: `os` for `import os.path`."""
    return alias.asname or alias.name.partition(".")[0]


def assigned_names(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names: list[str] = []
    for target in targets:
        names += _stored_names(target)
    return names


def _stored_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def public_variables(body: Sequence[ast.stmt]) -> Iterator[str]:
    """The public names that a module and its classes assign."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from public_variables(node.body)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            yield from filter(is_public, assigned_names(node))


def exported_names(tree: ast.Module) -> set[str]:
    """Those that `__all__` lists."""
    names: set[str] = set()
    for node in tree.body:
        if isinstance(node, ast.Assign) and assigned_names(node) == ["__all__"]:
            names.update(str(part.value) for part in ast.walk(node) if isinstance(part, ast.Constant))
    return names


def defined_names(tree: ast.Module) -> set[str]:
    """The built-in names, and all that the module binds anywhere, except through `import *`."""
    names = {*dir(builtins), *_stored_names(tree)}
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            names.add(bound_name(node))
        else:
            names.add(getattr(node, "name", ""))
    return names


def used_names(tree: ast.Module) -> set[str]:
    """Those that a module reads outside its main guard, or mentions in a quoted annotation."""
    guarded: set[ast.AST] = set()
    for statement in filter(is_main_guard, tree.body):
        guarded.update(ast.walk(statement))
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in guarded:
            names.add(node.id)
        for field in ("annotation", "returns"):
            if annotation := getattr(node, field, None):
                names.update(_quoted_words(annotation))
    return names


def _quoted_words(annotation: ast.expr) -> Iterator[str]:
    for part in ast.walk(annotation):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield from re.findall(r"\w+", part.value)
