"""Careful tests for Wacky Poker, model-written from the handout alone."""

from card import hand
from poker_hand_evaluator import (
    has_even_straight,
    has_flush,
    has_four_of_a_kind,
    has_full_house,
    has_odd_straight,
    has_pair,
    has_rainbow,
    has_straight_flush,
    has_straight_rainbow,
    has_three_of_a_kind,
    has_two_pair,
)


def test_pair_aces_at_the_front():
    assert has_pair(hand("AS AH 4C 7D 10S")) is True


def test_pair_kings_at_the_back():
    assert has_pair(hand("2S 5H 9C KC KD")) is True


def test_pair_first_and_last_card():
    assert has_pair(hand("7H 2C QS 4D 7C")) is True


def test_pair_middle_values_apart():
    assert has_pair(hand("JD 6S 3H 6D 9S")) is True


def test_pair_twos_are_lowest():
    assert has_pair(hand("8H JC 2H 2D 5C")) is True


def test_pair_in_two_pair():
    assert has_pair(hand("4S 4H 10C 10D KS")) is True


def test_pair_in_three_of_a_kind():
    assert has_pair(hand("QS 3D QH 8C QC")) is True


def test_pair_in_full_house():
    assert has_pair(hand("AD AS AH JS JD")) is True


def test_pair_in_four_of_a_kind():
    assert has_pair(hand("2D 2S 2H 2C 9S")) is True


def test_pair_not_in_neighbouring_values():
    assert has_pair(hand("5S 6H 7C 8D 9S")) is False


def test_pair_not_in_ace_and_face_cards():
    assert has_pair(hand("AS KH QC JD 10S")) is False


def test_pair_not_in_flush():
    assert has_pair(hand("2H 5H 8H JH KH")) is False


def test_pair_not_in_odd_straight():
    assert has_pair(hand("9C AS 5H 3S 7C")) is False


def test_rainbow_extra_spade_at_the_back():
    assert has_rainbow(hand("2S 5H 8C JD KS")) is True


def test_rainbow_extra_heart_at_the_front():
    assert has_rainbow(hand("AH 4H 7D 9C QS")) is True


def test_rainbow_extra_club_in_the_middle():
    assert has_rainbow(hand("3D 6C 10C KS 2H")) is True


def test_rainbow_extra_diamond_apart():
    assert has_rainbow(hand("4S 9D JH AD 6C")) is True


def test_rainbow_with_a_pair():
    assert has_rainbow(hand("8C 8H 2S 5S KD")) is True


def test_rainbow_in_full_house():
    assert has_rainbow(hand("3S 3H 3C QD QS")) is True


def test_rainbow_in_four_of_a_kind():
    assert has_rainbow(hand("2D 2S 2H 2C 9S")) is True


def test_rainbow_in_straight():
    assert has_rainbow(hand("3C 5D 7S 9C JH")) is True


def test_rainbow_not_without_spades():
    assert has_rainbow(hand("2H 5C 8D JH KC")) is False


def test_rainbow_not_without_hearts():
    assert has_rainbow(hand("AS 4C 7D 9D QS")) is False


def test_rainbow_not_without_clubs():
    assert has_rainbow(hand("AD AS AH JS JD")) is False


def test_rainbow_not_without_diamonds():
    assert has_rainbow(hand("2S 4H 6C 8S 10H")) is False


def test_rainbow_not_with_two_suits():
    assert has_rainbow(hand("3S 6H 9S JH KS")) is False


def test_rainbow_not_in_flush():
    assert has_rainbow(hand("2D 5D 8D JD KD")) is False


def test_two_pair_odd_card_highest_and_last():
    assert has_two_pair(hand("3S 3H 8C 8D KS")) is True


def test_two_pair_odd_card_in_the_middle():
    assert has_two_pair(hand("4C 4D 7H JS JH")) is True


def test_two_pair_odd_card_lowest_and_first():
    assert has_two_pair(hand("2D 9S 9C QH QD")) is True


def test_two_pair_interleaved():
    assert has_two_pair(hand("10S 5H 10D 5C 2S")) is True


def test_two_pair_aces_and_kings_nested():
    assert has_two_pair(hand("AS KH 6C KD AC")) is True


def test_two_pair_neighbouring_values_two_suits():
    assert has_two_pair(hand("2S 9H AS 2H AH")) is True


def test_two_pair_in_full_house_low_triple():
    assert has_two_pair(hand("AD AS AH JS JD")) is True


def test_two_pair_in_full_house_high_triple():
    assert has_two_pair(hand("6S KH 6D KC KS")) is True


def test_two_pair_not_in_one_pair():
    assert has_two_pair(hand("8S 8H 2C 5D KS")) is False


def test_two_pair_not_in_three_of_a_kind():
    assert has_two_pair(hand("7S 7H 7C 2D QS")) is False


def test_two_pair_not_in_low_four_of_a_kind():
    assert has_two_pair(hand("2D 2S 2H 2C 9S")) is False


def test_two_pair_not_in_split_high_four_of_a_kind():
    assert has_two_pair(hand("QS QH 3C QC QD")) is False


def test_two_pair_not_in_two_pairs_of_suits():
    assert has_two_pair(hand("2S 5S 8H JH KC")) is False


def test_three_of_a_kind_aces_at_the_front():
    assert has_three_of_a_kind(hand("AS AH AC 5D 9S")) is True


def test_three_of_a_kind_kings_at_the_back():
    assert has_three_of_a_kind(hand("2S 7H KH KC KD")) is True


def test_three_of_a_kind_in_the_middle():
    assert has_three_of_a_kind(hand("3C 8S 8C 8D QH")) is True


def test_three_of_a_kind_spread_out():
    assert has_three_of_a_kind(hand("10S 4H 10H JC 10D")) is True


def test_three_of_a_kind_twos_apart():
    assert has_three_of_a_kind(hand("9D 2C 6S 2H 2S")) is True


def test_three_of_a_kind_in_full_house_low_triple():
    assert has_three_of_a_kind(hand("4S 4H 4D JS JD")) is True


def test_three_of_a_kind_in_full_house_high_triple():
    assert has_three_of_a_kind(hand("5S QH 5C QC QD")) is True


def test_three_of_a_kind_in_four_of_a_kind():
    assert has_three_of_a_kind(hand("7S 7H KD 7C 7D")) is True


def test_three_of_a_kind_not_in_one_pair():
    assert has_three_of_a_kind(hand("8S 8H 2C 5D KS")) is False


def test_three_of_a_kind_not_in_two_pair():
    assert has_three_of_a_kind(hand("6S 6H 7C 7D AS")) is False


def test_three_of_a_kind_not_in_pair_with_neighbour():
    assert has_three_of_a_kind(hand("9S 9H 10C 3D 4S")) is False


def test_three_of_a_kind_not_in_three_face_cards():
    assert has_three_of_a_kind(hand("JS QH KC 2D 5S")) is False


def test_three_of_a_kind_not_in_flush():
    assert has_three_of_a_kind(hand("2C 5C 8C JC KC")) is False


def test_odd_straight_ace_to_nine():
    assert has_odd_straight(hand("AS 3H 5C 7S 9H")) is True


def test_odd_straight_three_to_jack():
    assert has_odd_straight(hand("3D 5D 7C 9H JC")) is True


def test_odd_straight_five_to_king_backwards():
    assert has_odd_straight(hand("KS JH 9S 7D 5H")) is True


def test_odd_straight_mixed_up_with_ace_last():
    assert has_odd_straight(hand("7C 3S 9D 5C AD")) is True


def test_odd_straight_also_a_flush():
    assert has_odd_straight(hand("9H 3H JH 5H 7H")) is True


def test_odd_straight_also_a_rainbow():
    assert has_odd_straight(hand("5S 7H 9C JD KS")) is True


def test_odd_straight_not_wrapping_to_ace():
    assert has_odd_straight(hand("7S 9H JC KD AS")) is False


def test_odd_straight_not_wrapping_to_three():
    assert has_odd_straight(hand("9S JH KC AD 3S")) is False


def test_odd_straight_not_even_straight():
    assert has_odd_straight(hand("2S 4H 6C 8S 10H")) is False


def test_odd_straight_not_ace_high_even_straight():
    assert has_odd_straight(hand("6S 8H 10C QS AH")) is False


def test_odd_straight_not_ordinary_straight():
    assert has_odd_straight(hand("5S 6H 7C 8D 9S")) is False


def test_odd_straight_not_with_last_card_off():
    assert has_odd_straight(hand("3S 5H 7C 9D KS")) is False


def test_odd_straight_not_with_middle_card_off():
    assert has_odd_straight(hand("3S 5H 8C 9D JS")) is False


def test_odd_straight_not_with_a_pair():
    assert has_odd_straight(hand("3S 5H 5C 9D JS")) is False


def test_even_straight_two_to_ten():
    assert has_even_straight(hand("2S 4H 6C 8S 10H")) is True


def test_even_straight_four_to_queen_backwards():
    assert has_even_straight(hand("QD 10C 8D 6H 4C")) is True


def test_even_straight_six_to_ace():
    assert has_even_straight(hand("6S 8H 10S QD AH")) is True


def test_even_straight_mixed_up_with_ace_first():
    assert has_even_straight(hand("AC 10D 6C QS 8S")) is True


def test_even_straight_also_a_flush():
    assert has_even_straight(hand("8C 2C 10C 4C 6C")) is True


def test_even_straight_also_a_rainbow():
    assert has_even_straight(hand("4S 6H 8C 10D QS")) is True


def test_even_straight_not_wrapping_to_two():
    assert has_even_straight(hand("8S 10H QC AD 2S")) is False


def test_even_straight_not_with_low_ace():
    assert has_even_straight(hand("AS 2H 4C 6D 8S")) is False


def test_even_straight_not_with_ace_in_place_of_queen():
    assert has_even_straight(hand("4S 6H 8C 10D AS")) is False


def test_even_straight_not_with_king_in_place_of_ace():
    assert has_even_straight(hand("6S 8H 10C QD KS")) is False


def test_even_straight_not_odd_straight():
    assert has_even_straight(hand("3S 5H 7C 9S JH")) is False


def test_even_straight_not_ordinary_straight():
    assert has_even_straight(hand("2S 3H 4C 5D 6S")) is False


def test_even_straight_not_with_first_card_off():
    assert has_even_straight(hand("2S 6H 8C 10D QS")) is False


def test_even_straight_not_with_a_pair():
    assert has_even_straight(hand("2S 4H 4C 8D 10S")) is False


def test_flush_spades():
    assert has_flush(hand("2S 5S 8S JS KS")) is True


def test_flush_hearts_with_ace():
    assert has_flush(hand("AH 4H 9H 10H QH")) is True


def test_flush_clubs_mixed_up():
    assert has_flush(hand("9C 2C KC 6C 3C")) is True


def test_flush_diamonds_in_a_row():
    assert has_flush(hand("9D 8D 7D 6D 5D")) is True


def test_flush_in_odd_straight_flush():
    assert has_flush(hand("AD 3D 5D 7D 9D")) is True


def test_flush_in_even_straight_flush():
    assert has_flush(hand("4S 6S 8S 10S QS")) is True


def test_flush_not_with_first_card_off():
    assert has_flush(hand("2H 5S 8S JS KS")) is False


def test_flush_not_with_second_card_off():
    assert has_flush(hand("AH 4D 9H 10H QH")) is False


def test_flush_not_with_third_card_off():
    assert has_flush(hand("9C 2C KS 6C 3C")) is False


def test_flush_not_with_fourth_card_off():
    assert has_flush(hand("3D 4D 7D JC QD")) is False


def test_flush_not_with_last_card_off():
    assert has_flush(hand("2S 6S 7S 10S KC")) is False


def test_flush_not_in_full_house():
    assert has_flush(hand("AD AS AH JS JD")) is False


def test_flush_not_in_straight_rainbow():
    assert has_flush(hand("3S 5H 7C 9D JS")) is False


def test_full_house_triple_first_and_low():
    assert has_full_house(hand("AD AS AH JS JD")) is True


def test_full_house_triple_last_and_high():
    assert has_full_house(hand("2S 2H KS KC KD")) is True


def test_full_house_triple_first_and_high():
    assert has_full_house(hand("10S 10H 10C 4D 4S")) is True


def test_full_house_interleaved():
    assert has_full_house(hand("5S 9H 5C 9D 5H")) is True


def test_full_house_pair_on_the_outside():
    assert has_full_house(hand("AS QH QC QD AC")) is True


def test_full_house_neighbouring_values():
    assert has_full_house(hand("7C 8S 8H 7D 7S")) is True


def test_full_house_not_in_low_three_of_a_kind():
    assert has_full_house(hand("3S 3H 3C 8D KS")) is False


def test_full_house_not_in_high_three_of_a_kind():
    assert has_full_house(hand("2S 6H JS JC JD")) is False


def test_full_house_not_in_two_pair():
    assert has_full_house(hand("4S 4H 9C 9D QS")) is False


def test_full_house_not_in_low_four_of_a_kind():
    assert has_full_house(hand("2D 2S 2H 2C 9S")) is False


def test_full_house_not_in_high_four_of_a_kind():
    assert has_full_house(hand("5H KS KH KC KD")) is False


def test_full_house_not_in_one_pair():
    assert has_full_house(hand("8S 8H 2C 5D KS")) is False


def test_full_house_not_in_three_and_two_of_a_suit():
    assert has_full_house(hand("2S 5S 8S JH KH")) is False


def test_four_of_a_kind_odd_card_last():
    assert has_four_of_a_kind(hand("2D 2S 2H 2C 9S")) is True


def test_four_of_a_kind_odd_card_first():
    assert has_four_of_a_kind(hand("3H KS KH KC KD")) is True


def test_four_of_a_kind_odd_card_second():
    assert has_four_of_a_kind(hand("AS 8D AH AC AD")) is True


def test_four_of_a_kind_odd_card_third():
    assert has_four_of_a_kind(hand("7C 7D AC 7S 7H")) is True


def test_four_of_a_kind_odd_card_fourth():
    assert has_four_of_a_kind(hand("10H 10C 10D JS 10S")) is True


def test_four_of_a_kind_queens_with_a_king():
    assert has_four_of_a_kind(hand("KD QD QC QH QS")) is True


def test_four_of_a_kind_not_in_three_of_a_kind():
    assert has_four_of_a_kind(hand("6S 6H 6C 7D KS")) is False


def test_four_of_a_kind_not_in_full_house_low_triple():
    assert has_four_of_a_kind(hand("AD AS AH JS JD")) is False


def test_four_of_a_kind_not_in_full_house_high_triple():
    assert has_four_of_a_kind(hand("4S 4H 9S 9C 9D")) is False


def test_four_of_a_kind_not_in_two_pair():
    assert has_four_of_a_kind(hand("5S 5H QC QD 2S")) is False


def test_four_of_a_kind_not_in_four_of_a_suit():
    assert has_four_of_a_kind(hand("2H 5H 8H JH KS")) is False


def test_four_of_a_kind_not_in_straight_flush():
    assert has_four_of_a_kind(hand("3C 5C 7C 9C JC")) is False


def test_straight_rainbow_ace_to_nine():
    assert has_straight_rainbow(hand("AS 3H 5C 7D 9S")) is True


def test_straight_rainbow_three_to_jack_backwards():
    assert has_straight_rainbow(hand("JH 9H 7S 5D 3C")) is True


def test_straight_rainbow_five_to_king_mixed_up():
    assert has_straight_rainbow(hand("9C KD 5C JS 7H")) is True


def test_straight_rainbow_two_to_ten():
    assert has_straight_rainbow(hand("2D 4S 6D 8H 10C")) is True


def test_straight_rainbow_four_to_queen_mixed_up():
    assert has_straight_rainbow(hand("8S QC 4H 10D 6S")) is True


def test_straight_rainbow_six_to_ace():
    assert has_straight_rainbow(hand("6H 8C 10S QH AD")) is True


def test_straight_rainbow_not_odd_straight_without_diamonds():
    assert has_straight_rainbow(hand("3S 5H 7C 9S JH")) is False


def test_straight_rainbow_not_even_straight_without_spades():
    assert has_straight_rainbow(hand("2H 4C 6D 8H 10C")) is False


def test_straight_rainbow_not_straight_flush():
    assert has_straight_rainbow(hand("5D 7D 9D JD KD")) is False


def test_straight_rainbow_not_rainbow_alone():
    assert has_straight_rainbow(hand("2S 5H 8C JD KS")) is False


def test_straight_rainbow_not_ordinary_straight():
    assert has_straight_rainbow(hand("5S 6H 7C 8D 9S")) is False


def test_straight_rainbow_not_odd_wrap_around():
    assert has_straight_rainbow(hand("7S 9H JC KD AS")) is False


def test_straight_rainbow_not_even_wrap_around():
    assert has_straight_rainbow(hand("8S 10H QC AD 2S")) is False


def test_straight_rainbow_not_with_a_pair():
    assert has_straight_rainbow(hand("3S 5H 7C 9D 9S")) is False


def test_straight_flush_ace_to_nine():
    assert has_straight_flush(hand("AS 3S 5S 7S 9S")) is True


def test_straight_flush_three_to_jack_backwards():
    assert has_straight_flush(hand("JH 9H 7H 5H 3H")) is True


def test_straight_flush_five_to_king_mixed_up():
    assert has_straight_flush(hand("9C KC 5C JC 7C")) is True


def test_straight_flush_two_to_ten():
    assert has_straight_flush(hand("2D 4D 6D 8D 10D")) is True


def test_straight_flush_four_to_queen_mixed_up():
    assert has_straight_flush(hand("8S QS 4S 10S 6S")) is True


def test_straight_flush_six_to_ace():
    assert has_straight_flush(hand("6H 8H 10H QH AH")) is True


def test_straight_flush_not_odd_straight_with_last_suit_off():
    assert has_straight_flush(hand("3S 5S 7S 9S JC")) is False


def test_straight_flush_not_even_straight_with_first_suit_off():
    assert has_straight_flush(hand("2H 4D 6D 8D 10D")) is False


def test_straight_flush_not_straight_rainbow():
    assert has_straight_flush(hand("5S 7H 9C JD KS")) is False


def test_straight_flush_not_flush_alone():
    assert has_straight_flush(hand("2C 5C 8C JC KC")) is False


def test_straight_flush_not_ordinary_straight_flush():
    assert has_straight_flush(hand("5H 6H 7H 8H 9H")) is False


def test_straight_flush_not_royal_flush():
    assert has_straight_flush(hand("10S JS QS KS AS")) is False


def test_straight_flush_not_odd_wrap_around():
    assert has_straight_flush(hand("7D 9D JD KD AD")) is False


def test_straight_flush_not_even_wrap_around():
    assert has_straight_flush(hand("8C 10C QC AC 2C")) is False
