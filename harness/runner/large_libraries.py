"""Chooses the libraries that the fork server imports beforehand. One that it leaves out is imported when it is used."""

import re

from harness.assignment.model import SUITE_FOLDERS, Assignment, library_name

_NUMPY = ("numpy", "numpy.random", "numpy.testing", "harness.bridge.protocol.numpy_values")
_PANDAS = (*_NUMPY, "pandas", "harness.bridge.protocol.pandas_values")
_MATPLOTLIB = (*_NUMPY, "matplotlib.pyplot", "matplotlib.backends.backend_agg")
_MODULES = {"numpy": _NUMPY, "pandas": _PANDAS, "matplotlib": _MATPLOTLIB, "seaborn": (*_PANDAS, *_MATPLOTLIB)}
_IMPORT = re.compile(rb"\b(?:import|from) +(%s)\b" % "|".join(_MODULES).encode())


def modules_to_preload(assignment: Assignment) -> tuple[str, ...]:
    """Those for the rubric's libraries, and for any that only the assignment's own files seem to import.

    A test may pass a frame to code that never imports pandas, which must not pay for that import.
    """
    libraries = {library_name(requirement).lower() for requirement in assignment.rubric.libraries}
    files = assignment.read(["conftest.py", *SUITE_FOLDERS]) | assignment.provided_files() | assignment.solution_files()
    for path, data in files.items():
        if path.endswith((".py", ".ipynb")):
            libraries.update(name.decode() for name in _IMPORT.findall(data))
    modules = [module for library in _MODULES if library in libraries for module in _MODULES[library]]
    return tuple(dict.fromkeys(modules))
