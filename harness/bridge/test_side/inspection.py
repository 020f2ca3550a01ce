"""Makes `inspect` ask the module process when a test asks it about a stand-in."""

import functools
import inspect
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from harness.bridge.protocol import inspection
from harness.bridge.protocol.messages import UNREADABLE_ANSWER, Op
from harness.bridge.test_side.caller import Caller
from harness.bridge.test_side.internals import is_test_code
from harness.bridge.test_side.stand_ins import StandInMethod, StandInType


class _Annotation:
    """An annotation, of which only the text crosses."""

    def __init__(self, text: str, caller: Caller) -> None:
        self._text = text
        self._caller = caller

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        if other is inspect.Parameter.empty:
            return False
        self._caller.refuse("the value of an annotation")


def forward_questions(caller: Caller) -> None:
    """Replace the functions of `inspect`. Do so before any test can import one by its name."""
    for question in (*inspection.PLAIN_QUESTIONS, inspection.SIGNATURE):
        setattr(inspect, question, _forwarding(caller, question, getattr(inspect, question)))


def _forwarding(caller: Caller, question: str, real: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(real)
    def ask(*args: Any, **options: Any) -> Any:
        is_about_a_stand_in = len(args) == 1 and _is_stand_in(args[0])
        if not is_about_a_stand_in or caller.muted or not _is_a_tests_question(sys._getframe(1)):
            return real(*args, **options)
        if options:
            caller.refuse(f"the options of inspect.{question}")
        if question == inspection.SIGNATURE:
            return signature_of(caller, args[0])
        return caller.request(Op.INSPECT, args[0], question)

    return ask


def signature_of(caller: Caller, stand_in: Any) -> inspect.Signature:
    def annotation(text: str | None) -> Any:
        return inspect.Parameter.empty if text is None else _Annotation(str(text), caller)

    def parameter(name: str, kind: Any, default: tuple[Any, ...], text: str | None) -> inspect.Parameter:
        value = default[0] if default else inspect.Parameter.empty
        return inspect.Parameter(name, kind, default=value, annotation=annotation(text))

    answer = caller.request(Op.INSPECT, stand_in, inspection.SIGNATURE)
    try:
        described, returned = answer
        parameters = [parameter(*one) for one in described]
        return inspect.Signature(parameters, return_annotation=annotation(returned))
    except (TypeError, ValueError, LookupError):
        caller.interrupt(UNREADABLE_ANSWER)


def _is_stand_in(value: object) -> bool:
    kind = type(value)
    return kind is StandInMethod or issubclass(kind, StandInType) or issubclass(type(kind), StandInType)


def _is_a_tests_question(frame: FrameType) -> bool:
    """`asyncio.iscoroutinefunction` asks on its caller's behalf. pytest and the rest ask for reasons of their own."""
    if frame.f_globals.get("__name__") == "asyncio.coroutines" and frame.f_back:
        frame = frame.f_back
    return is_test_code(frame)
