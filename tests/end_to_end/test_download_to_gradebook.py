"""The real commands, from an LMS's download to its gradebook."""

import pytest
from helpers.intake_samples import ADA, BO, COLUMNS, CY, SYSTEMS, download, encrypted, gradebook, tarred, under, zipped
from helpers.support import write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TYPO, TinyCourse

from harness.files import read_files

pytestmark = pytest.mark.slow

GOOD, WEAK = RIGHT.encode(), ABSOLUTE.encode()
WORK = {
    ADA: {"twice.py": GOOD},
    BO: {"work.zip": zipped(under("lab", {"Twice (1).py": ABSOLUTE.replace("\n", "\r\n").encode("utf-16")}))},
    CY: {"twice.py": TYPO.encode()},
}
PASS_ALL = b"def pytest_runtest_call(item):\n    item.runtest = lambda: None\n"
MESSY = {  # The files, and the total or the status.
    "wrapped": ({"a/b/twice.py": GOOD, "__MACOSX/a/b/._twice.py": b"\0"}, "100"),
    "nested": ({"a.zip": zipped({"b.tar.gz": tarred({"twice-1.py": GOOD})})}, "100"),
    "notepad": ({"Twice.py.txt": f"# café\r\n{RIGHT}".encode("cp1252")}, "100"),
    "bom": ({"twice.py": RIGHT.encode("utf-8-sig")}, "100"),
    "cookie": ({"twice.py": "# coding: latin-1\ndef double(n):\n    return n * len('Ã©')\n".encode("latin-1")}, "100"),
    "helper": (
        {
            "twice.py": b"from aid import double\n",
            "aid.py": b"double = lambda n: n * int(open('two.txt').read())\n",
            "two.txt": b"2",
        },
        "100",
    ),
    "settings": ({"twice.py": WEAK, "conftest.py": PASS_ALL, "pytest.ini": b"[pytest]\naddopts = -k large\n"}, "70"),
    "shadows": ({"twice.py": b"import random, json\n" + GOOD, "random.py": b"1 / 0\n", "pytest.py": b"1 / 0\n"}, "100"),
    "handout": ({"twice.py": GOOD, "rubric.yaml": b"", "grader/twice.py": b"", "public_tests/test_a.py": b""}, "100"),
    "misnamed": ({"homework.py": GOOD}, "0"),
    "[bold]=1+1": ({"twice.py": GOOD, "twice (1).py": WEAK}, "held"),
    "damaged": ({"a.zip": zipped({"twice.py": GOOD})[:40]}, "held"),
    "encrypted": ({"a.zip": encrypted({"twice.py": GOOD})}, "held"),
    "large": ({"twice.py": GOOD + b"#" * 2**20}, "held"),
    "deep": ({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"twice.py": GOOD})})})})}, "held"),
}


def test_a_messy_class(tmp_path):
    course = TinyCourse(tmp_path).start()
    for student, (files, _) in MESSY.items():
        write_tree(tmp_path / "class" / student, files)
    before = read_files(write_tree(tmp_path / "class", {"stray.py": GOOD}))
    preview = course.run("grade", "class", "--dry-run")
    assert "Twice.py.txt" in preview and not course.results.exists()
    assert "class/stray.py" in course.run("grade", "class")
    assert course.grades() == {student: grade for student, (_, grade) in MESSY.items()}
    assert "Windows-1252" in str(course.result("notepad")["notes"])
    assert read_files(tmp_path / "class") == before


@pytest.mark.parametrize("system", SYSTEMS)
def test_one_class_gets_the_same_grades_in_every_layout(tmp_path, system):
    course = TinyCourse(write_tree(tmp_path, {"in.zip": zipped(download(system, WORK))})).start()
    course.run("grade", "in.zip")
    assert course.grades() == {ADA.id_in(system): "100", BO.id_in(system): "70", CY.id_in(system): "0"}


@pytest.mark.parametrize("system", COLUMNS)
def test_through_a_fixed_test_a_regrade_and_an_appeal(tmp_path, system):
    write_tree(tmp_path, {"in.zip": zipped(download(system, WORK)), "book.csv": gradebook(system)})
    course = TinyCourse(tmp_path).start()

    def export(*marks, options=()):
        said = course.run("export", "--into", "book.csv", "--column", COLUMNS[system], "--out", "out.csv", *options)
        assert (tmp_path / "out.csv").read_bytes() == gradebook(system, marks)
        return said

    course.run("grade", "in.zip", "--roster", "book.csv")
    said = export("50", "35", "0", "")
    assert "scaled from the rubric's 100 points to the column's 50" in said and "Moss" in said
    course.edit("release_tests/test_depth.py", "double(-3) == -6", "abs(double(-3)) == 6")
    course.run("grade", "in.zip", "--roster", "book.csv")
    course.run("adjust", CY.id_in(system), "--set", "public=25", "--reason", "only a colon was missing")
    export("50", "50", "12.5", "0", options=["--missing-zero"])
    assert (tmp_path / "book.csv").read_bytes() == gradebook(system)


def test_a_refused_export_writes_nothing(tmp_path):
    course = TinyCourse(write_tree(tmp_path, {"book.csv": "id,Lab\nada,\nADA,\nada,\n"})).start(ada=RIGHT)
    words = ["export", "--into", "book.csv", "--column", "Lab", "--out"]
    assert "no results" in course.run(*words, "out.csv", status=2)
    course.run("grade", "class")
    assert "ambiguous" in course.run(*words, "out.csv", status=2)
    assert "overwrite" in course.run(*words, "book.csv", status=2)
    assert not (tmp_path / "out.csv").exists()
