"""Rosters that are Excel workbooks."""

from datetime import datetime

import pytest
from helpers.intake_samples import workbook

from harness.errors import InputError
from harness.intake.roster.roster import Roster


@pytest.fixture
def load(tmp_path):
    def load(*sheets, **options):
        (tmp_path / "class.xlsx").write_bytes(workbook(*sheets, **options))
        return Roster(tmp_path / "class.xlsx")

    return load


def test_an_id_is_read_as_the_sheet_shows_it_but_never_shortened(load):
    cells = {
        "00417": "00417",
        "418": 418.0,
        "00419": (419, "00000"),
        "1234567": (1234567, "00000"),
        "S0042": (42, '"S"0000'),
        "012-34": (1234, "000\\-00"),
        "4210": (4210, "#,##0"),
        "4220": (4220, "0.00"),
        "202712345678901": (202712345678901, "0.00E+00"),
    }
    roster = load([["Spring class"], [], [None, "Student ID"], *([None, cell] for cell in cells.values())])
    assert [row.id for row in roster.students] == list(cells)


def test_groups_may_be_numbers_or_merged_cells(load):
    rows = [["ID", "Group"], ["a", 1.1], ["b"], ["c", (1.1, "0.00")], ["d", 11], ["e"]]
    roster = load(rows, edit=lambda sheet: sheet.merge_cells("B2:B3"))
    assert [row.group for row in roster.students] == ["1.1", "1.1", "1.10", "11", ""]


def test_times_are_read_whatever_their_format_shows(load):
    time = datetime(2027, 3, 2, 23, 59)
    midnight = datetime(2027, 3, 2)
    rows = [["ID", "Submitted at"], ["a", (time, "mm-dd-yy")], ["b", (midnight, "d/m/yy h:mm")], ["c", str(time)]]
    assert load(rows).times() == {2: time, 3: midnight, 4: time}


def test_sheets_that_are_hidden_or_list_nobody_are_passed_over(load):
    sheets = [["Notes"]], [["ID"], ["ada"]], [["ID"], ["gone"]]
    roster = load(*sheets, edit=lambda sheet: setattr(sheet, "sheet_state", "hidden"))
    assert [row.id for row in roster.students] == ["ada"]


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ([[]], "is empty"),
        ([[["Name", "Mark"], ["Ada", 3]]], "no id column.*It starts: Name, Mark"),
        ([[["ID"], ["ada"]], [["ID"], ["bo"]]], "several sheets: 'Sheet1', 'Sheet2'"),
        ([[["ID"], [2027123456789010]]], "class.xlsx:2: the id .* has been rounded"),
        ([[["ID"], [(datetime(2027, 3, 1), "d-mmm")]]], "turned an id into the date 2027-03-01"),
        ([[["ID"], ["=B2&C2"]]], "=B2&C2 is a formula without a value"),
        ([[["ID", "Submitted at"], ["ada", "=NOW()"]]], "is a formula without a value"),
        ([[["ID", "Submitted at"], ["ada", (datetime(2027, 3, 2), "yyyy-mm-dd")]]], "has no time of day"),
    ],
)
def test_a_workbook_that_cannot_be_trusted(load, sheets, cause):
    with pytest.raises(InputError, match=cause):
        load(*sheets).times()
