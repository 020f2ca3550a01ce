"""Writes a test's calls across the bridge as statements, and remembers what each one gave."""

import shlex
import sys
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from harness.bridge.interpreter import numpy_seeding
from harness.bridge.protocol import library_values, value_types
from harness.bridge.protocol.changes import apply_changes
from harness.bridge.protocol.messages import Answer, AnswerKind, Extras, Op, Request
from harness.bridge.test_side.call_log import CallOrigin
from harness.bridge.test_side.client import Client
from harness.runner.explain.call_history import LoggedCall
from harness.runner.explain.call_text import as_python, is_assignment
from harness.runner.explain.recorded_values import RecordedValues, provided_variable
from harness.runner.explain.value_source import SourceWriter, Written, is_mutable, is_name
from harness.runner.explain.value_text import attributes_of, describe_at_length
from harness.runner.recipe import Role

_UNLISTED = (Op.SHARE, Op.ALWAYS_EQUAL)  # The bridge asks for reasons of its own.
_DEEPEST_PATH = 3
_MOST_PARTS = 1000


@dataclass(frozen=True)
class WrittenCall:
    """One of the current test's calls, with its place among the statements."""

    logged: LoggedCall
    origin: CallOrigin
    position: int
    name: str  # Of the function, method, attribute or class.
    result: str | None  # What it returned, at length. None if it did not return.
    printed: str
    exit_status: int = 0  # Of a program.


class CallStatements:
    """The statements that do again what a test did across the bridge."""

    def __init__(self, client: Client, logged_calls: list[LoggedCall]) -> None:
        interface = client.codec.interface
        self._client = client
        self.writer = SourceWriter({*interface.provided, *interface.names}.__contains__)
        self.statements = self.writer.statements
        self.values = RecordedValues(client.codec, self.writer)
        self.calls: list[WrittenCall] = []
        self.settings: set[int] = set()  # The positions of the test's changes to provided variables and the like.
        self._copies: dict[int, Any] = {}  # By the id() of a mutable object that the test passed or got.
        self._defined: set[Written] = set()
        self._argv: list[str] = []
        self._seed: object = None
        self._has_begun_test = False
        for logged in logged_calls:
            self._add(logged)

    def variable_for(self, value: object) -> Written | None:
        """The variable for a stand-in that the test holds, or for a mutable object that it has passed or got."""
        match self._client.codec.keys.get(id(value)):
            case ["handle", key]:
                return self.values.variables.get(key)
        copy = self._copies.get(id(value))
        variable = self.writer.name_of(copy)
        if variable and describe_at_length(copy) == describe_at_length(value, self._client.codec.is_stand_in):
            return variable
        return None

    def _add(self, logged: LoggedCall) -> None:
        request = logged.request
        values = self.values
        self.writer.is_in_earlier_test = logged.origin is None
        if logged.origin and not self._has_begun_test:
            self._has_begun_test = True
            self._add_seed(self._client.first_seed)
            if "numpy.random" in sys.modules:
                self.writer.add_numpy_seed(numpy_seeding.first_seed(self._client.first_seed))
        subject = values.decode(request.subject)
        arguments = values.decode_all([*request.args, *request.kwargs.values()])
        if request.extras:
            self._add_changes(request.extras, logged.origin)
        if request.op in (Op.SCRIPT, Op.PROGRAM):
            self._add_command(logged, arguments)
        elif _is_listed(logged):
            self._add_call(logged, subject, arguments)
        else:
            self._read_answers(logged)

    def _add_changes(self, extras: Extras, origin: CallOrigin | None) -> None:
        """Add what the test changed since its last call."""
        writer = self.writer
        before = len(self.statements)
        for key, name, data in extras.variables:
            value = self.values.decode(data)
            if variable := provided_variable(key, name):
                writer.need(*variable.imports)
                writer.add(f"{variable.code} = {writer.write(value)}")
        for object_key, items in extras.changed:
            self._add_change_in_place(object_key, items)
        for name, text in extras.environment.items():
            if text is not None and not name.startswith("PYTEST_"):
                writer.need("import os")
                writer.add(f"os.environ[{name!r}] = {text!r}")
        if origin and origin.seed is not None and origin.seed != self._seed:
            self._seed = origin.seed
            self._add_seed(origin.seed)
        if origin and extras.numpy_random and (seed := numpy_seeding.seed_of(extras.numpy_random)) is not None:
            self.writer.add_numpy_seed(seed)
        self._argv = extras.argv or self._argv
        if origin:
            self.settings.update(range(before, len(self.statements)))

    def _add_change_in_place(self, key: int | str, items: list[Any]) -> None:
        if variable := provided_variable(key):
            kind = type(self._client.codec.shared_objects.get(key))
            contents = self.values.decode_all(items)
            if library_values.is_mutable(kind):
                copy = library_values.build(contents)
            else:
                copy = value_types.empty(kind) if kind in value_types.MUTABLE.values() else SimpleNamespace()
                value_types.fill(copy, contents)
            self.writer.fill(copy, variable)
            return
        apply_changes(self.values, Extras(changed=[(key, items)]))
        if self.values.shared_objects.knows(key):
            copy = self.values.shared_objects.get(key)
            if variable := self.writer.name_of(copy):
                self.writer.fill(copy, variable)

    def _add_seed(self, seed: object) -> None:
        self.writer.need("import random")
        self.writer.add(f"random.seed({self.writer.write(seed)})", role=Role.SEED)

    def _add_command(self, logged: LoggedCall, arguments: list[Any]) -> None:
        request = logged.request
        printed = logged.printed
        exit_status = 0
        if request.op is Op.PROGRAM:
            command = shlex.join(["python", *arguments[0]])
            result = self._read_answers(logged)
            if isinstance(result, tuple):
                exit_status = result[0]
                printed = result[1].decode("utf-8", "replace")
        else:
            command = " ".join([as_python(request.op, request.name, "", []), *map(shlex.quote, self._argv[1:])])
            self._read_answers(logged)
        self.writer.add(command, role=Role.COMMAND, typed=logged.typed)
        self._note(logged, request.name, None, printed, exit_status)

    def _add_call(self, logged: LoggedCall, subject: Any, arguments: list[Any]) -> None:
        request = logged.request
        writer = self.writer
        call = writer.statement(self._code(logged, subject, arguments), typed=logged.typed)
        result = self._read_answers(logged)
        has_returned = all(answer.kind is AnswerKind.VALUE for answer in logged.answers)
        if request.name == "__iter__" and result is subject:
            return
        target = ""
        if has_returned and not is_assignment(request.op, request.name) and request.op is not Op.IMPORT:
            target = self._variable_for_result(result, logged.origin)
        self.statements.append(
            replace(call, target=target, raises=not has_returned, builds_object=request.op is Op.CALL)
        )
        name = subject.code if request.op is Op.CALL else request.name
        self._note(logged, name, describe_at_length(result) if has_returned else None, logged.printed)
        if target:
            self._define_objects_in(result, target, depth=0)
        for argument in arguments:
            if variable := writer.name_of(argument):
                self._define_objects_in(argument, variable.code, depth=0)

    def _code(self, logged: LoggedCall, subject: Any, arguments: list[Any]) -> str:
        request = logged.request
        writer = self.writer
        if request.op is Op.IMPORT:
            return as_python(request.op, request.name, "", [])
        texts = self._argument_texts(logged, arguments)
        self.settings.update(writer.file_positions)
        if request.op is Op.METHOD and is_on_a_module(request):
            function = self.values.module_member(request.name, subject.code)
            return as_python(Op.CALL, "", writer.write(function), texts)
        subject_text = writer.write(subject)
        if logged.reads_all_items:
            return f"list({subject_text})"
        if logged.items_asked:
            return f"[next({subject_text}) for _ in range({logged.items_asked})]"
        if request.name in ("__copy__", "__deepcopy__"):
            writer.need("import copy")
        return as_python(request.op, request.name, subject_text, texts)

    def _argument_texts(self, logged: LoggedCall, arguments: list[Any]) -> list[str]:
        """Each mutable argument is given a variable, which is the same one if the test has used that object before."""
        writer = self.writer
        identities = logged.origin.arguments if logged.origin else ()
        for identity, argument in zip(identities, arguments, strict=False):
            earlier = self._copies.get(identity)
            variable = writer.name_of(earlier)
            if variable and describe_at_length(earlier) == describe_at_length(argument):
                writer.name(argument, variable)
            if is_mutable(argument):
                self._copies[identity] = argument
        prefixes = [""] * len(logged.request.args) + [f"{name}=" for name in logged.request.kwargs]
        kept = self._kept_by_module(logged.answers[-1]) if logged.answers else []
        texts = []
        for prefix, argument in zip(prefixes, arguments, strict=True):
            writer.share([argument, *kept])
            texts.append(prefix + writer.write(argument))
        return texts

    def _kept_by_module(self, answer: Answer) -> list[Any]:
        """The objects of the request that the module goes on holding."""
        shared_objects = self.values.shared_objects
        numbers = [number for number, _ in answer.extras.kept] if answer.extras else []
        return [shared_objects.get(number) for number in numbers if number < shared_objects.passing_count]

    def _read_answers(self, logged: LoggedCall) -> Any:
        """The call's result. Its changes in place are made to the copies."""
        results = [self._read_answer(answer) for answer in logged.answers]
        if logged.request.op is Op.DRAIN:
            return [item for result in results if isinstance(result, tuple) for item in result[0]]
        if logged.reads_all_items or logged.items_asked:
            return results
        return results[-1]

    def _read_answer(self, answer: Answer) -> Any:
        values = self.values
        result = None
        if answer.kind in (AnswerKind.VALUE, AnswerKind.RAISED):
            result = values.decode(answer.value)
        extras = answer.extras or Extras()
        values.decode_all(extras.warned)
        apply_changes(values, extras, follows=lambda variable: False)
        values.shared_objects.finish(extras.kept)
        return result

    def _variable_for_result(self, result: Any, origin: CallOrigin | None) -> str:
        if self._is_new_object(result):
            self._defined.add(result)
            return str(result.code)
        variable = Written(self.writer.new_variable("result"))
        if is_mutable(result) and not self.writer.name_of(result):
            self.writer.name(result, variable)
            if origin:
                self._copies[origin.result] = result
        return variable.code

    def _is_new_object(self, value: Any) -> bool:
        return type(value) is Written and value.code.startswith("\0") and value not in self._defined

    def _define_objects_in(self, value: Any, path: str, depth: int) -> None:
        """Define the module's objects that first appear inside a value, as in `card = result[0]`."""
        if self._is_new_object(value):
            self._defined.add(value)
            self.writer.add(path, role=Role.DEFINITION, target=value.code)
        elif depth < _DEEPEST_PATH:
            for step, part in _parts(value):
                self._define_objects_in(part, path + step, depth + 1)

    def _note(self, logged: LoggedCall, name: str, result: str | None, printed: str, exit_status: int = 0) -> None:
        if logged.origin:
            position = len(self.statements) - 1
            self.calls.append(WrittenCall(logged, logged.origin, position, name, result, printed, exit_status))


def is_on_a_module(request: Request) -> bool:
    return isinstance(request.subject, list) and request.subject[:1] == ["module"]


def _is_listed(logged: LoggedCall) -> bool:
    request = logged.request
    kind = logged.answers[-1].kind if logged.answers else AnswerKind.VALUE
    if request.op in _UNLISTED or kind is AnswerKind.IS_METHOD:
        return False
    if request.op is Op.IMPORT:  # Unless the import is itself what the test looks at.
        return logged.origin is not None and bool(logged.typed or logged.printed or kind is not AnswerKind.VALUE)
    return not (request.name == "__repr__" and kind is AnswerKind.VALUE)  # pytest asks for it to explain a failure.


def _parts(value: Any) -> list[tuple[str, Any]]:
    """What a value holds, apart from plain numbers and text, each with the Python that leads to it."""
    if isinstance(value, (list, tuple)):
        steps = enumerate(value[:_MOST_PARTS])
        return [(f"[{index}]", item) for index, item in steps if type(item) not in (int, str, float)]
    if isinstance(value, dict):
        return [(f"[{key!r}]", item) for key, item in value.items() if type(key) in (int, str)]
    if is_mutable(value) and hasattr(value, "__dict__"):
        return [(f".{name}", item) for name, item in attributes_of(value).items() if is_name(name)]
    return []
