"""Turns the exception that failed a test into a call, an expected value, an actual value and a sentence."""

import ast
import contextlib
import re
import subprocess
import traceback
from collections.abc import Callable
from types import FrameType

from msgspec.structs import replace

from harness.bridge.interpreter.locations import location_of
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import MissingName
from harness.records import Failure
from harness.runner.events import RunConfig
from harness.runner.explain.assertion_source import actual_side, expected_by, failing_assertion
from harness.runner.explain.call_history import describe_last_calls
from harness.runner.explain.comparison import Comparison
from harness.runner.explain.exception_text import (
    as_actual_value,
    as_sentence,
    is_test_failure,
    message_for,
    type_and_text,
)
from harness.runner.explain.value_text import tidy_text

# What pytest and unittest say when an exception that a test expects does not come.
_NOT_RAISED = re.compile(
    r"DID NOT RAISE (?:<class ')?(?:[\w.]+\.)?(?P<pytest>.*?)(?:'>)?$"
    r"|(?P<unittest>\w+) not raised(?: by \w+)?$"
)
# A line of pytest's account of an assertion, such as " +  where 3 = total([1, 2])".
_WHERE_LINE = re.compile(r"^ *\+ +where .*? = (?P<expression>.*)$", re.MULTILINE)
_LONGEST_OUTPUT = 1500
_LONGEST_EXPRESSION = 200


class Explainer:
    """A writer of `Failure` records, from a test's exception and the calls that the test made."""

    def __init__(self, config: RunConfig, client: Client, last_traced_call: Callable[[], str]) -> None:
        self._config = config
        self._client = client
        self._last_traced_call = last_traced_call
        self.comparison: Comparison | None = None  # Set by the reporter when a rewritten `assert` fails on one.

    def failure_from_last_call(self, error: BaseException) -> Failure:
        """A failure with only the last call and what it gave, for runs in which assertions are not rewritten."""
        calls, result = describe_last_calls(self._client)
        if not is_test_failure(error):
            return Failure(call=calls, actual=as_actual_value(error))
        message = "A correct solution gives this answer, and the test does not accept it."
        return Failure(message=message, call=calls, actual=result)

    def failure(self, error: BaseException) -> Failure:
        """The full explanation of the exception that failed a test, or that kept a file from being collected."""
        config = self._config
        calls, result = describe_last_calls(self._client)
        failure = Failure()
        if not config.is_bridged_suite:
            where, code = location_of(error, config.modules, config.interface.provided)
            failure = Failure(where=where, code=code)
        failure = replace(failure, call=calls or self._last_traced_call())
        if isinstance(error, TypeError):
            self._use_missing_name(error)
        return (
            self._import_failure(failure, error)
            or self._failure_across_bridge(failure, error)
            or self._objection_of_test(failure, error, result)
            or self._other_exception(failure, error, result)
        )

    def with_output(self, failure: Failure, captured: str) -> Failure:
        """The failure with the end of what the student's code printed. `captured` is all that pytest captured."""
        printed = captured
        if self._config.stand_in_modules:  # Across the bridge only the module's prints are the student's.
            printed = self._client.call_log.printed
        output = tidy_text(printed[-_LONGEST_OUTPUT:], _LONGEST_OUTPUT)
        if len(printed) > _LONGEST_OUTPUT:
            output = f"... (earlier output cut)\n{output}"
        return replace(failure, output=output)

    # Each of the next four explains one kind of cause, starting from a failure that has the call and the location.
    # `result` is the text of the value that the last call returned.

    def _import_failure(self, failure: Failure, error: BaseException) -> Failure | None:
        call_log = self._client.call_log
        if call_log.import_problem:
            return self._located_in_module(Failure(message=tidy_text(call_log.import_problem)))
        if call_log.import_error:
            import_error, explanation = call_log.import_error
            if import_error is error:
                message = tidy_text(as_sentence(explanation))
                return replace(self._located_in_module(failure), message=message, actual=as_actual_value(error))
        if isinstance(error, ModuleNotFoundError) and error.name in self._config.interface.names:
            return Failure(message=f"{error.name.replace('.', '/')}.py was not submitted.")
        return None

    def _failure_across_bridge(self, failure: Failure, error: BaseException) -> Failure | None:
        call_log = self._client.call_log
        if call_log.cannot_cross:
            return replace(failure, message=tidy_text(f"The test cannot work with {call_log.cannot_cross}."))
        if call_log.interruption:
            message = f"Your code {call_log.interruption}"
            actual = "no answer"
        elif error is call_log.raised:
            message = message_for(error)
            actual = as_actual_value(error)
        else:
            return None
        return replace(
            self._located_in_module(failure),
            message=as_sentence(message),
            expected=self._expected(error),
            actual=actual,
        )

    def _objection_of_test(self, failure: Failure, error: BaseException, result: str) -> Failure | None:
        if not is_test_failure(error):
            return None
        if not_raised := _NOT_RAISED.match(str(error)):
            exception = not_raised["pytest"] or not_raised["unittest"]
            actual = f"returned {result}" if result else "no exception"
            return replace(failure, message="No exception was raised.", expected=f"raises {exception}", actual=actual)
        if isinstance(error, AssertionError):
            return self._failed_assertion(failure, error, result)
        return replace(failure, message=tidy_text(str(error)), actual=result)

    def _other_exception(self, failure: Failure, error: BaseException, result: str) -> Failure:
        if isinstance(error, subprocess.CalledProcessError):
            return replace(failure, message=f"Your program ended with an error (exit status {error.returncode}).")
        if not failure.where:  # It was not raised in student code.
            return replace(failure, message=f"The test could not go on: {type_and_text(error)}", actual=result)
        return replace(
            failure,
            message=message_for(error),
            expected=self._expected(error),
            actual=as_actual_value(error),
        )

    def _failed_assertion(self, failure: Failure, error: AssertionError, result: str) -> Failure:
        # After a rewritten `assert`, the text has the test's own message, if any, and then pytest's account.
        own_message, separator, account = f"\n{error_text(error)}".partition("\nassert ")
        own_message = own_message.strip()
        is_assert_statement = bool(separator)
        comparison: Comparison | None
        if is_assert_statement:
            claim = account.partition("\n")[0]
            comparison = self.comparison or Comparison.of_truth(claim)
        else:
            comparison = Comparison.of_unittest(error, self._client)
        if comparison is None:
            return replace(failure, message=tidy_text(own_message or "An assertion failed."), actual=result)

        call = failure.call or _first_expression_in(account)
        actual_is_result = comparison.actual == result or not result
        hint = ""
        if is_assert_statement and not actual_is_result:
            checked = self._checked_expression(error, comparison)
            earlier_calls = ""
            if isinstance(checked, ast.Name):  # The variable may hold the result of an earlier call.
                earlier_calls = describe_last_calls(self._client, giving=comparison.actual).calls
            if earlier_calls:
                call = earlier_calls
                actual_is_result = True
            elif checked is not None:
                hint = f"The test looks at {tidy_text(ast.unparse(checked), _LONGEST_EXPRESSION)}."
        hint = _hint_from_values(comparison, call, actual_is_result=actual_is_result) or hint
        return replace(
            failure,
            message=tidy_text(own_message or hint),
            call=call,
            expected=comparison.expected,
            actual=comparison.actual,
        )

    def _located_in_module(self, failure: Failure) -> Failure:
        """The failure with the line at which the module process last raised or was stopped."""
        where, code = self._client.call_log.location
        return replace(failure, where=where, code=code)

    def _test_frames(self, error: BaseException) -> list[tuple[FrameType, int]]:
        """The traceback's frames that are in the tests' own files, each with its line."""
        frames = traceback.walk_tb(error.__traceback__)
        return [(frame, line) for frame, line in frames if self._is_test_file(frame.f_code.co_filename)]

    def _is_test_file(self, path: str) -> bool:
        config = self._config
        if not path.startswith(config.root):
            return False
        return config.by_student or not path.startswith(config.modules)  # A student's tests lie among the modules.

    def _use_missing_name(self, error: TypeError) -> None:
        """If the failing frame has a name that could not be imported, call it, so that it notes what is wrong.

        `pytest.raises` and arithmetic refuse such a name with a TypeError before it can do so.
        """
        frames = self._test_frames(error)
        if not frames:
            return
        frame, _ = frames[-1]
        used_globals = [frame.f_globals.get(name) for name in frame.f_code.co_names]
        for value in (*frame.f_locals.values(), *used_globals):
            if type(value) is MissingName:
                with contextlib.suppress(ImportError):
                    value()
                return

    def _expected(self, error: BaseException) -> str:
        assertion = failing_assertion(self._test_frames(error))
        if assertion is None:
            return ""
        return expected_by(assertion)

    def _checked_expression(self, error: AssertionError, comparison: Comparison) -> ast.expr | None:
        assertion = failing_assertion(self._test_frames(error))
        if assertion is None:
            return None
        return actual_side(assertion.test, on_the_right=comparison.on_the_right)


def _first_expression_in(account: str) -> str:
    """The first expression whose value pytest's account of an assertion gives, or ""."""
    where_line = _WHERE_LINE.search(account)
    if where_line is None:
        return ""
    return tidy_text(where_line["expression"])


def _hint_from_values(comparison: Comparison, call: str, *, actual_is_result: bool) -> str:
    """A hint at a common mistake, if the two values suggest one."""
    if comparison.actual == "None" and actual_is_result and call.endswith(")"):
        return "The result is None. Is a return statement missing?"
    if comparison.actual != comparison.expected:
        return ""
    if comparison.of_objects:
        return "The two objects should be equal, but == says that they are not. Check their contents and __eq__."
    return "The two values look alike, but they are not the same type or not the same object."
