"""Decides whether code can depend on anything but the calls that it makes and the answers that it gets.

Only then does a transcript say all that matters about a run. When in doubt the answer is no, which only costs time.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from harness.assignment.model import module_name
from harness.bridge.interface import imported_modules
from harness.bridge.messages import Interface

_WORTH_READING = 50_000
_PURE_MODULES = frozenset(
    "__future__ abc bisect builtins collections contextlib copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math numbers operator pytest random re statistics string sys textwrap types typing "
    "unittest".split()
)
_IMPURE_NAMES = frozenset(
    "open FileIO tmp_path tmp_path_factory tmpdir tmpdir_factory chdir argv now today utcnow mock __file__ "  # noqa: SIM905
    "__import__ importorskip getfixturevalue SystemRandom setrecursionlimit".split()
)
_TAKE_NAMES = frozenset({"setattr", "getattr", "patch", "object", "usefixtures", "getfixturevalue"})
_CHANGING = frozenset("add append appendleft clear extend insert pop remove setdefault update".split())  # noqa: SIM905


def reachable(start: Iterable[str], trees: Mapping[str, ast.Module]) -> set[str]:
    """These files, and those of `trees` that they import, directly or not."""
    found, waiting = set(), [path for path in start if path in trees]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            wanted = imported_modules(trees[path]) | _from_names(trees[path])
            waiting += [other for other in trees if wanted & _names_of(other)]
    return found


def is_pure(paths: Iterable[str], trees: Mapping[str, ast.Module], others: Iterable[str] = ()) -> bool:
    """`others` are modules that need no look, such as those across the bridge."""
    allowed = _PURE_MODULES.union(others, *(_names_of(path) for path in trees))
    return all(
        imported_modules(trees[path]) <= allowed and not _IMPURE_NAMES & words(trees[path])
        for path in reachable(paths, trees)
    )


def words(tree: ast.Module) -> set[str]:
    """Every identifier in a file, also where a string names it, as in `monkeypatch.setattr("sys.stdout", ...)`."""
    found: set[str] = set()
    for node in ast.walk(tree):
        for field in ("id", "attr", "arg", "name", "module"):
            if isinstance(word := getattr(node, field, None), str):
                found.update(word.split("."))
        if isinstance(node, ast.Call) and _last_name(node.func) in _TAKE_NAMES:
            texts = [str(arg.value) for arg in node.args[:2] if isinstance(arg, ast.Constant)]
            found.update(".".join(texts).split("."))
    return found


def _last_name(node: ast.expr) -> str | None:
    return getattr(node, "attr", None) or getattr(node, "id", None)


def changed_globals(tree: ast.Module) -> set[str]:
    """The variables of a file, and of its classes ("Class.name"), that its functions change."""
    shared, changed = set(_assigned(tree.body)), set()
    for kind in tree.body:
        if isinstance(kind, ast.ClassDef):
            shared |= {f"{kind.name}.{name}" for name in _assigned(kind.body)}
    for owner in tree.body:
        for function in (node for node in ast.walk(owner) if isinstance(node, ast.FunctionDef)):
            local = {*_assigned(function.body), *(argument.arg for argument in function.args.args)}
            for node in ast.walk(function):
                changed |= set(node.names) if isinstance(node, ast.Global) else set()
                if (target := _changed_by(node)) and target not in local:
                    own = re.sub(r"^(cls|type\(self\)|self\.__class__)(?=\.)", getattr(owner, "name", ""), target)
                    changed |= {own} & shared
    return changed


def _assigned(body: list[ast.stmt]) -> Iterator[str]:
    for statement in body:
        if not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            yield from (n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))


def _changed_by(node: ast.AST) -> str:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del(), value=target):
            return ast.unparse(target)
        case ast.Attribute(ctx=ast.Store()):
            return ast.unparse(node)
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGING:
            return ast.unparse(target)
    return ""


def _names_of(path: str) -> set[str]:
    return set(PurePosixPath(path).with_suffix("").parts)


def _from_names(tree: ast.Module) -> set[str]:
    relative = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
    return {name for node in relative for name in (*str(node.module).split("."), *(a.name for a in node.names))}


def could_keep_state(files: Mapping[str, bytes], interface: Interface) -> bool:
    """Whether a student's modules could remember anything outside the objects that a test itself makes."""
    code = {
        path: source
        for path, source in files.items()
        if path.endswith(".py") and (b"def test" not in source or module_name(path) in interface.names)
    }
    own = {name for path in code for name in _names_of(path)}
    allowed = own.union(interface.provided, ("__future__", "copy", "dataclasses", "math", "typing"))
    for source in code.values():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse(source) if len(source) < _WORTH_READING else None
        except (SyntaxError, ValueError):
            continue  # It cannot run at all.
        except (RecursionError, MemoryError):
            return True
        if tree is None or not imported_modules(tree) <= allowed or any(map(_is_state, ast.walk(tree))):
            return True
    return False


def _is_state(node: ast.AST) -> bool:
    match node:
        case ast.Global() | ast.Name(id="globals" | "setattr" | "vars" | "exec" | "eval" | "open" | "__import__"):
            return True
        case ast.Attribute(ctx=ast.Store(), value=owner):
            return not (isinstance(owner, ast.Name) and owner.id == "self")
        case ast.Attribute(attr="__dict__"):
            return True
        case ast.arguments(defaults=defaults, kw_defaults=more):
            return not all(_is_constant(default) for default in (*defaults, *more))
        case ast.Module(body=body) | ast.ClassDef(body=body):
            return not all(map(_defines_constant, body))
    return False


def _defines_constant(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(decorator_list=decorators):
            return all(ast.unparse(decorator) in ("staticmethod", "property") for decorator in decorators)
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Expr(value=value):
            return _is_constant(value)
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()]), orelse=[]):
            return True
    return isinstance(statement, (ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass))


def _is_constant(value: ast.expr | None) -> bool:
    kinds = (ast.Constant, ast.Tuple, ast.Name, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context)
    return value is None or all(isinstance(node, kinds) for node in ast.walk(value))
