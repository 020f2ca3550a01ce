"""Chooses the libraries that the fork server imports beforehand. One that it leaves out is imported when it is used."""

from harness.assignment.model import Rubric, library_name

_NUMPY = ("numpy", "numpy.random", "numpy.testing", "harness.bridge.protocol.numpy_values")
# By the name that pip knows.
_MODULES = {
    "numpy": _NUMPY,
    "pandas": (*_NUMPY, "pandas", "harness.bridge.protocol.pandas_values"),
    "matplotlib": (*_NUMPY, "matplotlib.pyplot", "matplotlib.backends.backend_agg"),
}


def modules_to_preload(rubric: Rubric) -> tuple[str, ...]:
    modules: list[str] = []
    for requirement in rubric.libraries:
        modules += _MODULES.get(library_name(requirement).lower(), ())
    return tuple(dict.fromkeys(modules))
