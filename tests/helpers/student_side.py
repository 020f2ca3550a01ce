"""A tiny assignment, and a stand-in for Gradescope's container, for the tests of check, release and gradescope."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta, timezone

from helpers.support import harness, write_tree

NOON = datetime(2027, 3, 1, 12, tzinfo=timezone.utc)
RIGHT = '''\
def double(number):
    """Return twice the number."""
    return number * 2
'''
# It passes the public tests, fails three release tests and the secret one, and tells all that it sees.
GOSSIP = """\
def double(number):
    if number > 100:
        print("SAW", number)
        raise ValueError(f"SAW {number}")
    return number * 2
"""
WRONG = RIGHT.replace("* 2", "+ 2")
HIDDEN_WORDS = ("SAW", "7001", "7002", "7003", "8001", "case-id", "Hidden title", "dropped", "test_third", "test_kept")
ASSIGNMENT = {
    "rubric.yaml": """
        format: 1
        name: Doubling
        files:
          submitted: [twice.py]
        parts:
          public: {points: 20}
          release: {points: 50}
          secret: {points: 20}
          style: {points: 10, banned: [sum], banned_penalty: 7}
        """,
    "reference/twice.py": RIGHT,
    "public_tests/test_basics.py": """
        from twice import double

        def test_two():
            assert double(2) == 4

        def test_three():
            '''Three doubles to six.'''
            assert double(3) == 6
        """,
    "release_tests/test_depth.py": """
        import pytest
        from twice import double

        @pytest.mark.weight(0)
        def test_dropped():
            assert double(7000) == 14000

        @pytest.mark.parametrize("number", [7001], ids=["case-id"])
        def test_first(number):
            '''Hidden title.'''
            assert double(number) == 14002

        def test_kept():
            assert double(0) == 0

        def test_second():
            assert double(7002) == 14004

        def test_third():
            assert double(7003) == 14006
        """,
    "secret_tests/test_edges.py": """
        from twice import double

        def test_kept_secret():
            assert double(8001) == 16002
        """,
}


def tiny_assignment(folder, more_rubric=""):
    write_tree(folder, ASSIGNMENT)
    with (folder / "rubric.yaml").open("a", encoding="utf-8") as rubric:
        rubric.write(more_rubric)
    return folder


def leaked(text):
    return [word for word in HIDDEN_WORDS if word in text]


def hours(number):
    return (NOON + timedelta(hours=number)).isoformat()


class Container:
    """Unpacks an autograder and runs its scripts as Gradescope does, with the history that Gradescope would give."""

    def __init__(self, root, assignment, *options):
        self.root, self.history = root, []
        harness("gradescope", "--out", root / "autograder.zip", "--assignment", assignment, *options)
        with zipfile.ZipFile(root / "autograder.zip") as archive:
            for member in archive.infolist():
                os.chmod(archive.extract(member, root / "source"), member.external_attr >> 16)
        (root / "autograder.zip").unlink()
        shutil.copy(root / "source/run_autograder", root)
        write_tree(root, {"harness.py": "raise SystemExit('a module that merely has our name')"})

    def run(self, script, **variables):
        environment = os.environ | {"AUTOGRADER_ROOT": str(self.root)} | variables
        command = [self.root / script]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=600)
        self.log = done.stdout + done.stderr
        assert done.returncode == 0, self.log

    def use_python(self, command=f'exec "{sys.executable}" "$@"'):
        """In place of setup.sh, which takes long."""
        write_tree(self.root, {"venv/bin/python": f"#!/bin/sh\n{command}\n"}).joinpath("venv/bin/python").chmod(0o755)
        return self

    def upload(self, files, at, metadata=None, **variables):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        write_tree(self.root / "submission", files)
        earlier = [{k: v for k, v in entry.items() if k != "results"} for entry in self.history[:-1]]
        usual = json.dumps({"created_at": at, "previous_submissions": earlier + self.history[-1:]})
        write_tree(self.root, {"submission_metadata.json": usual if metadata is None else metadata})
        self.run("run_autograder", **variables)
        results = json.loads((self.root / "results/results.json").read_bytes())
        check_format(results)
        self.history.append({"submission_time": at, "autograder_error": False, "results": results})
        return results


def check_format(results):
    assert isinstance(results["score"], (int, float))
    assert (results["output_format"], results["stdout_visibility"]) == ("text", "hidden")
    for test in results["tests"]:
        assert test["visibility"] in ("visible", "hidden", "after_published")
        assert (test["name_format"], test["output_format"]) == ("text", "text")
        assert test.get("status", "passed") in ("passed", "failed")


def seen_at_once(results):
    """All that may reach a student before the grades are published."""
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], results["extra_data"], tests], ensure_ascii=False)
