import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.made_once import verified_template
from helpers.support import ROOT, harness, need_program, write_tree

from harness.assignment.bundled import assignment_files
from harness.assignment.find import find_assignment, load_assignment
from harness.authoring.new import start_assignment
from harness.errors import InputError


def plain_pytest(folder, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout


def totals(results):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: float(row["total"]) for row in csv.DictReader(stream)}


def test_a_new_assignment_passes_plain_pytest(tmp_path):
    assert "Assignment: Piggy Bank" in harness("new", "week1", cwd=tmp_path).stdout
    assert sum(load_assignment(tmp_path / "week1").rubric.points.values()) == 100
    plain_pytest(tmp_path / "week1")


@pytest.mark.parametrize("name", ["wacky-poker", "video-poker"])
def test_a_copy_has_the_assignment_and_nothing_else(tmp_path, name):
    start_assignment(tmp_path, name)
    original = find_assignment(name)
    assert load_assignment(tmp_path).rubric == original.rubric
    assert assignment_files(original.root).items() <= assignment_files(tmp_path).items()
    assert not {"harness", "tests", "pyproject.toml"} & {path.name for path in tmp_path.iterdir()}
    plain_pytest(tmp_path, "--collect-only")


def test_a_folder_in_use_is_left_alone(tmp_path):
    write_tree(tmp_path, {"rubric.yaml": "mine"})
    with pytest.raises(InputError, match="already in use"):
        start_assignment(tmp_path, None)
    assert assignment_files(tmp_path) == {"rubric.yaml": b"mine"}


@pytest.mark.slow
def test_a_new_assignment_verifies_and_grades(tmp_path, tmp_path_factory):
    verified_template(tmp_path_factory, tmp_path)
    for name in ("piggy_bank.py", "student_tests.py"):
        write_tree(tmp_path / "examples/submissions/model", {name: (tmp_path / "reference" / name).read_bytes()})
    harness("grade", "examples/submissions", cwd=tmp_path)
    grades = totals(tmp_path / "results")
    assert grades["model"] == 100 > grades["ada"] > 85 > grades["ben"] > 0


def run_page(name, folder):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [need_program("bash"), "-ec", script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_the_word_game_works_as_it_stands(tmp_path):
    run_page("how-to.md", tmp_path)
    assert totals(tmp_path / "word-game/results") == {"by_set": 100, "by_sorting": 100, "by_search": 50}


@pytest.mark.slow
def test_the_how_to_works_as_it_stands(tmp_path):
    run_page("new-assignment.md", tmp_path)
    grades = totals(tmp_path / "week3/results")
    assert grades["ada"] == 100 > grades["ben"] > 0
    assert (tmp_path / "week3/handout/words.py").is_file()
