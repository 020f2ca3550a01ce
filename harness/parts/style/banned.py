"""Finds banned functions, methods, containers and modules, however they are spelled."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.assignment.model import StyleRule
from harness.parts.style.rules import BANNED
from harness.parts.style.scopes import Scopes, text_argument
from harness.parts.style.source import Unreadable, line_of, read_source
from harness.results.details import Finding

_DISPLAYS: dict[type, str] = {ast.Set: "set", ast.SetComp: "set", ast.Dict: "dict", ast.DictComp: "dict"}
_MAKERS = {
    "set": ("builtins.set", "builtins.frozenset", "weakref.WeakSet"),
    "dict": (
        "builtins.dict",
        *(f"collections.{name}" for name in ("Counter", "OrderedDict", "defaultdict", "ChainMap", "UserDict")),
    ),
}
# These are for annotations, but calling one makes the real thing.
_CALLABLE_HINTS = {f"typing.{name}" for name in ("Counter", "OrderedDict", "DefaultDict", "ChainMap")}
_ONLY_TYPES = "collections.abc"  # It has no containers, and annotations need it.


def _within(dotted: str, outer: str) -> bool:
    return f"{dotted}.".startswith(f"{outer}.")


def banned_findings(scopes: Scopes, rule: StyleRule, local: Mapping[str, Scopes]) -> list[Finding]:
    """`local` has the student's modules and the provided ones, by name."""
    found = {(line_of(node), cause) for node, cause in _Search(scopes, rule, local).causes() if cause}
    return [
        Finding(file=scopes.source.name, line=line, rule=BANNED, message=f"{cause} in this assignment.", banned=True)
        for line, cause in sorted(found)
    ]


@dataclass
class _Search:
    scopes: Scopes
    rule: StyleRule
    local: Mapping[str, Scopes]
    eval_budget: int = 20_000  # How much more text inside `eval("...")` is read as code.

    def causes(self) -> Iterator[tuple[ast.AST, str]]:
        for node, dotted in self.scopes.imports():
            yield node, self._module(dotted) or self._function(dotted)
        for node in self.scopes.source.nodes:
            if node in self.scopes.annotations:
                continue
            if _DISPLAYS.get(type(node)) in self.rule.banned:
                yield node, f"Making a {_DISPLAYS[type(node)]} is banned"
            elif isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Load):
                yield node, self._use(node)
            elif isinstance(node, ast.Call):
                yield node, self._call(node)

    def _module(self, dotted: str) -> str:
        for module in self.rule.banned_modules:
            is_exempt = _within(dotted, _ONLY_TYPES) and not _within(module, _ONLY_TYPES)
            if (_within(dotted, module) or _within(dotted, f"_{module}")) and not is_exempt:  # `_heapq` is heapq.
                return f"The module `{module}` is banned"
        return ""

    @cached_property
    def _functions(self) -> dict[str, str]:
        causes: dict[str, str] = {}
        for name in self.rule.banned:
            if name in _MAKERS:
                causes |= dict.fromkeys(_MAKERS[name], f"Making a {name} is banned")
            elif not name.startswith("."):
                causes[name if "." in name else f"builtins.{name}"] = f"`{name}` is banned"
        return causes

    def _function(self, dotted: str) -> str:
        return self._functions.get(dotted, "")

    def _use(self, node: ast.Name | ast.Attribute | ast.Subscript) -> str:
        if isinstance(node, ast.Attribute) and f".{node.attr}" in self.rule.banned and not self._is_own_method(node):
            return f"`.{node.attr}()` is banned"
        dotted = self.scopes.resolve(node)
        if isinstance(node, ast.Name):
            if self.scopes.lookup(node):  # An alias is reported where it is made.
                return ""
            dotted = self._through_star(node.id) or dotted
        elif dotted.startswith("collections.") and self._module(dotted):  # After `import collections.abc`.
            return self._module(dotted)
        cause = self._function(dotted)
        return "" if cause.startswith("Making") and self._is_only_a_type(node) else cause

    def _through_star(self, name: str) -> str:
        for module in dict.fromkeys(self.scopes.starred[:20]):
            other = self.local.get(module)
            if (other and (other.source.tree, name) in other.bindings) or self._function(f"{module}.{name}"):
                return f"{module}.{name}"
        return ""

    def _is_only_a_type(self, node: ast.AST) -> bool:
        """`isinstance(x, dict)`, `type(x) is dict` and `Counts = dict[int, int]` make nothing."""
        parents = self.scopes.source.parents
        parent = parents[node]
        while isinstance(parent, (ast.Tuple, ast.BinOp)):
            node, parent = parent, parents[parent]
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant):
            return not isinstance(parent, (ast.ClassDef, ast.Attribute))
        if isinstance(parent, ast.Call):
            checks = ("builtins.isinstance", "builtins.issubclass")
            return node is not parent.func and self.scopes.resolve(parent.func) in checks
        return isinstance(parent, (ast.Subscript, ast.Compare, ast.MatchClass))

    def _call(self, node: ast.Call) -> str:
        function = self.scopes.resolve(node.func)
        method = ""
        if function == "builtins.getattr":
            method = text_argument(node, 1)
        elif function in ("operator.methodcaller", "operator.attrgetter"):
            method = text_argument(node, 0)
        elif function in ("builtins.eval", "builtins.exec"):
            return self._evaluated(text_argument(node, 0))
        if f".{method}" in self.rule.banned:
            return f"`.{method}()` is banned"
        if function in _CALLABLE_HINTS:
            return self._function("builtins.dict")
        made = self._function(function)  # Also through an alias of a type, which was not reported.
        is_own = isinstance(node.func, ast.Name) and self._through_star(node.func.id)
        return self._function(self.scopes.resolve(node)) or (made if made.startswith("Making") and not is_own else "")

    def _evaluated(self, code: str) -> str:
        if not 0 < len(code) <= self.eval_budget:
            return ""
        self.eval_budget -= len(code)
        try:
            inner = Scopes(read_source(self.scopes.source.name, code.strip().encode("utf-8", "replace")))
        except Unreadable:
            return ""
        return next((cause for _, cause in _Search(inner, self.rule, self.local, 0).causes() if cause), "")

    def _is_own_method(self, node: ast.Attribute) -> bool:
        """Without types this is a judgement, and where it is open the student gets the benefit."""
        owner = self.scopes.resolve(node.value)
        if owner in self.local:
            return True
        if node.attr not in self._own_attributes or owner.startswith("builtins."):
            return False
        return not _is_container(node.value) and _variable(node.value) not in self._containers

    @cached_property
    def _own_attributes(self) -> set[str]:
        """What the classes in this file, and in the local modules that it imports, define."""
        imported = {name for _, dotted in self.scopes.imports() for name in (dotted, dotted.rpartition(".")[0])}
        names = set()
        for scopes in [self.scopes, *(self.local[name] for name in imported if name in self.local)]:
            names |= {name for scope, name in scopes.bindings if isinstance(scope, ast.ClassDef)}
            stores = (node for node in scopes.source.nodes if isinstance(node, ast.Attribute))
            names |= {node.attr for node in stores if isinstance(node.ctx, ast.Store)}
        return names

    @cached_property
    def _containers(self) -> set[str]:
        """The variables and attributes that are plainly lists or the like."""
        names: set[str] = set()
        for node in self.scopes.source.nodes:
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and _is_container(node.value):
                names.update(map(_variable, node.targets if isinstance(node, ast.Assign) else [node.target]))
        return names - {""}


def _variable(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else str(getattr(node, "id", ""))


def _is_container(node: ast.AST | None) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.left, ast.List) or isinstance(node.right, ast.List)
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    return isinstance(node, (ast.List, ast.ListComp)) or (isinstance(node, ast.Call) and _variable(node.func) == "list")
