"""Turns the exception that failed a test into a call, an expected value, an actual value and a sentence."""

import re
import traceback
from dataclasses import dataclass

import pytest
from msgspec.structs import replace

from harness.bridge.client import Client
from harness.bridge.codec import error_text
from harness.bridge.loader import place_of
from harness.results.details import Failure
from harness.suites import story
from harness.suites.events import RunOrder
from harness.suites.expectation import expected_by
from harness.suites.show import shorten, show
from harness.suites.watch import Watch

_WORDS = {
    **{"==": "", "is": "", "!=": "anything but ", "is not": "anything but "},
    **{"<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "},
    **{"in": "one of ", "not in": "none of "},
}
_MIRRORED = {"<": "more than ", "<=": "at least ", ">": "less than ", ">=": "at most "}
_MIRRORED |= {"in": "something that contains ", "not in": "something without "}
_UNITTEST_PAIRS = (("first", "second"), ("expr1", "expr2"))
_PRINTED = 1500


@dataclass(frozen=True)
class Comparison:
    expected: str
    actual: str

    @classmethod
    def of(cls, op: str, left: object, right: object, client: Client) -> "Comparison":
        """The actual value is on the left, unless the right one is plainly the result of the last call."""
        left_is_result, right_is_result = (id(side) == client.last_result for side in (left, right))
        if not left_is_result and (right_is_result or op.endswith("in")):
            return cls(_MIRRORED.get(op, _WORDS.get(op, "")) + show(left), show(right))
        return cls(_WORDS.get(op, "") + show(right), show(left))


class Explainer:
    def __init__(self, order: RunOrder, client: Client, watch: Watch) -> None:
        self._order, self._client, self._watch = order, client, watch
        self.comparison: Comparison | None = None

    def brief(self, error: BaseException) -> Failure:
        """Where assertions are not rewritten: only the last call and what it gave."""
        call, result = story.tell(self._client)
        raised = not isinstance(error, (AssertionError, pytest.fail.Exception))
        message = "" if raised else "A correct solution gives this answer, and the test does not accept it."
        return Failure(message=message, call=call, actual=_raised(error) if raised else result)

    def failure(self, error: BaseException) -> Failure:
        order, trail = self._order, self._client.trail
        call, result = story.tell(self._client)
        bridged = bool(order.stand_ins) and not order.by_student
        where, code = ("", "") if bridged else place_of(error, order.modules, order.interface.provided)
        found = Failure(call=call or self._watch.last_call(), where=where, code=code)
        if trail.import_problem:
            return Failure(message=shorten(trail.import_problem), where=trail.place[0], code=trail.place[1])
        if isinstance(error, ModuleNotFoundError) and error.name in order.interface.names:
            return Failure(message=f"{error.name.replace('.', '/')}.py was not submitted.")
        if trail.cannot_cross:
            return replace(found, message=shorten(f"The test cannot work with {trail.cannot_cross}."))
        if trail.interruption or error is trail.raised:
            message = f"Your code {trail.interruption}" if trail.interruption else _exception_message(error)
            found = replace(found, message=sentence(message), where=trail.place[0], code=trail.place[1])
            actual = "no answer" if trail.interruption else _raised(error)
            return replace(found, expected=self._expected(error), actual=actual)
        if isinstance(error, AssertionError):
            return self._assertion(found, error, result)
        if isinstance(error, pytest.fail.Exception):
            if wanted := re.match(r"DID NOT RAISE (?:<class ')?(?:[\w.]+\.)?(.*?)(?:'>)?$", str(error)):
                actual = f"returned {result}" if result else "no exception"
                return replace(found, message="No exception was raised.", expected=f"raises {wanted[1]}", actual=actual)
            return replace(found, message=shorten(str(error)), actual=result)
        if bridged or not where:
            return replace(found, message=f"The test could not go on: {_named(error)}", actual=result)
        return replace(found, message=_exception_message(error), expected=self._expected(error), actual=_raised(error))

    def _expected(self, error: BaseException) -> str:
        return expected_by(error, self._order.root, self._order.modules, self._order.by_student)

    def _assertion(self, found: Failure, error: AssertionError, result: str) -> Failure:
        own_words, separator, explanation = f"\n{error_text(error)}".partition("\nassert ")
        own_words, claim = own_words.strip(), explanation.partition("\n")[0]
        comparison = self.comparison if separator else self._unittest_comparison(error)
        if comparison is None and separator:
            negated, value = claim.startswith("not "), claim.removeprefix("not ")
            comparison = Comparison("False" if negated else "True", shorten(value))
        if comparison is None:
            return replace(found, message=shorten(own_words or "An assertion failed."), actual=result)
        if not found.call and (source := re.search(r"^ *\+ +where .*? = (.*)$", explanation, re.MULTILINE)):
            found = replace(found, call=shorten(source[1]))
        if not own_words and comparison.actual == "None":
            own_words = "The result is None. Is a return statement missing?"
        elif not own_words and comparison.actual == comparison.expected:
            own_words = "The two values look alike, but they are not the same type or not the same object."
        return replace(found, message=shorten(own_words), expected=comparison.expected, actual=comparison.actual)

    def _unittest_comparison(self, error: AssertionError) -> Comparison | None:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            name, values = frame.f_code.co_name, frame.f_locals
            if frame.f_globals.get("__name__") != "unittest.case" or not name.startswith("assert"):
                continue
            if name in ("assertTrue", "assertFalse"):
                return Comparison(name.removeprefix("assert"), show(values["expr"]))
            for left, right in _UNITTEST_PAIRS:
                if left in values:
                    return Comparison.of("!=" if "Not" in name else "==", values[left], values[right], self._client)
        return None

    def with_output(self, failure: Failure, captured: str) -> Failure:
        """Across the bridge only the module's prints are the student's. The end of the output is kept."""
        printed = self._client.trail.printed if self._order.stand_ins else captured
        cut = "... (earlier output cut)\n" if len(printed) > _PRINTED else ""
        return replace(failure, output=cut + shorten(printed[-_PRINTED:], _PRINTED))


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _named(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else error_text(error)
    return shorten(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def _raised(error: BaseException) -> str:
    return f"raised {_named(error)}"


def _exception_message(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "Your code called itself without end (RecursionError). Does the recursion have a base case?"
    if isinstance(error, SystemExit):
        return "Your code called exit() instead of returning."
    if isinstance(error, NotImplementedError):
        return "This is not written yet (NotImplementedError)."
    if isinstance(error, SyntaxError):
        return f"Python cannot read the file: {_named(error)}."
    return f"Your code raised {type(error).__name__}."
