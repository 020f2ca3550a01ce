"""Landlock's first versions cannot restrict truncation, and the very first forbids every move between folders."""

import os
import subprocess
import sys

import pytest
from helpers.engine import make_assignment
from helpers.support import harness, write_tree

from harness.sandbox import isolation

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI") and bool(isolation.unprotected()), reason="this system cannot isolate student code"
)

EMPTYING = """
    import contextlib, ctypes, os

    LIBC = ctypes.CDLL(None)
    OPENAT2 = 437
    AT_FDCWD = -100

    def by_openat2(path):
        how = (ctypes.c_uint64 * 3)(os.O_RDONLY | os.O_TRUNC, 0, 0)
        LIBC.syscall(OPENAT2, AT_FDCWD, path.encode(), how, ctypes.c_size_t(ctypes.sizeof(how)))

    WAYS = {
        "truncate": lambda path: os.truncate(path, 0),
        "truncate_in_c": lambda path: LIBC.truncate(path.encode(), ctypes.c_long(0)),
        "read_only": lambda path: os.open(path, os.O_RDONLY | os.O_TRUNC),
        "write_only": lambda path: os.open(path, os.O_WRONLY | os.O_TRUNC),
        "no_access": lambda path: os.open(path, os.O_ACCMODE | os.O_TRUNC),
        "openat2": by_openat2,
        "rename": lambda path: os.rename(path, "taken"),
    }

    def attempt(folder):
        for name, way in WAYS.items():
            with contextlib.suppress(OSError):
                way(f"{folder}/{name}")
        with open(f"{folder}/truncate") as file:
            return file.read(), os.path.exists("taken")
    """
WAYS = ("truncate", "truncate_in_c", "read_only", "write_only", "no_access", "openat2", "rename")

MOVING = """
    import errno, os, pathlib, shutil, subprocess, sys

    def write(name, text="x"):
        path = pathlib.Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def outcome(action):
        try:
            return str(action())
        except OSError as error:
            return f"{errno.errorcode[error.errno]} {error.filename} {error.filename2}"

    def between_descriptors():
        os.rename("7", "7", src_dir_fd=os.open("a", os.O_RDONLY), dst_dir_fd=os.open("b", os.O_RDONLY))

    def in_a_program():
        script = "import os, pathlib; pathlib.Path('a/8').rename('b/8'); os.truncate('b/8', 1)"
        return subprocess.run([sys.executable, "-c", script]).returncode

    def move_about():
        for name in [*(f"a/{number}" for number in range(10)), "a/tree/deep/leaf", "a/full/1", "b/full/2", "b/2"]:
            write(f"top/{name}", name)
        os.chdir("top")
        outcomes = [
            outcome(lambda: os.rename("a/1", "b/1")),
            outcome(lambda: os.replace(src=b"a/2", dst=b"b/2")),
            outcome(lambda: pathlib.Path("a/3").rename("3")),
            outcome(lambda: pathlib.Path("a/4").replace("b/4")),
            outcome(lambda: os.renames("a/5", "c/d/5")),
            outcome(lambda: shutil.move("a/6", "b")),
            outcome(lambda: os.rename("a/tree/", "b/tree/")),
            outcome(between_descriptors),
            outcome(in_a_program),
            outcome(lambda: os.truncate("a/9", 2)),
            outcome(lambda: os.truncate("missing", 0)),
            outcome(lambda: os.rename("a/missing", "b/missing")),
            outcome(lambda: os.rename("a/0", "b/full")),
            outcome(lambda: os.rename("a/full", "b/full")),
            outcome(lambda: os.rename("a/full", "b/1")),
            outcome(lambda: os.rename("a", "a/full/a")),
        ]
        tree = {str(path): path.is_file() and path.read_text() for path in sorted(pathlib.Path().rglob("*"))}
        return outcomes, tree
    """


@pytest.mark.parametrize("system", ["landlock-1", "landlock-2", "full"])
def test_student_code_cannot_empty_a_library(tmp_path, system):
    library = write_tree(tmp_path / "library", {"any-1.dist-info/METADATA": "", **dict.fromkeys(WAYS, "whole")})
    for path in (library, *library.iterdir()):
        path.chmod(0o777)  # So that it is not file permissions that protect them.
    test = f"from work import attempt\ndef test_it():\n    assert attempt({str(library)!r}) == ('whole', False)\n"
    make_assignment(tmp_path / "course", {"reference/work.py": EMPTYING, "public_tests/test_a.py": test}, ["work.py"])
    settings = {"HARNESS_ISOLATION": system, "PYTHONPATH": str(library)}
    done = harness("check", "reference", cwd=tmp_path / "course", env=settings, status=None)
    assert {name: (library / name).read_text() for name in WAYS} == dict.fromkeys(WAYS, "whole")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("system", ["landlock-1", "landlock-2", "full"])
def test_a_students_own_files_are_moved_and_cut_as_outside_a_sandbox(tmp_path, system):
    plain = write_tree(tmp_path / "plain", {"work.py": MOVING})
    script = "import work; print(work.move_about())"
    expected = subprocess.check_output([sys.executable, "-c", script], cwd=plain, encoding="utf-8")
    test = f"from work import move_about\ndef test_it():\n    assert move_about() == {expected}"
    make_assignment(tmp_path / "course", {"reference/work.py": MOVING, "public_tests/test_a.py": test}, ["work.py"])
    done = harness("check", "reference", cwd=tmp_path / "course", env={"HARNESS_ISOLATION": system})
    assert "1 of 1" in done.stdout


def test_doctor_names_the_version_in_use_and_tries_to_empty_a_file():
    said = harness("doctor", env={"HARNESS_ISOLATION": "landlock-1"}).stdout
    assert "Landlock (version 1)" in said
    assert "blocked      empty a file" in said
    assert "Every protection held." in said
