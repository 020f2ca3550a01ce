"""A consistent copy of a course, made while its server runs. Unpacked, it is a course folder again."""

import contextlib
import functools
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from harness.assignment.bundled import assignment_files
from harness.atomic import replacing
from harness.errors import GraderFault, InputError
from harness.grading.observer import Observer
from harness.results.store import CACHE_FOLDER, Store
from harness.server.course_file import read_course_file
from harness.server.course_folder import RESULTS_FOLDER, CourseFolder


def write_backup(folder: CourseFolder, out: Path, observer: Observer) -> None:
    course = read_course_file(folder)
    folder.refuse_to_overwrite(out, course.roster)
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out takes the name of a .zip file to write, not {out}.")
    with contextlib.ExitStack() as stack:
        stream = stack.enter_context(replacing(out, private=True))
        archive = stack.enter_context(zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False))
        # While these locks are held no grade changes, so the results match the database. Uploads go on.
        stores = list(_stores(folder.root / RESULTS_FOLDER))
        for store in stores:
            stack.enter_context(store.lock(functools.partial(observer.waiting_for_lock, store)))
        # It comes before the token ledgers. A request that is answered in between is then only answered again.
        _add_database(archive, folder)
        paths = [folder.course_file, course.roster, folder.key_file]
        for entry in course.assignments:
            root = folder.root / entry.folder
            paths += [root / name for name in assignment_files(root)]
        for store in stores:
            paths += _stored_files(store)
        for path in dict.fromkeys(paths):
            if path.is_file():
                archive.writestr(path.relative_to(folder.root).as_posix(), path.read_bytes())


def _stores(parent: Path) -> Iterator[Store]:
    """Those of assignments that course.yaml no longer lists, too."""
    for folder in sorted(parent.glob("*")):
        if Store.exists(folder):
            yield Store(folder)
        elif folder.is_dir():
            yield from _stores(folder)


def _stored_files(store: Store) -> Iterator[Path]:
    for path in sorted(store.root.rglob("*")):
        is_cached = path.is_relative_to(store.root / CACHE_FOLDER)
        is_graded_file = "files" in path.relative_to(store.root).parts
        if not is_cached and (is_graded_file or path.suffix not in (".lock", ".tmp")):
            yield path


def _add_database(archive: zipfile.ZipFile, folder: CourseFolder) -> None:
    if not folder.database.is_file():  # The server has never run.
        return
    with tempfile.TemporaryDirectory(prefix="harness-backup-") as scratch:
        copy = Path(scratch, folder.database.name)
        try:
            with contextlib.closing(sqlite3.connect(folder.database)) as database:
                database.execute("VACUUM INTO ?", [str(copy)])
        except sqlite3.Error as error:
            raise GraderFault(f"{folder.database} cannot be copied into {scratch} ({error}).") from None
        archive.write(copy, folder.database.relative_to(folder.root).as_posix())
