"""The rubric's `given`: the code in submitted files that students receive whole."""

from collections.abc import Collection

from harness.assignment.given import members_of
from harness.assignment.rubric.yaml_values import YamlValue
from harness.assignment.syntax import parse_quietly
from harness.files import Files, module_name
from harness.text import suggestion


def read_given(entry: YamlValue | None, sources: Files, provided: Collection[str]) -> tuple[str, ...]:
    """Dotted names, each of which `sources`, the submitted Python files, must define."""
    if entry is None:
        return ()
    items = entry.one_or_more()
    known = []
    for path, source in sources.items():
        try:
            known += [f"{module_name(path)}.{name}" for name in members_of(parse_quietly(source))]
        except (SyntaxError, ValueError):  # Every command that needs the file says where it is wrong.
            known += [item.text() for item in items if item.text().startswith(f"{module_name(path)}.")]
    for item in items:
        if item.text() not in known:
            raise item.error(f"{item.text()!r} under 'given' {_problem(item.text(), known, sources, provided)}")
    return tuple(item.text() for item in items)


def _problem(name: str, known: list[str], sources: Files, provided: Collection[str]) -> str:
    if any(f"{name}.".startswith(f"{module_name(path)}.") for path in provided):
        return "is provided, so students have it already. Remove it here."
    if any(name in (path, module_name(path)) for path in sources):
        return "is a whole file. Name its functions and classes one by one, or list it under 'provided'."
    for full_name in known:
        if full_name.endswith(f".{name}"):
            return f"needs its full name. Did you mean {full_name!r}?"
    advice = suggestion(name, known, or_list_all=False) or " Write module.name or module.Class.method."
    return f"is not defined in the submitted files.{advice}"
