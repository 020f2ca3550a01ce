"""A course that version 0.2 served opens whole from its backup, and keeps its grades."""

import shutil

import pytest
from helpers.server_course import ServedCourse, Visitor, zip_names
from helpers.support import ROOT

RELEASE = ROOT / "tests/released/0.2.0"


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(RELEASE / "course.zip", tmp_path / "course")
    return ServedCourse(tmp_path / "course")


def test_the_results_serve_the_commands_that_run_nothing(course):
    shown = course.run("show", "ada")
    assert "96.24 / 110" in shown and "Too long" in shown and "Changed on appeal" in shown
    assert "Ill" in course.run("adjust", "ben", "--list")


@pytest.mark.slow
def test_a_regrade_keeps_every_grade_and_mark(course):
    grades = course.week1.results / "grades.csv"
    stored = grades.read_bytes()
    assert "No grade moved." in course.run("grade", "--fresh")
    assert grades.read_bytes() == stored


@pytest.mark.slow
def test_the_server_keeps_links_uploads_tokens_and_appeals(course):
    with course.start():
        ada = Visitor(course.url).sign_in((RELEASE / "link-of-ada.txt").read_text("ascii"))
        page = ada.read("/assignments/1/")
        assert "96.24 / 110" in page and "Two of them are" in page
        attempt = ada.find("/assignments/1/", "Attempt 1")
        download = ada.get(ada.find(attempt, "Download this attempt"))
        assert sorted(zip_names(download.content)) == ["piggy_bank.py", "student_tests.py"]
        assert len(course.spends("ada")) == 1
        prof = course.sign_in("prof")
        assert "Ill" in prof.read(prof.student_page("Ben Marsh"))
