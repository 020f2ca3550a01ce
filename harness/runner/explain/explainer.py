"""Turns the exception that failed a test into a call, an expected value, an actual value and a sentence."""

import ast
import contextlib
import re
import subprocess
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType

import pytest
from msgspec.structs import replace

from harness.bridge.interpreter.locations import location_of
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import MissingName, StandInType
from harness.records import Failure
from harness.runner.events import RunConfig
from harness.runner.explain import call_history
from harness.runner.explain.assertion_source import expected_by, failing_assertion, looked_at
from harness.runner.explain.value_text import describe_value, tidy_text

_WORDS = {
    **{"==": "", "is": "", "!=": "anything but ", "is not": "anything but "},
    **{"<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "},
    **{"in": "one of ", "not in": "none of "},
}
_MIRRORED = {"<": "more than ", "<=": "at least ", ">": "less than ", ">=": "at most "}
_MIRRORED |= {"in": "something that contains ", "not in": "something without "}
_UNITTEST_PAIRS = (("first", "second"), ("expr1", "expr2"))
_NOT_RAISED = re.compile(r"DID NOT RAISE (?:<class ')?(?:[\w.]+\.)?(.*?)(?:'>)?$|(\w+) not raised(?: by \w+)?$")
_PRINTED = 1500


@dataclass(frozen=True)
class Comparison:
    expected: str
    actual: str
    on_the_right: bool = False  # Where the actual value stands.
    of_objects: bool = False  # Two of the module's own objects were meant to be equal.

    @classmethod
    def of(cls, op: str, left: object, right: object, client: Client) -> "Comparison":
        """The actual value is on the left, unless the right one is plainly the result of the last call."""
        left_is_result, right_is_result = (id(side) == client.last_result for side in (left, right))
        objects = op == "==" and type(left) is type(right) and isinstance(type(left), StandInType)
        if not left_is_result and (right_is_result or op.endswith("in")):
            return cls(
                _MIRRORED.get(op, _WORDS.get(op, "")) + describe_value(left), describe_value(right), True, objects
            )
        return cls(_WORDS.get(op, "") + describe_value(right), describe_value(left), False, objects)


class Explainer:
    def __init__(self, config: RunConfig, client: Client, last_traced_call: Callable[[], str]) -> None:
        self._config, self._client, self._last_traced_call = config, client, last_traced_call
        self.comparison: Comparison | None = None

    def brief(self, error: BaseException) -> Failure:
        """Where assertions are not rewritten: only the last call and what it gave."""
        call, result = call_history.describe_last_calls(self._client)
        raised = not isinstance(error, (AssertionError, pytest.fail.Exception))
        message = "" if raised else "A correct solution gives this answer, and the test does not accept it."
        return Failure(message=message, call=call, actual=_raised(error) if raised else result)

    def failure(self, error: BaseException) -> Failure:
        config, call_log = self._config, self._client.call_log
        call, result = call_history.describe_last_calls(self._client)
        bridged = bool(config.stand_in_modules) and not config.by_student
        where, code = ("", "") if bridged else location_of(error, config.modules, config.interface.provided)
        found = Failure(call=call or self._last_traced_call(), where=where, code=code)
        if isinstance(error, TypeError):
            self._use_missing_names(error)
        if call_log.import_problem:
            return Failure(message=tidy_text(call_log.import_problem), where=call_log.place[0], code=call_log.place[1])
        if call_log.import_error and call_log.import_error[0] is error:
            found = replace(found, where=call_log.place[0], code=call_log.place[1])
            return replace(found, message=tidy_text(sentence(call_log.import_error[1])), actual=_raised(error))
        if isinstance(error, ModuleNotFoundError) and error.name in config.interface.names:
            return Failure(message=f"{error.name.replace('.', '/')}.py was not submitted.")
        if call_log.cannot_cross:
            return replace(found, message=tidy_text(f"The test cannot work with {call_log.cannot_cross}."))
        if call_log.interruption or error is call_log.raised:
            message = f"Your code {call_log.interruption}" if call_log.interruption else _exception_message(error)
            found = replace(found, message=sentence(message), where=call_log.place[0], code=call_log.place[1])
            actual = "no answer" if call_log.interruption else _raised(error)
            return replace(found, expected=self._expected(error), actual=actual)
        if isinstance(error, (AssertionError, pytest.fail.Exception)) and (wanted := _NOT_RAISED.match(str(error))):
            actual, expected = f"returned {result}" if result else "no exception", f"raises {wanted[1] or wanted[2]}"
            return replace(found, message="No exception was raised.", expected=expected, actual=actual)
        if isinstance(error, AssertionError):
            return self._assertion(found, error, result)
        if isinstance(error, pytest.fail.Exception):
            return replace(found, message=tidy_text(str(error)), actual=result)
        if isinstance(error, subprocess.CalledProcessError):
            return replace(found, message=f"Your program ended with an error (exit status {error.returncode}).")
        if bridged or not where:
            return replace(found, message=f"The test could not go on: {_named(error)}", actual=result)
        return replace(found, message=_exception_message(error), expected=self._expected(error), actual=_raised(error))

    def _test_frames(self, error: BaseException) -> list[tuple[FrameType, int]]:
        config = self._config
        return [
            (frame, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename.startswith(config.root)
            if config.by_student or not frame.f_code.co_filename.startswith(config.modules)
        ]

    def _use_missing_names(self, error: TypeError) -> None:
        """`pytest.raises` and arithmetic refuse a name that could not be imported before it can say what is wrong."""
        for frame, _ in self._test_frames(error)[-1:]:
            values = (*frame.f_locals.values(), *map(frame.f_globals.get, frame.f_code.co_names))
            for missing in [value for value in values if type(value) is MissingName][:1]:
                with contextlib.suppress(ImportError):
                    missing()

    def _expected(self, error: BaseException) -> str:
        assertion = failing_assertion(self._test_frames(error))
        return expected_by(*assertion) if assertion else ""

    def _assertion(self, found: Failure, error: AssertionError, result: str) -> Failure:
        own_words, separator, explanation = f"\n{error_text(error)}".partition("\nassert ")
        own_words, claim = own_words.strip(), explanation.partition("\n")[0]
        comparison = self.comparison if separator else self._unittest_comparison(error)
        if comparison is None and separator:
            negated, value = claim.startswith("not "), claim.removeprefix("not ")
            comparison = Comparison("False" if negated else "True", tidy_text(value))
        if comparison is None:
            return replace(found, message=tidy_text(own_words or "An assertion failed."), actual=result)
        if not found.call and (source := re.search(r"^ *\+ +where .*? = (.*)$", explanation, re.MULTILINE)):
            found = replace(found, call=tidy_text(source[1]))
        found = replace(found, expected=comparison.expected, actual=comparison.actual)
        is_result, hint = comparison.actual == result or not result, ""
        if not is_result and separator and (assertion := failing_assertion(self._test_frames(error))):
            subject = looked_at(assertion[0], on_the_right=comparison.on_the_right)
            earlier = (
                call_history.describe_last_calls(self._client, comparison.actual)[0]
                if isinstance(subject, ast.Name)
                else ""
            )
            if earlier:
                found, is_result = replace(found, call=earlier), True
            else:
                hint = f"The test looks at {tidy_text(ast.unparse(subject), 200)}."
        if comparison.actual == "None" and is_result and found.call.endswith(")"):
            hint = "The result is None. Is a return statement missing?"
        elif comparison.actual == comparison.expected and comparison.of_objects:
            hint = "The two objects should be equal, but == says that they are not. Check their contents and __eq__."
        elif comparison.actual == comparison.expected:
            hint = "The two values look alike, but they are not the same type or not the same object."
        return replace(found, message=tidy_text(own_words or hint))

    def _unittest_comparison(self, error: AssertionError) -> Comparison | None:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            name, values = frame.f_code.co_name, frame.f_locals
            if frame.f_globals.get("__name__") != "unittest.case" or not name.startswith("assert"):
                continue
            if name in ("assertTrue", "assertFalse"):
                return Comparison(name.removeprefix("assert"), describe_value(values["expr"]))
            for left, right in _UNITTEST_PAIRS:
                if left in values:
                    return Comparison.of("!=" if "Not" in name else "==", values[left], values[right], self._client)
        return None

    def with_output(self, failure: Failure, captured: str) -> Failure:
        """Across the bridge only the module's prints are the student's. The end of the output is kept."""
        printed = self._client.call_log.printed if self._config.stand_in_modules else captured
        cut = "... (earlier output cut)\n" if len(printed) > _PRINTED else ""
        return replace(failure, output=cut + tidy_text(printed[-_PRINTED:], _PRINTED))


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _named(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else error_text(error)
    return tidy_text(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def _raised(error: BaseException) -> str:
    return f"raised {_named(error)}"


def _exception_message(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "Your code called itself too many times (RecursionError). Does it reach a base case soon enough?"
    if isinstance(error, OSError) and error_text(error).startswith("the code asked for"):
        return sentence(error_text(error).replace("the", "Your", 1))
    if isinstance(error, SystemExit):
        return "Your code called exit() instead of returning."
    if isinstance(error, NotImplementedError):
        return "This is not written yet (NotImplementedError)."
    if isinstance(error, SyntaxError):
        return f"Python cannot read the file: {_named(error)}."
    return f"Your code raised {type(error).__name__}."
