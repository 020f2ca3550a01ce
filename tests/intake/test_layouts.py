"""Whose files are whose: the LMS layouts, folders of submissions, and single submissions."""

import os
from datetime import datetime, timezone
from pathlib import Path

import pytest
from helpers.intake_samples import (
    ADA,
    BO,
    CY,
    OTHER,
    STACK,
    SYSTEMS,
    TESTS,
    WORK,
    download,
    gradescope_record,
    make_assignment,
    states,
    tarred,
    under,
    zipped,
)
from helpers.support import write_tree
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import InputError
from harness.files import read_files
from harness.intake.collect import collect

SECOND = {"stack.py": OTHER, "student_tests.py": TESTS}
TWO = {**under("ada", WORK), **under("bo", SECOND)}


@pytest.fixture
def take(tmp_path):
    assignment = make_assignment(tmp_path / "assignment")

    def take(files, *sources, roster=None):
        """Write the files, and read `sources`, or else the first name among the files."""
        write_tree(tmp_path, {**files, **({"roster.csv": roster} if roster else {})})
        paths = [tmp_path / name for name in sources or [next(iter(files)).split("/")[0]]]
        return collect(paths, assignment, tmp_path / "roster.csv" if roster else None, [tmp_path / "in/results"])

    return take


FORMS = {
    "unpacked": lambda files: under("in", files),
    "wrapped": lambda files: {**under("in/Lab 3", files), "in/.DS_Store": b""},
    "zipped": lambda files: {"in.zip": zipped(files)},
    "zipped again": lambda files: {"in.zip": zipped({**under("Lab 3", files), "__MACOSX/Lab 3/._x": b""})},
    "a zip in a folder": lambda files: {"in/x.zip": zipped(files)},
    "tarred": lambda files: {"in.tar.gz": tarred(files)},
    "no extension": lambda files: {"in": zipped(files)},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_layout_in_each_form(take, system, form):
    work = {ADA: WORK, BO: {"work.zip": zipped(under("lab", SECOND))}, CY: {"work.zip": b"damaged"}}
    intake = take(FORMS[form](download(system, work)))
    assert system in intake.layout.lower()
    assert states(intake) == {ADA.id_in(system): 1, BO.id_in(system): 2, CY.id_in(system): "held"}
    assert [s.files for s in intake.submissions if not s.held] == [WORK, SECOND]
    assert intake.unmatched == ()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_download_of_one_with_strays(take, system):
    files = download(system, {ADA: WORK})
    top = "assignment_7_export/" if system == "gradescope" else ""
    intake = take(under("in", {**files, f"{top}stack.py": OTHER, f"{top}notes/a.txt": b""}))
    assert states(intake) == {ADA.id_in(system): 1}
    assert [text.partition(":")[0] for text in intake.unmatched] == [f"in/{top}notes", f"in/{top}stack.py"]


@pytest.mark.parametrize("system", SYSTEMS[:4])
def test_a_download_named_by_a_shell_pattern(take, system):
    files = under("in", download(system, {ADA: WORK, BO: SECOND}))
    intake = take(files, *{"/".join(name.split("/")[:2]) for name in files})
    assert states(intake) == {ADA.id_in(system): 1, BO.id_in(system): 2}


@pytest.mark.parametrize(
    ("system", "name", "time"),
    [
        ("canvas", "quillada", None),
        ("moodle", "Ada Quill", None),
        ("blackboard", "Ada Quill", datetime(2027, 3, 1, 21, 15, 7)),
        ("brightspace", "Ada Quill", datetime(2027, 3, 1, 21, 15)),
        ("gradescope", "Ada Quill", datetime(2027, 3, 2, 2, 15, 7, 123456, timezone.utc)),
    ],
)
def test_names_and_times_are_the_downloads_own(take, system, name, time):
    (ada,) = take(under("in", download(system, {ADA: WORK}))).submissions
    assert (ada.name, ada.submitted_at, ada.marked_late) == (name, time, False)


BB, D2L = "Lab_{}_attempt_2027-03-{}-09-00-00{}", "51877-204113 - Ada Quill - {}"
DOWNLOADS = {
    "Canvas: a text entry": (
        {"quill_4101_text.html": b"", "moss_4104_88_stack-1.py": STACK},
        {"4101": "held", "4104": 1},
    ),
    "Canvas: twins": ({"quill_4101_87_stack.py": OTHER, "quill_4104_88_stack.py": STACK}, {"4101": 2, "4104": 1}),
    "Canvas: anonymous": (
        {"anon_x7Kq2_87_stack.py": OTHER, "LATE_anon_p9Zr4_88_stack.py": STACK},
        {"x7Kq2": 2, "p9Zr4": 1},
    ),
    "Canvas: two candidates": ({"quill_4101_87_stack.py": OTHER, "quill_4101_88_stack-1.py": STACK}, {"4101": "held"}),
    "Canvas: a name that poses": (
        {"moss_4104_88_quill_4101_89_stack.py": OTHER, "quill_4101_87_stack.py": STACK},
        {"4101": 1, "4104": 0},
    ),
    "Moodle: flat, with text": (
        {"A Q_31_assignsubmission_file_stack.py": STACK, "A Q_31_assignsubmission_onlinetext_/onlinetext.html": b""},
        {"31": 1},
    ),
    "Moodle: blind": ({"Participant_31_assignsubmission_file/src/stack.py": STACK}, {"31": 1}),
    "Moodle: text only": ({"A Q_31_assignsubmission_onlinetext/onlinetext.html": b""}, {"31": "held"}),
    "Blackboard: attempts": (
        {BB.format("ada", "01", "_stack.py"): OTHER, BB.format("ada", "02", "_stack.py"): STACK},
        {"ada": 1},
    ),
    "Blackboard: attempts are not mixed": (
        {BB.format("ada", "01", "_stack.py"): OTHER, BB.format("ada", "02", "_student_tests.py"): TESTS},
        {"ada": 0},
    ),
    "Blackboard: a last attempt without files": (
        {BB.format("ada", "01", "_stack.py"): OTHER, BB.format("ada", "02", ".txt"): b""},
        {"ada": "held"},
    ),
    "Blackboard: no receipts": (
        {BB.format("3_a_q", "01", "_stack.py"): STACK, BB.format("3_bo", "01", "_stack.py"): OTHER},
        {"a_q": 1, "bo": 2},
    ),
    "Blackboard: Dutch, with a mangled name": (
        {
            "Lab_s_ada_poging_2027-03-01-09-00-00.txt": b"Naam: Ada (s_ada)\r\n\r\nBestanden:\r\n"
            b"\tOorspronkelijke bestandsnaam: stack (1).py\r\n\tBestandsnaam: 9f3c2a.py\r\n",
            "9f3c2a.py": STACK,
        },
        {"s_ada": 1},
    ),
    "Blackboard: a comment claims another's file": (
        {
            BB.format(
                "bo", "01", ".txt"
            ): f"Name: Bo (bo)\n\tA: stack.py\n\tB: {BB.format('ada', '01', '_stack.py')}".encode(),
            BB.format("ada", "01", "_stack.py"): STACK,
        },
        {"ada": 1, "bo": "held"},
    ),
    "Brightspace: 115 is before 1005": (
        {D2L.format("Mar 2, 2027 115 PM - stack.py"): OTHER, D2L.format("Mar 2, 2027 1005 PM - stack.py"): STACK},
        {"51877": 1},
    ),
    "Brightspace: April is after March": (
        {D2L.format("Mar 30, 2027 115 PM/stack.py"): OTHER, D2L.format("Apr 2, 2027 1205 AM/stack.py"): STACK},
        {"51877": 1},
    ),
    "Brightspace: unknown months": (
        {D2L.format("2 kesä 2027 1315/stack.py"): OTHER, D2L.format("2 heinä 2027 1315/stack.py"): STACK},
        {"51877": "held"},
    ),
    "Brightspace: one unknown month": ({D2L.format("2 kesä 2027 1315/stack.py"): STACK}, {"51877": 1}),
    "Gradescope: a group, and a newer inactive submission": (
        {
            "submission_metadata.yml": (
                gradescope_record(1, ADA, BO) + "  :history:\n  - :id: 2\n    :submitters: []\n"
            ).encode(),
            "submission_1/stack.py": STACK,
            "submission_2/stack.py": OTHER,
        },
        {"00417": 1, "00418": 1},
    ),
    "Gradescope: marks between the records": (
        {
            "submission_metadata.yml": (
                f"{gradescope_record(1, ADA)}  :output: |+\n    ...\n\n...\r\n---\n{gradescope_record(2, BO)}...\n"
            ).encode(),
            "submission_1/stack.py": STACK,
            "submission_2/stack.py": OTHER,
        },
        {"00417": 1, "00418": 2},
    ),
    "Gradescope: two people with one sid": (
        {
            "submission_metadata.yml": (
                gradescope_record(1, ADA) + gradescope_record(2, BO._replace(sid=ADA.sid))
            ).encode(),
            "submission_1/stack.py": STACK,
            "submission_2/stack.py": OTHER,
        },
        {"a_quill@example.edu": 1, "boneil@example.edu": 2},
    ),
    "Gradescope: no sid, no folder": (
        {
            "submission_metadata.yml": (gradescope_record(1, ADA._replace(sid="")) + gradescope_record(2, BO)).encode(),
            "submission_1/stack.py": STACK,
        },
        {"a_quill@example.edu": 1, "00418": "held"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), DOWNLOADS.values(), ids=DOWNLOADS)
def test_quirks_of_downloads(take, files, expected):
    assert states(take({"in.zip": zipped(files)})) == expected


def test_canvas_marks_late_without_a_time(take):
    (ada,) = take({"in/quill_LATE_4101_87_stack.py": STACK}).submissions
    assert (ada.marked_late, ada.submitted_at) == (True, None)


BOTH = {"ada": 1, "bo": 2}
HANDOUT = {"rubric.yaml": b"", "grader/stack.py": OTHER, "public_tests/test_a.py": b"", **WORK}
SHAPES = {
    "a class": (under("in", TWO), BOTH),
    "archives and folders": ({"in/ada.tar.gz": tarred(WORK), **under("in/bo", SECOND)}, BOTH),
    "clones": (under("in", {**TWO, "ada/.git/HEAD": b"", "bo/.git/HEAD": b"", ".git/HEAD": b""}), BOTH),
    "named for the lab": ({f"in/stack-lab-{n}/stack.py": STACK for n in "ab"}, {"stack-lab-a": 1, "stack-lab-b": 1}),
    "a zipped class": ({"x.zip": zipped(TWO)}, BOTH),
    "a zipped, wrapped class": ({"x.zip": zipped(under("y/z", TWO))}, BOTH),
    "a wrapped class": (under("in/lab3-submissions", TWO), BOTH),
    "a zip of zips": ({"x.zip": zipped({"ada.zip": zipped(WORK), "bo.zip": zipped(SECOND)})}, BOTH),
    "different files each": ({"in/ada/stack.py": STACK, "in/bo/student_tests.py": TESTS}, {"ada": 1, "bo": 0}),
    "short ids": ({f"in/{name}/stack.py": STACK for name in ("1", "2")}, {"1": 1, "2": 1}),
    "ids like a project's folders": (
        {f"in/{n}/stack.py": STACK for n in ("old", "new", "copy")},
        dict.fromkeys(("old", "new", "copy"), 1),
    ),
    "dated zips are not Canvas's": (
        {f"in/{n}_2027_3_1.zip": zipped(WORK) for n in "ab"},
        {"a_2027_3_1": 1, "b_2027_3_1": 1},
    ),
    "a class of one": (under("in/ada", WORK), {"ada": 1}),
    "a class of one archive": ({"in/ada.zip": zipped(under("lab", WORK))}, {"ada": 1}),
    "a class of one, wrapped inside": (under("in/ada/project", WORK), {"ada": 1}),
    "a class of one, with two versions": ({"in/ada/a/stack.py": STACK, "in/ada/b/stack.py": OTHER}, {"ada": "held"}),
    "a zipped class of one": ({"class.zip": zipped(under("ada", WORK))}, {"ada": 1}),
    "a stray beside a class": (under("in", {**TWO, "stack.py": OTHER}), BOTH),
    "a stray beside a class of one": (under("in", {**under("ada", WORK), "stack.py": OTHER}), {"ada": 1}),
    "results among the class": (under("in", {**TWO, "results/students/cy/files/stack.py": STACK}), BOTH),
    "older results": (under("in", {**TWO, "r/grades.csv": b"", "r/students/cy/files/stack.py": STACK}), BOTH),
    "an empty archive": (under("in", {**TWO, "cy.zip": zipped({})}), {**BOTH, "cy": "missing"}),
    "none of the files": (under("in", {**TWO, "cy/essay.pdf": b""}), {**BOTH, "cy": 0}),
    "one id, same work": (under("in", {**TWO, "ada.zip": zipped(WORK)}), BOTH),
    "one id, different work": (under("in", {**TWO, "ada.zip": zipped(SECOND)}), {**BOTH, "ada": "held"}),
    "ids that differ in case": ({"x.zip": zipped({**TWO, "Ada/stack.py": OTHER})}, {**BOTH, "Ada": 2}),
    "a path that climbs into another's folder": ({"x.zip": zipped({**TWO, "bo/../ada/stack.py": OTHER})}, BOTH),
    "a student's zip posing as a download": (
        under("in", {**TWO, "cy.zip": zipped({"x_4101_88_stack.py": OTHER})}),
        {**BOTH, "cy": 0},
    ),
    "downloads in a folder of folders": (under("in", {**TWO, "s2/x_4101_88_stack.py": OTHER}), {**BOTH, "s2": "held"}),
    "a submission": (under("ada", WORK), {"ada": 1}),
    "a submission's zip": ({"ada.zip": zipped(under("anything", WORK))}, {"ada": 1}),
    "a zip of the own folder": ({"ada.zip": zipped(under("ada", WORK))}, {"ada": 1}),
    **{
        f"wrapped in {name}": (under(f"ada/{name}", WORK), {"ada": 1})
        for name in ("src", "hw3", "StackLab-main", "ada")
    },
    "a clone with a wrapper": ({**under("ada/anything", WORK), "ada/.git/HEAD": b""}, {"ada": 1}),
    "src and tests": ({"ada/src/stack.py": STACK, "ada/tests/student_tests.py": TESTS}, {"ada": 1}),
    "two versions": ({"ada/v1/stack.py": STACK, "ada/final/stack.py": OTHER}, {"ada": "held"}),
    "a copy in a folder": (under("ada", {**WORK, "monday/stack.py": OTHER}), {"ada": "held"}),
    "a handout with its own zip": (under("ada", {**HANDOUT, "to send.zip": zipped(WORK)}), {"ada": 1}),
    "a zipped handout": ({"ada.zip": zipped(under("anything", HANDOUT))}, {"ada": 1}),
    "data named like Canvas's": (under("ada", {**WORK, "case_1_2_in.txt": b"", "case_2_2_in.txt": b""}), {"ada": 1}),
    "a bomb": ({"ada.tgz": tarred({**WORK, "zeros": bytes(2**22)})}, {"ada": "held"}),
}


@pytest.mark.parametrize(("files", "expected"), SHAPES.values(), ids=SHAPES)
def test_a_class_is_told_from_a_submission(take, files, expected):
    assert states(take(files)) == expected


def test_an_empty_folder_is_missing_and_strays_are_reported(take, tmp_path):
    (tmp_path / "in/cy").mkdir(parents=True)
    intake = take(under("in", {**TWO, "stack.py": OTHER, ".di/stack.py": STACK, ".DS_Store": b""}))
    assert states(intake) == {**BOTH, "cy": "missing"}
    assert [text.partition(":")[0] for text in intake.unmatched] == ["in/.di", "in/stack.py"]


@pytest.mark.parametrize(
    ("files", "sources", "expected"),
    [
        (TWO, ["ada", "bo", "ada"], BOTH),
        (TWO, ["ada/stack.py", "ada/student_tests.py"], {"ada": 1}),
        ({**TWO, "stack.py": OTHER, "cy.zip": b"cut"}, ["ada", "bo", "cy.zip", "stack.py"], {**BOTH, "cy": "held"}),
        ({**under("ada/thing", WORK), **under("bo", SECOND)}, ["ada", "bo"], BOTH),
        ({**under("a", TWO), **under("b/cy", WORK)}, ["a", "b"], {**BOTH, "cy": 1}),
        ({**under("a", TWO), **under("b/bo", WORK)}, ["a", "b"], {"ada": 1, "bo": "held"}),
        ({"a/q_4101_99_stack.py": STACK, "b/q_4101_88_stack.py": OTHER}, ["a", "b"], {"4101": 1}),
        (
            {f"a/{BB.format('ada', '01', '_stack.py')}": OTHER, f"b/{BB.format('ada', '02', '_stack.py')}": STACK},
            ["a", "b"],
            {"ada": 1},
        ),
        ({"r/ada/result.json": b"", "r/ada/files/stack.py": STACK}, ["r/ada/files"], {"ada": 1}),
        ({}, ["assignment/reference"], {"reference": 1}),
    ],
)
def test_several_sources(take, files, sources, expected):
    assert states(take(files, *sources)) == expected


@pytest.mark.parametrize(("folder", "expected"), [("in", BOTH), ("in/ada", {"ada": 1})])
def test_the_working_directory_as_the_source(tmp_path, monkeypatch, folder, expected):
    write_tree(tmp_path / "in", TWO)
    assignment = make_assignment(tmp_path / "in/lab")
    before = read_files(tmp_path)
    monkeypatch.chdir(tmp_path / folder)
    assert states(collect([Path(".")], assignment)) == expected
    assert read_files(tmp_path) == before


@pytest.mark.parametrize(
    ("files", "source", "cause"),
    [
        ({}, "nowhere", "no such file"),
        ({"in/.DS_Store": b""}, "in", "no submission"),
        ({"list.csv": b"id\n"}, "list.csv", "not a folder, an archive"),
        ({"x.zip": zipped(TWO)[:200]}, "x.zip", "damaged or incomplete"),
        ({}, "assignment", "assignment's own folder"),
        ({"in/ada/tree.py": b"", "in/bo/tree.py": b""}, "in", "--assignment"),
        ({"in/submission_metadata.yml": b"a: [", "in/submission_1/stack.py": STACK}, "in", "cannot be read"),
    ],
)
def test_a_source_that_cannot_be_used(take, files, source, cause):
    with pytest.raises(InputError, match=cause):
        take(files, source)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_linked_student_folder_is_held_unless_it_is_named(take, tmp_path):
    write_tree(tmp_path, {**under("in", TWO), **under("elsewhere", WORK)})
    (tmp_path / "in/cy").symlink_to(tmp_path / "elsewhere")
    assert states(take({}, "in")) == {**BOTH, "cy": "held"}
    assert states(take({}, "in/cy")) == {"cy": 1}


def test_a_name_in_utf_8_without_the_flag(take):
    data = zipped({"in/XXX/stack.py": STACK, "in/bo/stack.py": OTHER}).replace(b"XXX", "e\u0301".encode())
    assert states(take({"x.zip": data})) == {"é": 1, "bo": 2}


GROUPS = "id,name,group\n4101,Ada Quill,Team 1\n4102,Bo Neil,Team 1\n4103,Cy Reyes,Team 2\n"
SHARED = {"4101": 1, "4102": 1, "4103": "missing"}
TWINS = "Username,First Name,Last Name,ID\nq1,Ada,Quill,{}\nq2,Ada,Quill,\n"
ROSTERS = {
    "missing": (TWO, "Username\nADA\nbo\ncy\n", {**BOTH, "cy": "missing"}),
    "not on it": (TWO, "Username\nada\n", BOTH),
    "lost zeros": ({"00417/stack.py": STACK}, "id\n417\n418\n", {"00417": 1, "418": "missing"}),
    "the column that the folders use": (
        TWO,
        "id,email,login\n1,a@x.edu,ada\n2,bo@x.edu,\n3,c@x.edu,cy\n",
        {**BOTH, "cy": "missing"},
    ),
    "folders named for people": ({"Ada Quill/stack.py": STACK}, 'id,name\n1,"Quill, Ada"\n', {"Ada Quill": 1}),
    "two folders for one row": (
        {**TWO, "a@x.edu/stack.py": OTHER},
        "login,email\nada,a@x.edu\n",
        {"a@x.edu": "held", "bo": 2},
    ),
    "it tells a wrapper from a student": (under("src", WORK), "id\nsrc\n", {"src": 1}),
    "clones": (
        {"lab-3-ada-q/stack.py": STACK, "lab-3-q-1/stack.py": OTHER},
        '"identifier","github_username","github_id","name","group_name"\n"7","ada-q","91","Ada"\n"8","q","92","Q"\n"9","","",""\n',
        {"lab-3-ada-q": 1, "lab-3-q-1": 2, "9": "missing"},
    ),
    "a group's clone": ({"lab-3-team-1/stack.py": STACK}, GROUPS, SHARED),
    "a group's folder": ({"Team 1/stack.py": STACK}, GROUPS, SHARED),
    "a Canvas group": ({"team1_4102_88_stack.py": STACK}, GROUPS, SHARED),
    "a Canvas group's sender from outside it": ({"team1_4103_88_stack.py": STACK}, GROUPS, {**SHARED, "4103": 1}),
    "a Canvas group with underscores": ({"team_1_4102_88_stack.py": STACK}, GROUPS, SHARED),
    "a Moodle group whose id is a student's": ({"Team 1_4103_assignsubmission_file/stack.py": STACK}, GROUPS, SHARED),
    "an older Moodle group": ({"Team 1-Ada Quill_4101_assignsubmission_file_/stack.py": STACK}, GROUPS, SHARED),
    "older Moodle members with their own copies": (
        {
            "Team 1-Ada Quill_4101_assignsubmission_file_/stack.py": STACK,
            "Team 1-Bo Neil_4102_assignsubmission_file_/stack.py": OTHER,
        },
        GROUPS,
        {**SHARED, "4102": 2},
    ),
    "a Blackboard group": ({BB.format("Team 1", "01", "_stack.py"): STACK}, GROUPS, SHARED),
    "a Brightspace group's latest": (
        {
            "4101-9 - Team 1 - Ada Quill - Mar 1, 2027 115 PM/stack.py": OTHER,
            "4102-9 - Team 1 - Bo Neil - Mar 1, 2027 215 PM/stack.py": STACK,
        },
        GROUPS,
        SHARED,
    ),
    "a tutorial group shares nothing": ({"quillada_4101_88_stack.py": STACK}, GROUPS, {**SHARED, "4102": "missing"}),
    "a namesake with another Canvas id": (
        {"quillada_4101_88_stack.py": STACK, "neilbo_999_89_stack.py": OTHER},
        GROUPS,
        {**SHARED, "4102": "missing", "999": 2},
    ),
    "Brightspace twins": ({D2L.format("Mar 1, 2027 115 PM/stack.py"): STACK}, TWINS.format(""), {"51877": 1}),
    "Brightspace twins, told apart": (
        {D2L.format("Mar 1, 2027 115 PM/stack.py"): STACK},
        TWINS.format(51877),
        {"51877": 1, "q2": "missing"},
    ),
    "Brightspace with a student number": (
        {"51877-9 - 00417 Quill, Addie - Mar 1, 2027 115 PM/stack.py": STACK},
        "OrgDefinedId,Name\n#00417,Ada Quill\n#51877,Bo Neil\n",
        {"51877": 1},
    ),
}


@pytest.mark.parametrize(("files", "roster", "expected"), ROSTERS.values(), ids=ROSTERS)
def test_with_a_roster(take, files, roster, expected):
    assert states(take(under("in", files), roster=roster)) == expected


def test_a_doubtful_join_is_reported_and_not_made(take):
    intake = take({"in/" + D2L.format("Mar 1, 2027 115 PM/stack.py"): STACK}, roster=TWINS.format(""))
    assert intake.submissions[0].aliases == ()
    assert "(q1, line 2) or Ada Quill (q2, line 3)" in intake.warnings[0]


def test_a_group_that_the_roster_does_not_list_is_pointed_out(take):
    intake = take({"in/teamred_4101_88_stack.py": STACK}, roster="id,name\n4101,Ada Quill\n")
    assert "Group column: teamred is Ada Quill" in intake.warnings[0]


ODD_NAMES = [
    *("stack.py", "Stack (1).py", "aid.py", "grader", "w.zip", "w.tar.gz", "pyvenv.cfg", "rubric.yaml", "index.html"),
    *("x_9_assignsubmission_file_stack.py", "4101_88_stack.py", "a_quill_attempt_2030-01-01-00-00-00_stack.py"),
    *("submission_metadata.yml", "submission_94101", "4101-9 - Ada Quill - Mar 2, 2030 115 PM", "\x1b[2J\n", "x" * 300),
]
ODD_PATHS = st.lists(st.sampled_from([*ODD_NAMES, "..", "", "a\\b"]), min_size=1, max_size=3).map("/".join)
ODD_BYTES = st.sampled_from([OTHER, b"import aid\n", b"\xff\xfe\0", b"", "stack.py", "../.."])
ODD_ARCHIVES = st.dictionaries(ODD_PATHS.map("d/{}".format), ODD_BYTES, max_size=4).map(zipped)


@pytest.mark.parametrize("system", SYSTEMS)
def test_nothing_that_one_student_sends_touches_another(take, system):
    @settings(derandomize=True, database=None, deadline=None, max_examples=40)
    @given(st.dictionaries(st.sampled_from(ODD_NAMES), ODD_BYTES | ODD_ARCHIVES, min_size=1, max_size=4))
    def check(files):
        intake = take({"in.zip": zipped(download(system, {ADA: WORK, BO: files}))})
        found = {submission.student: submission for submission in intake.submissions}
        assert set(found) == {ADA.id_in(system), BO.id_in(system)}
        assert found[ADA.id_in(system)].files == WORK
        assert not any(part in ("", "..") for name in found[BO.id_in(system)].files for part in name.split("/"))

    check()
