"""What each name in a file refers to: a built-in, something imported, or the student's own."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from harness.files import module_name
from harness.parts.style.source import COMPREHENSIONS, FUNCTIONS, Source, line_of

_SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, *COMPREHENSIONS)
_IMPORTERS = {"builtins.__import__", "importlib.import_module", "importlib.__import__"}
_MAX_STEPS = 12  # Through aliases of aliases, which may form a circle.


@dataclass(frozen=True)
class Binding:
    node: ast.AST
    imported: str = ""  # The dotted name, for an import.
    value: ast.expr | None = None  # For a plain assignment.


def text_argument(call: ast.Call, position: int, keyword: str = "") -> str:
    """An argument that is a literal string, or else nothing."""
    given = [*call.args[position : position + 1], *(item.value for item in call.keywords if item.arg == keyword)]
    value = given[0].value if given and isinstance(given[0], ast.Constant) else None
    return value if isinstance(value, str) else ""


class Scopes:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.scope_of: dict[ast.AST, ast.AST] = {source.tree: source.tree}
        self.bindings: dict[tuple[ast.AST, str], list[Binding]] = defaultdict(list)
        self.starred: list[str] = []  # Modules that `from ... import *` names.
        self.annotations: set[ast.AST] = set()  # Every node inside an annotation.
        self._globals: set[tuple[ast.AST, str]] = set()
        self._resolved: dict[ast.AST, str] = {}
        for node in source.nodes[1:]:
            self._place(node, source.parents[node])
        for node in source.nodes:
            for name, binding in self._bound_by(node):
                self.bindings[self._home(node, name), name].append(binding)

    def _place(self, node: ast.AST, parent: ast.AST) -> None:
        # Defaults, decorators and bases are evaluated outside the definition that they belong to.
        inside = isinstance(parent, COMPREHENSIONS) or (
            isinstance(parent, _SCOPES) and (isinstance(node, ast.stmt) or node is getattr(parent, "body", None))
        )
        self.scope_of[node] = parent if inside else self.scope_of[parent]
        hints = (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        if parent in self.annotations or node in hints:
            self.annotations.add(node)
        if isinstance(node, ast.Global):
            self._globals.update((self.scope_of[node], name) for name in node.names)

    def _home(self, node: ast.AST, name: str) -> ast.AST:
        if isinstance(node, ast.arg):
            return self.source.parents[self.source.parents[node]]
        scope = self.scope_of[node]
        if isinstance(self.source.parents.get(node), ast.NamedExpr):
            while isinstance(scope, COMPREHENSIONS):
                scope = self.scope_of[scope]
        return self.source.tree if (scope, name) in self._globals else scope

    def _bound_by(self, node: ast.AST) -> Iterator[tuple[str, Binding]]:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                parent = self.source.parents[node]
                plain = isinstance(parent, (ast.Assign, ast.AnnAssign, ast.NamedExpr))
                yield node.id, Binding(node, value=vars(parent)["value"] if plain else None)
        elif isinstance(node, ast.arg):
            yield node.arg, Binding(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, Binding(node, alias.name if alias.asname else top)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if alias.name == "*":
                    self.starred.append(self._base(node))
                else:
                    yield alias.asname or alias.name, Binding(node, f"{self._base(node)}.{alias.name}".lstrip("."))
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            yield node.name, Binding(node)

    def _base(self, node: ast.ImportFrom) -> str:
        package = self.source.name.split("/")[: -node.level] if node.level else []
        return ".".join([*package, *filter(None, [node.module])])

    def lookup(self, node: ast.Name) -> list[Binding]:
        """The bindings that a use of a name may see. There are none for a built-in."""
        home = scope = self.scope_of[node]
        while True:
            found = self.bindings.get((scope, node.id), [])
            if scope is home and isinstance(scope, (ast.Module, ast.ClassDef)):
                # These run from the top down, so `sorted = sorted` reads the built-in.
                found = found if any(self._is_before(binding, node) for binding in found[:20]) else []
            elif isinstance(scope, ast.ClassDef):
                found = []
            if found or scope is self.source.tree:
                return found
            scope = self.scope_of[scope]

    def _is_before(self, binding: Binding, use: ast.Name) -> bool:
        if self.scope_of[binding.node] is not self.scope_of[use]:  # Through `global`, at a time that we cannot tell.
            return True
        made = binding.value or binding.node
        end = (getattr(made, "end_lineno", 0), getattr(made, "end_col_offset", 0))
        return (line_of(made), 0) <= (use.lineno, 0) if made is binding.node else end <= (use.lineno, use.col_offset)

    def resolve(self, node: ast.AST, steps: int = _MAX_STEPS) -> str:
        """The dotted name that an expression stands for, such as `builtins.sorted`, or nothing if it is unknown."""
        if node not in self._resolved and steps:
            self._resolved[node] = ""
            self._resolved[node] = self._resolve(node, steps - 1)
        return self._resolved.get(node, "")

    def _resolve(self, node: ast.AST, steps: int) -> str:
        if isinstance(node, ast.Name):
            found = self.lookup(node)[:20]
            if not found:
                return "builtins" if node.id == "__builtins__" else f"builtins.{node.id}"
            meanings = (item.imported or (self.resolve(item.value, steps) if item.value else "") for item in found)
            return next(filter(None, meanings), "")
        if isinstance(node, ast.Attribute):
            base = self.resolve(node.value, steps)
            return base if node.attr == "__dict__" else base and f"{base}.{node.attr}"
        if isinstance(node, ast.Subscript):  # `__builtins__["sorted"]`, or a type such as `dict[int, int]`.
            base, key = self.resolve(node.value, steps), getattr(node.slice, "value", None)
            return f"{base}.{key}" if base and isinstance(key, str) else base
        if isinstance(node, ast.Call):
            function = self.resolve(node.func, steps)
            if function in _IMPORTERS:
                return text_argument(node, 0, "name")
            if function == "builtins.getattr" and text_argument(node, 1):
                base = self.resolve(node.args[0], steps)
                return base and f"{base}.{text_argument(node, 1)}"
        return ""

    def imports(self) -> Iterator[tuple[ast.AST, str]]:
        """Each import, with the dotted name of the module or of what is taken from it."""
        for node in self.source.nodes:
            if isinstance(node, ast.Import):
                yield from ((node, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((node, f"{self._base(node)}.{alias.name}".strip(".*")) for alias in node.names)
            elif isinstance(node, ast.Call) and self.resolve(node.func) in _IMPORTERS:
                yield node, text_argument(node, 0, "name")

    @property
    def module(self) -> str:
        return module_name(self.source.name)
