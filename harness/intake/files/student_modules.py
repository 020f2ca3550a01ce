"""Makes a submission's imports work: brings along the student's own modules, and follows renamed files."""

from harness.intake.files import import_repair
from harness.intake.files.expected_files import normalised_name
from harness.intake.files.listing import FileEntry
from harness.intake.files.selection import Candidates, Selection
from harness.pytest_support.notebooks.cells import SUFFIX
from harness.pytest_support.notebooks.script import file_with
from harness.text import listed


def _module_name(selection: Selection, entry: FileEntry) -> str:
    """The top-level name that would import this file where it lies, or "" if none would."""
    path = selection.path_from_root(entry)
    if not path or not path[-1].endswith(".py"):
        return ""
    return path[0].removesuffix(".py")


def _modules_beside_code(selection: Selection) -> dict[str, Candidates]:
    """For each module or package beside the student's code, its files."""
    modules: dict[str, Candidates] = {}
    for entry in selection.remaining:
        if module := _module_name(selection, entry):
            target = "/".join(selection.path_from_root(entry))
            candidates = modules.setdefault(module, {})
            candidates.setdefault(target, []).append(entry)
    return modules


def take_imported_modules(selection: Selection) -> None:
    """Take the student's own modules that the chosen files import, directly or not.

    Only those come along, so a scratch file can neither hold a student nor cost style points.
    """
    if not selection.remaining:
        return
    beside_code = _modules_beside_code(selection)
    by_normalised_name: dict[str, list[FileEntry]] = {}
    for entry in selection.remaining:
        by_normalised_name.setdefault(normalised_name(entry.path[-1]), []).append(entry)

    def files_of(module: str) -> Candidates:
        if module in beside_code:
            return beside_code[module]
        if mangled := by_normalised_name.get(f"{module.lower()}.py"):
            return {f"{module}.py": mangled}
        return {}

    unread_sources = list(selection.sources().values())
    seen = {"__init__"}
    taken_targets = []
    taken_entries = []
    while unread_sources:
        source = unread_sources.pop()
        modules = import_repair.imported(source)
        if import_repair.imports_by_call(source):
            modules.update(beside_code)
        for module in sorted(modules - seen):
            seen.add(module)
            candidates = files_of(module)
            if not candidates or selection.expected.shadows(module):
                continue
            for target, entries in selection.take_all(candidates).items():
                taken_targets.append(target)
                taken_entries += entries
                unread_sources.append(selection.files[target].decode())
    if taken_targets:
        selection.notes.append(f"Your own modules were graded with the rest: {listed(taken_targets)}.")
        selection.drop(taken_entries)


def set_aside_shadowing_modules(selection: Selection) -> None:
    shadowing = []
    for entry in selection.remaining:
        module = _module_name(selection, entry)
        if module and selection.expected.shadows(module):
            shadowing.append(entry)
    selection.set_aside(shadowing, "Left out, as Python or the grader has a module of the same name")


def follow_renames(selection: Selection) -> None:
    """Edit the imports of each file that is graded under another name.

    A student whose file is `Stack.py` has written `from Stack import ...` in the others.
    """
    for target, entry in selection.chosen.items():
        old = entry.path[-1].partition(".")[0]
        new = target.removesuffix(".py").removesuffix(SUFFIX)
        is_renamed_module = old != new and old.isidentifier() and new.isidentifier()
        if not is_renamed_module or selection.expected.shadows(old):
            continue
        for name, source in selection.sources().items():
            edited = import_repair.redirect(source, old, new)
            if edited != source:
                selection.files[name] = file_with(name, edited)
                selection.notes.append(f"{name}: the import of {old} was changed to {new}.")
