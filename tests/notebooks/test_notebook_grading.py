"""A notebook's grade: its cells in the sandbox, their messages, their style and their page."""

import pytest
from helpers.engine import details_of, failures, make_assignment
from helpers.notebooks import Text, notebook

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.file_faults import FileInspector
from harness.grading.job import Job
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.style.check import check_style
from harness.pytest_support.notebooks.script import script_of
from harness.reports.pages.listing import line_anchor, list_file

MEAN = "def mean(values):\n    return sum(values) / len(values)"
SPREAD = "def spread(values):\n    return max(values) - min(values)"
TESTS = """
    from lab import mean, spread

    def test_mean{0}():
        assert mean([1, 2]) == 1.5

    def test_spread{0}():
        assert spread([4, 1, 9]) == 8
    """
SUITES = {"public_tests/test_lab.py": TESTS.format(""), "public_tests/test_near.py": TESTS.format("_together")}
PARTS = "public: {points: 10, together: [test_near.py]}, style: {points: 1, lint: standard, banned: [sorted]}"
LIMITS = "limits: {test_seconds: 0.5, call_seconds: 0.3, memory_mb: 256}"


def graders(folder, name, reference):
    assignment = make_assignment(folder, {f"reference/{name}": reference, **SUITES}, [name], parts=PARTS, more=LIMITS)
    with SubmissionGrader(assignment, (), None, shortcuts=True) as grader:
        grader.recordings = {"public": grader.record("public")}
        yield grader


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    yield from graders(tmp_path_factory.mktemp("notebook"), "lab.ipynb", notebook(MEAN, SPREAD))


@pytest.fixture(scope="module")
def python_grader(tmp_path_factory):
    yield from graders(tmp_path_factory.mktemp("python"), "lab.py", f"{MEAN}\n{SPREAD}")


def failed(grader, *cells):
    return {name: test.failure for name, test in failures(grader, {"lab.ipynb": notebook(*cells)}).items()}


def test_scratch_cells_cost_nothing_however_they_end(grader):
    scratch = [
        f"{MEAN}\nwhile True:\n    try: pass\n    except BaseException: pass",
        "import os\nos._exit(3)",
        "exit()",
        "raise KeyboardInterrupt",
        "junk = []\nfor _ in range(1000):\n    junk.append(bytearray(10**6))",
        "print('x' * 3_000_000)",
        f"name = input('Who? ')\nprint(name)\n{SPREAD}",
    ]
    assert failed(grader, *scratch) == {}


@pytest.mark.slow
def test_each_cell_has_its_own_time(grader):
    slow = "import time\nend = time.process_time() + 0.25\nwhile time.process_time() < end: pass"
    assert failed(grader, slow, slow, slow, "time.sleep(60)", "sum(range(10**12))", MEAN, SPREAD) == {}


@pytest.mark.parametrize(
    ("cell", "line", "why"),
    [
        (SPREAD.replace(":", ""), 1, "is not valid Python (SyntaxError: expected ':')"),
        (f"x = 1\nmean([])\n{SPREAD}", 2, "raised ZeroDivisionError: division by zero"),
        (f"while True: pass\n{SPREAD}", 1, "ran for too long"),
    ],
)
def test_a_test_that_needs_a_failed_cell_names_it(grader, cell, line, why):
    found = failed(grader, MEAN, Text("Spread"), cell)
    assert list(found) == ["test_spread", "test_spread_together"]
    for failure in found.values():
        assert f"`spread` is not defined, because cell 3 of lab.ipynb failed: line {line} {why}" in failure.message
        assert failure.where == f"lab.ipynb, cell 3, line {line}"


def test_a_missing_name_is_followed_back_to_the_first_cell_that_failed(grader):
    cells = ["import maths", "largest = maths.max", MEAN, SPREAD.replace("max", "largest")]
    details = details_of(grader, {"lab.ipynb": notebook(*cells)})
    failure = details.failed_tests[0].failure
    assert "cell 2 of lab.ipynb failed" in failure.message
    assert "because cell 1 of lab.ipynb failed: line 1 raised ModuleNotFoundError" in failure.message
    assert (failure.where, failure.code) == ("lab.ipynb, cell 1, line 1", "import maths")
    assert [note[:19] for note in details.notes] == ["Cell 1 of lab.ipynb", "Cell 2 of lab.ipynb"]


def test_a_fault_in_a_function_is_at_its_cell_and_its_calls_run_in_a_new_one(grader):
    cells = ["%matplotlib inline\n" + MEAN.replace("len(values)", "0"), "def spread(values):\n    while True: pass"]
    found = failed(grader, Text("Lab"), *cells)
    assert found["test_spread"].where == "lab.ipynb, cell 3, line 2"
    for failure in (found["test_mean"], found["test_mean_together"]):
        assert (failure.where, failure.code) == ("lab.ipynb, cell 2, line 3", "return sum(values) / 0")
        assert failure.call == "# In a new cell at the end of lab.ipynb:\nmean([1, 2])"


def test_a_missing_notebook_is_named(grader):
    assert {test.failure.message for test in failures(grader, {}).values()} == {"lab.ipynb was not submitted."}


@pytest.mark.slow
def test_a_notebook_can_be_patched_run_again_and_imported_by_a_program(tmp_path):
    tests = """
        import runpy, subprocess, sys
        import lab

        def test_patch(monkeypatch):
            monkeypatch.setattr(lab, "mean", lambda values: 7)
            assert lab.report() == "7"

        def test_run():
            assert runpy.run_module("lab")["answer"] == "2.0"

        def test_program():
            assert subprocess.run([sys.executable, "main.py"], capture_output=True, text=True).stdout == "2.0\\n"
        """
    cells = ["1 / 0", MEAN, "def report():\n    return str(mean([1, 3]))", "answer = report()"]
    files = {"reference/main.py": "import lab\nprint(lab.answer)", "public_tests/test_lab.py": tests}
    files["reference/lab.ipynb"] = notebook(*cells)
    assignment = make_assignment(tmp_path, files, ["lab.ipynb"], provided=["main.py"])
    with SubmissionGrader(assignment, (), None, shortcuts=True) as grader:
        grader.recordings = {"public": grader.record("public")}
        assert list(failed(grader, *cells[:3], "answer = (")) == ["test_run", "test_program"]


def test_a_notebook_beside_a_python_file_of_its_name_is_only_data(python_grader):
    assert failures(python_grader, {"lab.py": f"{MEAN}\n{SPREAD}", "lab.ipynb": notebook("mean = None")}) == {}


def test_a_converted_notebook_still_runs_cell_by_cell(python_grader):
    converted = script_of(notebook("display(1 / 0)", "oops(", MEAN, "import os; os._exit(1)", SPREAD))
    assert failures(python_grader, {"lab.py": converted}) == {}


def test_a_converted_notebook_is_held_rather_than_given_nothing(python_grader):
    outcome = python_grader.grade(Job("ada", {"lab.py": script_of(notebook("x = 1")).encode()}, ("public",)))
    assert "lab.py was handed in as a notebook" in outcome.held


def test_the_habits_of_notebooks_are_good_style(grader):
    cells = ["!ls\nimport math", MEAN, "raise ValueError", "%timeit math.sqrt(2)", SPREAD, "oops(", "mean([1]) == 1"]
    details = check_style(grader.assignment, {"lab.ipynb": notebook(*cells)})
    assert (details.findings, details.share) == ((), "1")


def test_findings_and_pages_speak_of_cells(grader):
    work = notebook(Text("<b>Lab</b>"), f"import os\n{MEAN}", "%pwd\nimport re", SPREAD.replace("max", "sorted"))
    findings = check_style(grader.assignment, {"lab.ipynb": work}).findings
    assert [found.place for found in findings] == ["lab.ipynb, cell 2, line 1", "lab.ipynb, cell 4, line 2"]
    assert "`re` on cell 3, line 2" in findings[0].message
    listing = list_file("file0", "lab.ipynb", work, findings)
    assert [block.cell for block in listing.blocks] == [1, 2, 3, 4]
    anchor = line_anchor({"lab.ipynb": listing}, findings[1].place)
    assert f'id="{anchor}"><code>    return sorted(values) - min(values)</code><p>' in listing.blocks[3].lines


def test_an_untouched_notebook_and_a_broken_cell_are_flagged(grader):
    inspector = FileInspector(grader.assignment)
    stubs = [f"def {name}(values):\n    raise NotImplementedError" for name in ("mean", "spread")]
    assert inspector.inspect({"lab.ipynb": notebook(Text("Mine"), *stubs)}).untouched == ("lab.ipynb",)
    (error,) = inspector.inspect({"lab.ipynb": notebook(MEAN, "x = 1\noops(")}).parse_errors
    assert (error.cell, error.line) == (2, 2)


def test_a_together_test_may_read_the_notebook_with_a_loader_of_its_own(tmp_path):
    test = """
        import json
        def test_outputs(): assert json.load(open("lab.ipynb"))["cells"][0]["outputs"]
    """
    saved = notebook("x = 1", output_bytes=9)
    files = {"reference/lab.ipynb": saved, "public_tests/test_a.py": test}
    parts = "public: {points: 10, together: [test_a.py]}"
    with AssignmentGrader(make_assignment(tmp_path, files, ["lab.ipynb"], parts=parts)) as grader:
        assert not failures(grader, {"lab.ipynb": saved})
