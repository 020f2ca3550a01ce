"""The frozen bug set: bug_set.json, beside the rubric."""

import importlib.util
import itertools
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harness.assignment.model import BUG_SET_FILE, Assignment, StudentTestsRule
from harness.atomic import write_atomically
from harness.errors import InputError
from harness.fingerprint import fingerprint
from harness.parts.student_tests.bug_set_format1 import files_with_bugs_alone

FORMAT = 2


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
    alone: bool = False  # It shows only when a test calls its function, and not through the module's other functions.


class BugSet(Struct, frozen=True):
    format: int
    fingerprint: str
    bugs: tuple[Bug, ...]
    yes_or_no: tuple[str, ...] = ()  # Functions that only ever answer True or False, as "file:function".
    checksum: str = ""  # Of all the rest, as `harness verify` wrote it.


def written_source(assignment: Assignment, rule: StudentTestsRule) -> bytes:
    return assignment.reference_files([rule.bugs]).get(rule.bugs, b"")


def current_fingerprint(assignment: Assignment, rule: StudentTestsRule) -> str:
    """Covers the reference and the written bugs, but no test, so that mending a test keeps the set."""
    sources = (assignment.provided_files(), assignment.solution_files(), written_source(assignment, rule))
    return fingerprint(*sources, *rule.targets, "", *sorted(rule.equivalent))


def load_bug_set(assignment: Assignment, rule: StudentTestsRule) -> BugSet:
    path = assignment.root / BUG_SET_FILE
    remedy = f"Run `harness verify --assignment {assignment.root}` first, so that every student faces the same bugs."
    data = assignment.read([BUG_SET_FILE]).get(BUG_SET_FILE)
    if data is None:
        raise InputError(f"{path} is missing. {remedy}")
    try:
        fields = msgspec.json.decode(data.decode("utf-8-sig"), type=dict)
        if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
            raise InputError(f"{path} has format {fields['format']}, from a newer harness. Upgrade the harness.")
        bug_set = msgspec.convert(fields, BugSet)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). {remedy}") from None
    if bug_set.fingerprint != current_fingerprint(assignment, rule):
        raise InputError(f"{path} is stale: the reference or the written bugs have changed since. {remedy}")
    is_format_1 = bug_set.format == 1 and not bug_set.checksum
    if not (_looks_unedited(bug_set, assignment, rule) if is_format_1 else bug_set == with_checksum(bug_set)):
        raise InputError(
            f"{path} has been edited since `harness verify` wrote it. To leave out a mutant, list it under "
            f"`equivalent` in the rubric; to change a written bug, edit {rule.bugs}. {remedy}"
        )
    if is_format_1:
        alone = files_with_bugs_alone(assignment)
        return replace(bug_set, bugs=tuple(replace(bug, alone=bug.file in alone) for bug in bug_set.bugs))
    return bug_set


def with_checksum(bug_set: BugSet) -> BugSet:
    return replace(bug_set, checksum=fingerprint(msgspec.json.encode(replace(bug_set, checksum=""))))


def mutant_digests(file: str, source: str, edit: Edit) -> Iterator[str]:
    """The end of a mutant's id, and then those to use if it is taken. It survives edits elsewhere in the file."""
    digest = fingerprint(file, source.split("\n")[edit.line - 1].strip(), edit.inserted.strip())
    while True:
        yield digest[:6]
        digest = fingerprint(digest)


def _looks_unedited(bug_set: BugSet, assignment: Assignment, rule: StudentTestsRule) -> bool:
    """Format 1 has no checksum. A bug that was added or changed shows all the same; one that was removed does not."""
    solution, written = assignment.solution_files(), written_source(assignment, rule)

    def is_genuine(bug: Bug) -> bool:
        if bug.file not in solution:
            return False
        if bug.edit is None:
            return f"def {bug.id}".encode() in written
        source = importlib.util.decode_source(solution[bug.file])
        if not (bug.id.startswith(f"{bug.function}:") and 1 <= bug.edit.line <= source.count("\n") + 1):
            return False
        return bug.id[-6:] in itertools.islice(mutant_digests(bug.file, source, bug.edit), 1000)

    bugs = bug_set.bugs
    return 0 < len(bugs) == len({(bug.file, bug.id) for bug in bugs}) and all(map(is_genuine, bugs))


def save_bug_set(assignment: Assignment, bug_set: BugSet) -> bool:
    """Returns whether the file changed."""
    path, data = assignment.root / BUG_SET_FILE, msgspec.json.format(msgspec.json.encode(bug_set), indent=1) + b"\n"
    if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data:
        return False
    write_atomically(path, data)
    return True
