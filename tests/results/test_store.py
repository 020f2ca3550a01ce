import dataclasses
import json
import unicodedata
from fractions import Fraction
from pathlib import PureWindowsPath

import pytest
from helpers.sample_results import RUBRIC, checked, details, scored
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from harness.assignment.model import Assignment, SuiteRule
from harness.errors import InputError
from harness.intake.model import Submission
from harness.results.details import SuiteDetails
from harness.results.model import Status
from harness.results.store import Store
from harness.results.student_ids import FolderNames
from harness.results.work import Work


@pytest.fixture
def store(tmp_path):
    return Store.create(tmp_path / "results", Assignment(tmp_path, RUBRIC))


@pytest.mark.parametrize("student", ["ada", "Ada Quill", "00417", "a.quill@example.edu", "o'neil-bo_2", "Zoë", "李雷"])
def test_an_ordinary_id_is_its_own_folder(student):
    assert FolderNames().name(student) == student


ODD_IDS = ["", ".", "..", "../x", "a/b", "a_b", "a\\b", "CON", "nul.txt", "a.", "a ", "a:b", "a\0", "é" * 200, "\udc80"]
TWINS = ["ada", "Ada", "ADA", "Zo\u00eb", "Zoe\u0308", "stra\u00dfe", "strasse", "a\r\nb", "a\nb"]


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.permutations(ODD_IDS + TWINS), st.lists(st.text(max_size=4)))
def test_any_ids_get_safe_distinct_folders_that_are_found_again(odd, others):
    students = list(dict.fromkeys(odd + others))
    first = FolderNames()
    names = [first.name(student) for student in students]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(students)
    for name in names:
        assert PureWindowsPath(name).parts == (name,) and name == name.strip(". ") and len(name.encode()) <= 100
        assert not set(name) & set('<>:"|?*\0') and name.partition(".")[0].upper() not in ("CON", "NUL")
    later = FolderNames(names)
    assert [later.name(student) for student in reversed(students)] == names[::-1]


def test_result_json_has_plain_numbers(store):
    store.save(
        scored(parts={**details(), "public": SuiteDetails(tests=(checked("a", True), checked("b", False, "2")))})
    )
    data = json.loads((store.root / "students/ada/result.json").read_text("utf-8"))
    assert (data["format"], data["student"], data["status"], data["notes"]) == (1, "ada", "graded", [])
    assert (data["parts"]["public"]["earned"], data["parts"]["public"]["possible"]) == (20 / 3, 20)


def test_results_and_the_exact_rubric_are_read_back(tmp_path):
    rubric = dataclasses.replace(RUBRIC, suites=(SuiteRule("public", Fraction(100, 3)),))
    store = Store.create(tmp_path, Assignment(tmp_path, rubric))
    results = [scored(student=student) for student in ("../up", "Ada", "ada")]
    for result in results:
        store.save(result)
    assert Store.open(tmp_path).read_all() == results
    assert Store.open(tmp_path).read("ada") == results[2]
    assert Store.open(tmp_path).rubric == rubric


def test_half_a_surrogate_pair_from_student_code_is_stored(store):
    store.save(scored(notes=("printed \ud83d é",)))
    assert store.read("ada").notes == ("printed ? é",)


def test_files_of_an_earlier_submission_do_not_linger(store):
    for files in ({"a.py": b"1", "b/c.py": b"2"}, {"a.py": b"3", "b": b"4"}, {}):
        store.save(scored(), Work(submission=Submission("ada", files=files)))
        assert store.files("ada") == files


def test_a_grade_from_another_version_of_the_assignment_reads_as_held(store):
    store.save(scored())
    store.save_assignment(replace(store.stored_assignment, version="newer"))
    (result,) = store.read_all()
    assert (result.status, result.total, result.parts["public"].earned) == (Status.HELD, None, None)
    assert "harness grade" in result.held


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'{"format": 2}', "Upgrade"), (b'{"format": 1', "damaged"), (b"", "damaged"), (b'{"format": 1}', "damaged")],
)
@pytest.mark.parametrize("name", ["assignment.json", "adjustments.json", "students/ada/result.json"])
def test_a_newer_or_damaged_file_is_refused_by_name(store, name, content, message):
    store.save(scored())
    (store.root / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name.split('/')[-1]}.*{message}"):
        Store.open(store.root).read_all()
        store.adjustments()


@pytest.mark.parametrize("change", [{"name": "Lists"}, {"submitted": ("lists.py",)}])
def test_another_assignment_is_refused(store, tmp_path, change):
    with pytest.raises(InputError, match="holds the grades of 'Sums'"):
        Store.create(store.root, Assignment(tmp_path, dataclasses.replace(RUBRIC, **change)))


def test_a_folder_with_the_user_s_own_grades_csv_is_not_taken_over(tmp_path):
    (tmp_path / "grades.csv").write_text("mine")
    with pytest.raises(InputError, match="grades.csv would be overwritten"):
        Store.create(tmp_path, Assignment(tmp_path, RUBRIC))


def test_a_student_is_found_by_alias_or_name_but_never_guessed(store):
    store.save(scored(student="4101", name="Ada Quill", aliases=("aquill",)))
    store.save(scored(student="4102", name="Bo Reed"))
    store.save(scored(student="4103", name="Bo Reed"))
    assert store.read("AQuill").student == store.read("ada quill").student == "4101"
    for wanted, message in [("aqull", "Did you mean '4101'"), ("Bo Reed", "'4102'.* or '4103'"), ("zz", "grades.csv")]:
        with pytest.raises(InputError, match=message):
            store.read(wanted)
