"""Notices the changes that a test makes to its own process, so that module_side/process_state.py can make them too."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from harness.bridge.interpreter import numpy_seeding, seeding
from harness.bridge.protocol.messages import USUAL_DEPTH, Extras
from harness.text import encodable

_FRAMES_OF_A_CALLBACK = 30  # Ours, from a test's call to the callback, with room to write a message.


class ProcessStateTracker:
    """What the module process was last told of this one's environment, `random`, folder, argv and recursion limit."""

    def __init__(self, is_outside_one_test: Callable[[], bool], salt: str) -> None:
        """`is_outside_one_test` says whether the code that is running serves many tests, as a shared fixture does."""
        self._is_outside_one_test = is_outside_one_test
        self._seeder = seeding.RandomSeeder(f"test{salt}", self._on_seed, self._on_numpy_seed)
        self._random: list[int] | None = None  # Once a test has seeded `random`, both sides share its state.
        self._is_seeded_for_all_tests = False
        self.test_seed: Any = None  # The last that the current test has given to `random.seed`.
        # The same for `np.random`.
        self._numpy_random: bytes | None = None
        self._is_numpy_seeded_for_all_tests = False
        self._first_folder = self._folder = os.getcwd()
        self._argv = list(sys.argv)
        self._usual_recursion_limit = self._recursion_limit = sys.getrecursionlimit()
        self._own_frames = 0  # By how much the recursion limit has been raised for the callbacks that are running.
        self._environment: dict[str, str | None] = {}  # Changes that the module process has yet to be told.

    def track_environment(self) -> None:
        """Note each change to an environment variable from now on."""
        # `os.environ` calls these.
        os.putenv = self._noting(os.putenv)
        os.unsetenv = self._noting(os.unsetenv)

    def _noting(self, change: Callable[..., None]) -> Callable[..., None]:
        def change_and_note(name: Any, *value: Any) -> None:
            change(name, *value)
            variable = os.fsdecode(name)
            if variable == "PYTEST_CURRENT_TEST":  # It holds a hidden test's name.
                return
            if value:
                self._environment[variable] = encodable(os.fsdecode(value[0]))
            else:
                self._environment[variable] = None

        return change_and_note

    def _on_seed(self, seed: Any) -> None:
        self.test_seed = seed
        self._random = []
        if self._is_outside_one_test():
            self._is_seeded_for_all_tests = True

    def _on_numpy_seed(self, _: Any) -> None:
        self._numpy_random = b""
        if self._is_outside_one_test():
            self._is_numpy_seeded_for_all_tests = True

    def _reseed_numpy(self, test: str) -> None:
        if self._is_numpy_seeded_for_all_tests:
            self._numpy_random = b""  # The module process forgets it with each test.
        else:
            self._numpy_random = None
            self._seeder.restart_numpy(test)

    def reseed(self, test: str) -> bool:
        """Give `random` this test's own sequence, unless it was seeded for all tests. Returns whether it did."""
        self._reseed_numpy(test)
        self.test_seed = None
        if self._is_seeded_for_all_tests:
            return False
        self._random = None
        self._seeder.restart_random(test)
        return True

    @contextlib.contextmanager
    def with_room_for_a_callback(self) -> Iterator[None]:
        """The frames that the bridge adds must not count against the test's recursion limit."""
        self._own_frames += _FRAMES_OF_A_CALLBACK
        sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES_OF_A_CALLBACK)
        try:
            yield
        finally:
            with contextlib.suppress(RecursionError):  # Python refuses a limit that this frame has reached.
                sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES_OF_A_CALLBACK)
                self._own_frames -= _FRAMES_OF_A_CALLBACK

    def write_changes(self, extras: Extras) -> None:
        """Add to a request what has changed since the last one."""
        extras.environment = self._environment
        self._environment = {}
        if self._random is not None:
            state = seeding.current_state()
            if state != self._random:
                self._random = extras.random = state
        if self._numpy_random is not None and (numpy_state := numpy_seeding.current_state()) != self._numpy_random:
            self._numpy_random = extras.numpy_random = numpy_state
        folder = os.getcwd()
        if folder != self._folder:
            self._folder = folder
            extras.folder = os.curdir if folder == self._first_folder else folder
        if sys.argv != self._argv:
            self._argv = extras.argv = [str(word) for word in sys.argv]
        limit = sys.getrecursionlimit() - self._own_frames
        if limit != self._recursion_limit:
            self._recursion_limit = limit
            extras.depth = USUAL_DEPTH if limit == self._usual_recursion_limit else limit

    def adopt_random(self, state: list[int]) -> None:
        """Take over the state in which the module left `random`, if the test has seeded it."""
        if self._random is not None:
            seeding.adopt_state(state)
            self._random = state

    def adopt_numpy_random(self, state: bytes) -> None:
        """The same for `np.random`."""
        if self._numpy_random is not None:
            numpy_seeding.adopt_state(state)
            self._numpy_random = state
