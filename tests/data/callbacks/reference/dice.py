def loaded(*faces):
    rolls = iter(faces)
    return lambda: next(rolls)


def roll():
    return 4


class Player:
    def choose(self):
        return 0

    def twice(self):
        return 2 * self.choose()
