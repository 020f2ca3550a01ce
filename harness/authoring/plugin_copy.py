"""The copy of harness/pytest_support that goes with an assignment, so that plain pytest needs no harness."""

from harness.assignment.model import HANDOUT_GRADER_FOLDER
from harness.files import PACKAGE, read_files

# The harness's own entry point has this name too. pytest loads only the first plugin of a name.
PLUGIN = "harness_pytest.plugin"
PLUGIN_FOLDER = "pytest-plugin"  # It is on the import path, and holds that package alone.
HANDOUT_PLUGIN_FOLDER = f"{HANDOUT_GRADER_FOLDER}/{PLUGIN_FOLDER}"

# For a handout that has no conftest.py of the instructor's. `-p` needs pytest 8.4 to find a plugin on `pythonpath`.
LOADING_CONFTEST = f'''\
"""Lets pytest run the tests as the grader does. Leave this file as it is."""

pytest_plugins = ["{PLUGIN}"]
'''.encode()


def plugin_files(folder: str) -> dict[str, bytes]:
    """The package's files, by their paths in `folder`."""
    package = PLUGIN.partition(".")[0]
    return {f"{folder}/{package}/{name}": data for name, data in read_files(PACKAGE / "pytest_support").items()}
