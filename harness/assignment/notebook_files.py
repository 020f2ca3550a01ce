"""Reads the notebooks among an instructor's files."""

import contextlib
from collections.abc import Iterator

from harness.errors import InputError
from harness.files import Files
from harness.pytest_support.notebooks.cells import BrokenNotebook, bare_notebook, is_notebook, read_cells, write_cells


def with_bare_notebooks(files: Files, folder: str) -> dict[str, bytes]:
    """The files of this folder, with each notebook cut down to its code and text."""
    bare = dict(files)
    for name in filter(is_notebook, files):
        with _refusing_broken(f"{folder}/{name}"):
            bare[name] = bare_notebook(files[name])
    return bare


def without_outputs(path: str, data: bytes) -> bytes:
    """A file as students may get it. A notebook keeps the images in its text, but no output and no metadata."""
    if not is_notebook(path):
        return data
    with _refusing_broken(path):
        return write_cells(read_cells(data))


@contextlib.contextmanager
def _refusing_broken(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenNotebook as error:
        raise InputError(f"{path} cannot be read as a notebook: {error}. Save it again from Jupyter.") from None
