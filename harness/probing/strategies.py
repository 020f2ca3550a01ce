"""Draws valid inputs from the instructor's reference/inputs.py.

That file is run as a suite is, in a test process: a generated test passes each draw to its function, and the draws are
read from the transcript.
"""

import ast

from harness.assignment.model import INPUTS_FILE, REFERENCE_FOLDER, Assignment
from harness.assignment.syntax import parse_quietly
from harness.calls.python_text import PythonWriter, scenario_text
from harness.calls.signatures import Signatures
from harness.calls.steps import Call, Scenario
from harness.calls.values import Named
from harness.errors import InputError
from harness.probing.extra_tests import run_extra_tests
from harness.probing.suite_calls import scenarios_in
from harness.records import Failure
from harness.runner.events import COLLECTION, Case
from harness.runner.run_context import RunContext
from harness.text import shorten, suggestion

DRAWS = 1000  # For each function.
_LONGEST_CALL = 200
_PATH = f"{REFERENCE_FOLDER}/{INPUTS_FILE}"
_TEST_FILE = """\
import contextlib
import importlib
import inspect

import hypothesis
import pytest
from hypothesis.strategies import SearchStrategy

import inputs


@pytest.mark.parametrize("function", {functions!r})
def test_draw(function):
    module, name = function.split(":")
    call = getattr(importlib.import_module(module), name)
    strategy = getattr(inputs, name)
    if inspect.isfunction(strategy):
        strategy = strategy()
    if not isinstance(strategy, SearchStrategy):
        pytest.fail("It is not a Hypothesis strategy.")
    drawn = []

    @hypothesis.settings(
        max_examples={draws},
        derandomize=True,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def draw(arguments):
        drawn.append(arguments)

    draw()
    for arguments in drawn:
        if type(arguments) is not tuple:
            pytest.fail(f"It drew {{arguments!r}}, which is not a tuple of arguments. Use st.tuples(...).")
        with contextlib.suppress(Exception):
            call(*arguments)
"""


def drawn_scenarios(context: RunContext, signatures: Signatures) -> dict[Named, list[Scenario]]:
    """The calls that inputs.py draws, for each function that it has a strategy for. Raises InputError if it fails."""
    source = _source(context.assignment)
    if source is None:
        return {}
    functions = _functions_with_strategies(source, signatures)
    test = _TEST_FILE.format(functions=[f"{one.module}:{one.name}" for one in functions], draws=DRAWS)
    run = run_extra_tests(context, {"test_inputs.py": test.encode(), INPUTS_FILE: source})
    for failure in run.errors.values():
        raise InputError(f"{_PATH} cannot be imported. {_cause(failure)}")
    for case, finished in run.endings.items():
        if finished.is_failure:
            name = Case(case).parameters.partition(":")[2]
            raise InputError(f"{_PATH}: `{name}` cannot be used. {_cause(finished.failure or Failure())}")

    drawn: dict[Named, list[Scenario]] = {function: [] for function in functions}
    for scenario in scenarios_in(item for item in run.transcript.items() if item[0] != COLLECTION):
        callee = scenario.steps[-1].callee
        if callee in drawn:
            drawn[callee].append(scenario.steps)
    return drawn


def useless_strategy_error(draw: Call) -> InputError:
    """The error for a strategy of which no draw is valid, with one of them."""
    call = shorten(scenario_text((draw.step,)), _LONGEST_CALL)
    return InputError(
        f"{_PATH}: the reference fails on every input that `{draw.step.name}` draws. "
        f"For example, {call} {PythonWriter().outcome(draw.outcome)}."
    )


def _source(assignment: Assignment) -> bytes | None:
    if INPUTS_FILE in (*assignment.rubric.provided, *assignment.rubric.submitted):  # It is a module like any other.
        return None
    return assignment.source_files([INPUTS_FILE]).get(INPUTS_FILE)


def _functions_with_strategies(source: bytes, signatures: Signatures) -> list[Named]:
    try:
        tree = parse_quietly(source)
    except SyntaxError as error:
        raise InputError(f"{_PATH}:{error.lineno or 1}: {error.msg}.") from None
    except ValueError as error:
        raise InputError(f"{_PATH} cannot be read ({error}). Save it as UTF-8.") from None
    defined = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            defined.append(node.name)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
            defined += [name.id for name in names if isinstance(name.ctx, ast.Store)]
    functions = [callee for callee in signatures if "." not in callee.name and not callee.name.startswith("_")]
    if found := [function for function in functions if function.name in defined]:
        return found
    advice = suggestion(defined[-1] if defined else "", [function.name for function in functions])
    raise InputError(f"{_PATH} has no strategy with the name of a function of the reference.{advice}")


def _cause(failure: Failure) -> str:
    return failure.message or failure.actual
