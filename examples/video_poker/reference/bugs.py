"""Mistakes that a student's tests should catch. Students see the docstrings as hints, and never the code.

`VideoPoker__deal__label` replaces `VideoPoker.deal`. Inside it, `self.deal` is the correct method.
"""

from poker_card import make_cards
from poker_deck import PokerDeck
from poker_rank import PokerRank, get_poker_rank
from video_poker import InvalidBetError, WrongTimeError

_SHARED = set()


def VideoPoker__init__shares_state(self, deck=None):
    """Two VideoPoker objects affect each other's face-down cards."""
    self.__init__(deck)
    _SHARED.clear()
    self._face_down = _SHARED


def VideoPoker__init__ignores_the_deck(self, deck=None):
    """It does not use the deck that it is given."""
    self.__init__(PokerDeck(make_cards("2S 4H 6D 8C QS")) if deck else None)


def VideoPoker__get_money__counts_the_bet(self):
    """It is wrong during a game."""
    return self.get_money() + (self._bet or 0)


def VideoPoker__get_money__at_most_100(self):
    """It is wrong when the player has more than they started with."""
    return min(self.get_money(), 100)


def VideoPoker__get_cards__own_list(self):
    """Changing the list that it returns changes the hand."""
    return self._cards


def VideoPoker__get_cards__hides_face_down(self):
    """It is wrong while a card is face down."""
    return [card for position, card in enumerate(self._cards) if position not in self._face_down]


def VideoPoker__is_in_progress__all_in(self):
    """It is wrong when a player has bet all of their money."""
    return self.is_in_progress() and self._money > 0


def VideoPoker__is_face_up__negative_position(self, position):
    """It accepts a negative position."""
    return self.is_face_up(position + 5 if position < 0 else position)


def VideoPoker__is_face_up__before_the_deal(self, position):
    """It gives an answer when no cards have been dealt."""
    return self.is_face_up(position) if self._cards else False


def VideoPoker__deal__accepts_floats(self, bet):
    """It accepts a bet that is a number but not an int."""
    self.deal(int(bet) if isinstance(bet, float) else bet)


def VideoPoker__deal__compares_first(self, bet):
    """It raises the wrong exception for a bet that is not a number."""
    if not self.is_in_progress() and bet < 1:
        raise InvalidBetError("The bet is too small.")
    self.deal(bet)


def VideoPoker__deal__limit_stays_100(self, bet):
    """The largest bet that it accepts is wrong after a win."""
    if not self.is_in_progress() and type(bet) is int and bet > 100:
        raise InvalidBetError("The bet is too large.")
    self.deal(bet)


def VideoPoker__deal__allows_debt(self, bet):
    """The largest bet that it accepts is wrong after a loss."""
    loan = 100 if not self.is_in_progress() and type(bet) is int and self._money < bet <= 100 else 0
    self._money += loan
    self.deal(bet)
    self._money -= loan


def VideoPoker__deal__checks_bet_first(self, bet):
    """It raises the wrong exception when both the time and the bet are wrong."""
    if type(bet) is not int or not 1 <= bet <= self._money:
        raise InvalidBetError("That bet is not allowed.")
    self.deal(bet)


def VideoPoker__deal__keeps_refused_money(self, bet):
    """A bet that it refuses can still change the money."""
    try:
        self.deal(bet)
    except InvalidBetError:
        self._money -= bet if type(bet) is int else 0
        raise


def VideoPoker__deal__remembers_refused_bet(self, bet):
    """A deal that it refuses during a game changes what that game pays."""
    if self.is_in_progress() and type(bet) is int:
        self._bet = bet
    self.deal(bet)


def VideoPoker__deal__keeps_first_hand(self, bet):
    """The cards of a second game are wrong."""
    old_cards = self._cards
    self.deal(bet)
    self._cards = old_cards or self._cards


def VideoPoker__toggle_card__one_way(self, position):
    """It is wrong for a card that is already face down."""
    self.toggle_card(position)
    self._face_down.add(position)


def VideoPoker__toggle_card__at_most_four(self, position):
    """It limits how many cards can be face down."""
    self.toggle_card(position)
    if len(self._face_down) == 5:
        self._face_down.remove(position)


def VideoPoker__toggle_card__negative_position(self, position):
    """It accepts a negative position."""
    self.toggle_card(position + 5 if position < 0 else position)


def VideoPoker__toggle_card__after_the_draw(self, position):
    """It does not always refuse a move between games."""
    if self.is_in_progress() or not self._cards:
        self.toggle_card(position)


def VideoPoker__draw__right_to_left(self):
    """It is wrong when more than one card is replaced."""
    for position in sorted(self._face_down, reverse=True):
        self._cards[position] = self._deck.deal_card()
    self._face_down.clear()
    return self.draw()


def VideoPoker__draw__skips_a_card(self):
    """The new cards are not the next ones in the deck."""
    if self._face_down:
        self._deck.deal_card()
    return self.draw()


def VideoPoker__draw__ranks_the_old_hand(self):
    """The winnings are wrong when the new cards change the hand's rank."""
    turned, self._face_down = self._face_down, set()
    winnings = self.draw()
    for position in sorted(turned):
        self._cards[position] = self._deck.deal_card()
    return winnings


def VideoPoker__draw__stays_face_down(self):
    """It leaves something wrong with the cards that it replaced."""
    turned = set(self._face_down)
    winnings = self.draw()
    self._face_down = turned
    return winnings


def VideoPoker__draw__returns_the_bet_too(self):
    """The money is wrong after a win."""
    bet = self._bet
    winnings = self.draw()
    self._money += bet if winnings else 0
    return winnings


def VideoPoker__draw__returns_the_profit(self):
    """The money is right after a win, but the value that it returns is not."""
    bet = self._bet
    winnings = self.draw()
    return max(0, winnings - bet)


def VideoPoker__draw__twice(self):
    """It does not always refuse a draw between games."""
    try:
        return self.draw()
    except WrongTimeError:
        if not self._cards:
            raise
        return 0


def VideoPoker__draw__pays_low_pairs(self):
    """It pays for a hand that should win nothing."""
    bet = self._bet
    winnings = self.draw()
    if winnings == 0 and len({card.value for card in self._cards}) == 4:
        self._money += bet
        return bet
    return winnings


def VideoPoker__draw__triple_pays_two(self):
    """A triple pays the wrong amount."""
    return _mispaid(self, PokerRank.TRIPLE, 2)


def VideoPoker__draw__pair_pays_nothing(self):
    """The worst hand that should pay does not."""
    return _mispaid(self, PokerRank.PAIR, 0)


def VideoPoker__draw__straight_pays_five(self):
    """A straight pays the wrong amount."""
    return _mispaid(self, PokerRank.STRAIGHT, 5)


def VideoPoker__draw__flush_pays_five(self):
    """A flush pays the wrong amount."""
    return _mispaid(self, PokerRank.FLUSH, 5)


def VideoPoker__draw__full_house_pays_six(self):
    """A full house pays the wrong amount."""
    return _mispaid(self, PokerRank.FULL_HOUSE, 6)


def VideoPoker__draw__four_pays_twenty(self):
    """Four of a kind pays the wrong amount."""
    return _mispaid(self, PokerRank.FOUR_OF_A_KIND, 20)


def VideoPoker__draw__no_straight_flush(self):
    """A straight flush pays the wrong amount."""
    return _mispaid(self, PokerRank.STRAIGHT_FLUSH, 6)


def VideoPoker__draw__no_royal_flush(self):
    """The best hand pays the wrong amount."""
    return _mispaid(self, PokerRank.ROYAL_FLUSH, 50)


def _mispaid(game, rank, multiple):
    bet = game._bet
    winnings = game.draw()
    if get_poker_rank(game._cards) != rank:
        return winnings
    game._money += bet * multiple - winnings
    return bet * multiple
