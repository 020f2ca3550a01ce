"""Where things lie in a course's folder."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.records import Record
from harness.results import json_files
from harness.results.file_lock import file_lock
from harness.results.model import FORMAT

COURSE_FILE = "course.yaml"
RESULTS_FOLDER = "results"
PRIVATE_FOLDER = "server"
_OWNER_ONLY = 0o700


class _KeyFile(Record, frozen=True, kw_only=True):
    """The content of key.json."""

    format: int = FORMAT
    key: str


@dataclass(frozen=True)
class CourseFolder:
    """A folder that holds course.yaml."""

    root: Path

    @classmethod
    def find(cls, path: Path) -> "CourseFolder":
        """`path` names the folder, or its course.yaml."""
        folder = path.parent if path.name == COURSE_FILE else path
        if not (folder / COURSE_FILE).is_file():
            raise InputError(f"there is no {COURSE_FILE} in {folder}. To see a course, run `harness demo --serve`.")
        return cls(folder.resolve())

    @property
    def course_file(self) -> Path:
        return self.root / COURSE_FILE

    @property
    def private(self) -> Path:
        """The server's own folder."""
        return self.root / PRIVATE_FOLDER

    @property
    def database(self) -> Path:
        return self.private / "database.sqlite3"

    @property
    def key_file(self) -> Path:
        return self.private / "key.json"

    def results(self, assignment_folder: str) -> Path:
        return self.root / RESULTS_FOLDER / assignment_folder

    def refuse_to_overwrite(self, out: Path, roster: Path) -> None:
        """Raise InputError if `out` is no place for a command's output."""
        own = (self.course_file, roster, self.private, self.root / RESULTS_FOLDER)
        if any(out.resolve().is_relative_to(path.resolve()) for path in own):
            raise InputError(f"{out} belongs to the course itself. Name a new file with --out.")
        if out.is_dir():
            raise InputError(f"{out} is a folder. --out takes the name of a file.")

    def make_private_folder(self) -> None:
        self.private.mkdir(mode=_OWNER_ONLY, exist_ok=True)
        self.private.chmod(_OWNER_ONLY)  # Unpacking a backup does not restore the mode.

    def secret_key(self) -> str:
        """The key that signs cookies. It is made on first use."""
        with file_lock(self.private / ".key.lock"):
            stored = json_files.load(self.key_file, _KeyFile, "Delete it. Everyone must then sign in again.")
            if stored is None:
                stored = _KeyFile(key=secrets.token_urlsafe(64))
                json_files.save(self.key_file, stored)
        return stored.key


def change_stamp(*paths: Path) -> str:
    """A text that differs once any of these files has been written, made or removed."""
    stamps = []
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            stamps.append("absent")
        else:
            stamps.append(f"{status.st_mtime_ns}:{status.st_size}")
    return " ".join(stamps)
