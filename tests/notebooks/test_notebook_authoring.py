"""An assignment whose reference is a notebook: its starter, its handout, its bugs, and plain pytest on it."""

import json
import os
import subprocess
import sys

import pytest
from helpers.engine import make_assignment
from helpers.notebooks import Text, notebook, sources_of
from helpers.support import harness, write_tree

from harness.assignment.starter import starter_files
from harness.authoring.handout import handout_files
from harness.authoring.verify_notebooks import check_reference_cells
from harness.errors import InputError
from harness.files import write_files
from harness.grading.submission_grader import SubmissionGrader
from harness.insight.plain_code import plain_sources
from harness.pytest_support.notebooks.script import code_cells, python_text

SET_UP = "%matplotlib inline\nimport math\n!cat answers.txt"
LOAD = "def load():\n    # Yours to use.\n    return [int(line) for line in open('rain.txt')]"
ROOT = 'def root_of_sum(values):\n    """Never negative."""\n    return math.sqrt(abs(sum(values))) + 2 * len(values)'
CELLS = (Text("# Rain"), SET_UP, LOAD, Text("Now write this."), ROOT, "%%time\ntotal = sum(load())\ntotal", "1 / 0")
TESTS = """
    from lab import root_of_sum, total

    def test_root():
        assert root_of_sum([-1, -3]) == 6
        assert root_of_sum([9]) == 5

    def test_total():
        assert total == 8
    """
MODEL_TESTS = """
    from lab import root_of_sum

    def test_examples():
        assert [root_of_sum(values) for values in ([], [4], [-2, -7], [1, 1, 2])] == [0, 4, 7, 8]
    """


def rain(folder, cells=CELLS, parts="public: {points: 10}", more="", **files):
    files = {
        "reference/lab.ipynb": notebook(*cells, output_bytes=50),
        "reference/rain.txt": "3\n5\n",
        "reference/student_tests.py": MODEL_TESTS,
        "public_tests/test_lab.py": TESTS,
        **files,
    }
    more = f"given: [lab.load]\n{more}"
    return make_assignment(folder, files, ["lab.ipynb"], provided=["rain.txt"], parts=parts, more=more)


# pytest would take the installed harness's plugin for the handout's copy, which has the same name.
WITH_THE_COPY = "import pytest, harness_pytest.plugin as copy; pytest.main(plugins=[copy])"


def plain_pytest(folder, start=("-m", "pytest"), **variables):
    command = [sys.executable, *start, "-q", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True).stdout


def test_the_starter_keeps_text_set_up_and_given_code_in_their_cells(tmp_path):
    starter = starter_files(rain(tmp_path))["lab.ipynb"]
    assert sources_of(starter) == [
        "# Rain",
        "%matplotlib inline\nimport math",
        LOAD,
        "Now write this.",
        'def root_of_sum(values):\n    """Never negative."""\n    raise NotImplementedError',
        "total = None  # Replace None with the right value.",
        "",
    ]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in json.loads(starter)["cells"])


def test_an_instructors_own_starter_loses_its_outputs(tmp_path):
    own = notebook(Text("Mine"), "total = ...", output_bytes=50)
    starter = starter_files(rain(tmp_path, **{"starter/lab.ipynb": own}))["lab.ipynb"]
    assert sources_of(starter) == ["Mine", "total = ..."]
    assert b"image/png" not in starter


def test_a_solution_in_a_text_cell_is_a_leak(tmp_path):
    with pytest.raises(InputError, match="lab.ipynb holds the body of root_of_sum"):
        handout_files(rain(tmp_path, cells=(*CELLS, Text(f"```\n{ROOT}\n```"))))


def test_a_broken_reference_is_named(tmp_path):
    with pytest.raises(InputError, match="reference/lab.ipynb cannot be read as a notebook: its JSON is damaged"):
        rain(tmp_path, **{"reference/lab.ipynb": b'{"cells": ['})


def test_a_learned_notebook_keeps_its_cells_apart_and_loses_its_text(tmp_path):
    work = notebook(Text("By Ada Quill"), "1 / 0  # Ada", "oops(", "%time total = 7")
    ((name, text),) = plain_sources(rain(tmp_path), {"lab.ipynb": work})
    assert [cell.code.strip() for cell in code_cells(python_text(name, text.encode()))] == ["1 / 0", "total = 7"]
    assert "Ada" not in text


def test_plain_pytest_works_in_a_handout_without_the_harness(tmp_path):
    handout = tmp_path / "handout"
    write_files(handout, handout_files(rain(tmp_path / "rain")) | {"grader/handout.json": b"{}"})
    work = notebook(SET_UP, LOAD, ROOT.replace("):", ")"), "total = sum(load())")
    write_tree(handout, {"lab.ipynb": work, "lab.py": "an_old_export = True", "harness.py": "raise ImportError"})
    output = plain_pytest(
        handout, ("-c", WITH_THE_COPY), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTHONPATH="grader/pytest-plugin"
    )
    assert "1 failed, 1 passed" in output
    assert "cell 3 of lab.ipynb failed: line 1 is not valid Python (SyntaxError: expected ':')" in output


@pytest.mark.slow
def test_bugs_are_made_from_a_reference_notebook(tmp_path):
    # Beside a class, a mutant is the whole notebook, so this cell fails with most of them.
    cells = (*CELLS, "class Gauge:\n    pass\n\nassert root_of_sum([4]) == 4")
    rain(tmp_path, cells, parts="public: {points: 10}, student_tests: {points: 10}")
    assert "cell 7 of lab.ipynb failed: line 1 raised ZeroDivisionError" in harness("verify", cwd=tmp_path).stdout
    bugs = json.loads((tmp_path / "bug_set.json").read_bytes())["bugs"]
    assert {bug["function"] for bug in bugs} == {"root_of_sum"}
    assert any("edit" in bug for bug in bugs)
    assert "2 passed" in plain_pytest(tmp_path)

    weak_tests = "import lab\ndef test_nothing_in_it():\n    assert lab.root_of_sum([]) == 0"
    files = {"reference/lab.ipynb": notebook(*cells, output_bytes=7)}  # Running it again makes nothing stale.
    for student, tests in {"ada": MODEL_TESTS, "ben": weak_tests}.items():
        files |= {f"class/{student}/lab.ipynb": notebook(*cells), f"class/{student}/student_tests.py": tests}
    write_tree(tmp_path, files)
    harness("grade", "class", "--jobs", 1, cwd=tmp_path)
    totals = [json.loads((tmp_path / f"results/students/{name}/result.json").read_bytes()) for name in ("ada", "ben")]
    assert 20 == float(totals[0]["total"]) > float(totals[1]["total"]) >= 10


def test_verify_refuses_a_reference_cell_that_hangs(tmp_path):
    assignment = rain(tmp_path, (*CELLS, "while True: pass"), more="limits: {test_seconds: 0.3}")
    with SubmissionGrader(assignment, (), None, shortcuts=True) as grader:
        (check,) = check_reference_cells(grader.context)
    assert not check.passed
    assert "cell 8 of lab.ipynb failed: line 1 ran for too long" in check.details[1]
