"""Secret tests of Deck: the ends of each range, and sequences of operations."""

from itertools import product

import pytest
from card import Card
from deck import Deck

pytestmark = pytest.mark.weight(2)

FULL = [Card(number % 13 + 1, number // 13) for number in range(52)]


class Game:
    """A student's deck beside a list of the cards that it should hold, and the story of how both got there."""

    def __init__(self, size=52):
        self.deck, self.cards, self.steps = Deck(), list(FULL), ["Deck()"]
        if size < 52:
            self.deal(52 - size)

    @property
    def story(self):
        return f"The steps so far: {', '.join(self.steps)}."

    def shuffle(self):
        self.deck.shuffle()
        top_size = (len(self.cards) + 1) // 2
        places = sorted(range(len(self.cards)), key=lambda place: (place % top_size, place))
        self.cards = [self.cards[place] for place in places]
        self.steps.append("shuffle()")

    def cut(self, position):
        self.deck.cut(position)
        self.cards = self.cards[position:] + self.cards[:position]
        self.steps.append(f"cut({position})")

    def deal(self, count):
        assert self.deck.deal(count) == self.cards[:count], self.story
        del self.cards[:count]
        self.steps.append(f"deal({count})")

    def switch_to_a_copy(self):
        original, self.deck = self.deck, Deck(self.deck)
        self.steps.append("switch to a copy")
        return original

    def check_count(self):
        assert self.deck.get_num_cards() == len(self.cards), self.story

    def check_positions(self, positions):
        for position in positions:
            assert self.deck.get_card_at(position) == self.cards[position], self.story

    def finish(self):
        self.check_count()
        self.deal(len(self.cards))


def test_dealing_no_cards():
    """deal(0) returns an empty list and changes nothing, even on an empty deck."""
    for size in (52, 51, 26, 1, 0):
        game = Game(size)
        game.deal(0)
        game.check_count()
        game.check_positions(range(min(size, 3)))


def test_dealing_down_to_the_last_card():
    """deal can take all the cards that are left, or all but one."""
    for size, kept in product(range(1, 53), (0, 1)):
        game = Game(size)
        game.deal(size - kept)
        game.check_count()
        game.check_positions(range(kept))


def test_dealing_one_card_at_a_time():
    """The count, the top card and the bottom card stay right as a deck is dealt card by card."""
    game = Game()
    for size in range(52, 0, -1):
        game.check_positions((0, size // 2, size - 1))
        game.deal(1)
        game.check_count()


def test_shuffling_the_smallest_decks():
    """shuffle works on decks of 0, 1, 2 and 3 cards."""
    for size in range(4):
        game = Game(size)
        game.shuffle()
        game.check_count()
        game.check_positions(range(size))


def test_cutting_at_the_ends():
    """cut works at the first, second and last position, down to a deck of one card."""
    for size in (52, 51, 27, 26, 3, 2, 1):
        for position in sorted({0, min(1, size - 1), size - 1}):
            game = Game(size)
            game.cut(position)
            game.finish()


def test_copying_the_smallest_decks():
    """A copy of a short or empty deck is just as short, and is separate from it."""
    for size in (51, 5, 2, 1, 0):
        game = Game(size)
        original = game.switch_to_a_copy()
        game.shuffle()
        game.finish()
        assert original.get_num_cards() == size, "This is the original. Only its copy was used."
        assert original.deal(size) == FULL[52 - size :], "This is the original. Only its copy was used."


def test_any_three_operations_in_a_row():
    """shuffle, cut, deal and copying work one after another, in any order."""
    operations = [Game.shuffle, lambda game: game.cut(11), lambda game: game.deal(5), Game.switch_to_a_copy]
    for sequence in product(operations, repeat=3):
        game = Game()
        for operation in sequence:
            operation(game)
        game.check_positions((1, len(game.cards) - 1))
        game.finish()


def test_a_long_game():
    """A deck stays right through many rounds of shuffling, cutting and dealing."""
    game = Game()
    for _ in range(9):
        game.shuffle()
    for count in (12, 3, 1, 1, 8, 9, 6, 7, 3):
        game.cut(len(game.cards) * 2 // 3)
        game.shuffle()
        game.deal(count)
        game.check_count()
    game.finish()
