"""Grades on a running server: deadlines, partners, regrades, the roster, and the other commands beside it."""

import csv
import io
import shutil
import time
import zipfile

import pytest
from helpers.server_course import ServedCourse, words
from helpers.support import harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TYPO
from helpers.waiting import wait_until

pytestmark = pytest.mark.slow

OVERVIEW = "/staff/assignments/1/"
ASSIGNMENT = "/assignments/1/"


@pytest.fixture
def course(tmp_path):
    with ServedCourse(tmp_path / "course").create(hours_to_deadline=24) as course:
        yield course


def move_deadline(course, prof, hours_from_now):
    course.move_deadline(hours_from_now)
    before = prof.read("/staff/history/").count("Put the changed files into use")
    prof.post(f"{OVERVIEW}regrade/")
    wait_until(lambda: prof.read("/staff/history/").count("Put the changed files into use") > before)


def test_deadlines_late_days_and_extensions(course):
    course.start()
    ada, ben, cy, eve, prof = map(course.sign_in, ["ada", "ben", "cy", "eve", "prof"])
    ada.upload(RIGHT)
    ada.upload(ABSOLUTE)
    ben.upload(ABSOLUTE)
    ada.wait_for(ada.upload(b"%PDF", "essay.pdf"), "holds none of the files to submit (twice.py)")
    course.wait_for_grades(ada="70", ben="70", cy="missing")

    move_deadline(course, prof, 0)
    assert "This upload" in ada.read(ada.upload(RIGHT))
    wait_until(lambda: "Your deadline has passed" in ben.read(ASSIGNMENT))
    assert "It is 1 day late" in ada.read(ada.upload(RIGHT + "# Late.\n"))
    ben.upload(TYPO)
    cy.upload(RIGHT)
    eve.upload(RIGHT)
    course.wait_for_grades(ben="70", cy="90", di="90", eve="90")
    # Which of the two counts depends on the hidden tests, so the better student's page must not tell.
    assert ben.read(ASSIGNMENT).count("may count") == 2

    assert "have 2 left" in words(cy.post(f"{ASSIGNMENT}late-days/", days="1", left="3"))
    assert "Nothing more was spent" in words(cy.post(f"{ASSIGNMENT}late-days/", 400, days="1", left="3"))
    assert "cannot spend 3" in words(cy.post(f"{ASSIGNMENT}late-days/", 400, days="3", left="2"))
    eve_page = prof.student_page("Eve Lund")
    prof.post(f"/staff/people/{eve_page.split('/')[-2]}/accommodation/", days="1.5")
    course.wait_for_grades(cy="100", di="90", eve="100")

    number = course.week1.result("cy")["adjustments"][0]["number"]
    course.run("adjust", "--withdraw", number)
    cy.wait_for("/", "You have 3 of 3 late days left")
    course.run("adjust", "di", "--extend", "2", "--reason", "Ill")
    assert "with your 2 extra days" in course.sign_in("di").read(ASSIGNMENT)
    course.wait_for_grades(cy="90", di="100")

    for _ in range(2):  # A double click counts once.
        prof.post(f"{OVERVIEW}extend/", days="1", reason="Snow")
    course.wait_for_grades(ada="100", ben="70", cy="100")  # Ben's worse upload does not come to count.
    assert "with your 1 extra day" in ben.read(ASSIGNMENT)
    prof.post(prof.action(OVERVIEW, "Withdraw"))
    course.wait_for_grades(ben="70", cy="90")

    prof.post(f"{OVERVIEW}publish/", view="release")
    assert "test_negative" in ben.read(f"{ASSIGNMENT}feedback/")
    assert "is closed" in words(ben.post(f"{ASSIGNMENT}upload/", 403, {"files": ("twice.py", RIGHT)}))
    ben.post(f"{ASSIGNMENT}late-days/", 403, days="1", left="3")
    eve.get(f"{ASSIGNMENT}feedback/", 403)  # Her own deadline is still ahead.
    eve.upload(ABSOLUTE)
    course.wait_for_grades(eve="70")
    ben_page = prof.student_page("Ben Marsh")
    prof.post(f"{ben_page}extend/", days="1", reason="Forgiven")
    ben.post(f"{ASSIGNMENT}upload/", 403, {"files": ("twice.py", RIGHT)})  # He has read the hidden tests.
    prof.post(f"{ben_page}extend/", days="1", reason="A second chance", reopens="yes")
    ben.upload(RIGHT)
    course.wait_for_grades(ben="100")
    ada.get(f"{ASSIGNMENT}feedback/")
    prof.post(f"{OVERVIEW}unpublish/")
    ada.get(f"{ASSIGNMENT}feedback/", 403)


def test_the_publish_form_warns_of_held_students_and_of_late_work_without_a_last_day(course):
    course.move_deadline(-1)
    course.week1.edit("rubric.yaml", ", max_days: 3", "")
    course.start()
    prof = course.sign_in("prof")
    assert "Late work can still earn points" in prof.read(OVERVIEW)
    assert "No grade is known" not in prof.read(OVERVIEW)
    course.sign_in("ada").upload(b"PK\x03\x04 cut short", "work.zip")
    course.wait_for_grades(ada="held")
    assert "No grade is known yet for 1 student," in prof.read(OVERVIEW)


def test_nothing_tells_of_the_hidden_parts_until_they_are_published(course):
    course.week1.edit("rubric.yaml", "points: 60", "points: 61.5")
    course.start()
    ada, ben, prof = map(course.sign_in, ["ada", "ben", "prof"])
    attempts = [ada.upload(RIGHT), ben.upload(ABSOLUTE)]
    course.wait_for_grades(ada="101.5", ben="70.75")
    for visitor, attempt in zip([ada, ben], attempts, strict=True):
        secret = {"Authorization": f"Bearer {course.link('ada' if visitor is ada else 'ben').split('/')[-2]}"}
        texts = [visitor.read(path) for path in ("/", ASSIGNMENT, attempt)]
        texts.append(visitor.get(f"/api{attempt}", headers=secret).text)
        assert "1 of 1 test passed" in texts[2] and "1 of 1 test passed" in texts[3]
        for hidden in ("61.5", "101.5", "70.75", "30.75", "test_negative", "test_large"):
            assert hidden not in " ".join(texts)
    handout = zipfile.ZipFile(io.BytesIO(ada.get(f"{ASSIGNMENT}handout.zip").content))
    assert not [name for name in handout.namelist() if "release_tests" in name or "reference" in name]
    prof.post(f"{OVERVIEW}publish/", view="public")
    feedback = ben.read(f"{ASSIGNMENT}feedback/")
    assert "70.75 / 101.5" in feedback and "test_negative" not in feedback


def test_partners_share_attempts_and_tokens_while_the_roster_changes(course):
    course.week1.extend_rubric("tokens: {count: 2}")
    course.start()
    cy, di, eve, prof = map(course.sign_in, ["cy", "di", "eve", "prof"])
    first = cy.upload(ABSOLUTE)
    di.post(f"{first}token/")
    assert "test_negative" in cy.wait_for(first, "One token was spent")
    cy.post(f"{first}token/")
    cy.wait_for(first, "You have sent these same files before")
    broken = di.upload(TYPO)
    di.post(f"{broken}token/")
    di.wait_for(broken, "Declined: you must pass every public test first")
    last = di.upload(RIGHT)
    cy.post(f"{last}token/")
    assert "You have 0 of 2 tokens left. The next one returns at" in di.wait_for(last, "2 of 2 passed")
    course.wait_for_grades(cy="100", di="100", eve="missing")
    assert len(course.spends("cy")) == len(course.spends("di")) == 2
    course.week1.submit("other", di=RIGHT + "# Again.\n")
    assert "all your tokens are in use" in course.run("release", "other/di", "--student", "di", status=1)

    course.edit("roster.csv", "di@example.edu,red", "di@example.edu,Blue")
    course.edit("roster.csv", "eve@example.edu,", "eve@example.edu,Blue\nfay,Fay Dunn,fay@example.edu,")
    course.edit("roster.csv", "ben,Ben Marsh,ben@example.edu,\n", "")
    eve.get(last, 404)
    cy.get(di.upload(ABSOLUTE), 404)
    course.wait_for_grades(cy="100", di="70", eve="70", fay="missing", ben=None)
    course.sign_in("fay").get(ASSIGNMENT)
    assert "Not compared with their partners: 3 students" in course.run("similar")  # Another attempt counts for cy.

    course.edit("roster.csv", "ID,Name,Email", "Who,What,Where")
    assert "last good settings and roster are in use" in prof.read("/")
    cy.get(last)
    course.edit("roster.csv", "Who,What,Where", "ID,Name,Email")
    course.edit("roster.csv", "cy,Cy Okoro,cy@example.edu,Red\n", "")
    assert "last good" not in prof.read("/")
    assert cy.get(last).url.endswith("/sign-in/")
    assert "not on the roster" in prof.read(OVERVIEW)
    assert course.week1.grades()["cy"] == "100"


def test_regrades_holds_and_work_from_an_lms(course):
    course.week1.submit("lms", **{"ben@example.edu": ABSOLUTE, "guest": RIGHT})
    course.run("grade", "lms")
    course.start()
    ada, ben, eve, prof = map(course.sign_in, ["ada", "ben", "eve", "prof"])
    ada.upload(ABSOLUTE)
    eve.upload(RIGHT)
    eve.wait_for(eve.upload(b"PK\x03\x04 cut short", "work.zip"), "could not use these files")
    course.wait_for_grades(ada="70", eve="held", guest="100", ben=None, **{"ben@example.edu": "70"})
    prof.wait_for(OVERVIEW, "The archive work.zip cannot be read")
    eve_page = prof.student_page("Eve Lund")
    prof.post(f"{eve_page}{prof.find(eve_page, 'Attempt 2')[1:]}set-aside/", aside="yes")
    course.wait_for_grades(eve="100")
    assert "Ran the code of 0 students. No grade moved." in course.run("grade")

    course.week1.edit("release_tests/test_depth.py", "== -6", "== 'wrong'")
    assert "Its files have changed" in prof.read(OVERVIEW)
    prof.post(f"{OVERVIEW}regrade/")
    prof.wait_for(OVERVIEW, "Its earlier files are still in use")
    course.sign_in("cy").upload(RIGHT)
    course.wait_for_grades(ada="70", cy="100")
    course.week1.edit("release_tests/test_depth.py", "double(-3) == 'wrong'", "double(3) == 6")
    prof.post(f"{OVERVIEW}regrade/")
    course.wait_for_grades(ada="100", **{"ben@example.edu": "100"})
    assert "ada: 70 -> 100 (+30): release 30 -> 60 (the tests changed)" in prof.wait_for("/staff/history/", "moved")

    course.week1.edit("release_tests/test_depth.py", "double(3) == 6", "double(-4) == -8")
    course.run("grade")
    prof.wait_for("/staff/history/", "(the command line) week1 Put the changed files into use")
    course.week1.submit("fixed", ada=RIGHT)
    course.run("grade", "fixed/ada", "--mend", "ada")
    ben_page = prof.student_page("Ben Marsh")
    assert "takes 0 to 60 points" in words(
        prof.post(f"{ben_page}adjust/", 400, action="set release", points="61", reason="A")
    )
    prof.post(f"{ben_page}adjust/", action="add", points="-2.5", reason="Copied")
    course.wait_for_grades(ada="100", **{"ben@example.edu": "67.5"})
    assert course.week1.result("ben@example.edu")["adjustments"][0]["made_by"] == "prof"
    prof.post(f"{OVERVIEW}publish/", view="all")
    assert "67.5 / 100" in ben.read("/")
    rows = csv.DictReader(io.StringIO(prof.get("/staff/grades.csv").text))
    grades = {row["student"]: row["week1 (of 100)"] for row in rows}
    assert grades == {"ada": "100", "ben": "67.5", "cy": "100", "di": "100", "eve": "100", "guest": "100"}


def test_outside_work_marks_and_new_ids_beside_uploads(course):
    course.move_deadline(-1)
    course.start()
    ada, ben, cy, prof = map(course.sign_in, ["ada", "ben", "cy", "prof"])
    prof.post(f"{prof.student_page('Cy Okoro')}extend/", days="1", reason="Ill")
    ada.upload(ABSOLUTE)
    cy.upload(RIGHT)
    course.wait_for_grades(ada="63", cy="100", di="90")

    course.week1.submit("lms", ada=RIGHT + "# Early.\n", ben=ABSOLUTE, cy=TYPO, **{"7701": RIGHT})
    times = "ID,Submitted at\n" + "".join(f"{one},2020-01-01 12:00\n" for one in ("ada", "ben", "cy", "7701"))
    write_tree(course.week1.folder, {"times.csv": times})
    assert "cy: kept the submission" in course.run("grade", "lms", "--roster", "times.csv")
    better = ben.upload(RIGHT)
    course.wait_for_grades(ada="100", ben="90", cy="100", eve="missing", **{"7701": "100"})
    ben_page = prof.student_page("Ben Marsh")
    prof.post(f"{ben_page}{better[1:]}set-aside/", aside="yes")
    course.wait_for_grades(ben="70")

    course.run("adjust", "eve", "--add", "-1", "--reason", "Wrong id")
    course.edit("roster.csv", "ID,Name,Email,Group", "ID,Name,Email,Group,Canvas ID")
    course.edit("roster.csv", "eve@example.edu,", "eve@example.edu,,7701")
    course.edit("roster.csv", "ada@example.edu,", "ada@example.edu,,7702")
    course.wait_for_grades(ada="100", eve=None, **{"7701": "99", "7702": None})
    assert "Attempt 1" in ada.read(ASSIGNMENT)

    course.run("adjust", "cy", "--set", "total=5", "--reason", "Unreadable")
    time.sleep(1)  # An adjustment's time is in whole seconds.
    last = cy.upload(ABSOLUTE)
    prof.wait_for(OVERVIEW, "marked before this upload")
    course.week1.submit("fixed", cy=RIGHT)
    course.run("grade", "fixed/cy", "--mend", "cy")
    assert "--unmend cy" in words(prof.post(f"{prof.student_page('Cy Okoro')}{last[1:]}set-aside/", 400, aside="yes"))
    course.week1.edit("rubric.yaml", "name: Doubling", "name: Twice")
    prof.post(f"{OVERVIEW}regrade/")
    ada.wait_for("/", "Twice")
    wait_until(lambda: "Twice" in (course.week1.results / "index.html").read_text("utf-8"))


def test_harness_submit(course, tmp_path):
    shutil.copytree(course.week1.folder, course.folder / "week2")
    shutil.copytree(course.week1.folder, course.folder / "week3")
    course.edit("course.yaml", "[week1]", "[week1, week2, {folder: week3, opens: 2999-01-01 09:00}]")
    course.start()
    ada = course.sign_in("ada")
    ada.get("/assignments/3/", 404)
    ada.get("/assignments/3/handout.zip", 404)
    course.sign_in("prof").upload(RIGHT, assignment=3)
    zipfile.ZipFile(io.BytesIO(ada.get(f"{ASSIGNMENT}handout.zip").content)).extractall(tmp_path / "laptop")
    work = tmp_path / "laptop" / "week1"
    assert not [name for name in zipfile.ZipFile(next(work.glob("grader/*.whl"))).namelist() if "/server/" in name]

    def submit(*options, status=0, link=None):
        done = harness("submit", "--link", link or course.link("ada"), *options, cwd=work, status=status)
        return done.stdout + done.stderr

    write_tree(work, {"twice.py": "def double(number):\n    return number + 3\n"})
    declined = submit("--token", status=1)
    assert "attempt 1 of Doubling, for Ada Quill" in declined and "Declined" in declined
    said_on_the_laptop = harness("check", cwd=work, status=1).stdout.partition("Public tests")[2]
    assert said_on_the_laptop.partition("  The grader also runs")[0] in declined
    write_tree(work, {"twice.py": ABSOLUTE})
    assert "Release tests: 1 of 2 passed" in submit("--token")
    assert "Summary" not in submit("--no-wait")
    course.wait_for_grades(ada="70")
    assert "This link does not work" in submit(status=2, link=f"{course.url}/link/abc/")
    assert "--link takes your personal link" in submit(status=2, link=course.url)
    (work / "grader" / "handout.json").unlink()
    assert "Add --to week1 or --to week2." in submit(status=2)
    assert "attempt 1 of" in submit("--to", "week2", "--no-wait")
    course.stop()
    assert "your work is NOT handed in" in submit(status=2)
    assert not (course.folder / "results" / "week3" / "students" / "prof").exists()
