"""What each name in a file refers to: a built-in, something imported, or the student's own."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from harness.assignment.syntax import FUNCTIONS
from harness.files import module_name
from harness.parts.style.nodes import COMPREHENSIONS, line_of
from harness.parts.style.source import Source

_SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, *COMPREHENSIONS)
_NAMED_NODES = (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
_IMPORTERS = {"builtins.__import__", "importlib.import_module", "importlib.__import__"}
_MAX_STEPS = 12  # Through aliases of aliases, which may form a circle.
_MAX_BINDINGS = 20  # Of one name. The rest are not looked at, which bounds the work.


@dataclass(frozen=True)
class Binding:
    """One place that gives a name a meaning: an assignment, a parameter, an import or a definition."""

    node: ast.AST
    imported: str = ""  # The dotted name, for an import.
    value: ast.expr | None = None  # For a simple assignment, such as `name = value`.


def text_argument(call: ast.Call, position: int, keyword: str = "") -> str:
    """An argument that is a literal string, or else nothing."""
    given = call.args[position : position + 1]
    given += [item.value for item in call.keywords if item.arg == keyword]
    if given and isinstance(given[0], ast.Constant) and isinstance(given[0].value, str):
        return given[0].value
    return ""


def _is_in_scope_of(parent: ast.AST, node: ast.AST) -> bool:
    """Whether the parent opens a scope, and this child of it lies inside."""
    if isinstance(parent, COMPREHENSIONS):
        return True
    # Defaults, decorators and bases are evaluated outside the definition that they belong to.
    is_body = isinstance(node, ast.stmt) or node is getattr(parent, "body", None)
    return isinstance(parent, _SCOPES) and is_body


class Scopes:
    """The scopes of one file, and the names that each binds. A scope is known by its node."""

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
                self.bindings[self._binding_scope(node, name), name].append(binding)

    def _place(self, node: ast.AST, parent: ast.AST) -> None:
        """Record the node's scope, and whether it is part of an annotation."""
        if _is_in_scope_of(parent, node):
            self.scope_of[node] = parent
        else:
            self.scope_of[node] = self.scope_of[parent]
        hints = (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        if parent in self.annotations or node in hints:
            self.annotations.add(node)
        if isinstance(node, ast.Global):
            self._globals.update((self.scope_of[node], name) for name in node.names)

    def _binding_scope(self, node: ast.AST, name: str) -> ast.AST:
        """The scope in which this node binds the name."""
        if isinstance(node, ast.arg):
            return self.source.parents[self.source.parents[node]]
        scope = self.scope_of[node]
        if isinstance(self.source.parents.get(node), ast.NamedExpr):
            while isinstance(scope, COMPREHENSIONS):
                scope = self.scope_of[scope]
        if (scope, name) in self._globals:
            return self.source.tree
        return scope

    def _bound_by(self, node: ast.AST) -> Iterator[tuple[str, Binding]]:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id, Binding(node, value=self._assigned_value(node))
        elif isinstance(node, ast.arg):
            yield node.arg, Binding(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if alias.asname:
                    yield alias.asname, Binding(node, imported=alias.name)
                else:
                    top = alias.name.partition(".")[0]
                    yield top, Binding(node, imported=top)
        elif isinstance(node, ast.ImportFrom):
            module = self._from_module(node)
            for alias in node.names:
                if alias.name == "*":
                    self.starred.append(module)
                else:
                    dotted = f"{module}.{alias.name}".lstrip(".")
                    yield alias.asname or alias.name, Binding(node, imported=dotted)
        elif isinstance(node, _NAMED_NODES) and node.name:
            yield node.name, Binding(node)

    def _assigned_value(self, target: ast.Name) -> ast.expr | None:
        parent = self.source.parents[target]
        if isinstance(parent, (ast.Assign, ast.AnnAssign, ast.NamedExpr)):
            return parent.value
        return None

    def _from_module(self, node: ast.ImportFrom) -> str:
        """The full name of the module after `from`, even if the import is relative."""
        parts = []
        if node.level:
            parts = self.source.name.split("/")[: -node.level]
        if node.module:
            parts.append(node.module)
        return ".".join(parts)

    def lookup(self, node: ast.Name) -> list[Binding]:
        """The bindings that a use of a name may see. There are none for a built-in."""
        home = scope = self.scope_of[node]
        while True:
            found = self.bindings.get((scope, node.id), [])
            if scope is home and isinstance(scope, (ast.Module, ast.ClassDef)):
                # These run from the top down, so `sorted = sorted` reads the built-in.
                if not any(self._is_before(binding, node) for binding in found[:_MAX_BINDINGS]):
                    found = []
            elif isinstance(scope, ast.ClassDef):  # A method does not see its class's names.
                found = []
            if found or scope is self.source.tree:
                return found
            scope = self.scope_of[scope]

    def _is_before(self, binding: Binding, use: ast.Name) -> bool:
        if self.scope_of[binding.node] is not self.scope_of[use]:  # Through `global`, at a time that we cannot tell.
            return True
        if binding.value is None:
            return line_of(binding.node) <= use.lineno
        end_of_value = (binding.value.end_lineno or 0, binding.value.end_col_offset or 0)
        return end_of_value <= (use.lineno, use.col_offset)

    def resolve(self, node: ast.AST, steps: int = _MAX_STEPS) -> str:
        """The dotted name that an expression stands for, such as `builtins.sorted`, or nothing if it is unknown."""
        if node not in self._resolved and steps:
            self._resolved[node] = ""  # For any circle that leads back here.
            self._resolved[node] = self._resolve(node, steps - 1)
        return self._resolved.get(node, "")

    def _resolve(self, node: ast.AST, steps: int) -> str:
        if isinstance(node, ast.Name):
            return self._resolve_name(node, steps)
        if isinstance(node, ast.Attribute):
            base = self.resolve(node.value, steps)
            if base and node.attr != "__dict__":
                return f"{base}.{node.attr}"
            return base
        if isinstance(node, ast.Subscript):
            base = self.resolve(node.value, steps)
            key = getattr(node.slice, "value", None)
            if base and isinstance(key, str):  # `__builtins__["sorted"]`
                return f"{base}.{key}"
            return base  # A type such as `dict[int, int]`.
        if isinstance(node, ast.Call):
            return self._resolve_call(node, steps)
        return ""

    def _resolve_name(self, node: ast.Name, steps: int) -> str:
        bindings = self.lookup(node)[:_MAX_BINDINGS]
        if not bindings:
            if node.id == "__builtins__":
                return "builtins"
            return f"builtins.{node.id}"
        for binding in bindings:
            if binding.imported:
                return binding.imported
            if binding.value and (meaning := self.resolve(binding.value, steps)):
                return meaning
        return ""

    def _resolve_call(self, node: ast.Call, steps: int) -> str:
        function = self.resolve(node.func, steps)
        if function in _IMPORTERS:
            return text_argument(node, 0, "name")
        if function == "builtins.getattr" and text_argument(node, 1):
            base = self.resolve(node.args[0], steps)
            if base:
                return f"{base}.{text_argument(node, 1)}"
        return ""

    def imports(self) -> Iterator[tuple[ast.AST, str]]:
        """Each import, with the dotted name of the module or of what is taken from it."""
        for node in self.source.nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield node, alias.name
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    yield node, f"{self._from_module(node)}.{alias.name}".strip(".*")
            elif isinstance(node, ast.Call) and self.resolve(node.func) in _IMPORTERS:
                yield node, text_argument(node, 0, "name")

    @property
    def module(self) -> str:
        return module_name(self.source.name)
