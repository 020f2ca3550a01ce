"""The calls that the instructor's suites make on the reference, by the function that each one calls."""

from collections.abc import Mapping
from typing import NamedTuple

from harness.bridge.protocol.messages import AnswerKind, Op, Request, read_answer, read_request
from harness.files import module_name
from harness.runner.transcript import Transcript


class CallId(NamedTuple):
    """Which call of a run is meant."""

    suite: str
    case: str
    position: int  # Among that test's calls.


class ReferenceCalls:
    """An index of the suites' calls to which the reference returns a value, rather than raising."""

    def __init__(self, transcripts: Mapping[str, Transcript]) -> None:
        """`transcripts` are by the name of their suite."""
        self._callees: set[str] = set()  # Also those that only ever raise.
        self._answers: dict[CallId, bytes] = {}
        self._calls_by_callee: dict[str, list[CallId]] = {}
        for suite, transcript in transcripts.items():
            for case, segment in transcript.items():
                exchanges = zip(segment.requests, segment.answers, strict=True)
                for position, (request, answer) in enumerate(exchanges):
                    self._add(CallId(suite, case, position), request, answer)

    def calls_of(self, file: str, function: str) -> list[CallId]:
        return self._calls_by_callee.get(_callee_of_function(file, function), [])

    def is_called(self, file: str, function: str) -> bool:
        """Whether some test calls it itself, rather than through another function."""
        return _callee_of_function(file, function) in self._callees

    def is_yes_or_no(self, file: str, function: str) -> bool:
        """Whether it is a function, not a method, that is called and only ever answers True or False."""
        calls = self.calls_of(file, function)
        if "." in function or not calls:
            return False
        return all(type(read_answer(self._answers[call]).value) is bool for call in calls)

    def _add(self, call: CallId, request: bytes, answer: bytes) -> None:
        self._answers[call] = answer
        callee = _callee_of_request(read_request(request))
        kind = read_answer(answer).kind
        if kind is not AnswerKind.IS_METHOD:  # Importing a function does not call it.
            self._callees.add(callee)
        if kind is AnswerKind.VALUE:
            self._calls_by_callee.setdefault(callee, []).append(call)


def _callee_of_request(request: Request) -> str:
    """A module's function as "module:name", a constructor as "Class()", and any other member by its bare name."""
    match request.subject:
        case ["module", module]:
            return f"{module}:{request.name}"
        case ["class", key] if request.op is Op.CALL:
            return f"{key.split(':')[1]}()"
    return request.name


def _callee_of_function(file: str, function: str) -> str:
    """What `_callee_of_request` gives for a call of this function."""
    class_name, _, name = function.rpartition(".")
    if name == "__init__":
        return f"{class_name}()"
    if class_name:
        return name
    return f"{module_name(file)}:{name}"
