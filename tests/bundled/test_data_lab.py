"""The Data Lab verifies clean, and its example class gets the grades that its page shows."""

import csv

import pytest
from helpers.support import ROOT, harness, write_tree

from harness.assignment.bundled import assignment_files


@pytest.mark.slow
def test_the_lab_verifies_clean_and_scores_the_example_class(tmp_path):
    files = assignment_files(ROOT / "examples/data_lab")
    assert "Kept bug_set.json" in harness("verify", cwd=write_tree(tmp_path, files)).stdout
    assert {name for name, data in files.items() if (tmp_path / name).read_bytes() != data} == set()

    harness("grade", "examples/submissions", cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "results/grades.csv").read_text("utf-8-sig").splitlines()))
    page = (ROOT / "docs/bundled.md").read_text("utf-8")
    assert len(rows) == 3
    for row in rows:
        assert f"| `{row['student']}` | {row['student_tests']} | {row['total']} |" in page

    harness("handout", "--out", "handout", cwd=tmp_path)
    work = {name: files[f"reference/{name}"].decode() for name in ("bikes.ipynb", "student_tests.py")}
    work["student_tests.py"] += "def test_saves():\n    bikes.plot_means(pd.Series([1])).figure.savefig('a.png')\n"
    notes = harness("check", cwd=write_tree(tmp_path / "handout", work), status=None).stdout
    assert "Will not count: test_saves. The grader does not let a test use `savefig`" in notes
    assert "May not count" not in notes
