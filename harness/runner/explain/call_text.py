"""Writes one request across the bridge as Python, from the text of its subject and of its arguments."""

from collections.abc import Sequence

from harness.bridge.protocol.messages import Encoded, Op

_INFIX = {
    **{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{"add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"},
    **{"lshift": "<<", "rshift": ">>", "and": "&", "or": "|", "xor": "^"},
}
_BUILT_IN = ("len", "str", "repr", "hash", "bool", "iter", "next", "abs", "reversed", "int", "float", "bytes")
# By the operator's name and its number of arguments. {0} is the subject.
_OPERATOR_TEMPLATES = {
    **{(f"__{name}__", 1): f"{{0}} {symbol} {{1}}" for name, symbol in _INFIX.items()},
    **{(f"__r{name}__", 1): f"{{1}} {symbol} {{0}}" for name, symbol in _INFIX.items()},
    **{(f"__{name}__", 0): f"{name}({{0}})" for name in _BUILT_IN},
    ("__neg__", 0): "-{0}",
    ("__invert__", 0): "~{0}",
    ("__format__", 1): "format({0}, {1})",
    ("__getitem__", 1): "{0}[{1}]",
    ("__setitem__", 2): "{0}[{1}] = {2}",
    ("__delitem__", 1): "del {0}[{1}]",
    ("__contains__", 1): "{1} in {0}",
    ("__copy__", 0): "copy.copy({0})",
    ("__deepcopy__", 0): "copy.deepcopy({0})",
}


def is_handle(data: Encoded) -> bool:
    """Whether encoded data stands for one of the module's objects. Its key is then `data[1]`."""
    return isinstance(data, list) and data[:1] == ["handle"]


def is_assignment(op: Op, name: str) -> bool:
    """Whether the request is written as a statement that has no value."""
    return op in (Op.SET, Op.DELETE) or name in ("__setitem__", "__delitem__")


def as_python(op: Op, name: str, subject: str, arguments: Sequence[str]) -> str:
    member = f"{subject}.{name}".lstrip(".")  # A module may be written as nothing.
    listed = ", ".join(arguments)
    template = _OPERATOR_TEMPLATES.get((name, len(arguments)))
    match op:
        case Op.OPERATOR if template:
            return template.format(subject, *arguments)
        case Op.OPERATOR if name == "__call__":
            return f"{subject}({listed})"
        case Op.GET:
            return member
        case Op.SET:
            return f"{member} = {listed}"
        case Op.DELETE:
            return f"del {member}"
        case Op.CALL:
            return f"{subject}({listed})"
        case Op.DRAIN:
            return f"list({subject})"
        case Op.IMPORT:
            return f"import {name}"
        case Op.SCRIPT if name.endswith(".py"):
            return f"python {name}"
        case Op.SCRIPT if "." in name:
            return f"python -m {name}"
        case Op.SCRIPT:
            return f"python {name}.py"
    return f"{member}({listed})"
