"""A student follows a handout's README, word for word, on Windows and with Homebrew's Python."""

import re
import sys
import zipfile

import pytest
from helpers.engine import make_assignment
from helpers.laptops import homebrew_laptop, windows_laptop
from helpers.support import harness, write_tree

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the laptops are built on Linux")]

RIGHT = '''\
def double(number):
    """Return twice the number."""
    return number * 2
'''
# The limit on memory is 200 MB. Both faults end by themselves, and with the right answer, if no limit stops them.
WASTEFUL = """\
import time

def double(number):
    if number == 2:
        memory = b"x" * 400_000_000
        time.sleep(2)
    if number == 3:
        end = time.process_time() + 20
        while time.process_time() < end:
            pass
    return number * 2
"""
TESTS = """
    from twice import double

    def test_two():
        assert double(2) == 4

    def test_three():
        assert double(3) == 6
    """
WINDOW_TEST = """
    import tkinter

    def test_window():
        tkinter.Tk().destroy()
    """


def hand_out(folder, parts, more_files):
    files = {"reference/twice.py": RIGHT, "public_tests/test_twice.py": TESTS, **more_files}
    make_assignment(folder / "course", files, ["twice.py"], parts=parts, more="limits: {memory_mb: 200}")
    handout = folder / "Zoë's week 1"
    harness("handout", "--assignment", folder / "course", "--out", handout)
    return handout


def follow_readme(laptop, handout, system, python):
    """Type the commands that the README gives for this system. Returns what the last check printed."""
    readme = (handout / "README.md").read_text(encoding="utf-8")
    set_up = re.search(rf"On {system}:\s+```\n(.*?)```", readme, re.DOTALL)[1]
    run_tests, check, pack = re.findall(rf"`({re.escape(python)} .*?)`", readme)
    for line in set_up.splitlines():
        laptop.type(line, handout)
    assert "FAILED public_tests/test_twice.py::test_two" in laptop.type(run_tests, handout, status=1)

    write_tree(handout, {"twice.py": WASTEFUL})
    said = laptop.type(check, handout, status=1)
    assert "CRASHED test_two" in said and "more memory than the limit" in said, said
    assert "TIMED OUT test_three" in said, said

    write_tree(handout, {"twice.py": RIGHT})
    said = laptop.type(pack, handout)
    with zipfile.ZipFile(handout / "submission.zip") as packed:
        assert packed.namelist() == ["twice.py"]
    return said


def test_on_windows(tmp_path):
    """The rubric has no style, since ruff needs a library of Windows that Wine 8 lacks."""
    handout = hand_out(tmp_path, "public: {points: 10}", {})
    with windows_laptop(tmp_path / "laptop", "3.10") as laptop:
        assert "2 of 2 tests passed" in follow_readme(laptop, handout, "Windows", r".venv\Scripts\python")


def test_with_homebrew(tmp_path):
    parts = "public: {points: 10, together: [test_window.py]}, style: {points: 5}"
    handout = hand_out(tmp_path, parts, {"public_tests/test_window.py": WINDOW_TEST})
    laptop = homebrew_laptop(tmp_path / "laptop")
    said = follow_readme(laptop, handout, "macOS or Linux", ".venv/bin/python")
    assert "3 of 3 tests passed" in said
    assert "(5 / 5 points)" in said
