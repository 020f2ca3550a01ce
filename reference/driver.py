"""Texas Hold'em on your own Deck and evaluator. Start it with `python driver.py`. This file is provided."""

import importlib
import itertools
import sys
import time
import tkinter as tk
import traceback
from collections.abc import Callable
from pathlib import Path
from tkinter import ttk
from typing import Any

from card import ACE, DIAMONDS, HEARTS, JACK, Card

HANDS = (  # From the best to the worst.
    "straight_flush",
    "straight_rainbow",
    "four_of_a_kind",
    "full_house",
    "flush",
    "even_straight",
    "odd_straight",
    "three_of_a_kind",
    "two_pair",
    "rainbow",
    "pair",
)
PLAYERS = 6
STEPS = ("Deal", "Flop", "Turn", "River", "Restart")
SECONDS_PER_CALL = 2


class StudentError(Exception):
    """The student's code did not do its job. The message is ready to show."""


class TooSlow(BaseException):
    """Stops an endless loop. `except Exception` in the student's code does not catch it."""


def run_student_code(name: str, action: Callable[[], Any]) -> Any:
    """Return the action's result. Whatever goes wrong in it becomes a StudentError."""
    deadline = time.monotonic() + SECONDS_PER_CALL

    def watch(*_: object) -> Any:
        if time.monotonic() > deadline:
            raise TooSlow
        return watch

    debugger = sys.gettrace()
    try:
        sys.settrace(debugger or watch)
        return action()
    except TooSlow:
        raise StudentError(f"{name} did not finish. Does it have an endless loop?") from None
    except NotImplementedError:
        raise StudentError(f"{name} is not written yet.") from None
    except (Exception, SystemExit) as error:
        raise StudentError(f"{name} raised {type(error).__name__}: {error}{place_of(error)}") from None
    finally:
        sys.settrace(debugger)


def place_of(error: BaseException) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).name in ("deck.py", "poker_hand_evaluator.py"):
            return f" ({Path(frame.filename).name}, line {frame.lineno})"
    return ""


def load(name: str) -> Any:
    """Import one of the student's modules afresh, so that Restart picks up their changes."""
    sys.modules.pop(name, None)
    return run_student_code(f"Loading {name}.py", lambda: importlib.import_module(name))


def ask(owner: Any, name: str, *arguments: Any, wanted: str = "", is_valid: Callable[[Any], bool] | None = None) -> Any:
    """Call one of the student's functions or methods, and check that the table can use its answer."""
    call = f"{name}({', '.join(map(repr, arguments))})"
    answer = run_student_code(call, lambda: getattr(owner, name)(*arguments))
    if is_valid and not is_valid(answer):
        raise StudentError(f"{call} returned {answer!r:.80}, but should return {wanted}.")
    return answer


def is_card(answer: object) -> bool:
    return isinstance(answer, Card)


def is_bool(answer: object) -> bool:
    return isinstance(answer, bool)


class Game:
    """One game: the student's deck, the cards dealt from it, and what has gone wrong."""

    def __init__(self) -> None:
        self.deck: Any = None
        self.evaluator: Any = None
        self.fan: list[Card] = []
        self.players: list[list[Card]] = []
        self.community: list[Card] = []
        self.labels: list[str] = []
        self.step = "Restart"
        self.problems: list[str] = []
        self.broken: dict[str, str] = {}  # What is wrong with the evaluator. These are not called again.
        try:
            self.evaluator = load("poker_hand_evaluator")
        except StudentError as error:
            self.broken = dict.fromkeys(HANDS, str(error))
        self._attempt(self._take_deck)

    @property
    def message(self) -> str:
        lines = list(dict.fromkeys([*self.problems, *self.broken.values()]))
        return "\n".join(lines if len(lines) <= 3 else [*lines[:2], f"There are {len(lines) - 2} more problems."])

    def shuffle(self) -> None:
        if self.deck is not None:
            self._attempt(lambda: ask(self.deck, "shuffle"))

    def cut(self, position: int) -> None:
        self._attempt(lambda: ask(self.deck, "cut", position))

    def advance(self) -> None:
        self._attempt(self._play_step)

    def _attempt(self, action: Callable[[], object]) -> None:
        self.problems = []
        for part in (action, self._look_at_deck):
            try:
                part()
            except StudentError as error:
                self.problems.append(str(error))

    def _take_deck(self) -> None:
        self.deck = ask(load("deck"), "Deck")
        self.step = "Deal"

    def _look_at_deck(self) -> None:
        self.fan = []
        if self.deck is not None:
            count = ask(
                self.deck, "get_num_cards", wanted="0 to 52", is_valid=lambda n: type(n) is int and 0 <= n <= 52
            )
            for position in range(count):
                self.fan.append(ask(self.deck, "get_card_at", position, wanted="a Card", is_valid=is_card))

    def _play_step(self) -> None:
        step, self.step = self.step, "Restart"  # After a deal that failed, the game cannot go on.
        if step == "Deal":
            self.players = [self._deal(2) for _ in range(PLAYERS)]
        else:
            self.community += self._deal(3 if step == "Flop" else 1)
            self.labels = [self._best_hand(cards + self.community) for cards in self.players]
        self.step = STEPS[STEPS.index(step) + 1]

    def _deal(self, count: int) -> list[Card]:
        def is_valid(cards: object) -> bool:
            return isinstance(cards, list) and len(cards) == count and all(map(is_card, cards))

        wanted = "a list of one card" if count == 1 else f"a list of {count} cards"
        return list(ask(self.deck, "deal", count, wanted=wanted, is_valid=is_valid))

    def _best_hand(self, cards: list[Card]) -> str:
        """The name of the best hand, with a question mark if a better one could not be checked."""
        doubt = ""
        for name in HANDS:
            if any(self._has(name, list(five)) for five in itertools.combinations(cards, 5)):
                return name.replace("_", " ").capitalize() + doubt
            if name in self.broken:
                doubt = "?"
        return "Nothing" + doubt

    def _has(self, name: str, cards: list[Card]) -> bool:
        if name not in self.broken:
            try:
                return bool(ask(self.evaluator, f"has_{name}", cards, wanted="True or False", is_valid=is_bool))
            except StudentError as error:
                self.broken[name] = str(error)
        return False


WIDTH, HEIGHT = 1060, 500
CARD_WIDTH, CARD_HEIGHT, FAN_STEP = 72, 100, 18
FELT, PALE, GOLD = "#17623b", "#cfe8d8", "#ffe08a"
SUIT_SYMBOLS = "\N{BLACK SPADE SUIT}\N{BLACK HEART SUIT}\N{BLACK CLUB SUIT}\N{BLACK DIAMOND SUIT}"
PIP_ROWS = {  # For each value: the heights of its pairs of pips, and of its centred pips.
    2: ((), (-30, 30)),
    3: ((), (-30, 0, 30)),
    4: ((-30, 30), ()),
    5: ((-30, 30), (0,)),
    6: ((-30, 0, 30), ()),
    7: ((-30, 0, 30), (-15,)),
    8: ((-30, 0, 30), (-15, 15)),
    9: ((-33, -11, 11, 33), (0,)),
    10: ((-33, -11, 11, 33), (-22, 22)),
}


class Table(tk.Canvas):
    """Draws a game."""

    def show(self, game: Game) -> None:
        self.delete("all")
        self._write(
            35, 20, f"Deck: {len(game.fan)} cards, top card on the left. Click a card to cut there.", anchor="w"
        )
        for position, card in enumerate(game.fan):
            self._draw_card(35 + FAN_STEP * position, 38, card, "deck", f"position:{position}")
        self._write(WIDTH / 2, 168, "Community cards")
        for place, shared in enumerate([*game.community, *[None] * (5 - len(game.community))]):
            self._draw_card(WIDTH / 2 - 200 + 82 * place, 184, shared, "community")
        for player in range(PLAYERS):
            middle = 105 + 170 * player
            self._write(middle, 322, f"Player {player + 1}")
            for place, own in enumerate(game.players[player] if game.players else (None, None)):
                self._draw_card(middle - 74 + 76 * place, 338, own, "player")
            if game.labels:
                self._write(middle, 462, game.labels[player], 17, GOLD, "bold", tags="label")

    def position_clicked(self) -> int | None:
        """The position in the deck of the card under the pointer, if there is one."""
        tags = [tag for tag in self.gettags("current") if tag.startswith("position:")]
        return int(tags[0].partition(":")[2]) if tags else None

    def _write(
        self, x: float, y: float, text: str, size: int = 14, colour: str = PALE, weight: str = "normal", **more: Any
    ) -> None:
        # A negative size is in pixels, so the text fits the cards on any screen.
        self.create_text(x, y, text=text, font=("Helvetica", -size, weight), fill=colour, **more)

    def _draw_card(self, left: float, top: float, card: Card | None, *tags: str) -> None:
        right, bottom, round_off = left + CARD_WIDTH, top + CARD_HEIGHT, 10
        edges = [(left, top), (left + round_off, top), (right - round_off, top), (right, top)]
        edges += [(right, top + round_off), (right, bottom - round_off), (right, bottom), (right - round_off, bottom)]
        edges += [(left + round_off, bottom), (left, bottom), (left, bottom - round_off), (left, top + round_off)]
        if card is None:
            self.create_polygon(edges, smooth=True, fill="", outline="#4c9370")
            return
        self.create_polygon(edges, smooth=True, fill="white", outline="#555555", tags=(*tags, f"card:{card!r}"))
        self._draw_face(left + CARD_WIDTH / 2, top + CARD_HEIGHT / 2, card, tags)

    def _draw_face(self, x: float, y: float, card: Card, tags: tuple[str, ...]) -> None:
        colour = "#c4161c" if card.suit in (HEARTS, DIAMONDS) else "#111111"
        value, suit = repr(card)[:-1], SUIT_SYMBOLS[card.suit]

        def mark(across: float, down: float, text: str, size: int, weight: str = "normal") -> None:
            self._write(x + across, y + down, text, size, colour, weight, angle=180 if down > 0 else 0, tags=tags)

        for corner in (-1, 1):
            mark(27 * corner, 39 * corner, value, 13, "bold")
            mark(27 * corner, 25 * corner, suit, 13)
        if card.value == ACE:
            mark(0, 0, suit, 40)
        elif card.value >= JACK:
            self.create_rectangle(x - 17, y - 37, x + 17, y + 37, fill="#fbefc8", outline=colour, tags=tags)
            mark(0, 0, value, 26, "bold")
            mark(0, -25, suit, 16)
            mark(0, 25, suit, 16)
        else:
            paired, centred = PIP_ROWS[card.value]
            for across, down in [*itertools.product((-11, 11), paired), *itertools.product((0,), centred)]:
                mark(across, down, suit, 17)


class Window(tk.Tk):
    """The table, its two buttons, and a place for messages."""

    def __init__(self) -> None:
        super().__init__()
        self.title("Wacky Poker: Texas Hold'em")
        self.resizable(False, False)
        self.table = Table(self, width=WIDTH, height=HEIGHT, background=FELT, highlightthickness=0)
        self.table.bind("<Button-1>", self._cut)
        self.shuffle_button = ttk.Button(self, text="Shuffle", command=self._shuffle)
        self.step_button = ttk.Button(self, command=self._step)
        self.message = tk.Label(self, foreground="#a11212", background="#fffaf0", anchor="w", justify="left")
        self.message.configure(height=4, width=1, padx=8, wraplength=WIDTH - 300)
        self.table.pack()
        self.shuffle_button.pack(side="left", padx=12)
        self.step_button.pack(side="left")
        self.message.pack(side="left", fill="both", expand=True, padx=(12, 0))
        self.game = Game()
        self._refresh()

    def _cut(self, _click: object) -> None:
        position = self.table.position_clicked()
        if position is not None:
            self.game.cut(position)
            self._refresh()

    def _shuffle(self) -> None:
        self.game.shuffle()
        self._refresh()

    def _step(self) -> None:
        if self.game.step == "Restart":
            self.game = Game()
        else:
            self.game.advance()
        self._refresh()

    def _refresh(self) -> None:
        self.table.show(self.game)
        self.step_button.configure(text=self.game.step)
        self.message.configure(text=self.game.message)


if __name__ == "__main__":
    Window().mainloop()
