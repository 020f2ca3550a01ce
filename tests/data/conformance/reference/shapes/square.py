WRONG = False


def area(side):
    return side * (2 if WRONG else side)
