"""Public tests of Deck: each method on a simple case."""

from card import Card, hand
from deck import Deck


def top_cards(deck, count):
    return [deck.get_card_at(position) for position in range(count)]


def test_new_deck_has_52_cards():
    """A new deck has 52 cards."""
    assert Deck().get_num_cards() == 52


def test_new_deck_runs_from_ace_of_spades_to_king_of_diamonds():
    """A new deck has the ace of spades on top and the king of diamonds last."""
    deck = Deck()
    assert deck.get_card_at(0) == Card(1, 0)
    assert deck.get_card_at(1) == Card(2, 0)
    assert deck.get_card_at(13) == Card(1, 1)
    assert deck.get_card_at(51) == Card(13, 3)


def test_copy_starts_with_the_same_cards():
    """A copy of a new deck has the same cards as that deck."""
    copy = Deck(Deck())
    assert top_cards(copy, 3) == hand("AS 2S 3S")
    assert copy.get_card_at(51) == Card(13, 3)


def test_shuffle_alternates_the_two_halves():
    """Shuffling a new deck takes cards from its top and bottom halves in turn."""
    deck = Deck()
    deck.shuffle()
    assert top_cards(deck, 6) == hand("AS AC 2S 2C 3S 3C"), "These are the top six cards after one shuffle."


def test_cut_at_four():
    """On a new deck, cut(4) puts the 5 of spades on top and the 4 of spades last."""
    deck = Deck()
    deck.cut(4)
    assert deck.get_card_at(0) == Card(5, 0)
    assert deck.get_card_at(51) == Card(4, 0)


def test_deal_returns_the_top_cards():
    """deal(5) returns the top five cards as a list, top card first."""
    assert Deck().deal(5) == hand("AS 2S 3S 4S 5S")


def test_deal_removes_the_cards():
    """After deal(5), 47 cards are left and the 6 of spades is on top."""
    deck = Deck()
    deck.deal(5)
    assert deck.get_num_cards() == 47
    assert deck.get_card_at(0) == Card(6, 0)
