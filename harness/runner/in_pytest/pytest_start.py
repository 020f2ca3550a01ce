"""Starts pytest in a test process, with its own default plugins and none of anyone else's."""

import os
from collections.abc import Sequence

import pytest
import pytest_jsonreport.plugin

BUG_RUN_OPTIONS = ("--capture=sys", "--assert=plain", "--noconftest")
_JSON_REPORT = (
    *("--json-report-omit", "collectors", "keywords", "log", "traceback", "warnings"),
    *("--json-report", "--json-report-file=none"),
)


def run_pytest(root: str, words: Sequence[str], plugins: Sequence[object], *, json_report: bool = True) -> int:
    """`words` are more options, and the paths of the tests."""
    options = common_options(root, os.getcwd())
    if json_report:
        return pytest.main([*options, *_JSON_REPORT, *words], plugins=[*plugins, pytest_jsonreport.plugin])
    return pytest.main([*options, *words], plugins=list(plugins))


def common_options(root: str, working_folder: str) -> list[str]:
    return [
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"),
        *("--tb=no", "--continue-on-collection-errors", "--no-header", "--no-summary", "-qq"),
        f"--basetemp={os.path.join(working_folder, '.tmp')}",
        *("-o", f"cache_dir={os.path.join(working_folder, '.pytest_cache')}"),
        *("-p", "no:faulthandler"),  # It would take a copy of standard error, and a signal that we use.
    ]
