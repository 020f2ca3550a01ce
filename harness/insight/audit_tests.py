"""The file that `harness audit --out` writes: a few pytest tests that catch every fault that was found."""

import ast
import collections
import dataclasses
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from harness.bridge.protocol.messages import Op
from harness.calls.python_text import PythonWriter, Verbatim
from harness.calls.steps import Call, Ending, Outcome
from harness.calls.values import Named, Variable
from harness.fingerprint import fingerprint
from harness.insight.missed_faults import MissedFault
from harness.probing.extra_tests import run_extra_tests
from harness.probing.topic import subject_of
from harness.runner.events import Case
from harness.runner.run_context import RunContext

_HEADER = '"""Tests of inputs on which submissions that passed the suites differ from the reference."""\n'
_LAST_LINE = "# Written by `harness audit` ({digest}).\n"
_SKIP = '@pytest.mark.skip(reason="Most of the class disagrees: is the input valid, and the reference right?")\n'
_COMPARISONS = ("__contains__", "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_CHANGEABLE = (list, dict, set)


class AuditTests(NamedTuple):
    """The file's text, which is empty if it would hold no test."""

    text: str
    tests: int  # Those that are not skipped.
    uncaught: list[str]  # The students for whose faults no test could be written.


class _Test(NamedTuple):
    """One test function, but for its name."""

    fault: MissedFault
    parameters: str
    body: str
    imports: set[str]


def audit_tests(context: RunContext, faults: Sequence[MissedFault]) -> AuditTests:
    """Each test has been run on the reference. Those of disputed inputs are skipped."""
    tests = _passing_on_the_reference(context, [test for test in map(_test, faults) if _is_python(test.body)])
    # A student with faults in two functions needs a test of each.
    waiting = {_key(fault, student) for fault in faults if not fault.is_disputed for student in fault.students}

    def caught_by(test: _Test) -> set[tuple[Named, str]]:
        return waiting & {_key(test.fault, student) for student in test.fault.outcomes}

    undisputed = [test for test in tests if not test.fault.is_disputed]
    chosen = []
    while (best := max(undisputed, key=lambda test: len(caught_by(test)), default=None)) and caught_by(best):
        chosen.append(best)
        waiting -= caught_by(best)
    disputed = [test for test in tests if test.fault.is_disputed and test.fault.students]
    text = _signed(_file_text(chosen + disputed, skips=True)) if chosen or disputed else ""
    return AuditTests(text, len(chosen), sorted({student for _, student in waiting}))


def is_untouched_audit_file(text: str) -> bool:
    """Whether `audit` wrote this text, and nobody has edited it."""
    return text == _signed(text.rpartition("\n\n# Written by")[0].removesuffix("\n") + "\n")


def _signed(text: str) -> str:
    return f"{text}\n\n{_LAST_LINE.format(digest=fingerprint(text)[:8])}"


def _key(fault: MissedFault, student: str) -> tuple[Named, str]:
    return subject_of(fault.probe.steps), student


def _is_python(body: str) -> bool:
    try:
        ast.parse(body)
    except (SyntaxError, ValueError):
        return False
    return True


def _passing_on_the_reference(context: RunContext, tests: list[_Test]) -> list[_Test]:
    if not tests:
        return []
    run = run_extra_tests(context, {"test_audit.py": _file_text(tests, skips=False).encode()})
    passed = {Case(case).function.rpartition("::")[2] for case in run.endings if run.passed(case)}
    return [test for test, name in zip(tests, _names(tests), strict=True) if name in passed]


def _names(tests: Sequence[_Test]) -> list[str]:
    counts: collections.Counter[str] = collections.Counter()
    names = []
    for test in tests:
        subject = re.sub(r"\W+", "_", subject_of(test.fault.probe.steps).name.lower())
        counts[subject] += 1
        names.append(f"test_{subject}_case_{counts[subject]}")
    return names


def _file_text(tests: Sequence[_Test], *, skips: bool) -> str:
    functions = []
    for test, name in zip(tests, _names(tests), strict=True):
        mark = _SKIP if skips and test.fault.is_disputed else ""
        functions.append(f"{mark}def {name}({test.parameters}):\n{textwrap.indent(test.body, '    ')}\n")
    imports = {statement for test in tests for statement in test.imports}
    if any("pytest." in function for function in functions):
        imports.add("import pytest")
    ordered = sorted(imports, key=lambda statement: (statement.startswith("from"), statement))
    return "\n\n".join([f"{_HEADER}\n" + "".join(f"{statement}\n" for statement in ordered), *functions])


def _test(fault: MissedFault) -> _Test:
    writer = PythonWriter(with_modules=True)
    *earlier, last = fault.probe.calls
    lines = [line for call in earlier for line in _performing(writer, call)]
    checks_output = bool(last.outcome.printed)
    if checks_output and earlier:
        lines.append("capsys.readouterr()")
    lines += _checking(writer, last, fault.outcomes.values())
    if checks_output:
        lines.append(f"assert capsys.readouterr().out == {last.outcome.printed!r}")
    return _Test(fault, "capsys" if checks_output else "", "\n".join(lines), writer.imports)


def _performing(writer: PythonWriter, call: Call) -> list[str]:
    statement = writer.statement(call.step)
    if call.outcome.is_lazy:
        statement = f"list({statement})"
    if call.outcome.ending is Ending.RAISED:
        return [f"with pytest.raises({writer.value(call.outcome.value)}):", f"    {statement}"]
    return [statement]


def _checking(writer: PythonWriter, call: Call, wrong: Iterable[Outcome]) -> list[str]:
    step, outcome = call
    is_statement = step.op is Op.SET or step.name in ("__setitem__", "__delitem__")
    if outcome.ending is Ending.RAISED or is_statement:
        return _performing(writer, call)
    if outcome.value is None:
        returns_something = any(one.ending is Ending.RETURNED and one.value is not None for one in wrong)
        return _checking_arguments(writer, call, checks_result=returns_something)
    expression = writer.expression(step)
    if isinstance(outcome.value, Variable):
        return [f"assert isinstance({expression}, {writer.value(outcome.value.of)})"]
    if outcome.is_lazy:
        expression = f"list({expression})"
    elif step.name in _COMPARISONS:
        expression = f"({expression})"
    return [f"assert {expression} == {writer.expected(outcome.value)}"]


def _checking_arguments(writer: PythonWriter, call: Call, *, checks_result: bool) -> list[str]:
    """A call that returns None is there for what it does, or must not do, to the lists that it is given."""
    step, outcome = call
    before = []
    after = []
    args: list[Any] = list(step.args)
    for position, final in enumerate(outcome.changed_args or step.args):
        if isinstance(final, _CHANGEABLE):
            name = f"argument_{position + 1}"
            before.append(f"{name} = {writer.value(args[position])}")
            after.append(f"assert {name} == {writer.expected(final)}")
            args[position] = Verbatim(name)
    expression = writer.expression(dataclasses.replace(step, args=tuple(args)))
    statement = f"assert {expression} is None" if checks_result else expression
    return [*before, statement, *after]
