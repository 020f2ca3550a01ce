"""Makes in the module process the changes that a test has made to its own process.

test_side/process_state.py notices them: the state of `random`, the working folder, environment variables, `sys.argv`
and the recursion limit.
"""

import contextlib
import os
import sys

from harness.bridge.interpreter import numpy_seeding, seeding
from harness.bridge.protocol.messages import Extras


class ProcessState:
    """The settings of the module process that follow those of the test process."""

    def __init__(self, salt: str) -> None:
        self._first_folder = os.getcwd()
        self._seeder = seeding.RandomSeeder(f"module{salt}")
        self.agreed_random: list[int] = []  # The state last agreed with a test that has seeded `random`.
        self._agreed_numpy_random = b""  # The same for `np.random`.
        self._own_frames = 0
        self._usual_recursion_limit = 0  # What to go back to, while a test's own limit holds.

    def discount_frames(self, count: int) -> None:
        """Raise every recursion limit by this many frames of ours, which must not count against student code."""
        self._own_frames = count
        sys.setrecursionlimit(sys.getrecursionlimit() + count)

    @property
    def shares_random(self) -> bool:
        return bool(self.agreed_random or self._agreed_numpy_random)

    def reseed(self, test: str) -> None:
        """Give `random` this test's own sequence, and stop sharing its state."""
        self.agreed_random = []
        self._seeder.restart_random(test)

    def reseed_numpy(self, test: str) -> None:
        """The same for `np.random`. If it was seeded for all tests, the next request brings its state."""
        self._agreed_numpy_random = b""
        self._seeder.restart_numpy(test)

    def follow(self, extras: Extras) -> None:
        """Make the changes that a request tells of."""
        if extras.random:
            seeding.adopt_state(extras.random)
            self.agreed_random = extras.random
        if extras.numpy_random:
            numpy_seeding.adopt_state(extras.numpy_random)
            self._agreed_numpy_random = extras.numpy_random
        if extras.folder:
            self._change_folder(extras.folder)
        for name, text in extras.environment.items():
            if text is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = text
        if extras.argv:
            sys.argv = extras.argv
        if extras.depth:
            self._limit_recursion(extras.depth)

    def write_random(self, extras: Extras) -> None:
        """Add the states of `random` and `np.random` to an answer, if they are shared and the call has changed them."""
        if self._agreed_numpy_random and (numpy_state := numpy_seeding.current_state()) != self._agreed_numpy_random:
            self._agreed_numpy_random = extras.numpy_random = numpy_state
        if not self.agreed_random:
            return
        state = seeding.current_state()
        if state != self.agreed_random:
            self.agreed_random = extras.random = state

    def _change_folder(self, folder: str) -> None:
        if folder == os.curdir:
            folder = self._first_folder
        with contextlib.suppress(OSError):
            os.chdir(folder)

    def _limit_recursion(self, depth: int) -> None:
        usual = self._usual_recursion_limit or sys.getrecursionlimit()
        if depth > 0:
            sys.setrecursionlimit(depth + self._own_frames)
            self._usual_recursion_limit = usual
        else:
            sys.setrecursionlimit(usual)
            self._usual_recursion_limit = 0
