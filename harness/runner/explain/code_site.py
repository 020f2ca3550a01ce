"""A statement in a test's file together with its frame, so that its names can be traced back. It calls nothing."""

import ast
import inspect
import itertools
import sys
from collections.abc import Iterator, Sequence
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from harness.bridge.interpreter.parsed_files import parsed_file
from harness.bridge.test_side.call_log import CallOrigin
from harness.bridge.test_side.stand_ins import StandInMethod, StandInType

UNKNOWN: Any = object()  # Stands for a value that cannot be had without running something.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = ("body", "orelse", "finalbody")
# An expression that is made of these alone has no call in it, so it may be evaluated a second time.
_HARMLESS_NODES = (
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Subscript, ast.Slice),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context),
)


class FramePosition(NamedTuple):
    """A frame, and how far it had got."""

    frame: FrameType
    line: int
    instruction: int


class Assigned(NamedTuple):
    """The expression from which a name got its value."""

    expression: ast.expr
    site: "CodeSite"
    is_whole: bool  # Otherwise the name got a part of that value, as in a `for`.


class CodeSite:
    """One statement that a test was running, or had run."""

    def __init__(self, frame: FrameType, path: Sequence[ast.AST], caller: "CodeSite | None") -> None:
        """`path` leads from the file's module to the statement."""
        self.frame = frame
        self.path = path
        self.caller = caller
        self.statement: Any = path[-1]
        functions = [node for node in path[:-1] if isinstance(node, _FUNCTIONS)]
        self.function = functions[-1] if functions else None

    @classmethod
    def innermost(cls, positions: Sequence[FramePosition]) -> "CodeSite | None":
        """The site of the last of these frames, which are given from the outermost."""
        site = None
        for position in positions:
            if not position.frame.f_code.co_name.startswith("<") or site is None:  # As in "<listcomp>".
                path = _path_to(position)
                site = cls(position.frame, path, site) if len(path) > 1 else None
        return site

    def value_of(self, node: ast.AST) -> Any:
        """The present value of a name, or of an attribute that is simply stored; or UNKNOWN."""
        if isinstance(node, ast.Name):
            for namespace in (self.frame.f_locals, self.frame.f_globals, self.frame.f_builtins):
                if node.id in namespace:
                    return namespace[node.id]
        if isinstance(node, ast.Attribute):
            owner = self.value_of(node.value)
            if owner is not UNKNOWN and not is_stand_in(owner):
                return inspect.getattr_static(owner, node.attr, UNKNOWN)
        return UNKNOWN

    def harmless_value(self, expression: ast.expr) -> Any:
        """The value of an expression that has no call in it, or UNKNOWN."""
        if not all(isinstance(node, _HARMLESS_NODES) for node in ast.walk(expression)):
            return UNKNOWN
        code = compile(ast.Expression(expression), "<expected>", "eval")
        try:
            return eval(code, self.frame.f_globals, dict(self.frame.f_locals))
        except Exception:
            return UNKNOWN

    def function_name(self, call: ast.Call) -> str:
        """The name of what is called, even if the test knows it by another."""
        function = self.value_of(call.func)
        if isinstance(function, (type, FunctionType, StandInMethod)):
            return function.__name__
        return called_name(call)

    def earlier_statements(self) -> Iterator[ast.stmt]:
        """Those before this one in its function, and before each block that it lies in."""
        start = self.path.index(self.function) if self.function else 0
        for parent, child in itertools.pairwise(self.path[start:]):
            for block in _blocks(parent):
                if child in block:
                    yield from block[: block.index(child)]

    def set_up_statements(self) -> list[ast.stmt]:
        """Those of the `setUp` or `setup_method` in this one's class."""
        classes = [node for node in self.path if isinstance(node, ast.ClassDef)]
        for method in classes[-1].body if classes else []:
            match method:
                case ast.FunctionDef(name="setUp" | "setup_method", body=body) if method is not self.function:
                    return body
        return []

    def assigned_attribute(self, attribute: ast.Attribute) -> ast.expr | None:
        """The expression that this test, or its set-up, last assigned to an attribute such as `self.deck`."""
        for statement in reversed([*self.set_up_statements(), *self.earlier_statements()]):
            if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == ast.unparse(attribute):
                return statement.value
        return None

    def following(self) -> "CodeSite | None":
        """The site of the next statement in this one's block."""
        for block in _blocks(self.path[-2]):
            for statement, after in itertools.pairwise(block):
                if statement is self.statement:
                    return CodeSite(self.frame, [*self.path[:-1], after], self.caller)
        return None

    def assigned(self, name: str) -> Assigned | None:
        """Where a local name last got its value: in this function, or as an argument in the one that called it."""
        if self.function is None:
            return None
        latest = None
        for path in _statement_paths([self.path[0]], self.function):
            statement: Any = path[-1]
            if (statement.lineno, statement.col_offset) < (self.statement.lineno, self.statement.col_offset):
                site = CodeSite(self.frame, path, self.caller)
                for target, expression, is_whole in _bindings(statement):
                    if name in names_in(target):
                        latest = Assigned(expression, site, is_whole and isinstance(target, ast.Name))
        return latest or self._argument(name) or self._fixture(name)

    def _fixture(self, name: str) -> Assigned | None:
        """What the fixture of this name in the same file gives, if the function asks for it."""
        is_parameter = self.function and name in (parameter.arg for parameter in self.function.args.args)
        fixture = fixtures_in(self.path[0]).get(name) if is_parameter and self.caller is None else None
        if fixture is None or fixture is self.function:
            return None
        for statement in fixture.body:
            if value := given_value(statement):
                return Assigned(value, CodeSite(self.frame, [self.path[0], fixture, statement], None), is_whole=True)
        return None

    def _argument(self, name: str) -> Assigned | None:
        if self.caller is None or self.function is None:
            return None
        calls = [call for call in calls_in(self.caller.statement) if called_name(call) == self.function.name]
        parameters = [parameter.arg for parameter in self.function.args.args if parameter.arg != "self"]
        if len(calls) != 1 or any(isinstance(argument, ast.Starred) for argument in calls[0].args):
            return None
        arguments: dict[str | None, ast.expr] = dict(zip(parameters, calls[0].args, strict=False))
        arguments |= {keyword.arg: keyword.value for keyword in calls[0].keywords}
        if name not in arguments:
            return None
        return Assigned(arguments[name], self.caller, is_whole=True)


def is_stand_in(value: object) -> bool:
    """Whether this stands for one of the student's objects, classes or modules."""
    kind = type(value)
    if issubclass(kind, ModuleType):
        return kind is not ModuleType and kind.__module__.startswith("harness.")
    return isinstance(kind, StandInType) or issubclass(kind, StandInType)


def fixtures_in(module: ast.AST) -> dict[str, ast.FunctionDef]:
    functions = [node for node in ast.iter_child_nodes(module) if isinstance(node, ast.FunctionDef)]
    return {node.name: node for node in functions if "fixture" in "".join(map(ast.unparse, node.decorator_list))}


def given_value(statement: ast.stmt) -> ast.expr | None:
    """What a `return` or a `yield` gives."""
    match statement:
        case ast.Return(value=value) | ast.Expr(value=ast.Yield(value=value)):
            return value or ast.Constant(None)
    return None


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def inner_variables(node: ast.AST) -> set[str]:
    """The names that the node binds anywhere inside itself."""
    names = set()
    for inner in ast.walk(node):
        match inner:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
    return names


def line_of(origin: CallOrigin) -> int | None:
    """The line at which a call across the bridge was made."""
    lines = origin.code.co_lines() if origin.code else []
    return next((line for start, end, line in lines if start <= origin.instruction < end), None)


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Call)]


def called_name(call: ast.Call) -> str:
    """The last word before the call's parentheses."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _path_to(position: FramePosition) -> list[ast.AST]:
    code = position.frame.f_code
    column = None
    if sys.version_info >= (3, 11):  # This tells statements on one line apart.
        line, _, column, _ = next(itertools.islice(code.co_positions(), position.instruction // 2, None))
        column = column if line == position.line else None
    path: list[ast.AST] = [parsed_file(code.co_filename)]
    while inner := [child for child in _children(path[-1]) if _covers(child, position.line, column)]:
        path.append(inner[-1])
    return path


def _covers(statement: Any, line: int, column: int | None) -> bool:
    if column is not None and (line, column) < (statement.lineno, statement.col_offset):
        return False
    return bool(statement.lineno <= line <= statement.end_lineno)


def _blocks(node: ast.AST) -> list[list[Any]]:
    blocks = [getattr(node, name, None) for name in (*_BLOCKS, "handlers")]
    return [block for block in blocks if isinstance(block, list)]


def _children(node: ast.AST) -> list[ast.AST]:
    return [child for block in _blocks(node) for child in block]


def _statement_paths(start: list[ast.AST], node: ast.AST) -> Iterator[list[ast.AST]]:
    """The path to each statement in a function, in order."""
    for child in _children(node):
        yield [*start, node, child]
        if not isinstance(child, (*_FUNCTIONS, ast.ClassDef)):
            yield from _statement_paths([*start, node], child)


def _bindings(statement: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """Each target of a statement, the expression that it is bound from, and whether it gets just that value."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(targets) == len(values):
            yield from zip(targets, values, itertools.repeat(True))
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value) if all(map(_is_name, targets)):
            for index, target in enumerate(targets):
                yield target, ast.Subscript(value, ast.Constant(index), ast.Load()), True
        case ast.Assign(targets=targets, value=value):
            yield from ((target, value, True) for target in targets if not _is_part(target))
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value, True
        case ast.For(target=ast.Tuple(elts=targets), iter=ast.Call(func=ast.Name(id="zip"), args=sources)):
            yield from zip(targets, sources, itertools.repeat(False))
        case ast.For(target=ast.Tuple(elts=targets), iter=ast.List(elts=rows) | ast.Tuple(elts=rows)) if all(
            isinstance(row, ast.Tuple) for row in rows
        ):
            columns = zip(*(getattr(row, "elts", []) for row in rows), strict=False)
            yield from (
                (target, ast.List(list(column)), False) for target, column in zip(targets, columns, strict=False)
            )
        case ast.AugAssign(target=target, value=value) | ast.For(target=target, iter=value):
            yield target, value, False
        case ast.With(items=items):
            yield from ((item.optional_vars, item.context_expr, False) for item in items if item.optional_vars)


def _is_name(target: ast.expr) -> bool:
    return isinstance(target, ast.Name)


def _is_part(target: ast.expr) -> bool:
    return isinstance(target, (ast.Attribute, ast.Subscript))


def is_own_attribute(node: ast.AST) -> bool:
    """Whether this is an attribute of the test's own object, as in `self.deck`."""
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("self", "cls")
