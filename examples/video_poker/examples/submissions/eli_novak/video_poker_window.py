import tkinter


class VideoPokerWindow:
    def __init__(self, root, game):
        self.canvas = tkinter.Canvas(root, width=600, height=200
        self.canvas.pack()
