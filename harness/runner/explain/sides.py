"""Tells which side of a comparison comes from the student's code, by following the names on each side back."""

import ast
import enum
import io
import re
import runpy
import subprocess
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any
from unittest import mock

import pytest

from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import StandInMethod
from harness.runner.explain.code_site import (
    UNKNOWN,
    CodeSite,
    calls_in,
    inner_variables,
    is_own_attribute,
    is_stand_in,
    names_in,
)
from harness.runner.explain.value_source import is_mutable

_DEEPEST = 6  # Assignments and helpers that are followed.
_EXPECTED_NAME = re.compile("expect|want|correct|before", re.IGNORECASE)
# What a test learns from one of these is what student code has done.
_RECORDERS = (
    pytest.CaptureFixture,
    pytest.ExceptionInfo,
    io.StringIO,
    subprocess.CompletedProcess,
    mock.NonCallableMock,
    BaseException,
)


class Evidence(enum.IntEnum):
    """How surely an expression's value is the work of student code, from the weakest."""

    LITERAL = 0
    NONE = 1
    BUILT = 2  # It only builds an object of the student's class, or names one of their constants.
    CHANGEABLE = 3  # Student code was given it, or shares it.
    RESULT = 4


class Sides:
    """The judge of where a test's values come from."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._interface = client.codec.interface

    def is_students(self, value: object) -> bool:
        """Whether this is one of the student's modules, classes, functions or objects, or a stand-in for one."""
        if type(value) is StandInMethod or is_stand_in(value):
            return True
        if type(value) is ModuleType:
            return value.__name__ in self._interface.names
        owner = value if isinstance(value, (type, FunctionType)) else type(value)
        return getattr(value, "__module__", owner.__module__) in self._interface.names

    def is_student_call(self, node: ast.AST, site: CodeSite) -> bool:
        """Whether this calls one of the student's functions or classes, or a method of what such a call gives."""
        if not isinstance(node, ast.Call):
            return False
        if any(site.value_of(node.func) is runner for runner in _script_runners()):
            return True
        owner = node.func
        while site.value_of(owner) is UNKNOWN and isinstance(owner, ast.Attribute):
            owner = owner.value
        if isinstance(owner, ast.Call):
            return self.is_student_call(owner, site)
        if isinstance(node.func, ast.Attribute) and self.is_students(site.value_of(node.func.value)):
            return True
        return self.is_students(site.value_of(owner))

    def evidence(self, node: ast.AST | None, site: CodeSite | None) -> Evidence:
        if node is None or site is None:
            return Evidence.NONE
        return self._of_expression(node, site, _DEEPEST)

    def rank(self, node: ast.expr | None, site: CodeSite | None, value: object) -> tuple[int, ...]:
        """Of two sides, the one with the higher rank is the actual value. The first number is its evidence."""
        found = self.evidence(node, site)
        if node is None or site is None or found is Evidence.NONE:
            return found, self._last_seen(value), not _sounds_expected(node)
        is_read_now = self._names_student_code(node, site)
        is_the_object_itself = found is Evidence.CHANGEABLE and isinstance(node, (ast.Name, ast.Attribute))
        assignments = filter(None, map(site.assigned, names_in(node)))
        last_assigned = (
            0 if is_read_now else max((assigned.site.statement.lineno for assigned in assignments), default=0)
        )
        return found, not _sounds_expected(node), is_read_now, is_the_object_itself, last_assigned

    def computes_an_answer(self, node: ast.AST, site: CodeSite, depth: int = _DEEPEST) -> bool:
        """Whether a part of it works something out without student code, as `model(3)` in `f(3) - model(3)`.

        Such an expression is not quoted, since it could give away how to compute the answer.
        """
        inner = inner_variables(node)

        def computes(part: ast.AST) -> bool:
            if isinstance(part, ast.Name):
                assigned = site.assigned(part.id) if depth and part.id not in inner else None
                if assigned is None or _is_recorder(site.value_of(part)):
                    return False
                return self.computes_an_answer(assigned.expression, assigned.site, depth - 1)
            if self.is_student_call(part, site) or isinstance(part, ast.comprehension):
                return False
            if isinstance(part, ast.Subscript):
                return computes(part.value)
            is_independent = isinstance(part, (ast.Call, ast.BinOp)) and inner.isdisjoint(names_in(part))
            if is_independent and self._of_expression(part, site, depth) < Evidence.BUILT:
                return True
            return any(map(computes, _parts(part)))

        return self.evidence(node, site) is Evidence.RESULT and computes(node)

    def uses_student_code(self, value: object) -> bool:
        """Whether this is a test's helper function that calls the student's code."""
        return type(value) is FunctionType and self._uses_student_code(value, _DEEPEST)

    def _names_student_code(self, node: ast.AST, site: CodeSite) -> bool:
        return any(self.is_students(site.value_of(inner)) for inner in ast.walk(node))

    def _last_seen(self, value: object) -> int:
        """How lately a call across the bridge returned the value, or was given it to change. 0 for never."""
        for position, origin in reversed(self._client.call_log.origins.items()):
            if origin.result == id(value) or (id(value) in origin.arguments and is_mutable(value)):
                return position + 1
        return 0

    def _of_expression(self, node: ast.AST, site: CodeSite, depth: int) -> Evidence:
        if isinstance(node, ast.Name):
            return self._of_name(node, site, depth)
        if isinstance(node, ast.Attribute) and is_own_attribute(node) and site.value_of(node) is not UNKNOWN:
            source = site.assigned_attribute(node) if depth else None
            assigned = self._of_expression(source, site, depth - 1) if source else Evidence.NONE
            return max(assigned, self._of_value(site.value_of(node), depth), self._of_later_use(node, site, None))
        if isinstance(node, ast.Attribute) and site.value_of(node) is not UNKNOWN:
            return max(self._of_stored_attribute(node, site, depth), self._of_value(site.value_of(node), depth))
        if isinstance(node, ast.Attribute) and isinstance(site.value_of(node.value), (type, ModuleType)):
            return Evidence.BUILT if self.is_students(site.value_of(node.value)) else Evidence.NONE
        parts = [self._of_expression(part, site, depth) for part in _parts(node)]
        found = max(parts, default=Evidence.LITERAL)
        if isinstance(node, ast.Call) and self.is_student_call(node, site):
            return max(found, Evidence.BUILT) if self._builds_an_object(node, site) else Evidence.RESULT
        is_operation = isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Call, ast.Attribute))
        if found is Evidence.BUILT and is_operation:
            has_object = self._names_student_code(node, site)
            return Evidence.CHANGEABLE if has_object else found
        return found

    def _builds_an_object(self, call: ast.Call, site: CodeSite) -> bool:
        if isinstance(call.func, ast.Attribute) and isinstance(site.value_of(call.func.value), ModuleType):
            return call.func.attr in self._interface.classes
        return isinstance(site.value_of(call.func), type)

    def _of_name(self, node: ast.Name, site: CodeSite, depth: int) -> Evidence:
        value = site.value_of(node)
        assigned = site.assigned(node.id) if depth else None
        if assigned is None and value is site.frame.f_builtins.get(node.id, UNKNOWN):
            return Evidence.LITERAL  # Or it is a comprehension's own variable.
        if assigned is None:
            return max(self._of_value(value, depth), self._of_later_use(node, site, None))
        found = self._of_expression(assigned.expression, assigned.site, depth - 1)
        if _is_recorder(value):
            return Evidence.RESULT
        if assigned.site.function is not site.function and site.caller is None:  # A fixture's text may not tell all.
            found = max(found, Evidence.NONE, self._of_value(value, depth))
        if not assigned.is_whole and found >= Evidence.CHANGEABLE:
            # Unless it is the student's object, the name may have got a part that the test itself put in.
            return Evidence.RESULT if self.is_students(value) else Evidence.CHANGEABLE
        return max(found, self._of_later_use(node, site, assigned.site.statement))

    def _of_stored_attribute(self, node: ast.Attribute, site: CodeSite, depth: int) -> Evidence:
        owner = site.value_of(node.value)
        if type(owner) is ModuleType:
            is_shared = owner.__name__ in self._interface.provided and not callable(site.value_of(node))
            return Evidence.BUILT if is_shared or self.is_students(owner) else Evidence.NONE
        if self.is_students(owner) and not isinstance(owner, type):
            return Evidence.RESULT
        return self._of_expression(node.value, site, depth)

    def _of_later_use(self, node: ast.expr, site: CodeSite, assignment: ast.AST | None) -> Evidence:
        """A mutable object may have been changed by the statements between its assignment and the comparison."""
        value = site.value_of(node)
        text = ast.unparse(node)
        if not (is_stand_in(value) or is_mutable(value)) or isinstance(value, (type, ModuleType)):
            return Evidence.LITERAL
        if self._client.codec.lender.may_write_to(value):
            return Evidence.RESULT
        for statement in site.earlier_statements():
            mentions = (inner for inner in ast.walk(statement) if type(inner) is type(node))
            if statement is not assignment and text in map(ast.unparse, mentions):
                is_own = self.is_students(value)
                if is_own or any(self.is_student_call(call, site) for call in calls_in(statement)):
                    return Evidence.CHANGEABLE
        return Evidence.LITERAL

    def _of_value(self, value: Any, depth: int) -> Evidence:
        if isinstance(value, (type, ModuleType)):
            return Evidence.BUILT if self.is_students(value) else Evidence.NONE
        if _is_recorder(value) or (self.is_students(value) and callable(value)):
            return Evidence.RESULT
        if self.is_students(value):
            return Evidence.BUILT
        if type(value) is FunctionType and self._uses_student_code(value, depth):
            return Evidence.RESULT
        return Evidence.NONE

    def _uses_student_code(self, helper: FunctionType, depth: int) -> bool:
        package = str(helper.__module__).partition(".")[0]
        if not depth or package in sys.stdlib_module_names or package == "_pytest":
            return False
        used = [helper.__globals__.get(name) for name in _global_names(helper.__code__)]
        if any(self.is_students(value) or value is subprocess for value in used):
            return True
        return any(type(value) is FunctionType and self._uses_student_code(value, depth // 2) for value in used)


def _script_runners() -> tuple[object, ...]:
    """They are looked up each time, since they are replaced for tests across the bridge."""
    return (runpy.run_module, runpy.run_path, subprocess.run, subprocess.check_output)


def _sounds_expected(node: ast.expr | None) -> bool:
    """Only ever used between two sides with the same evidence."""
    return isinstance(node, (ast.Name, ast.Attribute)) and bool(_EXPECTED_NAME.search(ast.unparse(node)))


def _is_recorder(value: object) -> bool:
    return issubclass(type(value), _RECORDERS) or type(value).__name__ == "_AssertRaisesContext"


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.expr, ast.comprehension, ast.keyword)):
            yield child


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
