"""Folders that take long to prepare, made once in a run of pytest and shared by all its workers."""

import json
import os
import shutil

from filelock import FileLock

from helpers.support import harness


def made_once(tmp_path_factory, name, make):
    """A folder that `make(folder)` has filled, and what that returned, which must be JSON. Copy it to change it."""
    top = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        top = top.parent
    folder, returned = top / f"once-{name}", top / f"once-{name}.json"
    with FileLock(top / f"once-{name}.lock"):
        if not returned.exists():
            shutil.rmtree(folder, ignore_errors=True)  # An earlier attempt may have failed halfway.
            folder.mkdir()
            returned.write_text(json.dumps(make(folder)), "utf-8")
    return folder, json.loads(returned.read_text("utf-8"))


def verified_template(tmp_path_factory, destination):
    """A copy of the assignment that `harness new` starts, after `harness verify` has passed on it."""

    def make(folder):
        harness("new", folder)
        harness("verify", cwd=folder)

    folder, _ = made_once(tmp_path_factory, "template", make)
    return shutil.copytree(folder, destination, dirs_exist_ok=True)
