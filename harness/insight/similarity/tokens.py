"""One statement as a row of tokens, in which layout, comments and annotations leave no trace."""

import ast
import builtins
import keyword
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from harness.insight.similarity.spellings import usual_spelling

# `_` is a builtin only in an interactive session.
_BUILTINS = frozenset(name for name in vars(builtins) if not name.startswith("_"))
_BUILTIN_METHODS = frozenset(name for kind in (list, dict, set, str) for name in dir(kind))
_WITHOUT_EFFECT = frozenset(
    [
        "abs",
        "bool",
        "dict",
        "enumerate",
        "float",
        "int",
        "len",
        "list",
        "max",
        "min",
        "range",
        "set",
        "sorted",
        "str",
        "sum",
        "tuple",
    ]
)
_WORD = re.compile(r"\w+|[^\w\s]")
_LEFT_OUT_FIELDS = frozenset(["annotation", "returns", "type_params", "ctx", "handlers", "finalbody", "cases"])
_EFFECTS = (ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)


class ChosenName(str):
    """A name that a student can change at will. Only where it recurs matters, not how it is spelled."""

    __slots__ = ()


@dataclass
class Tokens:
    """The tokens of a simple statement, or of the header of a compound one."""

    row: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # Strings of several words. One token stands for any of them.
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    has_effect: bool = False  # It may do more than give values to the names in `writes`.


def word_tokens(line: str) -> Tokens:
    """The tokens of a line that Python cannot parse."""
    tokens = Tokens(has_effect=True)
    for word in _WORD.findall(line.partition("#")[0]):
        if word.isidentifier() and not keyword.iskeyword(word) and word not in _BUILTINS:
            word = ChosenName(word)
            tokens.reads.add(word)
        tokens.row.append(word)
    return tokens


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The variables, parameters, functions and classes that these nodes define."""
    names = set()
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
    return names


class Tokenizer:
    """Makes tokens of the statements of one scope."""

    def __init__(self, variables: Collection[str], attributes: Collection[str]) -> None:
        """Both are what the submission itself defines. Python's and libraries' names are kept as they are."""
        self._variables = variables
        self._attributes = attributes

    def tokens(self, statement: ast.AST) -> Tokens:
        tokens = Tokens()
        waiting = [statement]
        while waiting:  # No recursion, since an expression may be nested very deeply.
            node = usual_spelling(waiting.pop())
            waiting += reversed(self._add(node, tokens))
        return tokens

    def _add(self, node: ast.AST, tokens: Tokens) -> list[ast.AST]:
        """Add the node's own token, and return the nodes that follow it."""
        match node:
            case ast.Name():
                self._add_name(node, tokens)
                return []
            case ast.Constant(value=value):
                _add_constant(value, tokens)
                return []
            case ast.Call(func=ast.Attribute(attr=method, value=owner)) if method in _BUILTIN_METHODS:
                tokens.row.append(f".{method}()")
                tokens.has_effect = True
                return [owner, *node.args, *node.keywords]
            case ast.Attribute(attr=attribute) if attribute in self._attributes:
                tokens.row.append(ChosenName(f".{attribute}"))
            case ast.Attribute(attr=attribute):
                tokens.row.append(f".{attribute}")
            case ast.arg(arg=name):
                tokens.row.append(ChosenName(name))
                tokens.writes.add(name)
            case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Compare() | ast.Expr() | ast.arguments():
                pass  # What they hold says all.
            case _:
                tokens.row.append(type(node).__name__)
        tokens.has_effect |= self._has_effect(node)
        return _children(node)

    def _add_name(self, node: ast.Name, tokens: Tokens) -> None:
        if node.id in _BUILTINS and node.id not in self._variables:
            tokens.row.append(node.id)
            return
        tokens.row.append(ChosenName(node.id))
        if isinstance(node.ctx, ast.Load):
            tokens.reads.add(node.id)
        else:
            tokens.writes.add(node.id)

    def _has_effect(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(func=ast.Name(id=name)):
                return name not in _WITHOUT_EFFECT or name in self._variables
            case ast.Call():
                return True
            case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
                return not isinstance(context, ast.Load)
        return isinstance(node, _EFFECTS)


def _add_constant(value: object, tokens: Tokens) -> None:
    if isinstance(value, str) and " " in value.strip():
        tokens.row.append("message")
        tokens.messages.append(value)
    elif isinstance(value, int):
        tokens.row.append(hex(value))  # `repr` refuses a very long number.
    else:
        tokens.row.append(ascii(value))


def _children(node: ast.AST) -> list[ast.AST]:
    """What a node holds, but for annotations and the statements under it."""
    children = []
    for name, value in ast.iter_fields(node):
        if name in _LEFT_OUT_FIELDS:
            continue
        if isinstance(value, ast.AST):
            children.append(value)
        elif isinstance(value, list):
            children += [item for item in value if isinstance(item, ast.AST) and not isinstance(item, ast.stmt)]
    return children
