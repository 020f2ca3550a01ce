from tkinter import *
from card_drawing import *
from video_poker import *


class VideoPokerWindow:
    def __init__(self, root, game):
        self.game = game
        self.canvas = Canvas(root, width=500, height=200, bg="green")
        self.money_label = Label(root, text="Money: 100")
        self.message_label = Label(root, text="Welcome")
        self.bet_entry = Entry(root)
        self.deal_button = Button(root, text="DEAL", command=self.deal)
        self.draw_button = Button(root, text="DRAW", command=self.draw, state=DISABLED)
        for widget in root.winfo_children():
            widget.pack()
        self.canvas.bind("<Button-1>", self.click)

    def paint(self):
        self.canvas.delete(ALL)
        for i in range(5):
            if self.game.is_face_up(i):
                draw_card(self.canvas, self.game.get_cards()[i], 100 * i + 10, 40)
            else:
                draw_face_down_card(self.canvas, 100 * i + 10, 40)
        self.money_label["text"] = "Money: " + str(self.game.get_money())

    def deal(self):
        try:
            self.game.deal(int(self.bet_entry.get()))
        except InvalidBetError:
            self.message_label["text"] = "Bad bet"
            return
        self.deal_button["state"] = DISABLED
        self.draw_button["state"] = NORMAL
        self.paint()

    def draw(self):
        self.message_label["text"] = "You get " + str(self.game.draw())
        self.deal_button["state"] = NORMAL
        self.draw_button["state"] = DISABLED
        self.paint()

    def click(self, event):
        if self.game.is_in_progress():
            self.game.toggle_card(event.x // 100)
            self.paint()
