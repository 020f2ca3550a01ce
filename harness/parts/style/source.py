"""Untrusted source text as a syntax tree. Nothing here runs it, and nothing recurses over it."""

import ast
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source

from harness.text import shorten

LONGEST_NAME = 43  # In a message.
_LONGEST_ERROR = 103

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPERATORS = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop)
_MAX_CODE = 100_000  # Characters outside comments and plain strings: about 3,500 lines. More takes seconds to parse.
_MAX_DEPTH = 500
# Every closing quote is optional, so that no match is ever abandoned and the scan stays linear.
_PROSE = re.compile(
    r"""#[^\n]*|(?P<formatted>\b(?:[ft]r?|r[ft]))?(?P<quote>'''|\"\"\"|'|")(?:\\.|(?!(?P=quote)).)*(?P=quote)?""",
    re.DOTALL | re.IGNORECASE,
)


class Unreadable(Exception):
    """The message is a sentence for the student."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Python cannot read this file: {cause.rstrip('.')}.")
        self.line = line


class TooBig(Unreadable):
    def __init__(self) -> None:
        Exception.__init__(self, "This file is too long, or nested too deeply, to be checked for style.")
        self.line = 1


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    lines: list[str]
    tree: ast.Module
    nodes: list[ast.AST]  # Parents come before their children.
    parents: dict[ast.AST, ast.AST]


def read_source(name: str, data: bytes) -> Source:
    text, tree = _parse(data)
    nodes: list[ast.AST] = []
    parents: dict[ast.AST, ast.AST] = {}
    level: list[ast.AST] = [tree]
    depth = 0
    while level:
        nodes += level
        below = [(child, node) for node in level for child in children(node)]
        parents.update(below)
        level, depth = [child for child, _ in below], depth + 1
        if depth > _MAX_DEPTH or len(nodes) > 2 * _MAX_CODE:
            raise TooBig
    return Source(name, text, text.split("\n"), tree, nodes, parents)


def children(node: ast.AST) -> list[ast.AST]:
    if type(node) in (ast.Name, ast.Constant):  # Half of all nodes.
        return []
    found = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context))
    # The parser shares one object among all uses of an operator, which would then have many parents.
    return [type(child)() if isinstance(child, _OPERATORS) else child for child in found]


def _parse(data: bytes) -> tuple[str, ast.Module]:
    if b"\0" in data:
        raise Unreadable(data.count(b"\n", 0, data.index(b"\0")) + 1, "it holds a null byte")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            text = decode_source(data)
            if len(text) > _MAX_CODE and _code_length(text) > _MAX_CODE:
                raise TooBig
            if sys.version_info < (3, 11):  # There ast.parse crashes on a very long `1 + 1 + ...`, and this raises.
                symtable.symtable(text, "submission", "exec")
            return text, ast.parse(text)
    except SyntaxError as error:
        raise Unreadable(max(error.lineno or 1, 1), shorten(error.msg, _LONGEST_ERROR)) from None
    except (ValueError, LookupError):
        raise Unreadable(1, "it is not UTF-8 text") from None
    except (RecursionError, MemoryError):
        raise TooBig from None


def _code_length(text: str) -> int:
    def stand_in(match: re.Match[str]) -> str:
        # All of an f-string counts: Python takes quadratic time over a long one.
        return "f" * len(match[0]) if match["formatted"] else match["quote"] or ""

    return sum(map(len, _PROSE.sub(stand_in, text).split()))


def line_of(node: ast.AST) -> int:
    return int(getattr(node, "lineno", 1))


def is_text(node: ast.AST) -> bool:
    """A docstring, `...` or another constant that stands alone and does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly under a statement, in the order of the text."""
    for name in ("body", "handlers", "cases", "orelse", "finalbody"):
        block = getattr(node, name, None)
        if block and isinstance(block, list):
            yield from [block] if isinstance(block[0], ast.stmt) else (clause.body for clause in block)


def literal(node: ast.Constant) -> str:
    """Like repr, which refuses very large integers."""
    return hex(node.value) if type(node.value) is int else repr(node.value)


def same_code(first: Source, second: Source) -> bool:
    """Whether two files differ in nothing but comments, docstrings and layout."""
    return _code(first) == _code(second)


def _code(source: Source) -> list[object]:
    code: list[object] = []
    for node in source.nodes:
        if not (is_text(node) or is_text(source.parents.get(node, node))):
            words = [value for _, value in ast.iter_fields(node) if isinstance(value, str)]
            code.append(literal(node) if isinstance(node, ast.Constant) else (type(node), words))
    return code


def is_unwritten(source: Source) -> bool:
    """Whether the file has nothing but empty functions, or no code at all."""
    functions = [node for node in source.nodes if isinstance(node, FUNCTIONS)]
    if not functions:
        return all(_is_filler(node) or isinstance(node, (ast.Import, ast.ImportFrom)) for node in source.tree.body)
    is_script = any(isinstance(node, (ast.For, ast.While, ast.With)) for node in source.tree.body)
    return not is_script and all(_is_filler(statement) for function in functions for statement in function.body)


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        error = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(error, ast.Name) and error.id.startswith("NotImplemented")
    if isinstance(node, ast.Return):
        return node.value is None or (isinstance(node.value, ast.Constant) and node.value.value is None)
    return isinstance(node, ast.Pass) or is_text(node)
