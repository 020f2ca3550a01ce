"""Students' computers: Windows' own Python under Wine, and Homebrew's layout built from the running Python."""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from helpers.support import need_program, write_tree

_NOT_ON_A_LAPTOP = ("PYTHON", "VIRTUAL_ENV", "DISPLAY")
# The first part does what Homebrew's own sitecustomize.py does. The rest refuses what is unsafe on macOS.
_SITECUSTOMIZE = """
    import os, sys

    if sys.prefix == sys.base_prefix:
        sys.prefix = sys.exec_prefix = {opt!r}
    sys.base_prefix = sys.base_exec_prefix = {opt!r}
    sys.path.append({tk!r})

    import socket

    def refuse_windows():
        import _tkinter
        _tkinter.create = lambda *arguments: os.abort()

    def send_fds(connection, buffers, descriptors, real=socket.send_fds):
        if not descriptors:
            raise OSError("an empty list of descriptors")
        return real(connection, buffers, descriptors)

    os.register_at_fork(after_in_child=refuse_windows)
    socket.send_fds = send_fds
    """


@dataclass
class Laptop:
    """A computer with a shell, at which a student types."""

    shell: list[str]
    environment: dict[str, str]

    def type(self, line, folder, status=0):
        """Run one command line, check its exit status, and return what it printed."""
        done = subprocess.run(
            [*self.shell, line],
            cwd=folder,
            env=self.environment,
            input=b"",  # Under Wine, Python starts only if its streams are pipes.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=900,
        )
        printed = done.stdout.decode("ascii", "backslashreplace")
        assert done.returncode == status, f"{line}\n{printed}"
        return printed


def _environment(**variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_ON_A_LAPTOP)}
    return {**kept, "PIP_COMPILE": "false", **variables}  # Compiling all of every library would only take time.


@contextlib.contextmanager
def windows_laptop(folder, version):
    """Wine, with conda-forge's Windows build of this version of Python as `py`."""
    wine, server, micromamba = map(need_program, ("wine", "wineserver", "micromamba"))
    python = folder / "python"
    create = [micromamba, "create", "-qy", "-p", python, "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, f"python={version}"], check=True)
    shutil.rmtree(python / "lib", ignore_errors=True)  # On Linux, pip lands here, and hides `Lib` from Wine.
    write_tree(folder, {"bin/py.bat": f"@Z:{python}/python.exe %*\r\n".replace("/", "\\"), "wine/.keep": ""})
    environment = _environment(
        WINEPREFIX=str(folder / "wine"),
        WINEPATH=f"Z:{folder}/bin".replace("/", "\\"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=",  # No offer of downloads, and no desktop menus.
    )
    silent = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        # Wine's services start here, or else they would keep a command's pipe open.
        subprocess.run([server, "--persistent=60"], check=True, **silent)
        subprocess.run([wine, "winecfg", "-v", "win10"], check=True, **silent)
        yield Laptop([wine, "cmd", "/c"], environment)
    finally:
        subprocess.run([server, "--kill"], check=False, **silent)  # The server of this WINEPREFIX alone.
        shutil.rmtree(folder, ignore_errors=True)  # It takes a gigabyte.


def homebrew_laptop(folder):
    """A Python in Cellar/ that calls itself opt/, has `_tkinter` apart, and lets pip install nothing."""
    need_program("Xvfb")
    cellar = folder / "Cellar/python/3"
    opt = folder / "opt/python"
    tk = folder / "opt/python-tk/libexec"
    standard = _copy_python(cellar)
    tk.mkdir(parents=True)
    opt.symlink_to(cellar)
    toolkit = Path(importlib.util.find_spec("_tkinter").origin)
    (standard / "lib-dynload" / toolkit.name).unlink()
    (tk / toolkit.name).symlink_to(toolkit)
    customize = _SITECUSTOMIZE.format(opt=str(opt), tk=str(tk))
    write_tree(standard, {"sitecustomize.py": customize, "EXTERNALLY-MANAGED": "[externally-managed]\n"})
    path = f"{cellar}/bin{os.pathsep}{os.environ['PATH']}"
    return Laptop(["sh", "-c"], _environment(PATH=path, HARNESS_ISOLATION="macos"))


def _copy_python(prefix):
    """Returns the copy's standard library."""
    original = Path(sysconfig.get_path("stdlib"))
    standard = prefix / original.parent.name / original.name
    left_out = shutil.ignore_patterns("site-packages", "sitecustomize.*", "test", "idlelib", "config-*", "*.opt-?.pyc")
    shutil.copytree(original, standard, ignore=left_out)
    for library in original.parent.glob("*.so*"):  # Some builds look for these beside themselves.
        (standard.parent / library.name).symlink_to(library)
    (prefix / "bin").mkdir()
    shutil.copy(sys.executable, prefix / "bin/python3")
    return standard
