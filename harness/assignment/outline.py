"""Cuts one module of the reference down to its interface, keeping the instructor's own layout."""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.assignment.syntax import FUNCTIONS

_TYPE_MAKERS = {"namedtuple", "NamedTuple", "TypedDict", "NewType", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
_CACHES = {"cache", "lru_cache"}  # These are part of the solution, not of the signature.
_RUN_ON_IMPORT = {"__init_subclass__", "__set_name__"}  # As stubs they would stop the starter from importing.
_UNFINISHED = "raise NotImplementedError"


@dataclass(frozen=True)
class NeededNames:
    """The names that code outside the module asks it for."""

    tested: frozenset[str] = frozenset()  # By the suites. The value of such a constant is an answer.
    imported: frozenset[str] = frozenset()  # By provided files and by the other starter files.


def outline(source: str, demand: NeededNames, *, package: str = "") -> str:
    """The starter for a module. `package` is the name of the top package, if the module is an `__init__.py`."""
    source = _without_comments(source)
    cutter = _Cutter(source.split("\n"), ast.parse(source), demand, package)
    while True:  # A kept signature may need a constant, which may need an import.
        text = cutter.module()
        needed = _names_used(ast.parse(text))
        if needed <= cutter.needed:
            return text
        cutter.needed |= needed


def public_variables(body: Sequence[ast.stmt]) -> Iterator[str]:
    """The public names that a module and its classes assign."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from public_variables(node.body)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            yield from filter(_is_public, _assigned(node))


def _without_comments(source: str) -> str:
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


def _names_used(tree: ast.Module) -> set[str]:
    names = set()
    guarded = {id(node) for top in tree.body if _is_main_guard(top) for node in ast.walk(top)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and id(node) not in guarded:
            names.add(node.id)
        for hint in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            for part in ast.walk(hint) if hint else ():
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    names.update(re.findall(r"\w+", part.value))
    return names


def _is_public(name: str) -> bool:
    return not name.startswith("_")


def _last_name(node: ast.expr) -> str:
    """`cache` for each of `cache`, `functools.cache` and `functools.cache()`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", getattr(node, "id", "")))


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and {"__name__", "'__main__'"} <= set(ast.unparse(node.test).split())


def _is_scalar(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _assigned(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = [part for target in targets for part in ast.walk(target)]
    return [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


@dataclass
class _Cutter:
    lines: list[str]
    tree: ast.Module
    demand: NeededNames
    package: str
    needed: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.functions = {node.name for node in self.tree.body if isinstance(node, FUNCTIONS)}
        self.classes = {node.name: node for node in self.tree.body if isinstance(node, ast.ClassDef)}
        lists = [node for node in self.tree.body if isinstance(node, ast.Assign) and _assigned(node) == ["__all__"]]
        listed = {str(part.value) for node in lists for part in ast.walk(node) if isinstance(part, ast.Constant)}
        self.demand = NeededNames(self.demand.tested, self.demand.imported | listed)

    def module(self) -> str:
        pieces = list(self._block(self.tree.body, "", None))
        is_script = not self.package and not any(map(_is_public, [*self.functions, *self.classes]))
        acts = any(isinstance(node, (ast.Expr, ast.For, ast.While, ast.If, ast.With, ast.Try)) for node in self._code())
        if is_script and acts and not any(map(_is_main_guard, self.tree.body)):
            pieces.append(("script", _UNFINISHED))
        return _join(pieces, "\n\n\n") + "\n" if pieces else ""

    def _code(self) -> list[ast.stmt]:
        return self.tree.body[ast.get_docstring(self.tree) is not None :]

    def _text(self, node: ast.stmt | ast.expr) -> str:
        # ast.get_source_segment would split the whole source again on each call. Columns count bytes.
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()

    def _block(self, body: Sequence[ast.stmt], indent: str, owner: ast.ClassDef | None) -> Iterator[tuple[str, str]]:
        """The kind and text of each statement that stays."""
        seen: set[str] = set()
        for node in body:
            kind, text = "definition", ""
            if node is body[0] and ast.get_docstring(owner or self.tree) is not None:
                kind, text = "docstring", self._text(node)
            elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                text = self._definition(node, indent) if self._stays(node.name, owner) else ""
            elif isinstance(node, (ast.Assign, ast.AnnAssign)):
                kind, text = "value", "" if seen & set(_assigned(node)) else self._assignment(node, indent, owner)
                seen.update(_assigned(node))
            elif type(node).__name__ == "TypeAlias":
                kind, text = "value", self._text(node) if self._stays(vars(node)["name"].id, owner) else ""
            elif _is_main_guard(node):
                text = self._main_guard(node)
            else:
                kind, text = "import", self._imports(node)
            if text:
                yield kind, indent + text

    def _stays(self, name: str, owner: ast.ClassDef | None) -> bool:
        if owner is None:
            return _is_public(name) or name in self.needed or name in self.demand.imported
        if name in _RUN_ON_IMPORT or (name in ("__new__", "__init__") and self._is_enum(owner)):
            return False
        return _is_public(name) or (name.startswith("__") and name.endswith("__")) or name in self.needed

    def _is_enum(self, node: ast.ClassDef) -> bool:
        bases = [_last_name(base) for base in node.bases]
        earlier = [self.classes[b] for b in bases if b in self.classes and self.classes[b].lineno < node.lineno]
        return any(base.endswith(("Enum", "Flag")) for base in bases) or any(map(self._is_enum, earlier))

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, indent: str) -> str:
        kept = [d for d in node.decorator_list if _last_name(d) not in _CACHES | self.functions]
        first = node.body[0]
        start = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])])
        before = self.lines[start - 1].encode()[: first.col_offset].decode()
        header = "\n".join(filter(None, [*self.lines[node.lineno - 1 : start - 1], before])).strip()
        inner = indent + "    " if before.strip() else before
        if isinstance(node, ast.ClassDef):
            body = _join(list(self._block(node.body, inner, node)), "\n\n") or f"{inner}pass"
        else:
            docstring = [self._text(first)] if ast.get_docstring(node) is not None else []
            body = "\n".join(inner + line for line in [*docstring, _UNFINISHED])
        return "".join(f"@{self._text(decorator)}\n{indent}" for decorator in kept) + f"{header}\n{body}"

    def _assignment(self, node: ast.Assign | ast.AnnAssign, indent: str, owner: ast.ClassDef | None) -> str:
        names, value = _assigned(node), node.value
        public = [name for name in names if _is_public(name)]
        if names == ["__all__"]:
            return self._text(node)
        is_field = isinstance(node, ast.AnnAssign) and not any(name.isupper() for name in names)
        is_member = owner is not None and (is_field or self._is_enum(owner))
        makes_type = isinstance(value, ast.Call) and _last_name(value) in _TYPE_MAKERS
        if (public and (is_member or makes_type)) or self.needed.intersection(names):
            if not self._calls_stub(value):
                return self._text(node)
            blanks = names
        elif public and value and _is_scalar(value) and self._is_open_constant(public):
            return self._text(node)
        else:
            blanks = [name for name in public if name in self.demand.tested | self.demand.imported]
        hint = f": {self._text(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
        return f"\n{indent}".join(f"{name}{hint} = None  # Replace None with the right value." for name in blanks)

    def _is_open_constant(self, names: list[str]) -> bool:
        return all(name.isupper() and name not in self.demand.tested for name in names)

    def _calls_stub(self, value: ast.expr | None) -> bool:
        stubs = self.functions | {
            name for name, node in self.classes.items() if any(isinstance(item, FUNCTIONS) for item in node.body)
        }
        calls = [node.func for node in ast.walk(value) if isinstance(node, ast.Call)] if value else []
        return any(isinstance(part, ast.Name) and part.id in stubs for call in calls for part in ast.walk(call))

    def _main_guard(self, node: ast.stmt) -> str:
        """A bare call of a public function stays. Anything more is a solution."""
        assert isinstance(node, ast.If)
        code = "; ".join(map(ast.unparse, node.body))
        calls = {f"{name}()" for name in self.functions if _is_public(name)}
        return f'if __name__ == "__main__":\n    {code if code in calls else _UNFINISHED}'

    def _imports(self, node: ast.stmt) -> str:
        if isinstance(node, (ast.If, ast.Try)):  # Such as `if TYPE_CHECKING:`.
            inner = [part for part in ast.walk(node) if isinstance(part, ast.stmt) and part is not node]
            only_imports = all(isinstance(part, (ast.Import, ast.ImportFrom, ast.Pass)) for part in inner)
            return self._text(node) if only_imports and any(map(self._imports, inner)) else ""
        if isinstance(node, ast.Import):
            names = [alias for alias in node.names if _bound(alias) in self.needed]
            return ast.unparse(ast.Import(names)) if names else ""
        if not isinstance(node, ast.ImportFrom):
            return ""
        exported = bool(self.package) and (node.level > 0 or (node.module or "").partition(".")[0] == self.package)
        names = [
            alias
            for alias in node.names
            if node.module == "__future__"
            or _bound(alias) in self.needed
            or (exported and _is_public(_bound(alias)))
            or (alias.name == "*" and self._has_unknown_names())
        ]
        return ast.unparse(ast.ImportFrom(node.module, names, node.level)) if names else ""

    def _has_unknown_names(self) -> bool:
        nodes = list(ast.walk(self.tree))
        known = {_bound(node) if isinstance(node, ast.alias) else getattr(node, "name", "") for node in nodes}
        known |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        return bool(self.needed - known - set(dir(builtins)))


def _join(pieces: Sequence[tuple[str, str]], around_definitions: str) -> str:
    text, previous = "", ""
    for kind, piece in pieces:
        gap = around_definitions if "definition" in (kind, previous) else "\n" if kind == previous else "\n\n"
        text, previous = text + gap + piece if text else piece, kind
    return text
