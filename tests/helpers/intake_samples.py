"""A small assignment, archives made in memory, and one class in each LMS's layout and gradebook."""

import io
import tarfile
import warnings
import zipfile
from dataclasses import replace
from datetime import datetime, timezone
from typing import NamedTuple

from harness.assignment.model import Assignment, Deadline, Limits, Rubric, StudentTestsRule
from harness.intake.collect import collect
from helpers.support import write_tree

STACK = b"def size(items):\n    return len(items)\n"
OTHER = b"def size(items):\n    return 0\n"
TESTS = b"from stack import size\n"
CARD = b"SUITS = 4\n"
WORK = {"stack.py": STACK, "student_tests.py": TESTS}
DEADLINE = Deadline(datetime(2027, 3, 1, 23, 59, tzinfo=timezone.utc), "UTC")


def make_assignment(folder, submitted=("stack.py",), reference=(), **rules):
    """Provides card.py, and asks for `submitted` and student_tests.py."""
    write_tree(folder / "reference", {**WORK, "card.py": CARD, **dict(reference)})
    limits = replace(Limits(), file_mb=0.1, unpacked_mb=2)
    rubric = Rubric("Stack Lab", ("card.py",), tuple(submitted), student_tests=StudentTestsRule(1), limits=limits)
    return Assignment(folder, replace(rubric, **rules))


def read_class(folder, files, roster, **rules):
    """The intake of a zip of these files with this roster, which may be a workbook's bytes."""
    write_tree(folder, {"class.zip": zipped(files), "roster.csv": roster})
    return collect([folder / "class.zip"], make_assignment(folder / "lab", **rules), folder / "roster.csv")


def states(intake):
    """By id: 1 and 2 for the two versions of stack.py, 0 for none."""
    versions = {STACK: 1, OTHER: 2, None: 0}
    return {
        s.student: "held" if s.held else "missing" if s.missing else versions[s.files.get("stack.py")]
        for s in intake.submissions
    }


def workbook(*sheets, edit=lambda sheet: None):
    """An .xlsx file with these lists of rows. A pair is a value and its number format. `edit` gets the last sheet."""
    import openpyxl

    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for line, row in enumerate(rows, start=1):
            for column, value in enumerate(row, start=1):
                cell = sheet.cell(line, column)
                cell.value, cell.number_format = value if isinstance(value, tuple) else (value, "General")
    edit(sheet)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` may be pairs, to repeat a name. A str in place of the bytes makes a link."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, data in files.items() if isinstance(files, dict) else files:
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o120777 if isinstance(data, str) else 0o100644) << 16
            archive.writestr(member, data, method)
    return buffer.getvalue()


def encrypted(files):
    """A zip of one file whose flags say that it needs a password."""
    data = bytearray(zipped(files))
    data[6] |= 1
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def tarred(files, compression="gz", link=tarfile.SYMTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = link, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


class Person(NamedTuple):
    first: str
    last: str
    login: str
    number: int  # The LMS's own.
    sid: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    def id_in(self, system):
        return {"blackboard": self.login, "gradescope": self.sid}.get(system, str(self.number))


ADA = Person("Ada", "Quill", "a_quill", 4101, "00417")
BO = Person("Bö", "O'Neil-Łuk", "boneil", 4102, "00418")
CY = Person("=SUM(1)", "[red]Reyes&amp;", "creyes", 4103, "4101")  # His student number is Ada's number in the LMS.
DI = Person("Di", "Moss", "dmoss", 4104, "00420")
PEOPLE = (ADA, BO, CY, DI)
SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")


def _canvas(person, files):
    name = "".join(char for char in (person.last + person.first).lower() if char.isalnum())
    return {f"{name}_{person.number}_{880000 + n}_{file}": data for n, (file, data) in enumerate(files.items())}


def _blackboard(person, files):
    start = f"Lab_3 Stacks_{person.login}_attempt_2027-03-01-21-15-07"
    receipt = f"Name: {person.name} ({person.login})\nAssignment: Lab_3 Stacks\n".encode()
    return {f"{start}.txt": receipt, **{f"{start}_{file}": data for file, data in files.items()}}


def gradescope_record(number, *people):
    submitters = "".join(
        f'  - :name: "{person.name}"\n    :sid: {person.sid}\n    :email: {person.login}@example.edu\n'
        for person in people
    )
    return f"submission_{number}:\n  :submitters:\n{submitters}  :created_at: 2027-03-02 02:15:07.123456000 Z\n"


def download(system, work):
    """The files of a download, given each person's own."""
    files = {}
    for person, theirs in work.items():
        files |= {
            "canvas": _canvas(person, theirs),
            "moodle": under(f"{person.name}_{person.number}_assignsubmission_file_", theirs),
            "blackboard": _blackboard(person, theirs),
            "brightspace": under(f"{person.number}-204113 - {person.name} - Mar 1, 2027 915 PM", theirs),
            "gradescope": under(f"assignment_7_export/submission_9{person.number}", theirs),
        }[system]
    if system == "brightspace":
        files["index.html"] = b"<html></html>"
    if system == "gradescope":
        records = "".join(gradescope_record(f"9{person.number}", person) for person in work)
        files["assignment_7_export/submission_metadata.yml"] = f"---\n{records}".encode()
    return files


COLUMNS = {"canvas": "Lab 3", "moodle": "Grade", "blackboard": "Lab 3", "brightspace": "Lab 3"}
_GRADEBOOKS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (55011),Lab 3 (55012),Final Score\n"
        ",,,,,Manual Posting,Manual Posting,\n"
        "    Points Possible,,,,,10.00,50.00,(read only)\n",
        '"{p.last}, {p.first}",{p.number},{p.sid},{p.login},CS2-01,9.50,{mark},95.00\n',
    ),
    "moodle": (
        '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n',
        '"Participant {p.number}","{p.name}",{p.login}@example.edu,Submitted,{mark},50.00,Yes,-,-,"One\n""two"""\n',
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Lab 3 [Total Pts: 50 Score] |481516"\r\n',
        '"{p.last}"\t"{p.first}"\t"{p.login}"\t"{p.sid}"\t"{mark}"\r\n',
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:50 Weight:10>,"
        "End-of-Line Indicator\r\n",
        "#{p.sid},#{p.login},{p.last},{p.first},{mark},#\r\n",
    ),
}


def gradebook_text(system, marks=("",) * 4):
    """An export of PEOPLE, with a column that is out of 50."""
    header, row = _GRADEBOOKS[system]
    return header + "".join(row.format(p=person, mark=mark) for person, mark in zip(PEOPLE, marks, strict=True))


def gradebook(system, marks=("",) * 4):
    return gradebook_text(system, marks).encode("utf-16" if system == "blackboard" else "utf-8")
