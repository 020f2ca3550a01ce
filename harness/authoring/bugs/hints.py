"""The hint of a bug that nobody wrote: its function, and the kind of input that shows it."""

from collections.abc import Mapping

from harness.authoring.bugs.trials import BugTrials
from harness.calls.python_text import PythonWriter
from harness.parts.student_tests.bug_set import Bug, Effect, WrongWhen
from harness.probing.call_index import CallIndex

_NEARLY_ALWAYS = 0.9
_OFTEN = 0.5
_LONGEST_EXAMPLE = 240  # Characters.


def kind_bug_hint(label: str, when: WrongWhen) -> str:
    words = " and ".join(kind.words for kind in when.kinds)
    if when.effect is Effect.SKIP:
        return f"Try `{label}` where {words}, and check what it has done."
    return f"Try `{label}` where {words}."


def probed_hint(label: str, bug: Bug, wrong: Mapping[int, int], index: CallIndex, trials: BugTrials) -> str:
    """The hint of a mutant or a learned bug, from the probes that it gets wrong."""
    is_plain_function = all(len(probe.calls) == 1 for probe in index.topic.all)
    if is_plain_function and index.share(index.suspects(wrong)) >= _NEARLY_ALWAYS:
        return f"Try `{label}` on any ordinary input, and check its whole answer."
    if is_plain_function and (pattern := index.pattern(wrong, _NEARLY_ALWAYS)):
        return f"Try `{label}` where {pattern.words}."
    if example := trials.example_for_students(bug, index.topic, list(wrong)):
        # Such an object's attributes are those that some test gave it, perhaps a hidden one.
        text = "; ".join(map(PythonWriter(hides_attributes=True).statement, example.probe.steps))
        if len(text) <= _LONGEST_EXAMPLE:
            if is_plain_function:
                return f"Try `{label}` on an input such as `{text}`."
            return f"Try `{label}` in steps such as `{text}`, and check the last one."
    if pattern := index.pattern(wrong, _OFTEN):
        return f"Try `{label}` on several inputs where {pattern.words}."
    if kind := index.narrowest_kind(wrong):
        return f"Try `{label}` on more inputs where {kind.words}. {bug.hint}".strip()
    return unprobed_hint(label, bug)


def unprobed_hint(label: str, bug: Bug) -> str:
    """The hint of a bug that no probe shows. All that is known is the change that it makes."""
    if bug.by_chance:
        return f"Try `{label}` many times, and check that every possible result occurs, and no other. {bug.hint}"
    return f"Try `{label}` on inputs at the edges of its rules, and check all that it does. {bug.hint}".strip()
