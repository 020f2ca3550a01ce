"""A student's tests earn as much with arrays as with the lists that the instructor's suite passes."""

import csv

import pytest
from helpers.support import harness, write_tree

REFERENCE = """
def spread(numbers):
    if len(numbers) < 2:
        return -1
    return max(numbers) - min(numbers)
"""
TESTS = """
import numpy as np
from work import spread
def test_few(): assert spread({0}([])) == spread({0}([4])) == -1
def test_two(): assert spread({0}([2, 7])) == 5
def test_many(): assert spread({0}([3, 9, 3, 1])) == 8
"""
RUBRIC = """
format: 1
name: Spread
files: {submitted: [work.py]}
parts: {public: {points: 1}, student_tests: {points: 10, file: student_tests.py, target: work.py}}
"""


@pytest.mark.slow
def test_arrays_catch_the_same_bugs_as_lists(tmp_path):
    with_lists = TESTS.format("list").replace("import numpy as np\n", "")
    files = {"rubric.yaml": RUBRIC, "reference/work.py": REFERENCE, "reference/student_tests.py": with_lists}
    files["public_tests/test_a.py"] = with_lists
    files |= {"class/ana/work.py": REFERENCE, "class/ana/student_tests.py": TESTS.format("np.array")}
    assert "kind bugs" in harness("verify", cwd=write_tree(tmp_path, files)).stdout
    harness("grade", "class", cwd=tmp_path)
    rows = csv.DictReader((tmp_path / "results/grades.csv").read_text("utf-8-sig").splitlines())
    assert [row["student_tests"] for row in rows] == ["10"]
