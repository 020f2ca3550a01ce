"""The recipe for a failure in a test, from the test's own text.

A test that runs in one process with the student's code may be timing or tracing it, so its calls are not recorded. And
of a function that a test lends across the bridge, the recorded calls have nothing but a key.
"""

import ast
import copy
import re
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from msgspec.structs import replace

from harness.bridge.interpreter import numpy_seeding
from harness.bridge.interpreter.parsed_files import parsed_file
from harness.bridge.test_side.client import Client
from harness.bridge.test_side.stand_ins import StandInMethod
from harness.runner.explain.code_site import (
    UNKNOWN,
    CodeSite,
    called_name,
    calls_in,
    inner_variables,
    is_stand_in,
    names_in,
)
from harness.runner.explain.comparison import Comparison, asserted_nodes, looks_at
from harness.runner.explain.earlier_source import statements_before
from harness.runner.explain.expectation import EXPECTS_AN_EXCEPTION
from harness.runner.explain.patch_source import (
    PATCH_IMPORT,
    has_patch_that_cannot_be_run,
    is_patch,
    without_monkeypatch,
)
from harness.runner.explain.sides import Sides
from harness.runner.explain.value_source import SourceWriter, is_mutable
from harness.runner.explain.value_text import tidy_text
from harness.runner.recipe import PRINTED_REMARK, Effect, LastLine, Role, Statement, placeholders_in

_LONGEST_HELPER = 12  # Lines.
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _Step(NamedTuple):
    """One of the test's statements, as the recipe has it."""

    position: int
    node: ast.stmt
    binds: set[str]
    uses: set[str]
    calls_student_code: bool


class SourceRecipe:
    """The statements that a test ran before one site, with the values from outside the test written in."""

    def __init__(self, site: CodeSite, client: Client, sides: Sides) -> None:
        interface = client.codec.interface
        self._interface = interface
        self._site = site
        self._sides = sides
        self._writer = SourceWriter({*interface.provided, *interface.names}.__contains__)
        self.statements = self._writer.statements
        self._steps: list[_Step] = []
        self._bound: set[str] = set()
        self._patches: set[int] = set()  # Their positions.
        student_calls = [
            call for call in calls_in(site.function or site.statement) if sides.is_student_call(call, site)
        ]
        self._passed_names = _names_behind(student_calls, site)
        self._loop_variables = {
            name for node in site.path if isinstance(node, ast.For) for name in names_in(node.target)
        }
        self._writer.need("import random")
        self._writer.add(f"random.seed({client.first_seed!r})", role=Role.SEED)
        if "numpy.random" in sys.modules:
            self._writer.add_numpy_seed(numpy_seeding.first_seed(client.first_seed))
        for statement, was_caught in statements_before(site):
            for node, raises in self._without_checks(statement):
                self._add(node, raises=raises or was_caught)

    def for_statement(self, effect: Effect, text: str | None) -> list[LastLine]:
        """For a failure that is about the site's own call: it raised, did not raise, or never returned."""
        nodes = [node for node, _ in self._without_checks(self._site.statement)]
        if not any(map(self._calls_student_code, nodes)):
            calls = [step for step in self._steps if step.calls_student_code]
            return [self._ending_in(step) for step in calls[-1:]]
        for node in nodes[:-1]:
            self._add(node, raises=False)
        last: Any = nodes[-1]
        expression = getattr(last, "value", None) or getattr(last, "iter", None) or getattr(last, "test", last)
        if self._sides.computes_an_answer(expression, self._site) and (inner := self._outermost_calls(expression)):
            for call in inner:
                self._add(ast.Expr(call), raises=False)
            last_call = self._ending_in(self._steps[-1])
            return [replace(last_call, effect=effect, text=text), last_call]
        last_line = self._last_line(expression, effect, text)
        if effect is Effect.RAISES and isinstance(last, ast.Assign) and isinstance(last.targets[0], ast.Tuple):
            return [last_line, replace(last_line, effect=Effect.RETURNS, text=None)]  # The unpacking may have raised.
        return [last_line]

    def for_comparison(self, comparison: Comparison) -> list[LastLine]:
        node = comparison.operand.node
        if node is None or not comparison.actual:
            found = self.for_statement(Effect.RETURNS, None)
            return [*found, *(replace(line, effect=Effect.RAISES) for line in found)]
        last_line = self._last_line(node, Effect.RETURNS, comparison.actual_at_length)
        calls = [step for step in self._steps if step.calls_student_code]
        needed = {*last_line.related, last_line.after}
        is_linked = self._calls_student_code(node) or any(step.position in needed for step in calls)
        if isinstance(node, ast.Attribute) and self._is_module_or_class(node.value):  # Any call may have changed it.
            before = {position for step in calls for position in (step.position, *self._ending_in(step).related)}
            return [replace(last_line, related=last_line.related | before)]
        comment = self._inner_results(node, comparison.account)
        may_be_quoted = not self._sides.computes_an_answer(node, self._site)
        if is_linked and may_be_quoted and (last_line.statement.is_complete or self._is_on_an_object(node)):
            return [replace(last_line, statement=replace(last_line.statement, comment=comment))]
        for call in self._outermost_calls(node):
            self._add(ast.Expr(call), raises=False)
        calls = [step for step in self._steps if step.calls_student_code]
        if not calls:
            return []
        last_call = self._ending_in(calls[-1])
        last_call = replace(last_call, statement=replace(last_call.statement, comment=comment))
        explicit = replace(last_call, remark=looks_at(comparison, self._site, self._sides))
        value = comparison.operand.value
        if type(value) is str and "readouterr" in explicit.remark and last_call.statement.is_complete:
            return [replace(last_call, effect=Effect.PRINTS, text=value, remark=PRINTED_REMARK), explicit]
        return [explicit]

    def _is_module_or_class(self, node: ast.expr) -> bool:
        value = self._site.value_of(node)
        return isinstance(value, (type, ModuleType)) and self._sides.is_students(value)

    def _is_on_an_object(self, node: ast.expr) -> bool:
        values = [self._site.value_of(inner) for inner in ast.walk(node)]
        return any(self._sides.is_students(value) and is_mutable(value) for value in values)

    def _outermost_calls(self, node: ast.AST) -> list[ast.expr]:
        """The calls of student code in an expression, apart from those inside another one or inside a loop."""
        if isinstance(node, ast.Call) and self._is_call_of_student_code(node):
            return [node]
        children = [] if inner_variables(node) else ast.iter_child_nodes(node)
        return [call for child in children for call in self._outermost_calls(child)]

    def _inner_results(self, node: ast.expr, account: str) -> str:
        """What the student's functions returned inside an expression, from pytest's " +  where 3 = total(...)"."""
        results = []
        for call in calls_in(node):
            name = called_name(call)
            where = re.search(rf"(?:where|and) +(.*?) = (?:<\w+ )?(?:\w+\.)?{name}\b[^(]*\(", account)
            if (
                where
                and " object" not in where[1]
                and not where[1].startswith("<function ")
                and call is not node
                and self._sides.is_student_call(call, self._site)
            ):
                results.append(f"{name} returns {tidy_text(where[1])}")
        return "; ".join(results)

    def _without_checks(self, statement: ast.stmt) -> Iterator[tuple[ast.stmt, bool]]:
        """What a statement does with the student's code, apart from checking it. Each part may be meant to raise."""
        match statement:
            case ast.With(items=[ast.withitem(context_expr=ast.Call() as call)], body=body) if (
                called_name(call) in EXPECTS_AN_EXCEPTION
            ):
                yield from ((inner, True) for inner in body)
            case ast.With(items=items, body=body):
                parts = [part for inner in body for part, raises in self._without_checks(inner) if not raises]
                yield ast.copy_location(ast.With(items, parts or [ast.Pass()]), statement), False
            case ast.Expr(value=ast.Call(args=arguments) as call) if called_name(call) in EXPECTS_AN_EXCEPTION:
                function, *rest = arguments[2:] if called_name(call).endswith("Regex") else arguments[1:]
                yield ast.Expr(ast.Call(function, rest, call.keywords)), True
            case ast.Expr(value=ast.Call(args=arguments) as call) if called_name(call).startswith("assert"):
                yield from ((ast.Expr(node), False) for node in arguments if self._calls_student_code(node))
            case ast.Assert():
                nodes = asserted_nodes(statement)
                yield from ((ast.Expr(node), False) for node in nodes if self._calls_student_code(node))
            case ast.For(iter=source, body=[]):  # The loop that the test was in.
                yield from ((ast.Expr(call), False) for call in self._outermost_calls(source))
            case ast.Expr(value=ast.Constant()) | ast.Import() | ast.ImportFrom():
                return
            case _:
                yield statement, False

    def _calls_student_code(self, node: ast.AST) -> bool:
        return any(map(self._is_call_of_student_code, calls_in(node)))

    def _is_call_of_student_code(self, call: ast.Call) -> bool:
        """It may go through one of the test's helpers."""
        function = self._site.value_of(call.func)
        return self._sides.is_student_call(call, self._site) or self._sides.uses_student_code(function)

    def _add(self, node: ast.stmt, *, raises: bool) -> None:
        """Add a statement, unless it needs something that only the test has. Its variables then stand for values."""
        node = without_monkeypatch(node)
        rewritten = self._rewrite(node)
        code = ast.unparse(rewritten).replace("\n\n", "\n")  # At Python's prompt, an empty line ends a class.
        statement = self._writer.statement(code, role=Role.SOURCE, raises=raises)
        binds = inner_variables(rewritten) - self._loop_variables
        if has_patch_that_cannot_be_run(node):  # It may still show what is typed.
            statement = Statement(code=ast.unparse(node), role=Role.SOURCE, is_complete=False)
        if any(map(is_patch, calls_in(node))):
            self._patches.add(len(self.statements))
        elif not statement.is_complete and not self._calls_student_code(node):
            self._bound -= binds
            return
        self._bound |= binds
        uses = names_in(rewritten) | set(placeholders_in(statement.code))
        self._steps.append(_Step(len(self.statements), rewritten, binds, uses, self._calls_student_code(node)))
        self.statements.append(statement)

    def _rewrite(self, node: Any) -> Any:
        own = inner_variables(node)
        rewrite_name = self._free_name

        class Rewriter(ast.NodeTransformer):
            """A replacer of each name that the node does not bind itself. `self.deck` counts as a name."""

            def visit_Name(self, name: ast.Name) -> ast.AST:
                return name if name.id in own else rewrite_name(name.id, name)

            def visit_Attribute(self, attribute: ast.Attribute) -> ast.AST:
                if "self" in own or getattr(attribute.value, "id", "") != "self":
                    return self.generic_visit(attribute)
                if isinstance(attribute.ctx, ast.Store):
                    return ast.Name(attribute.attr, attribute.ctx)
                return rewrite_name(attribute.attr, attribute)

        return self._without_await(Rewriter().visit(copy.deepcopy(node)))

    def _without_await(self, node: Any) -> Any:
        """Python's prompt has no event loop. `asyncio.run` makes up for that only if the test awaits just one call."""
        if not _asynchronous_parts(node):
            return node
        match _asynchronous_parts(*getattr(self._site.function, "body", ())):
            case [ast.Await(call)] if self._sides.is_student_call(call, self._site):
                self._writer.need("import asyncio")
                return _AwaitAsRun().visit(node)
        self._writer.is_complete = False
        return node

    def _free_name(self, name: str, node: ast.expr) -> ast.expr:
        writer = self._writer
        value = self._site.value_of(node)
        if name in self._bound or value is self._site.frame.f_builtins.get(name, UNKNOWN):
            return ast.Name(name, ast.Load())
        if name == "patch" and value is UNKNOWN:  # It stands for `monkeypatch`.
            writer.need(PATCH_IMPORT)
        elif line := self._import_of_stand_in(name, value):
            writer.need(line)
        elif isinstance(value, ModuleType) and writer.can_import(value.__name__):
            writer.need(f"import {value.__name__}" + ("" if name == value.__name__ else f" as {name}"))
        elif self._can_be_written(value):
            writer.share([value])
            code = writer.write(value)
            return ast.Name(code if writer.is_complete else name, ast.Load())
        elif not self._define_helper(name, value):
            writer.is_complete = False
        return ast.Name(name, ast.Load())

    def _import_of_stand_in(self, name: str, value: Any) -> str:
        """The import that gives this name to a function or class of a submitted module, if the value stands for one."""
        if type(value) is not StandInMethod and not (is_stand_in(value) and isinstance(value, type)):
            return ""
        own_name = value.__name__
        module = next((module for module, names in self._interface.names.items() if own_name in names), "")
        if type(value) is StandInMethod:
            module = value._subject.__name__ if isinstance(value._subject, ModuleType) else ""
        return module and f"from {module} import {own_name}" + ("" if name == own_name else f" as {name}")

    def _can_be_written(self, value: Any) -> bool:
        """Not so for one of the student's objects: it is no longer as it was when the test began."""
        if is_stand_in(value):
            return False
        if isinstance(value, (type, FunctionType)):
            return self._writer.can_import(str(value.__module__))
        if self._sides.is_students(value) and is_mutable(value):
            return False
        return self._writer.can_import(type(value).__module__) or isinstance(value, tuple)

    def _define_helper(self, name: str, value: object) -> bool:
        """Add the definition of a short function or class of the test's own file, if the name stands for one."""
        file_variables = self._site.frame.f_globals
        if not isinstance(value, (type, FunctionType)) or value.__module__ != file_variables["__name__"]:
            return False
        is_exception = isinstance(value, type) and issubclass(value, BaseException)
        if name not in self._passed_names and not is_exception and not self._sides.uses_student_code(value):
            return False  # It may compute the expected answer.
        for node in parsed_file(self._site.frame.f_code.co_filename).body:
            is_its_definition = isinstance(node, _DEFINITIONS) and node.name == name
            if is_its_definition and (node.end_lineno or 0) - node.lineno < _LONGEST_HELPER:
                with self._writer.set_aside():
                    self._add(node, raises=False)
        return name in self._bound

    def _last_line(self, expression: ast.AST, effect: Effect, text: str | None) -> LastLine:
        rewritten = self._rewrite(expression)
        statement = self._writer.statement(ast.unparse(rewritten), role=Role.SOURCE)
        match self._steps[-1:], rewritten:
            case [_Step(node=ast.Assign(targets=[ast.Name(id=target)])) as step], ast.Name(id=name) if target == name:
                return replace(self._ending_in(step), effect=effect, text=text)
        related = self._related(names_in(rewritten) | set(placeholders_in(statement.code)), len(self.statements))
        return LastLine(statement=statement, effect=effect, text=text, after=len(self.statements), related=related)

    def _ending_in(self, step: _Step) -> LastLine:
        """The step as the last line, without its assignment."""
        statement = self.statements[step.position]
        effect = Effect.RAISES if statement.raises else Effect.RETURNS
        if isinstance(step.node, ast.Assign):
            statement = replace(statement, code=ast.unparse(step.node.value))
        related = self._related(step.uses, step.position)
        return LastLine(statement=replace(statement, raises=False), effect=effect, after=step.position, related=related)

    def _related(self, names: set[str], after: int) -> frozenset[int]:
        """The steps that bind these names or may change their objects, and in turn those that such steps need."""
        needed = names.union(*(step.uses | step.binds for step in self._steps if step.position in self._patches))
        related: set[int] = set()
        while True:
            changeable = {name for name in needed if self._may_change(name)}
            new = [
                step
                for step in self._steps
                if step.position < after and step.position not in related
                if step.binds & needed or (step.uses & changeable and _may_have_effects(step))
            ]
            if not new:
                settings = {*self._patches, *self._writer.file_positions}
                return frozenset(related | {position for position in settings if position < after})
            related.update(step.position for step in new)
            needed.update(*(step.uses for step in new))

    def _may_change(self, name: str) -> bool:
        value = self._site.value_of(ast.Name(name))
        return value is UNKNOWN or (name in self._bound and is_mutable(value))


class _AwaitAsRun(ast.NodeTransformer):
    """A replacer of `await call` by `asyncio.run(call)`."""

    def visit_Await(self, node: ast.Await) -> ast.AST:
        return ast.Call(ast.Name("asyncio.run", ast.Load()), [node.value], [])


def _asynchronous_parts(*nodes: ast.AST) -> list[ast.AST]:
    """All in these nodes that needs an event loop, apart from what lies in a function of its own."""
    parts: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, (ast.Await, ast.AsyncFor, ast.AsyncWith)) or getattr(node, "is_async", False):
            parts.append(node)
        if not isinstance(node, ast.AsyncFunctionDef):
            parts += _asynchronous_parts(*ast.iter_child_nodes(node))
    return parts


def _names_behind(student_calls: list[ast.Call], site: CodeSite) -> set[str]:
    """The names of what the test hands to student code: in a call, in a patch, or by way of a variable."""
    patches = [call for call in calls_in(site.function or site.statement) if is_patch(call)]
    names = {name for call in (*student_calls, *patches) for name in names_in(call)}
    for assigned in filter(None, map(site.assigned, sorted(names))):
        if isinstance(assigned.expression, ast.Call) and isinstance(site.value_of(assigned.expression.func), type):
            names |= names_in(assigned.expression.func)
    return names


def _may_have_effects(step: _Step) -> bool:
    is_plain_assignment = isinstance(step.node, ast.Assign) and isinstance(step.node.targets[0], ast.Name)
    return step.calls_student_code or not is_plain_assignment
