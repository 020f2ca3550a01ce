"""The frozen bug set: bug_set.json, beside the rubric."""

from pathlib import Path

import msgspec
from msgspec import Struct

from harness.assignment.model import BUG_SET_FILE, Assignment, StudentTestsRule
from harness.atomic import write_atomically
from harness.errors import InputError
from harness.fingerprint import fingerprint

FORMAT = 1


class Edit(Struct, frozen=True):
    """A mutant, as a change to the lines of its file."""

    line: int
    removed: int
    inserted: str

    @classmethod
    def between(cls, original: str, mutated: str) -> "Edit":
        old, new = original.split("\n"), mutated.split("\n")
        start = 0
        while start < min(len(old), len(new)) - 1 and old[start] == new[start]:
            start += 1
        while min(len(old), len(new)) > start + 1 and old[-1] == new[-1]:
            del old[-1], new[-1]
        return cls(start + 1, len(old) - start, "\n".join(new[start:]))

    def applied_to(self, original: str) -> str:
        lines = original.split("\n")
        lines[self.line - 1 : self.line - 1 + self.removed] = [self.inserted]
        return "\n".join(lines)


class Bug(Struct, frozen=True, omit_defaults=True):
    id: str
    file: str
    function: str
    hint: str
    edit: Edit | None = None  # A written bug has none: its id is the name of its function.


class BugSet(Struct, frozen=True):
    format: int
    fingerprint: str
    bugs: tuple[Bug, ...]
    yes_or_no: tuple[str, ...] = ()  # Functions that only ever answer True or False, as "file:function".


def written_source(assignment: Assignment, rule: StudentTestsRule) -> bytes:
    path = assignment.reference / rule.bugs
    return path.read_bytes() if path.is_file() else b""


def current_fingerprint(assignment: Assignment, rule: StudentTestsRule) -> str:
    """Covers the reference and the written bugs, but no test, so that mending a test keeps the set."""
    sources = (assignment.provided_files(), assignment.solution_files(), written_source(assignment, rule))
    return fingerprint(*sources, *rule.targets, "", *sorted(rule.equivalent))


def load_bug_set(assignment: Assignment, rule: StudentTestsRule) -> BugSet:
    path = assignment.root / BUG_SET_FILE
    remedy = f"Run `harness verify --assignment {assignment.root}` first, so that every student faces the same bugs."
    if not path.is_file():
        raise InputError(f"{path} is missing. {remedy}")
    bug_set = _read(path, remedy)
    if bug_set.fingerprint != current_fingerprint(assignment, rule):
        raise InputError(f"{path} is stale: the reference or the written bugs have changed since. {remedy}")
    return bug_set


def _read(path: Path, remedy: str) -> BugSet:
    try:
        data = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict)
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise InputError(f"{path} has format {data['format']}, from a newer harness. Upgrade the harness.")
        return msgspec.convert(data, BugSet)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). {remedy}") from None


def save_bug_set(assignment: Assignment, bug_set: BugSet) -> bool:
    """Returns whether the file changed."""
    path, data = assignment.root / BUG_SET_FILE, msgspec.json.format(msgspec.json.encode(bug_set), indent=1) + b"\n"
    if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data:
        return False
    write_atomically(path, data)
    return True
