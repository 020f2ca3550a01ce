"""Reads the points off a rendered grade, as a student with a calculator would, and checks that they add up."""

import contextlib
import io
import re
from dataclasses import dataclass, field
from fractions import Fraction

from bs4 import BeautifulSoup

from harness.assignment.model import View
from harness.reports.pages.student_page import feedback_page, instructor_page
from harness.reports.terminal.one_grade import print_result
from harness.reports.terminal.printer import Terminal
from harness.results.store import Store
from harness.results.wording import PART_TITLES, points

TITLES = "|".join(PART_TITLES.values())
HEADING = re.compile(r"([\d.]+) / ([\d.]+)")
COST = re.compile(r"cost: (less than )?([\d.]+) point")
FUNCTION = re.compile(r"for ([\d.]+) / ([\d.]+) points")
REPLACED = re.compile(r"in place of the ([\d.]+) that grading gave")


@dataclass
class Shown:
    """A grade as one report shows it."""

    parts: list = field(default_factory=list)  # The text of each part with points, from its heading on.
    sum_rows: list = field(default_factory=list)  # A label and a number each, down to the total.


def read_page(page):
    soup = BeautifulSoup(page, "html.parser")
    shown = Shown(parts=[section.get_text() for section in soup.find_all("section", id=list(PART_TITLES))])
    for row in soup.select("table.sum tr"):
        shown.sum_rows.append((row.th.get_text(), row.select_one(".number").get_text().partition(" /")[0]))
    return shown


def read_terminal(text):
    above, _, below = text.partition("\nTotal: ")
    parts = [part for part in re.split(rf"^(?:{TITLES}): ", above, flags=re.M)[1:] if HEADING.match(part)]
    rows = [line.split(maxsplit=1) for line in below.splitlines()[1:]]
    return Shown(parts, [(label, number) for number, label in rows])


def printed(result, rubric, view=View.ALL):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        print_result(Terminal(), result, rubric, view)
    return out.getvalue()


def costs_in(text):
    return [Fraction(0 if tiny else number) for tiny, number in COST.findall(text)]


def check_part(text):
    """Returns what the part earned."""
    earned, possible = map(Fraction, HEADING.search(text).groups())
    if "This part had not been graded" in text:
        return earned
    graded = earned
    if "Set by hand" in text:
        graded = Fraction(REPLACED.search(text)[1])
    assert possible - sum(costs_in(text)) == graded, text
    if functions := [tuple(map(Fraction, pair)) for pair in FUNCTION.findall(text)]:
        assert tuple(map(sum, zip(*functions, strict=True))) == (graded, possible), text
    return earned


def check(shown, result):
    earned = [check_part(text) for text in shown.parts]
    # The numbers are those of grades.csv.
    parts = [part for part in result.parts.values() if part.earned is not None]
    assert earned == [Fraction(points(part.earned, part.possible)) for part in parts]
    if result.total is None:
        return
    rows = [(label, Fraction(number)) for label, number in shown.sum_rows if number != "-"]
    assert [number for _, number in rows[: len(earned)]] == earned
    so_far = 0
    for label, number in rows:
        if label in ("Sum of the parts", "Total"):
            assert number == so_far, rows
        else:
            so_far += number
    assert rows[-1] == ("Total", Fraction(points(result.total, result.possible)))


def check_every_report(result, rubric):
    check(read_page(instructor_page(result, {}, rubric, "index.html")), result)
    for view in View:
        check(read_page(feedback_page(result, {}, rubric, view)), result)
        check(read_terminal(printed(result, rubric, view)), result)


def check_results_folder(folder):
    store = Store.open(folder)
    results = store.read_all()
    assert any(result.total is not None and result.total < result.possible for result in results)
    for result in results:
        check_every_report(result, store.rubric)
