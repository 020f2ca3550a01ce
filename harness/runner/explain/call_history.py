"""Chooses which of a test's calls across the bridge a failure shows."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, Op, Request, read_answer, read_request
from harness.bridge.test_side.client import Client
from harness.runner.explain.call_text import CallWriter, is_handle
from harness.runner.explain.value_text import tidy_text
from harness.sandbox.frames import MalformedMessage

_EXCHANGES_READ = 300  # The last ones of the test.
_LONGEST_LINE = 600

# Of a long list of calls, only the two ends are shown.
_FIRST_LINES = 7
_LAST_LINES = 3


class CallHistory(NamedTuple):
    """A test's last calls in words. Both parts are empty if there is nothing to show."""

    calls: str = ""  # One on each line.
    result: str = ""  # What the last one returned.


class _Call(NamedTuple):
    """One call across the bridge, with the input that it read."""

    request: Request
    answer: Answer  # The final one, after any input.
    typed: list[str]

    @property
    def objects(self) -> set[str]:
        """The keys of the module's objects that the call was made on, was given or returned."""
        request = self.request
        parts = [request.subject, request.args, list(request.kwargs.values()), self.answer.value]
        return set(_handle_keys(parts))

    @property
    def is_worth_showing(self) -> bool:
        """False for what the bridge or pytest asked for reasons of its own."""
        if self.answer.kind is AnswerKind.IS_METHOD or self.request.op in (Op.SHARE, Op.ALWAYS_EQUAL):
            return False
        # pytest asks for a repr to explain a failure.
        return not (self.request.name == "__repr__" and self.answer.kind is AnswerKind.VALUE)

    def prepares(self, last: "_Call") -> bool:
        """Whether this looks like a change to the module that the last call then asks."""
        request = self.request
        is_on_a_module = isinstance(request.subject, list) and request.subject[:1] == ["module"]
        if not is_on_a_module or request.subject != last.request.subject:
            return False
        if request.op is Op.METHOD:
            return request.name != last.request.name and self.answer.value is None
        return request.op is Op.SET


def describe_last_calls(client: Client, giving: str | None = None) -> CallHistory:
    """The last call, after the earlier ones on the same objects; and the value that it returned.

    With `giving`, the history ends at the last call whose result reads so, and is empty if there is none.
    """
    try:
        calls = _read_calls(client)
        if giving is not None:
            calls = _calls_up_to(giving, calls, client)
        if not calls:
            return CallHistory()
        return _describe(CallWriter(client), calls)
    except (MalformedMessage, LookupError, RecursionError):
        return CallHistory()


def _read_calls(client: Client) -> list[_Call]:
    """The current test's recent calls. The exchanges by which one read its input are merged into it."""
    calls: list[_Call] = []
    for request_frame, answer_frame in client.call_log.exchanges[-_EXCHANGES_READ:]:
        request = read_request(request_frame)
        answer = read_answer(answer_frame)
        if request.op is Op.PROGRAM:
            calls.append(_Call(request, answer, [_program_input(request)]))
        elif request.op is not Op.TYPED:
            calls.append(_Call(request, answer, []))
        elif calls:
            reading = calls[-1]
            calls[-1] = _Call(reading.request, answer, reading.typed + _typed_by(request))
    return [call for call in calls if call.is_worth_showing]


def _program_input(request: Request) -> str:
    """A program's whole standard input is its request's second argument, encoded as ["bytes", data]."""
    data: bytes = request.args[1][1]
    return data.decode("utf-8", "replace")


def _typed_by(request: Request) -> list[str]:
    """What one read of the test's standard input gave."""
    match request:
        case Request(name="", args=[str(text)]):
            return [text]
        case Request(name="", args=[["bytes", bytes(data)]]):
            return [data.decode("utf-8", "replace")]
    return []


def _handle_keys(data: Encoded) -> Iterator[str]:
    if is_handle(data):
        yield str(data[1])
    elif isinstance(data, list):
        for item in data:
            yield from _handle_keys(item)


def _calls_up_to(result: str, calls: list[_Call], client: Client) -> list[_Call]:
    """The calls as far as the last one whose result reads so, or none."""
    is_mutable = result.startswith(("[", "{"))
    for position, call in reversed(list(enumerate(calls))):
        if CallWriter(client).result(call.request, call.answer) == result:
            return calls[: position + 1]
        if is_mutable and result in CallWriter(client).line(call.request, call.answer):
            break  # The value was passed on, and this call may have been meant to change it.
    return []


def _describe(writer: CallWriter, calls: list[_Call]) -> CallHistory:
    lines = []
    for call in _related_to_last(calls):
        line = writer.line(call.request, call.answer) + _input_comment(call)
        lines.append(tidy_text(line, _LONGEST_LINE))
    left_out = len(lines) - _FIRST_LINES - _LAST_LINES
    if left_out > 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"# ... {left_out} more calls ..."]
    last = calls[-1]
    return CallHistory("\n".join(lines), writer.result(last.request, last.answer))


def _related_to_last(calls: list[_Call]) -> list[_Call]:
    """The last call, after those that share an object with it or with another of the chosen ones."""
    last = calls[-1]
    chosen = [last]
    objects = last.objects
    module_has_state = any(call.prepares(last) for call in calls)  # Then any call may have had a part in it.
    for call in reversed(calls[:-1]):
        if module_has_state or call.objects & objects:
            chosen.insert(0, call)
            objects |= call.objects
    return chosen


def _input_comment(call: _Call) -> str:
    """A comment that lists the lines that the call read, if it read anything."""
    if not any(call.typed):
        return ""
    lines: list[str] = []
    for text in call.typed:
        lines += text.splitlines() or [""]
    return f"  # typed: {', '.join(map(repr, lines))}"
