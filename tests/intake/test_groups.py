"""Which of a roster's groups a name in a download stands for."""

import pytest
from helpers.intake_samples import STACK, read_class, states

MOODLE = "{}_77_assignsubmission_file/stack.py"
FOLDER = "{}/stack.py"
FIRST = {"101": 1, "102": 1, "103": "missing"}
THIRD = {"101": "missing", "102": "missing", "103": 1}
NOBODY = dict.fromkeys(FIRST, "missing")
HELD = dict.fromkeys(FIRST, "held")


def roster(first, third):
    return f"ID,Name,Group\n101,Ada Quill,{first}\n102,Bo Neil,{first}\n103,Cy Reyes,{third}\n"


@pytest.mark.parametrize("form", [MOODLE, FOLDER])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Pod 2.3", "Pod 23"),
        ("Pod 1-12", "Pod 11-2"),
        ("C++", "C#"),
        ("Pod 🐍", "Pod 🦀"),
        ("🐍", "🦀"),
        ("Pod A", "Pod Ä"),
        ("Red", "Red - B"),
        ("Pod 1", "Pod 1-2"),
    ],
)
def test_a_group_gets_only_its_own_work(tmp_path, form, one, other):
    assert states(read_class(tmp_path, {form.format(one): STACK}, roster(one, other))) == FIRST
    assert states(read_class(tmp_path, {form.format(other): STACK}, roster(one, other))) == THIRD


CASES = {
    "other case and spacing": (FOLDER.format("pod_2"), "POD\xa0 2", "x", FIRST),
    "a clone's slug": (FOLDER.format("lab-pod-2-3"), "Pod 2.3", "Pod 23", FIRST),
    "Moodle drops a colon": (MOODLE.format("Pod 2 Owls"), "Pod 2: Owls", "x", FIRST),
    "Canvas's sender tells": ("pod23_101_88_stack.py", "Pod 2.3", "Pod 23", FIRST),
    "Canvas's other sender tells": ("pod23_103_88_stack.py", "Pod 2.3", "Pod 23", THIRD),
    "nothing tells": (FOLDER.format("pod23"), "Pod 2.3", "Pod 23", HELD),
    "Moodle drops the slash that would tell": (MOODLE.format("Pod 23"), "Pod 2/3", "Pod 23", HELD),
    "other numbers, not on the roster": (MOODLE.format("Pod 23"), "Pod 2.3", "x", {**NOBODY, "77": 1}),
    "other symbols, not on the roster": (MOODLE.format("C++"), "C#", "x", {**NOBODY, "77": 1}),
    "a longer name, not on the roster": (MOODLE.format("Pod 1-2"), "Pod 1", "x", {**NOBODY, "77": 1}),
    "not on the roster, with a student's number": (
        "Pod 23_101_assignsubmission_file/stack.py",
        "Pod 2.3",
        "x",
        {**NOBODY, "Pod 23": 1},
    ),
    "older Moodle": ("Pod 1-2-Cy Reyes_103_assignsubmission_file/stack.py", "Pod 1", "Pod 1-2", THIRD),
    "Brightspace": ("103-9 - Red - B - Cy Reyes - Mar 1, 2027 115 PM/stack.py", "Red", "Red - B", THIRD),
    "alone in the default group": ("Default group_assignsubmission_file/stack.py", "x", "Default group", THIRD),
    "the same, translated and flat": ("Grupo padrão_assignsubmission_file_stack.py", "x", "Grupo padrão", THIRD),
    "several in the default group": (
        "Default group_assignsubmission_file_/stack.py",
        "Default group",
        "x",
        {**HELD, "103": "missing"},
    ),
    "nobody in it": ("Default group_assignsubmission_file/stack.py", "x", "y", {**NOBODY, "Default group": 1}),
}


@pytest.mark.parametrize(("file", "first", "third", "expected"), CASES.values(), ids=CASES)
def test_whose_work_it_is(tmp_path, file, first, third, expected):
    assert states(read_class(tmp_path, {file: STACK}, roster(first, third))) == expected


def test_a_doubt_names_the_groups_and_makes_nobody_partners(tmp_path):
    ada = read_class(tmp_path, {FOLDER.format("pod23"): STACK}, roster("Pod 2.3", "Pod 23")).submissions[0]
    assert "'Pod 2.3' or 'Pod 23'" in ada.held and ada.partners == ()


def test_groups_that_may_be_one_are_pointed_out(tmp_path):
    intake = read_class(tmp_path, {FOLDER.format("Pod 2"): STACK}, roster("Pod 2", "Pod2"))
    assert states(intake) == FIRST
    assert intake.warnings[-1] == "These groups look alike, and count as different ones: ('Pod 2', 'Pod2')."
