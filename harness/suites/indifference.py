"""Finds the tests that never look at a list again once they have passed it, so that its order cannot matter to them.

Many correct solutions sort their argument in place. Rather than run pytest for each of them, a test is run once with
the reference's answers, but with every list that it passes refilled with objects that object to any use.
"""

from collections.abc import Collection

from harness.bridge.messages import Answer, Extras, Kind, pack, read_answer, read_request
from harness.sandbox.wire import Garbled
from harness.suites.events import Ending, Finished
from harness.suites.suite import Suite
from harness.suites.transcript import Segment, Transcript

_UNTOUCHABLE = ["untouchable"]


def _first_list_length(request: bytes) -> int | None:
    """The length of the request's first mutable object, if that is a list of simple values."""
    for argument in read_request(request).args:
        if isinstance(argument, list):
            simple = argument[0] == "list" and _is_flat(argument)
            return len(argument) - 1 if simple else None
    return None


def ignoring_order(suite: Suite, recorded: Transcript, cases: Collection[str]) -> dict[str, bool]:
    """For each of these tests, whether the order that a call leaves its list in cannot matter to it."""
    run = suite.run_canned(recorded | {case: _with_untouchable_lists(recorded[case]) for case in cases}, cases)
    return {case: run.endings.get(case) == Finished(Ending.PASSED) for case in cases}


def _with_untouchable_lists(segment: Segment) -> Segment:
    answers = []
    for request, frame in zip(segment.requests, segment.answers, strict=True):
        answer, length = read_answer(frame), _first_list_length(request)
        if length and answer.extras is None:
            answer.extras = Extras(changed=[(0, [_UNTOUCHABLE] * length)])
        answers.append(pack(answer))
    return Segment(segment.requests, answers)


def only_reorders(recorded: Segment, answers: list[bytes]) -> bool:
    """Whether the answers are the reference's, but for the order of the list that each call was given."""
    try:
        return all(
            theirs == ours or _is_reordering(request, ours, theirs)
            for request, ours, theirs in zip(recorded.requests, recorded.answers, answers, strict=True)
        )
    except (Garbled, TypeError):
        return False


def _is_reordering(request: bytes, ours: bytes, theirs: bytes) -> bool:
    answer = read_answer(theirs)
    extras = answer.extras
    if extras is None or len(extras.changed) != 1 or extras != Extras(changed=extras.changed):
        return False
    (key, items), given = extras.changed[0], next((a for a in read_request(request).args if isinstance(a, list)), [])
    same_result = answer.kind is Kind.VALUE and pack(Answer(Kind.VALUE, answer.value)) == ours
    return same_result and key == 0 and given[:1] == ["list"] and sorted(items) == sorted(given[1:]) and _is_flat(given)


def _is_flat(given: list[object]) -> bool:
    return list not in map(type, given)
