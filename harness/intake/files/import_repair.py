"""Reads and mends import statements as text, so that a file with a syntax error is no obstacle."""

import re

_NAME = r"[\w.]+(?:[ \t]+as[ \t]+\w+)?"
_IMPORT = re.compile(
    rf"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+({_NAME}(?:[ \t]*,[ \t]*{_NAME})*))",
    re.MULTILINE,
)
_BY_CALL = re.compile(r"\b(import_module|__import__|importorskip|run_module|run_path|spec_from_file_location|exec)\(")


def imported(source: str) -> set[str]:
    """The top-level names that `source` imports."""
    statements = _IMPORT.findall(source.replace("\\\n", " "))
    names = [name.split()[0] for module, modules in statements for name in (module or modules).split(",")]
    return {name.lstrip(".").partition(".")[0] for name in names} - {""}


def imports_by_call(source: str) -> bool:
    """Whether `source` may load modules that its import statements do not name."""
    return _BY_CALL.search(source) is not None


def redirect(source: str, old: str, new: str) -> str:
    """Make imports of the module `old` find it under its new name. No line moves, and no variable is renamed."""

    def rename(item: re.Match[str]) -> str:
        module, *alias = item[0].split()
        return " ".join([new, *(alias or ["as", old])]) if module == old else item[0]

    def mend(statement: re.Match[str]) -> str:
        group = 1 if statement[1] else 2
        names = (new if statement[1] == old else statement[1]) if group == 1 else re.sub(_NAME, rename, statement[2])
        return (
            source[statement.start() : statement.start(group)] + names + source[statement.end(group) : statement.end()]
        )

    return _IMPORT.sub(mend, source)
