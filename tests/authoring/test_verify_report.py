"""The output of `harness verify` fits a screen, and verify-report.txt has the rest."""

import textwrap

import pytest
from helpers.engine import make_assignment
from helpers.support import harness

from harness.authoring.verify_check import Check
from harness.authoring.verify_report import REPORT_FILE, shortened

ADVICE = ("Add a test for each:", "    equivalent: [it]")
NOTED = Check(True, "Fine.", ("A note.", "Another."))


def diffs(number, advice=ADVICE):
    lines = [line for bug in range(number) for line in (f"bug {bug}:", "  -old", "  +new", "")]
    return Check(False, "Bugs survive:", (*lines, *advice))


def height(checks):
    return sum(1 + len(check.details) for check in checks)


def test_what_fits_is_left_as_it_is():
    checks = [NOTED, diffs(2)]
    assert shortened(checks, height(checks)) == checks
    assert shortened(checks, height(checks) - 1) != checks


@pytest.mark.parametrize(("rows", "items"), [(3, 1), (10, 1), (11, 2), (14, 2), (15, 3)])
def test_whole_items_are_cut_and_the_advice_stays(rows, items):
    [check] = shortened([diffs(9)], rows)
    assert check.details == (*diffs(items, ()).details[:-1], f"... and {9 - items} more", *ADVICE)


def test_failed_checks_come_before_notes_and_share_the_room():
    checks = [NOTED, diffs(9), diffs(9, advice=()), NOTED]
    short = shortened(checks, 24)
    assert [check.summary for check in short] == [check.summary for check in checks]
    assert height(short) <= 24
    assert short[0].details == short[3].details == ()
    assert "... and 7 more" in short[1].details and "... and 7 more" in short[2].details


def test_notes_get_the_room_that_failures_leave():
    notes = Check(True, "Fine.", tuple(f"Note {number}." for number in range(30)))
    short = shortened([notes, diffs(1)], 11)
    assert short[0].details == ("Note 0.", "Note 1.", "... and 28 more")
    assert short[1] == diffs(1)


def test_a_plain_list_keeps_its_last_line_with_what_is_indented_under_it():
    failures = [f"  test_{number}: It failed." for number in range(30)]
    advice = ("  Add the line:", "      together: [test_a.py]")
    [check] = shortened([Check(False, "The reference fails:", (*failures, *advice))], 6)
    assert check.details == (*failures[:2], "... and 28 more", *advice)


def test_an_item_that_is_larger_than_the_screen_is_left_out():
    [check] = shortened([Check(False, "It failed:", ("word " * 1000,))], 20)
    assert check.details == ("... 1 not shown",)


def assignment(folder, free_tests):
    files = {
        "reference/work.py": "def double(number):\n    return number * 2\n",
        "public_tests/test_a.py": "from work import double\ndef test_it(): assert double(3) == 6\n",
        "public_tests/test_free.py": "".join(f"def test_free_{number}(): pass\n" for number in range(free_tests)),
    }
    return make_assignment(folder, files, ["work.py"]).root


@pytest.mark.slow
def test_the_report_has_what_the_screen_leaves_out_and_is_never_stale(tmp_path):
    report = assignment(tmp_path, 40) / REPORT_FILE
    for _ in ("first run", "from the cache"):
        output = harness("verify", cwd=tmp_path, status=1).stdout
        below_the_title = output.splitlines()[1:]
        assert sum(len(textwrap.wrap(line, 80)) or 1 for line in below_the_title) < 24
        assert f"All are in {REPORT_FILE}." in output
        assert output.count("passes with them") < 40 == report.read_text().count("passes with them")
        report.write_text("Edited")

    output = harness("verify", cwd=assignment(tmp_path, 1), status=1).stdout
    assert REPORT_FILE not in output
    assert not report.exists()


@pytest.mark.slow
def test_all_is_printed_if_the_report_cannot_be_written(tmp_path):
    (assignment(tmp_path, 40) / REPORT_FILE).mkdir()
    output = harness("verify", cwd=tmp_path, status=1).stdout
    assert output.count("passes with them") == 40
    assert REPORT_FILE not in output
