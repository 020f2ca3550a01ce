"""The grader's side of the sandbox: scratch folders, and processes confined to them."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from harness.errors import GraderFault
from harness.files import write_files
from harness.sandbox import disk, isolation
from harness.sandbox.display import Display
from harness.sandbox.folders import readable_paths, remove_tree
from harness.sandbox.launch import ForkLauncher, Launcher, SpawnLauncher
from harness.sandbox.process import Process, Stopped
from harness.sandbox.process_config import (
    HAS_DISPLAY_VARIABLE,
    TRUSTED_MEMORY_FACTOR,
    Confinement,
    ProcessConfig,
    StartReport,
)
from harness.sandbox.time_budget import TimeBudget

_START_SECONDS = 60
_UNTOUCHED_TIME = 946_684_800  # When all that is in a new scratch folder seems to have been written: the year 2000.


class Sandbox:
    """A temporary folder and a launcher, for one thread. Its scratch folders and processes end with it."""

    def __init__(self, hidden: Iterable[Path] = (), preload: str = "", libraries: Sequence[str] = ()) -> None:
        """`preload` names a module whose `load_and_serve(root, serve)` readies the fork server, and calls `serve`.

        `libraries` are modules that it imports first. Their size is added to every process's limit on memory.
        """
        mode = isolation.mode()
        disk.require_room(Path(tempfile.gettempdir()))
        self.root = Path(tempfile.mkdtemp(prefix="harness-")).resolve()
        self._launcher: Launcher
        if mode is isolation.Mode.WINDOWS:
            self._launcher = SpawnLauncher(self.root)
        else:
            self._launcher = ForkLauncher(self.root, preload, libraries)
        self._window_launcher = self._launcher
        if mode is isolation.Mode.MACOS:  # Its windows need Core Foundation, which is not safe to use after a fork.
            self._window_launcher = SpawnLauncher(self.root, libraries)
        self._user = isolation.spare_user()
        self._readable = readable_paths([*hidden, self.root.parent]) if mode.confines else None
        if self._user is not None:
            self.root.chmod(0o711)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._window_launcher is not self._launcher:
            self._window_launcher.close()
        self._launcher.close()
        remove_tree(self.root)

    def private_folder(self, files: Mapping[str, bytes]) -> Path:
        """A folder for trusted processes only, which lasts as long as the sandbox."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        write_files(folder, files)
        return folder

    @contextlib.contextmanager
    def scratch(self, files: Mapping[str, bytes], name: str = "") -> Iterator[Path]:
        """A new folder that student code may write in."""
        if name:
            folder = self.root / name
            folder.mkdir(mode=0o700)
        else:
            folder = Path(tempfile.mkdtemp(dir=self.root))
        try:
            write_files(folder, files)
            for path in (folder, *folder.rglob("*")):
                os.utime(path, (_UNTOUCHED_TIME, _UNTOUCHED_TIME))
                if self._user is not None:
                    os.chown(path, self._user, self._user)
            yield folder
            disk.require_room(self.root.parent)  # Or else a test may have failed for want of it.
        finally:
            remove_tree(folder)

    def start(
        self,
        main_module: str,
        folder: Path,
        budget: TimeBudget,
        memory_mb: int,
        *,
        writable: Sequence[Path] | None,
        readable: Sequence[Path] = (),
        display: Display | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Process:
        """Run the module's `serve` in `folder`. It is confined to the writable folders, or trusted if they are None.

        `readable` is what it may read besides those and the libraries.
        """
        launcher = self._launcher
        environment = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder))
        if display is None:
            display = Display()
        else:
            launcher = self._window_launcher
            environment[HAS_DISPLAY_VARIABLE] = "1"
        environment |= display.variables
        environment |= variables or {}
        config = ProcessConfig(
            main_module=main_module,
            folder=str(folder),
            memory_mb=memory_mb,
            environment=environment,
            confinement=self._confinement(writable, readable, display),
            is_trusted=writable is None,
            file_owner=self._user,
        )
        if config.is_trusted:
            memory_mb *= TRUSTED_MEMORY_FACTOR
        process = Process(launcher, budget, memory_mb)
        _configure(process, config)
        return process

    def _confinement(
        self, writable: Sequence[Path] | None, readable: Sequence[Path], display: Display
    ) -> Confinement | None:
        if writable is None or self._readable is None:
            return None
        all_readable = (*self._readable, *map(str, readable), *display.files)
        return Confinement(all_readable, tuple(map(str, writable)), self._user, display.socket)


def _configure(process: Process, config: ProcessConfig) -> None:
    """Raises GraderFault unless the process reports that it has started."""
    try:
        frame = process.ask(msgspec.msgpack.encode(config), _START_SECONDS)
        report = msgspec.msgpack.decode(frame, type=StartReport)
    except Stopped as stopped:
        raise GraderFault(f"a sandbox could not start: it {stopped.reason}") from None
    except BaseException:
        process.stop()
        raise
    if report.error:
        process.stop()
        raise GraderFault(f"a sandbox could not start: {report.error}")
    process.watch(report.pid)
    process.allow_memory(report.library_bytes)


def is_untouched(scratch: Path) -> bool:
    """Whether nothing in a scratch folder has been written, made, renamed or removed, even for a moment."""
    if scratch.lstat().st_mtime != _UNTOUCHED_TIME:
        return False
    return not scratch.is_dir() or all(map(is_untouched, scratch.iterdir()))
