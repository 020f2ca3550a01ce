"""Two markers mark a class in headless Chromium. Then come a new upload, a regrade, publication and an appeal."""

import pytest
from helpers.browser_tabs import checked_tabs, press, shows, tab_to
from helpers.chromium import PHONE
from helpers.marked_course import BADLY_NAMED, REWRITTEN, TIDY, add_marked_parts
from helpers.server_course import ServedCourse
from helpers.tiny_course import ABSOLUTE, RIGHT
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MARKING = "/staff/assignments/1/marking/"
HELPERS = "[data-field='mark:design: Helpers']"


@pytest.fixture
def course(tmp_path):
    with ServedCourse(tmp_path / "course").create() as course:
        add_marked_parts(course.week1)
        course.edit("course.yaml", "{id: ta1, role: marker}", "{id: ta1, role: marker}, {id: ta2, role: marker}")
        yield course.start()


@pytest.fixture
def tab_of(course):
    def signed_in(person, path, **options):
        page = open_tab(**options)
        page.goto(course.link(person))
        press(page, "button:has-text('Sign in as')")
        shows(page, "Assignments")
        page.goto(course.url + path)
        return page

    # Chromium logs each save that is refused, or that finds no server.
    with checked_tabs(course.url, may_log="Failed to load resource") as open_tab:
        yield signed_in


def keys(page, *presses):
    for key in presses:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def is_at(page, label):
    expect(page.locator("h1")).to_have_text(label)
    saved(page)  # The script has started.


def test_marking_a_class(course, tab_of):
    for student, code in {"ada": RIGHT, "ben": BADLY_NAMED, "cy": TIDY, "eve": ABSOLUTE}.items():
        course.sign_in(student).upload(code)
    course.wait_for_grades(ada="waiting", ben="waiting", cy="waiting", di="waiting", eve="waiting")
    prof = tab_of("prof", MARKING, viewport=PHONE)
    shows(prof, "0 of 4 submissions done")
    prof.get_by_text("Divide the work").click()
    prof.get_by_label("ta1").check()
    prof.get_by_label("ta2").check()
    prof.get_by_role("button", name="Save").click()
    shows(prof, "2 left of 2")

    # Neither marker uses a mouse here.
    first = tab_of("ta1", MARKING)
    second = tab_of("ta2", MARKING)
    press(first, "a:text-is('Start marking')")
    press(second, "a:text-is('Start marking')")
    is_at(first, "Ada Quill")
    keys(first, "f", "j", "c")
    first.keyboard.type("Needs a <docstring>")
    keys(first, "Tab", "1", "Tab", "Tab", "Space", "Enter")
    shows(first, "after 1 off for comments")
    expect(first.locator("#reusable")).to_contain_text("Needs a <docstring> −1 design")
    expect(first.locator("#total")).to_have_text("119 / 120")
    keys(first, "n")
    is_at(first, "Cy Okoro and Di Varga")
    keys(first, "5", "Enter", "4", "Enter")
    shows(first, "Nothing more is left for you to mark.")

    is_at(second, "Ben Marsh")
    expect(second.locator(".keyword-token").first).to_have_text("def")
    keys(second, "7", "Enter", "Enter")
    shows(second, "Helpers is worth 6, so it cannot be '7'.")
    assert second.locator("h1").inner_text() == "Ben Marsh"
    keys(second, "m", "3", "Shift+Tab", "4", "s", "d")
    expect(second.locator(".finding s")).to_contain_text("The name `x`")
    saved(second)  # Each answer brings the reusable comments that others have made.
    keys(second, "K", "1", "o")
    second.keyboard.type("Good start")
    expect(second.locator("#total")).to_have_text("116 / 120")
    keys(second, "Enter", "Enter")
    is_at(second, "Eve Lund")
    shows(second, "A negative number stays negative.")

    # Both have the same student open.
    first.get_by_role("link", name="Eve Lund").click()
    shows(first, "ta2 also has this open.")
    keys(second, "6")
    expect(second.locator("[data-marker-of='mark:design: Helpers']")).to_have_text("ta2")
    keys(first, "2")
    shows(first, "ta2 has meanwhile given 6 for Helpers, so yours is not saved.")
    first.get_by_role("button", name="Drop my change").click()
    expect(first.locator(HELPERS)).to_have_value("6")
    first.locator(HELPERS).fill("5")
    saved(first)
    second.locator(HELPERS).fill("3")
    second.get_by_role("button", name="Use mine").click()
    saved(second)

    # What is typed while the server is away is saved once it is back.
    second.context.set_offline(True)
    keys(second, "m", "4")
    shows(second, "The server cannot be reached.")
    keys(second, "j", "1")
    expect(second.locator("#file0-1")).to_contain_text("Needs a <docstring> −1 design not saved yet")
    keys(second, "x", "c", "N", "Escape")
    expect(second.locator(".remark")).to_have_count(0)
    second.context.set_offline(False)
    second.locator(".listing code").nth(1).click()
    second.keyboard.type("abs() is wrong here")
    second.get_by_label("Points off").fill("2 pt")
    keys(second, "Enter")
    shows(second, "not '2 pt'")
    second.locator(".remark").get_by_role("button", name="Edit").click()
    second.get_by_label("Points off").fill("2,5")
    second.get_by_label("From").select_option("style")
    second.get_by_role("button", name="Done").click()
    course.wait_for_grades(ada="119", ben="116", cy="119", di="119", eve="84.5")

    prof.reload()
    shows(prof, "4 of 4 submissions done")
    shows(prof, "ta2 has marked 2")
    prof.get_by_label("Points off").first.fill("2")
    prof.get_by_role("button", name="Change for 2 students").click()
    course.wait_for_grades(ada="118", ben="115")

    course.sign_in("ben").upload(REWRITTEN)
    course.week1.edit("release_tests/test_depth.py", "== -6", "in (6, -6)")
    prof.goto(f"{course.url}/staff/assignments/1/")
    prof.get_by_role("button", name="Regrade").click()
    course.wait_for_grades(ada="118", ben="115", eve="114.5")
    assert [flag["concern"] for flag in course.week1.result("ben")["flags"]] == ["second look"]
    second.goto(f"{course.url}{MARKING}next/")
    is_at(second, "Ben Marsh")
    expect(second.locator("#file0-3")).to_contain_text("Needs a <docstring>")  # It has moved with its line.
    keys(second, "l", "n")
    shows(second, "4 of 4 submissions done")

    prof.reload()
    prof.locator("summary", has_text="Publish").click()
    prof.get_by_label("public: the public").check()
    prof.get_by_role("button", name="Publish").click()
    shows(prof, "Appeals are taken until the end of")
    ben = tab_of("ben", "/assignments/1/feedback/", viewport=PHONE)
    for text in ["115 / 120", "Helpers: 4 / 6", "Good start", "line 3: Needs a <docstring>", "A marker dismissed"]:
        shows(ben, text)
    expect(ben.locator("#file0-3")).to_contain_text("Marker: Needs a <docstring>")
    assert "ta2" not in ben.content() and "earlier submission" not in ben.content()
    ben.goto(f"{course.url}/assignments/1/")
    press(ben, "summary:has-text('Ask for a second look')")
    ben.get_by_label("Design: 5 / 10").check()
    tab_to(ben, "textarea")
    ben.keyboard.type("The comment above it is my docstring.")
    press(ben, "button:text-is('Send the appeal')")
    shows(ben, "waiting for an answer")

    first.goto(course.url)
    shows(first, "1 to answer")
    first.get_by_role("link", name="Appeals").click()
    shows(first, "The comment above it is my docstring.")
    first.get_by_label("Your answer").fill("Half of it, then.")
    first.get_by_label("New points").fill("6")
    first.get_by_role("button", name="Answer").click()
    shows(first, "No appeal is waiting.")
    ben.reload()
    shows(ben, "The answer: Half of it, then.")
    shows(ben, "This part was 5 / 10, and is now 6 / 10.")
    shows(ben, "Your grade 116 / 120")
    prof.get_by_role("link", name="The whole history").click()
    shows(prof, "Changed what ta1 had given Eve Lund: 5 for Helpers.")
    shows(prof, "Answered the appeal of ben about design, and set Design to 6 / 10 for ben.")
