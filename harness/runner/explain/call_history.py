"""Reads the latest calls across the bridge from the client's log."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.bridge.protocol.messages import Answer, AnswerKind, Op, Request, is_fatal, op_of, read_answer, read_request
from harness.bridge.test_side.call_log import CallLog, CallOrigin, Exchange

_MOST_BYTES = 2_000_000  # Earlier calls are not read once the later ones have come to this much.
_MOST_EXCHANGES_IN_A_CALL = 5000
_MOST_ITEMS_ONE_BY_ONE = 50
_STOP_ITERATION = ["error", ["error type", "builtins", "StopIteration"]]


@dataclass(frozen=True)
class LoggedCall:
    """One call across the bridge with the input that it read, or a run of requests for an iterator's items."""

    request: Request
    answers: list[Answer]  # One, except for such a run.
    origin: CallOrigin | None  # None for a call of an earlier test.
    typed: tuple[str, ...] = ()
    printed: str = ""
    printed_with_prompts: str = ""  # Whether `input` prints its prompt is up to the test.
    refused_reads: int = 0  # How often it asked for input when there was none left.
    items_asked: int = 0  # The length of a run that stops short of the iterator's end.
    reads_all_items: bool = False


def latest_calls(call_log: CallLog, most: int, *, last_one_raised: bool) -> list[LoggedCall]:
    """Up to `most` calls, in order. `last_one_raised` says that the last one's exception is what failed the test."""
    exchanges = [*call_log.earlier_exchanges, *call_log.exchanges]
    first_of_test = len(exchanges) - len(call_log.exchanges)
    calls: list[LoggedCall] = []
    size = 0
    for start, end in _spans_backwards(exchanges):
        if len(calls) >= most or size > _MOST_BYTES:
            break
        span = exchanges[start:end]
        if is_fatal(span[-1][1]) and _asks_for_items(span[0][0]):  # An endless iterator's items are of no use.
            span = span[-1:]
        size += sum(len(request) + len(answer) for request, answer in span)
        origin = call_log.origins.get(end - 1 - first_of_test) if start >= first_of_test else None
        if start >= first_of_test and origin is None:
            origin = CallOrigin()
        if _asks_for_items(span[0][0]):
            calls += reversed(_item_calls(span, origin, may_end=bool(calls) or not last_one_raised))
        elif op_of(span[0][0]) not in (Op.TYPED, Op.UNPATCH):
            calls.append(_call_with_input(span, origin))
    return calls[::-1]


def _spans_backwards(exchanges: list[Exchange]) -> Iterator[tuple[int, int]]:
    end = len(exchanges)
    while end:
        start = end - 1
        request = exchanges[start][0]
        while start and op_of(exchanges[start][0]) == Op.TYPED:
            start -= 1
        if _asks_for_items(request):
            while start and exchanges[start - 1][0] == request:
                start -= 1
        yield start, end
        end = start


def _asks_for_items(request: bytes) -> bool:
    op = op_of(request)
    return op == Op.DRAIN or (op == Op.OPERATOR and b"__next__" in request)


def _item_calls(span: list[Exchange], origin: CallOrigin | None, *, may_end: bool) -> list[LoggedCall]:
    request = read_request(span[0][0])
    answers = [read_answer(answer) for _, answer in _both_ends(span)]
    last = answers[-1]
    has_ended = may_end and last.kind is AnswerKind.RAISED and last.value[:2] == _STOP_ITERATION
    whole_run = LoggedCall(request, answers, origin, printed=_printed(answers))
    if request.op is Op.DRAIN:
        return [replace(whole_run, reads_all_items=True)]
    if has_ended:
        return [replace(whole_run, answers=answers[:-1], reads_all_items=True)]
    singles = [LoggedCall(request, [answer], origin, printed=_printed([answer])) for answer in answers]
    if len(span) <= _MOST_ITEMS_ONE_BY_ONE:
        return singles
    return [replace(whole_run, answers=answers[:-1], items_asked=len(span) - 1), singles[-1]]


def _call_with_input(span: list[Exchange], origin: CallOrigin | None) -> LoggedCall:
    exchanges = [(read_request(request), read_answer(answer)) for request, answer in _both_ends(span)]
    request = exchanges[0][0]
    if request.op is Op.PATCH:
        request.op = Op.SET if request.args else Op.DELETE
    answers = [answer for _, answer in exchanges]
    if request.op is Op.PROGRAM:  # Its second argument is its whole standard input, encoded as ["bytes", data].
        return LoggedCall(request, answers, origin, typed=(request.args[1][1].decode("utf-8", "replace"),))
    typed: list[str] = []
    refused_reads = 0
    for asking, (reply, _) in zip(answers, exchanges[1:], strict=False):
        refused_reads += bool(reply.name)
        typed += _typed_by(reply, is_whole_line=asking.value[0] == "input")
    with_prompts = "".join(_printed([answer]) + _prompt(answer) for answer in answers)
    return LoggedCall(request, answers[-1:], origin, tuple(typed), _printed(answers), with_prompts, refused_reads)


def _prompt(answer: Answer) -> str:
    match answer:
        case Answer(kind=AnswerKind.WANTS_INPUT, value=["input", str(prompt)]):
            return prompt
    return ""


def _both_ends(span: list[Exchange]) -> list[Exchange]:
    return [*itertools.islice(span, min(len(span) - 1, _MOST_EXCHANGES_IN_A_CALL)), span[-1]]


def _printed(answers: list[Answer]) -> str:
    return "".join(answer.extras.out for answer in answers if answer.extras)


def _typed_by(reply: Request, *, is_whole_line: bool) -> list[str]:
    """What one read of the test's standard input gave. `input` leaves out the end of the line."""
    match reply:
        case Request(name="", args=[str(text)]):
            return [f"{text}\n" if is_whole_line else text]
        case Request(name="", args=[["bytes", bytes(data)]]):
            return [data.decode("utf-8", "replace")]
    return []
