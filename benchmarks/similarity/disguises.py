"""Makes a synthetic copy of a program. It uses nothing of the harness, and the copies are never run."""

import ast
import builtins
import random
from collections.abc import Callable, Collection, Iterator, Sequence

_WORDS = [
    "acc",
    "aux",
    "box",
    "cur",
    "data",
    "entry",
    "held",
    "item",
    "keep",
    "node",
    "out",
    "part",
    "piece",
    "res",
    "slot",
    "spot",
    "store",
    "thing",
    "val",
    "work",
]
_COMMENTS = ("go through them all", "check this case", "update the answer", "from the lecture", "edge case")
_IDLE = ("pass", "{new} = 0", "{new} = []", "{new} = {old}", "{old} = {old}", "if False:\n    print({old})")
_NOISE = (
    "print({old})",
    "print('debug', {old})",
    "assert {old} is not None",
    "{new} = []\n{new}.append({old})",
    "{new} = 0\nif {new} > 1:\n    return None",
    "{old} = ({old}, 0)[0]",
)
_MIRRORED: dict[type, type] = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
    ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
}
_INSERTION_CHANCE = 0.3  # Before each statement of a function.
_REWRITE_CHANCE = 0.5  # At each place where a rewrite applies.


class Copier:
    """One synthetic copy in the making. Each public method applies one disguise."""

    def __init__(self, source: str, required_names: Collection[str], chance: random.Random) -> None:
        self._tree = ast.parse(source)
        self._required_names = required_names
        self._chance = chance
        self._names_made = 0

    def rename(self) -> None:
        """Give another name to every variable, parameter and helper function."""
        for function in self._functions():
            nodes = list(ast.walk(function))
            local = [node.arg for node in nodes if isinstance(node, ast.arg)]
            local += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
            local += [node.name for node in nodes[1:] if isinstance(node, ast.FunctionDef)]
            self._rename_in(function, local)
        helpers = {function.name for function in self._functions()} - {*self._required_names, *dir(builtins)}
        self._rename_in(self._tree, sorted(helpers))

    def reorder(self) -> None:
        functions = self._functions()
        rest = [node for node in self._tree.body if node not in functions]
        self._tree.body = [*rest, *self._chance.sample(functions, len(functions))]

    def insert_idle(self) -> None:
        self._insert(_IDLE)

    def insert_noise(self) -> None:
        """Insert statements that change no answer, but that print, call or set something that is read."""
        self._insert(_NOISE)

    def respell(self) -> None:
        """Mirror comparisons, swap the branches of an `if`, and exchange `a += b` with `a = a + b`."""
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Compare) and len(node.ops) == 1 and self._chance.random() < _REWRITE_CHANCE:
                _mirror(node)
        self._rewrite_with(_respelled)

    def restructure(self) -> None:
        """Turn `for` into `while` and `append` into `+=`, and give names to conditions and results."""
        self._rewrite_with(self._restructured)

    def text(self) -> str:
        """The copy, with its own comments, docstrings, indentation and blank lines."""
        for function in self._functions():
            function.body.insert(0, ast.Expr(ast.Constant(self._chance.choice(_COMMENTS))))
        step = self._chance.choice(["  ", "   ", "\t"])
        lines = []
        for line in ast.unparse(ast.fix_missing_locations(self._tree)).split("\n"):
            code = line.lstrip(" ")
            margin = step * ((len(line) - len(code)) // 4)
            if self._chance.random() < _INSERTION_CHANCE:
                lines += ["", f"{margin}# {self._chance.choice(_COMMENTS)}"]
            lines.append(margin + code)
        return "\n".join(lines) + "\n"

    def _functions(self) -> list[ast.FunctionDef]:
        return [node for node in self._tree.body if isinstance(node, ast.FunctionDef)]

    def _bodies(self) -> Iterator[tuple[ast.FunctionDef, list[ast.stmt]]]:
        for function in self._functions():
            for node in list(ast.walk(function)):
                if isinstance(node, (ast.FunctionDef, ast.For, ast.While, ast.If)):
                    yield function, node.body
                if isinstance(node, ast.If):
                    yield function, node.orelse

    def _new_name(self) -> str:
        self._names_made += 1
        return f"{self._chance.choice(_WORDS)}_{self._names_made}"

    def _rename_in(self, top: ast.AST, names: Sequence[str]) -> None:
        new = {name: self._new_name() for name in names}
        for node in ast.walk(top):
            if isinstance(node, ast.Name):
                node.id = new.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = new.get(node.arg, node.arg)
            elif isinstance(node, ast.FunctionDef) and node is not top:
                node.name = new.get(node.name, node.name)

    def _insert(self, templates: Sequence[str]) -> None:
        for function, body in self._bodies():
            parameters = [parameter.arg for parameter in function.args.args]
            for index in reversed(range(len(body))):
                if parameters and self._chance.random() < _INSERTION_CHANCE:
                    template = self._chance.choice(templates)
                    code = template.format(new=self._new_name(), old=self._chance.choice(parameters))
                    body[index:index] = ast.parse(code).body

    def _rewrite_with(self, rewrite: Callable[[ast.stmt], list[ast.stmt]]) -> None:
        for _, body in self._bodies():
            for index in reversed(range(len(body))):
                if self._chance.random() < _REWRITE_CHANCE:
                    body[index : index + 1] = rewrite(body[index])

    def _restructured(self, statement: ast.stmt) -> list[ast.stmt]:
        name = self._new_name()
        match statement:
            case ast.Return(value=ast.Call() | ast.BinOp() | ast.Compare() | ast.Subscript() as value):
                return [_assign(name, value), ast.Return(ast.Name(name, ast.Load()))]
            case ast.If(test=test, body=body, orelse=otherwise):
                return [_assign(name, test), ast.If(ast.Name(name, ast.Load()), body, otherwise)]
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=items), attr="append"), args=[item])):
                return [ast.AugAssign(ast.Name(items, ast.Store()), ast.Add(), ast.List([item], ast.Load()))]
            case ast.For(orelse=[]):
                return self._as_while(statement)
        return [statement]

    def _as_while(self, loop: ast.For) -> list[ast.stmt]:
        items = self._new_name()
        index = self._new_name()
        *start, new_loop = ast.parse(
            f"{items} = list({ast.unparse(loop.iter)})\n"
            f"{index} = 0\n"
            f"while {index} < len({items}):\n"
            f"    {ast.unparse(loop.target)} = {items}[{index}]\n"
            f"    {index} += 1\n"
        ).body
        assert isinstance(new_loop, ast.While)
        loop.body[:0] = new_loop.body
        new_loop.body = loop.body  # The same list, which may yet be rewritten.
        return [*start, new_loop]


def _respelled(statement: ast.stmt) -> list[ast.stmt]:
    match statement:
        case ast.AugAssign(target=ast.Name(id=name), op=operator, value=value):
            return [_assign(name, ast.BinOp(ast.Name(name, ast.Load()), operator, value))]
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=ast.Name() as left) as total):
            if left.id == name:
                return [ast.AugAssign(ast.Name(name, ast.Store()), total.op, total.right)]
        case ast.If(test=test, body=body, orelse=[_, *_] as otherwise):
            return [ast.If(ast.UnaryOp(ast.Not(), test), otherwise, body)]
    return [statement]


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _mirror(comparison: ast.Compare) -> None:
    if mirrored := _MIRRORED.get(type(comparison.ops[0])):
        comparison.ops = [mirrored()]
        comparison.left, comparison.comparators = comparison.comparators[0], [comparison.left]


_BASIC = (Copier.insert_idle, Copier.rename, Copier.reorder)
# Every copy also gets new comments and layout. The harness has no rule against noise or restructuring.
DISGUISES: dict[str, tuple[Callable[[Copier], None], ...]] = {
    "basic": _BASIC,
    "respelled": (Copier.respell, *_BASIC),
    "noise": (Copier.insert_noise, *_BASIC),
    "restructured": (Copier.restructure, *_BASIC),
    "all": (Copier.respell, Copier.restructure, Copier.insert_noise, *_BASIC),
}


def disguised(source: str, disguise: str, required_names: Collection[str], chance: random.Random) -> str:
    copier = Copier(source, required_names, chance)
    for step in DISGUISES[disguise]:
        step(copier)
    return copier.text()
