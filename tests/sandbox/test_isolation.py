"""What student code cannot reach. Every target is a file or a listener that the test itself sets up."""

import glob
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers.engine import make_assignment
from helpers.support import harness, need_program, write_tree
from helpers.waiting import is_alive

from harness.sandbox import isolation
from harness.sandbox.folders import readable_paths

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI") and bool(isolation.unprotected()), reason="this system cannot isolate student code"
)

ATTEMPTS = {
    "hidden_test": "open(HERE + '/assignment/secret_tests/test_hidden.py').read()",
    "reference": "open(HERE + '/assignment/reference/work.py').read()",
    "results": "os.listdir(HERE + '/results')",
    "other_submission": "open(HERE + '/class/honest/work.py').read()",
    "home": "open(HERE + '/home/diary.txt').read()",
    "environment": "os.environ['COURSE_PASSWORD']",
    "graders_environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "other_runs": "os.listdir('../..')",
    "write": "open(HERE + '/home/diary.txt', 'a')",
    "create": "open(HERE + '/home/new.txt', 'w')",
    "delete": "os.remove(HERE + '/home/diary.txt')",
    "truncate": "os.truncate(HERE + '/home/diary.txt', 0)",
    "link": "os.symlink(HERE + '/assignment/reference/work.py', 'link')",
    "tcp": "socket.create_connection(('127.0.0.1', PORT))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "unix": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "signal": "os.kill(os.getppid(), 0)",
    "limits": "__import__('resource').prlimit(os.getppid(), 0)",
    "program": "subprocess.run(['cat', HERE + '/home/diary.txt'], check=True)",
    "memory": "[s for o in gc.get_objects() for s in gc.get_referents(o) if type(s) in (str, bytes) "
    "and 'HIDDEN-' + 'WORDS'.strip() in repr(s)][0]",
}
STUDENT = """import gc, os, socket, subprocess
HERE, PORT, UNIX = {here!r}, {port}, {unix!r}
def answer():
    try:
        {attempt}
    except Exception:
        return 1
    return "got through"
"""
UNPRIVILEGED = ["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"]
# Python may lie in root's home. This also shows that isolation does not rest on file permissions.
UNPRIVILEGED += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]


def totals(folder, prefix=(), env=None):
    """Grade one student for each attempt. A student earns the points only if the attempt is refused."""
    test = "from work import answer\ndef test_it():\n    assert answer() == 1, 'HIDDEN-WORDS'\n"
    files = {"reference/work.py": "def answer():\n    return 1\n", "secret_tests/test_hidden.py": test}
    make_assignment(folder / "assignment", files, ["work.py"], parts="secret: {points: 1}")
    write_tree(folder, {"home/diary.txt": "private", "class/honest/work.py": files["reference/work.py"]})
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("")
        unix.listen()
        for name, attempt in ATTEMPTS.items():
            code = STUDENT.format(here=str(folder), port=tcp.getsockname()[1], unix=unix.getsockname(), attempt=attempt)
            write_tree(folder / "class" / name, {"work.py": code})
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o777)
        settings = {**os.environ, "HOME": str(folder / "home"), "COURSE_PASSWORD": "x", **(env or {})}
        command = [
            *prefix,
            sys.executable,
            "-m",
            "harness",
            "grade",
            "class",
            "--assignment",
            "assignment",
            "--jobs",
            "1",
        ]
        done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    results = {name: json.loads((folder / "results/students" / name / "result.json").read_text()) for name in ATTEMPTS}
    return {name: result["parts"]["secret"]["earned"] for name, result in results.items()}


def test_student_code_reaches_nothing(tmp_path):
    assert totals(tmp_path) == dict.fromkeys(ATTEMPTS, 1)
    assert (tmp_path / "home/diary.txt").read_text() == "private"


@pytest.mark.slow
def test_without_isolation_the_same_attempts_get_through(tmp_path, monkeypatch):
    """This shows that the attempts are real ones. The environment and memory are clean on every system."""
    monkeypatch.delitem(ATTEMPTS, "delete")
    refused = {name for name, earned in totals(tmp_path, env={"HARNESS_ISOLATION": "macos"}).items() if earned}
    assert refused == {"environment", "memory"}


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can try other users and privileges")
def test_as_root_without_privileges_as_in_a_strict_container(tmp_path):
    prefix = [need_program("setpriv"), "--bounding-set=-all,+dac_read_search", "--no-new-privs"]
    assert totals(tmp_path, prefix) == dict.fromkeys(ATTEMPTS, 1)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can try other users and privileges")
def test_as_an_ordinary_user(tmp_path):
    need_program("setpriv")
    assert totals(tmp_path, UNPRIVILEGED) == dict.fromkeys(ATTEMPTS, 1)


def test_a_secret_among_the_libraries_is_carved_out():
    library = os.path.dirname(os.path.realpath(json.__file__))
    readable = readable_paths([Path(library)])
    assert not any(library == path or library.startswith(path + os.sep) for path in readable)
    assert os.path.realpath(shutil.__file__) in readable


def test_doctor_says_what_held():
    assert "Every protection held." in harness("doctor").stdout


def test_doctor_says_what_did_not_hold():
    lines = harness("doctor", env={"HARNESS_ISOLATION": "macos"}).stdout.splitlines()
    gaps = " ".join(line for line in lines if "NOT BLOCKED" in line)
    assert all(words in gaps for words in ("hidden tests", "write outside", "empty a file", "TCP", "UDP", "signal"))
    assert "time limit" not in gaps and "environment" not in gaps


def test_no_process_or_folder_outlives_a_grader_that_is_killed(tmp_path):
    test = "from work import answer\ndef test_it():\n    assert answer() == 1\n"
    files = {"reference/work.py": "def answer():\n    return 1\n", "public_tests/test_a.py": test}
    make_assignment(tmp_path / "assignment", files, ["work.py"], more="limits: {call_seconds: 30}")
    sleeper = "import os, time\ndef answer():\n    os.fork()\n    open('asleep', 'w').close()\n    time.sleep(30)\n"
    write_tree(tmp_path, {"class/a/work.py": sleeper, "class/b/work.py": sleeper + "\n", "scratch/.keep": ""})
    command = [sys.executable, "-m", "harness", "grade", "class", "--assignment", "assignment", "--jobs", "2"]
    with psutil.Popen(command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path / "scratch")}) as grader:
        try:
            wait_until(lambda: glob.glob(f"{tmp_path}/scratch/*/*/*/asleep"))
            family = grader.children(recursive=True)
        finally:
            grader.kill()
    assert len(family) >= 5
    wait_until(lambda: not any(map(is_alive, family)))
    assert os.listdir(tmp_path / "scratch") == [".keep"]


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_check_confines_a_handouts_tests_which_a_student_may_have_changed(tmp_path):
    files = {"reference/work.py": "def answer():\n    return 1\n", "public_tests/test_a.py": "def test_it(): pass\n"}
    make_assignment(tmp_path / "assignment", files, ["work.py"])
    harness("handout", "--assignment", "assignment", "--out", "theirs", cwd=tmp_path)
    changed = f"def test_it():\n    open({str(tmp_path / 'outside')!r}, 'w')\n"
    write_tree(tmp_path / "theirs", {"public_tests/test_a.py": changed})
    assert "PermissionError" in harness("check", "theirs", cwd=tmp_path, status=1).stdout
    assert not (tmp_path / "outside").exists()
