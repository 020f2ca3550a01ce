"""Python runs this file as it starts, in every program that sandboxed code starts. See program_start.py."""

import importlib.util
import os
import sys


def _prepare() -> None:
    modules_at_start = set(sys.modules)
    # A sandbox may read the package, but not always the folder that holds it.
    startup = os.path.dirname(__file__)
    package = os.path.normpath(os.path.join(startup, os.pardir, os.pardir, os.pardir))
    spec = importlib.util.spec_from_file_location("harness", os.path.join(package, "__init__.py"))
    assert spec is not None
    sys.modules["harness"] = importlib.util.module_from_spec(spec)
    from harness.bridge.module_side.program_start import prepare

    prepare(modules_at_start)


_prepare()
