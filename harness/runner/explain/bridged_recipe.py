"""The recipe for a failure in a test whose calls crossed the bridge: those calls, and the ways to end the list."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.client import Client
from harness.runner.explain.call_statements import CallStatements, WrittenCall, is_on_a_module
from harness.runner.explain.code_site import UNKNOWN, CodeSite, is_stand_in
from harness.runner.explain.comparison import Comparison, looks_at
from harness.runner.explain.exception_text import message_for_exit_status, type_and_text
from harness.runner.explain.expression_writer import ExpressionWriter, Unwritable
from harness.runner.explain.loop_folding import as_loop
from harness.runner.explain.sides import Sides
from harness.runner.explain.value_source import is_mutable
from harness.runner.explain.value_text import describe_at_length, tidy_text
from harness.runner.recipe import PRINTED_REMARK, Effect, LastLine, Role, Statement, placeholders_in

_LAST_FEW = 4
_LONGEST_LIST_OF_CALLS = 200
_CHANGING_OPERATORS = re.compile(r"__(setitem|delitem|call|next|enter|exit|i(?!ter|nt|nd|nv)\w+)__")


class BridgedLastLines:
    """A finder of the lines with which the list of a test's calls can end."""

    def __init__(self, history: CallStatements, client: Client, sides: Sides) -> None:
        self._history = history
        self._client = client
        self._sides = sides
        self._calls = history.calls
        self._statements = history.statements

    def for_last_call(self, effect: Effect, text: str | None) -> list[LastLine]:
        """For a failure that is about the last call itself."""
        return [self._ending_in(call, effect, text) for call in self._calls[-1:]]

    def for_comparison(self, comparison: Comparison, site: CodeSite | None) -> list[LastLine]:
        """Those that give the actual value, and then one that only says what the last call did."""
        if not self._calls:
            return []
        if self._statements[self._calls[-1].position].role is Role.COMMAND:
            return [self._printed(comparison) or self._last_call_with_remark(comparison, site)]
        found = [
            self._expression(comparison, site),
            self._returned_or_changed(comparison),
            self._printed(comparison),
            self._list_of_results(comparison),
            self._last_call_with_remark(comparison, site),
        ]
        return [last_line for last_line in found if last_line]

    def _last_call_with_remark(self, comparison: Comparison, site: CodeSite | None) -> LastLine:
        """The last call, after any others that the assertion uses, each with what it gave."""
        node = comparison.operand.node
        writer = ExpressionWriter(self._history, self._sides)
        if node is not None and site is not None:
            with contextlib.suppress(Unwritable, ValueError):
                writer.write(node, site)
            self._history.writer.statement("")
        call = self._calls[-1]
        raised = self._client.call_log.raised
        effect = Effect.UNCHECKED
        text = call.result
        comment = ""
        if text is not None:
            effect = Effect.RETURNS
            comment = "" if text == "None" and call.printed else f"returns {tidy_text(text)}"
        elif raised is not None and id(raised) == call.origin.result:
            effect = Effect.RAISES
            text = type_and_text(raised)
            comment = f"raises {text}"
        shown = writer.linked_calls
        if node is None and not call.logged.typed:  # Any of them may be what the test objects to.
            shown = [earlier for earlier in self._calls[-_LAST_FEW:] if earlier.result not in (None, "None")]
        last_line = self._ending_in(call, effect, text, also=[earlier.position for earlier in shown])
        remark = looks_at(comparison, site, self._sides)
        if call.exit_status:
            remark = message_for_exit_status(call.exit_status)
        return replace(
            last_line,
            statement=replace(last_line.statement, comment=comment),
            comments=_results_as_comments(shown),
            remark=remark,
        )

    def _expression(self, comparison: Comparison, site: CodeSite | None) -> LastLine | None:
        """The test's own expression for the actual value."""
        node = comparison.operand.node
        if node is None or site is None or comparison.actual == "" or self._sides.computes_an_answer(node, site):
            return None
        writer = ExpressionWriter(self._history, self._sides)
        try:
            statement = self._history.writer.statement(writer.write(node, site))
        except (Unwritable, ValueError):  # An f-string cannot take every expression.
            self._history.writer.statement("")
            return None
        if not writer.uses_student_code or not statement.is_complete:
            return None
        if writer.changes:
            self._statements += (replace(statement, code=change) for change in writer.changes)
            return self._last_line(statement, Effect.RETURNS, comparison.actual_at_length, len(self._statements))
        if statement.code in {self._statements[call.position].target for call in self._calls}:
            return self._variable(statement.code, comparison)
        for call in reversed(self._calls):  # An operator or an attribute is a call across the bridge too.
            if self._statements[call.position].code == statement.code and call.result is not None:
                return self._returning(call, comparison)
        makers = self._makers(statement.code)
        after = max([self._end_of_changes(), *(call.position + 1 for call in makers)])
        last_line = self._last_line(statement, Effect.RETURNS, comparison.actual_at_length, after)
        return replace(last_line, comments=_results_as_comments(makers))

    def _makers(self, code: str) -> list[WrittenCall]:
        """The calls whose results the code uses, itself or through a definition."""
        variables = set(placeholders_in(code))
        for statement in reversed(self._statements):
            if statement.role is Role.DEFINITION and statement.target in variables:
                variables.update(placeholders_in(statement.code))
        return [call for call in self._calls if self._statements[call.position].target in variables]

    def _returned_or_changed(self, comparison: Comparison) -> LastLine | None:
        """The very object that is the actual value, if a call returned it or was given it."""
        value = comparison.operand.value
        if variable := self._history.variable_for(value):
            return self._variable(variable.code, comparison)
        if value is UNKNOWN or not _may_be_a_result(comparison.operand.node):
            return None
        for call in reversed(self._calls):
            if call.origin.result == id(value) and call.result == self._as_a_result(value):
                return self._returning(call, comparison)
        return None

    def _variable(self, variable: str, comparison: Comparison) -> LastLine | None:
        """The call that made the variable's value or, if that may have changed since, the variable."""
        value = comparison.operand.value
        makers = self._makers(variable)
        maker = next((call for call in makers if self._statements[call.position].target == variable), None)
        after = max([self._end_of_changes(), *(call.position + 1 for call in makers)])
        as_variable = self._last_line(Statement(code=variable), Effect.RETURNS, comparison.actual_at_length, after)
        if maker is None:
            return as_variable
        is_as_returned = value is UNKNOWN or maker.result == self._as_a_result(value)
        may_change = value is UNKNOWN or is_stand_in(value) or is_mutable(value)
        was_used_since = max(as_variable.related - as_variable.settings, default=0) > maker.position
        if may_change and (was_used_since or not is_as_returned):
            return as_variable
        return self._returning(maker, comparison) if is_as_returned else None

    def _returning(self, call: WrittenCall, comparison: Comparison) -> LastLine:
        last_line = self._ending_in(call, Effect.RETURNS, comparison.actual_at_length or call.result)
        expected = comparison.expected_value
        is_printable = type(expected) in (bool, int, float, str, list, tuple, dict)
        if call.result == "None" and is_printable and call.printed.strip():
            shown = expected.strip() if type(expected) is str else describe_at_length(expected)
            if call.printed.strip() == shown:
                return replace(last_line, remark="Your code prints the right value, but it must `return` it.")
        return last_line

    def _as_a_result(self, value: Any) -> str:
        return describe_at_length(value, self._client.codec.is_stand_in)

    def _printed(self, comparison: Comparison) -> LastLine | None:
        """The last calls, if the actual value is what they printed."""
        value = comparison.operand.value
        if type(value) is not str or not value or self._calls[-1].exit_status:
            return None
        printing = [call for call in self._calls if call.printed or call.logged.printed_with_prompts]
        printed = with_prompts = ""
        for count, call in enumerate(reversed(printing), start=1):
            printed = call.printed + printed
            with_prompts = call.logged.printed_with_prompts + with_prompts
            if value in (printed, with_prompts):
                positions = [printer.position for printer in printing[-count:]]
                last_line = self._ending_in(printing[-1], Effect.PRINTS, value, also=positions)
                return replace(last_line, remark=PRINTED_REMARK)
        return None

    def _list_of_results(self, comparison: Comparison) -> LastLine | None:
        """The last calls as one list, if the actual value is a list of their results."""
        value = comparison.operand.value
        if type(value) is not list or not 2 <= len(value) <= min(len(self._calls), _LONGEST_LIST_OF_CALLS):
            return None
        calls = self._calls[-len(value) :]
        if [call.result for call in calls] != list(map(self._as_a_result, value)):
            return None
        statements = [self._statements[call.position] for call in calls]
        codes = [statement.code for statement in statements]
        loop = as_loop(codes)
        code = f"[{loop.body} {loop.header}]" if loop else f"[{', '.join(codes)}]"
        imports = tuple({line: None for statement in statements for line in statement.imports})
        statement = Statement(code=code, imports=imports, is_complete=all(one.is_complete for one in statements))
        return self._last_line(statement, Effect.RETURNS, comparison.actual_at_length, calls[0].position)

    def _end_of_changes(self) -> int:
        """How many statements there are, without the last ones that only read an object, as a comparison does."""
        for call in reversed(self._calls):
            request = call.logged.request
            is_reading_operator = request.op is Op.OPERATOR and not _CHANGING_OPERATORS.fullmatch(request.name)
            if not (request.op is Op.GET or is_reading_operator or call.logged.reads_all_items):
                return call.position + 1
        return self._calls[0].position

    def _ending_in(self, call: WrittenCall, effect: Effect, text: str | None, also: Iterable[int] = ()) -> LastLine:
        statement = replace(self._statements[call.position], raises=False)
        if statement.role is Role.COMMAND:
            return LastLine(statement=statement, effect=Effect.UNCHECKED, after=0, related=frozenset())
        if call.logged.refused_reads:
            effect = Effect.UNCHECKED
        return self._last_line(statement, effect, text, call.position, [*also, *self._preparing(call)])

    def _preparing(self, last: WrittenCall) -> Iterator[int]:
        """All the test's calls of a module, if one of them looks like a change to it that the last call then sees."""
        if not is_on_a_module(last.logged.request):
            return
        subject = last.logged.request.subject
        calls = [call for call in self._calls if call.logged.request.subject == subject]
        if any(call.result == "None" and call.name != last.name for call in calls if call.position < last.position):
            yield from (call.position for call in calls)

    def _last_line(
        self, statement: Statement, effect: Effect, text: str | None, after: int, also: Iterable[int] = ()
    ) -> LastLine:
        settings = frozenset(position for position in self._history.settings if position < after)
        starts = [position for position in (*also, *settings) if position < after]
        related = _connected(self._statements[:after], statement, starts)
        return LastLine(statement=statement, effect=effect, text=text, after=after, related=related, settings=settings)


def _results_as_comments(calls: Iterable[WrittenCall]) -> dict[int, str]:
    results = {call.position: call.result or "" for call in calls}
    return {position: f"returns {tidy_text(text)}" for position, text in results.items() if " object>" not in text}


def _may_be_a_result(node: ast.expr | None) -> bool:
    """Small numbers and the like are one object wherever they occur, so `len(...)` could seem to be a call's result."""
    is_built_in_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("len", "sum", "min", "max")
    return not is_built_in_call and not isinstance(node, (ast.BinOp, ast.Compare, ast.BoolOp, ast.UnaryOp))


def _connected(statements: list[Statement], last: Statement, starts: list[int]) -> frozenset[int]:
    """The statements at `starts`, and all that share a variable with one of them or with the last, however far."""
    positions_by_variable: dict[str, list[int]] = {}
    for position, statement in enumerate(statements):
        for variable in _variables(statement):
            positions_by_variable.setdefault(variable, []).append(position)
    found = set(starts)
    waiting = [last, *(statements[position] for position in starts)]
    for statement in waiting:  # The list grows meanwhile.
        for variable in _variables(statement):
            new = set(positions_by_variable.pop(variable, [])) - found
            found |= new
            waiting += (statements[position] for position in new)
    return frozenset(found)


def _variables(statement: Statement) -> list[str]:
    return placeholders_in(f"{statement.target} {statement.code}")


def lacks_a_definition(statements: list[Statement], last_line: LastLine) -> bool:
    """Whether the related statements use an object that was made before the first statement."""
    chosen = [last_line.statement, *(statements[position] for position in last_line.related)]
    defined = {statement.target for statement in statements}
    return any(variable not in defined for statement in chosen for variable in placeholders_in(statement.code))
