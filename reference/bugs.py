"""The written bugs: mistakes of the kinds that students make, for their tests to catch. Never hand this file out.

A bug is a function named `<function>__<label>`, and its docstring is the hint for a student who missed it. Each stands
for a kind of mistake, so that any of many hands exposes it. None raises, or a test without assertions would catch it.
"""

from collections import Counter
from itertools import pairwise

from card import ACE, CLUBS, DIAMONDS, HEARTS, KING, SPADES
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

_ODD_VALUES = (ACE, 3, 5, 7, 9, 11, KING)
_EVEN_VALUES = (2, 4, 6, 8, 10, 12, ACE)


def _values(cards):
    return [card.value for card in cards]


def _suits(cards):
    return {card.suit for card in cards}


def _ascending(cards):
    return sorted(cards, key=lambda card: card.value)


def _counts(cards):
    """How often each value occurs, from the lowest value to the highest."""
    return list(Counter(sorted(_values(cards))).values())


def _shape(cards):
    return sorted(_counts(cards), reverse=True)


def _is_grouped(cards):
    """Whether equal values lie side by side."""
    return sum(left != right for left, right in pairwise(_values(cards))) == len(_counts(cards)) - 1


def _without_aces_and_kings(cards):
    return [card for card in cards if card.value not in (ACE, KING)]


def _is_straight(cards):
    return has_odd_straight(cards) or has_even_straight(cards)


def _is_in_order(cards):
    """Whether a straight's cards are listed from its low end to its high end."""
    return all((right - left) % 13 == 2 for left, right in pairwise(_values(cards)))


def _is_ordinary_straight(cards):
    values = sorted(_values(cards))
    return values in (list(range(values[0], values[0] + 5)), [ACE, 10, 11, 12, KING])


def _is_run_on_ring(cards, ring):
    """Whether the values follow one another when the last value of the ring is followed by its first."""
    runs = [{ring[(start + step) % len(ring)] for step in range(5)} for start in range(len(ring))]
    return set(_values(cards)) in runs


def _wraps_around(cards, ladder):
    """Whether the values go up by two past the top: through the ace, without it, or around all 13 values."""
    rings = [ladder, [value for value in ladder if value != ACE], _ODD_VALUES + _EVEN_VALUES[:-1]]
    return any(_is_run_on_ring(cards, ring) for ring in rings) and not _is_straight(cards)


def _is_one_card_short(cards, ladder):
    """Whether four or five of some straight's values are present."""
    return any(len(set(ladder[start : start + 5]) & set(_values(cards))) >= 4 for start in range(3))


def _has_gap(cards, ladder):
    """Whether five different values, not wrapping around, all lie on the ladder or are one card short of a straight."""
    is_close = set(_values(cards)) <= set(ladder) or _is_one_card_short(cards, ladder)
    return is_close and not has_pair(cards) and not _is_run_on_ring(cards, ladder)


def _is_nearly_straight(cards):
    return _is_one_card_short(cards, _ODD_VALUES) or _is_one_card_short(cards, _EVEN_VALUES)


def has_pair__compares_a_card_with_itself(cards):
    """Finds a pair in every hand. Try five different values."""
    return True


def has_pair__compares_suits_too(cards):
    """Compares whole cards, not values, so it never finds a pair."""
    return len(set(cards)) == 1


def has_pair__wants_exactly_one_match(cards):
    """Rejects every better hand that contains a pair."""
    return _shape(cards) == [2, 1, 1, 1]


def has_pair__wants_exactly_two_cards(cards):
    """Misses the pair inside three or four of a kind."""
    return 2 in _counts(cards)


def has_pair__wants_exactly_one_group(cards):
    """Misses a pair when the hand holds a second one."""
    return has_pair(cards) and not has_two_pair(cards)


def has_pair__rejects_a_full_house(cards):
    """Misses the pair inside a full house."""
    return has_pair(cards) and not has_full_house(cards)


def has_pair__rejects_four_of_a_kind(cards):
    """Misses the pair inside four of a kind."""
    return has_pair(cards) and not has_four_of_a_kind(cards)


def has_pair__rejects_a_triple(cards):
    """Misses the pair when a third card has the same value."""
    return has_pair(cards) and 3 not in _counts(cards)


def has_pair__wants_three_values(cards):
    """Misses the pair in a hand that holds only two different values."""
    return has_pair(cards) and len(_counts(cards)) > 2


def has_pair__compares_neighbours_only(cards):
    """Misses a pair whose cards are not side by side."""
    return any(left == right for left, right in pairwise(_values(cards)))


def has_pair__misses_aces_and_kings(cards):
    """Misses pairs at the ends of the range of values."""
    return has_pair(_without_aces_and_kings(cards))


def has_rainbow__wants_five_suits(cards):
    """Wants every card to have a suit of its own, so it never finds a rainbow."""
    return len(_suits(cards)) == 5


def has_rainbow__never_clears_its_flags(cards):
    """Finds a rainbow in every hand. Try one that lacks a suit."""
    return True


def has_rainbow__accepts_one_or_two_suits(cards):
    """Notices one missing suit, but not several. Try a hand with fewer than three suits."""
    return len(_suits(cards)) != 3


def has_rainbow__forgets_a_low_suit(cards):
    """Does not look for every suit. Leave out each suit in turn."""
    return len(_suits(cards)) >= 3 and {CLUBS, DIAMONDS} <= _suits(cards)


def has_rainbow__forgets_a_high_suit(cards):
    """Stops before it has looked for every suit. Leave out each suit in turn."""
    return len(_suits(cards)) >= 3 and {SPADES, HEARTS} <= _suits(cards)


def has_rainbow__skips_the_first_card(cards):
    """Misses a suit that occurs only at the start of the list."""
    return has_rainbow(cards[1:])


def has_rainbow__wants_suits_in_order(cards):
    """Finds a rainbow only when the suits come in the order of a new deck."""
    return list(dict.fromkeys(card.suit for card in cards)) == [SPADES, HEARTS, CLUBS, DIAMONDS]


def has_rainbow__wants_neighbours_to_differ(cards):
    """Misses a rainbow when its two cards of one suit lie side by side."""
    return has_rainbow(cards) and all(left.suit != right.suit for left, right in pairwise(cards))


def has_rainbow__rejects_other_hands(cards):
    """Misses a rainbow whose values make another hand too, such as a pair or a straight."""
    return has_rainbow(cards) and not has_pair(cards) and not _is_straight(cards)


def has_two_pair__finds_the_same_pair_again(cards):
    """Finds its first pair again and gives up, so it never finds two."""
    return False


def has_two_pair__counts_a_pair_twice(cards):
    """Counts one pair twice. Try a hand with a single pair."""
    return has_two_pair(cards) or _shape(cards) == [2, 1, 1, 1]


def has_two_pair__accepts_any_two_matches(cards):
    """Does not ask that the two pairs differ in value. Try three or more of one value."""
    return len(_counts(cards)) <= 3


def has_two_pair__accepts_three_of_a_kind(cards):
    """Takes three of a kind for two pair."""
    return has_two_pair(cards) or _shape(cards) == [3, 1, 1]


def has_two_pair__accepts_four_of_a_kind(cards):
    """Takes four of a kind for two pair."""
    return has_two_pair(cards) or has_four_of_a_kind(cards)


def has_two_pair__rejects_a_full_house(cards):
    """Misses the two pairs inside a full house."""
    return _shape(cards) == [2, 2, 1]


def has_two_pair__wants_two_exact_pairs(cards):
    """Wants exactly two matches, and splits four of a kind into two. Try the better hands."""
    return _shape(cards) in ([2, 2, 1], [4, 1])


def has_two_pair__rejects_a_low_full_house(cards):
    """Misses the two pairs in a full house whose three cards are lower than its pair."""
    return has_two_pair(cards) and _counts(cards) != [3, 2]


def has_two_pair__rejects_a_high_full_house(cards):
    """Misses the two pairs in a full house whose three cards are higher than its pair."""
    return has_two_pair(cards) and _counts(cards) != [2, 3]


def has_two_pair__forgets_the_middle_layout(cards):
    """Misses two pair when the fifth card's value lies between the pairs' values."""
    return has_two_pair(cards) and _counts(cards) != [2, 1, 2]


def has_two_pair__forgets_the_outer_layouts(cards):
    """Misses two pair when the fifth card is the lowest or the highest."""
    return has_two_pair(cards) and _counts(cards) not in ([1, 2, 2], [2, 2, 1])


def has_two_pair__forgets_to_sort(cards):
    """Misses two pair when equal cards are not side by side."""
    return has_two_pair(cards) and _is_grouped(cards)


def has_three_of_a_kind__accepts_a_pair(cards):
    """Is content with two cards of one value."""
    return has_pair(cards)


def has_three_of_a_kind__accepts_two_pair(cards):
    """Adds up matches of different values. Try two pair."""
    return has_three_of_a_kind(cards) or has_two_pair(cards)


def has_three_of_a_kind__wants_exactly_three(cards):
    """Misses the three inside four of a kind."""
    return 3 in _counts(cards)


def has_three_of_a_kind__rejects_a_full_house(cards):
    """Misses the three inside a full house."""
    return has_three_of_a_kind(cards) and not has_full_house(cards)


def has_three_of_a_kind__rejects_better_hands(cards):
    """Rejects every better hand that contains three of a kind."""
    return _shape(cards) == [3, 1, 1]


def has_three_of_a_kind__rejects_a_low_full_house(cards):
    """Misses a full house whose three cards are lower than its pair."""
    return has_three_of_a_kind(cards) and _counts(cards) != [3, 2]


def has_three_of_a_kind__rejects_a_high_full_house(cards):
    """Misses a full house whose three cards are higher than its pair."""
    return has_three_of_a_kind(cards) and _counts(cards) != [2, 3]


def has_three_of_a_kind__wants_two_other_values(cards):
    """Misses three of a kind in most better hands. Try a full house, and four of a kind."""
    return has_three_of_a_kind(cards) and _counts(cards) not in ([3, 2], [2, 3], [4, 1])


def has_three_of_a_kind__rejects_low_better_hands(cards):
    """Misses a full house or four of a kind whose larger group has the lower value."""
    return has_three_of_a_kind(cards) and _counts(cards) not in ([3, 2], [4, 1])


def has_three_of_a_kind__rejects_high_better_hands(cards):
    """Misses a full house or four of a kind whose larger group has the higher value."""
    return has_three_of_a_kind(cards) and _counts(cards) not in ([2, 3], [1, 4])


def has_three_of_a_kind__compares_neighbours_only(cards):
    """Misses three of a kind when the three are not side by side."""
    return any(has_three_of_a_kind(cards[start : start + 3]) for start in range(3))


def has_three_of_a_kind__never_counts_past_two(cards):
    """Starts its count again too soon, so it never finds three of a kind."""
    return False


def has_odd_straight__returns_too_early(cards):
    """Accepts a hand as soon as one of its values fits. Try a hand with nothing."""
    return any(value in _ODD_VALUES for value in _values(cards))


def has_odd_straight__has_the_parity_reversed(cards):
    """Looks for even straights instead of odd ones."""
    return has_even_straight(cards)


def has_odd_straight__accepts_even_straights(cards):
    """Accepts any values that go up by two. Try an even straight."""
    return _is_straight(cards)


def has_odd_straight__misses_the_lowest(cards):
    """Misses the lowest of the three odd straights."""
    return has_odd_straight(cards) and ACE not in _values(cards)


def has_odd_straight__misses_the_middle(cards):
    """Misses the middle one of the three odd straights."""
    return has_odd_straight(cards) and bool({ACE, KING} & set(_values(cards)))


def has_odd_straight__misses_the_highest(cards):
    """Misses the highest of the three odd straights."""
    return has_odd_straight(cards) and KING not in _values(cards)


def has_odd_straight__forgets_to_sort(cards):
    """Finds the straight only when its cards are listed from low to high."""
    return has_odd_straight(cards) and _is_in_order(cards)


def has_odd_straight__wraps_around(cards):
    """Lets a straight wrap around from the high values to the low ones."""
    return has_odd_straight(cards) or _wraps_around(cards, _ODD_VALUES)


def has_odd_straight__accepts_a_gap(cards):
    """Accepts five different values that are nearly a straight. Try one wrong card."""
    return _has_gap(cards, _ODD_VALUES) or has_odd_straight(cards)


def has_odd_straight__overlooks_a_pair(cards):
    """Accepts part of a straight in which a value is repeated."""
    return has_odd_straight(cards) or (has_pair(cards) and sum(value in _ODD_VALUES for value in _values(cards)) >= 4)


def has_odd_straight__accepts_ordinary_straights(cards):
    """Accepts an ordinary straight, whose values go up by one."""
    return has_odd_straight(cards) or _is_ordinary_straight(cards)


def has_odd_straight__rejects_better_hands(cards):
    """Misses a straight that is also a flush or a rainbow."""
    return has_odd_straight(cards) and not has_flush(cards) and not has_rainbow(cards)


def has_even_straight__returns_too_early(cards):
    """Accepts a hand as soon as one of its values fits. Try a hand with nothing."""
    return any(value in _EVEN_VALUES for value in _values(cards))


def has_even_straight__has_the_parity_reversed(cards):
    """Looks for odd straights instead of even ones."""
    return has_odd_straight(cards)


def has_even_straight__accepts_odd_straights(cards):
    """Accepts any values that go up by two. Try an odd straight."""
    return _is_straight(cards)


def has_even_straight__misses_the_lowest(cards):
    """Misses the lowest of the three even straights."""
    return has_even_straight(cards) and 2 not in _values(cards)


def has_even_straight__misses_the_middle(cards):
    """Misses the middle one of the three even straights."""
    return has_even_straight(cards) and bool({2, ACE} & set(_values(cards)))


def has_even_straight__misses_the_highest(cards):
    """Misses the highest of the three even straights."""
    return has_even_straight(cards) and ACE not in _values(cards)


def has_even_straight__forgets_to_sort(cards):
    """Finds the straight only when its cards are listed from low to high."""
    return has_even_straight(cards) and _is_in_order(cards)


def has_even_straight__wraps_around(cards):
    """Lets a straight wrap around from the high values to the low ones."""
    return has_even_straight(cards) or _wraps_around(cards, _EVEN_VALUES)


def has_even_straight__accepts_a_gap(cards):
    """Accepts five different values that are nearly a straight. Try one wrong card."""
    return _has_gap(cards, _EVEN_VALUES) or has_even_straight(cards)


def has_even_straight__overlooks_a_pair(cards):
    """Accepts part of a straight in which a value is repeated."""
    return has_even_straight(cards) or (has_pair(cards) and sum(value in _EVEN_VALUES for value in _values(cards)) >= 4)


def has_even_straight__accepts_ordinary_straights(cards):
    """Accepts an ordinary straight, whose values go up by one."""
    return has_even_straight(cards) or _is_ordinary_straight(cards)


def has_even_straight__rejects_better_hands(cards):
    """Misses a straight that is also a flush or a rainbow."""
    return has_even_straight(cards) and not has_flush(cards) and not has_rainbow(cards)


def has_flush__compares_a_card_with_itself(cards):
    """Finds a flush in every hand. Try mixed suits."""
    return True


def has_flush__compares_values(cards):
    """Compares values instead of suits, so it never finds a flush."""
    return len(_counts(cards)) == 1


def has_flush__accepts_four_of_a_suit(cards):
    """Is content with four cards of one suit."""
    return any(has_flush(cards[:odd] + cards[odd + 1 :]) for odd in range(5))


def has_flush__skips_the_first_cards(cards):
    """Overlooks a different suit near the start of the list."""
    return has_flush(cards[2:])


def has_flush__skips_the_last_cards(cards):
    """Overlooks a different suit near the end of the list."""
    return has_flush(cards[:3])


def has_flush__compares_the_ends_only(cards):
    """Overlooks a different suit between the first card and the last."""
    return cards[0].suit == cards[-1].suit


def has_flush__misses_spades(cards):
    """Misses a flush in spades. Try every suit."""
    return has_flush(cards) and cards[0].suit != SPADES


def has_flush__misses_hearts(cards):
    """Misses a flush in hearts. Try every suit."""
    return has_flush(cards) and cards[0].suit != HEARTS


def has_flush__misses_clubs(cards):
    """Misses a flush in clubs. Try every suit."""
    return has_flush(cards) and cards[0].suit != CLUBS


def has_flush__misses_diamonds(cards):
    """Misses a flush in diamonds. Try every suit."""
    return has_flush(cards) and cards[0].suit != DIAMONDS


def has_full_house__wants_two_exact_pairs(cards):
    """Builds on a two-pair check that rejects a full house, so it never finds one."""
    return has_three_of_a_kind(cards) and _shape(cards) == [2, 2, 1]


def has_full_house__lets_the_triple_supply_the_pair(cards):
    """Finds its pair inside the three of a kind. Try three or more of one value, and no pair."""
    return has_three_of_a_kind(cards)


def has_full_house__accepts_three_of_a_kind(cards):
    """Does not check that the other two cards match."""
    return 3 in _counts(cards)


def has_full_house__accepts_four_of_a_kind(cards):
    """Accepts any hand with just two different values. Try four of a kind."""
    return len(_counts(cards)) == 2


def has_full_house__accepts_two_pair(cards):
    """Takes two pair for a full house."""
    return has_two_pair(cards)


def has_full_house__accepts_any_matches(cards):
    """Is content with a pair or three of a kind, where it needs both."""
    return has_pair(cards)


def has_full_house__counts_matching_cards(cards):
    """Is content with four matching cards. Try two pair, and four of a kind."""
    return _counts(cards).count(1) <= 1


def has_full_house__misses_a_low_triple(cards):
    """Misses a full house whose three cards are lower than its pair."""
    return _counts(cards) == [2, 3]


def has_full_house__misses_a_high_triple(cards):
    """Misses a full house whose three cards are higher than its pair."""
    return _counts(cards) == [3, 2]


def has_full_house__forgets_to_sort(cards):
    """Misses a full house when equal cards are not side by side."""
    return has_full_house(cards) and _is_grouped(cards)


def has_full_house__misses_aces_and_kings(cards):
    """Misses a full house at the ends of the range of values."""
    return has_full_house(_without_aces_and_kings(cards))


def has_four_of_a_kind__wants_five_cards(cards):
    """Counts one card too few, so it never finds four of a kind."""
    return len(_counts(cards)) == 1


def has_four_of_a_kind__accepts_three_of_a_kind(cards):
    """Takes plain three of a kind for four."""
    return _shape(cards) in ([4, 1], [3, 1, 1])


def has_four_of_a_kind__accepts_a_full_house(cards):
    """Accepts any hand with just two different values. Try a full house."""
    return len(_counts(cards)) <= 2


def has_four_of_a_kind__accepts_two_pair(cards):
    """Adds up the matching cards of different values. Try two pairs."""
    return has_four_of_a_kind(cards) or has_two_pair(cards)


def has_four_of_a_kind__misses_a_higher_fifth_card(cards):
    """Misses four of a kind when the fifth card is higher than the four."""
    return has_four_of_a_kind(_ascending(cards)[1:])


def has_four_of_a_kind__misses_a_lower_fifth_card(cards):
    """Misses four of a kind when the fifth card is lower than the four."""
    return has_four_of_a_kind(_ascending(cards)[:-1])


def has_four_of_a_kind__forgets_to_sort(cards):
    """Misses four of a kind when the fifth card lies among the four."""
    return has_four_of_a_kind(cards) and _is_grouped(cards)


def has_four_of_a_kind__misses_aces_and_kings(cards):
    """Misses four of a kind at the ends of the range of values."""
    return has_four_of_a_kind(_without_aces_and_kings(cards))


def has_straight_rainbow__wants_both_straights(cards):
    """Asks for an odd and an even straight at once, so it never finds the hand."""
    return has_odd_straight(cards) and has_even_straight(cards)


def has_straight_rainbow__misses_odd_straights(cards):
    """Looks for even straights only."""
    return has_even_straight(cards) and has_rainbow(cards)


def has_straight_rainbow__misses_even_straights(cards):
    """Looks for odd straights only."""
    return has_odd_straight(cards) and has_rainbow(cards)


def has_straight_rainbow__forgets_the_straight(cards):
    """Accepts a rainbow that is not a straight."""
    return has_rainbow(cards)


def has_straight_rainbow__checks_suits_of_even_straights_only(cards):
    """Accepts an odd straight that is not a rainbow."""
    return has_odd_straight(cards) or has_straight_rainbow(cards)


def has_straight_rainbow__checks_suits_of_odd_straights_only(cards):
    """Accepts an even straight that is not a rainbow."""
    return has_even_straight(cards) or has_straight_rainbow(cards)


def has_straight_rainbow__forgets_to_sort(cards):
    """Finds the hand only when its cards are listed from low to high."""
    return has_straight_rainbow(cards) and _is_in_order(cards)


def has_straight_rainbow__misses_aces(cards):
    """Misses the straights that hold an ace."""
    return has_straight_rainbow(cards) and ACE not in _values(cards)


def has_straight_rainbow__needs_an_ace(cards):
    """Finds only the straights that hold an ace."""
    return has_straight_rainbow(cards) and ACE in _values(cards)


def has_straight_rainbow__accepts_ordinary_straights(cards):
    """Accepts a rainbow with an ordinary straight, whose values go up by one."""
    return has_rainbow(cards) and (_is_straight(cards) or _is_ordinary_straight(cards))


def has_straight_rainbow__accepts_one_wrong_card(cards):
    """Accepts a rainbow whose straight has one wrong card."""
    return has_rainbow(cards) and _is_nearly_straight(cards)


def has_straight_rainbow__accepts_three_suits(cards):
    """Accepts a straight that lacks one suit."""
    return _is_straight(cards) and len(_suits(cards)) >= 3


def has_straight_rainbow__accepts_a_straight_flush(cards):
    """Accepts a straight that has too few suits. Try one in a single suit."""
    return _is_straight(cards) and len(_suits(cards)) != 3


def has_straight_flush__wants_both_straights(cards):
    """Asks for an odd and an even straight at once, so it never finds the hand."""
    return has_odd_straight(cards) and has_even_straight(cards)


def has_straight_flush__misses_odd_straights(cards):
    """Looks for even straights only."""
    return has_even_straight(cards) and has_flush(cards)


def has_straight_flush__misses_even_straights(cards):
    """Looks for odd straights only."""
    return has_odd_straight(cards) and has_flush(cards)


def has_straight_flush__forgets_the_straight(cards):
    """Accepts a flush that is not a straight."""
    return has_flush(cards)


def has_straight_flush__checks_suits_of_even_straights_only(cards):
    """Accepts an odd straight that is not a flush."""
    return has_odd_straight(cards) or has_straight_flush(cards)


def has_straight_flush__checks_suits_of_odd_straights_only(cards):
    """Accepts an even straight that is not a flush."""
    return has_even_straight(cards) or has_straight_flush(cards)


def has_straight_flush__forgets_to_sort(cards):
    """Finds the hand only when its cards are listed from low to high."""
    return has_straight_flush(cards) and _is_in_order(cards)


def has_straight_flush__misses_aces(cards):
    """Misses the straights that hold an ace."""
    return has_straight_flush(cards) and ACE not in _values(cards)


def has_straight_flush__needs_an_ace(cards):
    """Finds only the straights that hold an ace."""
    return has_straight_flush(cards) and ACE in _values(cards)


def has_straight_flush__accepts_ordinary_straights(cards):
    """Accepts a flush with an ordinary straight, whose values go up by one."""
    return has_flush(cards) and (_is_straight(cards) or _is_ordinary_straight(cards))


def has_straight_flush__accepts_one_wrong_card(cards):
    """Accepts a flush whose straight has one wrong card."""
    return has_flush(cards) and _is_nearly_straight(cards)


def has_straight_flush__misses_black_suits(cards):
    """Misses a straight flush in a black suit."""
    return has_straight_flush(cards) and cards[0].suit in (HEARTS, DIAMONDS)


def has_straight_flush__misses_red_suits(cards):
    """Misses a straight flush in a red suit."""
    return has_straight_flush(cards) and cards[0].suit in (SPADES, CLUBS)


def has_straight_flush__accepts_two_suits(cards):
    """Accepts a straight that is nearly a flush."""
    return _is_straight(cards) and len(_suits(cards)) <= 2
