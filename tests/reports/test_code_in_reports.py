"""Code in messages is set as code, and calls and diffs keep every character."""

import sys

import pytest
from bs4 import BeautifulSoup
from helpers.page_fixtures import RUBRIC, banned, checked, graded, ungraded
from helpers.sample_results import adjustment

from harness.assignment.model import View
from harness.records import Failure
from harness.reports.pages.escaping import with_code
from harness.reports.pages.student_page import feedback_page
from harness.reports.terminal.failure import print_failure
from harness.reports.terminal.printer import Terminal
from harness.results.details import SuiteDetails

CALLS = "\n".join([*(f"row{n} = {['a  b'] * 30}" for n in range(37)), "for item in row0:", "    add(item)", "top()"])
DIFF = f"line 2:\n- total:··5↵\n+ total:·5→\n  {'same  words ' * 12}end"


def page_of(result, files=None):
    return BeautifulSoup(feedback_page(result, files or {}, RUBRIC, View.ALL), "html.parser")


def failing(failure, **fields):
    return graded("ada", details={"public": SuiteDetails(tests=(checked("test_top", failure),))}, **fields)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Call `top()`, not `a < b`.", "Call <code>top()</code>, not <code>a &lt; b</code>."),
        ("`<script>`<b>", "<code>&lt;script&gt;</code>&lt;b&gt;"),
        ("One ` alone,\nand ` another.", "One ` alone,\nand ` another."),
        ("```fenced```", "```fenced```"),
        ("`\\1 \x1b`", "<code>\\1 \\x1b</code>"),
    ],
)
def test_only_what_stands_between_backquotes_is_code(text, html):
    assert with_code(text) == html


def test_messages_are_set_as_code_and_what_people_wrote_is_left_alone():
    failure = Failure(message="See `m`.", actual="'`a`'", output="`o`")
    details = {"public": SuiteDetails(tests=(checked("test_top", failure),)), "style": banned("No `f`.", line=1)}
    page = page_of(graded("ada", details=details, name="`x`", notes=("Renamed `n`.",)), {"stack.py": b"# `s`\n"})
    assert [code.text for code in page.select("p > code, li > code:not(.id)")] == ["n", "m", "f", "f"]
    assert all(text in page.text for text in ("`x`", "'`a`'", "`o`", "# `s`"))


def test_a_page_keeps_the_calls_and_the_diff_whole():
    page = page_of(failing(Failure(call=CALLS, diff=DIFF)))
    assert page.select_one("dd.calls").text == CALLS
    assert page.select_one("dd.diff").text == f"{DIFF}\n"
    assert [page.select_one(f".diff .{side}").text for side in ("expected", "actual")] == DIFF.splitlines(True)[1:3]


def test_a_narrow_terminal_leaves_the_calls_fit_to_paste_and_the_diff_whole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TTY_COMPATIBLE", "0")  # No colours.
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_failure(Terminal(), Failure(call=CALLS, diff=DIFF))
    out = capsys.readouterr().out
    assert f"\n{CALLS}\n" in out
    assert [line[14:] for line in out.splitlines()[-4:]] == DIFF.splitlines()


@pytest.mark.parametrize(
    ("adjustments", "cards"),
    [
        ([], []),
        ([adjustment("extend", 2)], ["sum"]),
        ([adjustment("excuse")], ["sum"]),
        ([adjustment("set", 50, "total")], ["sum"]),
        ([adjustment("set", 5, "style")], ["sum", "style"]),
    ],
)
def test_a_student_with_no_submission_gets_no_empty_cards(adjustments, cards):
    page = page_of(ungraded("ada", adjustments, submitted=False))
    assert [section["id"] for section in page.find_all("section")] == cards
    assert bool(page.select("#sum a")) == ("style" in cards)
