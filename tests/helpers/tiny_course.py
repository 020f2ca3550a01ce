"""A tiny assignment and class, for tests that run the real `grade`, `show` and `adjust`."""

import csv
import json
from pathlib import Path

from helpers.support import harness, write_tree

RIGHT = "def double(number):\n    return number * 2\n"
ABSOLUTE = "def double(number):\n    return abs(number) * 2\n"  # Fails one of the two release tests: 70 points.
TYPO = "def double(number)\n    return number * 2\n"
ASSIGNMENT = {
    "rubric.yaml": """
        format: 1
        name: Doubling
        files:
          submitted: [twice.py]
        parts:
          public: {points: 40}
          release: {points: 60}
        """,
    "reference/twice.py": RIGHT,
    "public_tests/test_basics.py": """
        from twice import double

        def test_two():
            assert double(2) == 4
        """,
    "release_tests/test_depth.py": """
        import pytest
        from twice import double

        def test_large():
            assert double(500) == 1000

        def test_negative():
            '''A negative number stays negative.'''
            assert double(-3) == -6
        """,
}


class TinyCourse:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.results = self.folder / "results"

    def start(self, **students):
        write_tree(self.folder, ASSIGNMENT)
        return self.submit("class", **students)

    def submit(self, source, **students):
        write_tree(self.folder / source, {f"{student}/twice.py": code for student, code in students.items()})
        return self

    def edit(self, name, old, new):
        path = self.folder / name
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")

    def extend_rubric(self, text):
        self.edit("rubric.yaml", "parts:", f"{text}\nparts:")

    def run(self, *words, status=0):
        if words[0] in ("grade", "demo") and "--jobs" not in words:
            words = (*words, "--jobs", 1)  # For so few students, starting a pool costs more than it saves.
        done = harness(*words, cwd=self.folder, status=status)
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def grades(self):
        """Each student's total, or else their status."""
        with (self.results / "grades.csv").open(encoding="utf-8", newline="") as stream:
            return {row["student"]: row["total"] or row["status"] for row in csv.DictReader(stream)}

    def result(self, student):
        return json.loads((self.results / "students" / student / "result.json").read_bytes())

    def stamps(self):
        """When each stored file was written."""
        files = (path for path in self.results.rglob("*") if path.is_file() and not path.name.endswith(".lock"))
        return {path.relative_to(self.results).as_posix(): path.stat().st_mtime_ns for path in files}
