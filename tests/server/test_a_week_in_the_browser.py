"""A student's week and the instructor's, in headless Chromium. The student has a phone, and uses no mouse."""

import re
import signal
import subprocess
import sys
import zipfile

import pytest
from helpers.browser_tabs import checked_tabs, press, shows, tab_to
from helpers.chromium import PHONE
from helpers.server_course import ServedCourse, Visitor
from helpers.support import RELEASED, harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TinyCourse
from helpers.waiting import wait_until
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def course(tmp_path):
    """Its assignment has all five parts. It was due an hour ago."""
    with ServedCourse(tmp_path / "course").create_with_all_parts(hours_to_deadline=-1) as course:
        yield course.start()


@pytest.fixture
def new_tab(course):
    with checked_tabs(course.url) as open_tab:
        yield open_tab


def upload(page, *paths):
    tab_to(page, "#files")
    page.set_input_files("#files", paths)
    press(page, "button:text-is('Upload')")


def test_a_week(course, new_tab, tmp_path):
    examples = RELEASED / "results" / "students"
    prof = new_tab(viewport=PHONE)
    prof.goto(course.link("prof"))
    prof.get_by_role("button", name="Sign in as prof").click()
    shows(prof, "5 students, with 1 group of up to 2")
    prof.get_by_role("link", name="Piggy Bank").click()
    shows(prof, "Not submitted: 5 students")

    ada = new_tab(viewport=PHONE)
    ada.goto(course.link("ada"))
    press(ada, "button:has-text('Sign in as')")
    shows(ada, "nothing uploaded yet")
    press(ada, "a:text-is('Piggy Bank')")
    shows(ada, "Your deadline has passed")
    expect(ada.locator("#text h1")).to_have_text("Piggy Bank")
    with ada.expect_download() as handout:
        press(ada, "a:has-text('Download the handout')")
    zipfile.ZipFile(handout.value.path()).extractall(tmp_path / "laptop")
    upload(ada, tmp_path / "laptop" / "week1" / "piggy_bank.py")
    shows(ada, "It is 1 day late")
    shows(ada, "NotImplementedError")  # It appears with no reload.

    press(ada, "a:text-is('Piggy Bank')")
    write_tree(tmp_path, {"video.zip": bytes(11 * 2**20)})
    upload(ada, tmp_path / "video.zip")
    assert "up to 10 MB" in ada.locator("#files").evaluate("chooser => chooser.validationMessage")
    upload(ada, *(examples / "ada" / "files").iterdir())
    shows(ada, "Attempt 2")
    shows(ada, "nothing to fix")
    press(ada, "button:has-text('Spend a token')")
    shows(ada, "One token was spent.")
    shows(ada, "You have 2 of 3 tokens left. The next one returns at")
    with ada.expect_download() as attempt:
        press(ada, "a:has-text('Download this attempt')")
    assert sorted(zipfile.ZipFile(attempt.value.path()).namelist()) == [
        "change.py",
        "piggy_bank.py",
        "receipts.py",
        "student_tests.py",
    ]
    press(ada, "a:text-is('Piggy Bank')")
    press(ada, "summary:has-text('Spend late days')")
    tab_to(ada, "input[name=days]")
    ada.keyboard.press("Space")
    press(ada, "button:text-is('Spend')")
    shows(ada, "You spent 1 late day, and have 2 left.")
    expect(ada.locator("#attempts .tag", has_text="on time")).to_have_count(2)

    course.sign_in("ben").upload((examples / "ben" / "files" / "piggy_bank.py").read_text("utf-8"), "piggy_bank.py")
    prof.reload()
    shows(prof, "Graded2")
    shows(prof, "Not submitted: 3 students")
    prof.locator("#state").get_by_role("link", name="In the queue").click()
    shows(prof, "Students who are waiting")
    prof.go_back()
    prof.get_by_role("searchbox").fill("marsh")
    prof.locator("tbody tr:not([hidden]) a").click()
    shows(prof, "1 day late: 10% off")
    prof.locator("#deadline").get_by_label("Days").fill("2")
    prof.locator("#deadline").get_by_label("Reason").fill("Ill")
    prof.get_by_role("button", name="Extend").click()
    shows(prof, "Extended the deadline for ben by 2 days")
    prof.get_by_label("What").select_option("set style")
    prof.get_by_role("textbox", name="Points").fill("4")
    prof.locator("#adjustments").get_by_label("Reason").fill("Read by eye")
    prof.get_by_role("button", name="Adjust").click()
    shows(prof, "Style set to 4: Read by eye by prof")
    prof.get_by_role("link", name="Their link").click()
    shows(prof, course.link("ben"))
    prof.get_by_role("link", name="Preview as this student").click()
    prof.get_by_role("link", name="Piggy Bank").click()
    shows(prof, "with your 2 extra days")
    expect(prof.get_by_role("button", name="Upload", exact=True)).to_be_disabled()
    prof.get_by_role("link", name="End the preview").click()

    course.week1.edit("rubric.yaml", "public: {points: 20}", "public: {points: 30}")
    prof.get_by_role("link", name="Piggy Bank").click()
    shows(prof, "Its files have changed")
    prof.get_by_role("button", name="Regrade").click()
    shows(prof, "2 grades moved")
    prof.get_by_role("link", name="Class report").click()
    prof.locator("#students").get_by_role("link", name="Ada Quill").click()
    shows(prof, "Secret tests")
    prof.goto(f"{course.url}/staff/assignments/1/")
    prof.get_by_text("Fill in the LMS's gradebook").click()
    write_tree(tmp_path, {"book.csv": "ID,Name,Piggy Bank\nada,Ada Quill,\nben,Ben Marsh,\neve,Eve Lund,\n"})
    prof.get_by_label("The file that the LMS exported").set_input_files(tmp_path / "book.csv")
    prof.get_by_role("button", name="Fill in").click()
    shows(prof, "for 2 of 3 students")
    with prof.expect_download() as filled:
        prof.get_by_role("link", name="Download it").click()
    course.run("export", "--into", tmp_path / "book.csv", "--column", "Piggy Bank", "--out", tmp_path / "filled.csv")
    assert filled.value.path().read_bytes() == (tmp_path / "filled.csv").read_bytes()

    # Her late day would keep the feedback from her until tomorrow.
    course.move_deadline(-25)
    prof.goto(f"{course.url}/staff/assignments/1/")
    prof.get_by_role("button", name="Regrade").click()
    shows(prof, "1 day late: 10% off")
    prof.locator("summary", has_text="Publish").click()
    prof.get_by_label("release: the release tests too").check()
    prof.get_by_role("button", name="Publish").click()
    shows(prof, "published: release")
    ada.reload()
    shows(ada, f"Your grade {course.week1.grades()['ada']} / 110")
    press(ada, "a:has-text('Read your feedback')")
    shows(ada, "This is attempt 2")
    shows(ada, "These tests are hidden, so their names and details are withheld.")
    prof.get_by_role("link", name="People").click()
    shows(prof, "ada@example.edu")
    prof.get_by_role("link", name="History").click()
    shows(prof, "ada week1 Spent 1 late day.")
    ada.go_back()
    press(ada, "button:text-is('Sign out')")
    shows(ada, "Open the personal link")


def test_the_demo_needs_no_set_up(tmp_path):
    assignment = TinyCourse(tmp_path / "doubling").start().submit("examples/submissions", ada=RIGHT, ben=ABSOLUTE)
    log = tmp_path / "demo.log"
    command = [sys.executable, "-m", "harness", "demo", "--serve", "--jobs", "1", "--assignment", assignment.folder]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, cwd=tmp_path) as demo:
        try:
            wait_until(lambda: "For work to upload" in log.read_text("utf-8") or demo.poll() is not None)
            student_link, instructor_link = re.findall(r"http://\S+/link/\S+", log.read_text("utf-8"))
            url = student_link.partition("/link/")[0]
            assert "Doubling Due" in Visitor(url).sign_in(student_link).read("/")
            Visitor(url).sign_in(instructor_link).wait_for("/staff/assignments/1/", "Graded2")
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    assert "--port goes with --serve" in harness("demo", "--port", 1, status=2).stderr
