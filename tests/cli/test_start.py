"""A command's first moments, and terminals that are not UTF-8."""

import importlib.metadata
import subprocess
import sys
import zipfile

import pytest
from helpers.student_side import tiny_assignment
from helpers.support import harness, write_tree

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CP1252_CONSOLE = {"PYTHONIOENCODING": "cp1252"}
INTERRUPT_AN_IMPORT = """
import os, signal, sys

class Interrupter:
    def find_spec(self, name, path=None, target=None):
        if name == {module!r}:
            sys.meta_path.remove(self)
            try:
                os.kill(os.getpid(), signal.SIGINT)
            except KeyboardInterrupt:
                {reaction}

sys.meta_path.insert(0, Interrupter())
sys.argv = ["harness", "check"]
{start}
"""


def starts():
    (script,) = importlib.metadata.entry_points(group="console_scripts", name="harness")
    return {
        "script": f"from {script.module} import {script.attr}; sys.exit({script.attr}())",
        "module": "import runpy; runpy.run_module('harness', run_name='__main__')",
    }


@pytest.mark.parametrize("start", ["script", "module"])
@pytest.mark.parametrize(
    ("module", "reaction"),
    [
        ("harness.errors", "raise"),
        ("argparse", "raise"),
        ("msgspec", "raise"),
        ("msgspec", "raise ImportError('as a compiled module may')"),
        ("yaml", "pass"),
    ],
)
def test_ctrl_c_during_an_import_ends_the_command_with_one_line(tmp_path, start, module, reaction):
    script = INTERRUPT_AN_IMPORT.format(module=module, reaction=reaction, start=starts()[start])
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 130
    assert done.stderr.startswith("harness: interrupted.")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("terminal", [ASCII_LOCALE, CP1252_CONSOLE], ids=["ascii", "cp1252"])
def test_names_and_values_that_the_terminal_cannot_show_change_no_verdict(tmp_path, terminal):
    handout = tmp_path / "李's work"
    harness("handout", "--assignment", tiny_assignment(tmp_path / "course"), "--out", handout)
    work = {
        "twice.py": "import 工具\n\n\ndef double(number):\n    return 工具.ANSWERS[number]\n",
        "工具.py": "ANSWERS = {2: 4, 3: '→'}\n",
    }
    write_tree(handout, work)
    done = harness("check", "--zip", "李.zip", cwd=handout, env=terminal, status=1)
    assert "1 of 2 tests passed" in done.stdout
    assert r"actual:   '\u2192'" in done.stdout
    assert done.stderr == ""
    with zipfile.ZipFile(handout / "李.zip") as packed:
        assert set(packed.namelist()) == set(work)
