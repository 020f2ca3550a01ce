"""Turns a code cell into plain Python, line for line. What only IPython understands becomes a comment."""

import re
from collections.abc import Iterator

FROM_RUN_MAGIC = "  # %run"  # It ends the import that stands for that magic.
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(?P<name>\w+|!)")
_RUN_THEIR_CELL = ("time", "capture", "prun")  # And keep what it defines, which `%%timeit` does not.
_TIMED = re.compile(r"%(?:time|prun) +(?:--?[\w-]+ +)*(?P<statement>\S.*)", re.DOTALL)
_RUN = re.compile(r"%run +(?:-i +)?(?:\./)?(?P<module>[^\W\d]\w*)(?:\.py)?\s*")
_ASSIGNED = re.compile(r"(?P<target>[\w.,\[\]() ]+= *)(?P<magic>(?:!|%[^\W\d]).*)", re.DOTALL)
_HELP = re.compile(r"[\w.*\[\]]+\?\??\s*")
# IPython lets the commonest commands go without their percent sign.
_COMMAND = re.compile(r"(?:pip|conda) +(?:un)?install\b.*", re.DOTALL)
# Each closing quote is optional, so that no match is abandoned and the scan stays linear.
_TOKEN = re.compile(
    r"""
    \#[^\n]*
    | (?P<long>'''|\"\"\") (?:\\.|(?!(?P=long)).)* (?P=long)?
    | (?P<short>['"]) (?:\\.|(?!(?P=short))[^\n])* (?P=short)?
    | \\\n | [][(){}\n]
    """,
    re.DOTALL | re.VERBOSE,
)
_LINE = re.compile(r".*")
_CONTINUED_LINE = re.compile(r"(?:.*\\\n)*.*")


def as_python(source: str) -> str:
    """The cell's code, with as many lines as the cell has. It need not be valid."""
    cell_magic = _CELL_MAGIC.match(source)
    if cell_magic and cell_magic["name"] not in _RUN_THEIR_CELL:
        return commented(source)
    return "\n".join(_statements(_without_common_indent(source)))


def commented(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.replace("\0", "").split("\n"))


def _without_common_indent(source: str) -> str:
    """IPython takes the first line's indentation off every line."""
    lines = source.split("\n")
    first = next((line for line in lines if line.strip()), "")
    indent = first.removesuffix(first.lstrip(" \t"))
    if first.lstrip().startswith("#"):
        return source
    return "\n".join(line.removeprefix(indent) for line in lines)


def _statements(source: str) -> Iterator[str]:
    """Each logical line as Python. Only at the start of one can `%` or `!` begin a magic."""
    start = 0
    while start <= len(source):
        if _replacement(_text_at(_LINE, source, start)) is None:
            statement = source[start : _end_of_statement(source, start)]
            yield statement
        else:
            statement = _text_at(_CONTINUED_LINE, source, start)
            yield _replacement(statement) or commented(statement)
        start += len(statement) + 1


def _text_at(pattern: re.Pattern[str], source: str, start: int) -> str:
    found = pattern.match(source, start)
    return found[0] if found else ""


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start):
        if token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        elif token[0] == "\n" and depth <= 0:
            return token.start()
    return len(source)


def _replacement(line: str) -> str | None:
    """Python for a line that is IPython's own, or None for any other line."""
    code = line.lstrip(" \t")
    indent = line.removesuffix(code)
    if timed := _TIMED.fullmatch(code):
        return indent + timed["statement"]
    if (run := _RUN.fullmatch(code)) and not indent:
        return f"from {run['module']} import *{FROM_RUN_MAGIC}"
    if assigned := _ASSIGNED.fullmatch(code):
        if timed := _TIMED.fullmatch(assigned["magic"]):
            return indent + assigned["target"] + timed["statement"]
        return f"{indent}{assigned['target']}[]  {commented(assigned['magic'])}"
    if code.startswith(("%", "!", "?")) or _HELP.fullmatch(code) or _COMMAND.fullmatch(code):
        if indent:  # It may be all that a block holds.
            return f"{indent}pass  {commented(code)}"
        return commented(code)
    return None
