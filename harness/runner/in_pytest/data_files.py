"""Lets student code read a data file whose path an instructor's test passes to it."""

import os
import shutil
import tempfile


class DataFileCopies:
    """Copies of a suite's data files in the working folder, since student code cannot read the suite's own folder."""

    def __init__(self, suite_root: str) -> None:
        self._suite_root = suite_root
        self._working_folder = os.getcwd()
        self._copies: dict[str, str] = {}  # By the original's path.

    def export(self, text: str) -> str:
        """The path of a copy, if this text is the path of one of the suite's data files. Otherwise the text itself."""
        if not text.startswith(self._suite_root + os.sep):
            return text
        if text.endswith(".py") or not os.path.isfile(text):
            return text
        if text not in self._copies:
            folder = tempfile.mkdtemp(prefix=".data", dir=self._working_folder)
            self._copies[text] = shutil.copy(text, folder)
        return self._copies[text]
