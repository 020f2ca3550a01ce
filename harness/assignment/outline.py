"""Cuts one module of the reference down to its interface, keeping the instructor's own layout."""

import ast
import enum
import io
import textwrap
import tokenize
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from harness.assignment.given import given_code
from harness.assignment.names import (
    assigned_names,
    bound_name,
    defined_names,
    exported_names,
    is_main_guard,
    is_public,
    last_name,
    used_names,
)
from harness.assignment.properties import makes_a_property, property_stubs
from harness.assignment.syntax import FUNCTIONS

_TYPE_MAKERS = {"namedtuple", "NamedTuple", "TypedDict", "NewType", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
_CACHES = {"cache", "lru_cache"}  # These are part of the solution, not of the signature.
_RUN_ON_IMPORT = {"__init_subclass__", "__set_name__"}  # As stubs they would stop the starter from importing.
_ACTIONS = (ast.Expr, ast.For, ast.While, ast.If, ast.With, ast.Try)
_UNFINISHED = "raise NotImplementedError"

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class NeededNames:
    """The names that code outside the module asks it for."""

    tested: frozenset[str] = frozenset()  # By the suites. The value of such a constant is an answer.
    imported: frozenset[str] = frozenset()  # By provided files and by the other starter files.
    given: frozenset[str] = frozenset()  # By the rubric, which wants their code whole.


class _Kind(enum.Enum):
    """The kind of a statement, which decides the blank lines around it."""

    DOCSTRING = enum.auto()
    IMPORT = enum.auto()
    VALUE = enum.auto()
    DEFINITION = enum.auto()
    SCRIPT = enum.auto()


class _Piece(NamedTuple):
    """One statement of the outline."""

    kind: _Kind
    text: str


def outline(source: str, needed: NeededNames, *, package: str = "") -> str:
    """The starter for a module. `package` is the name of the top package, if the module is an `__init__.py`."""
    outliner = _Outliner(source, needed, package)
    while True:  # A kept signature may need a constant, which may need an import.
        used = used_names(ast.parse(outliner.module()))
        if used <= outliner.used:
            break
        outliner.used |= used
    outliner.shows_given_code = True
    return outliner.module()


def _without_comments(source: str) -> str:
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


class _Outliner:
    """The writer of one module's outline.

    Its methods give the text that stays of a statement, which is empty if nothing does.
    Their `owner` is the class that the statement stands in, or None at the top level.
    """

    def __init__(self, source: str, needed: NeededNames, package: str) -> None:
        self._commented_lines = source.split("\n")
        self._lines = _without_comments(source).split("\n")
        self._tree = ast.parse(source)
        self._package = package
        self._tested = needed.tested
        self._imported = needed.imported | exported_names(self._tree)
        body = self._tree.body
        given = given_code(self._tree, needed.given)
        self._given = given.statements
        self.used = given.outside_names  # By the outline so far, which must therefore define them.
        self.shows_given_code = False  # Its local variables would look like uses of the module's.
        self._functions = {node.name: node for node in body if isinstance(node, FUNCTIONS)}
        self._stubs = {name for name, node in self._functions.items() if node not in self._given}
        self._classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
        self._used_by_solution = _names_read(self._tree)

    def module(self) -> str:
        pieces = self._block(self._tree.body, "", None)
        if self._is_unguarded_script():
            pieces.append(_Piece(_Kind.SCRIPT, _UNFINISHED))
        if not pieces:
            return ""
        return _join(pieces, around_definitions="\n\n\n") + "\n"

    def _is_unguarded_script(self) -> bool:
        """Whether the module offers nothing to import, and does its work at the top level."""
        code = [node for node in self._tree.body if node not in self._given]
        definitions = [node.name for node in code if isinstance(node, (*FUNCTIONS, ast.ClassDef))]
        if self._package or any(map(is_public, definitions)):
            return False
        if ast.get_docstring(self._tree) is not None:
            code = code[1:]
        acts = any(isinstance(node, _ACTIONS) for node in code)
        return acts and not any(map(is_main_guard, code))

    def _text(self, node: ast.stmt | ast.expr) -> str:
        # ast.get_source_segment would split the whole source again on each call. Columns count bytes.
        lines = [line.encode() for line in self._lines[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()

    def _whole_text(self, node: ast.stmt) -> str:
        """A statement as the instructor wrote it, with its decorators and its comments."""
        first = node.lineno
        if decorators := getattr(node, "decorator_list", None):
            first = decorators[0].lineno
            while not self._lines[first - 1].lstrip().startswith("@"):  # The expression may start on a later line.
                first -= 1
        lines = [line.encode() for line in self._commented_lines[first - 1 : node.end_lineno]]
        if not lines[-1][node.end_col_offset :].lstrip().startswith(b"#"):
            lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()

    def _block(self, body: Sequence[ast.stmt], indent: str, owner: ast.ClassDef | None) -> list[_Piece]:
        pieces = []
        assigned: set[str] = set()

        def keep(kind: _Kind, text: str) -> None:
            if text:
                pieces.append(_Piece(kind, indent + text))

        for node in body:
            if node is body[0] and ast.get_docstring(owner or self._tree) is not None:
                keep(_Kind.DOCSTRING, self._text(node))
            elif node in self._given:
                is_definition = isinstance(node, (*FUNCTIONS, ast.ClassDef))
                text = self._whole_text(node) if self.shows_given_code else "pass"
                keep(_Kind.DEFINITION if is_definition else _Kind.VALUE, text)
            elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                if self._stays(node.name, owner) or self._given.intersection(node.body):
                    keep(_Kind.DEFINITION, self._definition(node, indent))
            elif owner and (stubs := property_stubs(node, _UNFINISHED)):
                keep(_Kind.DEFINITION, textwrap.indent(stubs, indent).lstrip())
            elif isinstance(node, (ast.Assign, ast.AnnAssign)):
                if assigned.isdisjoint(assigned_names(node)):
                    keep(_Kind.VALUE, self._assignment(node, indent, owner))
                assigned.update(assigned_names(node))
            elif type(node).__name__ == "TypeAlias":  # New in Python 3.12.
                if self._stays(vars(node)["name"].id, owner):
                    keep(_Kind.VALUE, self._text(node))
            elif is_main_guard(node):
                keep(_Kind.DEFINITION, self._main_guard(node))
            else:
                keep(_Kind.IMPORT, self._imports(node))
        return pieces

    def _stays(self, name: str, owner: ast.ClassDef | None) -> bool:
        if owner is None:
            return is_public(name) or name in self.used or name in self._imported
        if name in _RUN_ON_IMPORT or (name in ("__new__", "__init__") and self._is_enum(owner)):
            return False
        is_special = name.startswith("__") and name.endswith("__")
        return is_public(name) or is_special or name in self.used

    def _is_enum(self, node: ast.ClassDef) -> bool:
        for base in map(last_name, node.bases):
            if base.endswith(("Enum", "Flag")):
                return True
            parent = self._classes.get(base)
            if parent and parent.lineno < node.lineno and self._is_enum(parent):
                return True
        return False

    def _definition(self, node: _Definition, indent: str) -> str:
        text = ""
        for decorator in node.decorator_list:
            name = last_name(decorator)
            is_unfinished = name in self._stubs and not isinstance(decorator, ast.Attribute)
            if is_unfinished and makes_a_property(self._functions[name]):
                text += f"@property\n{indent}"
            elif not is_unfinished and name not in _CACHES:
                text += f"@{self._text(decorator)}\n{indent}"
        header, body_indent = self._header(node, indent)
        return f"{text}{header}\n{self._body(node, body_indent)}"

    def _header(self, node: _Definition, indent: str) -> tuple[str, str]:
        """The text from `def` or `class` to the colon, and the indentation of the body."""
        first = node.body[0]
        body_line = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])])
        before_body = self._lines[body_line - 1].encode()[: first.col_offset].decode()
        lines = [*self._lines[node.lineno - 1 : body_line - 1], before_body]
        header = "\n".join(filter(None, lines)).strip()
        if before_body.strip():  # The body begins on the header's line.
            return header, indent + "    "
        return header, before_body

    def _body(self, node: _Definition, indent: str) -> str:
        if isinstance(node, ast.ClassDef):
            members = self._block(node.body, indent, node)
            return _join(members, around_definitions="\n\n") or f"{indent}pass"
        if ast.get_docstring(node) is None:
            return f"{indent}{_UNFINISHED}"
        return f"{indent}{self._text(node.body[0])}\n{indent}{_UNFINISHED}"

    def _assignment(self, node: ast.Assign | ast.AnnAssign, indent: str, owner: ast.ClassDef | None) -> str:
        names = assigned_names(node)
        public = [name for name in names if is_public(name)]
        if names == ["__all__"]:
            return self._text(node)
        if (public and self._defines_a_type(node, owner)) or self.used.intersection(names):
            if not self._calls_stub(node.value):
                return self._text(node)
            blanks = names
        elif public and _is_scalar(node.value) and all(map(self._is_untested_constant, public)):
            return self._text(node)
        else:
            blanks = [name for name in public if name in self._tested | self._imported]
        hint = ""
        if isinstance(node, ast.AnnAssign):
            hint = f": {self._text(node.annotation)}"
        lines = [f"{name}{hint} = None  # Replace None with the right value." for name in blanks]
        return f"\n{indent}".join(lines)

    def _defines_a_type(self, node: ast.Assign | ast.AnnAssign, owner: ast.ClassDef | None) -> bool:
        """Whether this makes a type, as `namedtuple(...)` does, or is a field or an enum member of one."""
        if isinstance(node.value, ast.Call) and last_name(node.value) in _TYPE_MAKERS:
            return True
        if owner is None:
            return False
        is_constant = any(name.isupper() for name in assigned_names(node))
        is_field = isinstance(node, ast.AnnAssign) and not is_constant
        return is_field or self._is_enum(owner)

    def _is_untested_constant(self, name: str) -> bool:
        return name.isupper() and name not in self._tested

    def _calls_stub(self, value: ast.expr | None) -> bool:
        """Whether working out this value would call something that the outline leaves unfinished."""
        if value is None:
            return False
        stubs = set(self._stubs)
        for name, definition in self._classes.items():
            if any(isinstance(member, FUNCTIONS) and member not in self._given for member in definition.body):
                stubs.add(name)
        called: list[ast.AST] = []
        for node in ast.walk(value):
            if isinstance(node, ast.Call):
                called += ast.walk(node.func)
        return any(isinstance(part, ast.Name) and part.id in stubs for part in called)

    def _main_guard(self, node: ast.stmt) -> str:
        """A lone call of a public function stays. Anything more is a solution."""
        assert isinstance(node, ast.If)
        code = "; ".join(map(ast.unparse, node.body))
        if code not in {f"{name}()" for name in self._functions if is_public(name)}:
            code = _UNFINISHED
        return f'if __name__ == "__main__":\n    {code}'

    def _imports(self, node: ast.stmt) -> str:
        if isinstance(node, (ast.If, ast.Try)):  # Such as `if TYPE_CHECKING:`.
            inner = [part for part in ast.walk(node) if isinstance(part, ast.stmt) and part is not node]
            only_imports = all(isinstance(part, (ast.Import, ast.ImportFrom, ast.Pass)) for part in inner)
            if only_imports and any(map(self._imports, inner)):
                return self._text(node)
        elif isinstance(node, ast.Import):
            kept = [alias for alias in node.names if self._is_needed(alias, alias.name)]
            if kept:
                return ast.unparse(ast.Import(kept))
        elif isinstance(node, ast.ImportFrom):
            kept = [alias for alias in node.names if self._import_stays(node, alias)]
            if kept:
                return ast.unparse(ast.ImportFrom(node.module, kept, node.level))
        return ""

    def _import_stays(self, node: ast.ImportFrom, alias: ast.alias) -> bool:
        name = bound_name(alias)
        path = f"{node.module or ''}.{alias.name}"
        if node.module == "__future__" or self._is_needed(alias, path):
            return True
        top = (node.module or "").partition(".")[0]
        is_passed_on = bool(self._package) and (node.level > 0 or top == self._package)
        if is_passed_on and is_public(name):
            return True
        if alias.name != "*":
            return False
        needed = self.used | self._used_by_solution if _is_public_path(path) else self.used
        return not needed <= defined_names(self._tree)

    def _is_needed(self, alias: ast.alias, path: str) -> bool:
        """Whether the outline uses an import, or students will. A private one is part of the solution."""
        name = bound_name(alias)
        return name in self.used or (name in self._used_by_solution and _is_public_path(path))


def _is_public_path(dotted: str) -> bool:
    return all(map(is_public, dotted.split(".")))


def _names_read(tree: ast.Module) -> set[str]:
    """Those that a module reads, other than in a caching decorator."""
    in_caches: set[ast.AST] = set()
    for node in ast.walk(tree):
        for decorator in getattr(node, "decorator_list", ()):
            if last_name(decorator) in _CACHES:
                in_caches.update(ast.walk(decorator))
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in in_caches}


def _is_scalar(node: ast.expr | None) -> bool:
    if isinstance(node, ast.UnaryOp):
        node = node.operand
    return isinstance(node, ast.Constant)


def _join(pieces: Sequence[_Piece], around_definitions: str) -> str:
    if not pieces:
        return ""
    text = pieces[0].text
    for previous, piece in pairwise(pieces):
        if _Kind.DEFINITION in (previous.kind, piece.kind):
            text += around_definitions
        elif previous.kind is piece.kind:
            text += "\n"
        else:
            text += "\n\n"
        text += piece.text
    return text
