"""The frozen bug set: bug_set.json, beside the rubric."""

import enum
import importlib.util
import itertools
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harness.assignment.model import BUG_SET_FILE, Assignment, StudentTestsRule
from harness.atomic import write_atomically
from harness.calls.kinds import Kind
from harness.errors import InputError
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.parts.student_tests.bug_set_format1 import files_with_bugs_alone

FORMAT = 3
_DIGEST_LENGTH = 6
_MOST_DIGESTS_TRIED = 1000


class Edit(Struct, frozen=True):
    """A mutant, as a change to the lines of its file."""

    line: int  # The first that changes, counted from 1.
    removed: int  # How many lines the inserted text replaces.
    inserted: str

    @classmethod
    def between(cls, original: str, mutated: str) -> "Edit":
        """The edit without the lines that both texts start or end with. It keeps at least one line of each."""
        old = original.split("\n")
        new = mutated.split("\n")
        start = 0
        while start < min(len(old), len(new)) - 1 and old[start] == new[start]:
            start += 1
        while start < min(len(old), len(new)) - 1 and old[-1] == new[-1]:
            old.pop()
            new.pop()
        return cls(line=start + 1, removed=len(old) - start, inserted="\n".join(new[start:]))

    def applied_to(self, original: str) -> str:
        lines = original.split("\n")
        start = self.line - 1
        lines[start : start + self.removed] = [self.inserted]
        return "\n".join(lines)


class Effect(enum.Enum):
    """What a kind bug does on a call of its kind."""

    REORDER = "reorder"  # Two items of the answer change places. An answer without two is replaced.
    REPLACE = "replace"  # Another answer is given, also in place of an exception.
    SKIP = "skip"  # The call does nothing.


class WrongWhen(Struct, frozen=True, omit_defaults=True):
    """A kind bug: the reference, but for one kind of call."""

    kind: Kind
    effect: Effect
    answers: tuple[bytes, ...] = ()  # Packed values. The first that is wrong replaces the right one.
    also: Kind | None = None  # A second kind that the call must be of.

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return (self.kind, self.also) if self.also else (self.kind,)


class LearnedCode(Struct, frozen=True, omit_defaults=True):
    """A learned bug: a student's program, which answers in the reference's place wherever the two differ."""

    sources: tuple[tuple[str, str], ...]  # Each file's path and text.
    callees: tuple[str, ...]  # The functions, classes and methods whose calls it is given.
    unchecked: tuple[str, ...] = ()  # Those of them whose answers the suites let differ from the reference's.


class Bug(Struct, frozen=True, omit_defaults=True):
    """A fault in one function of the reference: a mutant, a kind bug, a learned bug, or one that was written."""

    id: str
    file: str
    function: str
    hint: str
    edit: Edit | None = None  # A mutant's.
    # It shows only when a test calls its function, and not through the module's other functions.
    alone: bool = False
    when: WrongWhen | None = None
    learned: LearnedCode | None = None
    weight: int = 0  # Without weights, every function of a set counts the same.
    by_chance: bool = False  # Its function draws random numbers.

    @property
    def is_written(self) -> bool:
        """Whether the instructor wrote it. Its id is then the name of its function."""
        return not (self.edit or self.when or self.learned)

    @property
    def qualified_function(self) -> str:
        return qualified_name(self.file, self.function)


class BugSet(Struct, frozen=True):
    """The bugs by which every student's tests are scored, as bug_set.json stores them."""

    format: int
    fingerprint: str  # Of what the bugs were made from. See `current_fingerprint`.
    bugs: tuple[Bug, ...]
    # The qualified names of the functions that only ever answer True or False.
    yes_or_no: tuple[str, ...] = ()
    checksum: str = ""  # Of all the rest, as `harness verify` wrote it.
    # For other functions, kind bugs that give a wrong answer of the right type to every call. They earn no points.
    answer_checks: tuple[Bug, ...] | msgspec.UnsetType = msgspec.UNSET  # Earlier formats have none.

    @property
    def rules_out_luck(self) -> bool:
        """Earlier formats seed `random` by a test's name, and count a catch that one seed gives."""
        return self.format >= 3


def qualified_name(file: str, function: str) -> str:
    """A function's name as "file:function", which no other function has."""
    return f"{file}:{function}"


def written_bugs_source(assignment: Assignment, rule: StudentTestsRule) -> bytes:
    """The instructor's file of written bugs. It is empty if there is none."""
    return assignment.source_files([rule.bugs]).get(rule.bugs, b"")


def current_fingerprint(assignment: Assignment, rule: StudentTestsRule) -> str:
    """A fingerprint of the reference and the written bugs. It covers no test, so that fixing one keeps the set."""
    return fingerprint(
        assignment.provided_files(),
        assignment.solution_files(),
        written_bugs_source(assignment, rule),
        *rule.targets,
        "",  # It keeps the two lists apart.
        *sorted(rule.equivalent),
        *(["equal_functions: true"] if rule.equal_functions else []),
        *(f"given: {name}" for name in sorted(assignment.rubric.given)),
    )


def with_checksum(bug_set: BugSet) -> BugSet:
    all_the_rest = msgspec.json.encode(replace(bug_set, checksum=""))
    return replace(bug_set, checksum=fingerprint(all_the_rest))


def mutant_digests(file: str, source: str, edit: Edit) -> Iterator[str]:
    """The end of a mutant's id, and then those to use if it is taken. It survives edits elsewhere in the file."""
    old_line = source.split("\n")[edit.line - 1]
    digest = fingerprint(file, old_line.strip(), edit.inserted.strip())
    while True:
        yield digest[:_DIGEST_LENGTH]
        digest = fingerprint(digest)


def save_bug_set(assignment: Assignment, bug_set: BugSet) -> bool:
    """Write bug_set.json, unless it holds this set already. Returns whether the file changed."""
    path = assignment.root / BUG_SET_FILE
    data = msgspec.json.format(msgspec.json.encode(bug_set), indent=1) + b"\n"
    if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data:
        return False
    write_atomically(path, data)
    return True


def load_bug_set(assignment: Assignment, rule: StudentTestsRule) -> BugSet:
    """Read bug_set.json. Raises InputError if it is missing, unreadable, stale or edited."""
    path = assignment.root / BUG_SET_FILE
    remedy = f"Run `harness verify --assignment {assignment.root}` first, so that every student faces the same bugs."
    data = assignment.read([BUG_SET_FILE]).get(BUG_SET_FILE)
    if data is None:
        raise InputError(f"{path} is missing. {remedy}")
    try:
        bug_set = decode_bug_set(path, data)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). {remedy}") from None
    if bug_set.fingerprint != current_fingerprint(assignment, rule):
        raise InputError(f"{path} is stale: the reference or the written bugs have changed since. {remedy}")

    is_format_1 = bug_set.format == 1 and not bug_set.checksum
    if is_format_1:
        if _format_1_looks_unedited(bug_set, assignment, rule):
            return _migrate_format_1(bug_set, assignment)
    elif bug_set == with_checksum(bug_set):
        return bug_set
    raise InputError(
        f"{path} has been edited since `harness verify` wrote it. To leave out a mutant, list it under "
        f"`equivalent` in the rubric; to change a written bug, edit {rule.bugs}. {remedy}"
    )


def decode_bug_set(path: Path, data: bytes) -> BugSet:
    """The set as it is stored, unchecked. Raises MsgspecError or UnicodeError if it is none."""
    fields = msgspec.json.decode(data.decode("utf-8-sig"), type=dict)
    stored_format = fields.get("format")
    if isinstance(stored_format, int) and stored_format > FORMAT:
        raise InputError(f"{path} has format {stored_format}, from a newer harness. Upgrade the harness.")
    return msgspec.convert(fields, BugSet)


def _migrate_format_1(bug_set: BugSet, assignment: Assignment) -> BugSet:
    alone = files_with_bugs_alone(assignment)
    bugs = tuple(replace(bug, alone=bug.file in alone) for bug in bug_set.bugs)
    return replace(bug_set, bugs=bugs)


def _format_1_looks_unedited(bug_set: BugSet, assignment: Assignment, rule: StudentTestsRule) -> bool:
    """Whether `verify` could have written this set, which has no checksum.

    A bug that was added or changed shows all the same. One that was removed does not.
    """
    solution = assignment.solution_files()
    written_bugs = written_bugs_source(assignment, rule)
    bugs = bug_set.bugs
    has_repeats = len({(bug.file, bug.id) for bug in bugs}) < len(bugs)
    if not bugs or has_repeats:
        return False
    return all(_is_genuine(bug, solution, written_bugs) for bug in bugs)


def _is_genuine(bug: Bug, solution: Files, written_bugs: bytes) -> bool:
    if bug.file not in solution:
        return False
    if bug.edit is None:
        return f"def {bug.id}".encode() in written_bugs
    source = importlib.util.decode_source(solution[bug.file])
    line_count = source.count("\n") + 1
    if not (bug.id.startswith(f"{bug.function}:") and 1 <= bug.edit.line <= line_count):
        return False
    digests = mutant_digests(bug.file, source, bug.edit)
    return bug.id[-_DIGEST_LENGTH:] in itertools.islice(digests, _MOST_DIGESTS_TRIED)
