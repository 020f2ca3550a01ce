"""The Hold'em simulator, in a real window on a virtual screen, driven by real clicks."""

import json
import os
import select
import shutil
import subprocess
import sys

import pytest
from card import hand
from helpers.support import ROOT, need_program, write_tree

pytest.importorskip("tkinter")

# Opens the window. For each line of input, waits for that many clicks in all and prints what is on the screen.
PROBE = """
import json, sys
import driver

window = driver.Window()
table, clicks = window.table, []
window.bind_all("<ButtonRelease-1>", clicks.append)
window.wait_visibility()

def cards(place):
    return [tag[5:] for item in table.find_withtag(place) for tag in table.gettags(item) if tag.startswith("card:")]

def inside(widget):
    return [widget.winfo_rootx() + 10, widget.winfo_rooty() + 10]

for line in sys.stdin:
    while len(clicks) < int(line):
        window.tk.dooneevent()
    window.update()
    fan = [table.bbox(f"position:{position}") for position in range(len(cards("deck")))]
    print(json.dumps({
        **{place: cards(place) for place in ("deck", "player", "community")},
        "labels": [table.itemcget(item, "text") for item in table.find_withtag("label")],
        "button": str(window.step_button["text"]),
        "message": window.message["text"],
        "places": {
            "shuffle": inside(window.shuffle_button),
            "step": inside(window.step_button),
            "felt": inside(table),
            **{n: [table.winfo_rootx() + box[0] + 10, table.winfo_rooty() + box[1] + 50] for n, box in enumerate(fan)},
        },
    }), flush=True)
"""


class Simulator:
    def __init__(self, folder, display):
        self.environment = {**os.environ, "DISPLAY": display, "PYTHONDONTWRITEBYTECODE": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", PROBE],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.clicks = 0
        self.screen = self._look()

    def click(self, *targets):
        for target in targets:
            x, y = self.screen["places"][str(target)]
            command = [need_program("xdotool"), "mousemove", str(x), str(y), "click", "--delay", "0", "1"]
            subprocess.run(command, env=self.environment, check=True, timeout=60)
            self.clicks += 1
            self.screen = self._look()
        return self.screen

    def _look(self):
        print(self.clicks, file=self.process.stdin, flush=True)
        # A click that never arrives must fail the test, not hang it.
        assert select.select([self.process.stdout], [], [], 60)[0], "the window did not answer"
        return json.loads(self.process.stdout.readline())


@pytest.fixture(scope="module")
def display():
    command = [need_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def start(tmp_path, display):
    """Starts the simulator on the reference, with some lines added to the end of its files."""
    started = []

    def start(**additions):
        for name in ("card", "driver", "deck", "poker_hand_evaluator"):
            source = (ROOT / "reference" / f"{name}.py").read_text(encoding="utf-8")
            write_tree(tmp_path, {f"{name}.py": f"{source}\n{additions.get(name, '')}\n"})
        started.append(Simulator(tmp_path, display))
        return started[-1]

    yield start
    for simulator in started:
        simulator.process.kill()
        simulator.process.communicate()


def test_clicks_cut_and_shuffle_the_deck(start):
    simulator = start()
    assert len(simulator.screen["deck"]) == 52
    assert simulator.click("felt")["deck"][:2] == ["AS", "2S"]
    assert simulator.click(4)["deck"][:2] == ["5S", "6S"]
    assert simulator.click("shuffle")["deck"][:4] == ["5S", "5C", "6S", "6C"]
    assert simulator.click(51)["deck"][:2] == ["4S", "5S"]


def test_one_button_steps_through_a_game(start):
    simulator = start()
    assert simulator.screen["button"] == "Deal"
    dealt = simulator.click("step")
    assert dealt["player"] == [repr(card) for card in hand("AS 2S 3S 4S 5S 6S 7S 8S 9S 10S JS QS")]
    assert (dealt["button"], dealt["labels"]) == ("Flop", [])
    flop = simulator.click("step")
    assert (flop["button"], flop["community"]) == ("Turn", ["KS", "AH", "2H"])
    assert flop["labels"] == ["Two pair"] + ["Nothing"] * 5
    assert simulator.click("shuffle")["deck"][:3] == ["3H", "9C", "4H"]  # 37 cards: the top packet has 19.
    river = simulator.click("step", "step")
    assert (river["button"], river["community"][3:], len(river["deck"])) == ("Restart", ["3H", "9C"], 35)
    assert river["labels"] == ["Two pair", "Pair", "Nothing", "Nothing", "Pair", "Nothing"]
    again = simulator.click("step")
    assert (again["button"], len(again["deck"]), again["player"], again["message"]) == ("Deal", 52, [], "")


@pytest.mark.parametrize(
    ("module", "addition", "clicks", "message"),
    [
        ("deck", "def broken(:", ["shuffle", "step"], "Loading deck.py raised SyntaxError"),
        ("deck", "Deck.get_num_cards = lambda self: None", [], "get_num_cards() returned None"),
        (
            "deck",
            "Deck.cut = lambda self, at: [][at]",
            [3],
            "cut(3) raised IndexError: list index out of range (deck.py",
        ),
        ("deck", "def todo(self): raise NotImplementedError\nDeck.shuffle = todo", ["shuffle"], "not written yet"),
        ("deck", "Deck.deal = lambda self, count: []", ["step"], "should return a list of 2 cards"),
        ("poker_hand_evaluator", "raise SystemExit", ["step"] * 2, "Loading poker_hand_evaluator.py raised"),
        ("poker_hand_evaluator", "def has_flush(cards): pass", ["step"] * 2, "should return True or False"),
        pytest.param(
            "poker_hand_evaluator",
            "def has_flush(cards):\n    while cards:\n        pass",
            ["step"] * 2,
            "endless loop",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_fault_shows_a_message_and_leaves_the_window_open(start, module, addition, clicks, message):
    simulator = start(**{module: addition})
    simulator.click(*clicks)
    assert message in simulator.click("felt")["message"]


def test_finished_functions_still_label_the_players(start):
    simulator = start(poker_hand_evaluator="del has_rainbow")
    assert simulator.click("step", "step")["labels"][:2] == ["Two pair", "Nothing?"]


def test_restart_loads_mended_code(start, tmp_path):
    simulator = start(deck="def broken(:")
    assert simulator.screen["deck"] == []
    shutil.copy(ROOT / "reference" / "deck.py", tmp_path)
    screen = simulator.click("step")
    assert (len(screen["deck"]), screen["message"]) == (52, "")
