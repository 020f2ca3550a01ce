"""Reads and edits import statements as text, so that a file with a syntax error is no obstacle."""

import re

_NAME_AND_ALIAS = r"[\w.]+(?:[ \t]+as[ \t]+\w+)?"
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*"
    r"(?:from[ \t]+(?P<from_module>[\w.]+)[ \t]+import\b"
    rf"|import[ \t]+(?P<modules>{_NAME_AND_ALIAS}(?:[ \t]*,[ \t]*{_NAME_AND_ALIAS})*))",
    re.MULTILINE,
)
_BY_CALL = re.compile(r"\b(import_module|__import__|importorskip|run_module|run_path|spec_from_file_location|exec)\(")


def imported(source: str) -> set[str]:
    """The top-level names that `source` imports."""
    names = set()
    for statement in _IMPORT.finditer(source.replace("\\\n", " ")):
        modules = statement["from_module"] or statement["modules"]
        for module_and_alias in modules.split(","):
            module = module_and_alias.split()[0]
            if top_level := module.lstrip(".").partition(".")[0]:
                names.add(top_level)
    return names


def imports_by_call(source: str) -> bool:
    """Whether `source` may load modules that its import statements do not name."""
    return _BY_CALL.search(source) is not None


def _with_group_replaced(found: re.Match[str], group: str, text: str) -> str:
    before = found.string[found.start() : found.start(group)]
    after = found.string[found.end(group) : found.end()]
    return before + text + after


def redirect(source: str, old: str, new: str) -> str:
    """Make imports of the module `old` find it under its new name. No line moves, and no variable is renamed."""

    def edit_module(item: re.Match[str]) -> str:
        module, *as_clause = item[0].split()
        if module != old:
            return item[0]
        if as_clause:
            return " ".join([new, *as_clause])
        return f"{new} as {old}"

    def edit_statement(statement: re.Match[str]) -> str:
        if statement["modules"]:
            modules = re.sub(_NAME_AND_ALIAS, edit_module, statement["modules"])
            return _with_group_replaced(statement, "modules", modules)
        if statement["from_module"] == old:
            return _with_group_replaced(statement, "from_module", new)
        return statement[0]

    return _IMPORT.sub(edit_statement, source)
