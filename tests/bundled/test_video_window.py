"""Video Poker's window and suites under plain pytest and in the harness, on a virtual display of the test's own."""

import ast
import json
import os
import re
import select
import shutil
import subprocess
import sys

import pytest
from helpers.support import ROOT, harness, need_program

from harness.assignment.find import load_assignment
from harness.assignment.model import SUITES
from harness.assignment.starter import starter_files

pytest.importorskip("tkinter")

ASSIGNMENT = ROOT / "examples/video_poker"

# Opens the window. Reports it at the start and after each real click, with where on the screen things are.
WATCHED_WINDOW = """
import tkinter as tk
from player import Player

root = tk.Tk()
player = Player(root, "KS KH 2D 7C 9S KC 7D")
window = player.window

def report(event=None):
    places = {name: (getattr(window, name).winfo_rootx() + 9, getattr(window, name).winfo_rooty() + 9)
              for name in ("canvas", "bet_entry", "deal_button", "draw_button")}
    for position, (x, y) in enumerate(player.corners()):
        places[position] = (window.canvas.winfo_rootx() + x + 40, window.canvas.winfo_rooty() + y + 60)
    print(((player.cards(), player.money(), player.enabled_buttons()), player.message(), places), flush=True)

root.report_callback_exception = lambda *error: print("an exception escaped", error, flush=True)
root.bind_all("<ButtonRelease-1>", report)
window.bet_entry.focus_force()  # No window manager is there to do it.
root.update()
report()
root.mainloop()
"""


@pytest.fixture(scope="module")
def display():
    command = [need_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}", "PYTHONDONTWRITEBYTECODE": "1"}
        finally:
            server.terminate()


@pytest.fixture
def window(display):
    folders = os.pathsep.join(str(ASSIGNMENT / name) for name in ("reference", "public_tests"))
    command = [sys.executable, "-c", WATCHED_WINDOW]
    with subprocess.Popen(
        command, env={**display, "PYTHONPATH": folders}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_game_played_with_real_clicks_and_keys(display, window):
    def xdotool(*words):
        subprocess.run([need_program("xdotool"), *map(str, words)], env=display, check=True, timeout=60)

    def report():
        assert select.select([window.stdout], [], [], 60)[0], "the window did not answer"
        return ast.literal_eval(window.stdout.readline())

    def click(name):
        xdotool("mousemove", *places[name], "click", 1)
        return report()[0]

    state, _, places = report()
    assert state == ("back back back back back", 100, ["DEAL"])
    xdotool("key", "End", "x")  # The field starts with 10.
    assert click("deal_button") == click(0) == click("draw_button") == state
    xdotool("key", "BackSpace", "BackSpace", "5")
    assert click("deal_button") == ("KS KH 2D 7C 9S", 85, ["DRAW"])
    assert click(0) == ("back KH 2D 7C 9S", 85, ["DRAW"])
    assert click(0) == click("canvas") == click("deal_button") == ("KS KH 2D 7C 9S", 85, ["DRAW"])
    click(4)
    assert click(2) == ("KS KH back 7C back", 85, ["DRAW"])
    assert click("draw_button") == click(1) == ("KS KH KC 7C 7D", 220, ["DEAL"])


def outcomes(display, folder, files):
    """Run the three suites on a copy of the assignment, with `files` in the reference's place."""
    copy = shutil.copytree(ASSIGNMENT, folder / "copy", ignore=shutil.ignore_patterns("examples", "__pycache__"))
    for name, data in files.items():
        (copy / "reference" / name).write_bytes(data)
    command = [sys.executable, "-m", "pytest", "-q", "-rA", "--tb=no"]
    done = subprocess.run(command, cwd=copy, env=display, capture_output=True, text=True, timeout=300)
    found = re.findall(r"^(PASSED|FAILED|ERROR) \S+::(\w+)", done.stdout, re.MULTILINE)
    assert len(found) > 70, done.stdout
    return {name for verdict, name in found if verdict == "PASSED"}, {
        name for verdict, name in found if verdict != "PASSED"
    }


@pytest.mark.slow
def test_a_correct_solution_with_another_design_passes_every_test(display, tmp_path):
    files = {path.name: path.read_bytes() for path in (ASSIGNMENT / "examples/submissions/noor_haidari").glob("*.py")}
    assert outcomes(display, tmp_path, files)[1] == set()


@pytest.mark.slow
def test_the_starter_passes_no_test(display, tmp_path):
    assert outcomes(display, tmp_path, starter_files(load_assignment(ASSIGNMENT)))[0] == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "failing"),
    [
        ("event.x - _left_edge(position) < CARD_WIDTH", "event.x - _left_edge(position) < CARD_WIDTH + _GAP", "beside"),
        ("not self._game.is_in_progress() or ", "", "between_games"),
        ("(ValueError, InvalidBetError)", "InvalidBetError", "bad_bet"),
        ('"disabled" if playing else "normal"', '"normal"', "take_turns"),
    ],
)
def test_a_fault_in_the_window_fails_only_the_tests_of_its_rule(display, tmp_path, right, wrong, failing):
    source = (ASSIGNMENT / "reference/video_poker_window.py").read_text(encoding="utf-8")
    failed = outcomes(display, tmp_path, {"video_poker_window.py": source.replace(right, wrong).encode()})[1]
    assert failed and all(failing in name for name in failed)


@pytest.mark.slow
def test_the_harness_fails_the_same_tests_as_plain_pytest(display, tmp_path):
    submission = ASSIGNMENT / "examples/submissions/bruno_teixeira"
    expected = outcomes(display, tmp_path, {path.name: path.read_bytes() for path in submission.glob("*.py")})[1]
    harness("grade", submission, "--assignment", "video-poker", cwd=tmp_path, env={"DISPLAY": ""})
    parts = json.loads((tmp_path / "results/students/bruno_teixeira/result.json").read_bytes())["parts"]
    tests = [test for suite in SUITES for test in parts[suite]["details"]["tests"]]
    assert {test["id"].partition("::")[2] for test in tests if test["verdict"] != "passed"} == expected
    assert {"test_middle_payouts", "test_click_beside_the_cards"} <= expected
