"""Finds banned functions, methods, containers and modules, however they are spelled."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.assignment.model import StyleRule
from harness.assignment.style_rules import BANNED
from harness.parts.style.nodes import line_of
from harness.parts.style.scopes import Scopes, text_argument
from harness.parts.style.source import Unreadable, read_source
from harness.results.details import Finding

_LITERALS: dict[type, str] = {ast.Set: "set", ast.SetComp: "set", ast.Dict: "dict", ast.DictComp: "dict"}
_CONTAINER_MAKERS = {
    "set": ("builtins.set", "builtins.frozenset", "weakref.WeakSet"),
    "dict": (
        "builtins.dict",
        "collections.Counter",
        "collections.OrderedDict",
        "collections.defaultdict",
        "collections.ChainMap",
        "collections.UserDict",
    ),
}
# These are for annotations, but calling one makes the real thing.
_CALLABLE_HINTS = {f"typing.{name}" for name in ("Counter", "OrderedDict", "DefaultDict", "ChainMap")}
_ABSTRACT_TYPES = "collections.abc"  # It has no containers, and annotations need it.
_MAX_STAR_IMPORTS = 20  # The rest are not looked at, which bounds the work.


def _within(dotted: str, outer: str) -> bool:
    """Whether a dotted name is `outer` or lies in it."""
    return f"{dotted}.".startswith(f"{outer}.")


def _container_cause(container: str) -> str:
    return f"Making a {container} is banned"


_CONTAINER_CAUSES = {_container_cause(container) for container in _CONTAINER_MAKERS}


def banned_findings(scopes: Scopes, rule: StyleRule, local: Mapping[str, Scopes]) -> Iterator[Finding]:
    """The banned constructs in one file. `local` has the student's modules and the provided ones, by name."""
    search = _BanSearch(scopes, rule, local)
    found = {(line_of(node), cause) for node, cause in search.causes() if cause}
    for line, cause in sorted(found):
        message = f"{cause} in this assignment."
        yield Finding(file=scopes.source.name, line=line, rule=BANNED, message=message, banned=True)


@dataclass
class _BanSearch:
    """A search of one file for banned constructs.

    A cause is a clause such as "`sorted` is banned". It is empty where nothing is wrong.
    """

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
            if _LITERALS.get(type(node)) in self.rule.banned:
                yield node, _container_cause(_LITERALS[type(node)])
            elif isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Load):
                yield node, self._use(node)
            elif isinstance(node, ast.Call):
                yield node, self._call(node)

    def _module(self, dotted: str) -> str:
        for module in self.rule.banned_modules:
            is_exempt = _within(dotted, _ABSTRACT_TYPES) and not _within(module, _ABSTRACT_TYPES)
            is_banned = _within(dotted, module) or _within(dotted, f"_{module}")  # `_heapq` is heapq.
            if is_banned and not is_exempt:
                return f"The module `{module}` is banned"
        return ""

    @cached_property
    def _functions(self) -> dict[str, str]:
        """The cause for each banned function, by its dotted name."""
        causes: dict[str, str] = {}
        for name in self.rule.banned:
            if name in _CONTAINER_MAKERS:
                causes |= dict.fromkeys(_CONTAINER_MAKERS[name], _container_cause(name))
            elif not name.startswith("."):
                dotted = name if "." in name else f"builtins.{name}"
                causes[dotted] = f"`{name}` is banned"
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
        if cause in _CONTAINER_CAUSES and self._is_only_a_type(node):
            return ""
        return cause

    def _through_star(self, name: str) -> str:
        """The dotted name that a `from ... import *` gives this name, as far as we can tell."""
        for module in dict.fromkeys(self.scopes.starred[:_MAX_STAR_IMPORTS]):
            other = self.local.get(module)
            is_defined_there = other and (other.source.tree, name) in other.bindings
            if is_defined_there or self._function(f"{module}.{name}"):
                return f"{module}.{name}"
        return ""

    def _is_only_a_type(self, node: ast.AST) -> bool:
        """Whether this use of a container's type makes none.

        Such are `isinstance(x, dict)`, `type(x) is dict` and `Counts = dict[int, int]`.
        """
        parents = self.scopes.source.parents
        parent = parents[node]
        while isinstance(parent, (ast.Tuple, ast.BinOp)):
            node = parent
            parent = parents[node]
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
        if cause := self._function(self.scopes.resolve(node)):  # `getattr(builtins, "sorted")`
            return cause
        # This also finds a container that is made through an alias of its type, which was not reported.
        cause = self._function(function)
        is_own = isinstance(node.func, ast.Name) and self._through_star(node.func.id)
        if cause in _CONTAINER_CAUSES and not is_own:
            return cause
        return ""

    def _evaluated(self, code: str) -> str:
        """The first cause in the text that is given to `eval` or `exec`."""
        if not 0 < len(code) <= self.eval_budget:
            return ""
        self.eval_budget -= len(code)
        data = code.strip().encode("utf-8", "replace")
        try:
            inner = Scopes(read_source(self.scopes.source.name, data))
        except Unreadable:
            return ""
        search = _BanSearch(inner, self.rule, self.local, eval_budget=0)
        return next((cause for _, cause in search.causes() if cause), "")

    def _is_own_method(self, node: ast.Attribute) -> bool:
        """Whether this is a method of the student's own, which only shares a banned one's name.

        Without types this is a judgement, and where it is open the student gets the benefit.
        """
        owner = self.scopes.resolve(node.value)
        if owner in self.local:
            return True
        if node.attr not in self._own_attributes or owner.startswith("builtins."):
            return False
        return not _makes_list(node.value) and _variable(node.value) not in self._list_variables

    @cached_property
    def _own_attributes(self) -> set[str]:
        """What the classes in this file, and in the local modules that it imports, define."""
        imported = set()
        for _, dotted in self.scopes.imports():
            imported |= {dotted, dotted.rpartition(".")[0]}
        modules = [self.local[name] for name in imported if name in self.local]
        names = set()
        for scopes in [self.scopes, *modules]:
            names |= {name for scope, name in scopes.bindings if isinstance(scope, ast.ClassDef)}
            attributes = (node for node in scopes.source.nodes if isinstance(node, ast.Attribute))
            names |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        return names

    @cached_property
    def _list_variables(self) -> set[str]:
        """The variables and attributes that are clearly given a list."""
        names: set[str] = set()
        for node in self.scopes.source.nodes:
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and _makes_list(node.value):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                names.update(map(_variable, targets))
        return names - {""}


def _variable(node: ast.AST) -> str:
    """`cards` for that variable, `.cards` for such an attribute of anything, and otherwise nothing."""
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    if isinstance(node, ast.Name):
        return node.id
    return ""


def _makes_list(node: ast.AST | None) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.left, ast.List) or isinstance(node.right, ast.List)
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    if isinstance(node, ast.Call):
        return _variable(node.func) == "list"
    return isinstance(node, (ast.List, ast.ListComp))
