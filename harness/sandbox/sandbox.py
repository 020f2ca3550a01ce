"""The grader's side of the sandbox: scratch folders, and processes confined to them."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from harness.errors import GraderFault
from harness.sandbox import kernel
from harness.sandbox.display import Display
from harness.sandbox.folders import readable_paths, remove_tree, write_files
from harness.sandbox.launch import ForkLauncher, Launcher, SpawnLauncher
from harness.sandbox.order import Confinement, Greeting, Order
from harness.sandbox.process import Budget, Process, Stopped

_START_SECONDS = 60


class Sandbox:
    """Starts processes for one thread. Its folders and processes end with it."""

    def __init__(self, hidden: Iterable[Path] = ()) -> None:
        mode = kernel.mode()
        self.root = Path(tempfile.mkdtemp(prefix="harness-")).resolve()
        self._launcher: Launcher = (SpawnLauncher if mode is kernel.Mode.WINDOWS else ForkLauncher)(self.root)
        self._user = kernel.spare_user()
        self._readable = readable_paths([*hidden, self.root.parent]) if mode.confines else None
        if self._user is not None:
            self.root.chmod(0o711)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()
        remove_tree(self.root)

    def private_folder(self, files: Mapping[str, bytes]) -> Path:
        """A folder for trusted processes only, which lasts as long as the sandbox."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        write_files(folder, files)
        return folder

    @contextlib.contextmanager
    def scratch(self, files: Mapping[str, bytes]) -> Iterator[Path]:
        """A new folder that student code may write in."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        try:
            write_files(folder, files)
            if self._user is not None:
                for path in (folder, *(folder.rglob("*") if files else ())):
                    os.chown(path, self._user, self._user)
            yield folder
        finally:
            remove_tree(folder)

    def start(
        self,
        entry: str,
        folder: Path,
        budget: Budget,
        memory_mb: int,
        *,
        writable: Sequence[Path] | None,
        display: Display | None = None,
    ) -> Process:
        """Run `entry.serve` in `folder`. It is confined to the writable folders, or trusted if they are None."""
        confinement = None
        if writable is not None and self._readable is not None:
            readable = (*self._readable, *(display.files if display else ()))
            socket = display.socket if display else ""
            confinement = Confinement(readable, tuple(map(str, writable)), self._user, socket)
        environment = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder))
        environment |= display.variables if display else {}
        order = Order(entry, str(folder), memory_mb, environment, confinement, self._user)
        process = Process(self._launcher, budget, memory_mb)
        try:
            greeting = msgspec.msgpack.decode(process.ask(msgspec.msgpack.encode(order), _START_SECONDS), type=Greeting)
        except Stopped as stopped:
            raise GraderFault(f"a sandbox could not start: it {stopped.reason}") from None
        except BaseException:
            process.stop()
            raise
        if greeting.error:
            process.stop()
            raise GraderFault(f"a sandbox could not start: {greeting.error}")
        process.pid = greeting.pid
        return process
