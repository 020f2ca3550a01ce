from card import Card
from poker_hand_evaluator import *

def test_stuff():
    h = [Card(2, 0), Card(2, 1), Card(7, 0), Card(7, 3), Card(12, 2)]
    print(has_pair(h))
    print(has_two_pair(h))
    has_flush(h) == False
