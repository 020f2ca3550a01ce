"""The window for Video Poker. Run this file to play."""

import tkinter as tk

from card_drawing import CARD_HEIGHT, CARD_WIDTH, draw_card, draw_face_down_card
from poker_rank import get_poker_rank
from video_poker import HAND_SIZE, InvalidBetError, VideoPoker

_GAP = 24
_FELT = "#14603c"
_FONT = ("Helvetica", -16)


class VideoPokerWindow:
    """Shows a VideoPoker game, and turns the player's clicks into its moves."""

    def __init__(self, root: tk.Tk, game: VideoPoker) -> None:
        """Fill the Tk window `root` with widgets that show and play `game`, a new VideoPoker. Do not call mainloop.

        The tests find the widgets in these attributes:
        canvas, money_label, message_label, bet_entry, deal_button and draw_button.
        """
        self._game = game
        root.title("Video Poker")
        root.configure(background=_FELT)
        root.resizable(False, False)
        self._build_table(root)
        self._build_controls(root)
        self._show("Type your bet and press DEAL.")

    def _build_table(self, root: tk.Tk) -> None:
        width = _left_edge(HAND_SIZE)
        self.money_label = tk.Label(root, font=("Helvetica", -22, "bold"), background=_FELT, foreground="#ffd966")
        self.money_label.pack(pady=(_GAP, 0))
        self.canvas = tk.Canvas(
            root, width=width, height=CARD_HEIGHT + 2 * _GAP, background=_FELT, highlightthickness=0
        )
        self.canvas.bind("<Button-1>", self._on_click)
        self.canvas.pack()
        self.message_label = tk.Label(root, font=_FONT, background=_FELT, foreground="white", wraplength=width)
        self.message_label.pack(pady=(0, _GAP))

    def _build_controls(self, root: tk.Tk) -> None:
        controls = tk.Frame(root, padx=_GAP, pady=10)
        controls.pack(fill="x")
        tk.Label(controls, text="Your bet:", font=_FONT).pack(side="left")
        self.bet_entry = tk.Entry(controls, width=8, font=_FONT)
        self.bet_entry.insert(0, "10")
        self.bet_entry.pack(side="left", padx=8)
        self.draw_button = tk.Button(controls, text="DRAW", font=_FONT, command=self._on_draw)
        self.draw_button.pack(side="right")
        self.deal_button = tk.Button(controls, text="DEAL", font=_FONT, command=self._on_deal)
        self.deal_button.pack(side="right", padx=8)

    def _on_deal(self) -> None:
        try:
            self._game.deal(int(self.bet_entry.get()))
        except (ValueError, InvalidBetError):
            money = self._game.get_money()
            self._show(f"Bet a whole number from 1 to {money}." if money else "You have no money left to bet.")
        else:
            self._show("Click the cards that you want to replace, then press DRAW.")

    def _on_draw(self) -> None:
        winnings = self._game.draw()
        if winnings:
            hand = get_poker_rank(self._game.get_cards()).name.replace("_", " ").capitalize()
            self._show(f"{hand}! That pays ${winnings}.")
        elif self._game.get_money():
            self._show("No luck. Press DEAL to play again.")
        else:
            self._show("No luck, and that was the last of your money.")

    def _on_click(self, event: tk.Event) -> None:
        if not self._game.is_in_progress() or not _GAP <= event.y < _GAP + CARD_HEIGHT:
            return
        for position in range(HAND_SIZE):
            if 0 <= event.x - _left_edge(position) < CARD_WIDTH:
                self._game.toggle_card(position)
                self._draw_cards()

    def _show(self, message: str) -> None:
        playing = self._game.is_in_progress()
        self.message_label.configure(text=message)
        self.money_label.configure(text=f"You have ${self._game.get_money()}")
        self.deal_button.configure(state="disabled" if playing else "normal")
        self.draw_button.configure(state="normal" if playing else "disabled")
        self._draw_cards()

    def _draw_cards(self) -> None:
        self.canvas.delete("all")
        cards = self._game.get_cards()
        for position in range(HAND_SIZE):
            if cards and self._game.is_face_up(position):
                draw_card(self.canvas, cards[position], _left_edge(position), _GAP)
            else:
                draw_face_down_card(self.canvas, _left_edge(position), _GAP)


def _left_edge(position: int) -> int:
    return _GAP + position * (CARD_WIDTH + _GAP)


if __name__ == "__main__":
    main_window = tk.Tk()
    VideoPokerWindow(main_window, VideoPoker())
    main_window.mainloop()
