"""An exception as a failure shows it."""

import re

import pytest

from harness.bridge.protocol.exceptions import error_text
from harness.runner.explain.value_text import tidy_text

# Python 3.15 names the module in "work.Clock.__str__() must return a str", and a stand-in's module is another.
_QUALIFIER_OF_SPECIAL_METHOD = re.compile(r"^[\w.<>]+\.(?=\w+\.__\w+__\(\) must )")


def is_test_failure(error: BaseException) -> bool:
    """Whether this is the kind of exception by which a test objects: a failed assertion, or `pytest.fail`."""
    return isinstance(error, (AssertionError, pytest.fail.Exception))


def as_sentence(text: str) -> str:
    """The text with a full stop, unless it has an ending already."""
    if text.endswith((".", "?", "!")):
        return text
    return f"{text}."


def type_and_text(error: BaseException) -> str:
    """As in "IndexError: list index out of range"."""
    text = error.msg if isinstance(error, SyntaxError) else error_text(error)
    name = type(error).__name__
    if not text:
        return tidy_text(name)
    text = _QUALIFIER_OF_SPECIAL_METHOD.sub("", str(text))
    return tidy_text(f"{name}: {text}")


def as_actual_value(error: BaseException) -> str:
    """What a failure shows as the actual value of a call that raised."""
    return f"raised {type_and_text(error)}"


def message_for(error: BaseException) -> str:
    """The message of a failure in which the student's code raised this."""
    if isinstance(error, RecursionError):
        return "Your code called itself too many times (RecursionError). Does it reach a base case soon enough?"
    if isinstance(error, OSError) and error_text(error).startswith("the code asked for"):
        return as_sentence(error_text(error).replace("the", "Your", 1))
    if isinstance(error, SystemExit):
        return "Your code called exit() instead of returning."
    if isinstance(error, NotImplementedError):
        return "This is not written yet (NotImplementedError)."
    if isinstance(error, SyntaxError):
        return f"Python cannot read the file: {type_and_text(error)}."
    return f"Your code raised {type(error).__name__}."


def message_for_exit_status(status: int) -> str:
    return f"Your program ended with an error (exit status {status})."
