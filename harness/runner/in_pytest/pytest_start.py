"""Starts pytest in a test process, with its own default plugins and none of anyone else's."""

import os
from collections.abc import Sequence

import pytest
import pytest_jsonreport.plugin

from harness.pytest_support import vocabulary

BUG_RUN_OPTIONS = ("--capture=sys", "--assert=plain", "--noconftest")
_OMITTED_FROM_JSON_REPORT = ("collectors", "keywords", "log", "traceback", "warnings")
_JSON_REPORT_OPTIONS = (
    "--json-report-omit",
    *_OMITTED_FROM_JSON_REPORT,
    "--json-report",
    "--json-report-file=none",
)


def run_pytest(root: str, arguments: Sequence[str], plugins: Sequence[object], *, json_report: bool = True) -> int:
    """Run pytest and return its exit status. `arguments` are further options, and the paths of the tests."""
    options = common_options(root, os.getcwd())
    all_plugins = [vocabulary, *plugins]
    if json_report:
        options += _JSON_REPORT_OPTIONS
        all_plugins.append(pytest_jsonreport.plugin)
    return pytest.main([*options, *arguments], plugins=all_plugins)


def common_options(root: str, working_folder: str) -> list[str]:
    """The options of every run: pytest reads no configuration, prints little, and writes only in the working folder."""
    return [
        "-c",
        os.devnull,
        f"--rootdir={root}",
        f"--confcutdir={root}",
        "--tb=no",
        "--continue-on-collection-errors",
        "--no-header",
        "--no-summary",
        "-qq",
        f"--basetemp={os.path.join(working_folder, '.tmp')}",
        "-o",
        f"cache_dir={os.path.join(working_folder, '.pytest_cache')}",
        "-p",
        "no:faulthandler",  # It would take a copy of standard error, and a signal that we use.
    ]
