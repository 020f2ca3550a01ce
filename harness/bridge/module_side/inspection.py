"""Answers a test's questions of `inspect`, about the real function or result."""

import inspect
from typing import Any

from harness.bridge.module_side.compiled_reference import without_bug
from harness.bridge.module_side.refusal import Refused
from harness.bridge.protocol import inspection


def answer_question(question: str, subject: Any) -> Any:
    subject = without_bug(subject)
    if question in inspection.PLAIN_QUESTIONS:
        return getattr(inspect, question)(subject)
    if question in inspection.NAMES:
        return getattr(subject, question)
    if question == inspection.PUBLIC_NAMES:
        return tuple(name for name in dir(subject) if not name.startswith("_"))
    if question != inspection.SIGNATURE:
        raise Refused("a request that the bridge does not know")
    signature = inspect.signature(subject)
    return tuple(map(_parameter, signature.parameters.values())), _annotation(signature.return_annotation)


def _parameter(parameter: inspect.Parameter) -> tuple[Any, ...]:
    default = () if parameter.default is parameter.empty else (parameter.default,)
    return parameter.name, int(parameter.kind), default, _annotation(parameter.annotation)


def _annotation(annotation: object) -> str | None:
    if annotation is inspect.Parameter.empty:
        return None
    return inspect.formatannotation(annotation)
