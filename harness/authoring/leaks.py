"""Searches what students will receive for hidden tests and their recordings, bugs, model tests and the solution."""

import ast
import contextlib
import io
import re
import zipfile
from collections.abc import Iterator, Sequence

from harness.assignment.model import Assignment
from harness.assignment.syntax import parse_valid_sources
from harness.authoring.hidden_texts import PUBLIC_FOLDER, hidden_texts, words_of
from harness.files import Files
from harness.pytest_support.notebooks.cells import BrokenNotebook, is_notebook, read_cells

_ZIP_SIGNATURE = b"PK\3\4"
_ENCRYPTED = 1  # A bit of a zip member's flags.


def find_leaks(assignment: Assignment, handout: Files, generated: Sequence[str] = ()) -> list[str]:
    """A sentence for each hidden text that is in the handout, archives included.

    The `generated` files are the harness's own words, so a test that is named like one
    of those words is no leak.
    """
    texts = {name: _searchable_text(name, data) for name, data in _unpacked(handout)}
    public_text = "".join(text for name, text in texts.items() if name.startswith(PUBLIC_FOLDER))
    leaks: dict[str, str] = {}
    for hidden in hidden_texts(assignment):
        if hidden.may_be_public and hidden.words in public_text:
            continue
        for name, text in texts.items():
            if hidden.is_name and name.startswith(tuple(generated)):
                continue
            if hidden.words in text:
                leaks.setdefault(hidden.description, f"{name} holds {hidden.description}")
    return list(leaks.values())


def _unpacked(files: Files) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content, with a zip's members in place of the zip."""
    for name, data in files.items():
        if data.startswith(_ZIP_SIGNATURE) and zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for member in archive.infolist():
                    if not member.flag_bits & _ENCRYPTED:
                        yield f"{name}/{member.filename}", archive.read(member)
        else:
            yield name, data


def _searchable_text(name: str, data: bytes) -> str:
    """The words of a file's name and of its text: as it is, without comments, and as Python would write it."""
    text = data.decode("utf-8", "replace")
    if is_notebook(name):  # Its JSON has `\n` for each line's end.
        with contextlib.suppress(BrokenNotebook):
            text = "\n".join([*(cell.source for cell in read_cells(data)), text.replace("\\n", " ")])
    forms = [name, text, re.sub(r"#.*", "", text)]
    if ".whl/" not in name:  # Parsing the whole harness would take longer than all the rest.
        forms += map(ast.unparse, parse_valid_sources({name: data}).values())
    return "\n".join(map(words_of, forms))
