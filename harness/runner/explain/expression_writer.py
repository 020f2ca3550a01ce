"""Rewrites an expression of a test so that it can stand outside the test, after the calls that the test made."""

import ast
import copy
from types import ModuleType
from typing import Any

from harness.bridge.test_side.stand_ins import StandInMethod
from harness.runner.explain.call_statements import CallStatements, WrittenCall
from harness.runner.explain.code_site import (
    UNKNOWN,
    CodeSite,
    called_name,
    calls_in,
    inner_variables,
    is_own_attribute,
    is_stand_in,
    line_of,
    names_in,
)
from harness.runner.explain.sides import Evidence, Sides
from harness.runner.explain.value_source import Written, is_mutable

_DEEPEST = 4  # Assignments that are followed.


class Unwritable(Exception):
    """A signal that an expression needs something that only the test has."""


class ExpressionWriter:
    """A writer of one expression. Each call of student code in it becomes the variable for that call's result."""

    def __init__(self, history: CallStatements, sides: Sides) -> None:
        self._history = history
        self._sides = sides
        self.linked_calls: list[WrittenCall] = []
        self.changes: list[str] = []  # The statements by which the test itself then changed such a result.
        self._changed_names: set[str] = set()
        self.uses_student_code = False

    def write(self, node: ast.expr, site: CodeSite) -> str:
        return ast.unparse(self._rewrite(node, site, _DEEPEST))

    def _rewrite(self, node: ast.AST, site: CodeSite, depth: int) -> ast.expr:
        inner = inner_variables(node)

        def visit(part: Any) -> Any:
            if isinstance(part, ast.Name) and part.id not in inner:
                return self._name(part, site, depth)
            is_outside_loops = inner.isdisjoint(names_in(part) - inner_variables(part))
            if is_outside_loops and self._sides.is_student_call(part, site) and (call := self._made_by(part, site)):
                self.linked_calls.append(call)
                return self._as_node(Written(self._history.statements[call.position].target))
            if is_own_attribute(part):
                return self._value(site.value_of(part))
            part = copy.copy(part)
            for field, child in ast.iter_fields(part):
                if isinstance(child, ast.AST):
                    setattr(part, field, visit(child))
                elif isinstance(child, list):
                    setattr(part, field, [visit(item) if isinstance(item, ast.AST) else item for item in child])
            return part

        rewritten: ast.expr = visit(node)
        return rewritten

    def _made_by(self, node: ast.Call, site: CodeSite) -> WrittenCall | None:
        """The last call that this very node made. Others of the same name on its lines are told by their order."""
        name = site.function_name(node)
        lines = range(site.statement.lineno, site.statement.end_lineno + 1)
        made = [
            call
            for call in self._history.calls
            if call.name == name and call.origin.code is site.frame.f_code and line_of(call.origin) in lines
        ]
        later = [
            other
            for other in calls_in(site.statement)
            if called_name(other) == called_name(node) and _end(other) > _end(node)
        ]
        if len(made) <= len(later) or made[-1 - len(later)].result is None:
            return None
        return made[-1 - len(later)]

    def _name(self, node: ast.Name, site: CodeSite, depth: int) -> ast.expr:
        value = site.value_of(node)
        if value is not UNKNOWN and value is site.frame.f_builtins.get(node.id, UNKNOWN):
            return node
        is_code = isinstance(value, (type, ModuleType, StandInMethod))
        if is_code or self._history.variable_for(value):
            return self._value(value)
        assigned = site.assigned(node.id)
        source = (assigned.expression, assigned.site) if assigned else (node, site)
        if self._sides.evidence(*source) < Evidence.RESULT:
            return self._value(value)
        if assigned is None or not assigned.is_whole or not depth:
            raise Unwritable
        rewritten = self._rewrite(assigned.expression, assigned.site, depth - 1)
        if is_mutable(value) and node.id not in self._changed_names:
            self._changed_names.add(node.id)
            for statement in site.earlier_statements():
                if statement.lineno > assigned.site.statement.lineno and _changes_in_place(statement, node.id):
                    self.changes.append(ast.unparse(self._rewrite(statement, site, depth)))
        return rewritten

    def _value(self, value: Any) -> ast.expr:
        history = self._history
        if variable := history.variable_for(value):
            return self._as_node(variable)
        if isinstance(value, ModuleType):
            module = history.writer.module(value.__name__)
            if module is None:
                raise Unwritable
            return self._as_node(module)
        if type(value) is StandInMethod or (isinstance(value, type) and is_stand_in(value)):
            return self._as_node(history.values.module_member(value.__name__))
        if value is UNKNOWN or is_stand_in(value):
            raise Unwritable
        return ast.Name(history.writer.write(value))

    def _as_node(self, written: Written) -> ast.expr:
        self.uses_student_code = True
        return ast.Name(self._history.writer.write(written))


def _changes_in_place(statement: ast.stmt, name: str) -> bool:
    """Whether this assigns to a part of the named object or calls a method of one, as in `rows[0].append(1)`."""
    match statement:
        case ast.Assign(targets=[part]) | ast.AugAssign(target=part) | ast.Expr(value=ast.Call(func=part)):
            root = part
            while isinstance(root, (ast.Subscript, ast.Attribute)):
                root = root.value
            return root is not part and getattr(root, "id", "") == name
    return False


def _end(node: ast.expr) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0
