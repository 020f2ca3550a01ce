"""Why tests caught nothing, from their run on the reference, in notes that every view shows.

They give counts and never a test's name. A list of the wrong tests would let a student
read the reference's answers off a file of guesses, so that waits for the rubric's `hints`.
"""

from collections.abc import Iterator

from harness.bridge.protocol.messages import Op, op_of
from harness.parts.student_tests.failures import is_real_failure, missing_fixture
from harness.parts.student_tests.targets import Targets
from harness.results.wording import count
from harness.runner.session import Run
from harness.runner.transcript import as_one_segment
from harness.text import listed

_NOT_CALLS = (Op.MARK, Op.IMPORT, Op.SHARE, Op.GET, Op.PATCH, Op.UNPATCH, Op.INSPECT)


def notes_on_uncounted_tests(on_reference: Run) -> Iterator[str]:
    endings = on_reference.endings.values()
    if wrong := sum(is_real_failure(end) and not missing_fixture(end.failure) for end in endings):
        yield (
            f"A correct solution fails {wrong:,} of your tests. Such a test catches nothing; the others still count. "
            "Check what each test expects against the assignment's text, and use only the functions and methods that "
            "it describes. If your own code passes a wrong test, it may have the same mistake."
        )
    if cannot_cross := sum(bool(end.cannot_cross) for end in endings):
        yield (
            f"{count(cannot_cross, 'test')} cannot be run on a correct solution, and so cannot catch a bug. "
            "Use only the names that the assignment describes, since a correct solution may be written in another way."
        )


def notes_on_catching_nothing(targets: Targets, on_reference: Run) -> Iterator[str]:
    """What to change, in a file that has caught no bug. If its tests only fail, another note has said why."""
    has_failures = any(end.is_failure for end in on_reference.endings.values())
    if on_reference.errors:
        yield (
            f"{targets.rule.file} cannot be imported with a correct solution. Move every call and `assert` into a "
            "test function, and use only the names that the assignment describes."
        )
    elif not has_failures and not _made_calls(on_reference):
        yield (
            f"When the grader put a correct solution in place of {listed(targets.files)}, your tests called nothing "
            "in it. Import the functions or classes that the assignment describes, and call those. "
            "A test of a copy, or of a helper of your own, catches nothing."
        )
    elif any(map(on_reference.passed, on_reference.endings)):
        yield (
            "A test should `assert` the exact answer, as in `assert answer == 10`. Checking only its type, or "
            "something that is always true, is not enough. Try several different inputs for each function."
        )
    elif not has_failures:
        yield "None of your tests passes on a correct solution. Each is skipped there, or is marked `xfail`."


def _made_calls(run: Run) -> bool:
    """True if the transcript is too large to tell."""
    calls = as_one_segment(run.transcript)
    return not calls.complete or any(op_of(request) not in _NOT_CALLS for request in calls.requests)
