"""The pages in headless Chromium."""

import re
import zlib

import pytest
from helpers.chromium import PHONE, launch_chromium
from helpers.page_fixtures import HOSTILE, banned, graded, hostile, new_store, store_of, suite, ungraded
from playwright.sync_api import sync_playwright

from harness.reports.pages.results_pages import write_pages
from harness.results.model import Cause, Hold

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A tab that must log no error, and ask for nothing but our own files."""
    page = browser.new_page()
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    nearly_nothing = {tier: suite(tier, range(4)) for tier in ("public", "release", "secret")} | {"style": banned()}
    results = [
        graded("s10", name="José Ibarra", aliases=("jibarra@example.edu",), details={"public": suite("public", {1})}),
        graded("s2", name="Wen Zhao"),
        graded("s3", name="Abel Roth", details=nearly_nothing),
        ungraded("s4", name="Mira Holt", hold=Hold(cause=Cause.INTAKE, reason="The archive is damaged.")),
        ungraded("s5", name="Omar Said", submitted=False),
    ]
    return published(store_of(tmp_path_factory.mktemp("class"), results), results)


def published(store, results):
    write_pages(store, results, set())
    return (store.root / "index.html").as_uri()


def first_names(page):
    return [name.split()[0] for name in page.locator("tbody tr:not([hidden]) a").all_inner_texts()]


def test_the_report_opens_with_who_needs_attention(page, report):
    page.goto(report)
    assert page.locator("h2").first.inner_text() == "Needs attention"
    assert page.locator("#attention a").all_inner_texts() == ["Mira Holt", "Omar Said", "Abel Roth"]
    assert page.locator(".chart text").all_text_contents() == ["1", *[""] * 8, "2"]


def test_totals_sort_as_numbers_with_blanks_last(page, report):
    page.goto(report)
    page.get_by_role("button", name="Total").click()
    assert first_names(page) == ["Abel", "José", "Wen", "Mira", "Omar"]
    page.get_by_role("button", name="Total").click()
    assert first_names(page) == ["Wen", "José", "Abel", "Mira", "Omar"]


def test_the_table_works_by_keyboard(page, report):
    page.goto(report)
    page.get_by_role("searchbox").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert first_names(page) == ["Abel", "José", "Mira", "Omar", "Wen"]
    assert page.locator("th[aria-sort=ascending]").inner_text() == "Student"


def test_search_finds_names_ids_aliases_and_statuses(page, report):
    page.goto(report)
    searches = {"IBARRA jose": ["José"], "s2": ["Wen"], "jibarra@": ["José"], "held": ["Mira"], "(.*": []}
    for words, found in searches.items():
        page.get_by_role("searchbox").fill(words)
        assert first_names(page) == found
        assert page.get_by_role("status").inner_text() == f"{len(found)} of 5"


SEARCHES = {
    "Łukasz Żółć": ["lukasz", "ŁUKASZ zolc"],
    "Aoife O’Brien": ["o'brien", "obrien", "O`Brien", "o´brien", "o brien"],
    "Wei Chen": ["Chen, Wei", "chen,wei"],
    "Søren Groß": ["soren gross", "Soeren", "GROẞ"],
    "Đặng Thị Yến": ["dang yen"],
    "Işıl İnan": ["isil inan", "IŞIL"],
    "Anne-Marie van der Berg": ["anne marie", "annemarie", "Anne\u2013Marie", "vanderberg", "berg, anne-marie"],
    "Keʻala Mueller": ["ke'ala", "keala", "Müller"],
    "Ade Smith Jones": ["ade", "jones-smith"],
    "Alec Henry": ["henry"],
    "王伟": ["伟"],
}


def test_search_finds_a_name_however_it_is_typed(page, tmp_path):
    results = [graded(f"s{number}", name=name) for number, name in enumerate(SEARCHES)]
    page.goto(published(new_store(tmp_path), results))
    type_and_read = """query => {
        const field = document.querySelector("input");
        field.value = query;
        field.dispatchEvent(new Event("input"));
        return [...document.querySelectorAll("tbody tr:not([hidden]) a")].map(link => link.textContent);
    }"""
    for name, queries in SEARCHES.items():
        for query in queries:
            assert page.evaluate(type_and_read, query) == [name], query


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    results = [
        graded(
            f"s{n:03}",
            name=f"Student{n} {'Odd' if n % 2 else 'Even'}",
            details={"public": suite("public", range(n % 5))},
        )
        for n in range(120)
    ]
    results += [ungraded(f"m{n}", submitted=False) for n in range(30)]
    results.append(graded("w", name="Wolfeschlegelsteinhausenbergerdorff " * 2, details={"style": banned()}))
    return published(new_store(tmp_path_factory.mktemp("class")), results)


def test_sort_search_and_place_survive_back(page, long_report):
    page.goto(long_report)
    page.locator("#attention summary").click()
    for heading in ("Student", "Student", "Total"):
        page.get_by_role("button", name=heading).click()
    page.get_by_role("searchbox").fill("odd")
    order = first_names(page)
    link = page.locator("tbody tr:not([hidden]) a").nth(40)
    link.scroll_into_view_if_needed()
    place = link.bounding_box()["y"]
    link.click()
    page.wait_for_url("**/report.html")
    page.go_back()
    assert (first_names(page), page.get_by_role("searchbox").input_value()) == (order, "odd")
    assert page.locator("th[aria-sort=ascending] span").inner_text() == "Total"
    assert page.evaluate("scrollY") > 1000 and link.bounding_box()["y"] == pytest.approx(place, abs=2)


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("screen", 700), ("screen", 870), ("print", 640)])
def test_no_cell_of_the_table_is_clipped(page, long_report, media, width):
    page.set_viewport_size({"width": width, "height": 600})
    page.emulate_media(media=media)
    page.goto(long_report)
    sticking_out = """() => {
        const card = document.getElementById("students").getBoundingClientRect();
        const boxes = [...document.querySelectorAll("th, td")].map(cell => cell.getBoundingClientRect());
        return boxes.filter(box => box.right > card.right + 1 || box.bottom > card.bottom + 1).length;
    }"""
    assert page.evaluate(sticking_out) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_headings_are_printed_on_every_sheet_of_the_table(page, long_report):
    page.goto(long_report)
    # A PDF has glyphs rather than words, so a heading is known by a colour of its own.
    page.locator("thead span").first.evaluate("heading => heading.style.color = 'magenta'")
    streams = re.findall(rb"stream\n(x.*?)\nendstream", page.pdf(format="A4"), re.DOTALL)
    sheets_with_it = [stream for stream in streams if b"1 0 1 rg" in zlib.decompress(stream)]
    assert len(sheets_with_it) >= 4


def test_links_lead_to_a_student_to_their_line_and_back(page, report):
    page.goto(report)
    page.locator("#students").get_by_role("link", name="José Ibarra").click()
    assert page.locator(".grade").inner_text() == "95 / 100"
    page.get_by_role("link", name="stack.py, line 3").click()
    assert page.locator(":target").inner_text().strip() == "sorted(self.items)"
    page.get_by_role("link", name="Class report").click()
    assert page.url == report


def test_print_shows_what_the_screen_folds_away(page, report):
    page.goto(report)
    page.get_by_role("link", name="Wen Zhao").click()
    passed = page.locator("#public li").first
    assert not passed.evaluate("item => item.checkVisibility()")
    page.emulate_media(media="print")
    assert passed.evaluate("item => item.checkVisibility()")


def test_hostile_text_stays_text_and_fits_a_phone(page, tmp_path):
    students = ["a#b?c%41", "50% & <more>", "o'neil & co", "W" * 300]
    results = [hostile(student, HOSTILE + "W" * 300) for student in students]
    report = published(store_of(tmp_path, results, {"stack.py": f"1\n2\n{HOSTILE}".encode()}), results)
    page.set_viewport_size(PHONE)

    def check():
        assert "<script>window.pwned=1</script>" in page.locator("main").inner_text()
        assert page.evaluate("[window.pwned, document.images.length]") == [None, 0]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    for row, student in enumerate(students):
        page.goto(report)
        check()
        page.locator("tbody a").nth(row).click()
        assert page.locator("header .quiet").inner_text() == student
        check()


def test_the_policy_stops_a_script_that_got_into_a_page(browser, tmp_path):
    results = [graded("ada")]
    store = store_of(tmp_path, results)
    published(store, results)
    page = browser.new_page()
    for path in (store.root / "index.html", store.folder("ada") / "report.html"):
        path.write_bytes(path.read_bytes().replace(b"<main>", b"<main><script>window.pwned = 1</script>"))
        page.goto(path.as_uri())
        assert page.evaluate("[document.querySelectorAll('main script').length, window.pwned]") == [1, None]
    page.close()


def test_a_thousand_students(page, tmp_path):
    results = [
        graded(f"s{n:03}", name=f"Student{n} X", details={"release": suite("release", range(n % 5), actual=str(n % 7))})
        for n in range(1000)
    ]
    page.goto(published(new_store(tmp_path), results))
    page.locator("thead button").nth(1).click()
    totals = [int(text) for text in page.locator("tbody td:first-of-type").all_text_contents()]
    assert totals == [total for total in (60, 70, 80, 90, 100) for _ in range(200)]
    assert page.locator("#mistakes article").count() == 10
    page.locator("input").fill("s987")
    assert first_names(page) == ["Student987"]
