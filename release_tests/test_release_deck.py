"""Release tests of Deck.

A test reads the deck with `get_card_at` where it can, so that a fault in `deal` does not cost it. The sweeps over every
size need `deal` anyway, and read the deck with that one call.
"""

import pytest
from card import SUITS, VALUES, Card
from deck import Deck

NEW = [Card(value, suit) for suit in SUITS for value in VALUES]


def riffled(cards):
    top_size = len(cards) - len(cards) // 2
    return [cards[position // 2 + top_size * (position % 2)] for position in range(len(cards))]


def deck_of(size):
    deck = Deck()
    deck.deal(52 - size)
    return deck, NEW[52 - size :]


def check_cards(deck, expected, situation, every=1):
    for position in range(0, len(expected), every):
        assert deck.get_card_at(position) == expected[position], situation


def check_shuffles(sizes):
    for size in sizes:
        deck, cards = deck_of(size)
        deck.shuffle()
        situation = f"A new deck was dealt down to {size} cards and then shuffled."
        assert deck.get_num_cards() == size, situation
        assert deck.deal(size) == riffled(cards), situation


def check_cuts(deck, cards, after_each=True):
    """Cut one deck at each of its positions in turn, and return the cards that it should then hold."""
    for position in range(len(cards)):
        deck.cut(position)
        cards = cards[position:] + cards[:position]
        if after_each:
            assert deck.get_card_at(0) == cards[0], f"A deck of {len(cards)} cards was just cut at {position}."
    return cards


@pytest.mark.weight(2)
def test_new_deck_is_in_order():
    """A new deck holds spades, hearts, clubs and diamonds, each from ace to king."""
    check_cards(Deck(), NEW, "This is a new deck.")


def test_looking_does_not_change_the_deck():
    """get_card_at and get_num_cards leave the deck as it was."""
    deck = Deck()
    for position in (0, 30, 51, 30, 0):
        assert deck.get_card_at(position) == NEW[position]
        assert deck.get_num_cards() == 52


def test_new_decks_are_separate():
    """Using one deck does not change other new decks, made before or after."""
    earlier, used = Deck(), Deck()
    used.shuffle()
    used.cut(9)
    used.deal(3)
    for deck in (earlier, Deck()):
        assert deck.get_num_cards() == 52, "Only a different deck was used."
        check_cards(deck, NEW, "Only a different deck was used.", every=17)


def test_copy_of_a_used_deck():
    """A copy holds the cards that the other deck holds now, in their present order."""
    original = Deck()
    original.cut(17)
    original.deal(11)
    size = original.get_num_cards()
    cards = [original.get_card_at(position) for position in range(size)]
    copy = Deck(original)
    assert copy.get_num_cards() == size, "This is a copy of a deck that was cut and dealt from."
    check_cards(copy, cards, "This is a copy of a deck that was cut and dealt from.")


@pytest.mark.parametrize("change", ["shuffle()", "cut(20)", "deal(7)"])
@pytest.mark.weight(2)
def test_copy_and_original_are_independent(change):
    """Changing a deck does not change its copy, and changing the copy does not change the deck."""
    act = {
        "shuffle()": lambda deck: deck.shuffle(),
        "cut(20)": lambda deck: deck.cut(20),
        "deal(7)": lambda deck: deck.deal(7),
    }[change]
    for changed, kept in (("original", "copy"), ("copy", "original")):
        decks = {"original": Deck()}
        decks["copy"] = Deck(decks["original"])
        act(decks[changed])
        situation = f"This is the {kept}, after {change} on the {changed}."
        assert decks[kept].get_num_cards() == 52, situation
        check_cards(decks[kept], NEW, situation, every=17)


def test_shuffle_of_a_full_deck():
    """Shuffling 52 cards, once or twice, puts every card in the right place."""
    deck = Deck()
    deck.shuffle()
    check_cards(deck, riffled(NEW), "A new deck was shuffled once.")
    deck.shuffle()
    check_cards(deck, riffled(riffled(NEW)), "A new deck was shuffled twice.")


def test_shuffle_of_each_even_size():
    """shuffle works on a deck with an even number of cards left."""
    check_shuffles(range(4, 52, 2))


@pytest.mark.weight(2)
def test_shuffle_of_each_odd_size():
    """With an odd number of cards left, shuffle gives the extra card to the top packet."""
    check_shuffles(range(5, 52, 2))


def test_cut_keeps_the_order_of_both_packets():
    """cut moves the cards above the position to the bottom, keeping their order."""
    for position in (7, 26, 40):
        deck = Deck()
        deck.cut(position)
        check_cards(deck, NEW[position:] + NEW[:position], f"A new deck was cut at {position}.")


def test_cut_of_a_full_deck_at_each_position():
    """cut works at every position of a full deck, again and again."""
    deck = Deck()
    check_cards(deck, check_cuts(deck, NEW), "A new deck was cut at 0, then at 1, and so on up to 51.")


@pytest.mark.weight(2)
def test_cut_after_a_deal():
    """cut works at every position of a deck from which cards have been dealt."""
    for size in range(2, 52):
        deck, cards = deck_of(size)
        # One wrong cut spoils the final order, so looking after each only makes the message clearer.
        cards = check_cuts(deck, cards, after_each=size < 10 or size > 49)
        situation = f"A deck of {size} cards was cut at 0, then at 1, and so on up to {size - 1}."
        assert deck.get_num_cards() == size, situation
        assert deck.deal(size) == cards, situation


def test_deal_of_each_number_of_cards():
    """deal returns as many cards as it is asked for, top card first, and the count goes down."""
    for count in range(1, 52):
        deck = Deck()
        assert deck.deal(count) == NEW[:count]
        assert deck.get_num_cards() == 52 - count, f"A new deck has just dealt {count}."


def test_deal_again_and_again():
    """Each deal goes on from where the last one stopped, and positions count from the new top."""
    deck, cards = Deck(), NEW
    for count in (2, 2, 3, 1, 13, 5, 20):
        assert deck.deal(count) == cards[:count], f"The deck had {len(cards)} cards left."
        cards = cards[count:]
        check_cards(deck, cards, f"A new deck was dealt down to {len(cards)} cards.")
