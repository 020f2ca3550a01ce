"""What the commands say about arguments that cannot be used."""

import sys

import pytest
from helpers.support import harness


@pytest.mark.skipif(sys.platform == "win32", reason="making a symbolic link needs a privilege on Windows")
@pytest.mark.parametrize(
    "command",
    [
        "grade loop class",
        "grade class --results loop/results",
        "grade class --roster loop",
        "handout --out loop",
        "gradescope --out loop/autograder.zip",
        "feedback --out loop",
        "new loop",
    ],
)
def test_a_loop_of_links_is_bad_input(tmp_path, command):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "class").mkdir()
    assert "leads into a loop of symbolic links" in harness(*command.split(), cwd=tmp_path, status=2).stderr
