"""Which folders of the import path a sandbox keeps."""

import subprocess
import sys
import sysconfig

from helpers.support import write_tree

PRINT_LIBRARY_PATH = """
import sys
from harness.sandbox.folders import library_path
sys.path += sys.argv[1:]
print(*library_path(), sep="\\n")
"""


def test_libraries_are_kept_by_any_name_and_projects_are_not(tmp_path):
    files = {
        "libexec/_tkinter.cpython-313-darwin.so": "",
        "installed/plots-1.0.dist-info/METADATA": "",
        "project/work.py": "",
        "project/fast.cpython-313-darwin.so": "",
    }
    write_tree(tmp_path, files)
    (tmp_path / "link").symlink_to(sysconfig.get_path("stdlib"))
    added = [str(tmp_path / name) for name in ("libexec", "installed", "link", "project", "missing")]
    printed = subprocess.check_output([sys.executable, "-c", PRINT_LIBRARY_PATH, *added], encoding="utf-8")
    assert [folder for folder in printed.splitlines() if folder in added] == added[:3]
