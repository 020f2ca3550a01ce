"""The files that Video Poker gives to students."""

import importlib
import itertools
import random
from collections import Counter
from types import SimpleNamespace

import pytest
from helpers.long_run import long_run_only
from helpers.support import ROOT

COUNTS = {
    "ROYAL_FLUSH": 4,
    "STRAIGHT_FLUSH": 36,
    "FOUR_OF_A_KIND": 624,
    "FULL_HOUSE": 3_744,
    "FLUSH": 5_108,
    "STRAIGHT": 10_200,
    "TRIPLE": 54_912,
    "TWO_PAIR": 123_552,
    "PAIR": 337_920,
    "NOTHING": 2_062_860,
}


@pytest.fixture
def provided(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/video_poker/reference")
    modules = [importlib.import_module(name) for name in ("poker_card", "poker_deck", "poker_rank")]
    return SimpleNamespace(**{name: value for module in modules for name, value in vars(module).items()})


def deal(deck, count):
    return [deck.deal_card() for _ in range(count)]


@pytest.mark.slow
@long_run_only
def test_the_ranker_gives_the_known_counts_over_all_hands(provided):
    hands = itertools.combinations(deal(provided.PokerDeck(), 52), 5)
    assert {rank.name: count for rank, count in Counter(map(provided.get_poker_rank, hands)).items()} == COUNTS


@pytest.mark.parametrize(
    ("names", "rank"),
    [
        ("10S 10H 2D 5C AS", "NOTHING"),
        ("JS JH 2D 5C 9S", "PAIR"),
        ("2S 2H 3D 3C 9S", "TWO_PAIR"),
        ("AS 2H 3D 4C 5S", "STRAIGHT"),
        ("KS AH 2D 3C 4S", "NOTHING"),
        ("AS 2S 3S 4S 5S", "STRAIGHT_FLUSH"),
        ("10S JS QS KS AS", "ROYAL_FLUSH"),
    ],
)
def test_a_hand_has_its_rank_in_any_order(provided, names, rank):
    orders = itertools.permutations(provided.make_cards(names))
    assert {provided.get_poker_rank(hand).name for hand in orders} == {rank}


def test_a_shuffle_takes_back_every_card_and_mixes_them(provided):
    random.seed(1)
    deck = provided.PokerDeck()
    in_order = deal(deck, 52)
    with pytest.raises(ValueError, match="no cards left"):
        deck.deal_card()
    deck.shuffle()
    assert deck.cards_left() == 52
    mixed = deal(deck, 52)
    assert mixed != in_order and set(mixed) == set(in_order) and len(set(mixed)) == 52


def test_stacked_cards_come_first_after_every_shuffle_and_not_before(provided):
    top = provided.make_cards("AC 3S")
    deck = provided.PokerDeck(top)
    assert deal(deck, 2) != top
    for _ in range(2):
        deck.shuffle()
        assert deal(deck, 4) == provided.make_cards("AC 3S 2S 4S")


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("PokerCard(1, 0)", "from 2 to 14"),
        ("PokerCard(2, 4)", "from 0 to 3"),
        ("make_cards('AS 1H')", "'1H' is not a card"),
        ("PokerDeck(make_cards('AS AS'))", "only one AS"),
        ("PokerDeck('AS KH')", "make_cards"),
        ("get_poker_rank(make_cards('AS KS QS JS'))", "five different cards"),
        ("get_poker_rank(make_cards('AS AS QS JS 2H'))", "five different cards"),
    ],
)
def test_a_beginners_slip_is_named(provided, code, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        eval(code, dict(vars(provided)))
