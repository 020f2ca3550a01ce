"""The fork server imports just those large libraries that an assignment uses."""

import pytest
from helpers.engine import make_assignment

from harness.runner.large_libraries import modules_to_preload


@pytest.mark.parametrize(
    ("more", "test", "expected"),
    [
        ("", "import numpy_notes, pandascore", set()),
        ("libraries: ['NumPy>=1.20']", "", {"numpy"}),
        ("", "from pandas.testing import assert_frame_equal", {"numpy", "pandas"}),
        ("libraries: [matplotlib]", "", {"numpy", "matplotlib"}),
    ],
)
def test_the_rubric_and_the_assignments_own_imports_decide(tmp_path, more, test, expected):
    files = {"reference/work.py": "", "public_tests/test_a.py": f"{test}\ndef test_a(): pass\n"}
    modules = modules_to_preload(make_assignment(tmp_path, files, ["work.py"], more=more))
    assert {module.partition(".")[0] for module in modules} - {"harness"} == expected
