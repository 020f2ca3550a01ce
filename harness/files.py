"""Sets of files, held in memory by their relative paths."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent  # The folder of the harness itself.

Files = Mapping[str, bytes]  # Contents by relative path, with forward slashes.


def covers(outer: str, inner: str) -> bool:
    """Whether `inner` is `outer` or lies in it."""
    return f"{inner}/".startswith(f"{outer}/")


def read_files(folder: Path, names: Iterable[str] = (".",)) -> dict[str, bytes]:
    """Read the named files, and all that lies in the named folders but for caches and hidden files."""
    files = {}
    for name in names:
        top = folder / name
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            inside = path.relative_to(top).parts
            if path.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in inside):
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def module_name(path: str) -> str:
    """The name that imports a source file: `shapes/__init__.py` is `shapes`."""
    return path.removesuffix(".py").removesuffix(".ipynb").removesuffix("/__init__").rstrip("/").replace("/", ".")
