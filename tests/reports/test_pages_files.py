"""The files that `write_pages` and `harness feedback` write, read as text."""

from datetime import datetime, timezone
from fractions import Fraction
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from helpers.page_fixtures import (
    HOSTILE,
    RUBRIC,
    banned,
    checked,
    graded,
    hostile,
    own_tests,
    store_of,
    suite,
    ungraded,
)
from helpers.support import harness
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.assignment.model import View
from harness.records import Failure, Verdict
from harness.reports.pages.escaping import abridged
from harness.reports.pages.junit import junit_xml
from harness.reports.pages.results_pages import write_pages
from harness.reports.pages.student_page import feedback_page
from harness.results.details import SuiteDetails
from harness.results.model import Action, Adjustment, Cause, Hold
from harness.results.views import visible

NOON = datetime(2027, 3, 1, 12, tzinfo=timezone.utc)
FLAWED = {tier: suite(tier, {0}) for tier in ("public", "release", "secret")} | {"student_tests": own_tests(1)}


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(page.decode("utf-8"))
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.pieces.append(data)


def text_of(result, files=None, view=View.ALL):
    return Parsed(feedback_page(result, files or {}, RUBRIC, view)).text


def adjustment(action, **fields):
    return Adjustment(number=1, student="a", action=action, reason="the appeal", made_at=NOON, **fields)


def test_only_changed_or_absent_pages_are_written(tmp_path):
    results = [graded(name) for name in "abc"]
    store = store_of(tmp_path, results)
    write_pages(store, results, set())
    pages = {name: store.folder(name) / "report.html" for name in "abc"}
    for page in pages.values():
        page.write_text("old")
    (store.folder("c") / "junit.xml").unlink()
    write_pages(store, results, {"a"})
    assert [page.read_bytes() == b"old" for page in pages.values()] == [False, True, False]
    assert (store.folder("c") / "junit.xml").is_file()


@pytest.mark.parametrize("results", [[], [ungraded("a", submitted=False)], [ungraded("a")]])
def test_a_class_without_grades_has_a_report(tmp_path, results):
    write_pages(store_of(tmp_path, results), results, set())
    text = Parsed((tmp_path / "results/index.html").read_bytes()).text
    assert f"{len(results)} student" in text
    assert "Median" not in text


def test_a_page_shows_how_the_total_was_reached():
    result = graded("a", [adjustment(Action.ADD, amount=Fraction(5, 2))], {"style": banned()}, notes=("Renamed x.",))
    text = text_of(result)
    assert "Sum of the parts 90 Penalty for a banned construct -5 Bonus: the appeal +2.5 Total 87.5 / 100" in text
    assert "Renamed x." in text


def test_a_failure_shows_the_call_and_both_values_once_for_tests_that_fail_alike():
    text = text_of(graded("a", details={"public": suite("public", {0, 2})}))
    assert text.count("Call peek(public_only) Expected 'public_only' Actual None Where stack.py, line 3") == 1
    assert text.count("failed Title public_only") == 2


def test_a_finding_stands_beside_its_line_even_after_a_form_feed():
    text = text_of(graded("a", details={"style": banned(line=2)}), {"stack.py": b"one\x0c\r\ntwo\r\nthree\r\n"})
    assert "one\\x0c two banned sorted is banned three" in text


@pytest.mark.parametrize(
    ("name", "data", "remark"),
    [
        ("logo.png", b"\x89PNG\0", "This file is not text."),
        ("stack.py", b"", "This file is empty."),
        ("stack.py", b"x\n" * 5000, "Only the first 3000 of 5000 lines are shown."),
    ],
    ids=["binary", "empty", "long"],
)
def test_a_file_that_is_not_shown_whole_says_so(name, data, remark):
    assert remark in text_of(graded("a"), {name: data})


@pytest.mark.parametrize("text", ["x" * 100_000, "line\n" * 10_000], ids=["wide", "long"])
def test_long_text_keeps_both_ends_and_says_what_is_left_out(text):
    start, notice, end = abridged(f"first {text} last").partition(" characters left out)\n")
    kept, _, number = start.rpartition("\n(")
    assert kept.startswith("first") and end.endswith("last") and notice
    assert len(kept) + int(number) + len(end) == len(f"first {text} last")
    assert len(kept) + len(end) <= 4000


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.text(st.characters(exclude_characters="\r\n"), max_size=20))
@example(HOSTILE)
@example("\ud800")
def test_no_text_changes_the_markup(text):
    def page(words):
        files = {"stack.py": b"a\nb\nc " + words.encode("utf-8", "replace") + b"\n", f"{words}.py": b"pass"}
        return feedback_page(hostile(words, words), files, RUBRIC, View.ALL)

    assert Parsed(page(f"x{text}")).tags == Parsed(page("x")).tags
    assert page(f"x{text}").decode().replace("\n", "").replace("\u200c", "").replace("\u200d", "").isprintable()
    assert ElementTree.fromstring(junit_xml(hostile(text, text), RUBRIC)).get("tests") == "12"


def test_junit_has_a_case_for_each_test_and_true_counts():
    tests = (
        checked("test_ok"),
        checked("test_wrong", Failure(message="Not equal.", call="peek()", expected="3", actual="None")),
        checked("test_slow", verdict=Verdict.TIMED_OUT),
        checked("test_dropped", Failure(message="No."), weight="0"),
    )
    result = graded("a", details={"public": SuiteDetails(tests=tests), "style": banned()})
    root = ElementTree.fromstring(junit_xml(result, RUBRIC))
    public = root.find("testsuite[@name='public']")
    assert [[child.tag for child in case] for case in public.iter("testcase")] == [
        [],
        ["failure"],
        ["failure"],
        ["skipped"],
    ]
    assert public.find("testcase/failure").text == "Not equal.\nCall: peek()\nExpected: 3\nActual: None"
    assert public.find("properties/property[@name='earned']").get("value") == "6.67"
    assert root.find("testsuite[@name='style']/testcase/failure").text == "stack.py:3: sorted is banned"
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["15", "3", "0", None]
    assert public.get("skipped") == "1"


def test_junit_keeps_students_cases_apart():
    cases = []
    for student in ("a", "b"):
        root = ElementTree.fromstring(junit_xml(graded(student), RUBRIC))
        cases += [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(cases)) == len(cases) and ("b.grade", "submission is graded") in cases


def test_junit_gives_only_times_that_were_measured_and_may_be_seen():
    shown = visible(graded("a"), View.PUBLIC, RUBRIC)
    root = ElementTree.fromstring(junit_xml(shown, RUBRIC, {"public": 1200.5, "style": 0.25, "secret": 7}))
    times = [(element.tag, element.get("time")) for element in root.iter() if "time" in element.attrib]
    assert times == [
        ("testsuites", "1200.750"),
        ("testsuite", "1200.500"),
        ("testsuite", "0.250"),
        ("testcase", "0.250"),
    ]


@pytest.mark.parametrize(
    ("result", "tag"),
    [
        (ungraded("a", hold=Hold(cause=Cause.FAULT, reason="No display.")), "error"),
        (ungraded("a", submitted=False), "error"),
        (graded("a", [adjustment(Action.EXCUSE)], FLAWED), "skipped"),
    ],
)
def test_junit_neither_passes_nor_fails_a_student_without_a_grade(result, tag):
    root = ElementTree.fromstring(junit_xml(result, RUBRIC))
    assert [child.tag for child in root.find("testsuite[@name='grade']/testcase")] == [tag]
    assert root.get("failures") == "0"


@pytest.mark.parametrize(
    ("view", "shown"),
    [("public", ["public"]), ("release", ["public", "release"]), ("all", ["public", "release", "secret", "hint"])],
)
def test_feedback_holds_nothing_more_hidden_and_nobody_else(tmp_path, view, shown):
    hold = Hold(cause=Cause.GRADING, reason="Out of time in test_secret_only_1.")
    store_of(
        tmp_path,
        [graded("ines", details=FLAWED | {"style": banned()}, name="Ines Varga"), ungraded("tomas", hold=hold)],
    )
    done = harness("feedback", "--view", view, "--out", "back", "--junit", cwd=tmp_path)
    files = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "back").iterdir()}
    assert sorted(files) == ["ines.html", "ines.xml", "tomas.html", "tomas.xml"]
    everything = "".join(files.values())
    assert [tier for tier in ("public", "release", "secret", "hint") if f"{tier}_only" in everything] == shown
    assert "tomas" not in files["ines.html"] + files["ines.xml"]
    assert "Varga" not in files["tomas.html"] + files["tomas.xml"]
    assert (
        "index.html" not in everything and "<script" not in everything and 'class="warning"' not in files["ines.html"]
    )
    assert "Wrote 2 pages" in done.stdout and "- tomas" in done.stdout


def test_feedback_names_earlier_files_that_may_show_more(tmp_path):
    store_of(tmp_path, [graded("ines", details=FLAWED), graded("../up")])
    harness("feedback", "--view", "all", "--out", "back", "--junit", cwd=tmp_path)
    (tmp_path / "back/mine.html").write_text("<p>Not feedback.")
    done = harness("feedback", "--view", "public", "--out", "back", cwd=tmp_path)
    assert "secret_only" not in (tmp_path / "back/ines.html").read_text(encoding="utf-8")
    assert "- ines.xml" in done.stdout and "mine.html" not in done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["back", "results"]


@pytest.mark.parametrize(
    ("out", "cause"),
    [("results", "instructor's own"), ("site/index.html", "is a file"), ("site", "would be overwritten")],
)
def test_feedback_refuses_a_folder_where_it_would_do_harm(tmp_path, out, cause):
    store_of(tmp_path, [graded("ada"), graded("index")])
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("Mine")
    assert cause in harness("feedback", "--view", "public", "--out", out, cwd=tmp_path, status=2).stderr
    assert [(path.name, path.read_text()) for path in (tmp_path / "site").iterdir()] == [("index.html", "Mine")]
