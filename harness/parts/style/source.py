"""Untrusted source text as a syntax tree. Nothing here runs it, and nothing recurses over it."""

import ast
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source

from harness.parts.style.nodes import children
from harness.pytest_support.notebooks.cells import BrokenNotebook
from harness.pytest_support.notebooks.script import HEADER, Place, place_in, python_of
from harness.text import shorten

LONGEST_NAME = 43  # In a message.
_LONGEST_ERROR = 103

_MAX_CODE = 100_000  # Characters of code, see `_code_length`: about 3,500 lines. More takes seconds to parse.
_MAX_NODES = 200_000
_MAX_DEPTH = 500
# Every closing quote is optional, so that no match is ever abandoned and the scan stays linear.
_COMMENT_OR_STRING = re.compile(
    r"""#[^\n]*|(?P<formatted>\b(?:[ft]r?|r[ft]))?(?P<quote>'''|\"\"\"|'|")(?:\\.|(?!(?P=quote)).)*(?P=quote)?""",
    re.DOTALL | re.IGNORECASE,
)


class Unreadable(Exception):
    """A file that cannot be checked for style. The message is a sentence for the student."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Python cannot read this file: {cause.rstrip('.')}.")
        self.line = line


class TooBig(Unreadable):
    """A file that may be valid Python, but would take too long to check."""

    def __init__(self) -> None:
        Exception.__init__(self, "This file is too long, or nested too deeply, to be checked for style.")
        self.line = 1


@dataclass(frozen=True)
class Source:
    """One parsed file, with its nodes in a flat list."""

    name: str
    text: str
    lines: list[str]
    tree: ast.Module
    nodes: list[ast.AST]  # Parents come before their children.
    parents: dict[ast.AST, ast.AST]

    @property
    def has_cells(self) -> bool:
        return self.text.startswith(HEADER)

    def place(self, line: int) -> Place:
        return place_in(self.lines, line)

    def stored_attributes(self) -> Iterator[ast.Attribute]:
        """Each attribute of a variable that is assigned to, such as `self.size`."""
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name):
                yield node


def read_source(name: str, data: bytes) -> Source:
    """Parse a file or a notebook's script, or raise Unreadable."""
    try:
        text, tree = _parse(python_of(name, data))
    except BrokenNotebook as error:
        raise Unreadable(1, str(error)) from None
    nodes: list[ast.AST] = []
    parents: dict[ast.AST, ast.AST] = {}
    level: list[ast.AST] = [tree]
    depth = 0
    while level:
        nodes += level
        below = [(child, node) for node in level for child in children(node)]
        parents.update(below)
        level = [child for child, _ in below]
        depth += 1
        if depth > _MAX_DEPTH or len(nodes) > _MAX_NODES:
            raise TooBig
    return Source(name, text, text.split("\n"), tree, nodes, parents)


def _parse(data: bytes) -> tuple[str, ast.Module]:
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise Unreadable(line, "it holds a null byte")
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
        line = max(error.lineno or 1, 1)
        raise Unreadable(line, shorten(error.msg, _LONGEST_ERROR)) from None
    except (ValueError, LookupError):
        raise Unreadable(1, "it is not UTF-8 text") from None
    except (RecursionError, MemoryError):
        raise TooBig from None


def _code_length(text: str) -> int:
    """The number of characters, without white space, comments and the contents of strings."""

    def what_counts(match: re.Match[str]) -> str:
        if match["formatted"]:  # All of it, since Python takes quadratic time over a long f-string.
            return "f" * len(match[0])
        return match["quote"] or ""

    words = _COMMENT_OR_STRING.sub(what_counts, text).split()
    return sum(map(len, words))
