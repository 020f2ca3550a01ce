"""Plays a VideoPokerWindow as a person would, and reports what they would see."""

import re
from tkinter import commondialog, ttk
from unittest import mock

from card_drawing import CARD_HEIGHT, CARD_TAG, CARD_WIDTH
from games import LOSING_HAND, SPARE_CARDS, new_game
from video_poker_window import VideoPokerWindow


class Player:
    """Opens the window in `root`, on a game whose deck gives the named cards first."""

    def __init__(self, root, names=f"{LOSING_HAND} {SPARE_CARDS}"):
        self._root = root
        self._errors = []
        self._clock = 0
        # Tk only prints an exception from a button or a click. A test has to fail on it.
        root.report_callback_exception = lambda kind, error, traceback: self._errors.append(error)
        self.game = new_game(names)
        self.window = self._do(lambda: VideoPokerWindow(root, self.game))

    def deal(self, bet="10"):
        """Type a bet and press DEAL."""
        self.type_bet(bet)
        self._do(self.window.deal_button.invoke)

    def draw(self):
        """Press DRAW."""
        self._do(self.window.draw_button.invoke)

    def type_bet(self, bet):
        """Replace the text in the bet field."""
        self.window.bet_entry.delete(0, "end")
        self.window.bet_entry.insert(0, bet)

    def click_card(self, position, across=CARD_WIDTH // 2, down=CARD_HEIGHT // 2):
        """Click this many pixels across and down from the top left corner of a card."""
        corners = self.corners()
        assert len(corners) == 5, f"The canvas should show 5 cards to click on, but it shows {len(corners)}."
        x, y = corners[position]
        self.click(x + across, y + down)

    def click(self, x, y):
        """Click a point of the canvas."""
        canvas = self.window.canvas
        if not (0 <= x < canvas.winfo_width() and 0 <= y < canvas.winfo_height()):
            return  # A real click there would not reach the canvas.
        self._clock += 1000  # Milliseconds: two clicks must not make a double click.

        def press_and_release():
            for event in ("<Motion>", "<ButtonPress-1>", "<ButtonRelease-1>"):
                canvas.event_generate(event, x=x, y=y, time=self._clock)

        self._do(press_and_release)

    def cards(self):
        """The cards on the canvas from left to right, such as "AS back 10H 2C 2D"."""
        return " ".join(shows for _, shows in self._visible_cards())

    def corners(self):
        """The top left corner of each card on the canvas, from left to right."""
        return [corner for corner, _ in self._visible_cards()]

    def money(self):
        """The number in the money label, or the whole text if it does not hold exactly one number."""
        text = str(self.window.money_label.cget("text"))
        numbers = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)
        if len(numbers) != 1:
            return text
        number = float(numbers[0].replace(",", ""))
        return int(number) if number.is_integer() else number

    def message(self):
        """The text of the message label."""
        return str(self.window.message_label.cget("text")).strip()

    def enabled_buttons(self):
        """Which of DEAL and DRAW can be pressed."""
        buttons = {"DEAL": self.window.deal_button, "DRAW": self.window.draw_button}
        return [name for name, button in buttons.items() if _is_enabled(button)]

    def _visible_cards(self):
        canvas = self.window.canvas
        cards = []
        for item in canvas.find_withtag(CARD_TAG):  # From the lowest to the topmost.
            if canvas.itemcget(item, "state") != "hidden":
                left, top = canvas.coords(item)[:2]
                x, y = round(left - canvas.canvasx(0)), round(top - canvas.canvasy(0))
                shows = next(tag for tag in canvas.gettags(item) if tag.startswith("shows:"))
                cards = [card for card in cards if card[0] != (x, y)]  # It covers an older card in the same place.
                cards.append(((x, y), shows.removeprefix("shows:")))
        return sorted(cards)

    def _do(self, action):
        """Carry out an action and let the window catch up. Refuse what would wait for a person for ever."""
        pop_up = AssertionError("Show messages in message_label, not in a pop-up.")
        main_loop = AssertionError("Do not call mainloop inside VideoPokerWindow.")
        with (
            mock.patch.object(commondialog.Dialog, "show", side_effect=pop_up),
            mock.patch("tkinter.Misc.mainloop", side_effect=main_loop),
            mock.patch("tkinter.mainloop", side_effect=main_loop),
        ):
            result = action()
            self._root.update()
        if self._errors:
            raise self._errors[0]
        return result


def _is_enabled(button):
    if isinstance(button, ttk.Widget):
        return button.instate(["!disabled"])
    return str(button.cget("state")) != "disabled"
