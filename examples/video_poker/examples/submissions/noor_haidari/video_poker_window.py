import tkinter
from tkinter import ttk

import card_drawing
from video_poker import VideoPoker


class VideoPokerWindow(ttk.Frame):
    def __init__(self, root, game):
        super().__init__(root, padding=12)
        self.grid()
        self.game = game
        self.money_text = tkinter.StringVar()
        self.message_text = tkinter.StringVar(value="Good luck!")
        self.canvas = tkinter.Canvas(self, width=440, height=170, background="beige")
        self.canvas.bind("<ButtonRelease-1>", self.clicked)
        self.money_label = ttk.Label(self, textvariable=self.money_text)
        self.message_label = ttk.Label(self, textvariable=self.message_text)
        self.bet_entry = ttk.Spinbox(self, from_=1, to=9999, width=6)
        self.deal_button = ttk.Button(self, text="Deal", command=self.deal)
        self.draw_button = ttk.Button(self, text="Draw", command=self.draw)
        self.message_label.grid(row=0, columnspan=4)
        self.canvas.grid(row=1, columnspan=4)
        for column, widget in enumerate([self.money_label, self.bet_entry, self.deal_button, self.draw_button]):
            widget.grid(row=2, column=column)
        self.refresh()

    def corner(self, position):
        """The cards lie in an arch, close together."""
        return 20 + 80 * position, 10 + 12 * abs(position - 2)

    def refresh(self):
        self.money_text.set(f"Purse: {self.game.get_money():,.2f}")
        playing = self.game.is_in_progress()
        self.deal_button.state(["disabled" if playing else "!disabled"])
        self.draw_button.state(["!disabled" if playing else "disabled"])
        for position, card in enumerate(self.game.get_cards()):
            if self.game.is_face_up(position):
                card_drawing.draw_card(self.canvas, card, *self.corner(position))
            else:
                card_drawing.draw_face_down_card(self.canvas, *self.corner(position))

    def deal(self):
        try:
            self.game.deal(int(self.bet_entry.get()))
            self.message_text.set("Pick your discards.")
        except ValueError:
            self.message_text.set("That bet won't do.")
        self.refresh()

    def draw(self):
        self.message_text.set(f"You won {self.game.draw()}.")
        self.refresh()

    def clicked(self, event):
        for position in range(5):
            left, top = self.corner(position)
            if self.game.is_in_progress() and left <= event.x <= left + 79 and top <= event.y <= top + 123:
                self.game.toggle_card(position)
                break
        self.refresh()


if __name__ == "__main__":
    VideoPokerWindow(tkinter.Tk(), VideoPoker()).mainloop()
