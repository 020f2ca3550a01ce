"""Turns the exception that failed a test into calls, an expected value, an actual value and a sentence."""

import ast
import contextlib
import dataclasses
import re
import subprocess
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from harness.bridge.interpreter.locations import Location, location_of
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import MissingName
from harness.records import Failure
from harness.runner.events import RunConfig
from harness.runner.explain import comparison as comparisons
from harness.runner.explain.call_statements import WrittenCall
from harness.runner.explain.code_site import CodeSite
from harness.runner.explain.comparison import Comparison
from harness.runner.explain.exception_text import (
    as_actual_value,
    as_sentence,
    is_test_failure,
    message_for,
    message_for_exit_status,
    type_and_text,
)
from harness.runner.explain.expectation import expected_of
from harness.runner.explain.hints import hint_from_unknown_name
from harness.runner.explain.library_checks import failed_check
from harness.runner.explain.listing import with_listing
from harness.runner.explain.recipe_maker import RecipeMaker
from harness.runner.explain.sides import Sides
from harness.runner.explain.site_finder import SiteFinder
from harness.runner.explain.value_text import tidy_text
from harness.runner.recipe import PRINTED_REMARK, Effect, Recipe

# What pytest and unittest say when an exception that a test expects does not come.
_NOT_RAISED = re.compile(
    r"DID NOT RAISE (?:<class ')?(?:[\w.]+\.)?(?P<pytest>.*?)(?:'>)?$"
    r"|(?P<unittest>\w+) not raised(?: by \w+)?$"
)
_LONGEST_OUTPUT = 1500
_ASKED_AGAIN_AND_AGAIN = (
    "Your code asked for input again and again, though the test had nothing more to type. "
    "`input` then raises an exception, which your code catches."
)
_LONGEST_QUOTE = 160
_MANY_REFUSED_READS = 100


class Explanation(NamedTuple):
    """A failure, and the recipe from which the grader may choose better calls for it."""

    failure: Failure
    recipe: Recipe | None = None


class Explainer:
    """A writer of `Failure` records, from a test's exception and the calls that the test made."""

    def __init__(self, config: RunConfig, client: Client, last_traced_call: Callable[[], str]) -> None:
        self._config = config
        self._client = client
        self._last_traced_call = last_traced_call
        self._sites = SiteFinder(config)
        self._sides = Sides(client)
        self._recipes = RecipeMaker(client, self._sides, is_thorough=config.explain)
        self._comparison: Comparison | None = None
        self._reported: list[object] = []  # The statement of each comparison that pytest has reported in this stage.

    def note_comparison(self, op: str, left: object, right: object, frame: FrameType) -> None:
        """A rewritten `assert` below this frame is failing. Its values are described now, before anything changes."""
        with contextlib.suppress(Exception):  # See `explain`.
            site = self._sites.running(frame)
            statement = site and site.statement
            reported_before = self._reported.count(statement)
            self._reported.append(statement)
            self._comparison = None
            self._comparison = comparisons.of_assert(op, (left, right), site, self._sides, reported_before)

    def forget_comparison(self) -> None:
        self._comparison = None
        self._reported.clear()

    def explain(self, error: BaseException) -> Explanation:
        """Explain the exception that failed a test, or that kept a file from being collected.

        The values are the student's, and can be anything. Trouble with them must not end the run.
        """
        try:
            if self._config.explain:
                return self._explain_fully(error)
            return self._explain_by_last_call(error)
        except Exception:
            return Explanation(brief_failure(error))

    def calls_at(self, frame: FrameType | None) -> str:
        """The calls for a test that is being stopped in this frame."""
        with contextlib.suppress(Exception), self._client.quiet():
            recipe = self._recipes.for_call(self._sites.running(frame), Effect.UNCHECKED)
            return self._listed(Failure(), recipe).failure.call
        return self._last_traced_call()

    def with_output(self, failure: Failure, captured: str) -> Failure:
        """The failure with the end of what the student's code printed. `captured` is all that pytest captured."""
        printed = captured
        if self._config.stand_in_modules:  # Across the bridge only the module's prints are the student's.
            printed = self._client.call_log.printed
        if PRINTED_REMARK in failure.message:  # The actual value is the output.
            return failure
        output = "\n".join(map(tidy_text, printed[-_LONGEST_OUTPUT:].split("\n")))
        if len(printed) > _LONGEST_OUTPUT:
            output = f"... (earlier output cut)\n{output}"
        return replace(failure, output=output)

    def _explain_by_last_call(self, error: BaseException) -> Explanation:
        """For the runs of a student's tests on the reference and on bugs, in which assertions are not rewritten."""
        if isinstance(error, pytest.FixtureLookupError):
            return Explanation(_missing_fixture(error))
        shares_code = self._client.call_log.shares_code
        recipe = self._recipes.for_call(self._sites.raising(error) if shares_code else None, Effect.UNCHECKED)
        failure = Failure(actual=as_actual_value(error))
        if is_test_failure(error):
            message = "A correct solution gives this answer, and the test does not accept it."
            if shares_code:  # The calls are then taken from the test's text, which has no answer in it.
                message = "The test does not accept what a correct solution does here."
            failure = Failure(message=message, actual=self._last_result())
        return Explanation(self._listed(failure, recipe).failure)

    def _explain_fully(self, error: BaseException) -> Explanation:
        config = self._config
        failure = Failure()
        if not config.is_bridged_suite:
            failure = _located(failure, location_of(error, config.modules, config.interface.provided))
        if isinstance(error, TypeError):
            self._use_missing_name(error)
        return (
            self._import_failure(failure, error)
            or self._failure_across_bridge(failure, error)
            or self._objection_of_test(failure, error)
            or self._other_exception(failure, error)
        )

    # Each of the next four explains one kind of cause, starting from a failure that has the location.

    def _import_failure(self, failure: Failure, error: BaseException) -> Explanation | None:
        call_log = self._client.call_log
        if call_log.import_problem:
            return Explanation(self._located_in_module(Failure(message=tidy_text(call_log.import_problem))))
        if call_log.import_error:
            import_error, explanation = call_log.import_error
            if import_error is error:
                message = tidy_text(as_sentence(explanation))
                failure = replace(self._located_in_module(failure), message=message, actual=as_actual_value(error))
                return self._listed(failure, self._recipes.for_call(None, Effect.UNCHECKED))
        if isinstance(error, ModuleNotFoundError) and error.name in self._config.interface.names:
            return Explanation(Failure(message=f"{self._config.interface.file_of(error.name)} was not submitted."))
        return None

    def _failure_across_bridge(self, failure: Failure, error: BaseException) -> Explanation | None:
        call_log = self._client.call_log
        if call_log.cannot_cross:
            failure = replace(failure, message=tidy_text(f"The test cannot work with {call_log.cannot_cross}."))
            return self._listed(failure, self._recipes.for_call(self._sites.raising(error), Effect.UNCHECKED))
        if error is call_log.raised and not call_log.interruption:
            return self._raised_by_student(self._located_in_module(failure), error)
        if not call_log.interruption:
            return None
        recipe = self._recipes.for_call(self._sites.raising(error), Effect.UNCHECKED)
        message = as_sentence(f"Your code {call_log.interruption}")
        last_call = self._recipes.last_call
        if last_call and last_call.logged.refused_reads > _MANY_REFUSED_READS:
            message = _ASKED_AGAIN_AND_AGAIN
        failure = replace(failure, message=message, expected=self._expected(error), actual="no answer")
        return self._listed(self._located_in_module(failure), recipe)

    def _objection_of_test(self, failure: Failure, error: BaseException) -> Explanation | None:
        if self._sites.student_function(error):
            return None
        site = self._sites.raising(error)
        check = failed_check(error, site)  # It raises another exception if, say, the shapes differ.
        if not is_test_failure(error) and not check:
            return None
        if not_raised := _NOT_RAISED.match(str(error)):
            recipe = self._recipes.for_call(site, Effect.RETURNS)
            expected = f"raises {not_raised['pytest'] or not_raised['unittest']}"
            actual = f"returned {self._last_result()}" if self._last_result() else "no exception"
            failure = replace(failure, message="No exception was raised.", expected=expected, actual=actual)
            return self._listed(failure, recipe)
        # After a rewritten `assert`, the text has the test's own message, if any, and then pytest's account.
        own_message, separator, account = f"\n{error_text(error)}".partition("\nassert ")
        if check:
            comparison = comparisons.of_library_check(check, site, self._sides)
            own_message = own_message if separator else check.message
        elif separator:
            is_current = self._reported[-1:] == [site and site.statement]  # The test may have caught an earlier one.
            comparison = comparisons.of_claim(account.partition("\n")[0], site)
            if is_current and self._comparison:
                comparison = self._comparison
            comparison = dataclasses.replace(comparison, account=account)
        elif frame := comparisons.unittest_frame(error):
            comparison = comparisons.of_unittest(frame, site, self._sides)
            own_message = str(frame.f_locals.get("msg") or "") if comparisons.has_own_message(site) else ""
        else:
            comparison = Comparison()
            own_message = own_message.strip() or "An assertion failed."
        own_message = own_message.strip() and as_sentence(tidy_text(own_message.strip()))
        failure = replace(
            failure,
            message=f"{own_message} {comparison.hint}".strip(),
            expected=comparison.expected,
            actual=comparison.actual,
            diff=comparison.diff,
        )
        recipe = self._recipes.for_comparison(site, comparison)
        for last_line in recipe.last_lines[:1] if comparison.may_be_converted else []:
            if last_line.text and not last_line.remark:
                failure = replace(failure, actual=tidy_text(last_line.text))
        if not recipe.last_lines and not failure.message:
            failure = replace(failure, message=comparisons.looks_at(comparison, site, self._sides))
        return self._listed(failure, recipe)

    def _other_exception(self, failure: Failure, error: BaseException) -> Explanation:
        if isinstance(error, pytest.FixtureLookupError):
            return Explanation(_missing_fixture(error))
        if self._sites.student_function(error) or failure.where:
            return self._raised_by_student(failure, error)
        site = self._sites.raising(error)
        message = as_sentence(f"The test could not go on{self._place(site)}: {type_and_text(error)}")
        if isinstance(error, subprocess.CalledProcessError):
            message = message_for_exit_status(error.returncode)
        if not self._config.stand_in_modules or self._client.call_log.shares_code:
            recipe = self._recipes.for_call(site, Effect.RAISES, type_and_text(error))
            return self._listed(replace(failure, message=message), recipe)
        recipe = self._recipes.for_call(site, Effect.RETURNS)
        last_call = self._recipes.last_call
        if last_call and _is_refused_by_python(last_call, error):
            return self._raised_by_student(failure, error)
        return self._listed(replace(failure, message=message, actual=self._last_result()), recipe)

    def _place(self, site: CodeSite | None) -> str:
        """As in " at `len(result)`". Of an assertion, only the side with the student's value is quoted."""
        if site is None or hasattr(site.statement, "body"):
            return ""
        nodes = comparisons.checked_nodes(site) or [site.statement]
        node = max(nodes, key=lambda node: self._sides.evidence(node, site))
        if self._sides.computes_an_answer(getattr(node, "value", node) if isinstance(node, ast.stmt) else node, site):
            return ""
        return f" at `{tidy_text(ast.unparse(node), _LONGEST_QUOTE)}`"

    def _raised_by_student(self, failure: Failure, error: BaseException) -> Explanation:
        recipe = self._recipes.for_call(self._sites.raising(error), Effect.RAISES, type_and_text(error))
        hint = hint_from_unknown_name(error, failure.where, self._config.interface)
        message = f"{as_sentence(message_for(error))} {hint}".strip()
        failure = replace(failure, message=message, expected=self._expected(error), actual=as_actual_value(error))
        return self._listed(failure, recipe)

    def _listed(self, failure: Failure, recipe: Recipe) -> Explanation:
        """The failure with the calls that seem best, which the grader has yet to try out."""
        if not recipe.last_lines:
            return Explanation(replace(failure, call=self._last_traced_call()))
        best = recipe.last_lines[0]
        recipe = replace(recipe, message=failure.message)
        return Explanation(with_listing(failure, recipe, best, best.related), recipe)

    def _last_result(self) -> str:
        """What the last call across the bridge returned, once a recipe has been made."""
        last_call = self._recipes.last_call
        return tidy_text(last_call.result or "") if last_call else ""

    def _located_in_module(self, failure: Failure) -> Failure:
        """The failure with the line at which the module process last raised or was stopped."""
        return _located(failure, self._client.call_log.location)

    def _use_missing_name(self, error: TypeError) -> None:
        """If the failing frame has a name that could not be imported, call it, so that it notes what is wrong.

        `pytest.raises` and arithmetic refuse such a name with a TypeError before it can do so.
        """
        for frame, _, _ in self._sites.positions(error)[-1:]:
            used_globals = [frame.f_globals.get(name) for name in frame.f_code.co_names]
            for value in (*frame.f_locals.values(), *used_globals):
                if type(value) is MissingName:
                    with contextlib.suppress(ImportError):
                        value()
                    return

    def _expected(self, error: BaseException) -> str:
        site = self._sites.raising(error)
        last_call = self._recipes.last_call
        function = last_call.name if last_call else self._sites.student_function(error)
        return expected_of(function, site, self._sides) if site else ""


def _is_refused_by_python(call: WrittenCall, error: BaseException) -> bool:
    """Whether Python itself objects to what a special method returned, as to a `__str__` that gives None."""
    if call.name == "__len__":
        return not (call.result or "").isdecimal()
    return call.name.startswith("__") and call.name in error_text(error)


def _located(failure: Failure, location: Location) -> Failure:
    callers = tidy_text(location.callers, _LONGEST_OUTPUT)
    return replace(failure, where=location.where, code=location.code, callers=callers)


def _missing_fixture(error: pytest.FixtureLookupError) -> Failure:
    return Failure(message=f"The test could not start: pytest has no fixture named `{error.argname}`.")


def brief_failure(error: BaseException) -> Failure:
    """A failure that only quotes the exception."""
    return Failure(message=f"The test failed with {as_sentence(type_and_text(error))}")
