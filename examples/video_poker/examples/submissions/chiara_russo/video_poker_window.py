import tkinter as tk
from tkinter import messagebox

from card_drawing import draw_card, draw_face_down_card

LEFTS = [15, 110, 205, 300, 395]


class VideoPokerWindow:
    def __init__(self, root, game):
        self.game = game
        self.money_label = tk.Label(root)
        self.money_label.grid(row=0, column=0)
        self.message_label = tk.Label(root, text="Place your bet")
        self.message_label.grid(row=0, column=1, columnspan=2)
        self.canvas = tk.Canvas(root, width=490, height=150)
        self.canvas.grid(row=1, column=0, columnspan=3)
        self.canvas.bind("<1>", self.flip)
        self.bet_entry = tk.Entry(root)
        self.deal_button = tk.Button(root, text="DEAL", command=self.start)
        self.draw_button = tk.Button(root, text="DRAW", command=self.finish)
        for column, widget in enumerate((self.bet_entry, self.deal_button, self.draw_button)):
            widget.grid(row=2, column=column)
        self.update_all()

    def update_all(self):
        self.money_label.config(text="$%d" % self.game.get_money())
        states = ["normal", "disabled"]
        self.deal_button.config(state=states[self.game.is_in_progress()])
        self.draw_button.config(state=states[not self.game.is_in_progress()])
        for i, card in enumerate(self.game.get_cards()):
            draw_card(self.canvas, card, LEFTS[i], 15)
            if not self.game.is_face_up(i):
                draw_face_down_card(self.canvas, LEFTS[i], 15)

    def start(self):
        try:
            self.game.deal(int(self.bet_entry.get()))
        except Exception as problem:
            messagebox.showerror("Oops", str(problem))
        self.update_all()

    def finish(self):
        self.message_label.config(text="Winnings: %d" % self.game.draw())
        self.update_all()

    def flip(self, event):
        for i, left in enumerate(LEFTS):
            if left < event.x < left + 79 and 15 < event.y < 138:
                self.game.toggle_card(i)
        self.update_all()
