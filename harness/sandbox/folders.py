"""Scratch folders, and the folders that a confined process may read."""

import functools
import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.files import PACKAGE

_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/lib"),
    *("/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/var/cache/fontconfig"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
)


def remove_tree(folder: str | Path) -> None:
    """Remove a scratch folder, even one whose owner made parts of it unreadable or too deep to walk."""
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        if os.name == "posix":
            import subprocess

            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", folder], stderr=subprocess.DEVNULL, check=False)
        else:
            shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def library_path() -> tuple[str, ...]:
    """The part of sys.path that holds Python's own and installed libraries, without any project's folder."""
    return tuple(filter(_holds_libraries, dict.fromkeys(sys.path)))


def _holds_libraries(entry: str) -> bool:
    if not os.path.isabs(entry):
        return False
    # One folder has several names: Homebrew reaches it through links, and Windows spells it `lib` and `Lib`.
    folder = Path(entry).resolve()
    standard = Path(shutil.__file__).parent.resolve()
    sites = [Path(name).resolve() for name in (*site.getsitepackages(), site.getusersitepackages())]
    if folder.is_relative_to(standard) or folder in sites:
        return True
    return any(folder.glob("*.dist-info")) or _holds_compiled_standard_module(folder)


def _holds_compiled_standard_module(folder: Path) -> bool:
    """True of `DLLs` and `lib-dynload`, and of the folder in which Homebrew keeps `_tkinter`."""
    compiled = [*folder.glob("*.so"), *folder.glob("*.pyd")]
    return any(path.name.partition(".")[0] in sys.stdlib_module_names for path in compiled)


def readable_paths(hidden: Iterable[Path]) -> tuple[str, ...]:
    """Python, its libraries and the system's, less whatever is hidden among them."""
    prefixes = {sys.prefix, sys.base_prefix, "/usr", "/usr/local"}
    wanted: list[str | Path] = [*_SYSTEM, *library_path(), PACKAGE, sys.executable, Path(sys.prefix, "pyvenv.cfg")]
    wanted += [Path(prefix, "lib") for prefix in prefixes]
    hidden = [*hidden, PACKAGE / "bundled", Path.home()]
    for prefix in prefixes:  # Another installation of the harness carries the same assignments.
        hidden += Path(prefix).glob("lib*/python*/*-packages/harness/bundled")
    roots = {Path(path).resolve() for path in wanted if os.path.exists(path)}
    forbidden = {path.resolve() for path in hidden if path.exists()}
    readable: set[str] = set()
    for root in roots - forbidden:
        readable.update(map(str, _without(root, forbidden)))
    return tuple(sorted(readable))


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock only allows, so a folder that holds something hidden is allowed entry by entry."""
    inside = {other for other in hidden if other.is_relative_to(path)}
    if not inside:
        yield path
    elif path not in inside:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _without(entry, inside)
