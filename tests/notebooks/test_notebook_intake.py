"""What becomes of notebooks that are handed in, whether or not one was asked for."""

import pytest
from helpers.engine import make_assignment
from helpers.intake_samples import zipped
from helpers.notebooks import Text, notebook, sources_of
from helpers.support import write_tree

from harness.assignment.starter import starter_files
from harness.intake.collect import read_submission
from harness.pytest_support.notebooks.script import code_cells, python_text

MEAN = "def mean(values):\n    return sum(values) / len(values)"
WORK = notebook(Text("# Lab"), MEAN)
OTHER = notebook("def mean(values):\n    return 0")
MB = 2**20


@pytest.fixture
def read(tmp_path):
    def read(files, wanted="lab.ipynb", others=()):
        reference = WORK if wanted.endswith(".ipynb") else MEAN
        sources = {f"reference/{name}": "x = 1" for name in others} | {f"reference/{wanted}": reference}
        sources["public_tests/test_lab.py"] = "def test_nothing(): pass"
        assignment = make_assignment(tmp_path / "assignment", sources, [wanted, *others])
        files = {name: data or starter_files(assignment)[wanted] for name, data in files.items()}
        return read_submission(write_tree(tmp_path / "ada", files), assignment, "ada")

    return read


def code_of(submission, name):
    return [cell.code for cell in code_cells(python_text(name, submission.files[name]))]


NAMES = [
    *("lab.ipynb", "Lab (1).ipynb", "lab-2.ipynb", "lab-Copy1.ipynb", "Copy_of_lab.ipynb", "lab.ipynb.txt"),
    *("lab.ipynb.json", "lab.py", "lab.py.ipynb", "Untitled3.ipynb", "week 3/lab.ipynb"),
]


@pytest.mark.parametrize("wanted", ["lab.ipynb", "lab.py"])
@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_is_found_under_any_likely_name(read, name, wanted):
    submission = read({name: WORK, ".ipynb_checkpoints/lab-checkpoint.ipynb": OTHER}, wanted)
    assert list(submission.files) == [wanted]
    assert code_of(submission, wanted) == [MEAN]
    assert ("converted to a Python file" in " ".join(submission.notes)) == (wanted == "lab.py")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_may_be_saved_in_any_encoding(read, encoding):
    text = notebook("name = 'X'").decode().replace("X", "Zoë").replace("\n", "\r\n")
    assert code_of(read({"lab.ipynb": text.encode(encoding)}), "lab.ipynb") == ["name = 'Zoë'"]


@pytest.mark.parametrize("wanted", ["lab.ipynb", "lab.py"])
def test_outputs_do_not_count_towards_the_size_limit(read, wanted):
    submission = read({"work.zip": zipped({"lab.ipynb": notebook(MEAN, output_bytes=3 * MB)})}, wanted)
    assert len(submission.files[wanted]) < 1000


def test_a_small_notebook_is_kept_as_it_was_saved(read):
    saved = notebook(MEAN, output_bytes=9)
    assert read({"lab.ipynb": saved}).files == {"lab.ipynb": saved}


def test_code_does_count(read):
    assert "without its outputs, over the limit of 1 MB" in read({"lab.ipynb": notebook("#" * 2 * MB)}).held


def test_copies_that_differ_only_in_their_outputs_are_the_same(read):
    submission = read({"lab.ipynb": notebook(MEAN), "lab (1).ipynb": notebook(MEAN, output_bytes=9)})
    assert code_of(submission, "lab.ipynb") == [MEAN]


@pytest.mark.parametrize(
    ("python", "cells"),
    [
        (f"!ls\nimport os; 1 / 0\n\n{MEAN}\n", ["!ls\nimport os; 1 / 0", MEAN]),
        (f"# In[1]:\n\nx = (\n\n# In[ ]:\n\n{MEAN}\n", ["x = (", MEAN]),
    ],
)
def test_a_python_file_for_a_notebook_is_cut_into_cells(read, python, cells):
    submission = read({"lab.py": python})
    assert sources_of(submission.files["lab.ipynb"]) == cells
    assert "lab.ipynb: it was a Python file, and was converted to a notebook." in submission.notes


def test_the_form_that_was_asked_for_wins(read):
    submission = read({"lab.ipynb": WORK, "lab.py": "mean = None"})
    assert (list(submission.files), code_of(submission, "lab.ipynb")) == (["lab.ipynb"], [MEAN])


def test_a_notebook_wins_over_the_untouched_starter(read):
    assert code_of(read({"lab.py": None, "lab.ipynb": WORK}, "lab.py"), "lab.py") == [MEAN]


def test_a_notebook_from_a_lecture_is_not_used(read):
    submission = read({"lab.ipynb": None, "lecture.ipynb": notebook("print(1)")})
    assert (submission.held, submission.notes) == ("", ("Not used: lecture.ipynb.",))


def test_a_notebook_brings_along_its_modules_and_data(read):
    work = notebook("%run tools.py", "rows = open('rain.csv')")
    submission = read({"lab.ipynb": work, "tools.py": "x = 1", "rain.csv": b"1" * 2 * MB, "scratch.py": "x = 1"})
    assert list(submission.files) == ["lab.ipynb", "rain.csv", "tools.py"]


@pytest.mark.parametrize(
    ("files", "wanted", "others", "reason"),
    [
        ({"lab.ipynb": WORK[:100]}, "lab.ipynb", (), "lab.ipynb cannot be read as a notebook: its JSON is damaged"),
        ({"lab.ipynb": WORK[:100]}, "lab.py", (), "lab.ipynb cannot be read as a notebook"),
        ({"lab.ipynb": "<!DOCTYPE html>\n<html>"}, "lab.ipynb", (), "cannot be read as a notebook"),
        ({"Untitled.ipynb": WORK[:100]}, "lab.py", (), "Untitled.ipynb cannot be read as a notebook"),
        ({"a.ipynb": WORK, "b.ipynb": OTHER}, "lab.ipynb", (), "the work may be in a.ipynb, b.ipynb"),
        ({"all.ipynb": WORK}, "lab.py", ("more.py",), "the work may be in all.ipynb"),
        ({"lab.py": None, "mine.ipynb": WORK}, "lab.py", (), "still the starter, but the work may be in mine.ipynb"),
    ],
)
def test_a_doubtful_notebook_is_held(read, files, wanted, others, reason):
    assert reason in read(files, wanted, others).held
