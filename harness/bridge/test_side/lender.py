"""The test process's table of what it has lent to student code, and the callbacks that use those things."""

import re
from collections.abc import Callable, Hashable
from types import BuiltinFunctionType, CoroutineType, ModuleType
from typing import Any, NamedTuple

from harness.bridge.protocol import exceptions, loans
from harness.bridge.protocol.codec import CannotCross, Codec
from harness.bridge.protocol.loans import (
    Action,
    Callback,
    LentAwaitable,
    LentError,
    LentErrorClass,
    LentFunction,
    LentObject,
)
from harness.bridge.protocol.messages import Encoded
from harness.bridge.test_side import lendable
from harness.bridge.test_side.stand_ins import StandInType
from harness.sandbox.frames import MalformedMessage

_ENCLOSING_FUNCTIONS = re.compile(r"^\S+\.<locals>\.")
_ONLY_A_CALL = frozenset({"__call__"})


class _Loan(NamedTuple):
    """Something that the test has lent, and what may be done with it."""

    value: Any
    encoded: Encoded
    operators: frozenset[str] = frozenset()
    has_methods: bool = False


class Lender:
    """The keeper of the loans. They last as long as the process, since student code may keep a proxy."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._loans: dict[str, _Loan] = {}  # By key.
        self._keys: dict[int, str] = {}  # By id().
        self._methods: dict[Hashable, LentFunction] = {}  # By `_method_identity`.
        self._test = ""
        self._keys_made = 0
        # Whether a library's functions cross by name. They do to a student's code, which must not run `open` here.
        # They do not to a compiled reference, in whose process a student's test must not run `eval`.
        self.names_libraries = False

    def begin_test(self, label: str) -> None:
        self._test = label
        self._keys_made = 0

    def lent(self, key: str) -> Any:
        return self._loans[key].value

    def has_lent(self, value: object) -> bool:
        return id(value) in self._keys

    def may_write_to(self, value: object) -> bool:
        """Whether this is the list or the like of which a method such as `append` has been lent."""
        methods = (loan.value for loan in self._loans.values() if type(loan.value) is BuiltinFunctionType)
        return any(method.__self__ is value for method in methods)

    def lend(self, value: Any) -> Encoded:
        """The loan of a function or object. Raises CannotCross if it is not one that may be lent."""
        if id(value) in self._keys:
            return self._loans[self._keys[id(value)]].encoded
        if isinstance(value, type) and issubclass(value, BaseException):
            return self._add(value, self._describe_error_class(value))
        if lendable.is_awaitable(value):
            return self._add(value, LentAwaitable(type(value) is CoroutineType))
        if self.names_libraries and (name := lendable.library_name(value)):
            return self._add(value, name)
        if lendable.is_fake(value):
            operators = lendable.operators_of(value)
            return self._add(value, self._describe_fake(value, operators), operators, has_methods=True)
        if type(value) in lendable.BOUND_METHODS and not isinstance(value.__self__, ModuleType):
            return self._add(value, self._describe_method(value), _ONLY_A_CALL)
        if lendable.is_function(value):
            return self._add(value, lendable.describe_function(value), _ONLY_A_CALL)
        raise CannotCross(f"an object of type {type(value).__name__}")

    def lend_error(self, error: BaseException) -> Encoded:
        """The loan of an exception. It is described each time, since its arguments may hold numbered lists."""
        codec = self._codec
        error_class = codec.encode(type(error))
        if is_a_failed_check(error):  # Its words may quote what the test expects.
            return self._add(error, LentError(error_class, "", [], []))
        if type(error) is TypeError:  # Its words name the test in which a wrongly called function lies.
            text = _ENCLOSING_FUNCTIONS.sub("", exceptions.error_text(error))
            return self._add(error, LentError(error_class, text, codec.encode_all([text]), []))
        args = codec.encode_all(error.args)
        attributes = codec.encode_all(exceptions.attributes(error))
        return self._add(error, LentError(error_class, exceptions.error_text(error), args, attributes))

    def _add(
        self,
        value: Any,
        description: loans.Description,
        operators: frozenset[str] = frozenset(),
        *,
        has_methods: bool = False,
    ) -> Encoded:
        key = self._keys.setdefault(id(value), self._next_key)
        self._keys_made += 1
        encoded = loans.encode_loan(key, description)
        self._loans[key] = _Loan(value, encoded, operators, has_methods)
        return encoded

    @property
    def _next_key(self) -> str:
        return f"{self._test}.{self._keys_made + 1}"

    def _describe_method(self, method: Any) -> LentFunction:
        identity = _method_identity(method)
        if identity not in self._methods:
            self._methods[identity] = lendable.describe_function(method)._replace(first_key=self._next_key)
        return self._methods[identity]

    def _describe_error_class(self, kind: type) -> LentErrorClass:
        library = kind.__module__ if lendable.is_library(kind.__module__) else ""
        bases = [base for base in kind.__bases__ if issubclass(base, BaseException)]
        return LentErrorClass(library, kind.__name__, self._codec.encode_all(bases))

    def _describe_fake(self, fake: Any, operators: frozenset[str]) -> LentObject:
        try:
            own_hash = hash(fake) if "__hash__" in operators else None
            is_hashable = type(fake).__hash__ is not None
        except TypeError:
            own_hash = None
            is_hashable = False
        listed = sorted(operators - {"__hash__"})
        return LentObject(
            class_name=type(fake).__name__,
            operators=listed,
            is_hashable=is_hashable,
            own_hash=own_hash,
            base=self._known_base(fake),
            name=lendable.name_of_mock(fake),
            is_async=lendable.is_mock_of_class(fake, "AsyncMockMixin"),
            is_property=lendable.is_mock_of_class(fake, "PropertyMock"),
        )

    def _known_base(self, fake: Any) -> Encoded:
        """The class that student code's `isinstance` should take the fake to have, if it can know of one."""
        for kind in fake.__class__.__mro__:  # A mock with a `spec` claims that class.
            if isinstance(kind, StandInType):
                return self._codec.encode(kind)
            if kind.__module__ in self._codec.interface.provided and (name := self._codec.classes.by_name(kind)):
                return name
        kind = lendable.open_library_class(fake)
        if self.names_libraries and lendable.library_name(kind):
            return self.lend(kind)
        return None

    def work_for(self, callback: Callback) -> Callable[[], Any]:
        """What to run for a callback that uses an operator or a method. Raises MalformedMessage if it may not."""
        loan = self._loans.get(callback.key)
        if loan and callback.action == Action.METHOD and loan.has_methods:
            return lambda: lendable.method_of(loan.value, callback.name)
        if loan is None or callback.action != Action.OPERATOR or callback.name not in loan.operators:
            raise MalformedMessage("a callback asks for something that was not lent")
        function = loan.value
        if callback.name != "__call__":
            function = getattr(loan.value, callback.name)
        keywords = dict(callback.keywords)
        return lambda: function(*callback.args, **keywords)

    def awaitable(self, key: str) -> Any:
        """What was lent under this key, which must be something to await."""
        if key not in self._loans or not lendable.is_awaitable(self.lent(key)):
            raise MalformedMessage("a callback awaits something that was not lent")
        return self.lent(key)


def read_callback(data: Any) -> Callback:
    """The callback that a decoded answer asks for."""
    match data:
        case (int(action), str(key), str(name), tuple(args), tuple(keywords)):
            if all(type(pair) is tuple and len(pair) == 2 and type(pair[0]) is str for pair in keywords):
                return Callback(action, key, name, args, keywords)
    raise MalformedMessage("a callback has the wrong shape")


def _method_identity(method: Any) -> Hashable:
    """`log.append` is a new object each time, but student code must find it equal to itself."""
    function = getattr(method, "__func__", None)
    return id(method.__self__), method.__name__ if function is None else id(function)


def is_a_failed_check(error: BaseException) -> bool:
    """An `assert` has failed, or the test has called something like `pytest.fail`."""
    return isinstance(error, AssertionError) or not isinstance(error, (Exception, SystemExit, KeyboardInterrupt))
