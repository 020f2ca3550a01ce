"""Tells a test's patches from its other changes to the submitted modules, classes and objects, and sends them on.

`monkeypatch` and `mock.patch` undo a patch from what they found in the target's `__dict__`, which for a stand-in is
nothing. So the module process keeps what each patch hides, and they only say when to put it back.
"""

import collections
from types import FrameType
from typing import Any

from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.caller import Caller
from harness.bridge.test_side.stand_ins import StandInMethod

# By module and function.
_PATCHING = {("unittest.mock", "__enter__"), ("_pytest.monkeypatch", "setattr"), ("_pytest.monkeypatch", "delattr")}
_UNDOING = {("unittest.mock", "__exit__"), ("_pytest.monkeypatch", "undo")}


class Patches:
    """The patches that are in force in the module process."""

    def __init__(self, caller: Caller, methods: dict[tuple[int, str], StandInMethod]) -> None:
        """`methods` has the functions and methods that tests have fetched, by their subject's id() and their name."""
        self._caller = caller
        self._methods = methods
        self._counts: collections.Counter[tuple[int, str]] = collections.Counter()  # By the same key.
        self._not_undone: list[tuple[Any, str]] = []

    def covers(self, subject: Any, name: str) -> bool:
        """Whether a patch may have changed what this attribute of the subject is."""
        if not self._counts:
            return False
        owners = subject.__mro__ if isinstance(subject, type) else (subject, *type(subject).__mro__)
        return any((id(owner), name) in self._counts for owner in owners)

    def change(self, subject: Any, name: str, value: tuple[Any, ...], frame: FrameType) -> None:
        """Set an attribute to the one value, or with none delete it, as the code in this frame has asked."""
        key = (id(subject), name)
        asker = (frame.f_globals.get("__name__"), frame.f_code.co_name)
        if asker in _UNDOING:
            self.undo(subject, name)
        elif asker in _PATCHING:
            self.apply(subject, name, value)
        elif key not in self._methods:
            self._caller.request(Op.SET if value else Op.DELETE, subject, name, value)
        elif value and value[0] is self._methods[key]:  # The test puts a function back by hand.
            for _ in range(self._counts[key]):
                self.undo(subject, name)
        else:
            self.apply(subject, name, value)

    def apply(self, subject: Any, name: str, value: tuple[Any, ...]) -> None:
        """Without a subject, the name is that of a library's function, as in "random.randint"."""
        self._caller.request(Op.PATCH, subject, name, value)
        self._counts[id(subject), name] += 1

    def undo(self, subject: Any, name: str) -> None:
        key = (id(subject), name)
        if key not in self._counts:
            return
        self._counts -= collections.Counter([key])
        self._not_undone.append((subject, name))
        self._caller.request(Op.UNPATCH, subject, name)  # It raises if the test has been cut short.
        self._not_undone.pop()

    def take_not_undone(self) -> tuple[tuple[Any, str], ...]:
        """The patches of a test that could make no more requests. They must not last into the next one."""
        taken = tuple(self._not_undone)
        self._not_undone.clear()
        return taken
