"""`harness similar`: who is paired, who is not, and what the instructor is told."""

import itertools
import shutil

import pytest
from helpers.chromium import PHONE, launch_chromium
from helpers.notebooks import Text, notebook
from helpers.sample_results import HOSTILE
from helpers.similar_class import SimilarCourse, others, program, renamed
from helpers.support import RELEASED, harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT
from playwright.sync_api import sync_playwright

from harness.files import read_files
from harness.intake.model import Submission
from harness.records import Failure, Verdict
from harness.results.details import CheckedTest, SuiteDetails
from harness.results.model import GradedWith, Part, Result
from harness.results.work import MendedCopy, Work

ADAS = program("ada")
COPIERS = {"ada": ADAS, "ben": renamed(ADAS)}
ADA_AND_BEN = {("ada", "ben")}


@pytest.fixture
def course(tmp_path):
    return SimilarCourse(tmp_path)


def test_a_graded_class_is_ranked_and_no_result_changes(course):
    half_shared = {"cy": program("cy", 2) + program("both", 2), "di": program("di", 2) + program("both", 2)}
    students = {name: ABSOLUTE + code for name, code in COPIERS.items()}
    students |= {name: RIGHT + code for name, code in half_shared.items()}
    course.submit("class", **students).run("grade", "class")
    before = course.stamps()
    said = harness("similar", "--results", course.results, cwd=course.folder.parent).stdout
    assert "1 pair stands out" in said and "a reason to look, not proof" in said
    first, second, *_ = course.rows()
    assert list(first.values())[:6] == ["ada", "ben", "1.000", "yes", "no", "1"]
    assert (second["student_a"], second["student_b"], second["stands_out"]) == ("cy", "di", "no")
    shown = course.page().select_one("#pair-1").get_text(" ")
    assert "test_negative" in shown and "double(-3)" in shown and "2 of 4 submissions" in shown
    after = course.stamps()
    assert after.keys() - before.keys() == {"similar.csv", "similar.html"}
    assert before.items() <= after.items()


@pytest.mark.parametrize("class_size", [2, 3, 30])
def test_identical_submissions_stand_out_in_a_class_of_any_size(course, capsys, class_size):
    course.store({"ada": ADAS, "ben": ADAS} | others(class_size - 2))
    assert course.outstanding() == ADA_AND_BEN
    assert course.rows()[0]["identical"] == "yes"
    assert ("too few submissions" in capsys.readouterr().out) == (class_size < 10)


def test_a_short_assignment_is_called_too_short(course, capsys):
    course.store({"ada": ABSOLUTE, "ben": ABSOLUTE, "cy": RIGHT})
    assert course.outstanding() == set()
    assert 0 < course.scores()["ada", "ben"] < 0.2
    assert "too short for likeness to mean anything" in capsys.readouterr().out
    assert "too short" in course.page().select_one(".warning").get_text()


def test_a_class_of_one_has_no_pairs(course, capsys):
    course.store({"ada": ADAS})
    course.similar()
    assert course.rows() == []
    assert "No two submissions share" in capsys.readouterr().out


@pytest.mark.parametrize("place", ["starter", "provided", "given", "public"])
def test_code_that_was_handed_out_is_ignored(course, place):
    handed_out = program("lecture", 12)
    course.store({"ada": handed_out + ADAS, "ben": renamed(handed_out) + program("ben")})
    assert course.outstanding() == ADA_AND_BEN
    path = {"starter": "starter/twice.py", "provided": "reference/tools.py", "public": "public_tests/test_more.py"}
    write_tree(course.folder, {path.get(place, "reference/twice.py"): RIGHT + handed_out})
    if place == "provided":
        course.edit("rubric.yaml", "files:", "files:\n  provided: [tools.py]")
    if place == "given":
        course.extend_rubric(f"given: [{', '.join(f'twice.step_lecture_{number}' for number in range(12))}]")
    course.similar()
    assert course.scores().get(("ada", "ben"), 0) < 0.02


def test_what_much_of_the_class_writes_is_ignored_even_if_earlier_terms_lack_it(course):
    course.store({name: program("lecture", 12) + code for name, code in others(6).items()})
    course.store({f"old{index}": program(index) for index in range(30)}, "2026")
    course.similar("--with", course.folder / "2026")
    assert max(course.scores().values(), default=0) < 0.05


def test_a_ring_is_listed_once_and_not_taken_for_common_code(course):
    ring = {f"ring{index}": ADAS + program(index, 1) for index in range(8)}
    course.store(ring | {name: code + program(f"{name}more") for name, code in others(12).items()})
    assert course.outstanding() == set(itertools.combinations(ring, 2))
    page = course.page()
    assert [item.get_text().strip() for item in page.select(".names li")] == list(ring)
    assert len(page.select(".pair .warn")) == 7


def test_a_crowd_with_one_program_is_named(course, capsys):
    course.store({f"crowd{index}": program("crowd", 8) for index in range(7)} | others(3))
    assert course.outstanding() == set()
    assert "7 students have the same code throughout" in capsys.readouterr().out


def test_one_copied_file_of_a_package_is_found_beside_longer_own_work(course):
    def files(student, shared):
        return {"shapes/area.py": shared.encode(), "student_tests.py": program(student, 20).encode()}

    shared = program("area", 8)
    course.store({"ada": files("ada", shared), "ben": files("ben", renamed(shared))} | others(3))
    assert course.outstanding() == ADA_AND_BEN
    assert course.rows()[0]["file"] == "shapes/area.py"


def test_the_students_own_files_are_compared_and_not_the_edited_copy(course):
    store = course.store({"ada": ADAS, "cy": program("cy")})
    edited = MendedCopy(files={"twice.py": program("cy").encode()}, changed=("twice.py",), of="")
    held = Submission("ben", files={"twice.py": ADAS.encode()}, held="A person must look.")
    store.save_work(Work(submission=held, mend=edited))
    assert course.outstanding() == ADA_AND_BEN


@pytest.mark.parametrize(
    ("actual", "given_by", "is_mended", "counts"),
    [
        ("7", 2, False, True),
        ("7", 4, False, False),
        ("7", 2, True, False),
        ("None", 2, False, False),
        ("raised NotImplementedError", 2, False, False),
    ],
)
def test_only_a_rare_wrong_answer_of_their_own_raises_the_score(course, actual, given_by, is_mended, counts):
    students = {name: program(name) + program("both") for name in ("ada", "ben")} | others(8)
    store = course.store(students)
    course.similar()
    by_code = course.scores()["ada", "ben"]
    for index, student in enumerate(students):
        failure = Failure(call="double(3)", actual=actual if index < given_by else str(100 + index))
        tests = tuple(CheckedTest(id=name, verdict=Verdict.FAILED, failure=failure) for name in ("a::one", "a::two"))
        parts = {"public": Part(details=SuiteDetails(tests=tests))}
        store.save(Result(student=student, parts=parts, graded_with=GradedWith(mended=is_mended)))
    course.similar()
    assert (course.scores()["ada", "ben"] > by_code) == counts
    assert course.rows()[0]["rare_wrong_answers"] == str(int(counts))


def test_earlier_terms_are_only_read_and_not_paired_with_each_other(course):
    course.store({"ada": ADAS} | others(2))
    course.store({"aaron": renamed(ADAS), "old1": program("old"), "old2": program("old")}, "2026")
    course.edit("2026/assignment.json", "Doubling", "Another name")
    course.edit("2026/assignment.json", str(course.folder), "gone")
    earlier = [course.folder / "2026", RELEASED / "results"]
    before = [sorted(folder.rglob("*")) for folder in earlier], read_files(earlier[0])
    assert course.outstanding("--with", *earlier, "--with", earlier[0]) == {("ada", "aaron")}
    assert course.rows()[0]["results_b"] == str(earlier[0])
    assert ([sorted(folder.rglob("*")) for folder in earlier], read_files(earlier[0])) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--with", "nowhere"], "nowhere is not one"),
        (["--with", "results"], "the results that are being compared"),
        (["--with", "empty"], "empty holds no student's code"),
        (["--results", "nowhere"], "there are no results in nowhere"),
        (["--assignment", "video-poker"], "holds the grades of 'Doubling'"),
        (["--assignment", RELEASED / "handout"], "is for instructors"),
    ],
)
def test_bad_input_is_named(course, capsys, monkeypatch, words, message):
    course.store(COPIERS)
    course.store({}, "empty")
    monkeypatch.chdir(course.folder)
    course.similar(*words, status=2)
    assert message in capsys.readouterr().err


def test_the_results_of_a_released_version_can_be_compared(course, capsys):
    shutil.copytree(RELEASED / "results", course.results)
    course.similar("--assignment", RELEASED / "assignment")
    assert "Compared 3 submissions" in capsys.readouterr().out


def test_the_store_knows_the_output(course):
    store = course.store(COPIERS)
    course.similar()
    written = list(course.results.glob("similar.*"))
    assert len(written) == 2 and all(map(store.owns, written))
    store.clear()
    assert not any(path.exists() for path in written)


def test_hostile_files_are_never_run_and_stop_nothing(course, capsys):
    trap = course.folder / "was-run"
    hostile = {
        "trap": f"open({str(trap)!r}, 'w')\n",
        "brackets": "x = " + "[" * 5000 + "]" * 5000,
        "long_sum": "x = " + "+".join("1" * 20_000),
        "deep_sum": "x = " + "+".join("1" * 900),
        "elifs": "if a: f()\n" + "elif a: f()\n" * 400,
        "indents": "".join(f"{' ' * depth}if a:\n" for depth in range(150)),
        "number": f"x = 0x{'f' * 9000}\ny = {'9' * 9000}\nprint('\\ud800 a', '\\ud800')",
        "huge": f"# {'a' * 1000}\n" * 1000,
        "binary": {"twice.py": bytes(range(256)) * 4},
        "damaged": {"lab.ipynb": b"[" * 5000},
        "nothing": {},
    }
    course.store(COPIERS | others(9) | hostile)
    assert course.outstanding() == ADA_AND_BEN
    said = capsys.readouterr().out
    assert "damaged (lab.ipynb), huge (twice.py)" in said
    assert "No code of their own was found for: damaged, huge, nothing." in said
    assert not trap.exists()


def test_the_page_sets_each_function_beside_its_match_and_marks_what_is_shared(course):
    functions = renamed(ADAS).replace("    return", "    spare = 0\n    return").split("\n\n")
    cells = notebook(Text("# Mine"), "%matplotlib inline", *reversed(functions), program("ben", 1))
    course.store({"ada": ADAS, "ben": {"lab.ipynb": cells}})
    write_tree(course.folder, {"starter/twice.py": "def step(size, total):\n    pass\n"})
    assert course.outstanding() == ADA_AND_BEN
    rows = course.page().select("#pair-1 .sides")
    assert len(rows) == 4
    for row in rows:
        left, right = ([mark.get_text() for mark in side("mark")] for side in row.select(".excerpt"))
        assert len(left) == 4 and list(map(renamed, left)) == right
        assert "spare = 0" in row.get_text() and "cell " in row.get_text()


def test_the_page_is_bounded(course):
    long = program("long", 80)
    pairs = {f"pair{index}{side}": program(index) for index in range(55) for side in "ab"}
    course.store({"ada": long, "ben": long} | pairs)
    assert len(course.outstanding()) == 56
    page = course.page()
    assert len(page.select(".pair")) == 50
    assert len(page.select("#pair-1 mark")) < 500
    assert "They share more than is shown" in page.select_one("#pair-1").get_text()


def hostile_pair(course):
    code = ADAS.replace(":\n", f":  # </mark><script>alert(1)</script> \u202e {'w' * 500}\n")
    course.store({"=1+1": code, "@ben": code}, name=f"=<img src=x>{HOSTILE}{'W' * 200}")
    course.similar()


def test_students_text_stays_text(course, capsys):
    hostile_pair(course)
    row = course.rows()[0]
    assert (row["student_a"], row["student_b"], row["name_a"][:3]) == ("'=1+1", "'@ben", "'=<")
    page = course.page()
    assert not page(["script", "img"]) and "<script>alert(1)" in page.get_text()
    assert not {"\x1b", "\u202e"} & set(page.get_text() + capsys.readouterr().out)


@pytest.mark.slow
def test_the_page_fits_a_phone(course):
    hostile_pair(course)
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport=PHONE)
        page.goto((course.results / "similar.html").as_uri())
        assert page.locator(".excerpt mark").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
