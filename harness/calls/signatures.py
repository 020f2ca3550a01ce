"""What the reference's source says about the things that tests call."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from harness.assignment.syntax import FUNCTIONS, parse_sources
from harness.calls.values import Named, is_number
from harness.files import Files, module_name

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_PLAIN_TYPES = (type(None), bool, int, float, str)


class Signature(NamedTuple):
    """A function or method of the reference."""

    file: str
    function: str  # `add`, `Stack.push` or `Stack.__init__`.
    parameters: tuple[str, ...]  # Those that can be passed by position, without `self`.
    defaults: tuple[tuple[str, Any], ...] = ()  # Each parameter whose default is None, a number or a text, with that.
    texts: frozenset[str] = frozenset()  # Those that its file has as constants.

    def parameter(self, key: int | str) -> str:
        """The name of the parameter that gets the argument with this position or keyword."""
        if isinstance(key, str):
            return key
        if key < len(self.parameters):
            return self.parameters[key]
        return f"argument {key + 1}"

    def position(self, key: int | str) -> int:
        """The position of the argument with this position or keyword, or -1 if it can only be passed by keyword."""
        if isinstance(key, int):
            return key
        if key in self.parameters:
            return self.parameters.index(key)
        return -1


class Signatures:
    """An index of the reference's functions, and of the numbers in its source."""

    def __init__(self, solution: Files) -> None:
        self._by_callee: dict[Named, Signature] = {}
        numbers = set()
        for file, tree in parse_sources(solution).items():
            for signature in _signatures(file, tree):
                name = signature.function.removesuffix(".__init__")
                self._by_callee[Named(module_name(file), name)] = signature
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant) and is_number(node.value):
                    numbers.add(node.value)
        self.numbers: list[float] = sorted(numbers)  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[Named]:
        return iter(self._by_callee)

    def of(self, callee: Named) -> Signature:
        """Its signature. One that the source does not show, such as an inherited method's, has no file."""
        if callee in self._by_callee:
            return self._by_callee[callee]
        # A module may offer what it has imported from another.
        namesakes = [signature for other, signature in self._by_callee.items() if other.name == callee.name]
        if len(namesakes) == 1:
            return namesakes[0]
        return Signature("", callee.name, ())


def _signatures(file: str, tree: ast.Module) -> Iterator[Signature]:
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    texts = frozenset(value for value in constants if isinstance(value, str))
    for node in tree.body:
        if isinstance(node, FUNCTIONS):
            yield Signature(file, node.name, _parameters(node), _defaults(node), texts)
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, FUNCTIONS):
                    is_static = "staticmethod" in map(ast.unparse, member.decorator_list)
                    first = 0 if is_static else 1
                    name = f"{node.name}.{member.name}"
                    yield Signature(file, name, _parameters(member)[first:], _defaults(member), texts)


def _parameters(function: _Function) -> tuple[str, ...]:
    return tuple(parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args))


def _defaults(function: _Function) -> tuple[tuple[str, Any], ...]:
    arguments = function.args
    nodes: dict[str, ast.expr | None] = {}
    nodes.update(zip(reversed(_parameters(function)), reversed(arguments.defaults), strict=False))
    nodes.update(zip((parameter.arg for parameter in arguments.kwonlyargs), arguments.kw_defaults, strict=True))
    constants = {name: node.value for name, node in nodes.items() if isinstance(node, ast.Constant)}
    return tuple((name, value) for name, value in constants.items() if type(value) in _PLAIN_TYPES)
